//! What skin conductance gets beyond the other channels: screening, repair and response scores.

use std::ops::Range;

use frisson_eda::{
    Recipe, Screening, grid,
    repair::{Network, Repair},
    responses::{Response, Scorer},
    state::State,
    wear::LOW_US,
};
use frisson_signal::{Signal, stats};

use crate::{Flag, Reason, Scores, Settings};

/// One recording's conductance, screened.
pub(crate) struct Conductance {
    /// µS on the grid, with a gap wherever the settings leave time out.
    pub usable: Vec<f64>,
    /// What screening found odd.
    pub notes: Vec<String>,
    /// µS on the grid, before conditioning and repair.
    recorded: Vec<f64>,
    /// What is wrong with each sample of the grid.
    faults: Vec<Option<Reason>>,
    /// Whether noise hides responses of the threshold's size, in each window.
    noisy: Vec<bool>,
    responses: Vec<Response>,
}

impl Conductance {
    /// `kept_s` are spans that count whatever their flags.
    pub(crate) fn new(
        screening: Screening,
        kept_s: impl Iterator<Item = Range<f64>>,
        settings: &Settings,
    ) -> Self {
        let repair = Repair::new(&screening, settings.artifacts(), Network::built_in());
        let Screening { eda, notes, conditioned, .. } = screening;
        let is_faint = stats::median(eda.iter().copied()).is_some_and(|level| level < LOW_US);
        let fault = |(value, state): (&f64, State)| match state {
            _ if value.is_nan() => Some(Reason::Gap),
            State::Repeated => Some(Reason::Gap),
            _ if is_faint && *value < LOW_US => Some(Reason::Flagged(Flag::LooseSensor)),
            State::OffSkin => Some(Reason::Flagged(Flag::LooseSensor)),
            State::Flat if settings.recipe == Recipe::Default => Some(Reason::Flat),
            State::Artifact | State::PoorContact => Some(Reason::Flagged(Flag::Artifact)),
            State::Repaired => Some(Reason::Flagged(Flag::Repaired)),
            // In a gap with a value, the samples are there, in a scrap too short for the detector.
            State::Gap | State::Flat | State::Clean => None,
        };
        let faults: Vec<Option<Reason>> = eda.iter().zip(repair.states).map(fault).collect();

        let best = |sample: usize| {
            Some(repair.eda[sample]).filter(|it| it.is_finite()).unwrap_or(eda[sample])
        };
        let blank = |(sample, fault): (usize, &Option<Reason>)| match fault {
            Some(Reason::Flagged(flag)) if !settings.excluded().contains(flag) => best(sample),
            Some(_) => f64::NAN,
            None => best(sample),
        };
        let mut usable: Vec<f64> = faults.iter().enumerate().map(blank).collect();
        for sample in kept_s.flat_map(|span_s| grid::samples_within(&span_s, eda.len())) {
            usable[sample] = best(sample);
        }
        let threshold_us = settings.threshold.max(conditioned.resolution_us);
        let responses = Scorer::new(&usable, &repair.candidates).separated(threshold_us);
        let noisy = repair.visible_us.iter().map(|us| *us > settings.threshold).collect();
        Self { usable, notes, recorded: eda, faults, noisy, responses }
    }

    /// The signal in µS at its own rate, with the usable values in its holes and where it was repaired.
    pub(crate) fn mend(&self, signal: &Signal) -> Signal {
        let signal = signal.clone().into_standard_unit();
        let mut values = signal.values().into_owned();
        for (before, &[from, to]) in self.usable.array_windows().enumerate() {
            let is_changed = [from, to] != self.recorded[before..before + 2];
            let span_s = grid::span_s(before..before + 1);
            for index in signal.indices(span_s.clone()).filter(|_| (from + to).is_finite()) {
                if is_changed || values[index].is_nan() {
                    let since_s = signal.offset_s + signal.rate.seconds(index) - span_s.start;
                    values[index] = from + (to - from) * since_s * grid::RATE.hz();
                }
            }
        }
        Signal { samples: values.into(), ..signal }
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
            && self.usable[samples.clone()].iter().all(|value| value.is_finite())
            && !self.noisy[grid::windows_touching(samples)].iter().all(|noisy| *noisy);
        scores.responded = (response.is_some() || is_seen).then_some(response.is_some());
    }
}
