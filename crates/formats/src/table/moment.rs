//! Dates and times as people and programs write them.

use frisson_signal::{ClockTime, parse_time_zone};
use jiff::{
    SignedDuration,
    civil::{Date, DateTime, Time},
    fmt::temporal::Pieces,
    tz::TimeZone,
};

use super::number::Notation;
use crate::{DateOrder, Error, error::quoted};

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// The day that spreadsheets number 1 January 1970.
pub(super) const SERIAL_OF_1970: f64 = 25_569.0;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// What a cell says of when something happened.
#[derive(Debug, Clone, PartialEq)]
pub enum Moment {
    /// A date and a time.
    Dated(ClockTime),
    /// A wall-clock time with no date.
    TimeOfDay(TimeOfDay),
}

/// How far a wall clock is past the midnight that starts a day. `24:00` is the day's end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TimeOfDay(SignedDuration);

impl TimeOfDay {
    /// This time on a date.
    pub fn on(self, date: Date) -> ClockTime {
        ClockTime::Local(date.to_datetime(Time::midnight()).saturating_add(self.0))
    }

    /// This time as the end of a span. From 23:00 to 07:00 is a night, and from 09:00 to 00:00 the
    /// rest of a day; from 10:00 to 09:00 is a slip, and stays one.
    #[must_use]
    pub fn following(self, start: Self) -> Self {
        let is_next_day = start.0 - self.0 >= DAY / 2 || self.0.is_zero() && !start.0.is_zero();
        if is_next_day { Self(self.0 + DAY) } else { self }
    }

    pub(super) fn seconds(self) -> f64 {
        self.0.as_secs_f64()
    }
}

impl Moment {
    /// Reads a date and time, a time of day, a Unix time or a spreadsheet's serial date.
    pub(crate) fn parse(cell: &str, order: Option<DateOrder>) -> Result<Self, Error> {
        let unreadable = || {
            Error::invalid(format!(
                "{} is not a time; write it like 2024-03-31 14:05:09",
                quoted(cell)
            ))
        };
        if let Some(moment) =
            from_number(cell).or_else(|| from_iso(cell)).or_else(|| from_compact(cell))
        {
            return Ok(Self::Dated(moment));
        }
        // pandas writes elapsed time as `0 days 00:00:01.250`.
        if let Some(time) = time_of_day(cell.trim_start_matches("0 days")) {
            return Ok(Self::TimeOfDay(time));
        }
        // Spreadsheets leave the time out at midnight.
        let (day, time, zone) = split(cell).unwrap_or((cell, TimeOfDay::default(), None));
        let day = match (readings(day), order) {
            ([Some(day), _], Some(DateOrder::DayFirst))
            | ([_, Some(day)], Some(DateOrder::MonthFirst))
            | ([Some(day), None] | [None, Some(day)], None) => day,
            ([Some(one), Some(other)], None) if one == other => one,
            ([Some(_), Some(_)], None) => {
                return Err(Error::ambiguous(format!(
                    "{} may have the day or the month first; give --date-order day-first or \
                     --date-order month-first",
                    quoted(cell)
                )));
            }
            _ => return Err(unreadable()),
        };
        in_zone(time.on(day).wall_clock(), zone).map(Self::Dated).ok_or_else(unreadable)
    }

    /// Reads a moment that must have a date.
    pub(crate) fn parse_dated(cell: &str, order: Option<DateOrder>) -> Result<ClockTime, Error> {
        match Self::parse(cell, order)? {
            Self::Dated(moment) => Ok(moment),
            Self::TimeOfDay(_) => Err(Error::invalid(format!(
                "{} has no date; write it like 2024-03-31 14:05:09",
                quoted(cell)
            ))),
        }
    }

    /// Whether a cell is a moment in some reading.
    pub(crate) fn is_one(cell: &str) -> bool {
        [None, Some(DateOrder::DayFirst)].into_iter().any(|order| Self::parse(cell, order).is_ok())
    }
}

