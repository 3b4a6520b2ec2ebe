//! What skin conductance gets beyond the other channels: screening, and response scores.

use std::ops::Range;

use frisson_eda::{
    Screening, grid,
    responses::{self, Response},
    state::State,
    wear::LOW_US,
};
use frisson_signal::stats;

use crate::{Flag, Reason, Scores, Settings};

/// One recording's conductance, screened.
pub(crate) struct Conductance {
    /// µS on the grid, with a gap wherever the settings leave time out.
    pub usable: Vec<f64>,
    /// What screening found odd.
    pub notes: Vec<String>,
    /// What is wrong with each sample of the grid.
    faults: Vec<Option<Reason>>,
    responses: Vec<Response>,
}

impl Conductance {
    /// `kept_s` are spans that count whatever their flags.
    pub(crate) fn new(
        screening: Screening,
        kept_s: impl Iterator<Item = Range<f64>>,
        settings: &Settings,
    ) -> Self {
        let Screening { eda, states, notes, .. } = screening;
        let is_faint = stats::median(eda.iter().copied()).is_some_and(|level| level < LOW_US);
        let fault = |(value, state): (&f64, State)| match state {
            _ if value.is_nan() => Some(Reason::Gap),
            State::Repeated => Some(Reason::Gap),
            _ if is_faint && *value < LOW_US => Some(Reason::Flagged(Flag::LooseSensor)),
            State::OffSkin => Some(Reason::Flagged(Flag::LooseSensor)),
            State::Artifact => Some(Reason::Flagged(Flag::Artifact)),
            // The samples are there, in a scrap too short for the detector.
            State::Gap | State::Clean => None,
        };
        let faults: Vec<Option<Reason>> = eda.iter().zip(states).map(fault).collect();

        let blank = |(value, fault): (&f64, &Option<Reason>)| match fault {
            Some(Reason::Flagged(flag)) if !settings.excluded().contains(flag) => *value,
            Some(_) => f64::NAN,
            None => *value,
        };
        let mut usable: Vec<f64> = eda.iter().zip(&faults).map(blank).collect();
        for kept in kept_s.map(|span_s| grid::samples_within(&span_s, eda.len())) {
            usable[kept.clone()].copy_from_slice(&eda[kept]);
        }
        let responses = responses::find(&usable, grid::RATE, settings.threshold);
        Self { usable, notes, faults, responses }
    }

    /// What is wrong in a span, each fault once.
    pub(crate) fn faults(&self, span_s: &Range<f64>) -> Vec<Reason> {
        let samples = grid::samples_within(span_s, self.faults.len());
        let mut faults: Vec<Reason> = self.faults[samples].iter().flatten().copied().collect();
        faults.sort_unstable();
        faults.dedup();
        faults
    }

    /// Adds the first response that begins in the latency window, wherever its peak falls.
    pub(crate) fn score(&self, scores: &mut Scores, onset_s: f64, latency_s: [f64; 2]) {
        let [earliest_s, latest_s] = latency_s.map(|latency_s| onset_s + latency_s);
        let first = self.responses.partition_point(|response| response.onset_s < earliest_s);
        let response = self.responses.get(first).filter(|response| response.onset_s <= latest_s);
        scores.response = response.map(|response| Response {
            onset_s: response.onset_s - onset_s,
            peak_s: response.peak_s - onset_s,
            ..*response
        });
        // No response is a finding only where one could have been seen.
        let samples = grid::samples_within(&(earliest_s..latest_s), self.usable.len());
        let is_seen = latest_s <= grid::RATE.seconds(self.usable.len())
            && self.usable[samples].iter().all(|value| value.is_finite());
        scores.responded = (response.is_some() || is_seen).then_some(response.is_some());
    }
}
