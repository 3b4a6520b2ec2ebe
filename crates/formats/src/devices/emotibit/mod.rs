//! EmotiBit: the raw file of interleaved packets, and the file for each sensor that its parser
//! makes of that.

mod parsed;
mod raw;

use std::path::{Path, PathBuf};

use frisson_signal::{
    Channel,
    ChannelKind::{self, Acceleration, Eda, Other, Temperature},
    ClockTime, Event, Rate, Recording, Unit,
};
use jiff::civil::DateTime;

pub(super) use self::{parsed::Parsed, raw::Raw};
use crate::{
    Error,
    format::{Format, Probe},
    paths::{self, file_name},
    timeline::Timeline,
};

/// The sensors with a steady rate: their tag, kind, unit and usual rate in hertz.
const SENSORS: &[(&str, ChannelKind, &str, f64)] = &[
    ("EA", Eda, "uS", 15.0),
    ("AX", Acceleration, "g", 25.0),
    ("AY", Acceleration, "g", 25.0),
    ("AZ", Acceleration, "g", 25.0),
    ("T1", Temperature, "degC", 7.5),
    ("T0", Temperature, "degC", 7.5),
    ("TH", Other, "degC", 7.5),
    ("PI", Other, "", 25.0),
    ("PR", Other, "", 25.0),
    ("PG", Other, "", 25.0),
    ("GX", Other, "deg/s", 25.0),
    ("GY", Other, "deg/s", 25.0),
    ("GZ", Other, "deg/s", 25.0),
];

/// One sensor's samples, and when each was taken.
#[derive(Default, Clone)]
struct Stream {
    times_s: Vec<f64>,
    values: Vec<f64>,
}

/// The files that the device and its parser name after a recording, such as `STEM_EA.csv`.
fn companions(path: &Path, stem: &str) -> Result<Vec<PathBuf>, Error> {
    let is_companion = |file: &PathBuf| {
        let name = file_name(file);
        let rest =
            name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('_')).unwrap_or_default();
        let is_parsed = || Probe::of(file).is_ok_and(|probe| Parsed.recognises(&probe));
        ["info.json", "timesyncs.csv", "timesyncmap.csv"].contains(&rest)
            || rest.len() == "ea.csv".len() && is_parsed()
    };
    Ok(paths::files_in(paths::folder_of(path))?.into_iter().filter(is_companion).collect())
}

/// Puts each stream on its grid. The first sets second zero, which is given on the stamps' clock.
fn add_channels(recording: &mut Recording, streams: Vec<Stream>) -> Result<f64, Error> {
    let mut zero_s = None;
    for (&(tag, kind, unit, hz), stream) in
        SENSORS.iter().zip(streams).filter(|(_, stream)| !stream.values.is_empty())
    {
        let timeline = Timeline::fit_packets(stream.times_s, Some(Rate::new(hz)?))?;
        let signal = timeline.signal(
            stream.values,
            Unit::from_label(unit),
            *zero_s.get_or_insert(timeline.start_s),
        );
        recording.channels.push(Channel { name: tag.to_owned(), kind, signal });
        if kind == Eda {
            recording.notes.extend(timeline.notes);
        }
    }
    let zero_s = zero_s.unwrap_or(0.0);
    recording.events.iter_mut().for_each(|event| event.onset_s -= zero_s);
    Ok(zero_s)
}

fn event<'a>(onset_s: f64, words: impl Iterator<Item = &'a str>) -> Event {
    Event { onset_s, duration_s: 0.0, label: words.collect::<Vec<_>>().join(", ") }
}

/// Reads `2022-12-14_12-50-35-171609`.
fn wall_clock(text: &str) -> Option<ClockTime> {
    DateTime::strptime("%Y-%m-%d_%H-%M-%S-%f", text).ok().map(ClockTime::Local)
}
