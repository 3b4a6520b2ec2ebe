//! A time column, loaded as seconds.

use frisson_signal::{ClockTime, Rate};
use jiff::{
    Timestamp,
    civil::DateTime,
    tz::{AmbiguousOffset, TimeZone},
};

use super::{
    columns::Sink,
    fast::Pattern,
    layout::Content,
    moment::{self, Moment, SECONDS_PER_DAY},
    number::{Notation, is_missing},
    row::Row,
    time_column::Scale,
};
use crate::{DateOrder, Error, ReadOptions, passes};

/// What a column's seconds are counted from.
#[derive(Debug, Clone, PartialEq)]
enum Origin {
    /// Whatever its numbers mean.
    Numbers,
    /// The start of 1970 in UTC. The zone is that of the first cell, where it has one.
    Unix(Option<TimeZone>),
    /// The start of 1970 on a wall clock.
    Wall,
    Midnight,
}

/// A time column as it is loaded.
pub(super) struct Stamps {
    seconds: Vec<f64>,
    /// `None` until the first cell of text has been read.
    origin: Option<Origin>,
    date_column: Option<usize>,
    date_order: Option<DateOrder>,
    /// The minute of the last cell of text, where the next can differ from it only in their seconds.
    minute: Option<Minute>,
    /// Whether the cells are text, and so never plain numbers.
    is_text: bool,
}

/// What the stamps of one minute look like, and the seconds at its start.
struct Minute {
    pattern: Pattern,
    start_s: f64,
}

impl Minute {
    fn of(cell: &str, seconds: f64) -> Option<Self> {
        let at = cell.match_indices(':').nth(1)?.0 + 1;
        let len = cell[at..]
            .find(|c: char| !matches!(c, '0'..='9' | '.' | ','))
            .unwrap_or(cell.len() - at);
        let (before, number, after) = (&cell[..at], &cell[at..at + len], &cell[at + len..]);
        let start_s = (seconds - number.replace(',', ".").parse::<f64>().ok()?).round();
        // The second colon may be that of an offset, after a time with no seconds.
        let is_seconds = before.as_bytes().get(at.checked_sub(4)?) == Some(&b':');
        is_seconds.then(|| Self {
            pattern: Pattern::Between(before.to_owned(), after.to_owned()),
            start_s,
        })
    }
}

/// A time column as seconds from its earliest row.
pub(super) struct Times {
    pub(super) seconds: Vec<f64>,
    /// The earliest row's own count of seconds.
    pub(super) first_s: f64,
    pub(super) start: Option<ClockTime>,
}

impl Stamps {
    pub(super) fn new(
        content: Content,
        date_column: Option<usize>,
        date_order: Option<DateOrder>,
    ) -> Self {
        let origin = match content {
            Content::Numbers | Content::Rising => Some(Origin::Numbers),
            Content::UnixSeconds => Some(Origin::Unix(None)),
            Content::WallSeconds => Some(Origin::Wall),
            Content::Moments | Content::Unreadable | Content::Text | Content::Empty => None,
        };
        Self {
            seconds: Vec::new(),
            is_text: origin.is_none(),
            origin,
            date_column,
            date_order,
            minute: None,
        }
    }

    pub(super) fn finish(
        mut self,
        scale: Scale,
        rate: Option<Rate>,
        options: &ReadOptions,
    ) -> Result<Times, Error> {
        if self.origin == Some(Origin::Numbers) {
            self.scale_numbers(scale, rate)?;
        }
        match (&self.origin, &options.time_zone) {
            (Some(Origin::Midnight), _) => self.unwrap_days(),
            (Some(Origin::Wall), Some(zone)) => self.apply_zone(zone),
            _ => {}
        }
        let first_s = passes::lowest(&self.seconds);
        if first_s != 0.0 {
            self.seconds.iter_mut().for_each(|time_s| *time_s -= first_s);
        }
        let instant = ClockTime::from_unix_seconds(first_s);
        let start = match self.origin {
            Some(Origin::Unix(None)) => instant,
            Some(Origin::Unix(Some(zone))) => {
                instant.map(|start| start.in_zone(&zone)).transpose()?
            }
            Some(Origin::Wall) => instant.map(|start| ClockTime::Local(start.wall_clock())),
            _ => None,
        };
        Ok(Times { seconds: self.seconds, first_s, start })
    }

    fn scale_numbers(&mut self, scale: Scale, rate: Option<Rate>) -> Result<(), Error> {
        let head: Vec<f64> =
            self.seconds.iter().copied().filter(|time| time.is_finite()).take(50).collect();
        let (Some(&first), Some(&last)) = (head.first(), head.last()) else { return Ok(()) };
        let step = (last - first).abs() / (head.len() - 1) as f64;
        let unit_s = match (scale, moment::unix_scale(first)) {
            (Scale::Counter(rate), _) => {
                self.unwrap_counter();
                1.0 / rate.hz()
            }
            (Scale::Seconds(unit_s), _) => unit_s,
            (Scale::Unstated, Some(per_second)) if step / per_second < 100.0 => 1.0 / per_second,
            (Scale::Unstated, _) if step < 1e-4 && moment::from_serial(first).is_some() => {
                // Days since 1900 carry about ten microseconds of rounding.
                let seconds = |days: f64| {
                    ((days - moment::SERIAL_OF_1970) * SECONDS_PER_DAY * 1e4).round() / 1e4
                };
                self.seconds.iter_mut().for_each(|time| *time = seconds(*time));
                self.origin = Some(Origin::Wall);
                return Ok(());
            }
            (Scale::Unstated, _) => unit_from_step(&head, rate)?,
        };
        if unit_s != 1.0 {
            self.seconds.iter_mut().for_each(|time| *time *= unit_s);
        }
        if moment::unix_scale(first * unit_s) == Some(1.0) {
            self.origin = Some(Origin::Unix(None));
        }
        Ok(())
    }

