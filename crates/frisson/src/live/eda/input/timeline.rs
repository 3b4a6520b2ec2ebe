//! Whether each sample follows the last, comes after a gap, or has been seen.
//!
//! Samples are counted at their stated rate. Their stamps only correct that count, because senders
//! stamp with jitter, in bursts or to the whole second, and their clocks drift.

use frisson_signal::Rate;

use super::SILENCE;

/// A stamp that goes back by less than this may be jitter. It is half a sample of the analysis.
const LEAST_LATENESS_S: f64 = 0.125;
/// The jitter that is assumed at first, and the most that is ever allowed for.
const FIRST_JITTER_S: f64 = 0.02;
const MOST_JITTER_S: f64 = 3.0;
/// How slowly jitter is forgotten, and the count gives way to stamps that run behind it.
const SETTLING_S: f64 = 30.0;
/// A stamp that goes back by more than this, or forward by more than the next, is on a new clock.
const LATEST_S: f64 = 60.0;
const LONGEST_GAP_S: f64 = 3600.0;

#[derive(Debug)]
pub struct Timeline {
    rate: Rate,
    /// Whether samples arrive as they are taken, so that a silence is a gap even without stamps.
    is_prompt: bool,
    arrived_s: Option<f64>,
    newest: Option<Newest>,
    /// How early stamps have lately come. A loss only ever makes them late.
    jitter_s: f64,
    /// Whether different samples have shared a stamp.
    is_coarse: bool,
}

#[derive(Debug, Clone, Copy)]
struct Newest {
    stamp_s: f64,
    value: f64,
    /// The stamp that the next sample should have.
    due_s: f64,
}

impl Timeline {
    pub fn new(rate: Rate, is_prompt: bool) -> Self {
        Self {
            rate,
            is_prompt,
            arrived_s: None,
            newest: None,
            jitter_s: FIRST_JITTER_S,
            is_coarse: false,
        }
    }

    /// How many samples are missing before this one, or `None` if it is repeated or too late.
    pub fn place(&mut self, stamp_s: Option<f64>, value: f64, arrived_s: f64) -> Option<usize> {
        let silence_s = arrived_s - self.arrived_s.replace(arrived_s).unwrap_or(arrived_s);
        let period_s = self.rate.seconds(1);
        let in_silence = match silence_s > SILENCE.as_secs_f64() {
            true => self.rate.samples_in(silence_s.min(LONGEST_GAP_S) - period_s),
            false => 0,
        };
        let Some(stamp_s) = stamp_s.filter(|stamp_s| stamp_s.is_finite()) else {
            // Among stamped samples it may be a scrap; if it was a sample, the next stamp shows a gap.
            return self.newest.is_none().then_some(if self.is_prompt { in_silence } else { 0 });
        };
        let on_same_clock =
            |it: &Newest| (-LATEST_S..LONGEST_GAP_S).contains(&(stamp_s - it.stamp_s));
        let Some(newest) = self.newest.filter(on_same_clock) else {
            self.newest = Some(Newest { stamp_s, value, due_s: stamp_s + period_s });
            return Some(in_silence);
        };

        let (error_s, tolerance_s) = (stamp_s - newest.due_s, period_s / 2.0 + self.jitter_s);
        let is_twin = (stamp_s - newest.stamp_s).abs() < period_s / 4.0;
        let is_late = stamp_s < newest.stamp_s && error_s < -tolerance_s.max(LEAST_LATENESS_S);
        self.is_coarse |= is_twin && value.to_bits() != newest.value.to_bits();
        if (is_twin && !self.is_coarse) || is_late {
            return None;
        }
        let missing = if error_s > tolerance_s { self.rate.samples_in(error_s) } else { 0 };
        let (left_s, settling) = (error_s - self.rate.seconds(missing), period_s / SETTLING_S);
        self.jitter_s = (self.jitter_s * (1.0 - settling)).max(-left_s).min(MOST_JITTER_S);
        // The first sample of a burst or a second is the latest by the count, and sets the measure.
        let correction_s = if left_s > 0.0 { left_s } else { left_s * settling };
        let due_s = newest.due_s + self.rate.seconds(missing + 1) + correction_s;
        self.newest = Some(Newest { stamp_s: stamp_s.max(newest.stamp_s), value, due_s });
        Some(missing)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// The samples in their places, each valued by its index in `stamps`, all arriving at once.
    fn placed(hz: u16, stamps: impl IntoIterator<Item = (f64, usize)>) -> Vec<Option<usize>> {
        let (mut timeline, mut samples) = (Timeline::new(Rate::whole(hz), true), Vec::new());
        for (stamp_s, index) in stamps {
            if let Some(missing) = timeline.place(Some(stamp_s), index as f64, 0.0) {
                samples.extend(std::iter::repeat_n(None, missing).chain([Some(index)]));
            }
        }
        samples
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn dropped_late_and_repeated_samples_move_no_other(
            faults in prop::collection::vec((0..12_u8, -0.02..0.02), 400),
        ) {
            let mut order = vec![0];
            for (index, (fault, _)) in faults.iter().enumerate().skip(1) {
                match fault {
                    0 => {}
                    1 => order.extend([index, index]),
                    2 => order.extend([index, index.saturating_sub(3)]),
                    _ => order.push(index),
                }
            }
            let samples = placed(4, order.iter().map(|&index| (index as f64 / 4.0 + faults[index].1, index)));
            for (place, sample) in samples.into_iter().enumerate() {
                prop_assert_eq!(sample, (place == 0 || faults[place].0 != 0).then_some(place));
            }
        }

        #[test]
        fn rough_stamps_lose_no_sample(hz in prop::sample::select(vec![4, 15, 128]), drift in 0.997..1.003) {
            let true_s = |index: usize| index as f64 / f64::from(hz);
            let burst = usize::from(hz);
            let stampings: [&dyn Fn(usize) -> f64; 4] = [
                &|index| true_s(index) + (index / 16 * 7919 % 101) as f64 * 2e-4,
                &|index| drift * true_s(index),
                &|index| drift * true_s(index / burst * burst) + index as f64 % f64::from(hz) * 1e-6,
                &|index| index as f64 * 1e-6,
            ];
            for stamp in stampings {
                let samples = placed(hz, (0..600 * burst).map(|index| (stamp(index), index)));
                prop_assert!(samples.into_iter().eq((0..600 * burst).map(Some)));
            }
        }
    }

    #[test]
    fn exact_stamps_show_each_loss_at_any_rate() {
        for hz in [8, 51, 1000] {
            let is_kept = |index: &usize| *index < 120 * usize::from(hz) || index % 7 != 3;
            let all = 0..=7 * 20 * usize::from(hz);
            let stamped =
                all.clone().filter(is_kept).map(|index| (index as f64 / f64::from(hz), index));
            assert!(
                placed(hz, stamped).into_iter().eq(all.map(|index| Some(index).filter(is_kept)))
            );
        }
    }

    #[test]
    fn whole_second_stamps_lose_no_sample() {
        let samples = placed(4, (0..4000).map(|index| ((index / 4) as f64, index)));
        assert!(samples.into_iter().eq((0..4000).map(Some)));
    }

    #[test]
    fn a_restart_leaves_a_gap_as_long_as_its_silence() {
        for stamps_s in [[Some(500.0), Some(0.0)], [Some(500.0), Some(1e18)], [None, None]] {
            let mut timeline = Timeline::new(Rate::whole(4), true);
            assert_eq!(timeline.place(stamps_s[0], 1.0, 100.0), Some(0));
            assert_eq!(timeline.place(stamps_s[1], 1.0, 110.0), Some(39));
        }
    }
}
