use std::f64::consts::PI;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use crate::Rate;

/// The kernel's reach on each side, in periods of the slower rate: 1.5 s at 4 Hz. A longer kernel
/// would cut more sharply, but smear an artifact further and delay a live stream.
const HALF_WIDTH: f64 = 6.0;
/// About 54 dB of attenuation from 1.3 times the slower rate's Nyquist frequency.
const KAISER_BETA: f64 = 5.0;
/// Output times are rounded to this fraction of a period of the slower rate, or finer.
const TIME_STEPS: f64 = 512.0;
/// Rates this close differ only by clock drift; interpolating would blur some seconds and not others.
const DRIFT: f64 = 0.01;

/// Changes the rate of a whole signal. See [`Resampler`].
pub fn resample(values: &[f64], from: Rate, to: Rate) -> Vec<f64> {
    let mut resampler = Resampler::new(from, to);
    let mut output = Vec::with_capacity(to.samples_in(from.seconds(values.len())) + 1);
    for piece in values.chunks(8192) {
        resampler.push(piece, &mut output);
    }
    resampler.finish(&mut output);
    output
}

/// An anti-aliased change of rate, for samples that arrive in pieces of any size.
///
/// Output sample `k` is the signal at `k / to` seconds, through a Kaiser-windowed sinc. It is a gap
/// where the nearest input sample is one; beside a gap or an end, the last value is held. Rates
/// within 1% of each other take the nearest sample unfiltered.
#[derive(Debug, Clone)]
pub struct Resampler {
    /// Input samples per output sample.
    step: f64,
    /// Input samples used on each side of the nearest one.
    reach: usize,
    /// Weights for each of 2ⁿ positions between two input samples, made when first needed.
    kernels: Vec<Vec<f64>>,
    pending: Vec<f64>,
    /// The index in the whole input of `pending[0]`.
    dropped: usize,
    emitted: usize,
}

impl Resampler {
    /// A resampler that has seen nothing yet.
    pub fn new(from: Rate, to: Rate) -> Self {
        let step = from.hz() / to.hz();
        let (reach, phases) = if (step - 1.0).abs() < DRIFT {
            (0, 1)
        } else {
            let period = step.max(1.0);
            ((HALF_WIDTH * period).ceil() as usize, (TIME_STEPS / period).ceil() as usize)
        };
        let kernels = vec![Vec::new(); phases.next_power_of_two()];
        Self { step, reach, kernels, pending: Vec::new(), dropped: 0, emitted: 0 }
    }

    /// Takes more input, and appends each output sample that no later input can change.
    pub fn push(&mut self, values: &[f64], output: &mut Vec<f64>) {
        if self.step == 1.0 {
            output.extend(
                values.iter().map(|&value| if value.is_finite() { value } else { f64::NAN }),
            );
            return;
        }
        self.pending.extend_from_slice(values);
        let settled = self.received().saturating_sub(self.reach);
        dispatch!(Level::new(), simd => self.emit_before(simd, settled, output));
        let needed_from =
            self.next_position().0.min(self.received()).saturating_sub(self.reach + 1);
        self.pending.drain(..needed_from - self.dropped);
        self.dropped = needed_from;
    }

    /// Ends the input, and appends the remaining output.
    pub fn finish(mut self, output: &mut Vec<f64>) {
        dispatch!(Level::new(), simd => self.emit_before(simd, usize::MAX, output));
    }

    /// Appends the output samples that lie within the input, and nearest to one before `end`.
    #[simd]
    fn emit_before<S: Simd>(&mut self, simd: S, end: usize, output: &mut Vec<f64>) {
        while self.emitted as f64 * self.step + 1e-6 < self.received() as f64
            && let (nearest, phase) = self.next_position()
            && nearest < end
        {
            output.push(self.sample_at(simd, nearest, phase));
            self.emitted += 1;
        }
    }

    fn received(&self) -> usize {
        self.dropped + self.pending.len()
    }

    /// The input sample nearest to the next output, and the kernel for the distance between them.
    #[inline(always)]
    fn next_position(&self) -> (usize, usize) {
        let phases = self.kernels.len();
        let position =
            (self.emitted as f64 * self.step * phases as f64).round() as usize + phases / 2;
        (position >> phases.trailing_zeros(), position & (phases - 1))
    }

    #[inline(always)]
    fn sample_at<S: Simd>(&mut self, simd: S, nearest: usize, phase: usize) -> f64 {
        let centre = nearest - self.dropped;
        let anchor = centre.min(self.pending.len() - 1);
        let level = self.pending[anchor];
        if !level.is_finite() {
            return f64::NAN;
        }
        if self.kernels[phase].is_empty() {
            let phases = self.kernels.len();
            let shift = (phase as f64 - (phases / 2) as f64) / phases as f64;
            self.kernels[phase] = kernel(self.reach, shift, self.step.max(1.0));
        }
        let weights = &self.kernels[phase];
        if let Some(first) = centre.checked_sub(self.reach)
            && let Some(values) = self.pending.get(first..=centre + self.reach)
            && let sum = weighted_sum(simd, weights, values, level)
            && sum.is_finite()
        {
            return sum;
        }
        weighted_sum(simd, weights, &self.held_window(centre, anchor), level)
    }

    /// The samples around `centre`, with the ends of `anchor`'s stretch held beyond it.
    fn held_window(&self, centre: usize, anchor: usize) -> Vec<f64> {
        let present = |value: &&f64| value.is_finite();
        let (before, after) = self.pending.split_at(anchor);
        let first = anchor - before.iter().rev().take(self.reach).take_while(present).count();
        let last = anchor + after[1..].iter().take(self.reach).take_while(present).count();
        (centre..=centre + 2 * self.reach)
            .map(|index| self.pending[index.saturating_sub(self.reach).clamp(first, last)])
            .collect()
    }
}

/// Weights that sum to one, for a point `shift` samples after the middle one.
fn kernel(reach: usize, shift: f64, period: f64) -> Vec<f64> {
    let weights: Vec<f64> = (0..=2 * reach)
        .map(|index| match (index as f64 - reach as f64 - shift) / period {
            0.0 => bessel_i0(KAISER_BETA),
            x if x.abs() >= HALF_WIDTH => 0.0,
            x => {
                (PI * x).sin() / (PI * x)
                    * bessel_i0(KAISER_BETA * (1.0 - (x / HALF_WIDTH).powi(2)).sqrt())
            }
        })
        .collect();
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// Its power series, which reaches double precision in 18 terms for arguments up to 5.
fn bessel_i0(x: f64) -> f64 {
    (1..=18).rev().fold(1.0, |sum, k| 1.0 + sum * (x * x / f64::from(4 * k * k)))
}

/// Sums deviations from `level`, so that a constant signal stays exactly constant.
#[inline(always)]
fn weighted_sum<S: Simd>(simd: S, weights: &[f64], values: &[f64], level: f64) -> f64 {
    let (weight_blocks, weight_rest) = weights.as_chunks();
    let (value_blocks, value_rest) = values.as_chunks();
    let mut sums = f64x8::splat(simd, 0.0);
    for (weights, values) in weight_blocks.iter().zip(value_blocks) {
        sums +=
            f64x8::load_array_ref(simd, weights) * (f64x8::load_array_ref(simd, values) - level);
    }
    let rest: f64 =
        weight_rest.iter().zip(value_rest).map(|(weight, value)| weight * (value - level)).sum();
    level + (sums.iter().sum::<f64>() + rest)
}
