//! What is measured in one window, in µS.
//!
//! Sweat raises conductance smoothly and lets it sink slowly. Moving electrodes make it fall fast,
//! bend sharply and dip below where it was, so those are measured, at several time scales.

use std::ops::Add;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::context::{self, Size, WINDOW, changes, fall, joined, least, most, rise, spread};
use crate::grid::WINDOW_SAMPLES;

/// The widest dip that is measured, in samples.
const WIDEST_DIP: usize = 12;
/// The length of the context that a shape is measured in.
const NARROW: usize = WINDOW.end + WIDEST_DIP;
/// The share of its height that a real response can lose in half a second.
const FASTEST_RECOVERY: f32 = 0.25;
/// Weights that give the point halfway between the middle two of six samples.
const HALFWAY: [f32; 6] = [0.02, -0.12, 0.6, 0.6, -0.12, 0.02];

/// The windows that are measured at once, one in each lane.
const LANES: usize = 16;
type Sizes<S> = f32x16<S>;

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

/// Takes the fields of a shape as vectors, and gives the shape in each lane.
macro_rules! by_lane {
    ($($name:ident: $sizes:expr,)*) => {{
        $(let $name = $sizes;)*
        std::array::from_fn(|lane| Shape { $($name: $name[lane],)* has_cliff: false })
    }};
}

impl Shape {
    /// Measures the windows that begin at `starts`; `None` for one that holds too little signal.
    pub fn of_each(eda: &[f64], starts: &[usize]) -> Vec<Option<Self>> {
        let mut shapes = Vec::with_capacity(starts.len());
        for starts in starts.chunks(LANES) {
            dispatch!(Level::new(), simd => Self::push_some(simd, eda, starts, &mut shapes));
        }
        shapes
    }

    #[simd]
    fn push_some<S: Simd>(simd: S, eda: &[f64], starts: &[usize], shapes: &mut Vec<Option<Self>>) {
        let mut contexts = [None; LANES];
        let mut side_by_side = [Sizes::splat(simd, 0.0); NARROW];
        for (lane, (context, &start)) in contexts.iter_mut().zip(starts).enumerate() {
            *context = context::around::<NARROW>(eda, start);
            for (sizes, value) in side_by_side.iter_mut().zip(context.as_ref().unwrap_or(&[0.0; _]))
            {
                sizes[lane] = *value;
            }
        }
        for (context, shape) in contexts[..starts.len()].iter().zip(Self::measure(&side_by_side)) {
            shapes.push(context.as_ref().map(|context| {
                let cliff_us = smallest_cliff(shape.level);
                let jumps = shape.wide_drop.max(shape.wide_rise) >= cliff_us;
                Self { has_cliff: jumps && has_cliff(context, cliff_us), ..shape }
            }));
        }
    }

    #[inline(always)]
    fn measure<S: Simd>(context: &[Sizes<S>; NARROW]) -> [Self; LANES] {
        // Both boundary samples belong to the window, so that no change falls between two.
        let window = &context[WINDOW.start..=WINDOW.end];
        let wide = &context[WINDOW.start - 2..WINDOW.end + 2];
        let inner = &window[1..WINDOW_SAMPLES - 1];
        let slopes: [_; WINDOW_SAMPLES + 1] = differences(&context[WINDOW.start - 1..]);
        let steps = &slopes[1..];
        let step_pairs = || steps.array_windows().map(|&[first, second]| first * second);
        let bends: [_; WINDOW_SAMPLES] = differences(&slopes);
        let inner_bends = || bends[1..].iter().map(|bend| bend.abs());
        let jerks: [_; WINDOW_SAMPLES - 2] = differences(&bends[1..]);
        let energy = joined(steps.iter().map(|&step| step * step), Add::add);
        let mut upside_down = *context;
        upside_down.iter_mut().for_each(|value| *value = -*value);
        by_lane! {
            level: mean(window.iter().copied()),
            range: spread(window),
            drop_1: fall(window, 1),
            drop_2: fall(window, 2),
            drop_4: fall(window, 4),
            rise_1: rise(window, 1),
            rise_2: rise(window, 2),
            rise_4: rise(window, 4),
            wide_drop: fall(wide, 2),
            wide_rise: rise(wide, 2),
            inner_drop: fall(inner, 2),
            inner_rise: rise(inner, 2),
            inner_range: spread(inner),
            inner_bend: most(bends[2..WINDOW_SAMPLES - 2].iter().map(|bend| bend.abs())),
            fine_drop: fine_drop(context),
            drop_energy: rms(steps.iter().map(|step| step.min(0.0))),
            excess_drop: excess_drop(context),
            bend_up: most(bends),
            bend_down: most(bends.iter().map(|&bend| -bend)),
            bend: most(inner_bends()),
            bend_rms: rms(inner_bends()),
            bend_mean: mean(inner_bends()),
            jitter: rms(jerks.iter().copied()),
            crackle: most(changes(&jerks, 1).map(|change| change.abs())),
            jolt: most(steps[1..].iter().zip(&jerks).map(|(&step, jerk)| -step * jerk.abs())),
            reversal: most(step_pairs().map(|product| -product)),
            smoothness: joined(step_pairs(), Add::add) / (energy + 1e-5) + 1.0,
            dip_6: deepest_dip(context, WIDEST_DIP / 2),
            dip_12: deepest_dip(context, WIDEST_DIP),
            spike_6: deepest_dip(&upside_down, WIDEST_DIP / 2),
            valley: valley(window),
        }
    }

