//! Signals that several tests use.

use frisson_eda::{
    Analysis, Settings, analyze,
    artifacts::Model,
    simulate::{Plan, Truth, simulate},
};
use frisson_signal::{Rate, Recording, Signal, Unit};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use rand_distr::{Distribution, StandardNormal};

/// Samples a function of time in seconds.
pub fn sampled(duration_s: f64, rate: Rate, value: impl Fn(f64) -> f64) -> Vec<f64> {
    (0..rate.samples_in(duration_s)).map(|index| value(rate.seconds(index))).collect()
}

/// A response of height one, which peaks after ln 4 × 4/3 s and then halves in 3.87 s.
pub fn response(elapsed_s: f64) -> f64 {
    let height = 0.75 * 0.25_f64.cbrt();
    if elapsed_s > 0.0 { ((-elapsed_s / 4.0).exp() - (-elapsed_s).exp()) / height } else { 0.0 }
}

/// The conductance of a simulated recording, and the truth behind it.
pub fn simulated(plan: &Plan) -> (Vec<f64>, Truth) {
    let simulation = simulate(plan).unwrap();
    (simulation.recording.channels[0].signal.values().into_owned(), simulation.truth)
}

pub fn largest_difference(left: &[f64], right: &[f64]) -> f64 {
    assert_eq!(left.len(), right.len());
    left.iter().zip(right).map(|(left, right)| (left - right).abs()).max_by(f64::total_cmp).unwrap()
}

/// The default analysis of conductance in µS.
pub fn analysed(values: Vec<f64>, hz: u16) -> Analysis {
    analysed_with(values, hz, &Settings::default(), &[])
}

pub fn analysed_with(
    values: Vec<f64>,
    hz: u16,
    settings: &Settings,
    labels: &[Option<bool>],
) -> Analysis {
    let signal = Signal::new(values, Rate::whole(hz), Unit::Microsiemens);
    analyze(&Recording::default(), &signal, settings, Model::built_in(), labels).unwrap()
}

/// Seeded white noise with a deviation of one.
pub fn noise(seed: u64) -> impl Iterator<Item = f64> {
    StandardNormal.sample_iter(ChaCha8Rng::seed_from_u64(seed))
}

/// Ten simulated minutes of evenly spaced Bateman responses, in noise of 0.002 µS.
#[derive(Debug, Clone, Copy)]
pub struct Skin {
    pub hz: u16,
    pub level_us: f64,
    pub size_us: f64,
    /// The time constants of the rise and of the recovery.
    pub shape_s: [f64; 2],
}

impl Skin {
    pub const RESPONSES: usize = 33;
    pub const PER_MIN: f64 = 3.3;

    pub fn at(hz: u16) -> Self {
        Self { hz, level_us: 4.0, size_us: 0.4, shape_s: [0.8, 2.8] }
    }

    pub fn onsets_s() -> impl Iterator<Item = f64> {
        (0..Self::RESPONSES).map(|index| 9.0 + 17.93 * index as f64)
    }

    pub fn values(self) -> Vec<f64> {
        self.through(|_, value| value)
    }

    /// The same after a fault, which takes the time and the true value.
    pub fn through(self, mut fault: impl FnMut(f64, f64) -> f64) -> Vec<f64> {
        let [rise_s, decay_s] = self.shape_s;
        let shape = |age_s: f64| (-age_s / decay_s).exp() - (-age_s / rise_s).exp();
        let height = shape((decay_s / rise_s).ln() / (rise_s.recip() - decay_s.recip()));
        let sweat = |time_s: f64| {
            let ages_s = Self::onsets_s().map(|onset_s| time_s - onset_s);
            ages_s.filter(|age_s| (0.0..60.0).contains(age_s)).map(shape).sum::<f64>() / height
        };
        let times_s =
            (0..600 * usize::from(self.hz)).map(|index| index as f64 / f64::from(self.hz));
        let sample = |(time_s, noise): (f64, f64)| {
            fault(time_s, self.level_us + self.size_us * sweat(time_s) + 0.002 * noise)
        };
        times_s.zip(noise(1)).map(sample).collect()
    }
}
