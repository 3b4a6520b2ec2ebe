//! Finds and scores skin conductance responses.
//!
//! Scores are taken from the signal itself. A tonic estimate bulges under slow recoveries, so the
//! phasic part would understate them, by an amount that depends on where the recording begins.

mod curves;
mod noise;
mod rise;
mod separate;
mod surges;
mod trace;

use std::borrow::Cow;

use frisson_signal::{Rate, resample};

use self::{curves::Curves, noise::Noise, rise::Rise, trace::Trace};
use crate::grid;

/// A slower rise is a change of level.
const LONGEST_RISE_S: f64 = 6.0;
const LONGEST_RECOVERY_S: f64 = 30.0;

/// One skin conductance response. Times count from the signal's first sample.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Response {
    /// When it starts to rise.
    pub onset_s: f64,
    /// When it is highest.
    pub peak_s: f64,
    /// Its height above what the signal would have been without it.
    pub amplitude_us: f64,
    /// From onset to peak.
    pub rise_s: f64,
    /// From the peak until half of the amplitude is left.
    pub half_recovery_s: Option<f64>,
    /// How long it stays above half of its amplitude.
    pub width_s: Option<f64>,
    /// Amplitude times width.
    pub area_us_s: Option<f64>,
    /// Why half recovery, width and area are missing, if they are.
    pub unrecovered: Option<Unrecovered>,
}

/// Why a response was not seen to fall to half of its amplitude.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum Unrecovered {
    /// Another response began first, or it rode on one twice its size that had not recovered.
    Overlapped,
    /// A gap, an artifact or the end of the recording came first.
    CutOff,
    /// It was still above half at the time limit.
    Sustained,
}

/// The responses in `eda` (µS), each measured against the recovery of those before it.
///
/// A response counts from `threshold_us` or from the [`noise_floor`], whichever is higher. Steps,
/// spikes and the ends of dips do not count. The responses are in order, and depend on no sample
/// more than 100 s later.
pub fn find(eda: &[f64], rate: Rate, threshold_us: f64) -> Vec<Response> {
    let [responses] = Search::new(&on_grid(eda, rate)).separated([threshold_us]);
    responses
}

/// The responses in `eda` (µS) by classic scoring: each is one unbroken rise, measured from its foot.
///
/// The threshold, the noise floor and steps are treated as in [`find`].
pub fn trough_to_peak(eda: &[f64], rate: Rate, threshold_us: f64) -> Vec<Response> {
    Search::new(&on_grid(eda, rate)).trough_to_peak(threshold_us)
}

/// A signal on the grid, made ready once for several ways of scoring.
pub(crate) struct Search<'a>(Curves<'a>);

impl<'a> Search<'a> {
    pub(crate) fn new(eda: &'a [f64]) -> Self {
        Self(Curves::new(eda))
    }

    /// What [`find`] gives for each of some thresholds.
    pub(crate) fn separated<const N: usize>(&self, thresholds_us: [f64; N]) -> [Vec<Response>; N] {
        separate::responses(&self.0, thresholds_us)
    }

    /// What [`trough_to_peak`] gives.
    pub(crate) fn trough_to_peak(&self, threshold_us: f64) -> Vec<Response> {
        let curves = &self.0;
        let rises: Vec<Rise> = (curves.smooth.climbs().into_iter())
            .filter(|climb| curves.ceiling(climb) >= threshold_us)
            .filter_map(|climb| {
                curves.sharpen(Rise::unbroken(&curves.smooth, climb, f64::INFINITY)?)
            })
            .filter(|rise| rise.seconds() <= LONGEST_RISE_S && curves.counts(rise, threshold_us))
            .collect();
        rise::score(&curves.sharp, &rises, LONGEST_RECOVERY_S)
    }
}

/// The peaks of a signal on the grid, unsmoothed and with no check that they are physiological.
///
/// A longer rise is measured over its last `longest_rise_s`.
pub(crate) fn peaks(
    values: &[f64],
    threshold_us: f64,
    longest_rise_s: f64,
    longest_recovery_s: f64,
) -> Vec<Response> {
    let trace = Trace::new(values.to_vec());
    let rises: Vec<Rise> = (trace.climbs().into_iter())
        .filter_map(|climb| Rise::unbroken(&trace, climb, longest_rise_s))
        .filter(|rise| rise.amplitude >= threshold_us)
        .collect();
    rise::score(&trace, &rises, longest_recovery_s)
}

/// For each window of the grid, the smallest amplitude in µS that stands clear of the sensor's
/// noise; NaN with no signal in the minute around it.
pub fn noise_floor(eda: &[f64], rate: Rate) -> Vec<f64> {
    let eda = on_grid(eda, rate);
    let noise = Noise::new(&eda);
    (0..eda.len()).step_by(grid::WINDOW_SAMPLES).map(|start| noise.floor(start as f64)).collect()
}

fn on_grid(values: &[f64], rate: Rate) -> Cow<'_, [f64]> {
    if rate == grid::RATE { values.into() } else { resample(values, rate, grid::RATE).into() }
}

/// A duration in samples of the grid.
const fn samples(seconds: f64) -> usize {
    (seconds * grid::RATE.hz()) as usize
}
