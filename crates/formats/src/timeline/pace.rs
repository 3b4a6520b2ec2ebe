//! How closely sorted timestamps keep to a rate.

use std::ops::Range;

use frisson_signal::{Rate, stats};

use crate::{Error, passes};

/// A longer pause is a gap however noisy the stamps are, unless they are coarser than this.
const LONGEST_PAUSE_S: f64 = 1.0;

pub(super) struct Pace {
    /// Whether the stamps are good enough to show a single missing or repeated sample.
    pub(super) is_exact: bool,
    /// How far a stamp may stray from its sample's true time.
    pub(super) tolerance_s: f64,
    /// A longer step is a gap.
    gap_s: f64,
}

impl Pace {
    pub(super) const PACKETS: Self = Self { is_exact: false, tolerance_s: 0.5, gap_s: 0.5 };
    /// For stamps that say next to nothing: the samples are taken to follow each other evenly.
    pub(super) const BLIND: Self =
        Self { is_exact: false, tolerance_s: f64::INFINITY, gap_s: f64::INFINITY };

    pub(super) fn of(times_s: &[f64]) -> Self {
        let tick_s = tick(times_s);
        if let Some(period_s) = burst_period(times_s, tick_s) {
            return Self { is_exact: false, tolerance_s: 1.5 * period_s, gap_s: 2.5 * period_s };
        }
        let share = |test: fn(f64) -> bool| {
            let passed = steps(times_s).filter(|step_s| test(step_s / tick_s)).count();
            passed as f64 / steps(times_s).count() as f64
        };
        let on_lattice = share(|ticks| ticks > 3.0 || (ticks - ticks.round()).abs() < 0.1) >= 0.98;
        // Stamps rounded to about a step also skip or repeat ticks, but never drift by one.
        let is_rounded = share(|ticks| ticks.round() != 1.0) > 0.01 && is_straight(times_s, tick_s);
        if on_lattice && !is_rounded && share(|ticks| ticks < 0.5) < 0.25 {
            return Self { is_exact: true, tolerance_s: tick_s / 2.0, gap_s: 1.5 * tick_s };
        }
        let long_s = stats::quantile(steps(times_s).filter(|step_s| *step_s > 0.0), 0.98);
        let gap_s = (2.0 * long_s.unwrap_or(tick_s)).min(LONGEST_PAUSE_S.max(1.5 * tick_s));
        Self { is_exact: false, tolerance_s: tick_s.max(gap_s / 2.0), gap_s }
    }

    /// Cuts the samples at each gap.
    pub(super) fn runs(&self, times_s: &[f64]) -> Vec<Range<usize>> {
        // One early or late stamp makes a long step beside a short one, and no sample is missing.
        let is_gap = |next: usize| {
            let is_long = |from: usize, to: usize| {
                let extra_steps = (to - from - 1) as f64;
                times_s.get(to).is_none_or(|to_s| {
                    to_s - times_s[from] > self.gap_s * (1.0 + extra_steps / 1.5)
                })
            };
            !self.is_exact || is_long(next - 1, next + 1) && is_long(next.saturating_sub(2), next)
        };
        let is_long = |time_s: f64, next_s: f64| next_s - time_s > self.gap_s;
        // Counting is much faster than finding, and most recordings have none.
        let count = passes::count_pairs(times_s, is_long);
        let pairs = times_s.windows(2).zip(1..);
        let after_long = pairs.filter(|(pair, _)| is_long(pair[0], pair[1])).take(count);
        let gaps = after_long.map(|(_, next)| next).filter(|&next| is_gap(next));
        let ends = gaps.chain((!times_s.is_empty()).then_some(times_s.len()));
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
    }

