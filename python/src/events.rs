//! Event-locked analysis and relevance models.

use std::{path::PathBuf, sync::Arc};

use frisson::{
    events::{self, Inputs},
    output, relevance,
};
use pyo3::prelude::*;

use crate::{convert, eda, errors::raise, recording::RecordingFields, results::Results, work};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<RelevanceModel>()?;
    module.add_function(wrap_pyfunction!(analyze_events, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate_relevance, module)?)?;
    module.add_function(wrap_pyfunction!(train_relevance, module)?)?;
    module.add_function(wrap_pyfunction!(bemkl, module)?)
}

/// `frisson._trials.Inputs`.
#[derive(FromPyObject)]
struct InputFields<'py> {
    paths: Vec<PathBuf>,
    recordings: Vec<RecordingFields<'py>>,
    events: Option<PathBuf>,
    labels: Option<PathBuf>,
    reading: String,
    detector: Option<Bound<'py, eda::Model>>,
}

impl InputFields<'_> {
    fn resolve(self) -> PyResult<Inputs> {
        let Self { paths, recordings, events, labels, reading, detector } = self;
        let named = |fields: RecordingFields| Ok((fields.name.clone(), fields.into_recording()?));
        Ok(Inputs {
            paths,
            in_memory: recordings.into_iter().map(named).collect::<PyResult<_>>()?,
            events,
            labels,
            options: convert::reading(&reading)?,
            detector: detector.map(eda::Model::of),
        })
    }
}

#[pyfunction]
fn analyze_events(
    inputs: InputFields<'_>,
    cutting: &str,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let (inputs, cutting) = (inputs.resolve()?, convert::parse(cutting)?);
    Results::of(show, move |progress| events::analyze(&inputs, &cutting, progress))
}

#[pyfunction]
fn evaluate_relevance(
    inputs: InputFields<'_>,
    cutting: &str,
    settings: &str,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let (inputs, cutting, settings) =
        (inputs.resolve()?, convert::parse(cutting)?, convert::parse(settings)?);
    Results::of(show, move |progress| relevance::evaluate(&inputs, &cutting, &settings, progress))
}

#[pyfunction]
fn train_relevance(
    inputs: InputFields<'_>,
    cutting: &str,
    settings: &str,
    show: &Bound<'_, PyAny>,
) -> PyResult<(RelevanceModel, Results)> {
    let (inputs, cutting, settings) =
        (inputs.resolve()?, convert::parse(cutting)?, convert::parse(settings)?);
    work::run_watched(show.py(), Some(show), move |progress| {
        let (model, results) = relevance::train(&inputs, &cutting, &settings, progress)?;
        Ok((RelevanceModel(model.into()), results.into()))
    })
}

/// It is built from, and pickled as, its saved JSON.
#[pyclass(frozen, module = "frisson._native")]
struct RelevanceModel(Arc<relevance::Model>);

#[pymethods]
impl RelevanceModel {
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        Ok(Self(relevance::Model::from_json(json).map_err(raise)?.into()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Ok(Self(relevance::load_model(&path).map_err(raise)?.into()))
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        output::write_file(&path, self.0.to_json()).map_err(raise)
    }

    fn description(&self) -> String {
        self.0.description()
    }

    fn predict(
        &self,
        inputs: InputFields<'_>,
        selection: &str,
        show: &Bound<'_, PyAny>,
    ) -> PyResult<Results> {
        let (inputs, selection) = (inputs.resolve()?, convert::parse(selection)?);
        let model = Arc::clone(&self.0);
        Results::of(show, move |progress| relevance::predict(&inputs, &model, &selection, progress))
    }
}

#[pyfunction]
fn bemkl(
    py: Python<'_>,
    views: Vec<usize>,
    rows: Vec<Vec<f64>>,
    classes: Vec<bool>,
    unseen: Vec<Vec<f64>>,
) -> PyResult<Vec<f64>> {
    work::run(py, move || Ok(relevance::bemkl(views, &rows, classes, &unseen)?))
}
