//! Columns that several tables share, each defined once.

use std::{fmt::Display, ops::Range};

use frisson_eda::{
    measures::Measures,
    state::{Seconds, State},
};
use frisson_formats::Source;
use frisson_signal::ClockTime;
use frisson_table::{Table, Text};

pub const ARTIFACT_SHARE: &str = "The share of the worn time that is flagged, repaired or not";
pub const STATUS: &str = "`ok`, or any of `gap`, `repeated`, `off_skin`, `low`, `flat`, \
                          `many_artifacts`, `noisy`, `too_little_clean`, `no_verdict`, \
                          `no_movement` and `no_temperature`, joined by semicolons";

/// How much of the measures a table shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Basic,
    Full,
}

/// A measure as a column.
pub struct Measure {
    pub name: &'static str,
    description: &'static str,
    pub value: fn(&Measures) -> Option<f64>,
    detail: Detail,
    /// Whether it is a size of arousal, which people differ in and transforms correct.
    pub scales: bool,
}

impl Measure {
    const fn basic(
        name: &'static str,
        description: &'static str,
        value: fn(&Measures) -> Option<f64>,
    ) -> Self {
        Self { name, description, value, detail: Detail::Basic, scales: false }
    }

    const fn full(self) -> Self {
        Self { detail: Detail::Full, ..self }
    }

    const fn scaling(self) -> Self {
        Self { scales: true, ..self }
    }
}

pub const MEASURES: [Measure; 15] = [
    Measure::basic("level_uS", "Mean tonic level", |m| m.level_us).scaling(),
    Measure::basic("responses_per_min", "Responses per measured minute; empty when noise hides those of the threshold's size for most of that time", |m| m.responses_per_min)
        .scaling(),
    Measure::basic("amplitude_uS", "Mean amplitude of the responses", |m| m.amplitude_us).scaling(),
    Measure::basic("rise_s", "Their mean rise time", |m| m.rise_s),
    Measure::basic("half_recovery_s", "Their mean half recovery time", |m| m.half_recovery_s),
    Measure::basic("area_uS_s", "Their mean area", |m| m.area_us_s).scaling(),
    Measure::basic("raw_level_uS", "Mean conductance, after any repair", |m| m.raw_level_us).scaling(),
    Measure::basic("slope_uS_per_min", "Least-squares slope of the tonic level", |m| {
        m.slope_us_per_min
    }),
    Measure::basic("driver_uS_per_min", "Integral of the driver, per measured minute", |m| {
        m.driver_per_min
    })
    .scaling(),
    Measure::basic(
        "trough_to_peak_per_min",
        "Responses per measured minute, scored on the signal itself with no decomposition",
        |m| m.trough_to_peak_per_min,
    )
    .full()
    .scaling(),
    Measure::basic("trough_to_peak_uS", "Their mean amplitude", |m| m.trough_to_peak_us)
        .full()
        .scaling(),
    Measure::basic(
        "edasymp_uS2",
        "EDASymp, the power from 0.045 to 0.25 Hz; it needs 64 s of unbroken measured time",
        |m| m.sympathetic_us2,
    )
    .full()
    .scaling(),
    Measure::basic("edasymp_share", "EDASymp over the total power", |m| m.sympathetic_share).full(),
    Measure::basic("movement_mg", "Mean movement (ENMO) in measured time", |m| m.enmo_mg),
    Measure::basic("temperature_C", "Mean skin temperature in measured time", |m| m.temperature_c),
];

pub fn measures(table: Table, rows: &[Measures], detail: Detail) -> Table {
    let table = table.count(
        "responses",
        "Responses that begin in measured time; this and the measures after it are empty when there \
         is too little of it",
        rows.iter().map(|row| row.responses),
    );
    MEASURES.iter().filter(|measure| measure.detail <= detail).fold(table, |table, measure| {
        table.number(measure.name, measure.description, rows.iter().map(measure.value))
    })
}

pub fn spans(table: Table, spans_s: impl Iterator<Item = Range<f64>> + Clone) -> Table {
    table.number("start_s", "When it starts", spans_s.clone().map(|span| span.start)).number(
        "end_s",
        "When it ends",
        spans_s.map(|span| span.end),
    )
}

pub fn clock(table: Table, times: impl Iterator<Item = Option<ClockTime>>) -> Table {
    table.text("time", "Its start by the clock, in ISO 8601, where known", times.map(text))
}

pub fn measured_time(table: Table, rows: impl Iterator<Item = Option<Seconds>> + Clone) -> Table {
    let each = |value: fn(Seconds) -> f64| rows.clone().map(move |seconds| seconds.map(value));
    table
        .number("clean_s", "Usable time in no flagged window", each(|it| it[State::Clean]))
        .number(
            "clean_share",
            "Its share of all the time; in a participant's `all` row, of the time that was recorded",
            each(|it| it.share(State::Clean)),
        )
        .number(
            "repaired_s",
            "The time in flagged windows that was recovered",
            each(|it| it[State::Repaired]),
        )
        .number(
            "measured_s",
            "The time that the measures rest on: `clean_s` and `repaired_s`",
            each(|it| it.measured()),
        )
}

pub fn lost_time(table: Table, rows: impl Iterator<Item = Option<Seconds>> + Clone) -> Table {
    let each = |value: fn(Seconds) -> f64| rows.clone().map(move |seconds| seconds.map(value));
    table
        .number(
            "duration_s",
            "All the time: the sum of `clean_s` and the next six",
            each(|it| it.total()),
        )
        .number("gap_s", "Time with no signal", each(|it| it[State::Gap]))
        .number("off_skin_s", "Time when the device was not worn", each(|it| it[State::OffSkin]))
        .number("repeated_s", "Time that copies earlier data", each(|it| it[State::Repeated]))
        .number("artifact_s", "Time in flagged windows, repaired or not", each(|it| it.flagged()))
        .number(
            "flat_s",
            "Time when the sensor was frozen, saturated or at its floor",
            each(|it| it[State::Flat]),
        )
        .number(
            "poor_contact_s",
            "Time in no flagged window that the contact made useless",
            each(|it| it[State::PoorContact]),
        )
}

pub fn noisy_time(table: Table, rows: impl Iterator<Item = Option<f64>>) -> Table {
    let description = "The measured time in which noise hides responses of the threshold's size";
    table.number("noisy_s", description, rows)
}

/// Adds the manifests' own columns, for rows that each draw on some recordings.
///
/// Differing values are joined by semicolons, and a name that is taken gets a prefix.
pub fn carried(mut table: Table, all: &[Source], rows: &[Vec<&Source>]) -> Table {
    let names = all.iter().flat_map(|source| &source.columns).map(|(name, _)| name.as_str());
    for name in distinct(names).into_iter().filter(|name| *name != "participant") {
        let cells =
            rows.iter().map(|row| joined(row.iter().filter_map(|source| source.column(name))));
        let mut header = name.to_owned();
        while table.columns().iter().any(|column| column.name == header) {
            header.insert_str(0, "manifest_");
        }
        table = table.text(header, "From the manifest", cells);
    }
    table
}

/// The distinct texts, joined by semicolons.
pub fn joined<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    distinct(texts.filter(|text| !text.is_empty())).join(";")
}

/// In order of first appearance.
pub fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    texts.filter(|text| seen.insert(*text)).collect()
}

/// An enum's name, or an empty cell.
pub fn word(value: Option<impl Into<&'static str>>) -> &'static str {
    value.map_or("", Into::into)
}

/// Anything printable, or an empty cell.
pub fn text(value: Option<impl Display>) -> Text {
    value.map_or(Text::Borrowed(""), |value| value.to_string().into())
}
