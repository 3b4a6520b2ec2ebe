//! A window with the signal around it.

use std::ops::Range;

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

/// The larger of two numbers that are not NaN; unlike `f32::max`, one instruction.
pub(super) fn larger(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

/// The counterpart of [`larger`].
pub(super) fn smaller(first: f32, second: f32) -> f32 {
    if first < second { first } else { second }
}

/// The largest value, or zero if none is positive.
#[inline(always)]
pub(super) fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    // From zero up, numbers sort as their bits do, and whole numbers are compared many at a time.
    let bits = values.into_iter().map(|value| value.to_bits().cast_signed());
    f32::from_bits(bits.fold(0, i32::max).cast_unsigned())
}

/// The smallest value.
#[inline(always)]
pub(super) fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MAX, smaller)
}

/// The distance from the lowest value to the highest.
#[inline(always)]
pub(super) fn spread(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, larger) - least(values)
}

/// The change from each sample to the one `lag` later.
#[inline(always)]
pub(super) fn changes(values: &[f32], lag: usize) -> impl Iterator<Item = f32> + Clone {
    values[lag..].iter().zip(values).map(|(later, earlier)| later - earlier)
}

/// The largest gain over `lag` samples.
#[inline(always)]
pub(super) fn rise(values: &[f32], lag: usize) -> f32 {
    most(changes(values, lag))
}

/// The largest loss over `lag` samples.
#[inline(always)]
pub(super) fn fall(values: &[f32], lag: usize) -> f32 {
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
