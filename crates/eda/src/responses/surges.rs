//! Finds where responses begin. Positions are in samples of the grid.
//!
//! Each response is a surge in the signal's slope, whether or not a trough comes before it.

use super::{
    curves::Curves,
    samples,
    trace::{Crossing, Trace},
};

/// On both sides of a surge, the slope falls to this share of its peak within [`REACH`].
const VALLEY_SHARE: f64 = 0.7;
const REACH: usize = samples(3.0);
/// In deviations of the slope's noise: how steep a surge is, and how far its slope then falls
/// unless it turns negative.
const LEAST_SLOPE: f64 = 3.0;
const LEAST_FALL: f64 = 4.0;
/// In the same deviations, how far noise takes the least slope below the true one.
const SLACK: f64 = 1.5;
/// The shares of its gain that the slope has made at a surge's foot, and at its onset. Smoothing
/// starts the gain early, so the foot is still on the baseline, and the onset is on time.
const FOOT_SHARE: f64 = 0.08;
const ONSET_SHARE: f64 = 0.35;

pub struct Surge {
    pub foot: f64,
    pub onset: f64,
    pub steepest: usize,
    /// How much steeper the signal is there than before the foot.
    pub gain: f64,
}

/// The surges, in order.
pub fn find(curves: &Curves) -> Vec<Surge> {
    let mut previous = 0;
    let trace_back = |steepest: usize| {
        let earliest = steepest.saturating_sub(REACH).max(previous);
        previous = steepest;
        let trace = &curves.smooth;
        let approach = (earliest..steepest).rev().map(|index| trace.slope(index));
        let least = approach.take_while(|slope| slope.is_finite()).fold(f64::INFINITY, f64::min);
        let slack = SLACK * slope_noise(curves, steepest);
        let gain = trace.slope(steepest) - least;
        let gained = |share: f64| {
            let bound = least + slack.max(share * gain);
            match trace.slope_falls_to(|_| bound, steepest, earliest) {
                Crossing::At(position) => Some(position),
                Crossing::Gap | Crossing::NotReached => None,
            }
        };
        Some(Surge { foot: gained(FOOT_SHARE)?, onset: gained(ONSET_SHARE)?, steepest, gain })
    };
    let crests = curves.smooth.steepest_points().into_iter();
    crests.filter(|index| stands_out(curves, *index)).filter_map(trace_back).collect()
}

/// The standard deviation of the smooth trace's slope.
pub fn slope_noise(curves: &Curves, index: usize) -> f64 {
    Trace::SLOPE_NOISE * curves.noise.deviation(index as f64)
}

fn stands_out(curves: &Curves, index: usize) -> bool {
    let (slope, noise) = (curves.smooth.slope(index), slope_noise(curves, index));
    let valley = (VALLEY_SHARE * slope).min(slope - LEAST_FALL * noise).max(0.0);
    let falls_away = |direction: isize| {
        (1..=REACH as isize)
            .map(|steps| curves.smooth.slope(index.wrapping_add_signed(direction * steps)))
            .take_while(|other| *other < slope || (direction > 0 && *other == slope))
            .any(|other| other <= valley)
    };
    slope >= LEAST_SLOPE * noise && falls_away(-1) && falls_away(1)
}
