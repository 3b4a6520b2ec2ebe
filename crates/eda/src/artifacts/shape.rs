//! What is measured in one window, in µS.
//!
//! Sweat raises conductance smoothly and lets it sink slowly. Moving electrodes make it fall fast,
//! bend sharply and dip below where it was, so those are measured, at several time scales.

use std::array;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::context::{self, WINDOW, changes, fall, larger, least, most, rise, smaller, spread};
use crate::grid::WINDOW_SAMPLES;

/// The widest dip that is measured, in samples.
const WIDEST_DIP: usize = 12;
/// The length of the context that a shape is measured in.
const NARROW: usize = WINDOW.end + WIDEST_DIP;
/// The share of its height that a real response can lose in half a second.
const FASTEST_RECOVERY: f32 = 0.25;
/// Weights that give the point halfway between the middle two of six samples.
const HALFWAY: [f32; 6] = [0.02, -0.12, 0.6, 0.6, -0.12, 0.02];

/// The measures of one window. A number in a name is a time scale, in samples.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub level: f32,
    pub range: f32,
    pub drop_1: f32,
    pub drop_2: f32,
    pub drop_4: f32,
    pub rise_1: f32,
    pub rise_2: f32,
    pub rise_4: f32,
    /// As `drop_2`, reaching half a second into both neighbours.
    pub wide_drop: f32,
    pub wide_rise: f32,
    /// As `drop_2`, leaving out the samples that a neighbour's artifact may spill onto.
    pub inner_drop: f32,
    pub inner_rise: f32,
    pub inner_range: f32,
    pub inner_bend: f32,
    /// The largest drop in 3/8 s, with the signal interpolated to 8 Hz.
    pub fine_drop: f32,
    /// The RMS of the drops, with a rise counted as none.
    pub drop_energy: f32,
    /// The largest drop beyond what recovery from a response could explain.
    pub excess_drop: f32,
    /// The largest second difference.
    pub bend_up: f32,
    pub bend_down: f32,
    /// The larger of the two, away from the window's edges.
    pub bend: f32,
    pub bend_rms: f32,
    pub bend_mean: f32,
    /// The RMS of the third difference.
    pub jitter: f32,
    /// The largest fourth difference.
    pub crackle: f32,
    /// The largest product of a drop and the third difference around it.
    pub jolt: f32,
    /// The largest product of a rise and a drop that follow each other.
    pub reversal: f32,
    /// One plus the correlation of each change with the next: near 2 for a smooth curve.
    pub smoothness: f32,
    pub dip_6: f32,
    pub dip_12: f32,
    pub spike_6: f32,
    /// The depth of the deepest valley that has both its sides in the window.
    pub valley: f32,
    /// Whether a still signal jumps to or from a plateau, which sweat cannot make it do.
    pub has_cliff: bool,
}

impl Shape {
    /// Measures the window that begins at `start`; `None` if it holds too little signal.
    pub fn of(eda: &[f64], start: usize) -> Option<Self> {
        dispatch!(Level::new(), simd => Self::measure(simd, eda, start))
    }

    #[simd]
    fn measure<S: Simd>(_: S, eda: &[f64], start: usize) -> Option<Self> {
        let context = context::around::<NARROW>(eda, start)?;
        // Both boundary samples belong to the window, so that no change falls between two.
        let window = &context[WINDOW.start..=WINDOW.end];
        let wide = &context[WINDOW.start - 2..WINDOW.end + 2];
        let inner = &window[1..WINDOW_SAMPLES - 1];
        let steps: [f32; WINDOW_SAMPLES] =
            array::from_fn(|index| window[index + 1] - window[index]);
        let step_pairs = || steps.array_windows().map(|[first, second]| first * second);
        let bends: [f32; WINDOW_SAMPLES] = array::from_fn(|index| {
            let middle = WINDOW.start + index;
            (context[middle + 1] - context[middle]) - (context[middle] - context[middle - 1])
        });
        let inner_bends = || bends[1..].iter().map(|bend| bend.abs());
        let jerks: [f32; WINDOW_SAMPLES - 2] =
            array::from_fn(|index| bends[index + 2] - bends[index + 1]);
        let energy: f32 = steps.iter().map(|step| step * step).sum();
        let level = mean(window.iter().copied());
        let (wide_drop, wide_rise) = (fall(wide, 2), rise(wide, 2));
        let cliff_us = smallest_cliff(level);
        Some(Self {
            level,
            range: spread(window),
            drop_1: fall(window, 1),
            drop_2: fall(window, 2),
            drop_4: fall(window, 4),
            rise_1: rise(window, 1),
            rise_2: rise(window, 2),
            rise_4: rise(window, 4),
            wide_drop,
            wide_rise,
            inner_drop: fall(inner, 2),
            inner_rise: rise(inner, 2),
            inner_range: spread(inner),
            inner_bend: most(bends[2..WINDOW_SAMPLES - 2].iter().map(|bend| bend.abs())),
            fine_drop: fine_drop(&context),
            drop_energy: rms(steps.iter().map(|&step| smaller(step, 0.0))),
            excess_drop: excess_drop(&context),
            bend_up: most(bends),
            bend_down: most(bends.map(|bend| -bend)),
            bend: most(inner_bends()),
            bend_rms: rms(inner_bends()),
            bend_mean: mean(inner_bends()),
            jitter: rms(jerks.into_iter()),
            crackle: most(changes(&jerks, 1).map(f32::abs)),
            jolt: most(steps[1..].iter().zip(jerks).map(|(step, jerk)| -step * jerk.abs())),
            reversal: most(step_pairs().map(|product| -product)),
            smoothness: 1.0 + step_pairs().sum::<f32>() / (energy + 1e-5),
            dip_6: deepest_dip(&context, WIDEST_DIP / 2),
            dip_12: deepest_dip(&context, WIDEST_DIP),
            spike_6: deepest_dip(&context.map(|value| -value), WIDEST_DIP / 2),
            valley: valley(window),
            has_cliff: larger(wide_drop, wide_rise) >= cliff_us && has_cliff(&context, cliff_us),
        })
    }

