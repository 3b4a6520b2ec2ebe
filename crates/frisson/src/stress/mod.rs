//! Stress models from desk recordings: evaluating the method, training a model, and applying it.

mod labels;
mod page;
mod predict;
mod tables;
mod words;

use std::path::{Path, PathBuf};

pub use frisson_learn::Classifier;
use frisson_report::text::counted;
pub use frisson_stress::{
    Baseline, Condition, Devices, HeldOut, Model, Normalise, Recipe, Settings, Signals, Unfit,
};
use frisson_stress::{Study, Trial, Watcher};
pub use labels::Labelling;
pub use predict::predict;
use serde::{Deserialize, Serialize};
use serde_json::json;
pub use words::trust;

use crate::{
    Error, Results,
    desk::{self, Cutting},
    formats::{self, ReadOptions},
    model_file,
    progress::Progress,
    results::{digests, provenance},
};

/// Everything that evaluating or training takes, but the recordings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Job {
    /// How raw logs become blocks.
    pub cutting: Cutting,
    /// What the manifest's columns mean.
    pub labelling: Labelling,
    /// The method.
    pub method: Settings,
}

/// A labelled study, read and ready.
#[derive(Debug)]
pub struct Labelled {
    job: Job,
    study: Study,
    /// The manifest, and the files of the recordings that were read.
    files: Vec<PathBuf>,
    /// The recordings with no label in use.
    unlabelled: Vec<String>,
    /// The name of each recording that could not be read, and what is wrong with it.
    failures: Vec<(String, Error)>,
}

impl Labelled {
    /// Reads the recordings of a manifest.
    pub fn read(
        manifest: &Path,
        job: &Job,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        job.method.check()?;
        let mut sources = formats::desk::discover(&[manifest.to_owned()], options)?;
        let in_manifest = |error: formats::Error| error.in_file(manifest);
        let unlabelled = job.labelling.keep_labelled(&mut sources).map_err(in_manifest)?;
        let loaded = desk::load(&sources, &job.cutting, job.method.recipe.detail(), progress)?;
        let samples = job.labelling.samples(loaded.recordings).map_err(in_manifest)?;
        let study = Study::new(samples, &job.method).map_err(|cause| {
            let unread =
                loaded.failures.iter().take(3).map(|(_, error)| format!("\nNot read: {error}"));
            in_manifest(formats::Error::invalid(cause.to_string() + &unread.collect::<String>()))
        })?;
        let listing = manifest.is_file().then(|| manifest.to_owned());
        let (files, failures) =
            (listing.into_iter().chain(loaded.files).collect(), loaded.failures);
        Ok(Self { job: job.clone(), study, files, unlabelled, failures })
    }

    /// Scores the method on people that it has not seen.
    pub fn evaluate(&self, progress: &dyn Progress) -> Result<Results, Error> {
        let trials = self.study.evaluate(&Watching(progress)).map_err(lifted)?;
        Evaluation { labelled: self, trials }.results()
    }

    /// Fits a model to every block. It carries its held-out accuracy.
    pub fn train(&self, progress: &dyn Progress) -> Result<(Model, Results), Error> {
        let model =
            self.study.train(&self.job.cutting.settings, &Watching(progress)).map_err(lifted)?;
        let mut results = Results {
            findings: vec![trust(&model.held_out())],
            problems: desk::problems(&self.failures),
            ..Results::default()
        };
        if let count @ 1.. = self.study.excluded().len() {
            let blocks = counted(count, "block");
            results.notes.push(format!("{blocks} left out; `frisson stress evaluate` lists them."));
        }
        Ok((model, results))
    }
}

/// A study with its held-out predictions.
#[derive(Debug)]
struct Evaluation<'a> {
    labelled: &'a Labelled,
    trials: Vec<Trial>,
}

impl Evaluation<'_> {
    fn results(&self) -> Result<Results, Error> {
        let Labelled { job, files, .. } = self.labelled;
        Ok(Results {
            tables: self.tables(),
            report: Some(self.report()),
            provenance: Some(provenance(json!(job), &digests(files.clone())?)),
            findings: [vec![self.verdict()], self.caveats()].concat(),
            problems: desk::problems(&self.labelled.failures),
            is_private: true,
            ..Results::default()
        })
    }
}

/// Loads a model that `frisson stress train` wrote.
pub fn load_model(path: &Path) -> Result<Model, Error> {
    model_file::read(path, Model::from_json)
}

struct Watching<'a>(&'a dyn Progress);

impl Watcher for Watching<'_> {
    fn begin(&self, steps: usize) {
        self.0.begin(steps);
    }

    fn step(&self) -> bool {
        self.0.advance("searching subsets");
        !self.0.cancelled()
    }
}

fn lifted(error: frisson_stress::Error) -> Error {
    match error {
        frisson_stress::Error::Cancelled => Error::Cancelled,
        other => other.into(),
    }
}
