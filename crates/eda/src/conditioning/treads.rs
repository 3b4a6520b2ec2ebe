//! Runs of one value: a logger that repeats samples, a coarse sensor, or one that is stuck.

use std::ops::Range;

use frisson_signal::{Rate, spans::stretches, stats};

/// The holds that the change to 4 Hz does not smooth away, and that still show a response.
const HOLD_S: Range<f64> = 0.2..2.1;
/// The smallest step that makes a sensor coarse, in µS.
const COARSE_US: f64 = 0.008;
/// The runs that it takes to show a logger's hold, or a sensor's step or noise.
const FEWEST_RUNS: usize = 20;
/// How long a working sensor can hold one value: if it is noisy, if it is quiet, and if it is coarse.
const LONGEST_S: [f64; 3] = [10.0, 60.0, 300.0];
/// A noisy signal turns at least this often, and pauses for less than this share of the time.
const TURNS_PER_S: f64 = 0.5;
const PAUSED_SHARE: f64 = 0.1;
/// A value that is reached by a jump of this many coarse steps is no rest of the skin.
const ABRUPT_STEPS: f64 = 2.5;
/// A fine sensor is clipped if it holds its highest value this long, several times.
const CLIPPED_S: f64 = 0.75;
const FEWEST_CLIPS: usize = 3;
const SMOOTHING_PASSES: usize = 12;

/// What the runs of a signal show.
#[derive(Debug, Clone, Default)]
pub struct Treads {
    /// The samples for which the logger repeats each value.
    pub hold: Option<usize>,
    /// The step of a coarse sensor.
    pub step_us: Option<f64>,
    /// Where the sensor is frozen, saturated or at its floor.
    pub stuck: Vec<Range<usize>>,
}

impl Treads {
    pub fn of(values: &[f64], rate: Rate) -> Self {
        let repeats = values.array_windows().filter(|[before, after]| before == after).count();
        let clipped = rate.samples_in(CLIPPED_S).max(2);
        if repeats < clipped {
            return Self::default();
        }
        let changes = || {
            let steps = values.array_windows().map(|[before, after]| after - before);
            steps.filter(|step| step.abs() > 0.0)
        };
        let mostly_repeats = 5 * repeats > 2 * values.len();
        let hold = mostly_repeats.then(|| hold(values, rate)).flatten();
        let step_us = mostly_repeats.then(|| coarse_step(changes().map(f64::abs))).flatten();

        let long = Vec::from_iter(each_run(values).filter(|run| run.len() >= clipped));
        let [if_noisy, if_quiet, if_coarse] = LONGEST_S.map(|seconds| rate.samples_in(seconds));
        let moving_s = rate.seconds(values.len() - long.iter().map(Range::len).sum::<usize>());
        let turns = changes().zip(changes().skip(1)).filter(|(a, b)| a * b < 0.0);
        let needed = FEWEST_RUNS.max((TURNS_PER_S * moving_s) as usize);
        let highest = values.iter().copied().fold(f64::NAN, f64::max);
        let pauses = long.iter().filter(|run| run.len() < if_noisy && values[run.start] < highest);
        let is_noisy = step_us.is_none()
            && rate.seconds(pauses.map(Range::len).sum()) < PAUSED_SHARE * moving_s
            && turns.take(needed).count() == needed;
        let is_frozen = |run: &Range<usize>| {
            let arrival_us = (values[run.start.saturating_sub(1)] - values[run.start]).abs();
            let arrives_abruptly = arrival_us > ABRUPT_STEPS * step_us.unwrap_or(COARSE_US);
            let longest = match step_us {
                _ if is_noisy || arrives_abruptly => if_noisy,
                Some(_) => if_coarse,
                None => if_quiet,
            };
            run.len() >= longest.min(values.len())
        };

        let at_top = || long.iter().filter(|run| values[run.start] == highest);
        let saturates = at_top().any(|run| run.len() >= if_noisy)
            || (is_noisy && hold.is_none() && at_top().count() >= FEWEST_CLIPS);
        let is_stuck =
            |run: &Range<usize>| is_frozen(run) || (saturates && values[run.start] == highest);
        Self { hold, step_us, stuck: long.iter().filter(|run| is_stuck(run)).cloned().collect() }
    }
}

fn each_run(values: &[f64]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    values.chunk_by(PartialEq::eq).map(move |run| {
        end += run.len();
        end - run.len()..end
    })
}

/// A logger holds its values if hardly any run is shorter than the usual one.
fn hold(values: &[f64], rate: Rate) -> Option<usize> {
    let runs = each_run(values).filter(|run| values[run.start].is_finite());
    let lengths = Vec::from_iter(runs.map(|run| run.len() as f64));
    let [short, usual] = [0.05, 0.3].map(|share| stats::quantile(lengths.iter().copied(), share));
    let hold = short.filter(|short| *short >= 2.0 && usual <= Some(1.5 * short))? as usize;
    (lengths.len() >= FEWEST_RUNS && HOLD_S.contains(&rate.seconds(hold))).then_some(hold)
}

fn coarse_step(sizes: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let least = sizes.clone().reduce(f64::min).filter(|least| *least >= COARSE_US)?;
    sizes.filter(|size| *size < 1.5 * least).nth(FEWEST_RUNS).map(|_| least)
}

/// Replaces the copies of each value by a line to the next.
pub fn join_held(values: &mut [f64], hold: usize) {
    for run in Vec::from_iter(each_run(values)) {
        let Some(&next) = values.get(run.end).filter(|next| next.is_finite()) else { continue };
        // A longer run is several readings that happen to be equal.
        let copies = if run.len() < 2 * hold { run.len() } else { hold };
        for (index, value) in values[run.end - copies..run.end].iter_mut().enumerate() {
            *value += (next - *value) * index as f64 / copies as f64;
        }
    }
}

/// Smooths conductance on the grid as far as it can without moving by more than half a step.
pub fn smooth_within(eda: &mut [f64], step_us: f64) {
    let recorded = eda.to_vec();
    for _ in 0..SMOOTHING_PASSES {
        round_corners(eda);
        for (value, recorded) in eda.iter_mut().zip(&recorded) {
            *value = value.max(recorded - step_us / 2.0).min(recorded + step_us / 2.0);
        }
    }
}

/// The lightest smoothing: a quarter of each neighbour.
pub fn round_corners(eda: &mut [f64]) {
    for stretch in Vec::from_iter(stretches(eda)) {
        let mut before = eda[stretch.start];
        for index in stretch.start + 1..stretch.end - 1 {
            let rounded = eda[index] + (before - 2.0 * eda[index] + eda[index + 1]) / 4.0;
            before = std::mem::replace(&mut eda[index], rounded);
        }
    }
}
