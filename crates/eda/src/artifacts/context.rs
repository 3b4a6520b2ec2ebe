//! A window with the signal around it.

use std::ops::{Neg, Range, Sub};

use fearless_simd::{f32x16, prelude::*};

use crate::grid::WINDOW_SAMPLES;

/// The samples kept from before a window: 10 s.
pub(super) const BEFORE: usize = 40;
/// The samples after a window that its verdict may depend on: 8 s.
pub(super) const AHEAD: usize = 32;
/// Where the window lies in a context.
pub(super) const WINDOW: Range<usize> = BEFORE..BEFORE + WINDOW_SAMPLES;
/// The length of the longest context.
pub(super) const WIDE: usize = WINDOW.end + AHEAD;
/// Far outside the range of skin, and small enough to square in single precision.
const LARGEST_US: f64 = 1e6;

/// The samples of the window that begins at `start`, with gaps; fewer at the signal's end.
pub(super) fn window(eda: &[f64], start: usize) -> &[f64] {
    &eda[start.min(eda.len())..(start + WINDOW_SAMPLES).min(eda.len())]
}

/// `LEN` samples that begin [`BEFORE`] samples before `start`, or `None` if under half the window is present.
///
/// A gap is bridged by a straight line, and the signal levels out beyond its ends.
#[inline(always)]
pub(super) fn around<const LEN: usize>(eda: &[f64], start: usize) -> Option<[f32; LEN]> {
    if 2 * window(eda, start).iter().filter(|value| value.is_finite()).count() < WINDOW_SAMPLES {
        return None;
    }
    let mut context = [f32::NAN; LEN];
    let places = &mut context[BEFORE.saturating_sub(start)..];
    for (place, value) in places.iter_mut().zip(&eda[start.saturating_sub(BEFORE)..]) {
        let value = if value.is_finite() { value.clamp(-LARGEST_US, LARGEST_US) } else { f64::NAN };
        *place = value as f32;
    }
    if context.iter().fold(false, |found, value| found | value.is_nan()) {
        bridge_gaps(&mut context);
    }
    Some(context)
}

fn bridge_gaps(context: &mut [f32]) {
    let gaps: Vec<_> = frisson_signal::spans::runs(context, |value| value.is_nan()).collect();
    for gap in gaps.into_iter().filter(|gap| gap.start > 0) {
        let Some(&after) = context.get(gap.end) else { break };
        let before = context[gap.start - 1];
        let step = (after - before) / (gap.len() + 1) as f32;
        for (count, value) in (1_u8..).zip(&mut context[gap]) {
            *value = before + step * f32::from(count);
        }
    }
    for _both_ends in 0..2 {
        coast(context);
        context.reverse();
    }
}

/// Lets the signal run on past its last sample and level out. Holding that sample would put a
/// sharp bend into a response that the end cuts short.
fn coast(context: &mut [f32]) {
    const SLOWING: f32 = 0.75;
    let Some(last) = context.iter().rposition(|value| !value.is_nan()) else { return };
    let mut slope = (context[last] - context[last - 3]) / 3.0;
    for index in last + 1..context.len() {
        slope *= SLOWING;
        context[index] = context[index - 1] + slope;
    }
}

/// A number that is not NaN: of one window, or of several in the lanes of a vector.
pub(super) trait Size: Copy + Sub<Output = Self> + Neg<Output = Self> {
    /// The larger of the two; unlike `f32::max`, one instruction.
    fn larger(self, other: Self) -> Self;

    fn smaller(self, other: Self) -> Self;

    /// Itself, or zero if it is negative.
    fn or_zero(self) -> Self;
}

impl Size for f32 {
    fn larger(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    fn smaller(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    fn or_zero(self) -> Self {
        self.larger(0.0)
    }
}

impl<S: Simd> Size for f32x16<S> {
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn or_zero(self) -> Self {
        self.max(0.0)
    }
}

/// Joins some values, of which there must be one. Unlike `reduce` it is always inlined, which vector
/// instructions need.
#[inline(always)]
pub(super) fn joined<T>(values: impl IntoIterator<Item = T>, join: impl Fn(T, T) -> T) -> T {
    let mut values = values.into_iter();
    let mut result = values.next().expect("no stretch that is measured is empty");
    for value in values {
        result = join(result, value);
    }
    result
}

/// The largest value, or zero if none is positive.
#[inline(always)]
pub(super) fn most<T: Size>(values: impl IntoIterator<Item = T>) -> T {
    joined(values, T::larger).or_zero()
}

/// The smallest value.
#[inline(always)]
pub(super) fn least<T: Size>(values: &[T]) -> T {
    joined(values.iter().copied(), T::smaller)
}

/// The distance from the lowest value to the highest.
#[inline(always)]
pub(super) fn spread<T: Size>(values: &[T]) -> T {
    joined(values.iter().copied(), T::larger) - least(values)
}

/// The change from each sample to the one `lag` later.
#[inline(always)]
pub(super) fn changes<T: Size>(values: &[T], lag: usize) -> impl Iterator<Item = T> + Clone {
    values[lag..].iter().zip(values).map(|(&later, &earlier)| later - earlier)
}

/// The largest gain over `lag` samples.
#[inline(always)]
pub(super) fn rise<T: Size>(values: &[T], lag: usize) -> T {
    most(changes(values, lag))
}

/// The largest loss over `lag` samples.
#[inline(always)]
pub(super) fn fall<T: Size>(values: &[T], lag: usize) -> T {
    most(changes(values, lag).map(|change| -change))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_bridged_and_ends_level_out() {
        let mut eda: Vec<f64> = (0..20).map(f64::from).collect();
        eda[5..8].fill(f64::NAN);
        let context = around::<WIDE>(&eda, 0).unwrap();
        assert_eq!(context[WINDOW], std::array::from_fn::<_, 20, _>(|index| index as f32));
        assert_eq!([context[WINDOW.start - 1], context[WINDOW.end]], [-0.75, 19.75]);
        assert!((context[0] + 3.0).abs() < 1e-3 && (context[WIDE - 1] - 22.0).abs() < 1e-3);
    }

    #[test]
    fn under_half_a_window_has_no_context() {
        assert!(around::<WIDE>(&[1.0; 30], 20).is_some());
        assert!(around::<WIDE>(&[1.0; 29], 20).is_none());
    }
}
