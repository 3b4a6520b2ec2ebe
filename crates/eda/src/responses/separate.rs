//! Measures each response against the course that the signal was on. Positions are in samples.

use frisson_signal::stats;

use super::{
    Candidate, LONGEST_RISE_S,
    rise::{Baseline, Rise},
    samples,
    trace::{Crossing, Trace},
};

/// How far from its mark a response's steepest point can lie, and how far before that it can begin.
const MARK_SLACK: usize = 1;
const LONGEST_APPROACH: usize = samples(3.0);
/// Two marks are one rise unless the slope between them falls to this share of the lesser's.
const VALLEY_SHARE: f64 = 0.9;
/// The share of its gain that the slope has made at a response's foot, which is still on the baseline.
const FOOT_SHARE: f64 = 0.1;
/// The samples over which the change to 4 Hz spreads the slope of a sudden onset.
const BLUR: f64 = 1.65;
/// The slope of a sudden onset fades at once, which brings the middle of its climb this far forward.
const LEAD: f64 = 0.15;
/// The time before a response over which the baseline's slope is taken, and its course judged.
const APPROACH: usize = samples(1.0);
const MEMORY: usize = samples(10.0);
/// The time constant of a typical recovery. No slope is carried on for longer.
const LONGEST_EASING: f64 = samples(7.0) as f64;
/// How much later than the signal's own crest a response on a falling baseline can peak, in
/// samples. A reader should find the peak where the trace is highest.
const CREST_LAG: f64 = 0.5;
/// The share of its amplitude by which the signal itself must be seen to climb.
const LEAST_CLIMB_SHARE: f64 = 0.1;

/// A signal on the grid, in the views that measuring needs.
pub struct Traces {
    pub plain: Trace,
    pub smooth: Trace,
    pub sharp: Trace,
}

impl Traces {
    pub fn new(eda: &[f64]) -> Self {
        Self {
            plain: Trace::new(eda.to_vec()),
            smooth: Trace::smooth(eda),
            sharp: Trace::sharp(eda),
        }
    }
}

/// The start of a response.
struct Surge {
    foot: f64,
    onset: f64,
    mark: Candidate,
}

/// The rise of each candidate at which the signal is seen to rise.
pub fn rises(traces: &Traces, candidates: &[Candidate]) -> Vec<Rise> {
    let mut previous = 0;
    let surge = |mark: Candidate| {
        let earliest = mark.steepest.saturating_sub(LONGEST_APPROACH).max(previous);
        previous = mark.steepest;
        surge(traces, mark, earliest)
    };
    let surges = Vec::from_iter(placed(&traces.smooth, candidates).into_iter().filter_map(surge));
    let rise = |(index, surge)| rise(traces, surge, surges.get(index + 1));
    surges.iter().enumerate().filter_map(rise).collect()
}

/// Moves each mark to the trace's own steepest point, and keeps one for each smooth rise.
fn placed(trace: &Trace, candidates: &[Candidate]) -> Vec<Candidate> {
    let place = |mark: &Candidate| {
        let near = mark.steepest.saturating_sub(MARK_SLACK)..=mark.steepest + MARK_SLACK;
        let rising = near.filter(|index| trace.slope(*index) > 0.0);
        let steepest = rising.max_by(|a, b| trace.slope(*a).total_cmp(&trace.slope(*b)))?;
        Some(Candidate { steepest, ..*mark })
    };
    let mut marks = Vec::from_iter(candidates.iter().filter_map(place));
    marks.dedup_by(|later, kept| {
        let [first, second] = [kept.steepest, later.steepest].map(|index| trace.slope(index));
        let valley = VALLEY_SHARE * first.min(second);
        let is_one_rise = (kept.steepest..later.steepest).all(|index| trace.slope(index) > valley);
        if is_one_rise && second > first {
            *kept = *later;
        }
        is_one_rise
    });
    marks
}