    fn unwrap_counter(&mut self) {
        let highest = passes::highest(&self.seconds, 0.0);
        let period = (highest + 1.0).log2().ceil().exp2();
        let (mut previous, mut count) = (f64::NAN, 0.0);
        for value in &mut self.seconds {
            let step = *value - std::mem::replace(&mut previous, *value);
            count += if step < 0.0 { step + period } else { step }.max(1.0);
            *value = count;
        }
    }

    /// Carries times of day past midnight, and a spreadsheet's minutes and seconds past the hour.
    fn unwrap_days(&mut self) {
        let has_hours = self.seconds.iter().any(|time_s| *time_s >= 3600.0);
        let period_s = if has_hours { SECONDS_PER_DAY } else { 3600.0 };
        let (mut previous_s, mut carried_s) = (0.0, 0.0);
        for time_s in self.seconds.iter_mut().filter(|time_s| time_s.is_finite()) {
            carried_s += if previous_s - *time_s > period_s / 2.0 { period_s } else { 0.0 };
            previous_s = *time_s;
            *time_s += carried_s;
        }
    }

    /// Makes instants of wall-clock times. An hour that comes twice is told by the row before.
    fn apply_zone(&mut self, zone: &TimeZone) {
        let mut previous_s = f64::MIN;
        for time_s in &mut self.seconds {
            let Some(wall) = ClockTime::from_unix_seconds(*time_s) else { continue };
            let offset = match zone.to_ambiguous_timestamp(wall.wall_clock()).offset() {
                AmbiguousOffset::Fold { before, after }
                    if *time_s - f64::from(before.seconds()) < previous_s - 60.0 =>
                {
                    after
                }
                AmbiguousOffset::Unambiguous { offset } => offset,
                AmbiguousOffset::Fold { before, .. } | AmbiguousOffset::Gap { before, .. } => {
                    before
                }
            };
            *time_s -= f64::from(offset.seconds());
            previous_s = *time_s;
        }
        self.origin = Some(Origin::Unix(Some(zone.clone())));
    }
}

/// The unit of times that state none: whichever fits a known rate, and otherwise seconds.
fn unit_from_step(head: &[f64], rate: Option<Rate>) -> Result<f64, Error> {
    let step = frisson_signal::stats::median(head.windows(2).map(|pair| (pair[1] - pair[0]).abs()))
        .unwrap_or(0.0);
    let fitting = rate.and_then(|rate| {
        let units = [1.0, 1e-3, 1e-6, 1e-9, 60.0, 1.0 / rate.hz()];
        units.into_iter().find(|unit_s| (step * unit_s * rate.hz() - 1.0).abs() < 0.2)
    });
    fitting.or((step <= 1.0).then_some(1.0)).ok_or_else(|| {
        Error::ambiguous(format!(
            "the time column has no unit and goes up by {step} a row, which is slow for seconds; \
             give --rate, or name the column time_ms or time_s"
        ))
    })
}

impl Sink for Stamps {
    fn push_text(&mut self, cell: &str, row: &Row, notation: Notation) -> Result<(), Error> {
        if self.origin == Some(Origin::Numbers) || is_missing(cell) {
            self.seconds.push(notation.parse(cell)?);
            return Ok(());
        }
        let moment = match (Moment::parse(cell, self.date_order)?, self.date_column) {
            (Moment::TimeOfDay(time), Some(date)) if !row.cell(date).is_empty() => {
                let day = Moment::parse_dated(row.cell(date), self.date_order)?;
                Moment::Dated(time.on(day.wall_clock().date()))
            }
            (moment, _) => moment,
        };
        let unix_s = |instant: Timestamp| instant.as_duration().as_secs_f64();
        let (origin, seconds) = match moment {
            Moment::TimeOfDay(time) => (Origin::Midnight, time.seconds()),
            Moment::Dated(ClockTime::Local(wall)) => (
                Origin::Wall,
                DateTime::constant(1970, 1, 1, 0, 0, 0, 0).duration_until(wall).as_secs_f64(),
            ),
            Moment::Dated(ClockTime::Utc(instant)) => (Origin::Unix(None), unix_s(instant)),
            Moment::Dated(ClockTime::Zoned(zoned)) => {
                (Origin::Unix(Some(zoned.time_zone().clone())), unix_s(zoned.timestamp()))
            }
        };
        let kind = std::mem::discriminant(&origin);
        if std::mem::discriminant(self.origin.get_or_insert(origin)) != kind {
            return Err(Error::invalid(
                "this time is written unlike those above it; give all a date and a zone, or none",
            ));
        }
        self.seconds.push(seconds);
        self.minute = Minute::of(cell, seconds);
        Ok(())
    }

    fn push_numbers(&mut self, cells: &[f64]) {
        let start_s = self.minute.as_ref().map_or(0.0, |minute| minute.start_s);
        self.seconds.extend(cells.iter().map(|seconds| start_s + seconds));
    }

    fn reserve(&mut self, cells: usize) -> Result<(), Error> {
        self.seconds.reserve_exact(cells);
        Ok(())
    }

    fn pattern(&self) -> Option<Pattern> {
        if self.is_text {
            self.minute.as_ref().map(|minute| minute.pattern.clone())
        } else {
            Some(Pattern::Number)
        }
    }
}
