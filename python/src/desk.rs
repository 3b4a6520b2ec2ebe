//! `frisson.desk` and `frisson.stress`.

use std::{path::PathBuf, sync::Arc};

use frisson::{
    desk::{self, Cutting, Detail},
    output,
    stress::{self, Job, Labelled},
};
use pyo3::prelude::*;

use crate::{
    convert::{self, parse},
    errors::raise,
    results::Results,
    work::run_watched,
};

#[pyfunction]
fn desk_features(
    paths: Vec<PathBuf>,
    cutting: &str,
    private: bool,
    reading: &str,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let (cutting, options) = (parse::<Cutting>(cutting)?, convert::reading(reading)?);
    let detail = if private { Detail::Private } else { Detail::Full };
    Results::of(show, move |progress| desk::features(&paths, &cutting, detail, &options, progress))
}

#[pyfunction]
fn desk_simulate(out: PathBuf, plan: &str, show: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
    let plan = parse(plan)?;
    run_watched(show.py(), Some(show), move |progress| desk::simulate(&plan, &out, progress))
}

#[pyfunction]
fn stress_evaluate(
    manifest: PathBuf,
    job: &str,
    reading: &str,
    show: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let (job, options) = (parse::<Job>(job)?, convert::reading(reading)?);
    Results::of(show, move |progress| {
        Labelled::read(&manifest, &job, &options, progress)?.evaluate(progress)
    })
}

#[pyclass(frozen, module = "frisson._native")]
struct StressModel(Arc<stress::Model>);

#[pymethods]
impl StressModel {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        Ok(Self(stress::Model::from_json(json).map_err(raise)?.into()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Ok(Self(stress::load_model(&path).map_err(raise)?.into()))
    }

    #[staticmethod]
    fn train(
        manifest: PathBuf,
        job: &str,
        reading: &str,
        show: &Bound<'_, PyAny>,
    ) -> PyResult<(Self, Results)> {
        let (job, options) = (parse::<Job>(job)?, convert::reading(reading)?);
        run_watched(show.py(), Some(show), move |progress| {
            let study = Labelled::read(&manifest, &job, &options, progress)?;
            let (model, results) = study.train(progress)?;
            Ok((Self(model.into()), results.into()))
        })
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        output::write_file(&path, self.0.to_json()).map_err(raise)
    }

    /// Its features, its held-out scores as JSON, and those in a sentence.
    fn identity(&self) -> (Vec<String>, String, String) {
        let (features, held_out) =
            (self.0.features().map(|feature| feature.to_string()), self.0.held_out());
        (features.collect(), serde_json::json!(held_out).to_string(), stress::trust(&held_out))
    }

    fn predict(
        &self,
        paths: Vec<PathBuf>,
        block_s: Option<f64>,
        reading: &str,
        show: &Bound<'_, PyAny>,
    ) -> PyResult<Results> {
        let (model, options) = (Arc::clone(&self.0), convert::reading(reading)?);
        Results::of(show, move |progress| {
            stress::predict(&paths, &model, block_s, &options, progress)
        })
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(desk_features, module)?)?;
    module.add_function(wrap_pyfunction!(desk_simulate, module)?)?;
    module.add_function(wrap_pyfunction!(stress_evaluate, module)?)?;
    module.add_class::<StressModel>()
}
