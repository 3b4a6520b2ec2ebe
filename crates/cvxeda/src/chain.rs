//! Solves for the boundaries of all segments.
//!
//! From the last segment to the first, the cost of everything later is held as a quadratic in a
//! *front* of eight unknowns: a boundary's states and knots, with the trend's offset and slope in
//! place of its prices. Here a vector is one row of that quadratic.
#![allow(clippy::needless_range_loop, reason = "the loops index several small matrices at once")]

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::{
    Problem, TonicPenalty,
    group::Group,
    lanes::{LANES, Matrix, Vector},
    model::{PRICES, STATES, entry_of_knot},
    spline::{self, OVERLAP},
};

const TREND: Range<usize> = PRICES;

/// For each entry, the vector that is one there and zero elsewhere.
const UNIT: [[f64; LANES]; LANES] = {
    let mut units = [[0.0; LANES]; LANES];
    let mut entry = 0;
    while entry < LANES {
        units[entry][entry] = 1.0;
        entry += 1;
    }
    units
};

#[inline(always)]
fn unit<S: Simd>(simd: S, entry: usize) -> Vector<S> {
    Vector::load_array_ref(simd, &UNIT[entry])
}

#[inline(always)]
fn without<S: Simd>(vector: Vector<S>, entry: usize) -> Vector<S> {
    (-vector).mul_add(unit(vector.simd, entry), vector)
}

#[inline(always)]
fn without_pair<S: Simd>(vector: Vector<S>, pair: Range<usize>) -> Vector<S> {
    let both = unit(vector.simd, pair.start) + unit(vector.simd, pair.start + 1);
    (-vector).mul_add(both, vector)
}

/// `base` plus a combination of two rows.
#[inline(always)]
fn plus<S: Simd>(base: Vector<S>, rows: &[Vector<S>; 2], weights: [f64; 2]) -> Vector<S> {
    rows[1].mul_add(weights[1], rows[0].mul_add(weights[0], base))
}

#[inline(always)]
fn dot(left: [f64; 2], right: [f64; 2]) -> f64 {
    left[0] * right[0] + left[1] * right[1]
}

#[inline(always)]
fn transposed([[a, b], [c, d]]: [[f64; 2]; 2]) -> [[f64; 2]; 2] {
    [[a, c], [b, d]]
}

#[inline(always)]
fn pair<S: Simd>(vector: &Vector<S>, entries: Range<usize>) -> [f64; 2] {
    [vector[entries.start], vector[entries.start + 1]]
}

/// The elimination of one entry of the front.
struct Pivot<S: Simd> {
    entry: usize,
    inverse: f64,
    /// How the entry's best value depends on the others.
    slopes: Vector<S>,
    /// Its best value when they are zero.
    offset: f64,
}

impl<S: Simd> Pivot<S> {
    #[inline(always)]
    fn new(front: &mut Matrix<S>, entry: usize) -> Self {
        let inverse = 1.0 / front[entry][entry];
        let column = without(front[entry], entry);
        let slopes = column * -inverse;
        front[entry] = Vector::splat(column.simd, 0.0);
        for row in 0..LANES {
            front[row] = slopes.mul_add(column[row], without(front[row], entry));
        }
        Self { entry, inverse, slopes, offset: 0.0 }
    }

    #[inline(always)]
    fn reduce(&mut self, gradient: Vector<S>) -> Vector<S> {
        let own = gradient[self.entry];
        self.offset = -own * self.inverse;
        self.slopes.mul_add(own, without(gradient, self.entry))
    }

    #[inline(always)]
    fn recover(&self, front: Vector<S>) -> Vector<S> {
        let value = self.offset + (self.slopes * front).reduce_sum();
        unit(front.simd, self.entry).mul_add(value, without(front, self.entry))
    }
}

/// The elimination of the states, and their prices, at the end of a segment.
///
/// The segment makes `states = sensitivity · front − yielding · prices`, and what follows it makes
/// `prices = stiffness · states + pressure · front`. Neither 2 × 2 matrix need have an inverse.
/// Both can be large, so neither unknown is worked out from the other.
struct Joint<S: Simd> {
    stiffness: [[f64; 2]; 2],
    yielding: [[f64; 2]; 2],
    /// The inverse of `1 + yielding · stiffness`.
    balance: [[f64; 2]; 2],
    state_slopes: [Vector<S>; 2],
    price_slopes: [Vector<S>; 2],
    state_offsets: [f64; 2],
    price_offsets: [f64; 2],
}

impl<S: Simd> Joint<S> {
    #[inline(always)]
    fn new(front: &mut Matrix<S>, segment: &Matrix<S>) -> Self {
        let zero = Vector::splat(segment[0].simd, 0.0);
        let stiffness = [pair(&front[0], STATES), pair(&front[1], STATES)];
        let pressure = [without_pair(front[0], STATES), without_pair(front[1], STATES)];
        let prices = &segment[PRICES];
        let yielding = [pair(&-prices[0], PRICES), pair(&-prices[1], PRICES)];
        let sensitivity = [without_pair(prices[0], PRICES), without_pair(prices[1], PRICES)];

        let product = |row: usize, column: usize| dot(yielding[row], stiffness[column]);
        let (first, last) = (1.0 + product(0, 0), 1.0 + product(1, 1));
        let scale = 1.0 / (first * last - product(0, 1) * product(1, 0));
        let balance =
            [[last * scale, -product(0, 1) * scale], [-product(1, 0) * scale, first * scale]];
        let free = [
            sensitivity[0] - plus(zero, &pressure, yielding[0]),
            sensitivity[1] - plus(zero, &pressure, yielding[1]),
        ];
        let state_slopes = [plus(zero, &free, balance[0]), plus(zero, &free, balance[1])];
        let held = [
            plus(pressure[0], &sensitivity, stiffness[0]),
            plus(pressure[1], &sensitivity, stiffness[1]),
        ];
        let [slow, fast] = transposed(balance);
        let price_slopes = [plus(zero, &held, slow), plus(zero, &held, fast)];
        for row in 0..LANES {
            let mut sum = zero;
            if !STATES.contains(&row) {
                let later = without_pair(front[row], STATES);
                sum = plus(later, &state_slopes, [pressure[0][row], pressure[1][row]]);
            }
            if !TREND.contains(&row) {
                sum += without_pair(segment[row], PRICES);
                sum = plus(sum, &price_slopes, [prices[0][row], prices[1][row]]);
            }
            front[row] = sum;
        }
        let (state_offsets, price_offsets) = Default::default();
        Self {
            stiffness,
            yielding,
            balance,
            state_slopes,
            price_slopes,
            state_offsets,
            price_offsets,
        }
    }

