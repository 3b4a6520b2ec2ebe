//! The work done for each sample, on as many segments as a register has lanes.
//!
//! Going backward in time, each sample's driver is eliminated (a Riccati recursion), which leaves a
//! quadratic in the segment's boundary. Once the boundary is known, a pass forward recovers the driver.
#![allow(clippy::needless_range_loop, reason = "the loops index several small matrices at once")]

use fearless_simd::prelude::*;

use crate::{
    kernel::Kernel,
    lanes::{LANES, Register},
    model::{Basis, KNOTS, Model, PRICES, STATES},
    spline::OVERLAP,
    step::Step,
};

/// A register for each entry of a boundary.
pub type Boundary<S> = [Register<S>; LANES];

#[derive(Clone, Copy)]
struct Sample<S: Simd> {
    /// Zero where nothing was observed.
    signal: Register<S>,
    /// One or zero.
    observed: Register<S>,
    driver: Register<S>,
    /// The multiplier of `driver ≥ 0`.
    dual: Register<S>,
    driver_step: Register<S>,
    dual_step: Register<S>,
    inverse_pivot: Register<S>,
    /// How far the best driver falls for a unit of each entry, the states being this sample's.
    gain: Boundary<S>,
}

/// Consecutive segments, one in each lane. A loop over more of them would run out of registers.
pub struct Strand<S: Simd> {
    samples: Vec<Sample<S>>,
    /// The derivatives of the misfit by the knots alone, which never change.
    knot_hessian: [[Register<S>; OVERLAP]; OVERLAP],
    knot_gradient: [Register<S>; OVERLAP],
    /// The boundaries to which the latest step leads.
    boundary: Boundary<S>,
}

impl<S: Simd> Strand<S> {
    /// Starts from a constant driver and dual. A short signal is padded with unobserved samples.
    #[inline(always)]
    pub fn new(simd: S, basis: &Basis<S>, signal: &[f64], driver: f64, dual: f64) -> Self {
        let zero = Register::<S>::splat(simd, 0.0);
        let zeros = [zero; LANES];
        let spacing = basis.len();
        let mut samples = Vec::with_capacity(spacing);
        let (mut knot_hessian, mut knot_gradient) = ([[zero; OVERLAP]; OVERLAP], [zero; OVERLAP]);
        for (index, weights) in basis.iter().enumerate() {
            let value = |lane| signal.get(lane * spacing + index).copied().unwrap_or(f64::NAN);
            let values = Register::<S>::from_fn(simd, value);
            let is_finite = values.abs().simd_lt(f64::INFINITY);
            let signal = is_finite.select(values, zero);
            let observed = is_finite.select(Register::<S>::splat(simd, 1.0), zero);
            for row in 0..OVERLAP {
                knot_gradient[row] -= signal * weights[row];
                for column in row..OVERLAP {
                    knot_hessian[row][column] += observed * weights[row] * weights[column];
                }
            }
            samples.push(Sample {
                signal,
                observed,
                driver: Register::<S>::splat(simd, driver),
                dual: Register::<S>::splat(simd, dual),
                driver_step: zero,
                dual_step: zero,
                inverse_pivot: zero,
                gain: zeros,
            });
        }
        Self { samples, knot_hessian, knot_gradient, boundary: zeros }
    }

    /// Takes a share of the step in each segment.
    #[inline(always)]
    pub fn advance(&mut self, simd: S, length: Register<S>) {
        for sample in &mut self.samples {
            sample.driver = sample.driver_step.mul_add(length, sample.driver);
            sample.dual = sample.dual_step.mul_add(length, sample.dual);
            sample.driver_step = Register::<S>::splat(simd, 0.0);
        }
    }

    /// Eliminates the driver from the quadratic part of the cost, and gives the upper triangle of
    /// its second derivatives. Each of the two passes nearly fits in the registers.
    #[inline(always)]
    pub fn factor(&mut self, simd: S, model: &Model<S>, basis: &Basis<S>) -> [Boundary<S>; LANES] {
        let mut cost = [[Register::<S>::splat(simd, 0.0); LANES]; LANES];
        cost[STATES].copy_from_slice(&self.state_rows(simd, model, basis));
        self.other_rows(simd, &mut cost);
        cost
    }

    /// The Riccati recursion, which also sets each sample's pivot and gains.
    #[inline(always)]
    fn state_rows(&mut self, simd: S, model: &Model<S>, basis: &Basis<S>) -> [Boundary<S>; 2] {
        let (zero, one) = (Register::<S>::splat(simd, 0.0), Register::<S>::splat(simd, 1.0));
        let mut rows = [[zero; LANES]; 2];
        (rows[0][PRICES.start], rows[1][PRICES.start + 1]) = (one, one);
        let Kernel { decay, output, direct } = model.kernel;
        for (sample, &[a, b, c, d]) in self.samples.iter_mut().zip(basis).rev() {
            let fit = [one * output[0], one * output[1], a, b, c, d];
            let observed_direct = sample.observed * direct;
            // The driver feeds both states, so it couples to whatever they do.
            rows[1][0] = rows[0][1];
            let mut coupling = rows[0];
            for entry in 0..LANES {
                coupling[entry] += rows[1][entry];
            }
            // An unobserved driver gets the same curvature, without which its pivot could vanish.
            let own = sample.dual / sample.driver + direct * direct;
            sample.inverse_pivot = one / (own + (coupling[0] + coupling[1]));
            for entry in 0..LANES {
                coupling[entry] = model.decayed(entry, coupling[entry]);
                if entry < fit.len() {
                    coupling[entry] = observed_direct.mul_add(fit[entry], coupling[entry]);
                }
                sample.gain[entry] = coupling[entry] * sample.inverse_pivot;
            }
            for state in STATES {
                for entry in 0..LANES {
                    let mut value = model.decayed(entry, rows[state][entry]) * decay[state];
                    if entry < fit.len() {
                        value = (sample.observed * fit[state]).mul_add(fit[entry], value);
                    }
                    rows[state][entry] = (-coupling[state]).mul_add(sample.gain[entry], value);
                }
            }
        }
        rows
    }

