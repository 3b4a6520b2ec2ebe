//! Measures skin conductance responses.
//!
//! The [`repair`](crate::repair) network says where they are. Every score is then read from the
//! signal itself, so that it can be checked on the trace. A tonic estimate bulges under slow
//! recoveries, so the phasic part would understate them.

mod rise;
mod separate;
mod trace;

use self::{rise::Rise, separate::Traces, trace::Trace};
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
    /// That it is a response, where the network found it.
    pub probability: Option<f64>,
}

/// A place where the network finds a response.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    /// The sample of the grid at which it rises fastest.
    pub steepest: usize,
    /// That it is a response.
    pub probability: f64,
    /// How much of a rise the network puts down to sweat there, in µS.
    pub sweat_us: f64,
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

/// The candidates of one signal on the grid, measured once for any threshold.
pub struct Scorer {
    traces: Traces,
    rises: Vec<Rise>,
}

impl Scorer {
    /// Measures the candidates, which are in order, whose whole rise lies in `eda` (µS).
    pub fn new(eda: &[f64], candidates: &[Candidate]) -> Self {
        let traces = Traces::new(eda);
        Self { rises: separate::rises(&traces, candidates), traces }
    }

    /// The responses from a threshold, each measured against the recovery of those before it.
    pub fn separated(&self, threshold_us: f64) -> Vec<Response> {
        let counted = self.sweated(threshold_us).filter(|rise| rise.amplitude >= threshold_us);
        let mut responses =
            rise::score(&self.traces.sharp, &Vec::from_iter(counted), LONGEST_RECOVERY_S);
        // On top of a response twice its size, a recovery cannot be told from that one's.
        for index in (1..responses.len()).rev() {
            let (earlier, response) = (responses[index - 1], &mut responses[index]);
            let overlaps = earlier.unrecovered == Some(Unrecovered::Overlapped);
            if overlaps && earlier.amplitude_us > 2.0 * response.amplitude_us {
                (response.half_recovery_s, response.width_s, response.area_us_s) =
                    (None, None, None);
                response.unrecovered = earlier.unrecovered;
            }
        }
        responses
    }

    /// The same by classic scoring: each unbroken rise counts once, and is measured from its foot.
    pub fn trough_to_peak(&self, threshold_us: f64) -> Vec<Response> {
        let Traces { smooth, sharp, .. } = &self.traces;
        let climb = |rise: Rise| smooth.climb_through(rise.onset.midpoint(rise.peak) as usize + 1);
        let mut climbs = Vec::from_iter(self.sweated(threshold_us).filter_map(climb));
        climbs.dedup();
        let rises = (climbs.into_iter())
            .filter_map(|climb| Rise::unbroken(smooth, climb, f64::INFINITY)?.on(sharp))
            .filter(|rise| rise.seconds() <= LONGEST_RISE_S && rise.amplitude >= threshold_us);
        rise::score(sharp, &Vec::from_iter(rises), LONGEST_RECOVERY_S)
    }

    /// A drift can lift a trifle over the threshold, so half of that must be the sweat's own.
    fn sweated(&self, threshold_us: f64) -> impl Iterator<Item = Rise> {
        let is_sweat = move |mark: Candidate| 2.0 * mark.sweat_us >= threshold_us;
        self.rises.iter().copied().filter(move |rise| rise.mark.is_some_and(is_sweat))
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
    let rises: Vec<Rise> = (trace.climbs())
        .filter_map(|climb| Rise::unbroken(&trace, climb, longest_rise_s))
        .filter(|rise| rise.amplitude >= threshold_us)
        .collect();
    rise::score(&trace, &rises, longest_recovery_s)
}

/// A duration in samples of the grid.
const fn samples(seconds: f64) -> usize {
    (seconds * grid::RATE.hz()) as usize
}
