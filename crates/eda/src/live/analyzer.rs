//! One device's stream, from samples to updates.

use std::ops::Range;

use frisson_signal::{Rate, Unit};

use super::{Alert, companions::Thermometer, history::History};
use crate::{
    Error, Recipe, Settings, Window,
    artifacts::{Detector, Model},
    grid::Sampling,
    prepare::Preparer,
    quality::Period,
    state::Stretch,
};

/// Longer input is taken in parts, so that memory does not depend on the size of a piece.
const PART: usize = 2048;

/// What a device sends.
#[derive(Debug, Clone, PartialEq)]
pub struct Sensors {
    /// Skin conductance, or resistance.
    pub eda: Sampling,
    /// Skin temperature.
    pub temperature: Option<Sampling>,
    /// Acceleration on three axes.
    pub acceleration: Option<Sampling>,
}

impl Sensors {
    /// A device that measures nothing else.
    pub fn conductance(rate: Rate, unit: Unit) -> Self {
        Self { eda: Sampling { rate, unit, offset_s: 0.0 }, temperature: None, acceleration: None }
    }
}

/// Something that has become known.
#[derive(Debug, Clone, PartialEq)]
pub enum Update {
    /// A window, with the verdict that the whole recording would give it. Its state goes by the
    /// past alone, so a removal shows later than in a file, and copied data not at all.
    Window(Window),
    /// The quality period that ends with the last window.
    Quality(Box<Period>),
    /// The alert that stands from this time on, if any.
    Alert(f64, Option<Alert>),
}

/// The latest signal, for display.
#[derive(Debug, Clone, PartialEq)]
pub struct Recent {
    /// The time that it covers.
    pub span_s: Range<f64>,
    /// Conductance in µS, on the [`crate::grid`].
    pub eda: Vec<f64>,
    /// The states, as far as there are verdicts.
    pub stretches: Vec<Stretch>,
}

/// Analyses one device's samples, in pieces of any size, in memory that does not grow.
///
/// A verdict comes 8 s of signal after its window ends, or 9.5 s at faster rates than 4 Hz.
#[derive(Debug, Clone)]
pub struct Analyzer {
    preparer: Preparer,
    detector: Detector,
    history: History,
}

impl Analyzer {
    /// An analyser that has seen nothing, and will score quality every `step_s` seconds.
    pub fn new(
        sensors: &Sensors,
        settings: &Settings,
        model: &Model,
        step_s: f64,
    ) -> Result<Self, Error> {
        settings.check()?;
        if settings.recipe != Recipe::Default {
            return Err(Error::NotStreamable(settings.recipe.to_string()));
        }
        for (name, allowed, given, most) in [
            ("the rate", "at most 100,000 Hz", sensors.eda.rate.hz(), 1e5),
            ("a live quality period", "at most an hour", settings.period_s, 3600.0),
        ] {
            if given > most {
                return Err(Error::Setting { name, allowed, given: given.to_string() });
            }
        }
        Ok(Self {
            preparer: Preparer::new(&sensors.eda)?,
            detector: Detector::new(model, sensors.eda.rate)?,
            history: History::new(sensors, settings, model, step_s)?,
        })
    }

    /// Takes temperatures. Give them before the conductance of the same time.
    pub fn push_temperature(&mut self, values: &[f64]) {
        self.history.thermometer.iter_mut().for_each(|thermometer| thermometer.push(values));
    }

    /// Takes accelerations. Give them before the conductance of the same time.
    pub fn push_acceleration(&mut self, axes: [&[f64]; 3]) {
        self.history.accelerometer.iter_mut().for_each(|accelerometer| accelerometer.push(axes));
    }

    /// Takes conductance, with NaN for a missing sample, and appends what it settles.
    pub fn push(&mut self, values: &[f64], updates: &mut Vec<Update>) -> Result<(), Error> {
        let mut verdicts = Vec::new();
        for part in values.chunks(PART) {
            self.history.source.items.extend_from_slice(part);
            let eda = &mut self.history.eda.items;
            let known = eda.len();
            self.preparer.push(part.into(), eda);
            self.detector.push(&eda[known..], &mut verdicts)?;
            verdicts.drain(..).try_for_each(|verdict| self.history.add(verdict, updates))?;
            self.history.forget();
        }
        self.history.forget_companions();
        Ok(())
    }

    /// Ends the signal, appends the last verdicts and quality, and returns its last minutes.
    pub fn finish(self, updates: &mut Vec<Update>) -> Result<Recent, Error> {
        let Self { preparer, mut detector, mut history } = self;
        history.thermometer.iter_mut().for_each(Thermometer::finish);
        let (mut verdicts, known) = (Vec::new(), history.eda.items.len());
        preparer.finish(&mut history.eda.items);
        detector.push(&history.eda.items[known..], &mut verdicts)?;
        detector.finish(&mut verdicts)?;
        verdicts.into_iter().try_for_each(|verdict| history.add(verdict, updates))?;
        if !history.is_quality_due() {
            updates.push(history.quality()?);
        }
        Ok(history.recent())
    }

    /// The last quality period, and what has come since.
    pub fn recent(&self) -> Recent {
        self.history.recent()
    }

    /// The alert that stands.
    pub fn alert(&self) -> Option<Alert> {
        self.history.alert
    }
}
