//! Puts stamped samples in an even series: which follow on, which come after a gap, and which twice.
//!
//! Samples are counted at their stated rate, and stamps only correct that count, because senders
//! stamp with jitter, in bursts or after a stall. A stamp is its sample's time plus a delay that is
//! never negative. A delay passes, and a loss makes every later stamp late; so samples that look
//! late are held until it is clear which it was.

use std::{collections::VecDeque, mem};

use frisson_signal::Rate;

/// Stamps must stay off the count, and stop returning to it, for this long to be believed.
const CONFIRMING_S: f64 = 2.0;
/// The longest stall whose catching up is awaited, and how far back a repeat is recognised.
const MEMORY_S: f64 = 120.0;
/// The jitter that is assumed at first, the most that is allowed for, and how slowly it is forgotten.
const FIRST_JITTER_S: f64 = 0.02;
const MOST_JITTER_S: f64 = 1.0;
const FORGETTING_S: f64 = 30.0;
/// A true rate further than this share from the stated one is another rate, and no drift.
const MOST_DRIFT: f64 = 0.15;
/// How slowly the drift follows the stamps, and how long it first waits for them to settle.
const SMOOTHING_S: f64 = 10.0;
/// A stamp further ahead than this is on a new clock.
const LONGEST_GAP_S: f64 = 3600.0;

/// A sample as it came.
#[derive(Debug, Clone, Copy)]
pub struct Arrival<T> {
    /// The sender's stamp, or else the time of arrival.
    pub stamp_s: f64,
    /// The time of arrival, on any clock.
    pub arrived_s: f64,
    /// A value by which a repeat is known; `None` where the stamp is not the sender's.
    pub mark: Option<f64>,
    pub sample: T,
}

/// A sample in its place.
#[derive(Debug, Clone, Copy)]
pub struct Slot<T> {
    /// The samples that are missing before it.
    pub missing: usize,
    /// How much later it was taken than the count says.
    pub drift_s: f64,
    pub sample: T,
}

#[derive(Debug)]
pub struct Timeline<T> {
    rate: Rate,
    /// The stamp of the next sample to be placed, were it not delayed.
    due_s: Option<f64>,
    held: Vec<Arrival<T>>,
    /// The least lateness among the held samples, and how many have come since it fell.
    least_held: (f64, usize),
    /// The stamps and marks of the latest samples.
    seen: VecDeque<(f64, Option<f64>)>,
    /// When the last sample to be placed arrived.
    arrived_s: f64,
    jitter_s: f64,
    /// The highest lateness since it last fell.
    peak_s: f64,
    drift: Drift,
}

