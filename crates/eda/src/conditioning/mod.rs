//! Faults of the sensor and its logger, which are plain to see at the rate of recording.
//!
//! The steps, in order: held samples, spikes, holes, the change to 4 Hz, coarse steps and ripple.
//! Each leaves a signal that lacks its fault exactly as it was.

mod holes;
mod ripple;
mod spikes;
mod treads;

use std::{borrow::Cow, ops::Range};

use frisson_signal::{Signal, Unit, spans::runs};
pub(crate) use holes::Bridger;

use self::treads::Treads;
use crate::{grid, prepare};

/// A rise must be more than this many of the sensor's steps to be told from a single one.
const LEAST_STEPS: f64 = 1.5;

/// What conditioning made of a signal.
#[derive(Debug, Clone, Default)]
pub struct Conditioned {
    /// µS on the grid, where that differs from what was recorded.
    pub eda: Option<Vec<f64>>,
    /// The smallest response that the sensor's steps can show, in µS.
    pub resolution_us: f64,
    /// What was done, a sentence each.
    pub notes: Vec<String>,
}

/// Conductance at the rate of recording.
pub(crate) struct Source<'a> {
    signal: &'a Signal,
    values_us: Cow<'a, [f64]>,
    treads: Treads,
}

impl<'a> Source<'a> {
    pub fn new(signal: &'a Signal) -> Self {
        let mut values_us = signal.values();
        if signal.unit != Unit::Microsiemens {
            values_us.to_mut().iter_mut().for_each(|it| *it = signal.unit.to_standard(*it));
        }
        Self { signal, treads: Treads::of(&values_us, signal.rate), values_us }
    }

    /// The spans of the recording's timeline in which the sensor is frozen, or at a limit.
    pub fn flat_spans_s(&self) -> Vec<Range<f64>> {
        let time_s = |index| self.signal.offset_s + self.signal.rate.seconds(index);
        // The change to 4 Hz blends the stuck value into the sample on either side.
        let blended_s = if self.signal.rate == grid::RATE { 0.0 } else { grid::RATE.seconds(1) };
        let span_s =
            |run: &Range<usize>| time_s(run.start) - blended_s..time_s(run.end) + blended_s;
        self.treads.stuck.iter().map(span_s).collect()
    }

    /// `recorded` is the same signal on the grid, whose length and gaps the result keeps.
    pub fn condition(self, recorded: &[f64]) -> Conditioned {
        let Self { signal: &Signal { rate, offset_s, .. }, mut values_us, treads } = self;
        let mut notes = Vec::new();
        let lost: usize = runs(&values_us, |value| value.is_nan())
            .filter(|hole| hole.start > 0 && hole.end < values_us.len())
            .filter_map(|hole| (hole.len() <= holes::longest(rate)).then_some(hole.len()))
            .sum();
        if lost > 0 {
            let (all, longest_s) = (values_us.len(), holes::LONGEST_S);
            notes.push(format!(
                "Holes of up to {longest_s} s were bridged: {lost} of {all} samples."
            ));
        }
        if let Some(hold) = treads.hold {
            treads::join_held(values_us.to_mut(), hold);
            notes.push(format!(
                "The logger repeats each value for {:.2} s; the new values were joined up.",
                rate.seconds(hold)
            ));
        }
        let spikes = spikes::remove(&mut values_us, rate);
        if spikes > 0 {
            notes.push(format!("Brief spikes were taken out: {spikes} in all."));
        }

        let mut eda = Cow::Borrowed(recorded);
        if spikes > 0 || treads.hold.is_some() {
            let mended = Signal::new(values_us.into_owned(), rate, Unit::Microsiemens);
            let mut mended = prepare::part_on_grid(&Signal { offset_s, ..mended });
            mended.resize(recorded.len(), f64::NAN);
            let merged = |(new, &old): (f64, &f64)| if (new + old).is_nan() { old } else { new };
            eda = mended.into_iter().zip(recorded).map(merged).collect();
        }
        if let Some(step_us) = treads.step_us {
            treads::smooth_within(eda.to_mut(), step_us);
            notes.push(format!(
                "The sensor moves in steps of {step_us:.3} µS, which were smoothed."
            ));
        }
        if treads.step_us.is_some() || treads.hold.is_some() {
            treads::round_corners(eda.to_mut());
        }
        if let Some(hz) = ripple::remove(&mut eda) {
            notes.push(format!("A steady ripple at {hz:.2} Hz was taken out."));
        }
        let eda = if let Cow::Owned(eda) = eda { Some(eda) } else { None };
        Conditioned { eda, resolution_us: LEAST_STEPS * treads.step_us.unwrap_or(0.0), notes }
    }
}
