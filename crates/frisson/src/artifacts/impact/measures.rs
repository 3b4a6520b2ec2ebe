//! The measures of one period, with its artifacts and without.

use std::ops::Range;

use frisson_eda::{Analysis, grid, quality::Period, responses::Response, state::State};
use frisson_signal::stats;

pub(super) const MEASURES: [(&str, &str); 9] = [
    ("mean_uS", "Mean conductance"),
    ("sd_uS", "Its standard deviation"),
    ("range_uS", "Its highest value minus its lowest"),
    ("responses", "The number of responses"),
    ("rise_s", "Their mean rise time"),
    ("amplitude_uS", "Their mean amplitude"),
    ("half_recovery_s", "Their mean half-recovery time"),
    ("width_s", "Their mean width at half height"),
    ("area_uS_s", "Their mean area"),
];
pub(super) const RANGE: usize = 2;
pub(super) const RESPONSES: usize = 3;
pub(super) const RISE: usize = 4;

pub(super) type Measures = [Option<f64>; MEASURES.len()];

#[derive(Debug, Clone)]
pub(super) struct Measured {
    pub period: Period,
    pub artifact_windows: usize,
    pub kept: Measures,
    pub removed: Measures,
}

impl Measured {
    /// From two analyses of one recording: with its artifacts kept, and removed.
    pub(super) fn new(period: &Period, kept: &Analysis, removed: &Analysis) -> Self {
        Self {
            period: period.clone(),
            artifact_windows: artifact_windows(removed, &period.span_s),
            kept: measure(kept, &period.span_s),
            removed: measure(removed, &period.span_s),
        }
    }
}

fn artifact_windows(analysis: &Analysis, span_s: &Range<f64>) -> usize {
    let windows = grid::windows_touching(grid::samples_within(span_s, analysis.eda.len()));
    analysis.windows[windows].iter().filter(|window| window.state == State::Artifact).count()
}

fn measure(analysis: &Analysis, span_s: &Range<f64>) -> Measures {
    let samples = grid::samples_within(span_s, analysis.eda.len());
    let clean = samples.filter(|&index| analysis.states[index] == State::Clean);
    let eda = clean.map(|index| analysis.eda[index]);
    let from = |time_s: f64| analysis.responses.partition_point(|one| one.onset_s < time_s);
    let responses = analysis.responses[from(span_s.start)..from(span_s.end)].iter();
    let responses: Vec<&Response> = responses.filter(|one| analysis.is_measured(one)).collect();
    let mean =
        |of: fn(&Response) -> Option<f64>| stats::mean(responses.iter().filter_map(|one| of(one)));
    let extremes = eda.clone().reduce(f64::max).zip(eda.clone().reduce(f64::min));
    [
        stats::mean(eda.clone()),
        stats::standard_deviation(eda),
        extremes.map(|(highest, lowest)| highest - lowest),
        Some(responses.len() as f64),
        mean(|one| Some(one.rise_s)),
        mean(|one| Some(one.amplitude_us)),
        mean(|one| one.half_recovery_s),
        mean(|one| one.width_s),
        mean(|one| one.area_us_s),
    ]
}
