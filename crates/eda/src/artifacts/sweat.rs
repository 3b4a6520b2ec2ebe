//! Recognises real responses, however large they are and however sharply they begin.
//!
//! Sweat can start a rise at once, but cannot stop one at once. In any sum of Bateman responses,
//! each change is at least a share of the one before, less a share of the height. Steps, spikes and
//! dips all fall short of that. Wrist recordings hold too few sharp responses to teach it to trees.

use std::{array, ops::Range};

use frisson_signal::stats;

use super::context::{self, Size, WIDE, WINDOW, changes, most, rise};

/// What one sample leaves of the quickest response's two exponentials, of 0.5 and 2 s.
const QUICKEST_RESPONSE: [f32; 2] = [0.607, 0.882];
/// From 7 s before the window, because the recovery from a dip looks like a response.
const CHECKED: Range<usize> = WINDOW.start - 28..WINDOW.end + 7;
/// The least gain in one sample that counts as a rise.
const LEAST_RISE_US: f32 = 0.04;
/// The shortfall that resampling may cause, as a share of the steepest rise.
const RIPPLE_SHARE: f32 = 0.15;
/// The most shortfall that is put down to noise, in µS and as a share of the steepest rise.
const MOST_NOISE_US: f32 = 0.12;
const MOST_NOISE_SHARE: f32 = 0.6;
/// Ripple and noise partly cancel over two samples, so one alone is allowed this much more.
const SINGLE_SAMPLE_FACTOR: f32 = 1.5;
/// A response gains this much more in 1 s than in 0.5 s; a step gains no more.
const LASTING_FACTOR: f32 = 1.1;

/// Whether the signal rises near the window that begins at `start`, and does nothing there that
/// responses could not.
pub(super) fn explains(eda: &[f64], start: usize) -> bool {
    let Some(context) = context::around::<WIDE>(eda, start) else { return false };
    let gain = |samples| rise(&context[CHECKED], samples);
    let steepest = gain(1);
    if steepest <= LEAST_RISE_US {
        return false;
    }
    let steps: Vec<f32> = changes(&context, 1).collect();
    let mut allowed = RIPPLE_SHARE * steepest;
    // Only a rise that lasts gets the benefit of the doubt, or a step could hide in the noise.
    if gain(4) > LASTING_FACTOR * gain(2) {
        let noise = 2.0 * quantile(changes(&steps, 1).map(f32::abs), 0.5);
        allowed += noise.min(MOST_NOISE_US).min(MOST_NOISE_SHARE * steepest);
    }
    // In a train of slow responses, the whole signal sinks from those that came before.
    let sinking = quantile(steps.iter().map(|step| -step), 0.75).max(0.0);
    let shortfalls = shortfalls(&context, sinking);
    most(shortfalls) <= SINGLE_SAMPLE_FACTOR * allowed
        && most(shortfalls.array_windows().map(|[first, second]| first + second)) <= allowed
}

/// How far each checked sample's successor lies below where the quickest response would carry it,
/// on ground that loses `sinking` µS a sample.
fn shortfalls(context: &[f32; WIDE], sinking: f32) -> [f32; CHECKED.end - CHECKED.start] {
    let [rising, fading] = QUICKEST_RESPONSE;
    let mut trough = context::least(&context[..CHECKED.start]);
    array::from_fn(|index| {
        let [last, now, next] = array::from_fn(|at| context[CHECKED.start + index + at - 1]);
        trough = trough.smaller(now);
        let carried = rising * fading * (now - last + sinking);
        let recovered = (1.0 - rising) * (1.0 - fading) * (now - trough);
        carried - recovered - (next - now + sinking)
    })
}

fn quantile(values: impl Iterator<Item = f32>, share: f64) -> f32 {
    stats::quantile(values.map(f64::from), share).unwrap_or(0.0) as f32
}
