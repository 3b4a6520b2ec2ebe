//! The problem as one segment sees it.
//!
//! A segment meets the rest of the problem through its *boundary*: the filter's two states at its
//! start, the four knots above it, and two prices on the states at its end.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::{
    Problem,
    kernel::Kernel,
    lanes::{LANES, Register, registers},
    spline::{self, OVERLAP},
};

/// The entries of a boundary.
pub const STATES: Range<usize> = 0..2;
pub const KNOTS: Range<usize> = 2..6;
pub const PRICES: Range<usize> = 6..8;

/// A knot's entry, which stays the same in all four of its segments.
pub const fn entry_of_knot(knot: usize) -> usize {
    KNOTS.start + knot % OVERLAP
}

/// What all groups of a problem share.
pub struct Model<S: Simd> {
    pub kernel: Kernel,
    pub sparsity: f64,
    /// For each strand of a group and each sample of a segment, the weight of each knot's entry.
    pub bases: Vec<Basis<S>>,
}

pub type Basis<S> = Vec<[Register<S>; OVERLAP]>;

impl<S: Simd> Model<S> {
    #[simd]
    pub fn new(simd: S, problem: &Problem) -> Self {
        let plain = spline::basis(problem.knot_spacing);
        let mut bases = Vec::new();
        for lanes in registers::<S>() {
            let mut basis = vec![[Register::<S>::splat(simd, 0.0); OVERLAP]; plain.len()];
            for (weights, values) in basis.iter_mut().zip(&plain) {
                for (entry, weight) in weights.iter_mut().enumerate() {
                    let rotated = |lane| values[(entry + LANES - lanes.start - lane) % OVERLAP];
                    *weight = Register::<S>::from_fn(simd, rotated);
                }
            }
            bases.push(basis);
        }
        Self { kernel: Kernel::new(problem.rate_hz), sparsity: problem.sparsity, bases }
    }

    /// Carries a coefficient of one entry of the boundary back by one sample.
    #[inline(always)]
    pub fn decayed(&self, entry: usize, value: Register<S>) -> Register<S> {
        if STATES.contains(&entry) { value * self.kernel.decay[entry] } else { value }
    }
}
