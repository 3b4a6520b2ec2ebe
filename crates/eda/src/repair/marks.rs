//! From the network's marks to the places of responses.

use std::ops::Range;

use super::{Reading, network::sigmoid, noise_us};
use crate::responses::Candidate;

/// The samples to each side that a mark covers, and its area: a bell of 1.5 samples.
const MARK_REACH: usize = 4;
const MARK_AREA: f32 = 3.76;
/// Doubtful responses count, since many under a movement are missed, and a rate would come out low.
const LEAST_PROBABILITY: f64 = 0.25;
/// No mark that is lower than this, in log-odds, has that much area.
const LOWEST_MARK: f32 = -2.2;
/// The samples to each side of a mark that its rise lies in.
const RISE_REACH: usize = 10;
/// The samples before and after a mark whose calmest quarter is its noise: a single movement is none.
const NOISE_REACH: [usize; 2] = [80, 34];
const CALM_SHARE: f64 = 0.25;
/// A certain response is this many times a step of that noise, and a doubtful one far more.
const LEAST_STEPS: f64 = 5.0;

/// The marks that show through the noise around them.
pub fn candidates(eda: &[f64], readings: &[Reading]) -> Vec<Candidate> {
    let near = |sample: usize, reach: usize| -> Range<usize> {
        sample.saturating_sub(reach)..readings.len().min(sample + reach + 1)
    };
    let is_top = |&sample: &usize| {
        let height = readings[sample].response;
        height > LOWEST_MARK
            && readings[near(sample, MARK_REACH - 1)].iter().all(|it| it.response <= height)
    };
    let candidate = |steepest: usize| {
        // Doubt about a response's time lowers its mark and widens it, but leaves its area.
        let marks = readings[near(steepest, MARK_REACH)].iter().map(|it| sigmoid(it.response));
        let probability = f64::from(marks.sum::<f32>() / MARK_AREA).min(1.0);
        let rise = &readings[near(steepest, RISE_REACH)];
        let gain: f32 = rise.iter().map(|it| it.sweat_step.max(0.0)).sum();
        let sweat_us = f64::from(gain) * eda[steepest];
        let around = near(steepest, NOISE_REACH[0]).start..near(steepest, NOISE_REACH[1]).end;
        let counts = probability > LEAST_PROBABILITY
            && probability.powi(2) * sweat_us
                > LEAST_STEPS * noise_us(eda, readings, around, CALM_SHARE);
        counts.then_some(Candidate { steepest, probability, sweat_us })
    };
    (0..readings.len()).filter(is_top).filter_map(candidate).collect()
}
