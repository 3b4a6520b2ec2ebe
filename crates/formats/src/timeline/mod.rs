//! Timestamped samples onto an even grid, with gaps.
//!
//! The stamps are put in order and cut into runs at each gap. A run that keeps to the rate, give
//! or take the stamps' own noise, is copied as it is. Only a run that does not is interpolated.

mod order;
mod pace;

use std::{borrow::Cow, ops::Range};

use frisson_signal::{Rate, Samples, Signal, Unit};

use self::pace::Pace;
use crate::{Error, limits, passes};

/// Samples taken at some times, in seconds, as a signal with gaps, and what was odd about the times.
///
/// `nominal` is the rate where the times agree with it. Panics if there are fewer values than times.
pub fn regularise(
    times_s: Vec<f64>,
    values: Vec<f64>,
    nominal: Option<Rate>,
) -> Result<(Signal, Vec<String>), Error> {
    let timeline = Timeline::fit(times_s, nominal)?;
    Ok((timeline.signal(values, Unit::Unknown, timeline.start_s), timeline.notes))
}

/// Where each timestamped sample belongs on an even grid.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub(crate) rate: Rate,
    /// The time of the first slot, on the stamps' clock.
    pub(crate) start_s: f64,
    /// What was odd about the stamps, a sentence each.
    pub(crate) notes: Vec<String>,
    /// The rows to use, in order, unless that is all of them as they are.
    rows: Option<Vec<usize>>,
    runs: Vec<Run>,
    /// The stamps of `rows`, kept only if a run is interpolated.
    times_s: Vec<f64>,
}

/// Samples with no gap between them.
#[derive(Debug)]
struct Run {
    samples: Range<usize>,
    slots: Range<usize>,
    is_even: bool,
}

