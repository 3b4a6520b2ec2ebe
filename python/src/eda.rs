//! One recording's analysis, and its steps alone.

use std::{path::PathBuf, slice, sync::Arc};

use frisson::{
    Error, VERSION,
    artifacts::Labels,
    eda::{self, Method, Overview, Settings, artifacts, simulate::Plan, tables},
    formats::choose_eda,
    output,
};
use numpy::{IntoPyArray, PyArray1};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert::{self, frame},
    errors::{bad_setting, exception, raise},
    recording::{self, Clock, Input},
    work,
};

type Array<'py> = Bound<'py, PyArray1<f64>>;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Analysis>()?;
    module.add_class::<Model>()?;
    module.add_function(wrap_pyfunction!(analyze, module)?)?;
    module.add_function(wrap_pyfunction!(step, module)?)?;
    module.add_function(wrap_pyfunction!(decompose, module)?)?;
    module.add_function(wrap_pyfunction!(simulate, module)?)?;
    module.add_function(wrap_pyfunction!(dictionary, module)?)
}

/// An artifact detector. It is built from, and pickled as, its saved JSON.
#[pyclass(frozen, module = "frisson._native")]
pub struct Model(pub artifacts::Model);

impl Model {
    pub fn of(object: Bound<'_, Self>) -> artifacts::Model {
        object.get().0.clone()
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        artifacts::Model::from_json(json).map(Self).map_err(|error| exception("ModelError", error))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn load(name_or_path: PathBuf) -> PyResult<Self> {
        frisson::artifacts::load_model(&name_or_path).map(Self).map_err(raise)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        output::write_file(&path, self.0.to_json()).map_err(raise)
    }

    /// Its name, description and digest.
    fn identity(&self) -> (String, String, String) {
        (self.0.name().to_string(), self.0.description().to_string(), self.0.sha256().to_string())
    }
}

/// The recipe, the JSON of the settings that differ from it, the detector and the label table.
#[derive(FromPyObject)]
pub struct MethodFields<'py>(String, String, Option<Bound<'py, Model>>, Option<PathBuf>);

impl MethodFields<'_> {
    pub fn resolve(self, reading: &str) -> PyResult<Method> {
        let Self(recipe, overrides, model, labels) = self;
        let mut method =
            Method::new(convert::overlay(&Settings::of(convert::named(&recipe)?), &overrides)?);
        if let Some(model) = model {
            method.model = Model::of(model);
        }
        if let Some(labels) = labels {
            method.labels = Labels::read(&labels, &convert::reading(reading)?).map_err(raise)?;
        }
        Ok(method)
    }
}

/// An analysed recording. It is built from, and pickled as, its MessagePack.
#[pyclass(frozen, module = "frisson._native")]
struct Analysis(Arc<(String, eda::Analysis)>);

#[pymethods]
impl Analysis {
    #[new]
    fn unpickle(version: &str, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(Arc::new(convert::unpickle(version, bytes)?)))
    }

    fn __getnewargs__(&self) -> (&'static str, Vec<u8>) {
        (VERSION, convert::pickle(&*self.0))
    }

    /// Its name, start and notes.
    fn identity(&self) -> (String, Option<Clock>, Vec<String>) {
        let (name, analysis) = &*self.0;
        (name.clone(), analysis.start.as_ref().map(recording::clock_fields), analysis.notes.clone())
    }

    fn table<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let analysis = &self.0.1;
        let table = match name {
            "windows" => py.detach(|| tables::windows(&analysis.windows, analysis.start.as_ref())),
            "quality" => py.detach(|| tables::quality(&analysis.periods, analysis.start.as_ref())),
            "responses" => py.detach(|| tables::responses(analysis)),
            "signal" => py.detach(|| tables::signal(analysis)),
            "features" => {
                let named = Arc::clone(&self.0);
                work::run(py, move || Ok(tables::features(&named.1.eda)?))?
            }
            _ => return Err(bad_setting(format!("there is no table called {name}"))),
        };
        frame(py, table)
    }

    /// The tables of a study of this recording alone, its problems and its notes.
    fn overview<'py>(
        &self,
        py: Python<'py>,
        intervals: &str,
        reading: &str,
    ) -> PyResult<crate::study::OverviewFields<'py>> {
        let (named, intervals, reading) =
            (Arc::clone(&self.0), convert::parse(intervals)?, convert::reading(reading)?);
        let overview =
            work::run(py, move || Overview::of_one(&named.0, &named.1, &intervals, &reading))?;
        crate::study::overview_fields(py, overview)
    }

    fn page(&self, py: Python<'_>) -> String {
        py.detach(|| frisson::report::recording_page(&self.0.0, &self.0.1, None))
    }

    fn save_page(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        output::write_file(&path, self.page(py)).map_err(raise)
    }
}

