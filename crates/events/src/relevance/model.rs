use frisson_eda::Artifacts;
use frisson_signal::Signal;
use serde::{Deserialize, Serialize};

use super::dataset::{by_participant, values_of};
use super::learner::{Committee, Learner};
use super::{Dataset, FeatureSet, Ranking, Row, THRESHOLD};
use crate::{
    ChannelChoice, Error, Reason, Settings, Study, Treatment, Trial, features, session::Spread,
};

const FORMAT: &str = "frisson-relevance";
const VERSION: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// What a model was made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Provenance {
    frisson: String,
    participants: usize,
    trials: usize,
    seed: u64,
    feature_set: FeatureSet,
    /// The names of the values that the classifiers take.
    features: Vec<String>,
}

/// Everything needed to give an event of a new person the probability of the first class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    #[serde(flatten)]
    header: Header,
    trained: Provenance,
    events: Settings,
    views: Vec<String>,
    threshold: f64,
    committee: Committee,
}

/// One person's treatment and standard deviation for each of a model's channels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibration(Vec<(Treatment, f64)>);

impl Model {
    /// Fits the first classifier and feature set to all the rows, as each fold of an evaluation does.
    pub fn train(dataset: &Dataset) -> Result<Self, Error> {
        let Dataset { study, settings, .. } = dataset;
        let rows: Vec<&Row> = dataset.rows.iter().collect();
        let learner =
            Learner { dataset, classifier: settings.classifiers[0], repeats: settings.repeats };
        let feature_set = learner.settle(&rows, settings.sets_in_force(dataset.recipe())[0])?;
        let committee = learner.fit(&rows, Ranking::new(dataset, &rows).columns(feature_set))?;
        let names = value_names(&study.settings, &settings.views)?;
        let trained = Provenance {
            frisson: env!("CARGO_PKG_VERSION").into(),
            participants: by_participant(&rows).count(),
            trials: rows.len(),
            seed: settings.seed,
            feature_set,
            features: committee.columns.iter().map(|column| names[column.place].clone()).collect(),
        };
        Ok(Self {
            header: Header { format: FORMAT.into(), version: VERSION },
            trained,
            events: Settings {
                artifacts: Some(study.settings.artifacts()),
                ..study.settings.clone()
            },
            views: settings.views.clone(),
            threshold: THRESHOLD,
            committee,
        })
    }