impl Timeline {
    /// Fits a grid to the times at which samples were taken, in seconds. NaN drops its sample.
    ///
    /// The rate is measured; `nominal` is used where the stamps cannot tell the two apart.
    pub(crate) fn fit<'a>(
        times_s: impl Into<Cow<'a, [f64]>>,
        nominal: Option<Rate>,
    ) -> Result<Self, Error> {
        Self::fit_with(times_s.into(), nominal, Pace::of)
    }

    /// Like [`fit`](Self::fit), for evenly taken samples that were stamped a packet at a time.
    pub(crate) fn fit_packets(times_s: Vec<f64>, nominal: Option<Rate>) -> Result<Self, Error> {
        Self::fit_with(times_s.into(), nominal, |_| Pace::PACKETS)
    }

    fn fit_with(
        times_s: Cow<[f64]>,
        nominal: Option<Rate>,
        pace_of: impl Fn(&[f64]) -> Pace,
    ) -> Result<Self, Error> {
        let mut notes = Vec::new();
        let mut stamps = order::Sorted::new(times_s, &mut notes)?;
        let is_blind = pace::shows_no_whole_tick(&stamps.times_s);
        let pace = if is_blind { Pace::BLIND } else { pace_of(&stamps.times_s) };
        if pace.is_exact {
            stamps.drop_repeats(pace.tolerance_s, &mut notes);
        }
        let order::Sorted { times_s, rows } = stamps;
        let spans = pace.runs(&times_s);
        let rate = pace.rate(&times_s, &spans, nominal)?;
        let start_s =
            spans.first().map_or(0.0, |span| pace::start_of(&times_s[span.clone()], rate));

        let mut runs: Vec<Run> = Vec::with_capacity(spans.len());
        for samples in spans {
            let times = &times_s[samples.clone()];
            let first_s = pace::start_of(times, rate);
            let step_s = rate.seconds(1);
            let is_on_time = |(index, time_s): (usize, &f64)| {
                (time_s - first_s - f64::from(index as i32) * step_s).abs() <= pace.tolerance_s
            };
            let is_even =
                times.iter().enumerate().filter(|stamp| is_on_time(*stamp)).count() == times.len();
            let slot = |time_s: f64| {
                limits::check_span(times_s.len(), ((time_s - start_s) * rate.hz()).round())
            };
            let first = slot(first_s)?.max(runs.last().map_or(0, |run| run.slots.end));
            let end = if is_even { first + times.len() } else { slot(times[times.len() - 1])? + 1 };
            runs.push(Run { samples, slots: first..end.max(first), is_even });
        }

        let repeats = passes::count_pairs(&times_s, |time_s, next_s| time_s == next_s);
        if repeats > 0 {
            notes.push(format!("{repeats} timestamps repeat; their samples are spaced evenly."));
        }
        let is_even = runs.iter().all(|run| run.is_even);
        let mut times_s = if is_even { Vec::new() } else { times_s.into_owned() };
        if !is_even {
            runs.iter().for_each(|run| spread_repeats(&mut times_s[run.samples.clone()]));
            notes.push(format!("The timestamps are uneven; samples are interpolated to {rate}."));
        }
        let gaps = runs.windows(2).map(|pair| pair[0].slots.end..pair[1].slots.start);
        let gaps = gaps.map(|gap| rate.seconds(gap.start)..rate.seconds(gap.end));
        notes.extend(describe_gaps("The timestamps", gaps));
        Ok(Self { rate, start_s, notes, rows, runs, times_s })
    }

    /// Puts a value for each stamp on the grid. `zero_s` is the recording's start on the stamps'
    /// clock. Panics if there are fewer values than stamps.
    pub(crate) fn signal(&self, values: impl Into<Samples>, unit: Unit, zero_s: f64) -> Signal {
        let samples = match values.into() {
            Samples::Single(values) => self.place(values, |value| value as f32).into(),
            Samples::Double(values) => self.place(values, |value| value).into(),
        };
        Signal { samples, rate: self.rate, unit, offset_s: self.start_s - zero_s }
    }

    fn place<T: Copy + Into<f64>>(&self, mut values: Vec<T>, narrow: impl Fn(f64) -> T) -> Vec<T> {
        if let Some(rows) = &self.rows {
            values = rows.iter().map(|&row| values[row]).collect();
        }
        if let [Run { is_even: true, .. }] = self.runs[..] {
            return values;
        }
        let mut grid = Vec::with_capacity(self.runs.last().map_or(0, |run| run.slots.end));
        for run in &self.runs {
            grid.resize(run.slots.start, narrow(f64::NAN));
            if run.is_even {
                grid.extend_from_slice(&values[run.samples.clone()]);
                continue;
            }
            let mut before = run.samples.start;
            for slot in run.slots.clone() {
                let time_s = self.start_s + self.rate.seconds(slot);
                while before + 2 < run.samples.end && self.times_s[before + 1] < time_s {
                    before += 1;
                }
                let (from_s, to_s) = (self.times_s[before], self.times_s[before + 1]);
                let share = if to_s > from_s { (time_s - from_s) / (to_s - from_s) } else { 0.0 };
                let (from, to): (f64, f64) = (values[before].into(), values[before + 1].into());
                grid.push(narrow(from + share.clamp(0.0, 1.0) * (to - from)));
            }
        }
        grid
    }
}

/// Spaces samples that share a stamp evenly up to the next stamp.
fn spread_repeats(times_s: &mut [f64]) {
    let mut first = 0;
    for next in 1..times_s.len() {
        if times_s[next] > times_s[first] {
            let step_s = (times_s[next] - times_s[first]) / (next - first) as f64;
            for index in first + 1..next {
                times_s[index] = times_s[index - 1] + step_s;
            }
            first = next;
        }
    }
}

/// The note on the gaps that some things, such as "The records", leave.
pub(crate) fn describe_gaps(
    things: &str,
    gaps_s: impl IntoIterator<Item = Range<f64>>,
) -> Option<String> {
    let gaps_s: Vec<Range<f64>> = gaps_s.into_iter().filter(|gap| !gap.is_empty()).collect();
    let first_s = gaps_s.first()?.start;
    let total_s: f64 = gaps_s.iter().map(|gap| gap.end - gap.start).sum();
    Some(match gaps_s.len() {
        1 => format!("{things} leave a gap of {total_s:.2} s at {first_s:.2} s."),
        count => format!(
            "{things} leave {count} gaps, {total_s:.2} s in all, the first at {first_s:.2} s."
        ),
    })
}

#[cfg(test)]
mod tests;
