//! The lines of JSON. Those for windows and quality are rows of the tables of `frisson eda`.

use frisson_eda::live::{Alert, Update};
use frisson_signal::ClockTime;
use frisson_table::{Row, Table};
use serde::Serialize;

use crate::eda::tables;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    participant: &'a str,
    #[serde(flatten)]
    row: Row<'a>,
}

/// What a participant's input amounted to.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counts {
    pub samples: usize,
    pub missing: usize,
    pub discarded: usize,
}

pub(super) fn of_update(participant: &str, update: Update, start: Option<&ClockTime>) -> String {
    match update {
        Update::Window(window) => line("window", participant, &tables::windows(&[window], start)),
        Update::Quality(period) => {
            line("quality", participant, &tables::quality(&[*period], start))
        }
        Update::Alert(time_s, alert) => line("alert", participant, &alert_row(time_s, alert)),
    }
}

pub(super) fn of_end(participant: &str, counts: Counts) -> String {
    let row = Table::new("end", "The end of a participant's input")
        .count("samples", "The samples that held a number", [counts.samples])
        .count("missing", "Those that were dropped, or held no number", [counts.missing])
        .count("discarded", "Those that came twice or too late", [counts.discarded]);
    line("end", participant, &row)
}

fn alert_row(time_s: f64, alert: Option<Alert>) -> Table {
    let message = alert.map(Alert::words).map(|(title, advice)| format!("{title}. {advice}"));
    Table::new("alert", "A change of alert")
        .number("time_s", "From when it stands", [time_s])
        .text("alert", "Its name; empty when all is well again", [alert.map_or("", Into::into)])
        .text("message", "What is wrong, and what to do", [message.unwrap_or_default()])
}

fn line(kind: &'static str, participant: &str, table: &Table) -> String {
    let row = table.each_row().next().expect("it has one row");
    serde_json::to_string(&Line { kind, participant, row }).expect("its keys are text")
}
