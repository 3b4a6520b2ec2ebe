//! From a device's signal to conductance on the analysis grid.

use std::borrow::Cow;

use frisson_signal::{Signal, Unit, spans::runs, stats};

use crate::{
    Error,
    conditioning::Bridger,
    grid::{self, Aligner, Sampling},
};

pub(crate) const SLOWEST_HZ: f64 = 1.98;
const DAY_S: f64 = 86_400.0;
const LONGEST_DAYS: f64 = 366.0;
/// A sensor that reads exactly zero for this long is not measuring. A shorter dip is an artifact.
pub(crate) const DROPOUT_SAMPLES: usize = grid::WINDOW_SAMPLES;
/// How long an Empatica E4 takes to climb from its first sample, which is always zero.
const START_UP_S: f64 = 2.0;
/// Skin gives about 0.05 to 60 µS, and devices read up to about 100 µS.
const HIGHEST_LEVEL_US: f64 = 250.0;
/// No device resolves less than this, so a signal that stays below it is in another unit.
const LOWEST_PEAK_US: f64 = 5e-4;
/// An amplifier's offset can put an open circuit this far below zero.
const LOWEST_OFFSET_US: f64 = -0.1;

/// Conductance in µS at [`grid::RATE`], from the recording's start, as the detector is given it.
///
/// Time before the signal begins and a start-up ramp from zero are gaps. Brief holes are bridged.
pub fn on_grid(signal: &Signal) -> Result<Vec<f64>, Error> {
    Preparer::new(&Sampling::of(signal))?.whole(signal)
}

/// As [`on_grid`], with the start-up ramp and the holes left in.
pub fn as_recorded(signal: &Signal) -> Result<Vec<f64>, Error> {
    Preparer { start_up: 0, bridger: None, ..Preparer::new(&Sampling::of(signal))? }.whole(signal)
}

/// As [`on_grid`], for a signal that is a part or a copy of one that was already checked.
pub(crate) fn part_on_grid(signal: &Signal) -> Vec<f64> {
    Preparer::new(&Sampling::of(signal)).expect("its unit and rate were checked").run(signal)
}

/// Turns long stretches of zeros into gaps, once the detector has flagged them as out of range.
pub(crate) fn blank_dropouts(eda: &mut [f64]) {
    let is_long = |zeros: &std::ops::Range<usize>| zeros.len() >= DROPOUT_SAMPLES;
    for zeros in Vec::from_iter(runs(eda, |value| *value == 0.0).filter(is_long)) {
        eda[zeros].fill(f64::NAN);
    }
}

/// Does the work of [`on_grid`], on samples that come in pieces of any size.
#[derive(Debug, Clone)]
pub(crate) struct Preparer {
    unit: Unit,
    bridger: Option<Bridger>,
    aligner: Aligner,
    /// The samples that are still to be blanked, if the first one is zero.
    start_up: usize,
    has_begun: bool,
}

impl Preparer {
    pub fn new(sampling: &Sampling) -> Result<Self, Error> {
        let Sampling { rate, unit, .. } = sampling;
        if unit.standard() != Some(Unit::Microsiemens) {
            return Err(Error::Unit(unit.clone()));
        } else if rate.hz() < SLOWEST_HZ {
            return Err(Error::TooSlow(*rate));
        }
        let (aligner, start_up) = (Aligner::new(sampling), rate.samples_in(START_UP_S));
        let bridger = Some(Bridger::new(*rate));
        Ok(Self { unit: unit.clone(), bridger, aligner, start_up, has_begun: false })
    }

    pub fn push(&mut self, mut piece: Cow<[f64]>, eda: &mut Vec<f64>) {
        if let Some(first) = piece.first().filter(|_| !self.has_begun) {
            self.start_up *= usize::from(*first == 0.0);
            self.has_begun = true;
        }
        let ramp = self.start_up.min(piece.len());
        if ramp > 0 {
            piece.to_mut()[..ramp].fill(f64::NAN);
            self.start_up -= ramp;
        }
        if self.unit != Unit::Microsiemens {
            piece.to_mut().iter_mut().for_each(|value| *value = self.unit.to_standard(*value));
        }
        if let Some(bridger) = &mut self.bridger {
            piece = bridger.push(piece);
        }
        self.aligner.push(&piece, eda);
    }

    pub fn finish(mut self, eda: &mut Vec<f64>) {
        self.aligner.push(&self.bridger.map(Bridger::finish).unwrap_or_default(), eda);
        self.aligner.finish(eda);
    }

    fn whole(self, signal: &Signal) -> Result<Vec<f64>, Error> {
        let duration_s = signal.rate.seconds(signal.samples.len());
        if duration_s < grid::WINDOW_S {
            return Err(Error::TooShort(duration_s));
        } else if signal.end_s() > LONGEST_DAYS * DAY_S {
            return Err(Error::TooLong(signal.end_s() / DAY_S));
        }
        let eda = self.run(signal);
        check_values(&eda)?;
        Ok(eda)
    }

    fn run(mut self, signal: &Signal) -> Vec<f64> {
        let mut eda = grid::room_for(signal);
        signal.samples.pieces().for_each(|piece| self.push(piece, &mut eda));
        self.finish(&mut eda);
        eda
    }
}

/// Rules in µS would silently misjudge z-scores, raw counts or a wrong unit.
pub(crate) fn check_values(eda: &[f64]) -> Result<(), Error> {
    let count = |test: fn(f64) -> bool| eda.iter().filter(|value| test(**value)).count();
    let measured = count(|value| value.abs() > 0.0);
    let negative = count(|value| value < LOWEST_OFFSET_US);
    if 5 * count(|value| value < 0.0) > measured && swings_about_zero(eda) {
        return Err(Error::NoLevel);
    }
    Err(Error::Implausible(if 10 * negative > measured {
        format!("{}% of the values are negative", 100 * negative / measured)
    } else if 2 * count(|value| value > HIGHEST_LEVEL_US) > measured {
        format!("most values are above {HIGHEST_LEVEL_US}")
    } else if measured > 0 && !eda.iter().any(|value| value.abs() >= LOWEST_PEAK_US) {
        format!("all values are below {LOWEST_PEAK_US}")
    } else {
        return Ok(());
    }))
}

/// An open circuit can also straddle zero, but with noise, and not with slow swings.
fn swings_about_zero(eda: &[f64]) -> bool {
    let mean = stats::mean(eda.iter().copied()).unwrap_or(0.0);
    let size = stats::mean(eda.iter().map(|value| value.abs())).unwrap_or(0.0);
    let step = stats::mean(eda.array_windows().map(|[before, after]| (after - before).abs()));
    2.0 * mean.abs() < size && step.is_some_and(|step| step < size)
}