    #[inline(always)]
    fn reduce(&mut self, gradient: Vector<S>, segment: Vector<S>) -> Vector<S> {
        let (prices, states) = (pair(&gradient, STATES), pair(&segment, PRICES));
        let free = [0, 1].map(|row| states[row] - dot(self.yielding[row], prices));
        self.state_offsets = self.balance.map(|row| dot(row, free));
        let held = [0, 1].map(|row| prices[row] + dot(self.stiffness[row], states));
        self.price_offsets = transposed(self.balance).map(|row| dot(row, held));
        let sum = without_pair(gradient, STATES) + without_pair(segment, PRICES);
        plus(plus(sum, &self.price_slopes, states), &self.state_slopes, prices)
    }

    /// The segment's boundary, and the front of the next segment but for its last knot.
    #[inline(always)]
    fn recover(&self, front: Vector<S>) -> (Vector<S>, Vector<S>) {
        let (mut boundary, mut next) = (without_pair(front, TREND), without_pair(front, STATES));
        for state in STATES {
            let value = self.state_offsets[state] + (self.state_slopes[state] * front).reduce_sum();
            next = unit(front.simd, state).mul_add(value, next);
            let price = self.price_offsets[state] + (self.price_slopes[state] * front).reduce_sum();
            boundary = unit(front.simd, PRICES.start + state).mul_add(price, boundary);
        }
        (boundary, next)
    }
}

/// The factored system that joins the segments.
pub struct Chain<S: Simd> {
    segments: usize,
    /// For each segment, last first: its joint with the next, and its last knot.
    links: Vec<(Joint<S>, Pivot<S>)>,
    /// What remains after the first segment: three knots, and the trend if there is one.
    remainder: Vec<Pivot<S>>,
    /// The solution, by group and segment.
    pub boundaries: Vec<Matrix<S>>,
}

impl<S: Simd> Chain<S> {
    pub fn new(simd: S, segments: usize) -> Self {
        let boundaries = vec![[Vector::splat(simd, 0.0); LANES]; segments.div_ceil(LANES)];
        Self { segments, links: Vec::with_capacity(segments), remainder: Vec::new(), boundaries }
    }

    /// Factors the system for the groups' Hessians.
    #[simd]
    pub fn factor(&mut self, simd: S, problem: &Problem, groups: &[Group<S>]) {
        let mut front = [Vector::splat(simd, 0.0); LANES];
        self.links.clear();
        for segment in (0..self.segments).rev() {
            let joint = Joint::new(&mut front, &groups[segment / LANES].hessians[segment % LANES]);
            self.links.push((joint, eliminate_knot(&mut front, problem, segment + OVERLAP - 1)));
        }
        self.remainder.clear();
        for knot in (0..OVERLAP - 1).rev() {
            self.remainder.push(eliminate_knot(&mut front, problem, knot));
        }
        if let TonicPenalty::Trend { .. } = problem.tonic_penalty {
            for entry in TREND {
                self.remainder.push(Pivot::new(&mut front, entry));
            }
        }
    }

    /// Solves it for the groups' gradients.
    #[simd]
    pub fn solve(&mut self, simd: S, groups: &[Group<S>]) {
        let mut gradient = Vector::splat(simd, 0.0);
        for (segment, (joint, knot)) in (0..self.segments).rev().zip(&mut self.links) {
            let own = groups[segment / LANES].gradients[segment % LANES];
            gradient = knot.reduce(joint.reduce(gradient, own));
        }
        for pivot in &mut self.remainder {
            gradient = pivot.reduce(gradient);
        }
        // The filter starts from rest.
        let mut front = Vector::splat(simd, 0.0);
        for pivot in self.remainder.iter().rev() {
            front = pivot.recover(front);
        }
        let boundaries = self.boundaries.as_flattened_mut();
        for (boundary, (joint, knot)) in boundaries.iter_mut().zip(self.links.iter().rev()) {
            (*boundary, front) = joint.recover(knot.recover(front));
        }
    }
}

/// Adds the terms of the tonic penalty that end at a knot, then eliminates it.
#[inline(always)]
fn eliminate_knot<S: Simd>(front: &mut Matrix<S>, problem: &Problem, knot: usize) -> Pivot<S> {
    let simd = front[0].simd;
    for term in spline::penalty(problem, knot) {
        let trend = [unit(simd, TREND.start), unit(simd, TREND.start + 1)];
        let mut factors = plus(Vector::splat(simd, 0.0), &trend, term.trend);
        for (back, factor) in term.knots.into_iter().enumerate() {
            factors = unit(simd, entry_of_knot(knot + OVERLAP - back)).mul_add(factor, factors);
        }
        let weighted = factors * term.weight;
        for row in STATES.end..LANES {
            front[row] = weighted.mul_add(factors[row], front[row]);
        }
    }
    Pivot::new(front, entry_of_knot(knot))
}
