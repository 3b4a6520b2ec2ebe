//! The `.hea` file, after header(5) in the WFDB Applications Guide.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

use frisson_signal::{ClockTime, Rate};

use crate::{
    DateOrder, Error, error::within, limits, paths::folder_of, table::moment::Moment, text,
};

const DEFAULT_FRAME_RATE: Rate = Rate::whole(250);
const DEFAULT_GAIN: f64 = 200.0;

pub(super) struct Header {
    pub(super) frame_rate: Rate,
    /// The number of frames, where it is stated.
    pub(super) frames: Option<usize>,
    pub(super) start: Option<ClockTime>,
    pub(super) body: Body,
}

pub(super) enum Body {
    Signals(Vec<SignalLine>),
    Segments(Vec<Segment>),
}

pub(super) struct SignalLine {
    pub(super) file: String,
    pub(super) format: u16,
    pub(super) per_frame: usize,
    /// Frames by which the signal is stored late.
    pub(super) skew: usize,
    pub(super) byte_offset: u64,
    pub(super) gain: f64,
    pub(super) baseline: f64,
    /// What the first difference is added to, in format 8.
    pub(super) initial: i32,
    /// Empty where it is not known.
    pub(super) unit: String,
    pub(super) name: String,
}

pub(super) struct Segment {
    record: String,
    pub(super) frames: usize,
}

impl Segment {
    /// Its header, unless it is a gap.
    pub(super) fn header(&self, whole: &Path) -> Option<PathBuf> {
        (self.record != "~").then(|| folder_of(whole).join(format!("{}.hea", self.record)))
    }
}

impl Header {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        within(path, || Self::parse(&text::read_small(path)?))
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let mut lines = text
            .lines()
            .map(str::trim)
            .zip(1..)
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let (record, number) =
            lines.next().ok_or_else(|| Error::damaged("the header has no record line"))?;
        let malformed = |number| {
            Error::invalid("is not laid out as a WFDB header should be; copy the record again")
                .at_line(number)
        };
        let (mut header, count) =
            Self::from_record_line(record).ok_or_else(|| malformed(number))?;
        for index in 0..count {
            let (line, number) =
                lines.next().ok_or_else(|| Error::damaged("the header lacks some of its lines"))?;
            match &mut header.body {
                Body::Signals(signals) => {
                    signals.push(SignalLine::parse(line, index).ok_or_else(|| malformed(number))?)
                }
                Body::Segments(segments) => {
                    let (record, frames) =
                        line.split_once([' ', '\t']).ok_or_else(|| malformed(number))?;
                    segments.push(Segment {
                        record: record.to_owned(),
                        frames: frames.trim().parse().map_err(|_| malformed(number))?,
                    });
                }
            }
        }
        if let Body::Signals(signals) = &header.body {
            limits::check(signals.len(), limits::CHANNELS, "signals")?;
        }
        Ok(header)
    }

    /// Reads `name[/segments] signals [rate [frames [time [date]]]]`, and gives the lines to follow.
    fn from_record_line(line: &str) -> Option<(Self, usize)> {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let (count, body) = match fields[0].split_once('/') {
            Some((_, segments)) => (segments, Body::Segments(Vec::new())),
            None => (*fields.get(1)?, Body::Signals(Vec::new())),
        };
        let frame_rate = match fields.get(2) {
            Some(rates) => Rate::new(rates.split(['/', '(']).next()?.parse().ok()?).ok()?,
            None => DEFAULT_FRAME_RATE,
        };
        let frames = Some(or_default(fields.get(3).copied(), 0)?).filter(|frames| *frames > 0);
        let start = fields.get(4).zip(fields.get(5)).and_then(|(time, date)| {
            Moment::parse_dated(&format!("{date} {time}"), Some(DateOrder::DayFirst)).ok()
        });
        Some((Self { frame_rate, frames, start, body }, count.parse().ok()?))
    }
}

impl SignalLine {
    /// Reads `file format[xN][:skew][+offset] [gain[(baseline)][/unit] [bits [zero [initial
    /// [checksum [block [name]]]]]]]`.
    fn parse(line: &str, index: usize) -> Option<Self> {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let (layout, byte_offset) = split(fields.get(1)?, '+');
        let (layout, skew) = split(layout, ':');
        let (format, per_frame) = split(layout, 'x');
        let (scaling, unit) = split(fields.get(2).unwrap_or(&"0"), '/');
        let (gain, baseline) = split(scaling.trim_end_matches(')'), '(');
        let gain = gain.parse::<f64>().ok().filter(|gain| gain.is_finite())?;
        let zero: i32 = or_default(fields.get(4).copied(), 0)?;
        Some(Self {
            file: fields[0].to_owned(),
            format: format.parse().ok()?,
            per_frame: usize::from(or_default::<u16>(per_frame, 1)?.max(1)),
            skew: or_default(skew, 0)?,
            byte_offset: or_default(byte_offset, 0)?,
            // A gain of zero marks a signal as uncalibrated.
            gain: if gain == 0.0 { DEFAULT_GAIN } else { gain },
            unit: unit.filter(|_| gain != 0.0).unwrap_or_default().to_owned(),
            baseline: or_default(baseline, f64::from(zero))
                .filter(|baseline| baseline.is_finite())?,
            initial: or_default(fields.get(5).copied(), zero)?,
            name: fields
                .get(8..)
                .filter(|words| !words.is_empty())
                .map_or_else(|| format!("signal {index}"), |words| words.join(" ")),
        })
    }
}

fn split(field: &str, mark: char) -> (&str, Option<&str>) {
    field.split_once(mark).map_or((field, None), |(before, after)| (before, Some(after)))
}

/// A field that may be absent, and must be well formed if it is not.
fn or_default<T: FromStr>(field: Option<&str>, default: T) -> Option<T> {
    field.map_or(Some(default), |field| field.parse().ok())
}
