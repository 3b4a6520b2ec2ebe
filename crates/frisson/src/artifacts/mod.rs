//! Artifact models: loading one, training one on labels, and the tables that a reviewer asks for.
//!
//! ```no_run
//! use frisson::artifacts::{self, Comparison, Settings, Study};
//! use frisson::{formats::ReadOptions, progress::Silent};
//!
//! let (settings, reading) = (Settings::default(), ReadOptions::default());
//! let (manifest, labels) = ("recordings.csv".as_ref(), "labels.csv".as_ref());
//! let study = Study::read(manifest, labels, &reading, settings.protocol(), &Silent)?;
//!
//! let evaluation = artifacts::evaluate(&study, &settings, &Comparison::default(), &Silent)?;
//! println!("{:?}", evaluation.scores());
//! let model = artifacts::train(&study, &settings)?;
//! frisson::output::write_file("model.json".as_ref(), model.to_json())?;
//! # Ok::<(), frisson::Error>(())
//! ```

mod agreement;
mod evaluate;
mod impact;
mod labels;
mod page;
mod predictions;
mod settings;
mod study;
mod tables;
mod votes;

use std::path::Path;

pub use agreement::{agreement, agreement_in};
pub use evaluate::{Evaluation, Outcome, evaluate};
pub use frisson_eda::{Recipe, artifacts::*};
pub use frisson_learn::{Classifier, metrics::Metric};
pub use impact::{ImpactSettings, impact};
pub use labels::Labels;
pub use settings::{CLASSIFIERS, Comparison, Rival, Settings};
pub use study::Study;
use study::find_sources;
pub use votes::{SETTLED, Votes};

use crate::{Error, model_file};

/// One of [`Model::NAMES`], or else the model in a file, under that file's name.
pub fn load_model(name_or_path: &Path) -> Result<Model, Error> {
    if let Some(model) = name_or_path.to_str().and_then(Model::named) {
        return Ok(model);
    }
    if !name_or_path.is_file() {
        let names = Model::NAMES.join(", ");
        let cause = format!("there is no such model file; give a file, or one of {names}");
        return Err(Error::Model { path: name_or_path.into(), cause });
    }
    let name = name_or_path.file_name().unwrap_or_default().to_string_lossy();
    Ok(model_file::read(name_or_path, Model::from_json)?.with_name(name))
}

/// Trains a model on every recording of a study.
pub fn train(study: &Study, settings: &Settings) -> Result<Model, Error> {
    let learner = settings.learner()?;
    let everything: Vec<usize> = (0..study.sources().len()).collect();
    Ok(Trainer::new(study.dataset(), learner.pipeline)?.train(&learner, &everything)?.model)
}

/// A detector as the provenance records it.
pub(crate) fn identity(model: &Model) -> serde_json::Value {
    serde_json::json!({"name": model.name(), "sha256": model.sha256()})
}
