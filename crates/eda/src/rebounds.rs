//! Rises that only regain the level which an artifact took away, as when contact returns.

use crate::{grid, responses::Response, state::State};

/// How soon after an artifact a rebound begins.
const WITHIN_S: f64 = 10.0;
/// The share of its amplitude that it spends below the level before the artifact, at least.
const REGAINED: f64 = 0.75;

/// A rise that is seen to fall back is a response wherever it begins.
pub(crate) fn is_rebound(response: &Response, eda: &[f64], states: &[State]) -> bool {
    let since = grid::samples_within(&(response.onset_s - WITHIN_S..response.onset_s), eda.len());
    let depression_us = || {
        let artifact = since.clone().rfind(|&sample| states[sample] == State::Artifact)?;
        let before = states[..artifact].iter().rposition(|state| *state != State::Artifact)?;
        (states[before] == State::Clean).then_some(eda[before] - eda.get(since.end)?)
    };
    response.unrecovered.is_some()
        && depression_us().is_some_and(|depth_us| depth_us > REGAINED * response.amplitude_us)
}
