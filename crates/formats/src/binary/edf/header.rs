//! The header: fixed-width text, first for the file and then for its signals.

use std::str::FromStr;

use frisson_signal::ClockTime;
use jiff::civil::{Date, DateTime};

use crate::{
    Error,
    binary::{field, input::Input, parse_field},
    error::quoted,
    limits,
};

/// The size of the file's part, and of each signal's.
const PART_BYTES: usize = 256;

pub(super) struct Header {
    pub(super) start: Option<ClockTime>,
    pub(super) is_discontinuous: bool,
    /// `None` where the recorder never wrote it.
    pub(super) records: Option<usize>,
    pub(super) record_s: f64,
    pub(super) signals: Vec<SignalHeader>,
}

pub(super) struct SignalHeader {
    pub(super) label: String,
    pub(super) unit: String,
    /// Gain and offset, unless the ranges give none.
    pub(super) scale: Option<(f64, f64)>,
    /// Samples in each record.
    pub(super) samples: usize,
}

impl SignalHeader {
    pub(super) fn is_annotations(&self) -> bool {
        matches!(self.label.to_lowercase().as_str(), "edf annotations" | "bdf annotations")
    }
}

/// Whether the header's two statements of its own size agree.
pub(super) fn is_consistent(head: &[u8]) -> bool {
    let count = |field| number::<usize>(head.get(field)?, "").ok();
    count(252..256).is_some_and(|signals| count(184..192) == Some((signals + 1) * PART_BYTES))
}

impl Header {
    pub(super) fn read(input: &mut Input) -> Result<Self, Error> {
        let part = input.take(PART_BYTES)?;
        let count = number(&part[252..256], "the number of signals")?;
        Ok(Self {
            start: start(&field(&part[88..168]), &field(&part[168..176]), &field(&part[176..184])),
            is_discontinuous: matches!(&part[192..197], b"EDF+D" | b"BDF+D"),
            records: number(&part[236..244], "").ok().filter(|records| *records > 0),
            record_s: number(&part[244..252], "the length of a record")?,
            signals: signals(input, limits::check(count, limits::CHANNELS, "channels")?)?,
        })
    }
}

/// Each field is stored for all the signals before the next field starts.
fn signals(input: &mut Input, count: usize) -> Result<Vec<SignalHeader>, Error> {
    let part = input.take(count * PART_BYTES)?;
    let signal = |index: usize| {
        let bytes = |offset: usize, width: usize| &part[offset * count + index * width..][..width];
        let label = field(bytes(0, 16));
        let bound = |offset| number(bytes(offset, 8), "").unwrap_or(f64::NAN);
        let [physical_min, physical_max, digital_min, digital_max] =
            [104, 112, 120, 128].map(bound);
        let gain = (physical_max - physical_min) / (digital_max - digital_min);
        Ok(SignalHeader {
            unit: field(bytes(96, 8)),
            scale: gain.is_normal().then_some((gain, physical_min - gain * digital_min)),
            samples: number(bytes(216, 8), &format!("the sample count of {}", quoted(&label)))?,
            label,
        })
    };
    (0..count).map(signal).collect()
}

fn number<T: FromStr>(bytes: &[u8], what: &str) -> Result<T, Error> {
    parse_field(&field(bytes), what)
}

fn start(identification: &str, date: &str, time: &str) -> Option<ClockTime> {
    let parts = |text: &str| -> Vec<i8> {
        text.split(['.', ':', '/', '-']).map_while(|part| part.trim().parse().ok()).collect()
    };
    // EDF+ repeats the date with its century, or as X where it is withheld.
    let full = identification.strip_prefix("Startdate ").and_then(|rest| rest.split(' ').next());
    let date = match (full.and_then(|full| Date::strptime("%d-%b-%Y", full).ok()), &parts(date)[..])
    {
        (Some(date), _) => date,
        (None, [1, 1, 85]) => return None,
        (None, &[day, month, year]) => {
            Date::new(i16::from(year) + if year < 85 { 2000 } else { 1900 }, month, day).ok()?
        }
        _ => return None,
    };
    let [hour, minute, second] = parts(time)[..] else { return None };
    let time = jiff::civil::Time::new(hour, minute, second, 0).ok()?;
    Some(ClockTime::Local(DateTime::from_parts(date, time)))
}
