//! Deciding which parts of a recording to trust.

use std::ops::Range;

use frisson_signal::{Recording, Signal, stats::Mean};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Recipe,
    artifacts::{Kind, Model, RANGE_US, Verdict},
    conditioning::{Conditioned, Source},
    grid,
    movement::{self, Movement},
    prepare, repeats,
    state::State,
    temperature,
    wear::{self, Readings},
};

/// What is known of 5 s of a recording.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// Seconds from the recording's start.
    pub span_s: Range<f64>,
    /// The verdict on its shape; `None` in a gap, or at a rate that the model does not know.
    pub verdict: Option<Verdict>,
    /// Whether a person's label settled the verdict.
    pub labelled: bool,
    /// Whether that label differs from the detector's verdict.
    pub corrected: bool,
    /// The state of most of its samples, before any repair.
    pub state: State,
    /// Mean conductance.
    pub level_us: Option<f64>,
    /// Movement.
    pub movement: Option<Movement>,
}

/// A recording on the grid, with the state of each sample. It needs no decomposition.
#[derive(Debug, Clone)]
pub struct Screening {
    /// Conductance in µS; NaN in a gap.
    pub eda: Vec<f64>,
    /// The same without the faults of its sensor and its logger.
    pub conditioned: Conditioned,
    /// Skin temperature in °C.
    pub temperature: Option<Vec<f64>>,
    /// The state of each sample.
    pub states: Vec<State>,
    /// The 5 s windows.
    pub windows: Vec<Window>,
    /// What screening found odd, a sentence each.
    pub notes: Vec<String>,
}

impl Screening {
    /// Screens one conductance signal of a recording. See [`crate::analyze`] for `labels`.
    pub fn new(
        recording: &Recording,
        signal: &Signal,
        recipe: Recipe,
        model: &Model,
        labels: &[Option<bool>],
    ) -> Result<Self, Error> {
        let mut eda = match recipe {
            Recipe::Default => prepare::on_grid(signal)?,
            Recipe::Paper => prepare::as_recorded(signal)?,
        };
        let beside = || {
            let windows = eda.len().div_ceil(grid::WINDOW_SAMPLES);
            let movement = movement::by_window(recording, windows, recipe);
            (movement, temperature::on_grid(recording, eda.len()), repeats::find(signal))
        };
        let (verdicts, (movement, temperature, repeats_s)) =
            rayon::join(|| model.judge(&eda, signal.rate), beside);
        if recipe == Recipe::Default {
            prepare::blank_dropouts(&mut eda);
        }
        let mut screening = Self::of(eda, temperature, verdicts?.into_iter().zip(movement));
        let mut flat_s = Vec::new();
        if recipe == Recipe::Default {
            let source = Source::new(signal);
            flat_s = source.flat_spans_s();
            screening.conditioned = source.condition(&screening.eda);
        }
        screening.apply(labels);
        screening.assign_states(model.judges(signal.rate), &flat_s, &repeats_s);
        screening.add_notes(signal, model);
        Ok(screening)
    }

    /// Signals with the verdict and movement of each window, and no states yet.
    pub(crate) fn of(
        eda: Vec<f64>,
        temperature: Option<Vec<f64>>,
        findings: impl Iterator<Item = (Option<Verdict>, Option<Movement>)>,
    ) -> Self {
        let window = |(index, (verdict, movement))| {
            let samples = grid::window_samples(index, eda.len());
            let span_s = grid::span_s(samples.clone());
            let level_us = Mean::of(&eda[samples]).value();
            Window {
                span_s,
                verdict,
                labelled: false,
                corrected: false,
                state: State::Clean,
                level_us,
                movement,
            }
        };
        let windows = findings.enumerate().map(window).collect();
        let (conditioned, notes) = Default::default();
        Self {
            states: Vec::with_capacity(eda.len()),
            eda,
            conditioned,
            temperature,
            windows,
            notes,
        }
    }

    fn apply(&mut self, labels: &[Option<bool>]) {
        for (window, label) in self.windows.iter_mut().zip(labels) {
            let Some(artifact) = *label else { continue };
            window.corrected = window.verdict.is_some_and(|verdict| verdict.artifact) != artifact;
            let kind = window.verdict.and_then(|verdict| verdict.kind).unwrap_or(Kind::Other);
            let probability = window.verdict.and_then(|verdict| verdict.probability);
            window.verdict =
                Some(Verdict { artifact, probability, kind: artifact.then_some(kind) });
            window.labelled = true;
        }
    }

    pub(crate) fn assign_states(
        &mut self,
        model_judges: bool,
        flat_s: &[Range<f64>],
        repeats_s: &[Range<f64>],
    ) {
        let len = self.eda.len();
        let off_skin = wear::off_skin(&self.readings());
        for (index, (window, off_skin)) in self.windows.iter().zip(off_skin).enumerate() {
            let samples = grid::window_samples(index, len);
            let state = match window.verdict {
                _ if off_skin => State::OffSkin,
                Some(Verdict { artifact: true, .. }) => State::Artifact,
                None if model_judges => State::Gap,
                // Under the range is an artifact even at a rate where the detector gives no verdict.
                None if self.eda[samples.clone()].iter().any(|us| us < RANGE_US.start()) => {
                    State::Artifact
                }
                _ => State::Clean,
            };
            self.states.resize(samples.end, state);
        }
        for span_s in flat_s {
            let states = self.states[grid::samples_within(span_s, len)].iter_mut();
            states.filter(|state| state.is_worn()).for_each(|state| *state = State::Flat);
        }
        for span_s in repeats_s {
            self.states[grid::samples_within(span_s, len)].fill(State::Repeated);
        }
        for (state, _) in self.states.iter_mut().zip(&self.eda).filter(|(_, eda)| eda.is_nan()) {
            *state = State::Gap;
        }
        for (window, states) in
            self.windows.iter_mut().zip(self.states.chunks(grid::WINDOW_SAMPLES))
        {
            let longest = states.chunk_by(PartialEq::eq).max_by_key(|run| run.len());
            window.state = longest.map_or(State::Gap, |run| run[0]);
        }
    }

    fn readings(&self) -> Vec<Readings> {
        let readings = |(index, window): (usize, &Window)| {
            let samples = grid::window_samples(index, self.eda.len());
            let temperature = self.temperature.as_ref().map(|all| &all[samples]);
            Readings {
                level_us: window.level_us,
                temperature_c: temperature.and_then(|values| Mean::of(values).value()),
                movement: window.movement,
            }
        };
        self.windows.iter().enumerate().map(readings).collect()
    }

    fn add_notes(&mut self, signal: &Signal, model: &Model) {
        self.notes.extend_from_slice(&self.conditioned.notes);
        if !model.judges(signal.rate) {
            self.notes.push(format!(
                "The detector was not trained on data at {}, so no window was judged and artifacts \
                 may remain in the measures; train a model at this rate and give it with --model.",
                signal.rate
            ));
        }
        if let Some(first) = self.states.iter().position(|state| *state == State::Repeated) {
            let first_s = grid::RATE.seconds(first);
            self.notes.push(format!(
                "The recording repeats earlier samples exactly from {first_s} s; the copy is left out."
            ));
        }
        let mut present = self.eda.iter().filter(|value| value.is_finite());
        match present.next() {
            None => self.notes.push("There is no signal: every sample is zero or missing.".into()),
            Some(first) if present.all(|value| value == first) => self.notes.push(format!(
                "Conductance is constant at {first} µS; check the sensor and the channel."
            )),
            Some(_) => {}
        }
    }
}
