//! The sensor's noise, as it changes over a recording.
//!
//! It is judged at 2 Hz, where it could pass for a response, by third differences, in which the
//! recovery of a response all but vanishes.

use std::cell::{Cell, OnceCell};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::grid::WINDOW_SAMPLES;

/// The deviations by which a response must rise.
const FLOOR: f64 = 6.0;
const STRIDE: usize = 2;
/// The minute by which a window is judged lies mostly after it, so that a late start changes little.
const WINDOWS: usize = 12;
const WINDOWS_BEFORE: usize = 1;
/// The lower quartile of the absolute value of a standard normal variable. Unlike a mean or a
/// median, that quartile is hardly raised by responses, however large.
const QUARTILE: f64 = 0.3186;

/// The noise around each window, worked out only where it is asked for.
pub struct Noise {
    /// The bits of their sizes in single precision, which sort as they do, with gaps last.
    differences: Vec<u32>,
    /// The quartile that was found last, from which the next is not far.
    latest: Cell<u32>,
    deviations: Vec<OnceCell<f64>>,
}

impl Noise {
    pub fn new(eda: &[f64]) -> Self {
        const REACH: usize = 3 * STRIDE;
        let size = |reach: &[f64; REACH + 1]| {
            let difference = third_difference(&[0, 1, 2, 3].map(|step| reach[step * STRIDE]));
            (difference.abs() as f32).to_bits()
        };
        let mut differences = vec![f32::NAN.to_bits(); eda.len().div_ceil(STRIDE)];
        for (index, difference) in differences.iter_mut().skip(REACH / STRIDE).enumerate() {
            *difference = size(eda[index * STRIDE..].first_chunk().expect("it ends in the signal"));
        }
        Self {
            differences,
            latest: Cell::new(0),
            deviations: vec![OnceCell::new(); eda.len().div_ceil(WINDOW_SAMPLES)],
        }
    }

    /// The standard deviation of the noise at a position in samples; NaN with no signal to tell by.
    pub fn deviation(&self, position: f64) -> f64 {
        let window = position as usize / WINDOW_SAMPLES;
        *self.deviations[window].get_or_init(|| {
            let per_window = WINDOW_SAMPLES / STRIDE;
            let end = (window.saturating_sub(WINDOWS_BEFORE) + WINDOWS) * per_window;
            let end = end.min(self.differences.len());
            let minute = &self.differences[end.saturating_sub(WINDOWS * per_window)..end];
            let near = self.latest.get();
            let quartile = dispatch!(Level::new(), simd => lower_quartile(simd, minute, near));
            self.latest.set(quartile.unwrap_or(near));
            quartile.map_or(f64::NAN, |bits| f64::from(f32::from_bits(bits)) / QUARTILE)
        })
    }

    /// The smallest amplitude that counts at a position in samples.
    pub fn floor(&self, position: f64) -> f64 {
        FLOOR * self.deviation(position)
    }
}

/// Walks to it from a guess, one size at a time. Each step is a pass with no branch, so from a good
/// guess this is several times faster than sorting.
#[simd]
fn lower_quartile<S: Simd>(_: S, sizes: &[u32], mut guess: u32) -> Option<u32> {
    let present: u32 = sizes.iter().map(|&size| u32::from(size < f32::INFINITY.to_bits())).sum();
    let rank = (present > 0).then_some(present / 4)?;
    loop {
        let (mut smaller, mut no_larger, mut next_down, mut next_up) = (0, 0, 0, u32::MAX);
        for &size in sizes {
            smaller += u32::from(size < guess);
            no_larger += u32::from(size <= guess);
            next_down = next_down.max(if size < guess { size } else { 0 });
            next_up = next_up.min(if size > guess { size } else { u32::MAX });
        }
        if (smaller..no_larger).contains(&rank) {
            return Some(guess);
        }
        guess = if rank < smaller { next_down } else { next_up };
    }
}

/// Scaled to have the variance of white noise in the samples.
pub fn third_difference([a, b, c, d]: &[f64; 4]) -> f64 {
    (d - a + 3.0 * (b - c)) * 0.05_f64.sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_quartile_is_that_of_sorting_from_any_guess(
            mut sizes in prop::collection::vec(0..60_u32, 0..120),
            gaps in 0..9_usize,
            guess in 0..70_u32,
        ) {
            let given = [vec![f32::NAN.to_bits(); gaps], sizes.clone()].concat();
            sizes.sort_unstable();
            let found = dispatch!(Level::new(), simd => lower_quartile(simd, &given, guess));
            prop_assert_eq!(found, sizes.get(sizes.len() / 4).copied());
        }
    }
}
