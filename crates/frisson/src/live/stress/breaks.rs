use std::{collections::VecDeque, ops::Range};

/// Estimates waver even under steady stress, so asking for all of them would never bring a break.
const STRESSED_SHARE: f64 = 2.0 / 3.0;
/// Blocks that meet may miss each other by rounding.
const TOLERANCE_S: f64 = 1e-6;

/// When to suggest a break.
#[derive(Debug)]
pub(super) struct Breaks {
    pub period_s: f64,
    /// The time that has been watched without a hole since the last suggestion.
    watched_s: Range<f64>,
    stressed_s: VecDeque<Range<f64>>,
}

impl Breaks {
    pub fn new(period_s: f64) -> Self {
        Self { period_s, watched_s: f64::MIN..f64::MIN, stressed_s: VecDeque::new() }
    }

    /// Takes the verdict on the latest span. If a break is due, it gives the stressed seconds of the
    /// last period, and starts a new one.
    pub fn note(&mut self, span_s: Range<f64>, is_stressed: bool) -> Option<f64> {
        if span_s.start > self.watched_s.end + TOLERANCE_S {
            self.watched_s.start = span_s.start;
        }
        self.watched_s.end = span_s.end;
        let since_s = span_s.end - self.period_s;
        self.stressed_s.extend(is_stressed.then(|| span_s.clone()));
        while self.stressed_s.pop_front_if(|old| old.end <= since_s).is_some() {}

        let total_s: f64 = self.stressed_s.iter().map(|it| it.end - it.start.max(since_s)).sum();
        let is_whole = self.watched_s.start <= since_s + TOLERANCE_S;
        (is_stressed && is_whole && total_s >= STRESSED_SHARE * self.period_s).then(|| {
            self.watched_s.start = span_s.end;
            total_s
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a minute: stressed, calm or asleep. A period is five.
    fn suggested(minutes: &str) -> Vec<(u32, f64)> {
        let mut breaks = Breaks::new(5.0);
        let awake = minutes.chars().zip(1..).filter(|(state, _)| *state != ' ');
        let note = |(state, end): (char, u32)| {
            Some((end, breaks.note(f64::from(end - 1)..end.into(), state == 's')?))
        };
        awake.filter_map(note).collect()
    }

    #[test]
    fn it_takes_a_whole_period_that_is_mostly_stressed() {
        assert_eq!(suggested("sssssssssss"), [(5, 5.0), (10, 5.0)]);
        assert_eq!(suggested("ccsscssc"), [(7, 4.0)]);
        assert_eq!(suggested("scscscscsc"), []);
        assert_eq!(suggested("ssss ssss"), []);
    }
}
