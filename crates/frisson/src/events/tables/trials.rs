//! The tables with a row for each trial and channel.

use std::collections::HashMap;

use frisson_eda::responses::Response;
use frisson_events::{Epoch, Flag, Measurement, Reason, Study, Treatment, Trial, features};
use frisson_table::Table;

use super::{CHANNEL, CLASS, channel_name, identified, scores::SCORES, with_own_columns};

/// One channel of one trial.
#[derive(Clone, Copy)]
struct Cell<'a> {
    trial: &'a Trial,
    channel: usize,
    measurement: &'a Measurement,
}

impl<'a> Cell<'a> {
    fn all(trials: impl Iterator<Item = &'a Trial> + Clone) -> impl Iterator<Item = Self> + Clone {
        trials.flat_map(|trial| {
            let cell = move |(channel, measurement)| Self { trial, channel, measurement };
            trial.measurements.iter().enumerate().map(cell)
        })
    }

    fn epoch(self) -> Option<&'a Epoch> {
        self.measurement.epoch.as_ref().ok()
    }

    fn table(name: &'static str, row: &'static str, study: &Study, cells: &[Self]) -> Table {
        let class = |cell: &Self| cell.trial.class.map(|class| study.classes()[class].clone());
        identified(Table::new(name, row), cells.iter().map(|cell| cell.trial))
            .text("class", CLASS, cells.iter().map(|cell| class(cell).unwrap_or_default()))
            .text("channel", CHANNEL, cells.iter().map(|cell| channel_name(study, cell.channel)))
    }
}

pub fn trials(study: &Study, left_out: &[(&Trial, Option<usize>, Reason)]) -> Table {
    let key = |trial: &Trial, channel| (std::ptr::from_ref(trial), channel);
    let reasons: HashMap<_, _> = left_out.iter().map(|&(it, at, why)| (key(it, at), why)).collect();
    let cells: Vec<Cell> = Cell::all(study.trials.iter()).collect();
    let reasons = cells.iter().map(|cell| reasons.get(&key(cell.trial, Some(cell.channel))));
    let scores =
        || cells.iter().map(|cell| cell.epoch().map(|epoch| epoch.scores).unwrap_or_default());
    let response = |part: fn(Response) -> Option<f64>| scores().map(move |it| part(it.response?));
    let flagged = |any_of: &'static [Flag]| {
        cells.iter().map(move |cell| {
            let is_screened = study.channels()[cell.channel].treatment
                == Some(Treatment::Conductance)
                && cell.measurement.epoch != Err(Reason::MissingChannel);
            is_screened.then(|| cell.measurement.flags.iter().any(|flag| any_of.contains(flag)))
        })
    };
    let mut table = Cell::table("trials", "One channel of one trial", study, &cells)
        .flag("included", "Whether it is in the averages", reasons.clone().map(|it| it.is_none()))
        .text(
            "reason",
            "Why it is not",
            reasons.map(|it| it.map(Reason::to_string).unwrap_or_default()),
        )
        .flag(
            "artifact",
            "Whether the detector flagged its conductance",
            flagged(&[Flag::Artifact, Flag::Repaired]),
        )
        .flag("repaired", "Whether any of what it flagged was repaired", flagged(&[Flag::Repaired]))
        .flag(
            "loose_sensor",
            "Whether the electrodes read almost nothing",
            flagged(&[Flag::LooseSensor]),
        )
        .flag(
            "non_responder",
            "Whether its participant never responds",
            flagged(&[Flag::NonResponder]),
        )
        .number(
            "baseline",
            "The mean before the event, in the channel's unit",
            scores().map(|it| it.baseline),
        );
    for (name, meaning, score) in SCORES {
        table = table.number(name, meaning, scores().map(|scores| score(&scores)));
    }
    let table = table
        .flag(
            "responded",
            "Whether a response began in the latency window; empty where none could have been seen",
            scores().map(|it| it.responded),
        )
        .number("rise_s", "From the response's onset to its peak", response(|it| Some(it.rise_s)))
        .number(
            "half_recovery_s",
            "From its peak to half its height",
            response(|it| it.half_recovery_s),
        );
    with_own_columns(table, cells.iter().map(|cell| cell.trial))
}

pub fn features(study: &Study) -> Table {
    let measured = |cell| Some((cell, features::values(&Cell::epoch(cell)?.slices, &study.window)));
    let (cells, rows): (Vec<Cell>, Vec<_>) =
        Cell::all(study.trials.iter()).filter_map(measured).unzip();
    let table = Cell::table("features", "One usable channel of one trial", study, &cells);
    features::names(&study.window).into_iter().enumerate().fold(table, |table, (index, name)| {
        table.number(name.clone(), features::describe(&name), rows.iter().map(|row| row[index]))
    })
}
