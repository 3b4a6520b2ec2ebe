//! What the skin does: a level, and responses.

use std::{
    f64::consts::{FRAC_PI_2, LN_2, TAU},
    ops::Range,
};

use super::{Chance, Plan, Purpose, during};
use crate::responses::Response;

/// The time constant of each of the two lags with which the level follows a change of phase.
const SETTLING_S: f64 = 12.0;
/// The level wanders by three slow waves, each of this share of it.
const WANDER_SHARE: f64 = 0.015;
const WANDER_PERIOD_S: Range<f64> = 200.0..900.0;

const LEAST_INTERVAL_S: f64 = 1.5;
const RISE_S: Range<f64> = 1.2..3.0;
const HALF_RECOVERY_S: Range<f64> = 2.5..8.0;
/// The standard deviation of the logarithm of the amplitude.
const AMPLITUDE_SPREAD: f64 = 0.65;
/// Below one, this puts the steepest part of the rise in its first half.
const RISE_SKEW: f64 = 0.8;
/// The half recoveries after which a response is lost in any noise.
const TAIL: f64 = 16.0;

pub fn tonic(plan: &Plan) -> Vec<f64> {
    let mut tonic = plan.silence(plan.rate);
    let mut previous_us = plan.phases[0].level_us;
    tonic.fill(previous_us);
    for (span_s, phase) in plan.timeline().skip(1) {
        for (elapsed_s, level) in during(&mut tonic, plan.rate, &(span_s.start..f64::INFINITY)) {
            let lags = (elapsed_s / SETTLING_S).min(50.0);
            *level += (phase.level_us - previous_us) * (1.0 - (1.0 + lags) * (-lags).exp());
        }
        previous_us = phase.level_us;
    }
    let mut chance = Chance::new(plan, Purpose::Level);
    let waves = [(); 3].map(|()| (chance.within(WANDER_PERIOD_S), chance.within(0.0..TAU)));
    for (time_s, level) in during(&mut tonic, plan.rate, &(0.0..f64::INFINITY)) {
        let wave = |(period_s, angle): &(f64, f64)| (TAU * time_s / period_s + angle).sin();
        *level *= 1.0 + WANDER_SHARE * waves.iter().map(wave).sum::<f64>();
    }
    tonic
}

/// The responses, and their sum.
pub fn responses(plan: &Plan) -> (Vec<Response>, Vec<f64>) {
    let mut chance = Chance::new(plan, Purpose::Responses);
    let (mut responses, mut phasic) = (Vec::new(), plan.silence(plan.rate));
    for (span_s, phase) in plan.timeline() {
        for onset_s in chance.times(span_s, phase.responses_per_min, LEAST_INTERVAL_S) {
            let shape = Shape {
                amplitude_us: plan.amplitude_us * (AMPLITUDE_SPREAD * chance.normal()).exp(),
                rise_s: chance.within(RISE_S),
                half_recovery_s: chance.within(HALF_RECOVERY_S),
            };
            let span_s = onset_s..onset_s + shape.rise_s + TAIL * shape.half_recovery_s;
            for (elapsed_s, value) in during(&mut phasic, plan.rate, &span_s) {
                *value += shape.amplitude_us * shape.share_after(elapsed_s);
            }
            responses.push(shape.scores(onset_s));
        }
    }
    (responses, phasic)
}

/// An S-shaped rise, a rounded top and an exponential recovery: on purpose not cvxEDA's own shape.
struct Shape {
    amplitude_us: f64,
    rise_s: f64,
    half_recovery_s: f64,
}

impl Shape {
    fn share_after(&self, elapsed_s: f64) -> f64 {
        if elapsed_s < self.rise_s {
            return (FRAC_PI_2 * (elapsed_s.max(0.0) / self.rise_s).powf(RISE_SKEW)).sin().powi(2);
        }
        let rounding_s = self.rise_s / 4.0;
        let decayed = |since_peak_s: f64| since_peak_s.hypot(rounding_s) - rounding_s;
        (-LN_2 * decayed(elapsed_s - self.rise_s) / decayed(self.half_recovery_s)).exp()
    }

    fn scores(&self, onset_s: f64) -> Response {
        let half_risen_s = self.rise_s * 0.5_f64.powf(1.0 / RISE_SKEW);
        let width_s = self.rise_s - half_risen_s + self.half_recovery_s;
        Response {
            onset_s,
            peak_s: onset_s + self.rise_s,
            amplitude_us: self.amplitude_us,
            rise_s: self.rise_s,
            half_recovery_s: Some(self.half_recovery_s),
            width_s: Some(width_s),
            area_us_s: Some(self.amplitude_us * width_s),
            unrecovered: None,
            probability: None,
        }
    }
}
