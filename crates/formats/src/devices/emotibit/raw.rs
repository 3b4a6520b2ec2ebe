//! The file on the card: a packet a line, timed in milliseconds since the device woke.

use std::path::{Path, PathBuf};

use frisson_signal::{ClockTime, Event, Recording};

use super::{SENSORS, Stream, add_channels, companions, event, wall_clock};
use crate::{
    Error, ReadOptions,
    format::{Format, Probe},
    limits,
    paths::file_name,
    table::{
        dialect,
        number::{Notation, is_number},
        row::Row,
    },
    text,
};

/// Cells before a packet's payload: time, number, length, tag, version and reliability.
const HEADER_CELLS: usize = 6;

pub(crate) struct Raw;

impl Format for Raw {
    fn name(&self) -> &'static str {
        "emotibit"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let is_packet = |row: &&Row| {
            let tag = row.cell(3);
            tag.len() == 2
                && tag.starts_with(|c: char| c.is_ascii_uppercase())
                && [0, 1, 2, 4, 5].into_iter().all(|column| whole(row.cell(column)).is_some())
        };
        // The parser's files have such rows too, under a header.
        probe.rows().iter().take(8).filter(is_packet).count() >= 2
            && !probe
                .rows()
                .iter()
                .take(8)
                .any(|row| row.width() >= HEADER_CELLS && !row.cells().any(is_number))
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let stem = file_name(&path.with_extension(""));
        Ok([path.to_owned()].into_iter().chain(companions(path, &stem)?).collect())
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let separator = dialect::separator(Probe::of(path)?.text());
        let kept =
            SENSORS.iter().map(|(tag, kind, ..)| options.keeps(tag, *kind).then(Stream::default));
        let mut packets = Packets { streams: kept.collect(), ..Packets::default() };
        let mut damaged = 0;
        text::each_line(text::open(path)?, |_, line| {
            let cells = Cells { rest: line, separator };
            damaged += usize::from(packets.add(cells.clone()).is_none() && cells.count() > 1);
            limits::check(packets.events.len(), limits::EVENTS, "notes").map(drop)
        })?;

        let pace = packets.pace();
        let Packets { streams, mut events, began, .. } = packets;
        let mut streams: Vec<Stream> = streams.into_iter().map(Option::unwrap_or_default).collect();
        let times_s = streams.iter_mut().flat_map(|stream| &mut stream.times_s);
        times_s
            .chain(events.iter_mut().map(|event| &mut event.onset_s))
            .for_each(|time_s| *time_s *= pace);
        let mut recording = Recording { events, ..Recording::default() };
        recording
            .notes
            .extend((damaged > 0).then(|| format!("{damaged} damaged packets are left out.")));
        let zero_s = add_channels(&mut recording, streams)?;
        recording.start = began.and_then(|(time_s, wall)| wall.after(zero_s - time_s * pace));
        Ok(recording)
    }
}

/// A time on the device's clock, and what a computer's clock showed then.
type Reading = (f64, ClockTime);

#[derive(Default)]
struct Packets {
    /// A stream for each of [`SENSORS`] that is kept.
    streams: Vec<Option<Stream>>,
    events: Vec<Event>,
    began: Option<Reading>,
    syncs: Vec<Reading>,
    /// The payload of the packet being read.
    values: Vec<f64>,
}

impl Packets {
    /// `None` if the packet is damaged.
    fn add(&mut self, mut cells: Cells) -> Option<()> {
        let (time, _number) = (cells.next()?, cells.next()?);
        let (length, tag) = (cells.next()?, cells.next()?);
        let (_version, _reliability) = (cells.next()?, cells.next()?);
        let time_s = || whole(time).map(|ms| f64::from(ms) / 1e3);
        let mut payload = cells.filter(|cell| !cell.is_empty());
        match tag {
            "RB" if self.began.is_none() => self.began = time_s().zip(wall_clock(payload.next()?)),
            "TL" => self.syncs.extend(time_s().zip(wall_clock(payload.next()?))),
            // A note's payload is a clock time and then its text; a marker's text follows `LD`.
            "UN" => self.events.push(event(time_s()?, payload.skip(1))),
            "LM" => {
                self.events.push(event(time_s()?, payload.skip_while(|cell| *cell != "LD").skip(1)))
            }
            _ => {
                let mut sensors = SENSORS.iter().zip(&mut self.streams);
                let is_tagged =
                    |own: &str| own.as_bytes().as_array::<2>() == tag.as_bytes().as_array();
                if let Some(((.., hz), Some(stream))) =
                    sensors.find(|((own, ..), _)| is_tagged(own))
                {
                    self.values.clear();
                    for cell in payload {
                        self.values.push(Notation::Both.parse(cell).ok()?);
                    }
                    (whole(length)? as usize == self.values.len()).then_some(())?;
                    stream.push_packet(time_s()?, &self.values, *hz);
                }
            }
        }
        Some(())
    }

    /// True seconds in one of the device's. Its clock can run slow by 3%.
    fn pace(&self) -> f64 {
        let steps = self
            .syncs
            .windows(2)
            .filter_map(|pair| Some((pair[1].0 - pair[0].0, pair[0].1.seconds_until(&pair[1].1)?)));
        // Any computer on the network may answer, and their clocks disagree by seconds.
        let steps = steps.filter(|(device_s, true_s)| (0.9..1.1).contains(&(true_s / device_s)));
        let (device_s, true_s) =
            steps.fold((0.0, 0.0), |sum, step| (sum.0 + step.0, sum.1 + step.1));
        if device_s >= 10.0 { true_s / device_s } else { 1.0 }
    }
}

/// A line's cells, found only as they are asked for, since most packets are not wanted.
#[derive(Clone)]
struct Cells<'a> {
    rest: &'a str,
    separator: u8,
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        let first = *self.rest.as_bytes().first()?;
        let end = self.rest.bytes().position(|byte| byte == self.separator);
        let (cell, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.get(1..).unwrap_or_default();
        Some(if matches!(first, b' ' | b'"') { cell.trim_matches([' ', '"']) } else { cell })
    }
}

/// A spreadsheet may have saved it with a point and zeros.
#[inline(always)]
fn whole(cell: &str) -> Option<u32> {
    let resaved = || cell.trim_end_matches('0').strip_suffix('.')?.parse().ok();
    cell.parse().ok().or_else(resaved)
}

impl Stream {
    /// A packet is stamped with the time of its last sample.
    fn push_packet(&mut self, time_s: f64, values: &[f64], hz: f64) {
        let earliest_s =
            self.times_s.last().copied().filter(|last_s| *last_s <= time_s).unwrap_or(f64::MIN);
        self.times_s.extend(
            (0..values.len()).rev().map(|later| (time_s - later as f64 / hz).max(earliest_s)),
        );
        self.values.extend(values);
    }
}
