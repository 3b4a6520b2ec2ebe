//! iMotions exports: details on `#` lines, then one table in which the rows of all sensors mix.

use std::path::Path;

use frisson_signal::{ClockTime, Recording, parse_time_zone};

use crate::{
    Error, ReadOptions,
    format::{Format, Probe},
    names::alike,
    table::{
        Table,
        layout::{Heading, Layout, Role},
        number::Notation,
        row::Row,
        signals,
        time_column::Scale,
    },
    text,
};

/// Columns that name what the respondent was shown.
const STIMULUS: &[&str] = &["SourceStimuliName", "StimulusName"];
const TIME: &str = "Timestamp";
const MARKERS: &[&str] = &["MarkerName", "MarkerText", "LiveMarker"];

pub(super) struct Imotions;

impl Format for Imotions {
    fn name(&self) -> &'static str {
        "imotions"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let details = || {
            text::lines(probe.text())
                .map(|line| line.trim_start_matches('"'))
                .filter(|line| line.starts_with('#'))
        };
        details().any(|line| line.starts_with("#Study") || line.contains("iMotions"))
            && details().any(|line| {
                line.contains("Respondent")
                    || line.contains("iMotions")
                    || line.starts_with("#Name")
            })
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let table = Table::of_signals(path, options)?;
        let head = table.head();
        let is_timed = |row: &&Row| !row.is_comment() && row.cells().any(|name| alike(name, TIME));
        let header = head.iter().find(is_timed);
        let header = header.ok_or_else(|| Error::damaged("it has no Timestamp column"))?;
        let detail = |label: &str| head.iter().find(|row| row.cell(0).eq_ignore_ascii_case(label));
        let mut headings = Heading::all(header);
        if let Some(units) = detail("#Unit") {
            // The label takes the place of the first column, which numbers the rows.
            headings
                .iter_mut()
                .zip(units.cells())
                .skip(1)
                .for_each(|(heading, unit)| heading.unit = unit.to_owned());
        }
        let mut layout = Layout::above(headings, head, header.line);
        layout.is_interleaved = true;
        // Each sensor has a clock of its own too, but only this one is shared with the stimuli.
        if let Some(index) = layout.columns.iter().position(|column| alike(&column.name, TIME)) {
            layout.time = Some((index, Scale::Seconds(1e-3)));
        }
        for column in &mut layout.columns {
            let is_among = |names: &[&str]| names.iter().any(|name| alike(name, &column.name));
            if is_among(STIMULUS) {
                column.role = Role::State;
            } else if is_among(MARKERS) {
                column.role = Role::Marker;
            } else if column.role == Role::Marker {
                column.role = Role::Ignored;
            }
        }
        let first_ms = head
            .iter()
            .find(|row| row.line > header.line)
            .zip(layout.time)
            .and_then(|(row, (index, _))| Notation::Both.parse(row.cell(index)).ok())
            .filter(|first_ms| first_ms.is_finite());
        let start = detail("#Recording time")
            .and_then(start)
            .and_then(|start| start.after(first_ms.unwrap_or(0.0) / 1e3));
        let recording = signals::read(table, &layout, options)?;
        Ok(Recording { start: recording.start.or(start), ..recording })
    }
}

/// Reads `Date: …,Time: 14:07:03.622 +02:00,Unix time: 1503749223`. The date's order follows the
/// computer's language, so it is not used.
fn start(row: &Row) -> Option<ClockTime> {
    let field = |label: &str| row.cells().find_map(|cell| cell.strip_prefix(label)).map(str::trim);
    let unix_s: f64 = field("Unix time:")?.parse().ok()?;
    let (time, offset) = field("Time:").and_then(|time| time.split_once(' ')).unwrap_or_default();
    let fraction_s =
        time.find('.').and_then(|point| time[point..].parse().ok()).unwrap_or(unix_s.fract());
    let instant = ClockTime::from_unix_seconds(unix_s.floor() + fraction_s)?;
    parse_time_zone(offset).and_then(|zone| instant.in_zone(&zone)).ok().or(Some(instant))
}
