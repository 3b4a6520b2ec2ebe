//! The steps of [`crate::analyze`] that follow the detector, run on the last minutes of a stream.

use std::ops::Range;

use frisson_signal::{Rate, stats::Mean};

use super::{
    Alert, Recent, Sensors, Update,
    companions::{Accelerometer, Thermometer},
    tail::Tail,
};
use crate::{
    Analysis, Error, Screening, Settings, Window,
    artifacts::{Model, Verdict},
    grid::{self, WINDOW_SAMPLES},
    islands::Islands,
    movement::Movement,
    prepare::{self, DROPOUT_SAMPLES},
    quality::Period,
    state::{self, Stretch},
};

/// The windows before a quality period that its first states and responses depend on: a minute.
const LEAD_IN: usize = 12;
/// The windows that a new window's state and the alerts depend on: two minutes.
const WATCHED: usize = 24;

#[derive(Debug, Clone)]
pub(super) struct History {
    settings: Settings,
    source_rate: Rate,
    is_judged: bool,
    step_windows: usize,
    islands: Islands,
    pub eda: Tail<f64>,
    findings: Tail<(Option<Verdict>, Option<Movement>)>,
    pub thermometer: Option<Thermometer>,
    pub accelerometer: Option<Accelerometer>,
    pub alert: Option<Alert>,
}

impl History {
    pub fn new(
        sensors: &Sensors,
        settings: &Settings,
        model: &Model,
        step_s: f64,
    ) -> Result<Self, Error> {
        Ok(Self {
            settings: settings.clone(),
            source_rate: sensors.eda.rate,
            is_judged: model.judges(sensors.eda.rate),
            step_windows: grid::whole_windows("the quality step", step_s)?,
            islands: Islands::default(),
            eda: Tail::default(),
            findings: Tail::default(),
            thermometer: sensors.temperature.as_ref().map(Thermometer::new),
            accelerometer: sensors.acceleration.as_ref().map(Accelerometer::new),
            alert: None,
        })
    }

    /// Takes the detector's verdict on the next window.
    pub fn add(
        &mut self,
        verdict: Option<Verdict>,
        updates: &mut Vec<Update>,
    ) -> Result<(), Error> {
        let index = self.findings.end();
        let samples = grid::window_samples(index, self.eda.end());
        let verdict = self.islands.review(verdict, Mean::of(self.eda.get(samples.clone())).value());
        let movement = self.accelerometer.as_ref().and_then(|sensor| sensor.movement(index));
        self.findings.items.push((verdict, movement));

        let (_, mut screening) = self.screen(WATCHED);
        let (alert, span_s) = (Alert::at_end_of(&screening, self.alert), grid::span_s(samples));
        let window = screening.windows.pop().expect("one was just added");
        updates.push(Update::Window(Window { span_s: span_s.clone(), ..window }));
        if self.is_quality_due() {
            updates.push(self.quality()?);
        }
        if std::mem::replace(&mut self.alert, alert) != alert {
            updates.push(Update::Alert(span_s.end, alert));
        }
        Ok(())
    }

    pub fn is_quality_due(&self) -> bool {
        self.findings.end().is_multiple_of(self.step_windows)
    }

    fn period_windows(&self) -> usize {
        (self.settings.period_s / grid::WINDOW_S) as usize
    }

    pub fn quality(&self) -> Result<Update, Error> {
        let (start_s, screening) = self.screen(self.period_windows() + LEAD_IN);
        let analysis = Analysis::of(screening, &self.settings, self.source_rate)?;
        let lead_in = analysis.windows.len().saturating_sub(self.period_windows());
        let period = Period::of(&analysis, &analysis.windows[lead_in..]);
        Ok(Update::Quality(Period { span_s: delayed(&period.span_s, start_s), ..period }.into()))
    }

    /// The last few judged windows as a recording of their own, and the time at which it starts.
    fn screen(&self, windows: usize) -> (f64, Screening) {
        let windows = self.findings.end().saturating_sub(windows)..self.findings.end();
        let samples =
            windows.start * WINDOW_SAMPLES..self.eda.end().min(windows.end * WINDOW_SAMPLES);
        // Whether the last zeros are a dropout depends on what follows them.
        let mut eda = self.eda.get(samples.start..samples.end + DROPOUT_SAMPLES).to_vec();
        prepare::blank_dropouts(&mut eda);
        eda.truncate(samples.len());
        let celsius = |sensor: &Thermometer| sensor.celsius.padded(samples.clone(), f64::NAN);
        let findings = self.findings.get(windows).iter().copied();
        let mut screening = Screening::of(eda, self.thermometer.as_ref().map(celsius), findings);
        screening.assign_states(self.is_judged, &[]);
        (grid::RATE.seconds(samples.start), screening)
    }

    pub fn recent(&self) -> Recent {
        let (start_s, Screening { mut eda, states, .. }) = self.screen(self.period_windows());
        eda.extend(self.eda.get(self.findings.end() * WINDOW_SAMPLES..self.eda.end()));
        let delay = |it: Stretch| Stretch { span_s: delayed(&it.span_s, start_s), ..it };
        let stretches = state::stretches(&states).into_iter().map(delay).collect();
        Recent { span_s: start_s..grid::RATE.seconds(self.eda.end()), eda, stretches }
    }

    fn first_needed(&self) -> usize {
        self.findings.end().saturating_sub(WATCHED.max(self.period_windows() + LEAD_IN))
    }

    pub fn forget(&mut self) {
        let window = self.first_needed();
        self.findings.forget_before(window);
        self.eda.forget_before(window * WINDOW_SAMPLES);
    }

    pub fn forget_companions(&mut self) {
        let (sample, judged) = (self.first_needed() * WINDOW_SAMPLES, self.findings.end());
        self.thermometer.iter_mut().for_each(|sensor| sensor.celsius.forget_before(sample));
        self.accelerometer.iter_mut().for_each(|sensor| sensor.forget_before(judged));
    }
}

fn delayed(span_s: &Range<f64>, seconds: f64) -> Range<f64> {
    span_s.start + seconds..span_s.end + seconds
}
