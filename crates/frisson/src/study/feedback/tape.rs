use std::{collections::VecDeque, ops::Range};

use frisson_signal::{Rate, Signal, Unit};

use crate::formats::regularise;

/// How far back a tape reaches, which is also the longest calibration.
pub(in crate::study) const KEPT_S: f64 = 600.0;
/// That long at 5 kHz. It bounds a sender whose timestamps stand still.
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

    /// A span on an even grid with gaps, as a file of it would be read.
    pub fn signal(&self, span_s: Range<f64>) -> Option<Signal> {
        let within = self.samples.iter().filter(|(time_s, _)| span_s.contains(time_s));
        let (times_s, values): (Vec<_>, _) = within.copied().unzip();
        let offset_s = times_s.iter().copied().reduce(f64::min)?;
        let (signal, _) = regularise(times_s, values, self.rate).ok()?;
        Some(Signal { unit: self.unit.clone(), offset_s, ..signal }.into_standard_unit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_repeated_and_missing_samples_find_their_places_and_memory_is_flat() {
        let mut tape = Tape::new(Some(Rate::whole(10)), Unit::Nanosiemens);
        for sample in (0..50_000).chain([50_001, 50_000, 50_001]).chain(50_002..50_100) {
            let is_lost = (50_040..50_060).contains(&sample);
            tape.push(f64::from(sample) / 10.0, if is_lost { f64::NAN } else { sample.into() });
        }
        assert!(tape.samples.len() < 6100);
        let signal = tape.signal(4999.0..5010.0).unwrap();
        let values = signal.values();
        assert_eq!(signal.offset_s, 4999.0);
        assert_eq!((values.len(), values.iter().filter(|it| it.is_nan()).count()), (110, 20));
        assert!((values[11] - 50.001).abs() < 1e-9 && (values[109] - 50.099).abs() < 1e-9);
    }
}