impl<T> Timeline<T> {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            due_s: None,
            held: Vec::new(),
            least_held: (f64::INFINITY, 0),
            seen: VecDeque::new(),
            arrived_s: 0.0,
            jitter_s: FIRST_JITTER_S,
            peak_s: 0.0,
            drift: Drift::default(),
        }
    }

    /// Appends the samples that this one settles. Returns false if it is repeated, or too late.
    pub fn push(&mut self, arrival: Arrival<T>, slots: &mut Vec<Slot<T>>) -> bool {
        let late_s = self.lateness_s(&arrival);
        let last_late_s = self
            .held
            .last()
            .map_or(0.0, |last| last.stamp_s - arrival.stamp_s + late_s + self.period_s());
        if late_s < last_late_s - self.tolerance_s() && self.is_stale(&arrival) {
            return false;
        }
        if self.seen.len() > self.rate.samples_in(MEMORY_S) {
            self.seen.pop_front();
        }
        self.seen.push_back((arrival.stamp_s, arrival.mark));
        self.peak_s = self.peak_s.max(late_s);
        let remembered_s = self.jitter_s * (1.0 - self.period_s() / FORGETTING_S);
        self.jitter_s = remembered_s.max(self.peak_s - late_s).min(MOST_JITTER_S);
        self.take(arrival, slots);
        true
    }

    /// Places the samples that are held, as if nothing more would come.
    pub fn finish(&mut self, slots: &mut Vec<Slot<T>>) {
        while !self.held.is_empty() {
            self.believe(slots);
        }
    }

    /// The rate by the stamps, once enough have come to tell.
    pub fn true_hz(&self) -> Option<f64> {
        let Drift { elapsed_s, measured_s, .. } = self.drift;
        let counted_s =
            Some(elapsed_s - SMOOTHING_S).filter(|seconds| *seconds > 6.0 * SMOOTHING_S)?;
        Some(self.rate.hz() * counted_s / (counted_s + measured_s))
    }

    fn period_s(&self) -> f64 {
        self.rate.seconds(1)
    }

    fn tolerance_s(&self) -> f64 {
        self.period_s() / 2.0 + self.jitter_s
    }

    fn lateness_s(&self, arrival: &Arrival<T>) -> f64 {
        self.due_s.map_or(0.0, |due_s| arrival.stamp_s - due_s - self.rate.seconds(self.held.len()))
    }

    /// Whether a sample has been seen, or belongs in a hole that no jitter explains.
    fn is_stale(&self, arrival: &Arrival<T>) -> bool {
        let (Some(mark), reach_s) = (arrival.mark, self.period_s() / 2.0) else { return false };
        for (index, (stamp_s, other)) in self.seen.iter().rev().enumerate() {
            let ahead_s = stamp_s - arrival.stamp_s;
            if ahead_s.abs() < reach_s {
                return other.map(f64::to_bits) == Some(mark.to_bits());
            } else if ahead_s < 0.0 {
                let is_exact = self.jitter_s <= FIRST_JITTER_S.max(reach_s);
                // One stamp alone that is ahead of a sample which fits the count is garbled.
                let is_passed = index > 1 || (index == 1 && self.lateness_s(arrival) < -reach_s);
                return is_exact && is_passed;
            }
        }
        false
    }

    fn take(&mut self, arrival: Arrival<T>, slots: &mut Vec<Slot<T>>) {
        let (late_s, tolerance_s) = (self.lateness_s(&arrival), self.tolerance_s());
        self.due_s.get_or_insert(arrival.stamp_s);
        self.held.push(arrival);
        if (-tolerance_s - MOST_JITTER_S..=tolerance_s).contains(&late_s) {
            let moved_s = late_s.min(MOST_DRIFT * self.period_s());
            self.drift.measured_s += moved_s;
            return self.release(self.held.len(), 0, moved_s, slots);
        }
        let (least_s, since) = self.least_held;
        let is_returning = late_s < least_s - self.period_s() / 2.0;
        self.least_held = (least_s.min(late_s), if is_returning { 0 } else { since + 1 });
        let seconds = |samples| self.rate.seconds(samples);
        if seconds(self.least_held.1) >= CONFIRMING_S || seconds(self.held.len()) >= MEMORY_S {
            self.believe(slots);
        }
    }

    /// Moves the count to the stamps of the held samples.
    fn believe(&mut self, slots: &mut Vec<Slot<T>>) {
        let (late_s, others) = (self.least_held.0, self.held.split_off(1));
        let silence_s = self.held[0].arrived_s - self.arrived_s - self.period_s();
        if (0.0..LONGEST_GAP_S).contains(&late_s) {
            let periods = late_s / self.period_s();
            // A loss is a whole number of samples. What is neither that nor long is more jitter.
            let is_loss = late_s > MOST_JITTER_S / 2.0 || (periods - periods.round()).abs() < 0.1;
            let missing = if is_loss { self.rate.samples_in(late_s) } else { 0 };
            self.jitter_s = self.jitter_s.max(if is_loss { 0.0 } else { late_s });
            self.drift.measured_s += late_s - self.rate.seconds(missing);
            self.release(1, missing, late_s, slots);
        } else {
            self.due_s = Some(self.held[0].stamp_s);
            self.seen.clear();
            self.release(1, self.rate.samples_in(silence_s.min(LONGEST_GAP_S)), 0.0, slots);
        }
        others.into_iter().for_each(|arrival| self.take(arrival, slots));
        self.peak_s = f64::NEG_INFINITY;
    }

    fn release(
        &mut self,
        count: usize,
        mut missing: usize,
        moved_s: f64,
        slots: &mut Vec<Slot<T>>,
    ) {
        self.due_s = self.due_s.map(|due_s| due_s + self.rate.seconds(count) + moved_s);
        (self.least_held, self.peak_s) = ((f64::INFINITY, 0), 0.0);
        for Arrival { sample, arrived_s, .. } in self.held.drain(..count) {
            let drift_s = self.drift.follow(self.rate.seconds(1));
            slots.push(Slot { missing: mem::take(&mut missing), drift_s, sample });
            self.arrived_s = arrived_s;
        }
    }
}

/// How far the sender's true times have moved from the count.
#[derive(Debug, Clone, Copy, Default)]
struct Drift {
    elapsed_s: f64,
    measured_s: f64,
    smooth_s: f64,
}

impl Drift {
    fn follow(&mut self, period_s: f64) -> f64 {
        self.elapsed_s += period_s;
        if self.elapsed_s < SMOOTHING_S {
            self.measured_s = 0.0;
        } else if self.measured_s.abs() < MOST_DRIFT * (self.elapsed_s - SMOOTHING_S) {
            self.smooth_s += (self.measured_s - self.smooth_s) * period_s / SMOOTHING_S;
        }
        self.smooth_s
    }
}

#[cfg(test)]
mod tests;
