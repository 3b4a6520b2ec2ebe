use frisson_eda::{Recipe, Screening, artifacts::Model};
use frisson_signal::{Rate, Recording, Signal, Unit, stats::Mean};

use crate::{
    Epoch, Error, Marker, Measurement, Reason, Settings, Treatment, Window,
    conductance::Conductance,
};

/// A channel to cut.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    /// What the study calls it.
    pub name: &'a str,
    /// Its samples, as recorded.
    pub signal: &'a Signal,
    /// How to prepare it.
    pub treatment: Treatment,
}

/// One recording, reduced to its epochs.
#[derive(Debug, Clone)]
pub struct Session {
    pub(crate) recording: String,
    pub(crate) participant: String,
    /// The events that became trials, with their classes.
    pub(crate) events: Vec<(Marker, Option<String>)>,
    /// Why each of the others did not.
    pub(crate) passed_over: Vec<Reason>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) notes: Vec<String>,
    /// Whether each 5 s window of its conductance is an artifact, where people have said.
    labels: Vec<Option<bool>>,
}

/// One channel of a session.
#[derive(Debug, Clone)]
pub(crate) struct Track {
    pub name: String,
    pub asked: Treatment,
    pub treatment: Treatment,
    pub unit: Unit,
    pub rate: Rate,
    pub spread: Spread,
    /// One for each event.
    pub measurements: Vec<Measurement>,
}

impl Session {
    /// A session of the markers that have a class.
    pub fn classed(
        recording: &str,
        participant: &str,
        markers: Vec<Marker>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut session = Self::whole(recording, participant, Vec::new(), settings);
        for marker in markers {
            match marker.class(settings)? {
                Ok(class) => session.events.push((marker, Some(class))),
                Err(reason) => session.passed_over.push(reason),
            }
        }
        Ok(session)
    }

    /// A session of all the markers, with the classes of those that have one.
    pub fn whole(
        recording: &str,
        participant: &str,
        markers: Vec<Marker>,
        settings: &Settings,
    ) -> Self {
        let classed = |marker: Marker| {
            let class = marker.class(settings).ok().and_then(Result::ok);
            (marker, class)
        };
        Self {
            recording: recording.into(),
            participant: participant.into(),
            events: markers.into_iter().map(classed).collect(),
            passed_over: Vec::new(),
            tracks: Vec::new(),
            notes: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// The same session, in which these labels of 5 s windows override the artifact detector.
    #[must_use]
    pub fn with_labels(self, labels: Vec<Option<bool>>) -> Self {
        Self { labels, ..self }
    }

    /// Whether no marker became a trial.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// Prepares a channel of the recording, and cuts it around each event.
    pub fn cut(
        &mut self,
        recording: &Recording,
        input: Input,
        settings: &Settings,
        detector: &Model,
    ) -> Result<(), Error> {
        let window = settings.check()?;
        let rate = input.signal.rate;
        if settings.slice * rate.hz() < 1.0 {
            return Err(Error::Unsuited(format!(
                "`{}` at {rate} has no sample in some slices of {} s; give a longer --slice",
                input.name, settings.slice
            )));
        }
        let treatment = input.treatment.settled(input.signal);
        let includes =
            self.events.iter().map(|(marker, _)| Ok((marker.onset_s, marker.include()?)));
        let events: Vec<(f64, Option<bool>)> = includes.collect::<Result<_, Error>>()?;

        let mut conductance = None;
        if treatment == Treatment::Conductance {
            let kept = events.iter().filter(|(_, include)| *include == Some(true));
            let kept_s = kept.map(|(onset_s, _)| screened_span_s(*onset_s, settings));
            let screening =
                Screening::new(recording, input.signal, Recipe::Default, detector, &self.labels)?;
            let screened = Conductance::new(screening, kept_s, settings);
            self.notes.extend(screened.notes.iter().cloned());
            conductance = Some(screened);
        }
        // The paper's recipe averages the signal as it was recorded.
        let mends = conductance.as_ref().filter(|_| settings.recipe == Recipe::Default);
        let mended = mends.map(|conductance| conductance.mend(input.signal));
        let signal = treatment.apply(mended.as_ref().unwrap_or(input.signal))?.into_standard_unit();
        let cutter = Cutter { signal: &signal, window, settings, conductance };
        let spread = match &cutter.conductance {
            Some(screened) => Spread::of(&screened.usable, frisson_eda::grid::RATE),
            None => Spread::of(&signal.values(), rate),
        };
        self.tracks.push(Track {
            name: input.name.into(),
            asked: input.treatment,
            treatment,
            unit: signal.unit.clone(),
            rate,
            spread,
            measurements: events.into_iter().map(|event| cutter.measure(event)).collect(),
        });
        Ok(())
    }
}

/// How much a prepared signal varies.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spread {
    /// Zero for a signal that varies by no more than rounding.
    pub variance: f64,
    /// The time that it was taken over.
    pub seconds: f64,
}

impl Spread {
    pub(crate) fn of(values: &[f64], rate: Rate) -> Self {
        let present = Mean::of(values);
        let (mean, count) = (present.value().unwrap_or_default(), present.count());
        let finite = values.iter().filter(|value| value.is_finite());
        let squares: f64 = finite.map(|value| (value - mean).powi(2)).sum();
        let variance = squares / (count.max(2) - 1) as f64;
        let varies = variance.sqrt() > 1e-9 * mean.abs();
        Self { variance: if varies { variance } else { 0.0 }, seconds: rate.seconds(count) }
    }
}

struct Cutter<'a> {
    signal: &'a Signal,
    window: Window,
    settings: &'a Settings,
    conductance: Option<Conductance>,
}

/// The window and the latency window together.
fn screened_span_s(onset_s: f64, settings: &Settings) -> std::ops::Range<f64> {
    let ([start_s, end_s], [earliest_s, latest_s]) = (settings.window, settings.latency);
    onset_s + start_s.min(earliest_s)..onset_s + end_s.max(latest_s)
}

impl Cutter<'_> {
    fn measure(&self, (onset_s, include): (f64, Option<bool>)) -> Measurement {
        let epoch = match include {
            Some(false) => Err(Reason::ByUser),
            _ => Epoch::cut(self.signal, onset_s, &self.window, self.settings),
        };
        let mut measurement = Measurement::new(epoch, include == Some(true));
        if let Some(conductance) = &self.conductance {
            for fault in conductance.faults(&screened_span_s(onset_s, self.settings)) {
                measurement.object(fault, self.settings);
            }
            if let Ok(epoch) = &mut measurement.epoch {
                conductance.score(&mut epoch.scores, onset_s, self.settings.latency);
            }
        }
        measurement
    }
}
