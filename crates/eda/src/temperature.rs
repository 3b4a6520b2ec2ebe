//! Skin temperature and its trend.

use std::ops::RangeInclusive;

use frisson_signal::{ChannelKind, Recording, Signal, Unit};

use crate::grid;

/// Outside this a thermometer is starting up or broken: an Empatica E4 can begin at 382 °C.
const PLAUSIBLE_C: RangeInclusive<f64> = -20.0..=60.0;
/// The published limit of 0.001 °C is per sample at 4 Hz.
const STEADY_C_PER_S: f64 = 0.004;
/// Over less than this, one step of the thermometer would look like a trend.
const SHORTEST_TREND_S: f64 = 30.0;

/// A recording's first thermometer, if it has one in °C.
pub fn signal(recording: &Recording) -> Option<&Signal> {
    let mut signals = recording.channels_of(ChannelKind::Temperature).map(|it| &it.signal);
    signals.find(|signal| signal.unit == Unit::Celsius)
}

/// A recording's skin temperature in °C, as `len` samples on the grid, if it has one.
pub fn on_grid(recording: &Recording, len: usize) -> Option<Vec<f64>> {
    let mut signal = signal(recording)?.clone();
    signal.samples.map_in_place(plausible);
    let mut temperature = grid::align(&signal);
    temperature.resize(len, f64::NAN);
    Some(temperature)
}

/// A reading, or a gap in its place.
pub(crate) fn plausible(celsius: f64) -> f64 {
    if PLAUSIBLE_C.contains(&celsius) { celsius } else { f64::NAN }
}

/// Whether the least-squares slope passes the limit; `None` when too many samples are missing.
pub fn is_changing(temperature: &[f64]) -> Option<bool> {
    let trend = grid::trend(temperature);
    let present = trend.count();
    let enough =
        2 * present >= temperature.len() && grid::RATE.seconds(present) >= SHORTEST_TREND_S;
    trend.slope().filter(|_| enough).map(|slope| slope.abs() > STEADY_C_PER_S)
}
