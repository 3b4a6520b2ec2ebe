//! The data of the zoomable chart. `report/main.ts` draws it.

use frisson_eda::{Analysis, Window, grid, responses::Response};
use serde::Serialize;

use super::packed::{Packed, PackedSeries};
use crate::{Timeline, words};

/// Finer than any wearable sensor resolves.
const QUANTUM_US: f64 = 1e-4;
/// The tonic level is smooth enough to be drawn from one value a second.
const TONIC_STRIDE: usize = 4;

#[derive(Debug, Serialize)]
pub struct Chart {
    timeline: Timeline,
    eda: PackedSeries,
    repaired: PackedSeries,
    tonic: PackedSeries,
    phasic: PackedSeries,
    probability: Option<PackedSeries>,
    movement: Option<PackedSeries>,
    temperature: Option<PackedSeries>,
    peaks_s: Packed,
    amplitudes_us: Packed,
    period_s: f64,
    /// Each period's quality index and caveats.
    periods: Vec<(Option<u8>, Vec<&'static str>)>,
}

impl Chart {
    pub fn of(analysis: &Analysis) -> Self {
        let conductance = |values: &[f64], stride| {
            PackedSeries::new(values, 0.0, grid::RATE.seconds(stride), QUANTUM_US)
        };
        let tonic: Vec<f64> = analysis.parts.tonic.iter().copied().step_by(TONIC_STRIDE).collect();
        let windows = |value: fn(&Window) -> Option<f64>, quantum| {
            by_window(analysis.windows.iter().map(value), quantum)
        };
        let responses = |value: fn(&Response) -> f64, quantum| {
            Packed::new(analysis.responses.iter().map(value), quantum)
        };
        let temperatures =
            analysis.temperature.iter().flat_map(|all| all.chunks(grid::WINDOW_SAMPLES));
        let periods = analysis.periods.iter().map(|period| {
            let caveats = period.status.iter().copied().map(words::status);
            (period.quality.map(|quality| quality.round() as u8), caveats.collect())
        });
        Self {
            timeline: Timeline::of(analysis),
            eda: conductance(&analysis.eda, 1),
            repaired: conductance(&analysis.repaired, 1),
            tonic: conductance(&tonic, TONIC_STRIDE),
            phasic: conductance(&analysis.parts.phasic, 1),
            probability: windows(|window| window.verdict?.probability, 0.01),
            movement: windows(|window| Some(window.movement?.enmo_mg), 1.0),
            temperature: by_window(temperatures.map(|window| Some(window[window.len() / 2])), 0.01),
            peaks_s: responses(|response| response.peak_s, 0.05),
            amplitudes_us: responses(|response| response.amplitude_us, 0.001),
            period_s: analysis.settings.period_s,
            periods: periods.collect(),
        }
    }
}

/// A value at the middle of each window; `None` when no window has one.
fn by_window(values: impl Iterator<Item = Option<f64>>, quantum: f64) -> Option<PackedSeries> {
    let values: Vec<f64> = values.map(|value| value.unwrap_or(f64::NAN)).collect();
    let series = || PackedSeries::new(&values, grid::WINDOW_S / 2.0, grid::WINDOW_S, quantum);
    values.iter().any(|value| value.is_finite()).then(series)
}