    /// The text of a model file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a model holds only strings and numbers")
    }

    /// Reads and checks a model file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let damaged = |cause: serde_json::Error| Error::Model(cause.to_string());
        let Header { format, version } = serde_json::from_str(text).map_err(damaged)?;
        if format != FORMAT || !(1..=VERSION).contains(&version) {
            return Err(Error::Model(format!("it is version {version} of `{format}`")));
        }
        let mut model: Self = serde_json::from_str(text).map_err(damaged)?;
        if version == 1 {
            // These learned from trials that were not repaired.
            (model.header.version, model.events.artifacts) = (VERSION, Some(Artifacts::Exclude));
        }
        let Committee { columns, members } = &model.committee;
        let width = value_names(&model.events, &model.views)?.len();
        let is_whole = model.events.classes.len() == 2
            && columns.iter().map(|column| column.place).max().is_some_and(|last| last < width)
            && !members.is_empty()
            && !model.channels().is_empty()
            && model.channels().iter().all(|channel| channel.treatment.is_some());
        if is_whole { Ok(model) } else { Err(Error::Model("its parts do not fit together".into())) }
    }

    /// How its trials were cut, with its two classes, its channels and its window.
    pub fn settings(&self) -> &Settings {
        &self.events
    }

    /// The channels that it needs, in order.
    pub fn channels(&self) -> &[ChannelChoice] {
        &self.events.channels
    }

    /// The events' columns that it needs, in order.
    pub fn views(&self) -> &[String] {
        &self.views
    }

    /// The class that a probability stands for.
    pub fn class_at(&self, probability: f64) -> &str {
        &self.events.classes[usize::from(probability <= self.threshold)]
    }

    /// A sentence on what it is and what it learnt from.
    pub fn description(&self) -> String {
        let Provenance { participants, trials, feature_set, features, .. } = &self.trained;
        let classifier = self.committee.members[0].classifier();
        format!(
            "{classifier} for {} on {} features (set {feature_set}), from {trials} trials of \
             {participants} participants",
            self.events.classes.join(" against "),
            features.len()
        )
    }

    /// The probability for a trial of a study cut with [`Self::settings`], or the channel and the
    /// reason that stand in the way.
    pub fn predict(
        &self,
        trial: &Trial,
        study: &Study,
    ) -> Result<Result<f64, (Option<usize>, Reason)>, Error> {
        if study.window != self.events.check()? || study.channels() != self.channels() {
            let message = "the trials were not cut with the model's window and channels";
            return Err(Error::Unsuited(message.into()));
        }
        Ok(match values_of(trial, study, &self.views)? {
            Ok(values) => Ok(self.committee.judge([&values])?[0].probability),
            Err(obstacle) => Err(obstacle),
        })
    }

    /// Fixes a person's scale from a stretch of each of [`Self::channels`], as recorded.
    ///
    /// Training divides by the deviation over whole recordings, so the stretch should last some
    /// minutes and be spent on the task.
    pub fn calibrate(&self, signals: &[&Signal]) -> Result<Calibration, Error> {
        expect(signals.len(), "signals", self.channels().len())?;
        let scale = |(channel, signal): (&ChannelChoice, &&Signal)| {
            let treatment = channel.treatment.unwrap_or(Treatment::AsIs).settled(signal);
            let Spread { variance, .. } =
                Spread::of(&treatment.apply(signal)?.values(), signal.rate);
            let scale = (variance > 0.0).then(|| (treatment, variance.sqrt()));
            scale.ok_or_else(|| unmeasured(channel, Reason::Flat))
        };
        self.channels().iter().zip(signals).map(scale).collect::<Result<_, _>>().map(Calibration)
    }

    /// The probability for one event, as soon as its window has passed. Nothing is screened.
    ///
    /// `signals` are as in the calibration, on the clock of `onset_s`; they need only cover the
    /// window, best with a second to spare for the filters. `views` has a value for each of
    /// [`Self::views`].
    pub fn probability(
        &self,
        calibration: &Calibration,
        signals: &[&Signal],
        onset_s: f64,
        views: &[f64],
    ) -> Result<f64, Error> {
        expect(signals.len(), "signals", self.channels().len())?;
        expect(calibration.0.len(), "calibrated channels", self.channels().len())?;
        expect(views.len(), "extra views", self.views.len())?;
        let (window, mut values) = (self.events.check()?, Vec::new());
        for ((channel, signal), (treatment, deviation)) in
            self.channels().iter().zip(signals).zip(&calibration.0)
        {
            let means = window.means(&treatment.apply(signal)?, onset_s);
            let means = means.map_err(|reason| unmeasured(channel, reason))?;
            let slices: Vec<f64> = means.iter().map(|mean| mean / deviation).collect();
            values.extend(features::values(&slices, &window));
        }
        values.extend(views);
        Ok(self.committee.judge([&values])?[0].probability)
    }
}

fn expect(found: usize, what: &'static str, expected: usize) -> Result<(), Error> {
    let mismatch = frisson_learn::Error::Count { what, expected, found };
    if found == expected { Ok(()) } else { Err(mismatch.into()) }
}

fn unmeasured(channel: &ChannelChoice, reason: Reason) -> Error {
    Error::Unmeasured { channel: channel.name.clone(), reason }
}

/// The name of each value in a row.
fn value_names(events: &Settings, views: &[String]) -> Result<Vec<String>, Error> {
    let features = features::names(&events.check()?);
    let of_channels = events.channels.iter().flat_map(|channel| {
        features.iter().map(move |feature| format!("{}:{feature}", channel.name))
    });
    Ok(of_channels.chain(views.iter().cloned()).collect())
}
