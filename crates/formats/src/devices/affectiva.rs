//! Affectiva Q: some lines of details, the column names between bars, a rule, and the samples.

use std::path::Path;

use frisson_signal::{ChannelKind, ClockTime, Recording, Unit, parse_time_zone};

use crate::{
    Error, ReadOptions,
    format::{Format, Probe},
    table::{
        Table,
        header::rate_above,
        layout::{Heading, Layout, Role},
        moment::Moment,
        row::Row,
        signals,
    },
};

pub(super) struct Affectiva;

impl Format for Affectiva {
    fn name(&self) -> &'static str {
        "affectiva-q"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.text().contains("Log File Created by Q")
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let table = Table::of_signals(path, options)?;
        let head = table.head();
        let Some(rule) =
            head.iter().position(|row| row.cell(0).starts_with("-----")).filter(|rule| *rule > 0)
        else {
            return Err(Error::damaged("the line of dashes below the header is missing"));
        };
        let names = head[rule - 1].cells().flat_map(|cell| cell.split('|')).map(str::trim);
        let headings = names.filter(|name| !name.is_empty()).map(Heading::new).collect();
        let mut layout = Layout::above(headings, head, head[rule].line);
        layout.rate = rate_above(&head[..rule]);
        layout.time = None;
        for column in &mut layout.columns {
            if column.name.ends_with("-axis") {
                (column.role, column.unit) = (Role::Channel(ChannelKind::Acceleration), Unit::G);
            } else if column.name.ends_with("Celsius") {
                // The degree sign before it has often been mangled.
                column.name = "Celsius".to_owned();
                (column.role, column.unit) =
                    (Role::Channel(ChannelKind::Temperature), Unit::Celsius);
            }
        }
        let start = head[..rule]
            .iter()
            .find_map(|row| {
                start(row, options).map_err(|error| error.at_line(row.line)).transpose()
            })
            .transpose()?;
        Ok(Recording { start, ..signals::read(table, &layout, options)? })
    }
}

/// Reads a line like `Start Time: 2016-10-17 15:05:10 Offset:-05`.
fn start(row: &Row, options: &ReadOptions) -> Result<Option<ClockTime>, Error> {
    let Some(text) = row.cell(0).strip_prefix("Start Time:") else { return Ok(None) };
    let (time, offset) = text.split_once("Offset:").unwrap_or((text, ""));
    let wall = Moment::parse_dated(time.trim(), options.date_order)?;
    Ok(Some(match parse_time_zone(offset) {
        Ok(zone) => wall.in_zone(&zone)?,
        Err(_) => wall,
    }))
}
