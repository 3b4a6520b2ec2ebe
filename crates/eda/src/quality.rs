//! The EDA quality index of Gashi et al. (2020), with what the index cannot say.

use std::ops::Range;

use frisson_signal::stats;
use serde::{Deserialize, Serialize};

use crate::{
    Analysis, Window, grid,
    measures::{Measures, Tally},
    movement::{self, Level},
    state::{Seconds, State},
    temperature, wear,
};

/// Something to know before trusting a period's or a recording's figures.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// More than a window's worth has no signal.
    Gap,
    /// Some of it copies an earlier stretch.
    Repeated,
    /// The device was off the skin for some of it.
    OffSkin,
    /// Conductance was under 0.05 µS for most of the time that the device was worn.
    Low,
    /// Conductance held one value for some of it, as a saturated or frozen sensor's does.
    Flat,
    /// A third or more of the worn time is flagged, or lost to poor contact.
    ManyArtifacts,
    /// Noise hides responses of the threshold's size, so they have no rate.
    Noisy,
    /// Too little of it is clean or repaired for any measure, though the device was worn.
    TooLittleClean,
    /// The detector gives no verdict at this sampling rate.
    NoVerdict,
    /// The movement term could not be scored.
    NoMovement,
    /// The temperature term could not be scored.
    NoTemperature,
}

impl Status {
    /// The statuses as one cell of a table: `ok`, or their names joined by semicolons.
    pub fn join(statuses: &[Self]) -> String {
        let names: Vec<&str> = statuses.iter().map(Into::into).collect();
        if names.is_empty() { "ok".to_owned() } else { names.join(";") }
    }
}

/// The quality of a stretch of time, and its measures.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Period {
    /// Seconds from the recording's start.
    pub span_s: Range<f64>,
    /// From 0 to 100; `None` without verdicts, or when the device was mostly not worn.
    pub quality: Option<f64>,
    /// The share of the worn time that is artifact.
    pub artifact_share: Option<f64>,
    /// The intensity of movement.
    pub movement: Option<Level>,
    /// Whether skin temperature was changing.
    pub temperature_changing: Option<bool>,
    /// Its caveats.
    pub status: Vec<Status>,
    /// The time in each state.
    pub seconds: Seconds,
    /// Levels and responses, without the measures that only [`Tally::of`] gives.
    pub measures: Measures,
}

/// Consecutive periods from the recording's start; the last can be short.
pub(crate) fn periods(analysis: &Analysis) -> Vec<Period> {
    let windows = (analysis.settings.period_s / grid::WINDOW_S) as usize;
    analysis.windows.chunks(windows).map(|windows| Period::of(analysis, windows)).collect()
}

impl Period {
    /// Scores some consecutive windows of an analysis; at least one.
    pub(crate) fn of(analysis: &Analysis, windows: &[Window]) -> Self {
        let span_s = windows[0].span_s.start..windows[windows.len() - 1].span_s.end;
        let samples = grid::samples_within(&span_s, analysis.eda.len());
        let tally = Tally::basic(analysis, &span_s);
        let seconds = tally.seconds;
        let judged = windows.iter().any(|window| window.verdict.is_some());
        let artifact_share =
            (judged && seconds.worn() > 0.0).then(|| seconds.flagged() / seconds.worn());
        let movement = movement::level(windows.iter().map(|window| window.movement));
        let temperature_changing =
            analysis.temperature.as_ref().and_then(|all| temperature::is_changing(&all[samples]));

        let weights = analysis.settings.weights;
        let taken = |weight: f64, applies: bool| if applies { weight } else { 0.0 };
        let quality =
            artifact_share.filter(|_| 2.0 * seconds.worn() >= seconds.total()).map(|share| {
                100.0
                    - weights.artifacts * share
                    - taken(weights.movement, movement == Some(Level::Vigorous))
                    - taken(weights.temperature, temperature_changing == Some(true))
            });
        let measures = tally.measures(&analysis.settings);
        let disturbed_s = seconds.flagged() + seconds[State::PoorContact];
        let status = [
            (Status::Gap, seconds[State::Gap] >= grid::WINDOW_S.min(seconds.total())),
            (Status::Repeated, seconds[State::Repeated] > 0.0),
            (Status::OffSkin, seconds[State::OffSkin] > 0.0),
            (Status::Low, is_low(windows)),
            (Status::Flat, seconds[State::Flat] > 0.0 || is_flat(&analysis.eda, windows)),
            (Status::ManyArtifacts, disturbed_s > 0.0 && 3.0 * disturbed_s >= seconds.worn()),
            (Status::Noisy, tally.is_noisy()),
            (Status::TooLittleClean, measures.level_us.is_none() && seconds.worn() > 0.0),
            (Status::NoVerdict, !judged && seconds.worn() > 0.0),
            (Status::NoMovement, movement.is_none()),
            (Status::NoTemperature, temperature_changing.is_none()),
        ];
        Self {
            span_s,
            quality,
            artifact_share,
            movement,
            temperature_changing,
            status: status
                .into_iter()
                .filter_map(|(status, holds)| holds.then_some(status))
                .collect(),
            seconds,
            measures,
        }
    }
}

/// Whether most of the unflagged windows hold one value, which on a coarse sensor may be calm skin.
pub(crate) fn is_flat(eda: &[f64], windows: &[Window]) -> bool {
    let clean = || windows.iter().filter(|it| matches!(it.state, State::Clean | State::Flat));
    let is_constant = |window: &&Window| {
        let samples = &eda[grid::samples_within(&window.span_s, eda.len())];
        samples.iter().all(|value| *value == samples[0])
    };
    2 * clean().filter(is_constant).count() > clean().count()
}

/// Judged on the worn time, or on the rest when the device was never worn.
pub(crate) fn is_low(windows: &[Window]) -> bool {
    let worn = windows.iter().filter(|window| window.state.is_worn());
    stats::median(worn.filter_map(|window| window.level_us))
        .or_else(|| stats::median(windows.iter().filter_map(|window| window.level_us)))
        .is_some_and(|level_us| level_us < wear::LOW_US)
}