fn surge(traces: &Traces, mark: Candidate, earliest: usize) -> Option<Surge> {
    let Traces { plain, smooth, .. } = traces;
    let approach = (earliest..mark.steepest).rev().map(|index| smooth.slope(index));
    let least = approach.take_while(|slope| slope.is_finite()).reduce(f64::min)?;
    let gained = |trace: &Trace, steepest: usize, share: f64| {
        let bound = least + share * (trace.slope(steepest) - least);
        match trace.slope_falls_to(|_| bound, steepest, earliest) {
            Crossing::At(position) => Some(position),
            Crossing::Gap | Crossing::NotReached => None,
        }
    };
    let foot = gained(smooth, mark.steepest, FOOT_SHARE)?;
    // The onset is where the slope's climb, drawn as a line and less the blur, leaves the baseline.
    let steeper = |a: &usize, b: &usize| plain.slope(*a).total_cmp(&plain.slope(*b));
    let steepest = (mark.steepest - 1..=mark.steepest).max_by(steeper)?;
    let [early, late] = [0.25, 0.75].map(|share| gained(plain, steepest, share).unwrap_or(foot));
    let onset = early.midpoint(late) + LEAD - (2.0 * (late - early) - BLUR).max(0.0);
    Some(Surge { foot, onset: onset.max(foot), mark })
}

fn rise(traces: &Traces, surge: &Surge, next: Option<&Surge>) -> Option<Rise> {
    let (Traces { plain, smooth, sharp }, &Surge { foot, onset, mark }) = (traces, surge);
    let limit = onset as usize + samples(LONGEST_RISE_S);
    let last = next.map_or(limit, |next| limit.min(next.onset as usize)).max(mark.steepest);
    let crest = smooth.slope_falls_to(|_| 0.0, mark.steepest, last).or_limit(last as f64);
    let latest = crest.map_or(last as f64, |crest| (crest + CREST_LAG).min(last as f64));

    let baseline = baseline(smooth, foot)?;
    let to = last.min(latest.ceil() as usize + 1);
    let peak = smooth.slope_falls_to(|position| baseline.slope_at(position), mark.steepest, to);
    let rise = Rise::new(smooth, baseline, onset, peak.or_limit(latest)?.min(latest)).on(sharp)?;
    let climbs = |rise: &Rise| {
        plain.level_at(rise.peak) - plain.level_at(rise.onset) > LEAST_CLIMB_SHARE * rise.amplitude
    };
    // On a steep recovery the signal climbs for only a part of the response, so that part is scored.
    let climbing_part = || {
        let trough = smooth.slope_falls_to(|_| 0.0, mark.steepest, foot as usize).or_limit(foot)?;
        Some(Rise::new(sharp, baseline, trough.max(onset), crest?)).filter(climbs)
    };
    let rise = Some(rise).filter(climbs).or_else(climbing_part)?;
    // What does not crest in time is a change of level, unless it is more likely a response than not.
    (latest < limit as f64 || mark.probability > 0.5).then_some(Rise { mark: Some(mark), ..rise })
}

/// Continues the signal from a response's foot. A fall eases off towards the lowest recent level,
/// unless it has been steady; a climb goes on only if it has been steady.
fn baseline(trace: &Trace, foot: f64) -> Option<Baseline> {
    let before = |count: usize| {
        (0..=foot as usize).rev().take(count).take_while(|index| trace.slope(*index).is_finite())
    };
    // Just after a peak, the latest slope says more than the mean.
    let slope = stats::mean(before(APPROACH).map(|index| trace.slope(index)))?;
    let slope = slope.min(trace.slope(foot as usize));
    let steady = stats::median(before(MEMORY).map(|index| trace.slope(index)))?;
    let level = trace.level_at(foot);
    let (slope, time_constant) = if slope < 0.0 {
        let lowest = before(MEMORY).map(|index| trace.level(index)).fold(level, f64::min);
        let room = (level - lowest).max(-steady * LONGEST_EASING);
        (slope, (room / -slope).clamp(1.0, LONGEST_EASING))
    } else {
        (steady.clamp(0.0, slope), LONGEST_EASING)
    };
    Some(Baseline { start: foot, level, slope, time_constant })
}
