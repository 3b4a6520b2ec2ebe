//! Samples lost in transmission.

use std::{borrow::Cow, mem};

use frisson_signal::Rate;

/// No response can come and go in a hole as short as this.
pub const LONGEST_S: f64 = 1.0;

pub fn longest(rate: Rate) -> usize {
    rate.samples_in(LONGEST_S)
}

/// Draws a straight line across each brief hole, in samples that come in pieces of any size.
#[derive(Debug, Clone)]
pub struct Bridger {
    longest: usize,
    /// The last sample given out; NaN in a gap.
    last: f64,
    /// The missing samples since, which wait until the hole ends or proves to be a gap.
    waiting: usize,
}

impl Bridger {
    pub fn new(rate: Rate) -> Self {
        Self { longest: longest(rate), last: f64::NAN, waiting: 0 }
    }

    /// Takes more samples, and gives those that are settled.
    pub fn push<'a>(&mut self, piece: Cow<'a, [f64]>) -> Cow<'a, [f64]> {
        if self.waiting == 0 && piece.iter().fold(true, |all, value| all & value.is_finite()) {
            self.last = piece.last().copied().unwrap_or(self.last);
            return piece;
        }
        let mut settled = Vec::with_capacity(self.waiting + piece.len());
        for &value in piece.iter() {
            if !value.is_finite() && self.last.is_finite() && self.waiting < self.longest {
                self.waiting += 1;
                continue;
            }
            let missing = mem::take(&mut self.waiting);
            let step = (value - self.last) / (missing + 1) as f64;
            settled.extend((1..=missing).map(|steps| self.last + step * steps as f64));
            settled.push(value);
            self.last = value;
        }
        settled.into()
    }

    /// The hole at the end, which nothing closes.
    pub fn finish(self) -> Vec<f64> {
        vec![f64::NAN; self.waiting]
    }
}

#[cfg(test)]
mod tests {
    use frisson_signal::spans::runs;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_line_is_restored_except_in_long_holes_and_at_its_ends(
            lost in prop::collection::vec(any::<bool>(), 0..200),
            piece in 1..40_usize,
        ) {
            let value = |(index, &lost): (usize, &bool)| if lost { f64::NAN } else { index as f64 };
            let given = Vec::from_iter(lost.iter().enumerate().map(value));
            let mut expected = Vec::from_iter((0..lost.len()).map(|index| Some(index as f64)));
            for hole in runs(&lost, |lost| *lost) {
                if hole.len() > 4 || hole.start == 0 || hole.end == lost.len() {
                    expected[hole].fill(None);
                }
            }
            let (mut bridger, mut got) = (Bridger::new(Rate::whole(4)), Vec::new());
            given.chunks(piece).for_each(|piece| got.extend_from_slice(&bridger.push(piece.into())));
            got.extend(bridger.finish());
            let got = Vec::from_iter(got.into_iter().map(|it| it.is_finite().then_some(it)));
            prop_assert_eq!(got, expected);
        }
    }
}
