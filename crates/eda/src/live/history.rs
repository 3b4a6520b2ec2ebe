//! The steps of [`crate::analyze`] that follow the detector, run on the last minutes of a stream.

use std::ops::Range;

use frisson_signal::Signal;

use super::{
    Alert, Recent, Sensors, Update,
    companions::{Accelerometer, Thermometer},
    tail::Tail,
};
use crate::{
    Analysis, Error, Screening, Settings, Window,
    artifacts::{Model, Verdict},
    conditioning::Source,
    grid::{self, Sampling, WINDOW_SAMPLES},
    movement::Movement,
    prepare::{self, DROPOUT_SAMPLES},
    quality::Period,
    repair::{self, Network},
    state::{self, Stretch},
};

/// The windows before a quality period that its first states and its level depend on.
const LEAD_IN: usize = repair::REACH;
/// The windows that a new window's state and the alerts depend on: two minutes.
const WATCHED: usize = 24;

#[derive(Debug, Clone)]
pub(super) struct History {
    settings: Settings,
    sampling: Sampling,
    is_judged: bool,
    step_windows: usize,
    /// The samples as they came, which conditioning needs.
    pub source: Tail<f64>,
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
            sampling: sensors.eda.clone(),
            is_judged: model.judges(sensors.eda.rate),
            step_windows: grid::whole_windows("the quality step", step_s)?,
            source: Tail::default(),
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
        let (start_s, mut screening) = self.screen(self.period_windows() + LEAD_IN);
        screening.conditioned = Source::new(&self.source_from(start_s)).condition(&screening.eda);
        let analysis =
            Analysis::of(screening, &self.settings, self.sampling.rate, Network::built_in())?;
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
        let start_s = grid::RATE.seconds(samples.start);
        let flat_s = Source::new(&self.source_from(start_s)).flat_spans_s();
        screening.assign_states(self.is_judged, &flat_s, &[]);
        (start_s, screening)
    }

    /// The samples from some time to the end of the judged windows, timed from then.
    fn source_from(&self, start_s: f64) -> Signal {
        let Sampling { rate, unit, offset_s } = self.sampling.clone();
        let end_s = grid::window_span_s(self.findings.end()).start;
        let values = self.source.get(self.source_index(start_s)..self.source_index(end_s));
        Signal {
            offset_s: (offset_s - start_s).max(0.0),
            ..Signal::new(values.to_vec(), rate, unit)
        }
    }

    fn source_index(&self, time_s: f64) -> usize {
        self.sampling.rate.samples_in(time_s - self.sampling.offset_s)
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
        self.source.forget_before(self.source_index(grid::window_span_s(window).start));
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
