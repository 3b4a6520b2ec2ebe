use std::{collections::VecDeque, ops::Range};

use frisson_signal::{Rate, Signal, Unit};

use crate::{
    formats::regularise,
    live::timeline::{Arrival, Timeline},
};

/// How far back a tape reaches, which is also the longest calibration.
pub(in crate::study) const KEPT_S: f64 = 600.0;
/// The time on each side of a span from which its jitter is learned.
const MARGIN_S: f64 = 10.0;
/// A whole tape at 5 kHz. It bounds a sender whose timestamps stand still.
const MOST_SAMPLES: usize = 3_000_000;

/// The latest minutes of one channel, on the study's clock.
#[derive(Debug, Clone)]
pub(super) struct Tape {
    /// Times and values, as they came.
    samples: VecDeque<(f64, f64)>,
    rate: Option<Rate>,
    unit: Unit,
}

impl Tape {
    pub fn new(rate: Option<Rate>, unit: Unit) -> Self {
        Self { samples: VecDeque::new(), rate, unit }
    }

    pub fn push(&mut self, time_s: f64, value: f64) {
        if !(time_s.is_finite() && value.is_finite()) {
            return;
        }
        // A stray stamp far ahead must neither wipe the tape nor stay on it, so one goes for one.
        let is_old = |&(oldest_s, _): &(f64, f64)| (time_s - oldest_s).abs() > KEPT_S;
        if self.samples.len() == MOST_SAMPLES || self.samples.front().is_some_and(is_old) {
            self.samples.pop_front();
        }
        self.samples.push_back((time_s, value));
    }

    /// The time and value of the last sample to come.
    pub fn latest(&self) -> Option<(f64, f64)> {
        self.samples.back().copied()
    }

    /// A span on an even grid, with gaps.
    pub fn signal(&self, span_s: Range<f64>) -> Option<Signal> {
        let around_s = span_s.start - MARGIN_S..span_s.end + MARGIN_S;
        let around = self.samples.iter().copied().filter(|(time_s, _)| around_s.contains(time_s));
        let whole = match self.rate {
            Some(rate) => counted(around, rate)?,
            None => {
                let (times_s, values): (Vec<_>, _) = around.unzip();
                let offset_s = times_s.iter().copied().reduce(f64::min)?;
                Signal { offset_s, ..regularise(times_s, values, None).ok()?.0 }
            }
        };
        let kept = Some(whole.indices(span_s)).filter(|kept| kept.len() > 1)?;
        let offset_s = whole.offset_s + whole.rate.seconds(kept.start);
        let part =
            Signal::new(whole.samples.slice(kept).into_owned(), whole.rate, self.unit.clone());
        Some(Signal { offset_s, ..part }.into_standard_unit())
    }
}

/// Samples at their stated rate, dated by the one whose stamp was least delayed.
fn counted(samples: impl Iterator<Item = (f64, f64)>, rate: Rate) -> Option<Signal> {
    let (mut timeline, mut slots) = (Timeline::new(rate), Vec::new());
    for sample @ (stamp_s, value) in samples {
        timeline.push(Arrival { stamp_s, arrived_s: 0.0, mark: Some(value), sample }, &mut slots);
    }
    timeline.finish(&mut slots);
    let (mut values, mut offset_s) = (Vec::new(), f64::INFINITY);
    for slot in slots {
        let (stamp_s, value) = slot.sample;
        values.resize(values.len() + slot.missing, f64::NAN);
        offset_s = offset_s.min(stamp_s - rate.seconds(values.len()));
        values.push(value);
    }
    offset_s.is_finite().then(|| Signal { offset_s, ..Signal::new(values, rate, Unit::Unknown) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_and_missing_samples_move_no_other_and_memory_is_flat() {
        let mut tape = Tape::new(Some(Rate::whole(10)), Unit::Nanosiemens);
        for sample in (0..50_000).chain([50_000, 50_001, 50_000, 50_001]).chain(50_002..50_100) {
            let is_lost = (50_040..50_060).contains(&sample);
            tape.push(f64::from(sample) / 10.0, if is_lost { f64::NAN } else { sample.into() });
        }
        assert!(tape.samples.len() < 6100);
        let signal = tape.signal(4999.0..5010.0).unwrap();
        let values = signal.values();
        assert!((signal.offset_s - 4999.0).abs() < 1e-9);
        assert_eq!((values.len(), values.iter().filter(|it| it.is_nan()).count()), (110, 20));
        assert!((values[11] - 50.001).abs() < 1e-9 && (values[109] - 50.099).abs() < 1e-9);
    }

    #[test]
    fn chunks_that_were_sent_late_leave_no_gap() {
        let mut tape = Tape::new(Some(Rate::whole(100)), Unit::Microsiemens);
        for sample in 0..6000 {
            let delay_s = f64::from(sample / 25 * 7919 % 101) / 500.0;
            tape.push(f64::from(sample) / 100.0 + delay_s, sample.into());
        }
        let signal = tape.signal(30.0..40.0).unwrap();
        assert!(signal.values().iter().copied().eq((3000..4000).map(f64::from)));
    }
}