    /// One number for how disturbed the window is.
    pub fn disturbance(&self) -> f32 {
        let drops = self.drop_1 + self.drop_2 + self.wide_drop + self.dip_12;
        (drops + self.bend + (self.rise_1 + self.range) / 2.0) / 6.0
    }
}

#[inline(always)]
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0_u8), |(sum, count), value| (sum + value, count + 1));
    sum / f32::from(count)
}

#[inline(always)]
fn rms(values: impl Iterator<Item = f32>) -> f32 {
    mean(values.map(|value| value * value)).sqrt()
}

/// A short dip's depth depends on where the samples happen to fall; interpolating evens that out.
#[inline(always)]
fn fine_drop(context: &[f32; NARROW]) -> f32 {
    let halfway: [f32; WINDOW_SAMPLES] = array::from_fn(|index| {
        let neighbours = &context[WINDOW.start + index - 2..];
        HALFWAY.iter().zip(neighbours).map(|(weight, value)| weight * value).sum()
    });
    let window = &context[WINDOW];
    let from_sample = window.iter().zip(&halfway[1..]).map(|(from, to)| from - to);
    let from_halfway = halfway.iter().zip(&window[2..]).map(|(from, to)| from - to);
    larger(most(from_sample), most(from_halfway))
}

#[inline(always)]
fn excess_drop(context: &[f32; NARROW]) -> f32 {
    let mut trough = least(&context[..WINDOW.start]);
    most((WINDOW.start..WINDOW.end - 1).map(|index| {
        trough = smaller(trough, context[index]);
        context[index] - context[index + 2] - FASTEST_RECOVERY * (context[index] - trough)
    }))
}

/// How far the window sinks below a ruler `width + 1` samples long that slides along the top of
/// the signal: its morphological closing.
#[inline(always)]
fn deepest_dip(context: &[f32; NARROW], width: usize) -> f32 {
    let mut rulers = [f32::MIN; WINDOW_SAMPLES + WIDEST_DIP];
    let mut closed = [f32::MAX; WINDOW_SAMPLES];
    for shift in 0..=width {
        let samples = &context[WINDOW.start - width + shift..];
        rulers.iter_mut().zip(samples).for_each(|(top, &value)| *top = larger(*top, value));
    }
    for shift in 0..=width {
        closed.iter_mut().zip(&rulers[shift..]).for_each(|(low, &top)| *low = smaller(*low, top));
    }
    most(closed.iter().zip(&context[WINDOW]).map(|(closed, value)| closed - value))
}

#[inline(always)]
fn valley(window: &[f32]) -> f32 {
    let (mut highest, mut sides) = (f32::MIN, [0.0; WINDOW_SAMPLES + 1]);
    for (side, &value) in sides.iter_mut().zip(window) {
        highest = larger(highest, value);
        *side = highest;
    }
    highest = f32::MIN;
    most(window.iter().zip(sides).rev().map(|(&value, side)| {
        highest = larger(highest, value);
        smaller(side, highest) - value
    }))
}

/// From the smallest response that is counted to just under the guidelines' 0.1 µS. It grows with
/// the level because a sensor's own steps do.
fn smallest_cliff(level: f32) -> f32 {
    (0.02 * level).clamp(0.028, 0.09)
}

/// Looks, in a signal that is otherwise still, for a jump within half a second whose upper side
/// stays flat for 2 s. The limits leave room for the ripple that resampling gives two such jumps.
fn has_cliff(context: &[f32; NARROW], cliff_us: f32) -> bool {
    const PLATEAU: usize = 8;
    const PLATEAU_SHARE: f32 = 0.2;
    const STIR_SHARE: f32 = 0.03;
    const MOST_STIRS: usize = 18;
    WINDOW.into_iter().any(|middle| {
        let jump = context[middle + 1] - context[middle - 1];
        let plateau = if jump > 0.0 { middle + 1 } else { middle - 1 - PLATEAU };
        let stirs = changes(context, 1).filter(|change| change.abs() > STIR_SHARE * jump.abs());
        jump.abs() >= cliff_us
            && spread(&context[plateau..][..=PLATEAU]) <= PLATEAU_SHARE * jump.abs()
            && stirs.count() <= MOST_STIRS
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    // Expected values: scipy.ndimage.grey_closing and grey_opening with sizes 7 and 13.
    #[test]
    fn dips_and_spikes_agree_with_scipy() {
        let eda: Vec<f64> = (0..100)
            .map(f64::from)
            .map(|i| 2.0 + (i * 0.5).sin() + 0.3 * (i * 1.7).cos())
            .collect();
        let shape = Shape::of(&eda, 40).unwrap();
        let found = [shape.dip_6, shape.dip_12, shape.spike_6];
        for (found, expected) in found.into_iter().zip([1.36812, 2.16363, 1.46223]) {
            assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
        }
    }
}