    /// The rows of knots and prices, to which the samples contribute independently.
    #[inline(always)]
    fn other_rows(&self, simd: S, cost: &mut [Boundary<S>; LANES]) {
        const FIRST: usize = STATES.end;
        let mut rows = [[Register::<S>::splat(simd, 0.0); LANES - FIRST]; LANES - FIRST];
        for (row, knot_row) in rows.iter_mut().zip(&self.knot_hessian) {
            row[..OVERLAP].copy_from_slice(knot_row);
        }
        for sample in &self.samples {
            let pivot = Register::<S>::splat(simd, -1.0) / sample.inverse_pivot;
            let gain = &sample.gain[FIRST..];
            for row in 0..rows.len() {
                for column in row..rows.len() {
                    rows[row][column] =
                        (gain[row] * pivot).mul_add(gain[column], rows[row][column]);
                }
            }
        }
        for (cost, row) in cost[FIRST..].iter_mut().zip(rows) {
            cost[FIRST..].copy_from_slice(&row);
        }
    }

    /// Begins a step towards `driver × dual = target`, and gives the cost's first derivatives.
    ///
    /// The step that it replaces, if any, supplies Mehrotra's second-order correction.
    #[inline(always)]
    pub fn begin_step(&mut self, simd: S, model: &Model<S>, target: f64) -> Boundary<S> {
        let mut gradient = [Register::<S>::splat(simd, 0.0); LANES];
        gradient[KNOTS].copy_from_slice(&self.knot_gradient);
        for sample in self.samples.iter_mut().rev() {
            let barrier = (-sample.driver_step).mul_add(sample.dual_step, target) / sample.driver;
            let own = sample.signal.mul_add(model.kernel.direct, sample.dual + barrier);
            let pull = (own - model.sparsity) - (gradient[0] + gradient[1]);
            for entry in 0..LANES {
                let mut value = model.decayed(entry, gradient[entry]);
                if STATES.contains(&entry) {
                    value = (-sample.signal).mul_add(model.kernel.output[entry], value);
                }
                gradient[entry] = sample.gain[entry].mul_add(pull, value);
            }
            // The parts of the step that do not depend on the boundary.
            (sample.driver_step, sample.dual_step) = (pull * sample.inverse_pivot, barrier);
        }
        gradient
    }

    /// Completes the step, given the boundary to which it takes each segment.
    #[inline(always)]
    pub fn finish_step(
        &mut self,
        simd: S,
        model: &Model<S>,
        mut boundary: Boundary<S>,
    ) -> Step<Register<S>> {
        self.boundary = boundary;
        let zero = Register::<S>::splat(simd, 0.0);
        let (mut change, mut size, mut gap) = (zero, zero, [zero; 3]);
        for sample in &mut self.samples {
            let mut next_driver = sample.driver_step;
            // The states come last: they alone wait for the sample before.
            for entry in (0..LANES).rev() {
                next_driver = (-sample.gain[entry]).mul_add(boundary[entry], next_driver);
            }
            for state in STATES {
                boundary[state] = boundary[state].mul_add(model.kernel.decay[state], next_driver);
            }
            let product = sample.driver * sample.dual;
            let inverse = Register::<S>::splat(simd, 1.0) / product;
            let stiffness = sample.dual * sample.dual * inverse;
            sample.driver_step = next_driver - sample.driver;
            sample.dual_step = (-stiffness).mul_add(next_driver, sample.dual_step);

            let by_driver = sample.driver_step * sample.dual;
            let by_dual = sample.dual_step * sample.driver;
            change = change.min(by_driver.min(by_dual) * inverse);
            size = size.max(sample.driver_step.abs());
            gap[0] += product;
            gap[1] += by_driver + by_dual;
            gap[2] = sample.driver_step.mul_add(sample.dual_step, gap[2]);
        }
        let per_sample = 1.0 / self.samples.len() as f64;
        let gap = [gap[0] * per_sample, gap[1] * per_sample, gap[2] * per_sample];
        Step { shrinkage: -change, size, gap }
    }

    /// Writes out the current iterate, for all the samples of its segments.
    #[inline(always)]
    pub fn write(&self, simd: S, basis: &Basis<S>, tonic: &mut [f64], driver: &mut [f64]) {
        for (index, (sample, weights)) in self.samples.iter().zip(basis).enumerate() {
            let mut level = Register::<S>::splat(simd, 0.0);
            for (weight, knot) in weights.iter().zip(&self.boundary[KNOTS]) {
                level = weight.mul_add(*knot, level);
            }
            for lane in 0..Register::<S>::LEN {
                let position = lane * self.samples.len() + index;
                (tonic[position], driver[position]) = (level[lane], sample.driver[lane]);
            }
        }
    }
}
