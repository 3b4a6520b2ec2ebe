//! The tables of an event-locked analysis.

mod averages;
mod scores;
mod trials;

use std::collections::{BTreeMap, HashSet};

use frisson_events::{Exclusion, Flag, Measurement, Sensor, Study, Trial, is_named};
use frisson_table::{Table, Values};

pub(super) use self::{
    averages::{anova, averages, slices},
    scores::Means,
    trials::{features, trials},
};

const RECORDING: &str = "The recording's name";
const PARTICIPANT: &str = "The manifest's participant, or else the recording";
const CHANNEL: &str = "The channel; eda is the skin conductance";
const CLASS: &str = "The condition";

fn channel_name(study: &Study, channel: usize) -> String {
    study.channels()[channel].name.clone()
}

/// Adds the columns that say which trial a row is about.
pub(crate) fn identified<'a>(
    table: Table,
    trials: impl Iterator<Item = &'a Trial> + Clone,
) -> Table {
    table
        .text("recording", RECORDING, trials.clone().map(|it| it.recording.clone()))
        .text("participant", PARTICIPANT, trials.clone().map(|it| it.participant.clone()))
        .number("onset_s", "The event's time in the recording", trials.map(|it| it.marker.onset_s))
}

/// Adds the columns of the user's events tables and manifest, where their names are free.
pub(crate) fn with_own_columns<'a>(
    mut table: Table,
    trials: impl Iterator<Item = &'a Trial> + Clone,
) -> Table {
    let mut seen = HashSet::new();
    let names = trials.clone().flat_map(|trial| &trial.marker.columns).map(|(name, _)| name);
    for name in names.filter(|name| seen.insert(*name)) {
        if !table.columns().iter().any(|column| is_named(&column.name, name)) {
            let cells =
                Vec::from_iter(trials.clone().map(|it| it.marker.cell(name).ok().flatten()));
            table = table.column(name.clone(), "From the events or the manifest", typed(&cells));
        }
    }
    table
}

/// Numbers where every cell is written as one would be, so that a code such as `007` stays text.
fn typed(cells: &[Option<&str>]) -> Values {
    fn all<T: std::str::FromStr>(
        cells: &[Option<&str>],
        is_faithful: fn(&T, &str) -> bool,
    ) -> Option<Vec<Option<T>>> {
        let parse = |cell: &str| cell.parse().ok().filter(|number| is_faithful(number, cell));
        cells.iter().map(|cell| cell.map_or(Some(None), |cell| parse(cell).map(Some))).collect()
    }
    let is_decimal = |number: &f64, cell: &str| {
        number.is_finite()
            && [format!("{number}"), format!("{number:?}")].iter().any(|it| it == cell)
    };
    if let Some(whole) = all::<i64>(cells, |number, cell| number.to_string() == cell) {
        Values::Integer(whole)
    } else if let Some(numbers) = all(cells, is_decimal) {
        Values::Number(numbers.into_iter().map(|it| it.unwrap_or(f64::NAN)).collect())
    } else {
        Values::Text(cells.iter().map(|cell| cell.unwrap_or_default().to_owned().into()).collect())
    }
}

pub(super) fn channels(study: &Study) -> Table {
    let sensors = || study.sensors.iter();
    let count = |test: fn(&Measurement) -> bool| {
        sensors().map(move |Sensor { trials, channel, .. }| {
            study.trials[trials.clone()]
                .iter()
                .filter(|it| test(&it.measurements[*channel]))
                .count()
        })
    };
    Table::new("channels", "One channel of one recording")
        .text("recording", RECORDING, sensors().map(|it| it.recording.clone()))
        .text("participant", PARTICIPANT, sensors().map(|it| it.participant.clone()))
        .text("channel", CHANNEL, sensors().map(|it| channel_name(study, it.channel)))
        .text("treatment", "How it was prepared", sensors().map(|it| it.treatment.to_string()))
        .text("unit", "The unit of its scores", sensors().map(|it| it.unit.to_string()))
        .number("rate_hz", "Its sampling rate", sensors().map(|it| it.rate.hz()))
        .number(
            "sd",
            "What its averages and features are divided by",
            sensors().map(|it| it.deviation),
        )
        .count("trials", "Its trials", count(|_| true))
        .count("usable", "Those that were measured", count(|it| it.epoch.is_ok()))
        .count("artifact", "Those with an artifact", count(|it| it.flags.contains(&Flag::Artifact)))
        .count(
            "loose_sensor",
            "Those with a loose sensor",
            count(|it| it.flags.contains(&Flag::LooseSensor)),
        )
}

pub(super) fn exclusions(study: &Study, counts: &BTreeMap<Exclusion, usize>) -> Table {
    let channel = |it: &Exclusion| it.channel.map(|at| channel_name(study, at)).unwrap_or_default();
    Table::new("exclusions", "Events of one recording that are left out for one reason")
        .text("recording", RECORDING, counts.keys().map(|it| it.recording.clone()))
        .text("participant", PARTICIPANT, counts.keys().map(|it| it.participant.clone()))
        .text(
            "channel",
            "The channel at fault; empty for the whole event",
            counts.keys().map(channel),
        )
        .text("reason", "The reason's name", counts.keys().map(|it| it.reason.to_string()))
        .count("events", "How many", counts.values().copied())
        .text("explanation", "What it means", counts.keys().map(|it| it.reason.explanation()))
}
