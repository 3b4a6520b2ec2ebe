//! Eight consecutive segments: their strands, and what the chain and the step lengths need of them.
#![allow(clippy::needless_range_loop, reason = "the loops index several small matrices at once")]

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::{
    lanes::{LANES, Matrix, Register, Vector, load, registers, store, transpose},
    model::Model,
    step::Step,
    strand::Strand,
};

pub struct Group<S: Simd> {
    strands: Vec<Strand<S>>,
    pub step: Step<Vector<S>>,
    /// The second derivatives of each segment's cost by its boundary.
    pub hessians: [Matrix<S>; LANES],
    /// The first derivatives of each segment's cost, at a boundary of zero.
    pub gradients: Matrix<S>,
}

impl<S: Simd> Group<S> {
    /// Starts from a constant driver and dual. A short signal is padded with unobserved samples.
    #[simd]
    pub fn new(simd: S, model: &Model<S>, signal: &[f64], driver: f64, dual: f64) -> Self {
        let mut strands = Vec::with_capacity(model.bases.len());
        for (lanes, basis) in registers::<S>().zip(&model.bases) {
            let signal = signal.get(lanes.start * basis.len()..).unwrap_or_default();
            strands.push(Strand::new(simd, basis, signal, driver, dual));
        }
        let zero = Vector::splat(simd, 0.0);
        let step = Step { shrinkage: zero, size: zero, gap: [zero; 3] };
        Self { strands, step, hessians: [[zero; LANES]; LANES], gradients: [zero; LANES] }
    }

    /// Takes the step, or in each segment a share of the way to the nearest bound.
    #[simd]
    pub fn advance(&mut self, simd: S, share: f64) {
        let lengths = self.step.lengths(share);
        for (lanes, strand) in registers::<S>().zip(&mut self.strands) {
            strand.advance(simd, load(&lengths, &lanes));
        }
    }

    /// Sets `hessians`.
    #[simd]
    pub fn factor(&mut self, simd: S, model: &Model<S>) {
        let mut cost = [[Vector::splat(simd, 0.0); LANES]; LANES];
        for (index, lanes) in registers::<S>().enumerate() {
            let upper = self.strands[index].factor(simd, model, &model.bases[index]);
            for row in 0..LANES {
                for column in row..LANES {
                    store(upper[row][column], &mut cost[row][column], &lanes);
                }
            }
        }
        for row in 0..LANES {
            let mut entries = cost[row];
            for column in 0..row {
                entries[column] = cost[column][row];
            }
            for (hessian, entries) in self.hessians.iter_mut().zip(transpose(entries)) {
                hessian[row] = entries;
            }
        }
    }

    /// Begins a step towards `driver × dual = target`, and sets `gradients`.
    #[simd]
    pub fn begin_step(&mut self, simd: S, model: &Model<S>, target: f64) {
        let mut gradient = [Vector::splat(simd, 0.0); LANES];
        for (index, lanes) in registers::<S>().enumerate() {
            let own = self.strands[index].begin_step(simd, model, target);
            for entry in 0..LANES {
                store(own[entry], &mut gradient[entry], &lanes);
            }
        }
        self.gradients = transpose(gradient);
    }

    /// Completes the step, given the boundary to which it takes each segment.
    #[simd]
    pub fn finish_step(&mut self, simd: S, model: &Model<S>, boundaries: &Matrix<S>) {
        let entries = transpose(*boundaries);
        for (lanes, strand) in registers::<S>().zip(&mut self.strands) {
            let mut boundary = [Register::<S>::splat(simd, 0.0); LANES];
            for entry in 0..LANES {
                boundary[entry] = load(&entries[entry], &lanes);
            }
            let Step { shrinkage, size, gap } = strand.finish_step(simd, model, boundary);
            store(shrinkage, &mut self.step.shrinkage, &lanes);
            store(size, &mut self.step.size, &lanes);
            for (own, all) in gap.into_iter().zip(&mut self.step.gap) {
                store(own, all, &lanes);
            }
        }
    }

    /// Writes out the current iterate, for a whole group's worth of samples.
    #[simd]
    pub fn write(&self, simd: S, model: &Model<S>, tonic: &mut [f64], driver: &mut [f64]) {
        for ((lanes, strand), basis) in registers::<S>().zip(&self.strands).zip(&model.bases) {
            let first = lanes.start * basis.len();
            strand.write(simd, basis, &mut tonic[first..], &mut driver[first..]);
        }
    }
}
