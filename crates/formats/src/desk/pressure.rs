//! A table of one device's readings: `time_s` and a column for each sensor.

use std::path::Path;

use frisson_desk::{Device, Log, Reading};

use super::step_back;
use crate::{
    Error, ReadOptions,
    error::listed,
    names::key,
    table::{
        Table,
        columns::{self, Sink, Timing, Wanted},
        number::Notation,
        row::Row,
        sheet::header_of,
    },
};

const TIME: &str = "time_s";

/// Adds a file's readings to the log that they belong to.
pub(super) fn add(log: &mut Log, path: &Path, options: &ReadOptions) -> Result<(), Error> {
    let mut known = Device::ALL.map(Device::sensors).concat();
    known.push(TIME);
    let columns = load(path, &known, options)?;
    let column =
        |name: &str| &columns[known.iter().position(|known| *known == name).unwrap_or_default()];
    let has = |device: &Device| device.sensors().iter().any(|sensor| column(sensor).is_some());
    let (Some(times), true) = (column(TIME), Device::ALL.iter().any(has)) else {
        let [keyboard, mouse] = Device::ALL.map(|device| listed(device.sensors()));
        return Err(Error::invalid(format!(
            "a table of pressure needs `{TIME}`, and {keyboard} or else {mouse}; rename its columns"
        )));
    };
    for device in Device::ALL.into_iter().filter(has) {
        let sensors = device.sensors().map(column);
        let reading = |(row, &time_s): (usize, &f64)| Reading {
            time_s,
            counts: sensors
                .map(|cells| cells.as_ref().map_or(f32::NAN, |cells| cells.0[row] as f32)),
        };
        let readings = times.0.iter().enumerate().filter(|(_, time)| time.is_finite()).map(reading);
        attach(log, device, readings.collect())?;
    }
    Ok(())
}

fn attach(log: &mut Log, device: Device, mut readings: Vec<Reading>) -> Result<(), Error> {
    if let Some(message) = readings.array_windows().find_map(|[a, b]| step_back(a.time_s, b.time_s))
    {
        return Err(Error::invalid(message));
    }
    readings.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    if let (Some(first), Some(last), Some(span)) = (readings.first(), readings.last(), log.span())
        && (first.time_s > span.end || last.time_s < span.start)
    {
        return Err(Error::invalid(format!(
            "its times run from {} to {} s, and the log's from {} to {:.3} s; put both on one clock",
            first.time_s, last.time_s, span.start, span.end
        )));
    }
    if !std::mem::replace(log.readings_mut(device), readings).is_empty() {
        return Err(Error::ambiguous(format!(
            "another file also gives this log's {device} pressure; move one of them away"
        )));
    }
    Ok(())
}

#[derive(Default)]
struct Cells(Vec<f64>);

impl Sink for Cells {
    fn push_text(&mut self, cell: &str, _: &Row, notation: Notation) -> Result<(), Error> {
        self.0.push(notation.parse(cell)?);
        Ok(())
    }

    fn push_numbers(&mut self, cells: &[f64]) {
        self.0.extend_from_slice(cells);
    }
}

/// For each known name, its column if the table has one.
fn load(path: &Path, known: &[&str], options: &ReadOptions) -> Result<Vec<Option<Cells>>, Error> {
    let mut found: Vec<Option<Cells>> = known.iter().map(|_| None).collect();
    match Table::open(path, options, |head| header_of(head, known).is_some())? {
        Table::Parquet(file) => file.load(&mut wanted(file.names(), known, &mut found)?)?,
        Table::Text { mut rows, head } => {
            let header = header_of(&head, known).unwrap_or(&head[0]);
            rows.skip_through(header.line)?;
            let mut wanted = wanted(header.cells(), known, &mut found)?;
            columns::load(*rows, header.width(), &mut wanted, Timing::Stamped)?;
        }
    }
    Ok(found)
}

fn wanted<'a, 'b>(
    names: impl Iterator<Item = &'b str>,
    known: &[&'a str],
    found: &'a mut [Option<Cells>],
) -> Result<Vec<Wanted<'a>>, Error> {
    let keys: Vec<String> = names.map(key).collect();
    let mut wanted = Vec::new();
    for (&name, cells) in known.iter().zip(found) {
        let mut places = (0..keys.len()).filter(|&index| keys[index] == key(name));
        match (places.next(), places.next()) {
            (Some(index), None) => {
                wanted.push(Wanted { index, name, sink: cells.insert(Cells::default()) })
            }
            (Some(_), Some(_)) => {
                return Err(Error::ambiguous(format!(
                    "has two columns called `{name}`; remove one"
                )));
            }
            (None, _) => {}
        }
    }
    Ok(wanted)
}
