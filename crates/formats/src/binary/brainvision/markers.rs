//! The marker file, which also holds the start time.

use std::path::Path;

use frisson_signal::{ClockTime, Event, Rate, Recording};
use jiff::civil::DateTime;

use super::sections;
use crate::{
    Error,
    binary::{companion, joined_segments, parse_field},
    limits,
};

pub(super) fn add(path: &Path, rate: Rate, recording: &mut Recording) -> Result<(), Error> {
    let mut joins_s = Vec::new();
    companion::each_line(path, 0, |line| {
        let Some(entry) = entry(line) else { return Ok(()) };
        let [kind, description, position, size, _channel, date] = sections::fields(entry);
        let position: i64 = parse_field(&position, "the marker's position")?;
        let onset_s = position.saturating_sub(1).max(0) as f64 / rate.hz();
        if kind.eq_ignore_ascii_case("New Segment") {
            if position <= 1 {
                recording.start = recording.start.take().or(clock_time(&date));
                return Ok(());
            }
            joins_s.push(onset_s);
        }
        // An instant is written as one sample long.
        let size = size.parse().ok().filter(|size| *size > 1).unwrap_or(0);
        let label = [kind, description].join("/").trim_matches('/').to_owned();
        recording.events.push(Event { onset_s, duration_s: rate.seconds(size), label });
        limits::check(recording.events.len(), limits::EVENTS, "markers").map(drop)
    })?;
    recording.notes.extend(joined_segments(&joins_s));
    Ok(())
}

/// What follows `Mk1=`, if a line is a marker.
fn entry(line: &str) -> Option<&str> {
    let (key, entry) = line.split_once('=')?;
    let (prefix, number) = key.trim().split_at_checked(2)?;
    (prefix.eq_ignore_ascii_case("Mk") && number.parse::<usize>().is_ok()).then_some(entry)
}

/// Reads `YYYYMMDDhhmmss` and six digits of microseconds. All zeros mean no date.
fn clock_time(date: &str) -> Option<ClockTime> {
    let (seconds, micros) = date.split_at_checked(14)?;
    let start = ClockTime::Local(DateTime::strptime("%Y%m%d%H%M%S", seconds).ok()?);
    start.after(micros.parse::<f64>().unwrap_or(0.0) / 1e6)
}