/// The order shown by the first date that can be read in only one.
pub(crate) fn date_order<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<DateOrder> {
    cells.find_map(|cell| match readings(split(cell).map_or(cell, |(day, ..)| day)) {
        [Some(_), None] => Some(DateOrder::DayFirst),
        [None, Some(_)] => Some(DateOrder::MonthFirst),
        _ => None,
    })
}

/// How many units make a second, if a number is a Unix time between 1973 and 2128 in s, ms, µs
/// or ns.
pub(crate) fn unix_scale(value: f64) -> Option<f64> {
    [1.0, 1e3, 1e6, 1e9].into_iter().find(|scale| (1e8..5e9).contains(&(value / scale)))
}

/// A spreadsheet's count of days, if it falls between 1968 and 2091, to the millisecond.
pub(crate) fn from_serial(days: f64) -> Option<ClockTime> {
    let moment = ClockTime::from_unix_seconds(
        ((days - SERIAL_OF_1970) * SECONDS_PER_DAY * 1e3).round() / 1e3,
    )?
    .wall_clock();
    (25_000.0..70_000.0).contains(&days).then_some(ClockTime::Local(moment))
}

fn from_number(cell: &str) -> Option<ClockTime> {
    if cell.contains(':') {
        return None;
    }
    let value = Notation::Both.parse(cell).ok()?;
    unix_scale(value)
        .map_or_else(|| from_serial(value), |scale| ClockTime::from_unix_seconds(value / scale))
}

fn from_iso(cell: &str) -> Option<ClockTime> {
    let pieces = Pieces::parse(cell).ok()?;
    let is_date = (cell.contains('-') || cell.len() == 8) && cell.starts_with(['1', '2']);
    let wall = pieces.date().to_datetime(pieces.time().or(is_date.then(Time::midnight))?);
    in_zone(wall, pieces.to_numeric_offset().map(TimeZone::fixed))
}

/// Reads `20170826_140703622`, whose last three digits are milliseconds.
fn from_compact(cell: &str) -> Option<ClockTime> {
    let (seconds, milliseconds) = cell.split_at_checked(15).filter(|(_, rest)| rest.len() == 3)?;
    let wall = DateTime::strptime("%Y%m%d_%H%M%S", seconds).ok()?;
    ClockTime::Local(wall).after(f64::from(milliseconds.parse::<u16>().ok()?) / 1e3)
}

fn in_zone(wall: DateTime, zone: Option<TimeZone>) -> Option<ClockTime> {
    match zone {
        None => Some(ClockTime::Local(wall)),
        // Logs are kept in UTC wherever the wearer is.
        Some(zone) if zone == TimeZone::UTC => zone.to_timestamp(wall).ok().map(ClockTime::Utc),
        Some(zone) => ClockTime::Local(wall).in_zone(&zone).ok(),
    }
}

/// Parts a cell into its date, its time and its zone.
fn split(cell: &str) -> Option<(&str, TimeOfDay, Option<TimeZone>)> {
    let hour = cell[..cell.find(':')?].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (day, rest) = cell.split_at(hour);
    let (time, zone) = rest.split_at(rest.find(['+', '-', 'Z', 'U', 'G']).unwrap_or(rest.len()));
    let zone = match zone.trim_start_matches("UTC").trim_start_matches("GMT") {
        _ if zone.is_empty() => None,
        "" | "Z" => Some(TimeZone::UTC),
        offset => Some(parse_time_zone(offset).ok()?),
    };
    Some((day.trim_end_matches([' ', 'T', '_', ',']), time_of_day(time)?, zone))
}

