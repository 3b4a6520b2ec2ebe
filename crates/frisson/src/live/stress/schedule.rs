use std::ops::Range;

use jiff::Timestamp;

use crate::desk::SETTLING_S;

/// Polls that are further apart than this, by either clock, had a sleep between them. The steady
/// clock stands still in a sleep on some systems, and runs on in others.
const LONGEST_POLL_S: f64 = 10.0;

/// When the recorder's next block is due.
#[derive(Debug)]
pub(super) struct Schedule {
    pub block_s: f64,
    pub step_s: f64,
    /// The latest poll, by the steady clock and by the wall's.
    polled: Option<(f64, Timestamp)>,
    /// When it started or last woke, and how many steps it has taken since.
    awake_s: f64,
    steps: u32,
}

impl Schedule {
    pub fn new(block_s: f64, step_s: f64) -> Self {
        Self { block_s, step_s, polled: None, awake_s: 0.0, steps: 0 }
    }

    /// The latest span that has settled, unless it was given before. None reaches across a sleep.
    pub fn due(&mut self, now_s: f64, now: Timestamp) -> Option<Range<f64>> {
        let is_awake = self.polled.replace((now_s, now)).is_some_and(|(then_s, then)| {
            (now_s - then_s).max(now.duration_since(then).as_secs_f64()) <= LONGEST_POLL_S
        });
        if !is_awake {
            (self.awake_s, self.steps) = (now_s, 0);
        }
        let mut latest = None;
        while self.next().end + SETTLING_S <= now_s {
            latest = Some(self.next());
            self.steps += 1;
        }
        latest
    }

    /// The wait for the first block since the start or a sleep, if that is still to come.
    pub fn until_first_s(&self, now_s: f64) -> Option<f64> {
        (self.steps == 0).then(|| self.next().end + SETTLING_S - now_s)
    }

    fn next(&self) -> Range<f64> {
        let start_s = self.awake_s + f64::from(self.steps) * self.step_s;
        start_s..start_s + self.block_s
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_block_reaches_across_a_sleep_whether_or_not_the_steady_clock_ran_on() {
        for steady_sleep_s in [0, 3600] {
            let mut schedule = Schedule::new(60.0, 30.0);
            let poll = |second: i64| {
                let slept = i64::from(second >= 100);
                let wall = Timestamp::from_second(second + 3600 * slept).unwrap();
                Some(schedule.due((second + steady_sleep_s * slept) as f64, wall)?.start)
            };
            let woke_s = (100 + steady_sleep_s) as f64;
            assert_eq!(
                Vec::from_iter((0..200).filter_map(poll)),
                [0.0, 30.0, woke_s, woke_s + 30.0]
            );
        }
    }
}