    /// One number for how disturbed the window is.
    pub fn disturbance(&self) -> f32 {
        let drops = self.drop_1 + self.drop_2 + self.wide_drop + self.dip_12;
        (drops + self.bend + (self.rise_1 + self.range) / 2.0) / 6.0
    }
}

/// The first `LEN` changes from one value to the next.
#[inline(always)]
fn differences<S: Simd, const LEN: usize>(values: &[Sizes<S>]) -> [Sizes<S>; LEN] {
    let mut differences = [values[0]; LEN];
    for (difference, change) in differences.iter_mut().zip(changes(values, 1)) {
        *difference = change;
    }
    differences
}

#[inline(always)]
fn mean<S: Simd>(values: impl ExactSizeIterator<Item = Sizes<S>>) -> Sizes<S> {
    let count = values.len() as f32;
    joined(values, Add::add) / count
}

#[inline(always)]
fn rms<S: Simd>(values: impl ExactSizeIterator<Item = Sizes<S>>) -> Sizes<S> {
    mean(values.map(|value| value * value)).sqrt()
}

/// A short dip's depth depends on where the samples happen to fall; interpolating evens that out.
#[inline(always)]
fn fine_drop<S: Simd>(context: &[Sizes<S>; NARROW]) -> Sizes<S> {
    let mut halfway = [context[0]; WINDOW_SAMPLES];
    for (index, point) in halfway.iter_mut().enumerate() {
        let neighbours = context[WINDOW.start + index - 2..].iter().zip(HALFWAY);
        *point = joined(neighbours.map(|(&value, weight)| value * weight), Add::add);
    }
    let window = &context[WINDOW];
    let from_sample = window.iter().zip(&halfway[1..]).map(|(&from, &to)| from - to);
    let from_halfway = halfway.iter().zip(&window[2..]).map(|(&from, &to)| from - to);
    most(from_sample).max(most(from_halfway))
}

#[inline(always)]
fn excess_drop<S: Simd>(context: &[Sizes<S>; NARROW]) -> Sizes<S> {
    let mut trough = least(&context[..WINDOW.start]);
    let mut largest = Sizes::splat(trough.simd, 0.0);
    for &[now, _, later] in context[WINDOW.start..=WINDOW.end].array_windows() {
        trough = trough.min(now);
        largest = largest.max(now - later - (now - trough) * FASTEST_RECOVERY);
    }
    largest
}

/// How far the window sinks below a ruler `width + 1` samples long that slides along the top of
/// the signal: its morphological closing.
#[inline(always)]
fn deepest_dip<S: Simd>(context: &[Sizes<S>; NARROW], width: usize) -> Sizes<S> {
    let mut rulers = [context[0]; WINDOW_SAMPLES + WIDEST_DIP];
    for (top, under) in rulers.iter_mut().zip(context[WINDOW.start - width..].windows(width + 1)) {
        *top = joined(under.iter().copied(), Size::larger);
    }
    let mut deepest = Sizes::splat(context[0].simd, 0.0);
    for (&value, above) in context[WINDOW].iter().zip(rulers.windows(width + 1)) {
        deepest = deepest.max(least(above) - value);
    }
    deepest
}

#[inline(always)]
fn valley<S: Simd>(window: &[Sizes<S>]) -> Sizes<S> {
    let mut earlier_sides = [window[0]; WINDOW_SAMPLES + 1];
    for index in 1..=WINDOW_SAMPLES {
        earlier_sides[index] = earlier_sides[index - 1].max(window[index]);
    }
    let (mut later_side, mut deepest) = (window[WINDOW_SAMPLES], Sizes::splat(window[0].simd, 0.0));
    for (&value, earlier_side) in window.iter().zip(&earlier_sides).rev() {
        later_side = later_side.max(value);
        deepest = deepest.max(earlier_side.min(later_side) - value);
    }
    deepest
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
        let shape = Shape::of_each(&eda, &[40])[0].unwrap();
        let found = [shape.dip_6, shape.dip_12, shape.spike_6];
        for (found, expected) in found.into_iter().zip([1.36812, 2.16363, 1.46223]) {
            assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
        }
    }
}
