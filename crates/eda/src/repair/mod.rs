//! Separates sweat from contact.
//!
//! The signal is read as sweat × contact + noise. A [`Network`] says how much of each step was
//! sweat, where responses are, and where nothing can be recovered. The rest of each step is summed
//! and divided out. Where the network sees no disturbance, nothing is changed.

mod level;
mod marks;
mod network;

use std::ops::Range;

use frisson_signal::{spans::runs, stats};
pub(crate) use level::REACH;
pub use network::{Network, Reading};
use serde::{Deserialize, Serialize};

use self::network::{bounded, relative_step};
use crate::{
    Screening, Window,
    artifacts::RANGE_US,
    grid::{self, WINDOW_SAMPLES},
    responses::Candidate,
    state::State,
};

/// A signal that reads this many times too low or too high is not scaled back. Training has the same.
const LOST_FACTOR: f64 = 4.0;
/// A disturbance is repaired if its log-odds anywhere pass this, a probability of 0.88.
const SURE: f32 = 2.0;
/// Less signal than this between two lost stretches is lost with them.
const SHORTEST_BETWEEN_LOSSES: usize = 2 * WINDOW_SAMPLES;
/// Without repair, time is left out where contact moves the level by more than both of these.
const DISPLACED_SHARE: f64 = 0.1;
const DISPLACED_US: f64 = 0.1;
/// Noise hides a response that is less than this many times its median step.
const VISIBLE_STEPS: f64 = 3.0;

/// What becomes of the windows that the detector flags.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Artifacts {
    /// They are repaired where they can be, and measured.
    Repair,
    /// They are left out, and nothing is repaired.
    Exclude,
}

/// A screened signal, ready to be measured.
#[derive(Debug, Clone)]
pub struct Repair {
    /// µS on the grid; NaN wherever the state is not a measured one.
    pub eda: Vec<f64>,
    /// The state of each sample.
    pub states: Vec<State>,
    /// The likely responses, in order, even in time that is left out.
    pub candidates: Vec<Candidate>,
    /// For each window, the smallest response that shows through its noise, in µS.
    pub visible_us: Vec<f64>,
}

impl Repair {
    /// Repairs a signal. A person's label stands: an artifact is left out, and clean is left alone.
    pub fn new(screening: &Screening, artifacts: Artifacts, network: &Network) -> Self {
        let Screening { states, windows, conditioned, .. } = screening;
        let mut eda = conditioned.eda.as_ref().unwrap_or(&screening.eda).clone();
        for (sample, value) in eda.iter_mut().enumerate() {
            if !states[sample].is_worn() || states[sample] == State::Flat {
                *value = f64::NAN;
            }
        }
        labelled(windows, true).for_each(|samples| eda[samples].fill(f64::NAN));
        let readings = network.read(&eda);

        let mut contact = contact(&eda, &readings);
        level::anchor(&mut contact, &eda);
        let mut lost = lost(&eda, &readings, &contact);
        for samples in labelled(windows, false) {
            contact[samples.clone()].fill(0.0);
            lost[samples].fill(false);
        }
        let candidates = marks::candidates(&eda, &readings);
        let visible_us = |window| {
            let noise_us = noise_us(&eda, &readings, grid::window_samples(window, eda.len()), 0.5);
            conditioned.resolution_us.max(VISIBLE_STEPS * noise_us)
        };
        let visible_us = (0..windows.len()).map(visible_us).collect();

        let mut states = states.clone();
        for (((value, state), contact), lost) in
            eda.iter_mut().zip(&mut states).zip(contact).zip(lost)
        {
            let repaired = if contact == 0.0 { *value } else { *value * (-contact).exp() };
            let is_displaced =
                (repaired - *value).abs() > DISPLACED_US.max(DISPLACED_SHARE * repaired);
            *state = match (*state, artifacts) {
                (State::Artifact, Artifacts::Repair) if !lost && value.is_finite() => {
                    State::Repaired
                }
                (State::Clean, Artifacts::Exclude) if is_displaced => State::PoorContact,
                (State::Clean, _) if lost => State::PoorContact,
                (state, _) => state,
            };
            *value = match artifacts {
                _ if !state.is_measured() => f64::NAN,
                Artifacts::Repair => repaired,
                Artifacts::Exclude => *value,
            };
        }
        Self { eda, states, candidates, visible_us }
    }

    /// The clean windows as they were recorded, which is what the paper's recipe measures.
    pub(crate) fn withheld(screening: &Screening, network: &Network) -> Self {
        let Screening { eda, states, windows, .. } = screening;
        let keep =
            |(&value, state): (&f64, &State)| if state.is_measured() { value } else { f64::NAN };
        let eda = Vec::from_iter(eda.iter().zip(states).map(keep));
        let candidates = marks::candidates(&eda, &network.read(&eda));
        Self { eda, states: states.clone(), candidates, visible_us: vec![0.0; windows.len()] }
    }
}

/// The samples of each window that a person called an artifact, or clean.
fn labelled(windows: &[Window], artifact: bool) -> impl Iterator<Item = Range<usize>> {
    let has_label = move |window: &&Window| {
        window.labelled && window.verdict.is_some_and(|verdict| verdict.artifact == artifact)
    };
    windows.iter().filter(has_label).map(|window| grid::samples_within(&window.span_s, usize::MAX))
}

/// The running sum of what sweat does not explain, as a logarithm.
fn contact(eda: &[f64], readings: &[Reading]) -> Vec<f64> {
    let mut contact = vec![0.0; eda.len()];
    let is_sure = |run: &Range<usize>| readings[run.clone()].iter().any(|it| it.disturbed > SURE);
    let disturbed = runs(readings, |reading| reading.disturbed > 0.0).filter(is_sure).flatten();
    for sample in disturbed.filter(|&sample| sample > 0 && eda[sample - 1].is_finite()) {
        let [before, after] = [eda[sample - 1], eda[sample]].map(bounded);
        let sweat = f64::from(readings[sample].sweat_step).clamp(-1.9, 1.9);
        contact[sample] = (after / before * (2.0 - sweat) / (2.0 + sweat)).ln();
    }
    (1..contact.len()).for_each(|sample| contact[sample] += contact[sample - 1]);
    contact
}

/// Whether nothing can be recovered of each sample.
fn lost(eda: &[f64], readings: &[Reading], contact: &[f64]) -> Vec<bool> {
    let is_lost = |((value, reading), contact): ((&f64, &Reading), &f64)| {
        value.is_finite()
            && (reading.lost || !RANGE_US.contains(value) || contact.abs() > LOST_FACTOR.ln())
    };
    let mut lost = Vec::from_iter(eda.iter().zip(readings).zip(contact).map(is_lost));
    for between in Vec::from_iter(runs(&lost, |lost| !lost)) {
        if between.len() < SHORTEST_BETWEEN_LOSSES && between.start > 0 && between.end < lost.len()
        {
            lost[between].fill(true);
        }
    }
    lost
}

/// A quantile of the steps in µS that sweat does not explain, among some samples.
fn noise_us(eda: &[f64], readings: &[Reading], samples: Range<usize>, share: f64) -> f64 {
    let unexplained_us = |sample: usize| {
        let step = relative_step(bounded(eda[sample - 1]) as f32, bounded(eda[sample]) as f32);
        f64::from(step - readings[sample].sweat_step).abs() * eda[sample]
    };
    stats::quantile((samples.start.max(1)..samples.end).map(unexplained_us), share).unwrap_or(0.0)
}
