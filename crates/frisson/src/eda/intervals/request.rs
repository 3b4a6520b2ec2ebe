//! An interval as a user asks for it, and where that falls on a timeline.

use frisson_formats::TimeOfDay;
use frisson_signal::ClockTime;

use super::{
    bins::{Bins, DAY_S},
    tags::Tag,
    timeline::{Span, Timeline},
};

/// Whose interval it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    Recording(String),
    Participant(String),
    Everyone,
}

/// A way to name a moment.
#[derive(Debug, Clone, PartialEq)]
pub enum Anchor {
    Offset(f64),
    Clock(ClockTime),
    /// On every day of the timeline.
    TimeOfDay(TimeOfDay),
    /// A tag's number or name, or `start` or `end`.
    Tag(String),
}

/// One end of an interval: some seconds after an anchor.
#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    pub anchor: Anchor,
    pub after_s: f64,
}

/// One row of a user's table.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub owner: Owner,
    pub phase: String,
    pub start: Bound,
    pub end: Bound,
    /// The file and line, for messages.
    pub origin: String,
}

impl Request {
    pub fn is_by_clock(&self) -> bool {
        matches!(self.start.anchor, Anchor::Clock(_) | Anchor::TimeOfDay(_))
    }

    /// The tags that it names or numbers.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        [&self.start, &self.end].into_iter().filter_map(|bound| match &bound.anchor {
            Anchor::Tag(tag) => Some(tag.as_str()),
            _ => None,
        })
    }

    /// Whether it cannot be placed without tags, as the two ends of a recording can.
    pub fn needs_tags(&self) -> bool {
        self.tags().any(|tag| !matches!(&*tag.to_lowercase(), "start" | "end"))
    }

    /// Its spans that hold some recording: one, or one a day for times of day. An error says why
    /// it has none.
    pub fn spans(&self, timeline: &Timeline, tags: &[Tag]) -> Result<Vec<Span>, String> {
        let days = if self.is_daily() { local_days(timeline)? } else { vec![0.0] };
        let spans = days.into_iter().map(|noon_s| self.span(timeline, tags, noon_s));
        let mut spans = spans.collect::<Result<Vec<Span>, String>>()?;
        let asked = spans[0].clone();
        spans.retain(|span| timeline.during(span).next().is_some());
        if spans.is_empty() || self.must_fit() && timeline.is_overhung_by(&asked) {
            let since = timeline.start().map(|start| format!(" from {start}")).unwrap_or_default();
            return Err(format!(
                "{} s to {} s is outside the recording, which runs for {} s{since}; correct the row",
                asked.start,
                asked.end,
                timeline.extent().end
            ));
        }
        Ok(spans)
    }

    fn span(&self, timeline: &Timeline, tags: &[Tag], noon_s: f64) -> Result<Span, String> {
        let start_s = self.start.time_s(timeline, tags, noon_s)?;
        let end_s = self.end.time_s(timeline, tags, noon_s)?;
        if end_s > start_s {
            Ok(start_s..end_s)
        } else if self.is_daily() {
            Err("its end is not after its start, and only a phase of up to 12 h may run past \
                 midnight; correct the row, or split it in two"
                .to_owned())
        } else {
            Err(format!(
                "it ends at {end_s} s, which is not after its start at {start_s} s; correct the row"
            ))
        }
    }

    fn is_daily(&self) -> bool {
        matches!(self.start.anchor, Anchor::TimeOfDay(_))
    }

    /// Offsets typed for one recording or person cannot pass its ends, as a clock time can.
    fn must_fit(&self) -> bool {
        let is_typed =
            |bound: &Bound| matches!(bound.anchor, Anchor::Offset(_)) && bound.after_s == 0.0;
        self.owner != Owner::Everyone && is_typed(&self.start) && is_typed(&self.end)
    }
}

impl Bound {
    /// `noon_s` picks the day for a time of day.
    fn time_s(&self, timeline: &Timeline, tags: &[Tag], noon_s: f64) -> Result<f64, String> {
        let anchor_s = match &self.anchor {
            Anchor::Offset(time_s) => *time_s,
            Anchor::Tag(name) => tag_time_s(name, timeline, tags)?,
            Anchor::Clock(time) => seconds_until(clock(timeline)?, time)?,
            Anchor::TimeOfDay(time) => {
                let start = clock(timeline)?;
                let date = start.after(noon_s).ok_or(NO_CLOCK)?.wall_clock().date();
                seconds_until(start, &time.on(date))?
            }
        };
        Ok(anchor_s + self.after_s)
    }
}

const NO_CLOCK: &str = "the recording does not say when it started; use `start_s` and `end_s`";

fn clock<'a>(timeline: &Timeline<'a>) -> Result<&'a ClockTime, &'static str> {
    timeline.start().ok_or(NO_CLOCK)
}

/// Noon of each day with some recording, and of the day before, when a night may have begun.
fn local_days(timeline: &Timeline) -> Result<Vec<f64>, &'static str> {
    let days = Bins::DAYS.cut(timeline).ok_or(NO_CLOCK)?;
    let noons = days.iter().map(|(_, day)| day.start.midpoint(day.end));
    let mut noons: Vec<f64> = noons.flat_map(|noon_s| [noon_s - DAY_S, noon_s]).collect();
    noons.dedup_by(|next, kept| (*next - *kept).abs() < DAY_S / 2.0);
    Ok(noons)
}

fn seconds_until(start: &ClockTime, time: &ClockTime) -> Result<f64, String> {
    let time = match start {
        ClockTime::Zoned(zoned) => {
            time.in_zone(zoned.time_zone()).map_err(|error| error.to_string())?
        }
        _ => time.clone(),
    };
    start.seconds_until(&time).ok_or_else(|| {
        format!(
            "either the row or the recording's start, {start}, has no time zone; \
             give the wearer's with --timezone"
        )
    })
}

fn tag_time_s(name: &str, timeline: &Timeline, tags: &[Tag]) -> Result<f64, String> {
    let count = tags.len();
    if let Ok(number) = name.parse::<usize>() {
        let tag = number.checked_sub(1).and_then(|position| tags.get(position));
        return tag.map(|tag| tag.time_s).ok_or_else(|| {
            format!("it needs tag {number}, and there are {count} tags, numbered from 1")
        });
    }
    let named: Vec<&Tag> = tags.iter().filter(|tag| tag.name.eq_ignore_ascii_case(name)).collect();
    match (named.as_slice(), name.to_lowercase().as_str()) {
        ([tag], _) => Ok(tag.time_s),
        ([], "start") => Ok(0.0),
        ([], "end") => Ok(timeline.extent().end),
        ([], _) => {
            Err(format!("no tag is named `{name}`; name the tags with --tags, or use numbers"))
        }
        (several, _) => {
            Err(format!("{} tags are named `{name}`; use a tag's number", several.len()))
        }
    }
}
