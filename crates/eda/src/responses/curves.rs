//! The views of a signal that scoring needs, and the checks that a rise is a response.

use std::ops::Range;

use frisson_signal::stats;

use super::{
    noise::{Noise, third_difference},
    rise::Rise,
    samples,
    trace::Trace,
};

/// How much later than a peak its smoothed image can be.
const PEAK_DELAY: usize = samples(0.75);
/// A rise is a step if it gains all its height in half a second, or gains this share and holds it.
const STEP_SHARE: f64 = 0.85;
const HOLD: usize = samples(2.0);
/// A rise takes more than this many of the smallest changes in it.
const LEAST_CHANGES: f64 = 2.5;
/// The most noise that a rise may hold, as a share of its height.
const JAGGED_SHARE: f64 = 0.15;
/// A sudden fall to a new low, within this time and by this share of the rise after it, is a dip.
const DIP: usize = samples(2.0);
const DIP_SHARE: f64 = 0.4;
/// How far back a low must be new.
const DIP_MEMORY: usize = samples(8.0);
/// How many samples away from a rise its height depends on, and the most by which smoothing and
/// interpolating can stretch their range.
const INFLUENCE: usize = 5;
const MOST_STRETCH: f64 = 1.5;

/// Conductance on the grid.
pub struct Curves<'a> {
    raw: &'a [f64],
    /// For finding responses.
    pub smooth: Trace,
    /// For measuring them.
    pub sharp: Trace,
    pub noise: Noise,
}

impl<'a> Curves<'a> {
    pub fn new(raw: &'a [f64]) -> Self {
        Self { raw, smooth: Trace::smooth(raw), sharp: Trace::sharp(raw), noise: Noise::new(raw) }
    }

    /// A height that no rise within some samples can pass. It rules out noise cheaply.
    pub fn ceiling(&self, samples: &Range<usize>) -> f64 {
        let near =
            samples.start.saturating_sub(INFLUENCE)..self.raw.len().min(samples.end + INFLUENCE);
        let widen = |(low, high): (f64, f64), &value: &f64| {
            (if value < low { value } else { low }, if value > high { value } else { high })
        };
        let (lowest, highest) = self.raw[near].iter().fold((f64::MAX, f64::MIN), widen);
        MOST_STRETCH * (highest - lowest)
    }

    /// Measures again, on the sharp trace, a rise that was found on the smooth one.
    pub fn sharpen(&self, rise: Rise) -> Option<Rise> {
        let Rise { onset, peak, baseline, .. } = rise;
        let to = peak.ceil() as usize;
        let from = to.saturating_sub(PEAK_DELAY).max(onset.midpoint(peak).ceil() as usize).min(to);
        let crest = self.sharp.slope_falls_to(|position| baseline.slope_at(position), from, to);
        let peak = crest.or_limit(peak).filter(|peak| *peak > onset)?;
        Some(Rise::new(&self.sharp, baseline, onset, peak))
    }

    /// Whether a rise is large enough, and has a shape that sweating can make.
    pub fn counts(&self, rise: &Rise, threshold_us: f64) -> bool {
        rise.amplitude >= threshold_us
            && self.is_gradual(rise)
            && !self.ends_a_dip(rise)
            && rise.amplitude >= self.noise.floor(rise.onset)
    }

    /// Steps and spikes come from the electrode, or from the sensor's resolution.
    fn is_gradual(&self, rise: &Rise) -> bool {
        // The smooth trace has none of the overshoot that resampling gives a step.
        let height_at =
            |position| self.smooth.level_at(position) - rise.baseline.level_at(position);
        let height = height_at(rise.peak);
        let recovers = height_at(rise.peak + HOLD as f64) < STEP_SHARE * height;
        let step = if recovers { height } else { STEP_SHARE * height };

        let during = &self.raw[(rise.onset as usize).saturating_sub(1)..=rise.peak.ceil() as usize];
        let mut changes = during.array_windows().map(|[before, after]| (after - before).abs());
        let squares = during.array_windows().map(|four| third_difference(four).powi(2));
        during.array_windows().all(|[before, _, after]| after - before < step)
            && changes.any(|change| change > 0.0 && LEAST_CHANGES * change < height)
            && stats::mean(squares).is_some_and(|variance| variance.sqrt() < JAGGED_SHARE * height)
    }

    /// A recovery slows as it goes, and returns no further than to where its response began.
    fn ends_a_dip(&self, rise: &Rise) -> bool {
        let onset = rise.onset as usize;
        let level = |back: usize| self.smooth.level(onset.wrapping_sub(back));
        let recent = (DIP..=DIP_MEMORY).map(level).take_while(|level| level.is_finite());
        let steady_fall = (level(2 * DIP) - level(DIP)).max(0.0);
        let trough = level(0).min(self.smooth.level(onset + 1));
        // The fall from a recent peak may undershoot by that peak's height.
        let expected = |low: f64| low - steady_fall - (level(DIP) - low);
        let depth = recent.reduce(f64::min).map(|low| expected(low) - trough);
        depth.is_some_and(|depth| depth > DIP_SHARE * (self.sharp.level_at(rise.peak) - trough))
    }
}
