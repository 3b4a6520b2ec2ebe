//! Which contact is the true one.
//!
//! The network only sees changes of contact, and their running sum drifts. It is anchored here, so
//! that the repaired signal keeps to the level that was recorded. Only a clear step is carried any
//! distance: to its return, or for the half minute in which a lasting one is let in.

use frisson_signal::stats;

use super::LOST_FACTOR;
use crate::{grid::WINDOW_SAMPLES, wear::LOW_US};

/// The windows to each side that set the local contact.
const NEAR: usize = 2;
/// The most that set the usual contact. A step that outlasts them is the new level.
pub const REACH: usize = 36;
/// Each step of contact adds some error to the sum, so the reach shrinks where there are many:
/// a step of this size takes up this many windows of it.
const NOTABLE_STEP: f64 = 0.004;
const WINDOWS_A_STEP: f64 = 0.5;
/// A step is carried from both of these sizes, and in full from twice that.
const CLEAR_SHARE: f64 = 0.02;
const CLEAR_US: f64 = 0.05;
/// The windows over which a lasting step is let in, so that it does not look like sweating, and
/// the most by which that may hold the level back, as a logarithm.
const EASING: usize = 6;
const MOST_LAG: f64 = 0.25;

/// A window in which the electrodes touch the skin.
struct Touch {
    contact: f64,
    level_us: f64,
    /// How much of the reach it takes up, in windows.
    length: f64,
}

/// Subtracts the true contact from the logarithm of each sample's.
pub fn anchor(contact: &mut [f64], eda: &[f64]) {
    let (touches, places) = touches(contact, eda);
    let anchors = anchors(&touches);
    let mut before = anchors.first().copied().unwrap_or(0.0);
    for (contact, place) in contact.chunks_mut(WINDOW_SAMPLES).zip(places) {
        let after = anchors[place];
        for (index, value) in contact.iter_mut().enumerate() {
            *value -= after - (after - before) * (1.0 - (index + 1) as f64 / WINDOW_SAMPLES as f64);
        }
        before = after;
    }
}

/// The touches, and for each window the place of the latest.
fn touches(contact: &[f64], eda: &[f64]) -> (Vec<Touch>, Vec<usize>) {
    let (mut touches, mut places) = (Vec::<Touch>::new(), Vec::new());
    for (values, eda) in contact.chunks(WINDOW_SAMPLES).zip(eda.chunks(WINDOW_SAMPLES)) {
        let (contact, level_us) = (middle(values), eda[eda.len() / 2]);
        // Electrodes that have come away never set the level, however long they stay away.
        let has_fallen = touches.last().is_some_and(|it| it.contact - contact > LOST_FACTOR.ln());
        if touches.is_empty() || !(level_us.is_nan() || (level_us < LOW_US && has_fallen)) {
            let steps = values.array_windows().filter(|[a, b]| (b - a).abs() > NOTABLE_STEP);
            let length = 1.0 + WINDOWS_A_STEP * steps.count() as f64;
            touches.push(Touch { contact, level_us, length });
        }
        places.push(touches.len() - 1);
    }
    (touches, places)
}

/// The mean of the middle half. A dip hardly moves it, and unlike a median it changes little with
/// where the window begins.
fn middle(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let kept = &sorted[values.len() / 4..values.len() - values.len() / 4];
    // Summing differences keeps a steady contact exactly as it is.
    kept[0] + kept.iter().map(|value| value - kept[0]).sum::<f64>() / kept.len() as f64
}

/// Running medians pass over a step that returns within their reach, and follow one that lasts.
fn anchors(touches: &[Touch]) -> Vec<f64> {
    let around = |place: usize, distance: usize| {
        [place.saturating_sub(distance), (touches.len() - 1).min(place + distance)]
            .map(|at| &touches[at])
    };
    let median = |place: usize, reach: usize| {
        let near = (1..=reach).flat_map(|distance| around(place, distance));
        stats::median(near.chain([&touches[place]]).map(|it| it.contact))
            .expect("contact is finite")
    };
    let mut usual = Vec::with_capacity(touches.len());
    let anchor = |(place, touch): (usize, &Touch)| {
        let mut spent = 0.0;
        let is_within = |distance: &usize| {
            spent += around(place, *distance).map(|it| it.length / 2.0).iter().sum::<f64>();
            spent <= REACH as f64
        };
        let reach = (1..).take_while(is_within).count().max(NEAR);
        let (local, now) = (median(place, NEAR), median(place, reach));
        usual.push(now);
        let lag = stats::mean(usual.iter().rev().take(EASING.min(reach)).map(|then| then - now));
        let offset = now + lag.unwrap_or(0.0).clamp(-MOST_LAG, MOST_LAG) - local;
        let clear = CLEAR_SHARE.max(CLEAR_US / touch.level_us.max(2.0 * LOW_US));
        local + offset * (offset.abs() / clear - 1.0).clamp(0.0, 1.0)
    };
    touches.iter().enumerate().map(anchor).collect()
}
