//! The timeline that every analysis shares.
//!
//! Recordings are brought to one rate, so that scores do not depend on the device's. Sample zero
//! and window zero both begin at the recording's start.

use std::{mem, ops::Range};

use frisson_signal::{Rate, Resampler, Signal, Unit, stats::Trend};

use crate::Error;

/// The rate of analysis. Skin conductance has next to no power above 1 Hz.
pub const RATE: Rate = Rate::whole(4);
/// The length of a window that gets one verdict.
pub const WINDOW_S: f64 = 5.0;
/// The samples in a window.
pub const WINDOW_SAMPLES: usize = 20;

/// The samples of a window, in a signal of `len` samples whose last window may be short.
pub fn window_samples(window: usize, len: usize) -> Range<usize> {
    (window * WINDOW_SAMPLES).min(len)..((window + 1) * WINDOW_SAMPLES).min(len)
}

/// The samples taken within a span of seconds, in a signal of `len` samples.
pub fn samples_within(span_s: &Range<f64>, len: usize) -> Range<usize> {
    let index = |time_s: f64| ((time_s * RATE.hz() - 1e-6).ceil() as usize).min(len);
    index(span_s.start)..index(span_s.end.max(span_s.start))
}

/// The windows that hold any of some samples.
pub fn windows_touching(samples: Range<usize>) -> Range<usize> {
    samples.start / WINDOW_SAMPLES..samples.end.div_ceil(WINDOW_SAMPLES)
}

/// The seconds that some samples cover.
pub fn span_s(samples: Range<usize>) -> Range<f64> {
    RATE.seconds(samples.start)..RATE.seconds(samples.end)
}

/// The seconds that a whole window covers.
pub fn window_span_s(window: usize) -> Range<f64> {
    window as f64 * WINDOW_S..(window + 1) as f64 * WINDOW_S
}

/// The windows in a setting that must be a whole number of them.
pub(crate) fn whole_windows(name: &'static str, seconds: f64) -> Result<usize, Error> {
    if seconds > 0.0 && seconds % WINDOW_S == 0.0 {
        Ok((seconds / WINDOW_S) as usize)
    } else {
        Err(Error::Setting { name, allowed: "a multiple of 5 s", given: seconds.to_string() })
    }
}

/// The least-squares line through some samples, per second from the first.
pub(crate) fn trend(samples: &[f64]) -> Trend {
    Trend::of_even(samples, RATE.seconds(1))
}

/// A signal's values on the grid. Time before its first sample is a gap.
pub fn align(signal: &Signal) -> Vec<f64> {
    let (mut aligner, mut aligned) = (Aligner::new(&Sampling::of(signal)), room_for(signal));
    signal.samples.pieces().for_each(|piece| aligner.push(&piece, &mut aligned));
    aligner.finish(&mut aligned);
    aligned
}

pub(crate) fn room_for(signal: &Signal) -> Vec<f64> {
    Vec::with_capacity(RATE.samples_in(signal.end_s()) + 1)
}

/// All that a [`Signal`] says of itself, without its samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Sampling {
    /// How often samples are taken.
    pub rate: Rate,
    /// What they measure.
    pub unit: Unit,
    /// Seconds from the recording's start to the first sample.
    pub offset_s: f64,
}

impl Sampling {
    /// That of a signal.
    pub fn of(signal: &Signal) -> Self {
        Self { rate: signal.rate, unit: signal.unit.clone(), offset_s: signal.offset_s }
    }
}

/// Does the work of [`align`], on samples that come in pieces of any size.
#[derive(Debug, Clone)]
pub(crate) struct Aligner {
    resampler: Resampler,
    /// The gap still to be put before a signal that starts late.
    late: usize,
    /// The samples still to be dropped from one that starts early.
    early: usize,
}

impl Aligner {
    pub fn new(&Sampling { rate, offset_s, .. }: &Sampling) -> Self {
        let (late, early) = (RATE.samples_in(offset_s), RATE.samples_in(-offset_s));
        Self { resampler: Resampler::new(rate, RATE), late, early }
    }

    pub fn push(&mut self, values: &[f64], aligned: &mut Vec<f64>) {
        aligned.resize(aligned.len() + mem::take(&mut self.late), f64::NAN);
        let known = aligned.len();
        self.resampler.push(values, aligned);
        self.early -= drop_early(self.early, known, aligned);
    }

    pub fn finish(self, aligned: &mut Vec<f64>) {
        let known = aligned.len();
        self.resampler.finish(aligned);
        drop_early(self.early, known, aligned);
    }
}

/// Removes up to `count` samples from index `first` on, and says how many.
fn drop_early(count: usize, first: usize, aligned: &mut Vec<f64>) -> usize {
    aligned.drain(first..aligned.len().min(first + count)).len()
}
