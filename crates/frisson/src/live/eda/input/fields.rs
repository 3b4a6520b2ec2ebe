//! The fields of one line of text.

use frisson_formats::{DecimalMark, identify};
use frisson_signal::Rate;
use jiff::{Timestamp, tz::TimeZone};

use super::{
    Reading,
    layout::{Field, Layout},
};

pub const MISFIT: &str = "has lines whose fields do not match their names; name each with --columns \
    or a header, such as time_s,eda_uS, or give --decimal comma if a comma is the decimal mark";
/// What programs write for a missing value. None is a title, even on the first line.
const MISSING: [&str; 8] = ["", "na", "n/a", "#n/a", "null", "none", "err", "error"];
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// How the lines of an input are read.
#[derive(Debug)]
pub struct Columns {
    pub layout: Layout,
    /// `None` where the whole line is one field.
    separator: Option<char>,
    count: usize,
    participant: Option<usize>,
    /// The time's place, and its units in a second.
    time: Option<(usize, f64)>,
}

#[derive(Debug)]
pub struct Sample {
    pub stamp_s: Option<f64>,
    pub fields: Vec<f64>,
}

pub fn is_sample(line: &str) -> bool {
    MISSING.contains(&unquoted(line).to_lowercase().as_str())
        || line.split(SEPARATORS).any(|field| number(field).is_some())
        || is_mostly_numbers(line)
}

/// A title such as `Session 2` has a number too.
fn is_mostly_numbers(line: &str) -> bool {
    let mut words = line.split_whitespace().map(|word| number(word).is_some());
    let (first, rest) = (words.next() == Some(true), Vec::from_iter(words));
    rest.iter().all(|is_number| *is_number)
        && (first || rest.len() > 1 || line.contains('.') && !rest.is_empty())
}

pub fn names_signal(header: &str) -> bool {
    header.split(SEPARATORS).any(|name| role_of(name) == Role::Signal)
}

impl Columns {
    /// The columns, if a line has a field for each name. Without names, it must have just one.
    pub fn fitting(
        line: &str,
        header: &str,
        rate: Rate,
        reading: &Reading,
    ) -> Result<Option<Self>, String> {
        let given = Vec::from_iter(reading.columns.iter().map(String::as_str));
        let headed = Vec::from_iter(header.split(SEPARATORS).map(unquoted));
        let is_named = !given.is_empty() || names_signal(header);
        let names = if given.is_empty() { headed } else { given };
        let has_decimal_commas =
            reading.options.decimal == Some(DecimalMark::Comma) || (is_named && names.len() == 1);
        let separates = |mark: &char| line.contains(*mark) && !(*mark == ',' && has_decimal_commas);
        let separator = SEPARATORS.into_iter().chain([' ']).find(separates);
        let spaced = Vec::from_iter(split(header, Some(' ')));
        let names = match split(line, separator).count() {
            count
                if separator == Some(' ')
                    && reading.columns.is_empty()
                    && count == spaced.len() =>
            {
                spaced
            }
            count if count == names.len() => names,
            // The line above was a title.
            1 if reading.columns.is_empty() && role_of(names[0]) == Role::Other => vec![""],
            _ => return Ok(None),
        };

        let (mut participant, mut time, mut candidates) = (None, None, Vec::new());
        for (place, name) in names.iter().enumerate() {
            match role_of(name) {
                Role::Participant => participant = Some(place),
                Role::Time { per_second } => time = Some((place, per_second)),
                Role::Signal | Role::Other => {
                    let (kind, unit) = identify(name, "");
                    candidates.push((place, Field { name: (*name).into(), kind, unit }));
                }
            }
        }
        let layout = Layout::new(&candidates, rate, &reading.options)?;
        Ok(Some(Self { layout, separator, count: names.len(), participant, time }))
    }

    /// Whose a line is, and its sample. A garbled line is a missing sample,
    /// or `None` where it might be anyone's.
    pub fn read<'a>(&self, line: &'a str) -> Option<(Option<&'a str>, Sample)> {
        let mut texts = Vec::from_iter(split(line, self.separator));
        if texts.len() != self.count {
            texts.clear();
        }
        let fields = Vec::from_iter(texts.iter().map(|text| number(text).unwrap_or(f64::NAN)));
        let participant = match self.participant {
            Some(place) => Some(*texts.get(place).filter(|name| !name.is_empty())?),
            None => None,
        };
        let stamp_s = self.time.and_then(|(place, per_second)| {
            let text = texts.get(place)?;
            number(text).map(|count| count / per_second).or_else(|| unix_seconds(text))
        });
        Some((participant, Sample { stamp_s, fields }))
    }
}

#[derive(Debug, PartialEq)]
enum Role {
    Participant,
    Time { per_second: f64 },
    Signal,
    Other,
}

fn role_of(name: &str) -> Role {
    let name = name.to_lowercase();
    let words =
        Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()));
    match words[..] {
        ["participant" | "subject"] | ["participant" | "subject", "id"] => Role::Participant,
        ["t" | "time" | "timestamp", "us" | "µs"] | ["micros"] => Role::Time { per_second: 1e6 },
        ["t" | "time" | "timestamp", "ms"] | ["ms" | "millis"] => Role::Time { per_second: 1e3 },
        ["t" | "time" | "timestamp" | "seconds"] | ["t" | "time" | "timestamp", "s"] => {
            Role::Time { per_second: 1.0 }
        }
        _ if identify(&name, "").0 == frisson_signal::ChannelKind::Eda => Role::Signal,
        _ => Role::Other,
    }
}

fn split(line: &str, separator: Option<char>) -> impl Iterator<Item = &str> {
    let fields = line.split(move |letter| Some(letter) == separator).map(unquoted);
    fields.filter(move |field| separator != Some(' ') || !field.is_empty())
}

fn unquoted(field: &str) -> &str {
    field.trim().trim_matches('"')
}

/// Of a time in ISO 8601. Only differences matter, so one without a zone can be taken as UTC.
fn unix_seconds(text: &str) -> Option<f64> {
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse().ok()?).ok();
    let instant: Timestamp = text.parse().ok().or_else(in_utc)?;
    Some(instant.as_duration().as_secs_f64())
}

/// A comma that is still in a field parts no fields, and so is a decimal mark.
fn number(field: &str) -> Option<f64> {
    let field = unquoted(field);
    field.parse().or_else(|_| field.replace(',', ".").parse()).ok()
}