    /// The rate within runs, made round if the stamps cannot tell the difference.
    pub(super) fn rate(
        &self,
        times_s: &[f64],
        runs: &[Range<usize>],
        nominal: Option<Rate>,
    ) -> Result<Rate, Error> {
        let (mut steps, mut duration_s) = (0.0, 0.0);
        let runs = runs.iter().map(|run| &times_s[run.clone()]);
        for times_s in runs.filter(|times_s| !shows_no_whole_tick(times_s)) {
            let first = first_whole_tick(times_s);
            let last = times_s.partition_point(|&time_s| time_s < times_s[times_s.len() - 1]);
            steps += last.saturating_sub(first) as f64;
            duration_s += times_s[last] - times_s[first];
        }
        let Ok(measured) = Rate::new(steps / duration_s) else {
            return nominal.ok_or_else(|| {
                Error::ambiguous(
                    "has too few distinct timestamps to show a rate, as when a spreadsheet has \
                     rounded them; give the original file, or --rate",
                )
            });
        };
        let hz = measured.hz();
        let unnoticed = |round: &f64| {
            (steps / round - duration_s).abs() < (self.tolerance_s / 2.0).min(0.005 * duration_s)
        };
        let round = nominal.map(Rate::hz).into_iter().chain([hz.round(), (hz * 1e3).round() / 1e3]);
        Ok(Rate::new(round.into_iter().find(unnoticed).unwrap_or(hz))?)
    }
}

/// The usual step between distinct stamps; NaN if there is none.
pub(super) fn tick(times_s: &[f64]) -> f64 {
    let is_tick = |step_s: &f64| *step_s > 0.0;
    // Very coarse stamps may not change within any of the stretches.
    let all = || stats::median(times_s.windows(2).map(|pair| pair[1] - pair[0]).filter(is_tick));
    stats::median(steps(times_s).filter(is_tick)).or_else(all).unwrap_or(f64::NAN)
}

/// Whether several samples share at most two stamps, so that nothing shows how many fill a tick.
pub(super) fn shows_no_whole_tick(times_s: &[f64]) -> bool {
    let [first_s, _, .., last_s] = *times_s else { return false };
    let second = times_s.partition_point(|&time_s| time_s <= first_s);
    times_s.get(second).is_none_or(|second_s| *second_s == last_s)
}

/// The time between bursts, if samples were stamped on arrival, several at nearly the same moment.
/// Most of the time then passes in short pauses, which are no gaps.
fn burst_period(times_s: &[f64], tick_s: f64) -> Option<f64> {
    let short = || steps(times_s).filter(|step_s| *step_s <= 2.0 * LONGEST_PAUSE_S);
    let pauses: Vec<f64> = short().filter(|step_s| *step_s > 3.0 * tick_s).collect();
    let is_bursty = pauses.len() > 3 && pauses.iter().sum::<f64>() > 0.75 * short().sum::<f64>();
    stats::median(pauses).filter(|_| is_bursty)
}

/// When a run's first sample was taken.
pub(super) fn start_of(times_s: &[f64], rate: Rate) -> f64 {
    let first = first_whole_tick(times_s);
    (times_s[first] - rate.seconds(first)).max(times_s[0])
}

/// Under coarse stamps a run begins partway through a tick, so it is timed from the next.
fn first_whole_tick(times_s: &[f64]) -> usize {
    let second = times_s.partition_point(|&time_s| time_s <= times_s[0]);
    let is_coarse = times_s.get(second + 1).is_some_and(|next_s| *next_s == times_s[second]);
    if is_coarse && times_s[second] < times_s[times_s.len() - 1] { second } else { 0 }
}

/// The steps between stamps: all of them, or stretches from all over a long recording.
fn steps(times_s: &[f64]) -> impl Iterator<Item = f64> {
    let stretches = times_s.chunks(5000).step_by(1 + times_s.len() / 50_000);
    stretches.flat_map(|stretch| stretch.windows(2).map(|pair| pair[1] - pair[0]))
}

/// Whether the first stamps keep within a tick of an even pace, through several odd steps.
fn is_straight(times_s: &[f64], tick_s: f64) -> bool {
    let head = &times_s[..times_s.len().min(1000)];
    let step_s = (head[head.len() - 1] - head[0]) / (head.len() - 1) as f64;
    steps(head).filter(|step_s| (step_s / tick_s).round() != 1.0).count() > 3
        && head
            .iter()
            .zip(0..)
            .all(|(time_s, index)| (time_s - head[0] - f64::from(index) * step_s).abs() < tick_s)
}
