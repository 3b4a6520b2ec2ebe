//! The network that tells sweat from contact. `training/repair` makes its weights.

use std::{array, ops::Range, sync::LazyLock};

use ndarray::{Array2, ArrayView2, linalg::general_mat_mul};
use rayon::prelude::*;
use serde::Deserialize;

use crate::{Error, artifacts::RANGE_US};

/// Samples to a tick. The layers work on ticks, at 2 Hz.
const STRIDE: usize = 2;
const FEATURES: usize = 6;
const OUTPUTS: usize = 5;
/// The samples over which the slowest feature takes its change.
const LAG: usize = 8;
/// The samples that are read at once, which keeps the layers in the cache.
const TILE: usize = 2048;
/// Marks and losses are rare, so training starts from log-odds that are this much lower.
const RARE: f32 = 3.0;
const VERSION: u32 = 1;

/// What the network makes of one sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading {
    /// The log-odds of a mark, which is a bell around the steepest point of each response.
    pub response: f32,
    /// The [`relative_step`] from the sample before that sweat alone made.
    pub sweat_step: f32,
    /// The log-odds that contact or noise moves the signal here.
    pub disturbed: f32,
    /// Whether they leave nothing of the sweat to recover.
    pub lost: bool,
}

impl Reading {
    const GAP: Self =
        Self { response: f32::MIN, sweat_step: 0.0, disturbed: f32::MIN, lost: false };
}

/// A stack of residual convolutions over conductance on the grid.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network {
    version: u32,
    layers: Vec<Layer>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    /// The ticks that it reads, from the one that it writes, in order.
    taps: Vec<isize>,
    /// By tap, then input, then output.
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Network {
    /// The one that is trained on all the recordings of its model card.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_json(include_str!("network.json")).expect("a test reads it")
        });
        &BUILT_IN
    }

    /// Reads what training writes.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let refuse = |cause: String| Error::ModelFile(format!("not a repair network: {cause}"));
        let network: Self =
            serde_json::from_str(text).map_err(|cause| refuse(cause.to_string()))?;
        let width = network.layers.iter().try_fold(STRIDE * FEATURES, |inputs, layer| {
            let Layer { taps, weights, biases } = layer;
            let fits = weights.len() == taps.len() * inputs * biases.len();
            (fits && taps.is_sorted() && taps.contains(&0)).then_some(biases.len())
        });
        if network.version != VERSION || width != Some(STRIDE * OUTPUTS) {
            return Err(refuse("its version or its layers do not fit".into()));
        }
        Ok(network)
    }

    /// How many samples before and after a sample's tick its reading depends on, features aside.
    fn reach(&self) -> [usize; 2] {
        let ticks =
            |side: usize| self.layers.iter().map(|layer| layer.reach()[side]).sum::<usize>();
        [STRIDE * ticks(0), STRIDE * ticks(1)]
    }

    /// Reads conductance in µS, with NaN in gaps.
    pub fn read(&self, eda: &[f64]) -> Vec<Reading> {
        let mut readings = vec![Reading::GAP; eda.len()];
        readings.par_chunks_mut(TILE).enumerate().for_each(|(tile, readings)| {
            let samples = tile * TILE..tile * TILE + readings.len();
            if eda[samples.clone()].iter().any(|value| value.is_finite()) {
                self.read_tile(eda, samples, readings);
            }
        });
        readings
    }

    fn read_tile(&self, eda: &[f64], samples: Range<usize>, readings: &mut [Reading]) {
        let [behind, ahead] = self.reach();
        let value = |sample: usize| match eda.get(sample.wrapping_sub(behind + LAG)) {
            Some(&us) if us.is_finite() => bounded(us) as f32,
            _ => f32::NAN,
        };
        let end = samples.end.next_multiple_of(STRIDE) + behind + LAG + ahead;
        let values = Vec::from_iter((samples.start..end).map(value));

        let (mut channels, mut tapped) = (features(&values), Vec::new());
        for (index, layer) in self.layers.iter().enumerate() {
            // Every layer but the first takes the positive part of what it reads.
            channels = layer.apply(&channels, if index == 0 { f32::MIN } else { 0.0 }, &mut tapped);
        }
        let pairs = values[behind + LAG - 1..].array_windows();
        for (sample, (reading, &[before, value])) in readings.iter_mut().zip(pairs).enumerate() {
            let output = |index| channels[[sample % STRIDE * OUTPUTS + index, sample / STRIDE]];
            let [response, disturbed, doubt, guess, lost] = array::from_fn::<_, OUTPUTS, _>(output);
            if value.is_finite() {
                let (step, guess) =
                    (relative_step(before, value), 0.003 * guess * (1.0 + guess.abs()));
                let sweat_step = step + sigmoid(doubt) * (guess - step);
                let lost = lost > RARE;
                *reading = Reading { response: response - RARE, sweat_step, disturbed, lost };
            }
        }
    }
}

