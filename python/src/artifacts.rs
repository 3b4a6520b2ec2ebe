//! Training and comparing artifact models.

use std::path::PathBuf;

use frisson::{
    Error,
    artifacts::{self, Comparison, ImpactSettings, Settings, Study},
    formats::ReadOptions,
    progress::Progress,
};
use pyo3::prelude::*;

use crate::{
    convert::{self, parse},
    eda::Model,
    results::Results,
    work,
};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(train_artifacts, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate_artifacts, module)?)?;
    module.add_function(wrap_pyfunction!(rater_agreement, module)?)?;
    module.add_function(wrap_pyfunction!(artifact_impact, module)?)
}

/// The recordings, the labels, how to read them, the settings, and a model to start from.
#[derive(FromPyObject)]
struct TrainingFields<'py>(PathBuf, PathBuf, String, String, Option<Bound<'py, Model>>);

struct Training {
    recordings: PathBuf,
    labels: PathBuf,
    reading: ReadOptions,
    settings: Settings,
}

impl TrainingFields<'_> {
    fn resolve(self) -> PyResult<Training> {
        let Self(recordings, labels, reading, settings, start_from) = self;
        let start_from = start_from.map(Model::of);
        let settings = Settings { start_from, ..parse(&settings)? };
        Ok(Training { recordings, labels, reading: convert::reading(&reading)?, settings })
    }
}

impl Training {
    fn study(&self, progress: &dyn Progress) -> Result<Study, Error> {
        Study::read(
            &self.recordings,
            &self.labels,
            &self.reading,
            self.settings.protocol(),
            progress,
        )
    }
}

#[pyfunction]
fn train_artifacts(training: TrainingFields<'_>, show: &Bound<'_, PyAny>) -> PyResult<Model> {
    let training = training.resolve()?;
    work::run_watched(show.py(), Some(show), move |progress| {
        artifacts::train(&training.study(progress)?, &training.settings).map(Model)
    })
}

#[pyfunction]
fn evaluate_artifacts(
    training: TrainingFields<'_>,
    comparison: &str,
    models: Vec<Bound<'_, Model>>,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let training = training.resolve()?;
    let models = models.into_iter().map(Model::of).collect();
    let comparison = Comparison { models, ..parse(comparison)? };
    Results::of(show, move |progress| {
        let study = training.study(progress)?;
        artifacts::evaluate(&study, &training.settings, &comparison, progress)?.results()
    })
}

#[pyfunction]
fn rater_agreement(
    labels: PathBuf,
    recordings: Option<PathBuf>,
    reading: &str,
    flat_windows: &str,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let (reading, flat_windows) = (convert::reading(reading)?, convert::named(flat_windows)?);
    Results::of(show, move |progress| {
        artifacts::agreement_in(&labels, recordings.as_deref(), flat_windows, &reading, progress)
    })
}

#[pyfunction]
fn artifact_impact(
    recordings: PathBuf,
    labels: Option<PathBuf>,
    reading: &str,
    settings: &str,
    model: Option<Bound<'_, Model>>,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let reading = convert::reading(reading)?;
    let settings = ImpactSettings { model: model.map(Model::of), ..parse(settings)? };
    Results::of(show, move |progress| {
        artifacts::impact(&recordings, labels.as_deref(), &settings, &reading, progress)
    })
}