#[pyfunction]
fn analyze(
    py: Python<'_>,
    data: &Bound<'_, PyAny>,
    reading: &str,
    method: MethodFields<'_>,
) -> PyResult<Analysis> {
    let (input, mut method) = (Input::new(data, reading)?, method.resolve(reading)?);
    work::run(py, move || {
        let (source, recording) = input.load()?;
        method.prepare(slice::from_ref(&source))?;
        let analysis = method.analyze_recording(&source, &recording)?;
        Ok(Analysis(Arc::new((source.name, analysis))))
    })
}

/// The `windows` or `features` table, without the rest of the analysis.
#[pyfunction]
fn step<'py>(
    py: Python<'py>,
    table: String,
    data: &Bound<'py, PyAny>,
    reading: &str,
    method: MethodFields<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let (input, mut method) = (Input::new(data, reading)?, method.resolve(reading)?);
    let table = work::run(py, move || {
        let (source, recording) = input.load()?;
        method.prepare(slice::from_ref(&source))?;
        let screening = method.screen(&source, &recording)?;
        Ok(match table.as_str() {
            "features" => tables::features(&screening.eda)?,
            _ => tables::windows(&screening.windows, recording.start.as_ref()),
        })
    })?;
    frame(py, table)
}

/// Tonic, phasic, driver and their rate. Without `checked`, the first channel is taken as it is.
#[pyfunction]
fn decompose<'py>(
    py: Python<'py>,
    data: &Bound<'py, PyAny>,
    reading: &str,
    recipe: &str,
    checked: bool,
) -> PyResult<(Array<'py>, Array<'py>, Array<'py>, f64)> {
    let (input, recipe) = (Input::new(data, reading)?, convert::named(recipe)?);
    let (parts, rate) = work::run(py, move || {
        let (source, recording) = input.load()?;
        let channel = match recording.channels.first().filter(|_| !checked) {
            Some(first) => first,
            None => choose_eda(&source.path, &recording, &source.options)?,
        };
        let signal = &channel.signal;
        Ok::<_, Error>((
            eda::decompose::decompose(&signal.values(), signal.rate, recipe)?,
            signal.rate,
        ))
    })?;
    Ok((
        parts.tonic.into_pyarray(py),
        parts.phasic.into_pyarray(py),
        parts.driver.into_pyarray(py),
        rate.hz(),
    ))
}

/// A recording's fields, its true tonic and phasic parts, and its true responses and artifacts.
#[pyfunction]
fn simulate<'py>(
    py: Python<'py>,
    plan: &str,
) -> PyResult<(Bound<'py, PyDict>, Array<'py>, Array<'py>, Bound<'py, PyDict>)> {
    let plan: Plan = convert::overlay(&Plan::default(), plan)?;
    let simulation = work::run(py, move || Ok(eda::simulate::simulate(&plan)?))?;
    let truth = simulation.truth;
    let tables =
        [tables::scored_responses(&truth.responses), tables::simulated_artifacts(&truth.artifacts)];
    Ok((
        recording::fields(py, simulation.recording)?,
        truth.tonic.into_pyarray(py),
        truth.phasic.into_pyarray(py),
        convert::frames(py, tables)?,
    ))
}

#[pyfunction]
fn dictionary(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    frame(py, work::run(py, eda::dictionary)?)
}
