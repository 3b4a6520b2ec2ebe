use std::collections::{BTreeMap, BTreeSet};

use jiff::ZonedDateTime;
use serde::Serialize;

const MINUTES_A_DAY: i64 = 24 * 60;

/// Today and yesterday, by the minute. Minutes count from 1970 on the wall's own clock, so that
/// each day starts at a multiple of 1,440; in a replay they count from its start.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Diary {
    is_replay: bool,
    now: i64,
    /// Each minute's last probability.
    estimates: BTreeMap<i64, f64>,
    /// When a break was suggested.
    prompts: BTreeSet<i64>,
}

impl Diary {
    pub fn set_clock(&mut self, now: &ZonedDateTime) {
        let local_s = now.timestamp().as_second() + i64::from(now.offset().seconds());
        self.turn_to(local_s.div_euclid(60));
    }

    pub fn set_elapsed(&mut self, elapsed_s: f64) {
        self.is_replay = true;
        self.turn_to((elapsed_s / 60.0).ceil() as i64 - 1);
    }

    /// Gives the latest seconds a probability.
    pub fn note(&mut self, seconds: f64, probability: f64, is_prompted: bool) {
        let minutes = 0..(seconds.round() / 60.0).ceil().clamp(1.0, MINUTES_A_DAY as f64) as i64;
        self.estimates.extend(minutes.map(|ago| (self.now - ago, probability)));
        self.prompts.extend(is_prompted.then_some(self.now));
    }

    fn turn_to(&mut self, now: i64) {
        let midnight = now - now.rem_euclid(MINUTES_A_DAY);
        let kept = midnight - MINUTES_A_DAY..midnight.saturating_add(MINUTES_A_DAY);
        self.now = now;
        self.estimates.retain(|minute, _| kept.contains(minute));
        self.prompts.retain(|minute| kept.contains(minute));
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;

    #[test]
    fn after_a_month_it_holds_yesterday_and_today_by_the_local_midnight() {
        let start: ZonedDateTime = "2026-03-01T00:00:00+05:30[+05:30]".parse().unwrap();
        let mut diary = Diary::default();
        for step in 0..=30 * 24 * 6 {
            diary.set_clock(&(&start + SignedDuration::from_mins(10 * step)));
            diary.note(600.0, 0.8, true);
        }
        assert_eq!(diary.now % MINUTES_A_DAY, 0);
        assert_eq!((diary.estimates.len(), diary.prompts.len()), (1441, 145));
    }
}