/// Reads `14:05`, `14:05:09.250` or `2:05:09 PM`, and a spreadsheet's `05:09.3`.
fn time_of_day(text: &str) -> Option<TimeOfDay> {
    let text = text.trim().to_ascii_lowercase();
    let (clock, half) = text.split_at(text.find(['a', 'p']).unwrap_or(text.len()));
    let parts: Vec<&str> = clock.trim().split(':').collect();
    let [hour, minute, second] = match parts[..] {
        [minute, second] if second.contains(['.', ',']) => ["0", minute, second],
        [hour, minute] => [hour, minute, "0"],
        [hour, minute, second] => [hour, minute, second],
        _ => return None,
    };
    let hour = match (hour.parse::<i8>().ok()?, half) {
        (hour, "") => hour,
        (hour @ 1..=12, "am" | "a.m.") => hour % 12,
        (hour @ 1..=12, "pm" | "p.m.") => hour % 12 + 12,
        _ => return None,
    };
    let second = second
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|second| (0.0..60.0).contains(second))?;
    let nanoseconds = (second.fract() * 1e9).round() as i32;
    match (hour, minute.parse().ok()?, second) {
        (24, 0, 0.0) => Some(TimeOfDay(DAY)),
        (_, minute, _) => {
            let time = Time::new(hour, minute, second as i8, nanoseconds).ok()?;
            Some(TimeOfDay(time.duration_since(Time::midnight())))
        }
    }
}

/// A date as read with the day first, and with the month first.
fn readings(text: &str) -> [Option<Date>; 2] {
    let parts: Vec<&str> =
        text.split([' ', '/', '-', '.', ',']).filter(|part| !part.is_empty()).collect();
    let [first, second, third] = parts[..] else { return [None; 2] };
    let named = |month: &str| {
        MONTHS
            .iter()
            .zip(1..)
            .find(|(name, _)| month.to_lowercase().starts_with(**name))
            .map(|found| found.1)
    };
    let build = |year: &str, month: &str, day: &str| {
        let century = if year.len() == 2 { 2000 } else { 0 };
        let month = named(month).or_else(|| month.parse().ok())?;
        let year = year.parse::<i16>().ok().filter(|_| [2, 4].contains(&year.len()))?;
        Date::new(year + century, month, day.parse().ok()?).ok()
    };
    if first.len() == 4 && named(first).is_none() {
        [build(first, second, third); 2]
    } else if named(first).is_some() {
        [build(third, first, second); 2]
    } else if named(second).is_some() || text.contains('.') {
        // Where dates have dots, the day comes first.
        [build(third, second, first); 2]
    } else {
        [build(third, second, first), build(third, first, second)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_in_every_spelling() {
        for (cell, zone) in [
            ("2024-03-15T14:05:09", ""),
            ("2024-3-15 14:05:09", ""),
            ("2024/03/15 14:05:09", ""),
            ("15/03/2024 14:05:09", ""),
            ("3/15/24 2:05:09 PM", ""),
            ("15.03.2024, 14:05:09", ""),
            ("15-Mar-2024 14:05:09.000", ""),
            ("March 15, 2024 2:05:09 pm", ""),
            ("45366.5869097222", ""),
            ("1710511509", "Z"),
            ("1.710511509E12", "Z"),
            ("2024-03-15 14:05:09 UTC", "Z"),
            ("2024-03-15T14:05:09Z", "Z"),
            ("2024-03-15 14:05:09 +0530", "+05:30"),
        ] {
            let moment = Moment::parse_dated(cell, None).unwrap();
            assert_eq!(moment.to_string(), format!("2024-03-15T14:05:09{zone}"), "{cell}");
        }
    }

    #[test]
    fn midnight_ends_a_day_as_24_00() {
        let moment = Moment::parse_dated("2024-03-15 24:00", None).unwrap();
        assert_eq!(moment.to_string(), "2024-03-16T00:00:00");
        assert!(Moment::parse("24:01", None).is_err());
    }

    #[test]
    fn day_or_month_first_is_never_guessed() {
        let error = Moment::parse("03/04/2024 10:00", None).unwrap_err();
        assert!(error.message().contains("--date-order"));
        let order = date_order(["03/04/2024 10:00", "13/04/2024 10:00"].into_iter());
        let moment = Moment::parse_dated("03/04/2024 10:00", order).unwrap();
        assert_eq!(moment.to_string(), "2024-04-03T10:00:00");
    }
}