impl Layer {
    fn reach(&self) -> [usize; 2] {
        [self.taps[0].unsigned_abs(), self.taps[self.taps.len() - 1].unsigned_abs()]
    }

    /// The channels at each tick that has all of its taps, added to those read if they are as many.
    fn apply(&self, channels: &Array2<f32>, least: f32, tapped: &mut Vec<f32>) -> Array2<f32> {
        let ([behind, ahead], outputs) = (self.reach(), self.biases.len());
        let ticks = channels.ncols() - behind - ahead;
        let each = channels.as_slice().expect("it is in row order").chunks(channels.ncols());
        tapped.clear();
        for first in self.taps.iter().map(|tap| behind.wrapping_add_signed(*tap)) {
            for channel in each.clone().map(|channel| &channel[first..first + ticks]) {
                tapped.extend(channel.iter().map(|&it| if it > least { it } else { least }));
            }
        }
        let mut sums = Vec::with_capacity(outputs * ticks);
        if outputs == channels.nrows() {
            for (kept, bias) in each.zip(&self.biases) {
                sums.extend(kept[behind..behind + ticks].iter().map(|kept| kept + bias));
            }
        } else {
            self.biases.iter().for_each(|bias| sums.resize(sums.len() + ticks, *bias));
        }
        let (inputs, checked) = (self.taps.len() * channels.nrows(), "the sizes were checked");
        let weights = ArrayView2::from_shape((inputs, outputs), &self.weights).expect(checked);
        let tapped = ArrayView2::from_shape((inputs, ticks), tapped).expect(checked);
        let mut sums = Array2::from_shape_vec((outputs, ticks), sums).expect(checked);
        general_mat_mul(1.0, &weights.t(), &tapped, 1.0, &mut sums);
        sums
    }
}

/// Conductance within the bounds in which ratios of it stay finite.
pub fn bounded(us: f64) -> f64 {
    us.clamp(*RANGE_US.start(), 1e4)
}

/// A change over the mean of its two ends, which contact leaves alone; zero beside a gap.
pub fn relative_step(before: f32, after: f32) -> f32 {
    or_zero(2.0 * (after - before) / (after + before))
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn or_zero(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }
}

/// The features of all but the first [`LAG`] values: a channel for each, at each sample of a tick.
fn features(values: &[f32]) -> Array2<f32> {
    let ticks = (values.len() - LAG) / STRIDE;
    let mut features = Vec::with_capacity(STRIDE * FEATURES * ticks);
    for phase in 0..STRIDE {
        let before = |lag: usize| {
            Vec::from_iter(values[LAG + phase - lag..].iter().step_by(STRIDE).take(ticks).copied())
        };
        let [now, last, second_last, earliest] = [0, 1, 2, LAG].map(before);
        let steps = |from: &[f32], to: &[f32]| {
            Vec::from_iter(from.iter().zip(to).map(|(from, to)| relative_step(*from, *to)))
        };
        let (step, last_step) = (steps(&last, &now), steps(&second_last, &last));
        features.extend(step.iter().map(|step| 300.0 * step));
        features.extend(step.iter().map(|step| 20.0 * step));
        features.extend(step.iter().zip(&last_step).map(|(step, last)| 300.0 * (step - last)));
        features.extend(step.iter().zip(&now).map(|(step, now)| 100.0 * step * or_zero(*now)));
        features.extend(steps(&earliest, &now).iter().map(|step| 40.0 * step));
        features.extend(now.iter().map(|now| or_zero(1.0 / (0.2 + now).sqrt())));
    }
    // Near the identity for small values, and a fourth root for large ones.
    for value in &mut features {
        let root = (1.0 + value.abs()).sqrt();
        *value /= root * root.sqrt();
    }
    Array2::from_shape_vec((STRIDE * FEATURES, ticks), features).expect("each has all the ticks")
}
