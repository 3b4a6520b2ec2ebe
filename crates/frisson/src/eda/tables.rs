//! The tables of one recording.

use frisson_eda::{
    Analysis, Error, Window,
    decompose::Decomposition,
    grid, paper,
    quality::{Period, Status},
    responses::Response,
    simulate::Artifact,
    state::State,
};
use frisson_signal::ClockTime;
use frisson_table::Table;

use super::columns::{self, Detail};

/// A row for every 5 s.
pub fn windows(windows: &[Window], start: Option<&ClockTime>) -> Table {
    let windows = || windows.iter();
    let verdicts = || windows().map(|window| window.verdict);
    let table = columns::spans(Table::new("windows", "5 s"), windows().map(|w| w.span_s.clone()))
        .flag(
            "artifact",
            "Whether the signal's shape is an artifact; empty where there is no verdict",
            verdicts().map(|verdict| verdict.map(|verdict| verdict.artifact)),
        )
        .number(
            "probability",
            "The detector's probability of an artifact",
            verdicts().map(|verdict| verdict?.probability),
        )
        .text(
            "kind",
            "The guideline that best explains an artifact",
            verdicts().map(|verdict| columns::word(verdict.and_then(|verdict| verdict.kind))),
        )
        .text(
            "state",
            "Before any repair: `clean`, `gap`, `repeated`, `off_skin`, `flat` or `artifact`",
            windows().map(|window| <&str>::from(window.state)),
        )
        .flag(
            "labelled",
            "Whether a person's label, not the detector, settled `artifact`",
            windows().map(|window| window.labelled),
        );
    with_clock(table, start, windows().map(|window| window.span_s.start))
}

/// A row for every quality period.
pub fn quality(periods: &[Period], start: Option<&ClockTime>) -> Table {
    let periods = || periods.iter();
    let table = Table::new("quality", "A quality period, 5 min by default");
    let table = columns::spans(table, periods().map(|period| period.span_s.clone()))
        .number(
            "quality",
            "The quality index, 0 to 100; empty unless the device was worn for half the period",
            periods().map(|period| period.quality),
        )
        .number("artifact_share", columns::ARTIFACT_SHARE, periods().map(|p| p.artifact_share))
        .text(
            "movement",
            "`sustained_inactive`, `inactive`, `light` or `vigorous`",
            periods().map(|period| columns::word(period.movement)),
        )
        .flag(
            "temperature_changing",
            "Whether skin temperature changed faster than 0.004 °C/s",
            periods().map(|period| period.temperature_changing),
        )
        .text("status", columns::STATUS, periods().map(|period| Status::join(&period.status)));
    let table = columns::measured_time(table, periods().map(|period| Some(period.seconds)));
    let measures: Vec<_> = periods().map(|period| period.measures).collect();
    let table = columns::measures(table, &measures, Detail::Basic);
    with_clock(table, start, periods().map(|period| period.span_s.start))
}

/// A row for every response.
pub fn responses(analysis: &Analysis) -> Table {
    let each = || analysis.responses.iter();
    let table = scored_responses(&analysis.responses)
        .flag(
            "clean",
            "Whether it rises in measured time and so enters the measures; always 1 by default",
            each().map(|response| analysis.is_measured(response)),
        )
        .number(
            "probability",
            "That it is a response; empty in the paper's recipe",
            each().map(|response| response.probability),
        )
        .flag(
            "repaired",
            "Whether its rise touches a flagged window that was repaired",
            each().map(|response| analysis.is_repaired(response)),
        );
    with_clock(table, analysis.start.as_ref(), each().map(|response| response.onset_s))
}

/// The scores of some responses, with nothing that needs their recording.
pub fn scored_responses(responses: &[Response]) -> Table {
    let each = || responses.iter();
    Table::new("responses", "A skin conductance response")
        .number("onset_s", "When it starts to rise", each().map(|response| response.onset_s))
        .number("peak_s", "When it is highest", each().map(|response| response.peak_s))
        .number("amplitude_uS", "Its height", each().map(|response| response.amplitude_us))
        .number("rise_s", "From onset to peak", each().map(|response| response.rise_s))
        .number(
            "half_recovery_s",
            "From the peak until half of the amplitude is left",
            each().map(|response| response.half_recovery_s),
        )
        .number("width_s", "Its width at half height", each().map(|response| response.width_s))
        .number("area_uS_s", "Amplitude times width", each().map(|response| response.area_us_s))
        .text(
            "unrecovered",
            "Why the last three are empty: `overlapped`, `cut_off` or `sustained`",
            each().map(|response| columns::word(response.unrecovered)),
        )
}

/// A row for every artifact that a simulation planted.
pub fn simulated_artifacts(artifacts: &[Artifact]) -> Table {
    let table = Table::new("artifacts", "A simulated artifact");
    columns::spans(table, artifacts.iter().map(|artifact| artifact.span_s.clone())).text(
        "kind",
        "The guideline that it breaks",
        artifacts.iter().map(|a| <&str>::from(a.kind)),
    )
}

/// A row for every sample of the analysis.
pub fn signal(analysis: &Analysis) -> Table {
    let Decomposition { tonic, phasic, driver } = &analysis.parts;
    let samples = 0..analysis.eda.len();
    let verdict = |sample: usize| analysis.windows[sample / grid::WINDOW_SAMPLES].verdict;
    Table::new("signal", "A sample at 4 Hz")
        .number("time_s", "When it was taken", samples.clone().map(|n| grid::RATE.seconds(n)))
        .number("eda_uS", "Skin conductance as recorded", analysis.eda.iter().copied())
        .number("tonic_uS", "Its slow part; empty in time that is left out", tonic.iter().copied())
        .number(
            "phasic_uS",
            "Its responses; empty in time that is left out",
            phasic.iter().copied(),
        )
        .number("driver", "The sudomotor drive behind them, in µS/s", driver.iter().copied())
        .flag(
            "artifact",
            "Whether its window is an artifact",
            samples.map(|sample| verdict(sample).map(|verdict| verdict.artifact)),
        )
        .flag(
            "clean",
            "Whether it enters the measures and is in no flagged window",
            analysis.states.iter().map(|state| *state == State::Clean),
        )
        .number(
            "repaired_uS",
            "The conductance that is measured; empty in time that is left out",
            analysis.repaired.iter().copied(),
        )
        .text(
            "state",
            "`clean`, `repaired`, or why it is left out: `gap`, `repeated`, `off_skin`, `flat`, \
             `artifact` or `poor_contact`",
            analysis.states.iter().map(<&str>::from),
        )
}

/// The 37 features of Gashi et al. (2020) for every window.
pub fn features(eda: &[f64]) -> Result<Table, Error> {
    let rows = paper::features(&paper::Signals::new(eda)?);
    let spans = (0..rows.len()).map(|window| grid::span_s(grid::window_samples(window, eda.len())));
    let table = columns::spans(Table::new("features", "5 s"), spans);
    let add =
        |table: Table, (column, &(name, description)): (usize, &(&'static str, &'static str))| {
            table.number(name, description, rows.iter().map(|row| row[column]))
        };
    Ok(paper::FEATURES.iter().enumerate().fold(table, add))
}

/// The column is there even without a clock, so that all recordings' tables stack.
fn with_clock(
    table: Table,
    start: Option<&ClockTime>,
    times_s: impl Iterator<Item = f64>,
) -> Table {
    columns::clock(table, times_s.map(|time_s| start?.after(time_s)))
}
