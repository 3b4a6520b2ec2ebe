//! Signals as compact text. `report/unpack.ts` reads them.
//!
//! Each value is the change from the last, in whole quanta. Its sign goes into the lowest bit, one
//! is added to keep zero for a gap, and the result is written five bits to a character, lowest
//! first, with a sixth bit saying that more follow. Skin conductance takes under two characters a
//! sample.

use serde::Serialize;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// A little over a day at 4 Hz.
pub const MOST_VALUES: usize = 400_000;
/// Keeps wild values within the integers that JavaScript holds exactly.
const MOST_QUANTA: f64 = 1e14;
/// Adding this rounds to a whole number, and leaves that number in the lowest bits.
const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// Numbers, rounded to a quantum.
#[derive(Debug, Serialize)]
pub struct Packed {
    quantum: f64,
    text: String,
}

/// Evenly spaced values.
#[derive(Debug, Serialize)]
pub struct PackedSeries {
    first_s: f64,
    step_s: f64,
    values: Packed,
}

impl Packed {
    pub fn new(values: impl IntoIterator<Item = f64>, quantum: f64) -> Self {
        let mut text = Vec::new();
        let (per_unit, mut last) = (quantum.recip(), ROUNDER.to_bits().cast_signed());
        for value in values {
            let mut code = 0;
            if value.is_finite() {
                let quanta = (value * per_unit).clamp(-MOST_QUANTA, MOST_QUANTA);
                let quanta = (quanta + ROUNDER).to_bits().cast_signed();
                let change = quanta - std::mem::replace(&mut last, quanta);
                code = 1 + ((change << 1) ^ (change >> 63)) as u64;
            }
            push_code(&mut text, code);
        }
        let text = String::from_utf8(text).expect("the digits are ASCII");
        Self { quantum, text }
    }
}

impl PackedSeries {
    /// Beyond [`MOST_VALUES`], keeps the lowest and highest of each few, so that no peak is lost.
    pub fn new(values: &[f64], first_s: f64, step_s: f64, quantum: f64) -> Self {
        let stride = values.len().div_ceil(MOST_VALUES);
        if stride <= 1 {
            return Self { first_s, step_s, values: Packed::new(values.iter().copied(), quantum) };
        }
        let values = Packed::new(values.chunks(2 * stride).flat_map(extremes), quantum);
        let first_s = first_s + step_s * (stride - 1) as f64 / 2.0;
        Self { first_s, step_s: step_s * stride as f64, values }
    }
}

fn push_code(text: &mut Vec<u8>, mut code: u64) {
    while code >= 32 * 32 {
        text.push(DIGITS[32 + (code % 32) as usize]);
        code /= 32;
    }
    // Whether it takes one character or two is a toss-up, which a branch would lose half the time.
    let (low, high) = ((code % 32) as usize, (code / 32) as usize);
    let (more, len) = (usize::from(high > 0), text.len());
    text.extend_from_slice(&[DIGITS[32 * more + low], DIGITS[high]]);
    text.truncate(len + 1 + more);
}

/// The lowest and highest value, in the order in which they occur.
fn extremes(values: &[f64]) -> [f64; 2] {
    let present = || values.iter().copied().enumerate().filter(|(_, value)| value.is_finite());
    let lowest = present().min_by(|a, b| a.1.total_cmp(&b.1));
    match lowest.zip(present().max_by(|a, b| a.1.total_cmp(&b.1))) {
        Some((low, high)) if low.0 <= high.0 => [low.1, high.1],
        Some((low, high)) => [high.1, low.1],
        None => [f64::NAN; 2],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The browser's tests unpack the same text.
    #[test]
    fn changes_are_packed() {
        assert_eq!(Packed::new([0.0, 0.1, f64::NAN, -0.1, 10.0], 0.1).text, "BDAErG");
    }

    #[test]
    fn thinning_keeps_spikes_in_their_order() {
        assert_eq!(extremes(&[1.0, 9.0, f64::NAN, 0.0]), [9.0, 0.0]);
        let series = PackedSeries::new(&vec![0.0; 3 * MOST_VALUES], 0.0, 0.25, 0.1);
        assert_eq!((series.step_s, series.values.text.len()), (0.75, MOST_VALUES));
    }
}
