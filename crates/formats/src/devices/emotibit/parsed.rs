//! The parser's output: a table for each tag, named `STEM_TAG.csv`.

use std::path::{Path, PathBuf};

use frisson_signal::{ChannelKind::Eda, ClockTime, Event, Recording};

use super::{SENSORS, Stream, add_channels, companions, event, wall_clock};
use crate::{
    Error, ReadOptions,
    error::within,
    format::{Format, Probe},
    limits,
    names::alike,
    paths::file_name,
    table::{
        columns::{self, Numbers, Timing, Wanted},
        row::Row,
        rows::Rows,
    },
    text,
};

pub(crate) struct Parsed;

impl Format for Parsed {
    fn name(&self) -> &'static str {
        "emotibit-parsed"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        Columns::find(probe.rows()).is_some()
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let name = file_name(path);
        let files =
            name.rsplit_once('_').map_or(Ok(Vec::new()), |(stem, _)| companions(path, stem))?;
        Ok(if files.iter().any(|file| file == path) { files } else { vec![path.to_owned()] })
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let mut streams = vec![Stream::default(); SENSORS.len()];
        let mut recording = Recording::default();
        for file in self
            .files(path)?
            .iter()
            .filter(|file| file_name(file).ends_with(".csv") || *file == path)
        {
            let read = || read_parsed(file, options, &mut streams, &mut recording.events);
            recording.notes.extend(within(file, read)?);
        }
        let zero_s = add_channels(&mut recording, streams)?;
        // Without a computer to set the clock by, the stamps count from when the device woke.
        recording.start = ClockTime::from_unix_seconds(zero_s).filter(|_| zero_s > 1e9);
        Ok(recording)
    }
}

/// Where a sensor's file has its time and its values.
struct Columns<'a> {
    header: &'a Row,
    time: usize,
    /// The seconds in a unit of that time.
    unit_s: f64,
    values: usize,
}

impl<'a> Columns<'a> {
    fn find(head: &'a [Row]) -> Option<Self> {
        head.iter().take(10).find_map(|header| {
            let column = |name: &str| header.cells().position(|own| alike(own, name));
            let own_clock = column("TypeTag").and(column("EmotiBitTimestamp"))?;
            let (time, unit_s) = (column("LocalTimestamp").or_else(|| column("EpochTimestamp")))
                .map_or((own_clock, 1e-3), |time| (time, 1.0));
            // They are headed with their tag.
            let values = header.cells().position(|name| name.len() == 2)?;
            Some(Self { header, time, unit_s, values })
        })
    }
}

fn read_parsed(
    path: &Path,
    options: &ReadOptions,
    streams: &mut [Stream],
    events: &mut Vec<Event>,
) -> Result<Vec<String>, Error> {
    let (mut rows, head) = Rows::new(text::open(path)?, options)?;
    let Some(columns) = Columns::find(&head) else { return Ok(Vec::new()) };
    let tag = columns.header.cell(columns.values).to_uppercase();
    rows.skip_through(columns.header.line)?;
    let kept = SENSORS.iter().position(|(own, kind, ..)| *own == tag && options.keeps(own, *kind));
    match kept {
        Some(sensor) => read_samples(rows, &columns, &mut streams[sensor]),
        None if tag == "UN" => read_notes(rows, &columns, events).map(|()| Vec::new()),
        None => Ok(Vec::new()),
    }
}

fn read_samples(rows: Rows, columns: &Columns, stream: &mut Stream) -> Result<Vec<String>, Error> {
    let Columns { header, time, unit_s, values: value } = *columns;
    let (mut times, mut values) = (Numbers::new(Eda), Numbers::new(Eda));
    let mut wanted = [
        Wanted { index: time, name: header.cell(time), sink: &mut times },
        Wanted { index: value, name: header.cell(value), sink: &mut values },
    ];
    let notes = columns::load(rows, header.width(), &mut wanted, Timing::Stamped)?;
    times.samples.map_in_place(|time| time * unit_s);
    let [times_s, values] =
        [times, values].map(|column| column.samples.slice(0..column.samples.len()).into_owned());
    *stream = Stream { times_s, values };
    Ok(notes)
}

fn read_notes(mut rows: Rows, columns: &Columns, events: &mut Vec<Event>) -> Result<(), Error> {
    let mut row = Row::default();
    while rows.read(&mut row)? {
        let payload = row.cells().take(row.width()).skip(columns.values);
        let words = payload.filter(|cell| wall_clock(cell).is_none());
        let time = rows.notation.parse(row.cell(columns.time)).ok().filter(|time| time.is_finite());
        events.extend(time.map(|time| event(time * columns.unit_s, words)));
        limits::check(events.len(), limits::EVENTS, "notes")?;
    }
    Ok(())
}
