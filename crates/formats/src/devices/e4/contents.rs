//! What a session's files hold.
//!
//! A sensor's has its start on the first row, its rate on the second, and then its samples.

use std::io::Read;

use frisson_signal::{Channel, ChannelKind, ClockTime, Event, Rate, Recording, Signal, Unit};

use super::session::Sensor;
use crate::{
    Error, ReadOptions, limits,
    table::{
        columns::{self, Numbers, Timing, Wanted},
        moment::{self, Moment},
        number::is_missing,
        row::Row,
        rows::Rows,
    },
};

const COUNTS_PER_G: f64 = 64.0;
const FASTEST_HZ: f64 = 64.0;
/// How much longer than the others a sensor may run.
const LAG_S: f64 = 60.0;
/// The sensors of one session start within seconds of each other.
const SAME_SESSION_S: f64 = 600.0;

/// The rows that hold the start and the rate, below any title.
fn header(head: &[Row]) -> Option<(&Row, &Row)> {
    let first =
        head.iter().position(|row| row.cell(0).starts_with(|c: char| c.is_ascii_digit()))?;
    // If the first number is no time, it is the rate, and the start above it has been spoiled.
    let start = if Moment::is_one(head[first].cell(0)) { first } else { first.saturating_sub(1) };
    Some((&head[start], head.get(start + 1)?))
}

pub(super) fn has_header(head: &[Row]) -> bool {
    header(head).is_some_and(|(start, rate)| {
        let is_uniform = |row: &Row| row.cells().take(row.width()).all(|cell| cell == row.cell(0));
        let hz = rate.cell(0).replace(',', ".").parse::<f64>();
        Moment::is_one(start.cell(0))
            && hz.is_ok_and(|hz| [1.0, 4.0, 32.0, 64.0].contains(&hz))
            && is_uniform(start)
            && is_uniform(rate)
    })
}

pub(super) fn add_sensor(
    recording: &mut Recording,
    sensor: &Sensor,
    bytes: impl Read,
    options: &ReadOptions,
) -> Result<(), Error> {
    let file = sensor.file.to_uppercase();
    let (mut rows, head) = Rows::new(bytes, options)?;
    let (start, rate_row) = match header(&head) {
        Some(header) => header,
        None if head.is_empty() && sensor.kind != ChannelKind::Eda => {
            recording.notes.push(format!("The {file} file is empty."));
            return Ok(());
        }
        None => {
            return Err(Error::invalid(
                "lacks the two rows that give an E4's start time and rate; export it again",
            ));
        }
    };
    let start = Moment::parse_dated(start.cell(0), options.date_order)
        .map_err(|error| error.at_line(start.line))?;
    let rate = rows.notation.parse(rate_row.cell(0)).ok().and_then(|hz| Rate::new(hz).ok());
    let rate = rate.ok_or_else(|| {
        Error::invalid("should hold the sampling rate, such as 4; export the file again")
            .at_line(rate_row.line)
    })?;
    let offset_s = recording.start.get_or_insert(start.clone()).seconds_until(&start);
    let Some(offset_s) = offset_s.filter(|offset_s| offset_s.abs() <= SAME_SESSION_S) else {
        recording
            .notes
            .push(format!("The {file} file starts at another time, {start}, and is left out."));
        return Ok(());
    };

    rows.skip_through(rate_row.line)?;
    let mut axes: Vec<Numbers> =
        sensor.channels.iter().map(|_| Numbers::new(sensor.kind)).collect();
    // The sensors before it tell its length, which spares growing and copying its samples.
    let likely = rate.hz().min(FASTEST_HZ) * (recording.duration_s() + LAG_S);
    for axis in &mut axes {
        columns::reserve(&mut axis.samples, limits::SAMPLES.min(likely as usize))?;
    }
    let mut wanted: Vec<Wanted> = (axes.iter_mut().zip(sensor.channels).enumerate())
        .map(|(index, (sink, name))| Wanted { index, name, sink })
        .collect();
    let notes = columns::load(rows, wanted.len(), &mut wanted, Timing::Counted)?;
    recording.notes.extend(notes.into_iter().map(|note| format!("{file}: {note}")));
    for (Numbers { mut samples, .. }, name) in axes.into_iter().zip(sensor.channels) {
        if sensor.kind == ChannelKind::Acceleration {
            samples.map_in_place(|counts| counts / COUNTS_PER_G);
        }
        let signal = Signal { samples, rate, unit: Unit::from_label(sensor.unit), offset_s };
        recording.channels.push(Channel { name: (*name).to_owned(), kind: sensor.kind, signal });
    }
    Ok(())
}

/// Adds the presses of the button. A second column, which some users add, labels them.
pub(super) fn add_tags(
    recording: &mut Recording,
    bytes: impl Read,
    options: &ReadOptions,
) -> Result<(), Error> {
    let (mut rows, head) = Rows::new(bytes, options)?;
    let order =
        options.date_order.or_else(|| moment::date_order(head.iter().map(|row| row.cell(0))));
    let mut row = Row::default();
    while rows.read(&mut row)? {
        let is_heading = recording.events.is_empty()
            && !row.cell(0).contains(char::is_numeric)
            && !is_missing(row.cell(0));
        if row.width() == 0 || row.is_aside() || is_heading {
            continue;
        }
        let pressed =
            Moment::parse_dated(row.cell(0), order).map_err(|error| error.at_line(row.line))?;
        let since = |start: &ClockTime| start.seconds_until(&pressed);
        let onset_s = recording.start.as_ref().and_then(since).ok_or_else(|| {
            Error::ambiguous(
                "only one of this tag and the session's start has a time zone; write them alike",
            )
            .at_line(row.line)
        })?;
        recording.events.push(Event { onset_s, duration_s: 0.0, label: row.cell(1).to_owned() });
        limits::check(recording.events.len(), limits::EVENTS, "tags")?;
    }
    Ok(())
}
