//! From the rise of a response to its scores. Positions are in samples of the grid.

use std::ops::Range;

use super::{
    Candidate, Response, Unrecovered, samples,
    trace::{Crossing, Trace, falls_to_zero},
};
use crate::grid::RATE;

/// A climb from a trough begins when its slope has reached this share of its steepest.
const CLIMB_SHARE: f64 = 0.15;
/// How much later than a peak its smoothed image can be.
const PEAK_DELAY: usize = samples(0.75);

/// What a signal would have done without a response.
#[derive(Debug, Clone, Copy)]
pub struct Baseline {
    pub start: f64,
    pub level: f64,
    /// The change per sample at the start.
    pub slope: f64,
    /// The samples in which the slope dies away by a factor of e.
    pub time_constant: f64,
}

impl Baseline {
    pub fn flat(level: f64) -> Self {
        Self { start: 0.0, level, slope: 0.0, time_constant: f64::MAX }
    }

    pub fn level_at(&self, position: f64) -> f64 {
        self.level + self.time_constant * (self.slope - self.slope_at(position))
    }

    pub fn slope_at(&self, position: f64) -> f64 {
        if self.slope == 0.0 {
            return 0.0;
        }
        self.slope * ((self.start - position) / self.time_constant).exp()
    }
}

/// A response up to its peak.
#[derive(Debug, Clone, Copy)]
pub struct Rise {
    pub onset: f64,
    pub peak: f64,
    pub baseline: Baseline,
    pub amplitude: f64,
    pub mark: Option<Candidate>,
}

impl Rise {
    pub fn new(trace: &Trace, baseline: Baseline, onset: f64, peak: f64) -> Self {
        let amplitude = trace.level_at(peak) - baseline.level_at(peak);
        Self { onset, peak, baseline, amplitude, mark: None }
    }

    /// Measures again, on the sharp trace, a rise that was found on the smooth one.
    pub fn on(self, sharp: &Trace) -> Option<Self> {
        let Self { onset, peak, baseline, .. } = self;
        let to = peak.ceil() as usize;
        let from = to.saturating_sub(PEAK_DELAY).max(onset.midpoint(peak).ceil() as usize).min(to);
        let crest = sharp.slope_falls_to(|position| baseline.slope_at(position), from, to);
        let peak = crest.or_limit(peak).filter(|peak| *peak > onset)?;
        Some(Self::new(sharp, baseline, onset, peak))
    }

    /// One of a trace's climbs, or its last `longest_s`, less any slow creep at its start.
    pub fn unbroken(trace: &Trace, climb: Range<usize>, longest_s: f64) -> Option<Self> {
        let top = climb.end - 1;
        let peak = trace.slope_falls_to(|_| 0.0, top, top + 1).or_limit(top as f64)?;
        let earliest = (peak - longest_s * RATE.hz()).max(0.0);
        let mut climb = climb.start.max(earliest.ceil() as usize)..climb.end;
        let bound = CLIMB_SHARE * climb.clone().map(|index| trace.slope(index)).fold(0.0, f64::max);
        let first_steep = climb.find(|index| trace.slope(*index) > bound)?;
        let onset =
            trace.slope_falls_to(|_| bound, first_steep, earliest as usize).or_limit(earliest)?;
        let onset = onset.max(earliest);
        Some(Self::new(trace, Baseline::flat(trace.level_at(onset)), onset, peak))
    }

    pub fn seconds(&self) -> f64 {
        (self.peak - self.onset) / RATE.hz()
    }

    /// Follows the response until it is half recovered, or the next one begins.
    pub fn score(&self, trace: &Trace, next_onset: Option<f64>, limit_s: f64) -> Response {
        let above_half = |index: usize| {
            trace.level(index) - self.baseline.level_at(index as f64) - self.amplitude / 2.0
        };
        let top = self.peak.round() as usize;
        let limit = top + samples(limit_s);
        let interruption = next_onset.map(|onset| onset as usize).filter(|onset| *onset < limit);
        let recovered = match falls_to_zero(above_half, top, interruption.unwrap_or(limit).max(top))
        {
            Crossing::At(position) => Ok(position.max(self.peak)),
            Crossing::Gap => Err(Unrecovered::CutOff),
            Crossing::NotReached if interruption.is_some() => Err(Unrecovered::Overlapped),
            Crossing::NotReached => Err(Unrecovered::Sustained),
        };
        let half_risen = falls_to_zero(above_half, top, self.onset as usize).or_limit(self.onset);
        let since = |start: f64| recovered.ok().map(|end| (end - start) / RATE.hz());
        let width_s = half_risen.and_then(since);
        Response {
            onset_s: self.onset / RATE.hz(),
            peak_s: self.peak / RATE.hz(),
            amplitude_us: self.amplitude,
            rise_s: self.seconds(),
            half_recovery_s: since(self.peak),
            width_s,
            area_us_s: width_s.map(|width_s| width_s * self.amplitude),
            unrecovered: recovered.err(),
            probability: self.mark.map(|mark| mark.probability),
        }
    }
}

/// Scores rises that are in order.
pub fn score(trace: &Trace, rises: &[Rise], limit_s: f64) -> Vec<Response> {
    let next_onset = |index: usize| rises.get(index + 1).map(|next| next.onset);
    rises
        .iter()
        .enumerate()
        .map(|(index, rise)| rise.score(trace, next_onset(index), limit_s))
        .collect()
}
