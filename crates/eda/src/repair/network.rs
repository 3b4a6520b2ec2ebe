//! The network that tells sweat from contact. `training/repair` makes its weights.

use std::{ops::Range, sync::LazyLock};

use ndarray::{Array2, ArrayView2, linalg::general_mat_mul, s};
use rayon::prelude::*;
use serde::Deserialize;

use crate::{Error, artifacts::RANGE_US};

/// Samples to a row. The layers work on rows, at 2 Hz.
const STRIDE: usize = 2;
const FEATURES: usize = 6;
const OUTPUTS: usize = 5;
/// The samples over which the slowest feature takes its change.
const LAG: usize = 8;
/// The samples that are read at once, which keeps the layers in the cache.
const TILE: usize = 1024;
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
    /// The rows that it reads, from the one that it writes, in order.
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

    /// How many samples before and after a sample's row its reading depends on, features aside.
    pub fn reach(&self) -> [usize; 2] {
        let rows = |side: usize| self.layers.iter().map(|layer| layer.reach()[side]).sum::<usize>();
        [STRIDE * rows(0), STRIDE * rows(1)]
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
            Some(&us) if us.is_finite() => us.max(*RANGE_US.start()) as f32,
            _ => f32::NAN,
        };
        let end = samples.end.next_multiple_of(STRIDE) + behind + LAG + ahead;
        let values = Vec::from_iter((samples.start..end).map(value));

        let (first, later) = self.layers.split_first().expect("its width was checked");
        let mut rows = first.apply(&features(&values), None);
        for layer in later {
            let kept = Some(&rows).filter(|rows| rows.ncols() == layer.biases.len());
            rows = layer.apply(&rows.mapv(|value| value.max(0.0)), kept);
        }
        let (outputs, _) = rows.as_slice().expect("it is in row order").as_chunks::<OUTPUTS>();
        let pairs = values[behind + LAG - 1..].array_windows();
        for ((reading, outputs), &[before, value]) in readings.iter_mut().zip(outputs).zip(pairs) {
            let [response, disturbed, doubt, guess, lost] = *outputs;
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

    /// A row for each that has all of its taps, added to that row of `kept`.
    fn apply(&self, rows: &Array2<f32>, kept: Option<&Array2<f32>>) -> Array2<f32> {
        let [behind, ahead] = self.reach();
        let (count, shape) = (rows.nrows() - behind - ahead, (rows.ncols(), self.biases.len()));
        let mut sums = Array2::from_shape_vec((count, shape.1), self.biases.repeat(count))
            .expect("it has the biases for each row");
        if let Some(kept) = kept {
            sums += &kept.slice(s![behind..behind + count, ..]);
        }
        for (tap, weights) in self.taps.iter().zip(self.weights.chunks(shape.0 * shape.1)) {
            let first = behind.wrapping_add_signed(*tap);
            let weights = ArrayView2::from_shape(shape, weights).expect("its size was checked");
            general_mat_mul(
                1.0,
                &rows.slice(s![first..first + count, ..]),
                &weights,
                1.0,
                &mut sums,
            );
        }
        sums
    }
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

/// The rows of features of all but the first [`LAG`] values.
fn features(values: &[f32]) -> Array2<f32> {
    let of_last = |&[earliest, .., second_last, last, value]: &[f32; LAG + 1]| {
        let step = relative_step(last, value);
        [
            300.0 * step,
            20.0 * step,
            300.0 * (step - relative_step(second_last, last)),
            100.0 * step * or_zero(value),
            40.0 * relative_step(earliest, value),
            or_zero(1.0 / (0.2 + value).sqrt()),
        ]
    };
    let mut features = Vec::from_iter(values.array_windows().map(of_last)).into_flattened();
    // Near the identity for small values, and a fourth root for large ones.
    for value in &mut features {
        let root = (1.0 + value.abs()).sqrt();
        *value /= root * root.sqrt();
    }
    let shape = (features.len() / (STRIDE * FEATURES), STRIDE * FEATURES);
    Array2::from_shape_vec(shape, features).expect("the samples fill whole rows")
}
