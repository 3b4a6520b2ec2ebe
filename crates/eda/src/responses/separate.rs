//! Measures each response against the course that the signal was on.

use frisson_signal::stats;

use super::{
    LONGEST_RECOVERY_S, LONGEST_RISE_S, Response, Unrecovered,
    curves::Curves,
    rise::{self, Baseline, Rise},
    samples,
    surges::{self, Surge, slope_noise},
    trace::Trace,
};

/// The time before a surge over which the baseline's slope is taken.
const APPROACH: usize = samples(1.0);
/// How far back the course of the signal is judged.
const MEMORY: usize = samples(10.0);
/// The time constant of a typical recovery. No slope is carried on for longer.
const LONGEST_EASING: f64 = samples(7.0) as f64;
/// How much later than the signal's own crest a response on a falling baseline can peak.
const CREST_LAG: usize = samples(1.0);

/// The responses from each of some thresholds, found in one search.
pub fn responses<const N: usize>(curves: &Curves, thresholds_us: [f64; N]) -> [Vec<Response>; N] {
    let lowest_us = thresholds_us.into_iter().fold(f64::INFINITY, f64::min);
    let surges = surges::find(curves);
    // Each rise, with the highest threshold that it meets.
    let mut found = Vec::new();
    for (index, surge) in surges.iter().enumerate() {
        let last = latest_peak(curves, surge, surges.get(index + 1));
        // Most surges are noise, and could not count even if they kept their steepest slope.
        let reach_us = surge.gain * (last as f64 - surge.foot);
        if reach_us >= lowest_us
            && let Some(rise) = measure(curves, surge, last, lowest_us)
            && curves.counts(&rise, lowest_us)
        {
            found.push((rise, rise.amplitude.min(reach_us)));
        }
    }
    thresholds_us.map(|threshold_us| {
        let counted = found.iter().filter(|(_, met_us)| *met_us >= threshold_us);
        score(curves, &Vec::from_iter(counted.map(|(rise, _)| *rise)))
    })
}

fn score(curves: &Curves, rises: &[Rise]) -> Vec<Response> {
    let mut responses = rise::score(&curves.sharp, rises, LONGEST_RECOVERY_S);
    // On top of a response twice its size, a recovery cannot be told from that one's.
    for index in (1..responses.len()).rev() {
        let (earlier, response) = (responses[index - 1], &mut responses[index]);
        let overlaps = earlier.unrecovered == Some(Unrecovered::Overlapped);
        if overlaps && earlier.amplitude_us > 2.0 * response.amplitude_us {
            (response.half_recovery_s, response.width_s, response.area_us_s) = (None, None, None);
            response.unrecovered = earlier.unrecovered;
        }
    }
    responses
}

/// The last sample at which a surge's response can peak.
fn latest_peak(curves: &Curves, surge: &Surge, next: Option<&Surge>) -> usize {
    let limit = surge.onset as usize + samples(LONGEST_RISE_S);
    let last = next.map_or(limit, |next| limit.min(next.onset as usize)).max(surge.steepest);
    let crest = curves.smooth.slope_falls_to(|_| 0.0, surge.steepest, last).or_limit(last as f64);
    crest.map_or(last, |crest| last.min(crest as usize + CREST_LAG))
}

fn measure(curves: &Curves, surge: &Surge, last: usize, threshold_us: f64) -> Option<Rise> {
    let (trace, start) = (&curves.smooth, surge.foot as usize);
    // Just after a peak, the latest slope says more than the mean.
    let latest = trace.slope(start) + 2.0 * slope_noise(curves, start);
    let slope =
        stats::mean(before(trace, start, APPROACH).map(|index| trace.slope(index)))?.min(latest);
    // Judging the baseline takes longest, and is spared where even the lowest would not do.
    let deepest_fall = -slope.min(0.0) * (last as f64 - surge.foot);
    if curves.ceiling(&(start..last + 1)) + deepest_fall < threshold_us {
        return None;
    }
    let baseline = baseline(trace, surge.foot, slope)?;
    let peak = trace.slope_falls_to(|position| baseline.slope_at(position), surge.steepest, last);
    curves.sharpen(Rise::new(trace, baseline, surge.onset, peak.or_limit(last as f64)?))
}

/// Continues the signal from a surge's foot. A fall eases off towards the lowest recent level,
/// unless it has been steady; a climb goes on only if it has been steady.
fn baseline(trace: &Trace, foot: f64, slope: f64) -> Option<Baseline> {
    let remembered = || before(trace, foot as usize, MEMORY);
    let steady = stats::median(remembered().map(|index| trace.slope(index)))?;
    let level = trace.level_at(foot);
    let (slope, time_constant) = if slope < 0.0 {
        let lowest = remembered().map(|index| trace.level(index)).fold(level, f64::min);
        let room = (level - lowest).max(-steady * LONGEST_EASING);
        (slope, (room / -slope).clamp(1.0, LONGEST_EASING))
    } else {
        (steady.clamp(0.0, slope), LONGEST_EASING)
    };
    Some(Baseline { start: foot, level, slope, time_constant })
}

/// Up to `count` samples back from one, as far as a gap.
fn before(trace: &Trace, from: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..=from).rev().take(count).take_while(|index| trace.slope(*index).is_finite())
}
