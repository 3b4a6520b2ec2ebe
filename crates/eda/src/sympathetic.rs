//! EDASymp: the power of skin conductance from 0.045 to 0.25 Hz (Posada-Quintero et al. 2016).
//!
//! At 2 Hz, after an eighth-order Butterworth high-pass at 0.01 Hz, Welch's method averages
//! Blackman-windowed segments of 128 samples that overlap by half.

use std::{array, f64::consts::TAU, sync::LazyLock};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use frisson_signal::{Rate, filter::Butterworth, resample};

use crate::grid;

const RATE: Rate = Rate::whole(2);
const SEGMENT: usize = 128;
/// The band holds this many multiples of 1/64 Hz, from the third.
const BINS: usize = 14;
const FIRST_BIN: usize = 3;

static HIGH_PASS: LazyLock<Butterworth> =
    LazyLock::new(|| Butterworth::high_pass(8, 0.01, RATE).expect("0.01 Hz is below Nyquist"));
static BLACKMAN: LazyLock<[f64; SEGMENT]> = LazyLock::new(|| {
    array::from_fn(|index| 0.42 - 0.5 * angle(index).cos() + 0.08 * angle(2 * index).cos())
});
/// At each sample of a segment, the sine and the cosine of each bin, filled up to whole vectors.
static WAVES: LazyLock<Vec<[[f64; 2]; BINS.next_power_of_two()]>> = LazyLock::new(|| {
    let circle: [_; SEGMENT] = array::from_fn(|step| angle(step).sin_cos().into());
    let waves = |index| array::from_fn(|bin| circle[(FIRST_BIN + bin) * index % SEGMENT]);
    (0..SEGMENT).map(waves).collect()
});

/// The power of one segment, in µS².
#[derive(Debug, Clone, Copy)]
pub struct Power {
    /// Within the sympathetic band.
    pub band: f64,
    /// At all frequencies.
    pub total: f64,
}

/// The power of each 64 s segment of an unbroken stretch on the grid.
pub fn segment_powers(stretch: &[f64]) -> Vec<Power> {
    if grid::RATE.seconds(stretch.len()) < RATE.seconds(SEGMENT) {
        return Vec::new();
    }
    let filtered = HIGH_PASS.apply(&resample(stretch, grid::RATE, RATE));
    let power = |segment| dispatch!(Level::new(), simd => power(simd, segment));
    filtered.array_windows().step_by(SEGMENT / 2).map(power).collect()
}

/// Some steps around a circle that has one for each sample of a segment.
fn angle(steps: usize) -> f64 {
    TAU * (steps % SEGMENT) as f64 / SEGMENT as f64
}

#[simd]
fn power<S: Simd>(_: S, segment: &[f64; SEGMENT]) -> Power {
    let mean = segment.iter().sum::<f64>() / SEGMENT as f64;
    let (mut energy, mut taper_energy) = (0.0, 0.0);
    let mut bins = [[0.0; 2]; BINS.next_power_of_two()];
    for ((value, taper), waves) in segment.iter().zip(&*BLACKMAN).zip(&*WAVES) {
        let tapered = (value - mean) * taper;
        energy += tapered * tapered;
        taper_energy += taper * taper;
        for (sum, wave) in bins.as_flattened_mut().iter_mut().zip(waves.as_flattened()) {
            *sum += tapered * wave;
        }
    }
    let bin_energy =
        |[sine, cosine]: &[f64; 2]| 2.0 * (sine * sine + cosine * cosine) / SEGMENT as f64;
    let band: f64 = bins[..BINS].iter().map(bin_energy).sum();
    Power { band: band / taper_energy, total: energy / taper_energy }
}
