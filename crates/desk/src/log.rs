use std::ops::Range;

use crate::{Device, Reading};

/// A place on the screen, in pixels.
pub type Point = [f64; 2];

/// Something done with the keyboard or the mouse.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// A key, named by its W3C `code` such as `KeyA`, goes down or repeats.
    Down(String),
    /// A key comes up.
    Up(String),
    /// The pointer reaches a place.
    Move(Point),
    /// A button (`left`, `right`, `middle`) goes down, at a place if that is known.
    Click(String, Option<Point>),
}

/// An action and when it happened.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    /// Seconds on the log's clock.
    pub time_s: f64,
    /// What happened.
    pub action: Action,
}

/// A named stretch of a log.
#[derive(Debug, Clone, PartialEq)]
pub struct Period {
    /// One of the names below, or any other, which then has no effect.
    pub name: String,
    /// Seconds on the log's clock. The end is infinite while the period is open.
    pub span: Range<f64>,
}

impl Period {
    /// An interruption: keys during it and just after it are left out.
    pub const PROMPT: &str = "prompt";
    /// Where a log has these, only keys within them count.
    pub const WRITING: &str = "writing";
    /// Where a log has these, only mouse use within them counts.
    pub const QUESTIONNAIRE: &str = "questionnaire";
    /// Nothing was recorded.
    pub const PAUSED: &str = "paused";
    /// From the recorder's start to its stop.
    pub const RECORDING: &str = "recording";
}

/// What happened at one desk. Every list is in order of time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Log {
    /// Key and mouse events.
    pub events: Vec<Event>,
    /// Named stretches, by their starts.
    pub periods: Vec<Period>,
    /// Readings of the sensors under the keyboard.
    pub keyboard: Vec<Reading>,
    /// Readings of the sensors on the mouse.
    pub mouse: Vec<Reading>,
}

impl Log {
    /// One device's readings.
    pub fn readings_mut(&mut self, device: Device) -> &mut Vec<Reading> {
        match device {
            Device::Keyboard => &mut self.keyboard,
            Device::Mouse => &mut self.mouse,
        }
    }

    /// Opens or closes the period of this name, and tells whether that changed anything.
    pub fn mark(&mut self, name: &str, is_open: bool, time_s: f64) -> bool {
        let latest = self.periods.iter_mut().rfind(|period| period.name == name);
        match (latest.filter(|period| period.span.end.is_infinite()), is_open) {
            (Some(period), false) => period.span.end = time_s,
            (None, true) => {
                self.periods.push(Period { name: name.into(), span: time_s..f64::INFINITY })
            }
            _ => return false,
        }
        true
    }

    /// From the first event or mark to just past the last.
    pub fn span(&self) -> Option<Range<f64>> {
        let events = self.events.first().into_iter().chain(self.events.last());
        let marks = self.periods.iter().flat_map(|period| [period.span.start, period.span.end]);
        let times = events.map(|event| event.time_s).chain(marks).filter(|time| time.is_finite());
        Some(times.clone().reduce(f64::min)?..times.reduce(f64::max)?.next_up())
    }

    /// Spans of one length at even steps, from its start until one reaches its end, where that one
    /// is cut off. Of a run of spans with no event, only the first is given.
    pub fn windows(&self, length_s: f64, step_s: f64) -> impl Iterator<Item = Range<f64>> {
        let Range { start, end } = self.span().unwrap_or_default();
        let at =
            move |step: f64| start + step * step_s..(start + step * step_s + length_s).min(end);
        let steps = std::iter::successors((start < end).then_some(0.0), move |&step: &f64| {
            let span = at(step);
            let next = self.events_in(&(span.start..end)).first().map_or(end, |it| it.time_s);
            let first_with_next = ((next - length_s - start) / step_s).floor() + 1.0;
            let later = first_with_next.max(step + 1.0);
            (span.end < end && at(later).start > span.start).then_some(later)
        });
        steps.map(at).filter(|span| !span.is_empty())
    }

    /// Drops all that was over before this time.
    pub fn forget_before(&mut self, time_s: f64) {
        self.events.retain(|event| event.time_s >= time_s);
        self.periods.retain(|period| period.span.end >= time_s);
        self.keyboard.retain(|reading| reading.time_s >= time_s);
        self.mouse.retain(|reading| reading.time_s >= time_s);
    }

    pub(crate) fn events_in(&self, span: &Range<f64>) -> &[Event] {
        within(&self.events, span, |event| event.time_s)
    }

    pub(crate) fn spans_of(&self, name: &str) -> impl Iterator<Item = Range<f64>> {
        let named = self.periods.iter().filter(move |period| period.name == name);
        named.map(|period| period.span.clone())
    }

    /// The periods named `only`, or all of time if there are none, less the periods named in `less`.
    pub(crate) fn stretches(&self, only: &str, less: &[&str]) -> Vec<Range<f64>> {
        let edges_of = |name, step: i32| {
            self.spans_of(name).flat_map(move |s| [(s.start, step), (s.end, -step)])
        };
        // Time counts wherever nothing holds it back.
        let mut holds = i32::from(self.spans_of(only).next().is_some());
        let mut edges: Vec<(f64, i32)> = edges_of(only, -1).collect();
        edges.extend(less.iter().flat_map(|name| edges_of(name, 1)));
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        edges.push((f64::INFINITY, 0));

        let (mut stretches, mut since) = (Vec::new(), f64::NEG_INFINITY);
        for (time_s, step) in edges {
            if holds <= 0 && since < time_s {
                stretches.push(since..time_s);
            }
            (holds, since) = (holds + step, time_s);
        }
        stretches
    }
}

/// The items, in order of time, that lie in a span.
pub(crate) fn within<'a, T>(items: &'a [T], span: &Range<f64>, time: fn(&T) -> f64) -> &'a [T] {
    let rest = &items[items.partition_point(|item| time(item) < span.start)..];
    &rest[..rest.partition_point(|item| time(item) < span.end)]
}

/// The parts of ordered, separate stretches that lie in a span.
pub(crate) fn clipped(
    stretches: &[Range<f64>],
    span: &Range<f64>,
) -> impl Iterator<Item = Range<f64>> {
    let rest = &stretches[stretches.partition_point(|stretch| stretch.end <= span.start)..];
    let overlapping = rest.iter().take_while(|stretch| stretch.start < span.end);
    overlapping.map(|stretch| stretch.start.max(span.start)..stretch.end.min(span.end))
}
