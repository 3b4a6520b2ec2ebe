//! The default decomposition: overlapping blocks, solved apart and blended.

use std::ops::Range;

use frisson_cvxeda::{LANES, Problem, STEADY_GAIN_S, TonicPenalty};
use frisson_signal::{Rate, spans::stretches};
use rayon::prelude::*;

use super::Decomposition;
use crate::Error;

const BLOCK_S: f64 = 100.0;
const OVERLAP_S: f64 = 35.0;
/// The ends of a block, where it knows least, have no share in the blend.
const MARGIN_S: f64 = 5.0;
/// Unobserved time before a block, in which a response that is already under way can begin.
const LEAD_IN_S: f64 = 3.0;
/// The driver stays at rest for noise of up to about 0.001 µS, and an amplitude loses half as much.
const SPARSITY_US: f64 = 5e-4;
/// Stiff enough to pass under a slow recovery, and not to follow one at the end of a short stretch.
const ROUGHNESS: TonicPenalty = TonicPenalty::Roughness { slope: 0.1, curvature: 30.0 };
/// The level is no lower than all that the signal does within about twice this time.
const ENVELOPE_S: f64 = 14.0;
/// Dips as brief as this are noise, and do not lower that bound.
const ROUNDING_S: f64 = 0.75;
const TOLERANCE_US2: f64 = 1e-9;
/// A block that spans more is scaled down to this, which keeps the tolerance within reach.
const WIDEST_US: f64 = 20.0;
/// Bounds the memory that solved blocks take while they wait to be blended.
const BLOCKS_AT_ONCE: usize = 256;

struct Block {
    samples: Range<usize>,
    /// How many of them it shares with the block before.
    overlap: usize,
}

pub fn decompose(values: &[f64], rate: Rate) -> Result<Decomposition, Error> {
    let blocks: Vec<Block> = stretches(values).flat_map(|stretch| blocks(stretch, rate)).collect();
    let mut parts = Decomposition::gaps(values.len());
    for batch in blocks.chunks(BLOCKS_AT_ONCE) {
        let solve = |block: &Block| solve(&values[block.samples.clone()], rate);
        let solved: Vec<_> = batch.par_iter().map(solve).collect();
        for (block, solved) in batch.iter().zip(solved) {
            blend(&mut parts, block, solved?, rate);
        }
    }
    Ok(parts)
}

/// Blocks are counted from the stretch's start, so that appending to it moves none of them.
fn blocks(stretch: Range<usize>, rate: Rate) -> impl Iterator<Item = Block> {
    let (len, overlap) = (rate.samples_in(BLOCK_S), rate.samples_in(OVERLAP_S));
    let Range { start, end } = stretch;
    let block = move |start, overlap| Block { samples: start..end.min(start + len), overlap };
    std::iter::successors(Some(block(start, 0)), move |Block { samples, .. }| {
        (samples.end < end).then(|| block(samples.end - overlap, overlap))
    })
}

fn solve(values: &[f64], rate: Rate) -> Result<Decomposition, Error> {
    let lowest = values.iter().copied().fold(f64::INFINITY, f64::min);
    let highest = values.iter().copied().fold(lowest, f64::max);
    if lowest == highest {
        return Ok(Decomposition::level(values));
    }
    let scale = ((highest - lowest) / WIDEST_US).max(1.0);
    let lead_in = rate.samples_in(LEAD_IN_S);
    let mut signal = vec![f64::NAN; lead_in];
    signal.extend(values.iter().map(|value| (value - lowest) / scale));
    let problem = Problem {
        signal: &signal,
        rate_hz: rate.hz(),
        sparsity: SPARSITY_US,
        knot_spacing: signal.len().div_ceil(LANES),
        tonic_penalty: ROUGHNESS,
        tolerance: TOLERANCE_US2,
    };
    let mut parts = Decomposition::from_solution(problem.solve()?, lowest, scale);
    for part in parts.parts_mut() {
        part.drain(..lead_in);
    }
    hold_up(&mut parts, values, rate);
    Ok(parts)
}

/// The mean of the lowest values within `reach`: smooth, and nowhere above the signal.
fn lower_envelope(values: &[f64], reach: usize) -> Vec<f64> {
    let (mut lowest, mut reached, last) = (values.to_vec(), 0, values.len() - 1);
    while reached < reach {
        // Each pass joins three spans that abut.
        let step = (2 * reached + 1).min(reach - reached);
        let widen = |index: usize| {
            lowest[index]
                .min(lowest[index.saturating_sub(step)])
                .min(lowest[last.min(index + step)])
        };
        lowest = (0..=last).map(widen).collect();
        reached += step;
    }
    moving_mean(&lowest, reach)
}

/// At the ends a mean would lag behind a slope, so the values stand there.
fn denoised(values: &[f64], reach: usize) -> Vec<f64> {
    let mut means = moving_mean(values, reach);
    for end in (0..values.len()).filter(|index| *index < reach || index + reach >= values.len()) {
        means[end] = values[end];
    }
    means
}

fn moving_mean(values: &[f64], reach: usize) -> Vec<f64> {
    let mut sums = vec![0.0; values.len() + 1];
    (0..values.len()).for_each(|index| sums[index + 1] = sums[index] + values[index]);
    let mean = |index: usize| {
        let (start, end) = (index.saturating_sub(reach), values.len().min(index + reach + 1));
        (sums[end] - sums[start]) / (end - start) as f64
    };
    (0..values.len()).map(mean).collect()
}

/// The model explains a fall that is faster than its own recovery by a low spline under a constant
/// drive. That share of the phasic part, and its drive, go back to the level.
fn hold_up(parts: &mut Decomposition, values: &[f64], rate: Rate) {
    let [reach, rounding] = [ENVELOPE_S, ROUNDING_S].map(|seconds| rate.samples_in(seconds));
    let floor = lower_envelope(&denoised(values, rounding), reach);
    let needed = floor.iter().zip(&parts.tonic).map(|(floor, tonic)| (floor - tonic).max(0.0));
    let needed = Vec::from_iter(needed);
    for (index, rounded) in moving_mean(&needed, 3 * rounding).into_iter().enumerate() {
        let lift = rounded.max(needed[index]);
        parts.tonic[index] += lift;
        parts.phasic[index] = (parts.phasic[index] - lift).max(0.0);
        parts.driver[index] = (parts.driver[index] - lift / STEADY_GAIN_S).max(0.0);
    }
}

/// Writes a block, fading into it from the block before.
fn blend(parts: &mut Decomposition, block: &Block, mut solved: Decomposition, rate: Rate) {
    let margin = MARGIN_S * rate.hz();
    let per_sample = 1.0 / (block.overlap as f64 - 2.0 * margin);
    for (part, solved) in parts.parts_mut().into_iter().zip(solved.parts_mut()) {
        let (shared, own) = part[block.samples.clone()].split_at_mut(block.overlap);
        own.copy_from_slice(&solved[block.overlap..]);
        for (index, (earlier, later)) in shared.iter_mut().zip(solved).enumerate() {
            let progress = ((index as f64 - margin) * per_sample).clamp(0.0, 1.0);
            *earlier += progress * progress * (3.0 - 2.0 * progress) * (*later - *earlier);
        }
    }
}
