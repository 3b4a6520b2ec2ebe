//! Electrical spikes, as from a scanner or a shock. At 4 Hz they would be smeared into bumps.

use std::{borrow::Cow, ops::Range};

use frisson_signal::{
    Rate,
    stats::{self, Mean},
};

/// The signal is searched in blocks of this length, whose means hold little noise or hum.
const BLOCK_S: f64 = 0.05;
/// A slower signal has too few samples to tell a spike from the contact changing.
const SLOWEST_HZ: f64 = 15.0;
/// The longest spike, with the blocks on either side that its edges bend.
const LONGEST_S: f64 = 0.45;
/// A spike bends the blocks by this much, and by this many times their usual bend.
const LEAST_US: f64 = 0.02;
const LEAST_BENDS: f64 = 8.0;
/// The usual bend is judged from about this many.
const JUDGED: usize = 1000;

/// Draws a straight line across each spike, and says how many there were.
pub fn remove(values: &mut Cow<[f64]>, rate: Rate) -> usize {
    if rate.hz() < SLOWEST_HZ {
        return 0;
    }
    let block = rate.samples_in(BLOCK_S);
    let means = values.chunks_exact(block).map(|block| Mean::of(block).value().unwrap_or(f64::NAN));
    let means = Vec::from_iter(means);
    let spikes = find(&means, rate.samples_in(LONGEST_S) / block);
    for spike in &spikes {
        let blocks = values.to_mut()[spike.start * block..].chunks_exact_mut(block);
        spike.clone().zip(blocks).for_each(|(at, block)| block.fill(chord(&means, spike, at)));
    }
    spikes.len()
}

/// The short runs of sharp bends that go further than the signal has gone by their end.
fn find(means: &[f64], longest: usize) -> Vec<Range<usize>> {
    let bends = || means.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).abs());
    let usual = stats::median(bends().step_by((means.len() / JUDGED) | 1)).unwrap_or(0.0);
    let least_us = LEAST_US.max(LEAST_BENDS * usual);
    let sharp = Vec::from_iter((1..).zip(bends()).filter(|(_, bend)| *bend > least_us));
    let returns = |span: &Range<usize>| {
        let moved = (means[span.end] - means[span.start - 1]).abs();
        let strays = |at| (means[at] - chord(means, span, at)).abs() > moved.max(least_us / 2.0);
        // The corner at a response's onset bends only one way.
        let bend = |at: usize| means[at - 1] - 2.0 * means[at] + means[at + 1];
        let bends_both_ways =
            [1.0, -1.0].iter().all(|sign| span.clone().any(|at| sign * bend(at) > least_us));
        span.len() <= longest && bends_both_ways && span.clone().any(strays)
    };
    let groups = sharp.chunk_by(|(earlier, _), (later, _)| later - earlier < longest - 2);
    groups.map(|group| group[0].0..group[group.len() - 1].0 + 1).filter(returns).collect()
}

/// A point on the line between the blocks on either side of a span.
fn chord(means: &[f64], span: &Range<usize>, at: usize) -> f64 {
    let (before, after) = (means[span.start - 1], means[span.end]);
    before + (after - before) * (at + 1 - span.start) as f64 / (span.len() + 1) as f64
}
