//! How much the wrist moved, from a three-axis accelerometer.

use std::ops::Range;

use fearless_simd::{dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;
use frisson_signal::{ChannelKind, Recording, Samples, Signal, Unit, stats};
use serde::{Deserialize, Serialize};

use crate::{Recipe, grid};

const LIGHT_MG: f64 = 40.0;
const VIGOROUS_MG: f64 = 120.0;
/// Inactivity is sustained while the wrist's angle stays within this.
const STEADY_DEGREES: f64 = 5.0;
/// An accelerometer lying on a table reads a few milligravities of noise.
const STILL_MG: f64 = 15.0;

/// The intensity of movement over a period.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    /// Under 40 mg, with the wrist's angle within 5°.
    SustainedInactive,
    /// Under 40 mg.
    Inactive,
    /// From 40 mg.
    Light,
    /// From 120 mg.
    Vigorous,
}

/// Movement in one window.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    /// The mean of max(|a| − 1 g, 0), in milligravities.
    pub enmo_mg: f64,
    /// The angle of the z axis to the horizontal.
    pub angle_degrees: f64,
    /// The largest standard deviation among the axes, in milligravities. Unlike ENMO, it does
    /// not depend on the sensor's calibration.
    pub spread_mg: f64,
}

impl Movement {
    /// Whether the device might have been lying on a table.
    pub fn is_still(&self) -> bool {
        self.spread_mg < STILL_MG
    }
}

/// The three axes of a recording's first accelerometer, if it has them in g.
pub fn axes(recording: &Recording) -> Option<[&Signal; 3]> {
    let signals = recording.channels_of(ChannelKind::Acceleration).map(|channel| &channel.signal);
    let mut in_g = signals.filter(|signal| signal.unit == Unit::G);
    Some([in_g.next()?, in_g.next()?, in_g.next()?])
}

/// Movement in each of a recording's first windows; `None` without three axes in g.
pub fn by_window(recording: &Recording, windows: usize, recipe: Recipe) -> Vec<Option<Movement>> {
    let Some(axes) = axes(recording) else { return vec![None; windows] };
    let resampled;
    let axes = match recipe {
        Recipe::Default => axes,
        Recipe::Paper => {
            resampled = axes.map(|axis| Signal::new(grid::align(axis), grid::RATE, Unit::G));
            resampled.each_ref()
        }
    };
    (0..windows).map(|window| within(axes, grid::window_span_s(window))).collect()
}

pub(crate) fn within(axes: [&Signal; 3], span_s: Range<f64>) -> Option<Movement> {
    let [in_x, in_y, in_z] = axes.map(|axis| axis.indices(span_s.clone()));
    let Sums { count, excess, sums, squares } = dispatch!(fearless_simd::Level::new(), simd => match axes.map(|axis| &axis.samples) {
        [Samples::Single(x), Samples::Single(y), Samples::Single(z)] => {
            add_up(simd, [&x[in_x], &y[in_y], &z[in_z]])
        }
        [x, y, z] => add_up(simd, [&x.slice(in_x), &y.slice(in_y), &z.slice(in_z)]),
    });
    let variance = |axis: usize| squares[axis] / count - (sums[axis] / count).powi(2);
    (count > 0.0).then(|| Movement {
        enmo_mg: 1e3 * excess / count,
        angle_degrees: sums[2].atan2(sums[0].hypot(sums[1])).to_degrees(),
        spread_mg: 1e3 * (0..3).map(variance).fold(0.0, f64::max).sqrt(),
    })
}

/// Over the moments at which all three axes have a reading.
struct Sums<T> {
    count: T,
    /// Of the acceleration beyond 1 g.
    excess: T,
    sums: [T; 3],
    squares: [T; 3],
}

#[simd]
fn add_up<S: Simd, T: Copy + Into<f64>>(simd: S, axes: [&[T]; 3]) -> Sums<f64> {
    const LANES: usize = 8;
    let zero = f64x8::splat(simd, 0.0);
    let mut lanes = Sums { count: zero, excess: zero, sums: [zero; 3], squares: [zero; 3] };
    for first in (0..axes[0].len()).step_by(LANES) {
        let mut readings = [zero; 3];
        for (readings, axis) in readings.iter_mut().zip(axes) {
            let rest = axis.get(first..).unwrap_or_default();
            *readings = match rest.first_chunk::<LANES>() {
                Some(block) => f64x8::from_fn(simd, |lane| block[lane].into()),
                None => f64x8::from_fn(simd, |lane| rest.get(lane).map_or(f64::NAN, |&g| g.into())),
            };
        }
        let [x, y, z] = readings;
        let norm = (x * x + y * y + z * z).sqrt();
        let is_present = norm.is_finite();
        lanes.count += is_present.select(zero + 1.0, zero);
        lanes.excess += is_present.select((norm - 1.0).max(0.0), zero);
        for (axis, readings) in readings.into_iter().enumerate() {
            let readings = is_present.select(readings, zero);
            lanes.sums[axis] += readings;
            lanes.squares[axis] += readings * readings;
        }
    }
    // In order, so that every processor rounds alike.
    let total = |lanes: f64x8<S>| lanes.iter().sum();
    let Sums { count, excess, sums, squares } = lanes;
    Sums {
        count: total(count),
        excess: total(excess),
        sums: sums.map(total),
        squares: squares.map(total),
    }
}

/// The level over some windows; `None` unless at least half of them have a reading.
pub fn level(windows: impl ExactSizeIterator<Item = Option<Movement>>) -> Option<Level> {
    let expected = windows.len();
    let readings: Vec<Movement> = windows.flatten().collect();
    let enmo_mg = stats::mean(readings.iter().map(|reading| reading.enmo_mg))
        .filter(|_| 2 * readings.len() >= expected)?;
    let angles = || readings.iter().map(|reading| reading.angle_degrees);
    let sway = angles().fold(f64::MIN, f64::max) - angles().fold(f64::MAX, f64::min);
    Some(match enmo_mg {
        VIGOROUS_MG.. => Level::Vigorous,
        LIGHT_MG.. => Level::Light,
        _ if sway <= STEADY_DEGREES => Level::SustainedInactive,
        _ => Level::Inactive,
    })
}
