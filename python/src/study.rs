//! A whole study, run here or shared out among the workers of a cluster.

use std::{path::PathBuf, sync::Arc};

use frisson::eda::{self, Options, Overview};
use pyo3::{prelude::*, types::PyDict};

use crate::{convert, eda::MethodFields, errors::bad_setting, work};

/// The tables by name, the problems and the notes.
pub type OverviewFields<'py> = (Bound<'py, PyDict>, Vec<String>, Vec<String>);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Study>()
}

pub fn overview_fields(py: Python<'_>, overview: Overview) -> PyResult<OverviewFields<'_>> {
    let Overview { summary, intervals, exclusions, days, problems, notes, .. } = overview;
    Ok((convert::frames(py, [summary, intervals, exclusions, days])?, problems, notes))
}

#[pyclass(frozen, module = "frisson._native")]
struct Study(Arc<eda::Study>);

#[pymethods]
impl Study {
    #[new]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        out: PathBuf,
        reading: &str,
        method: MethodFields<'_>,
        intervals: &str,
        outputs: &str,
    ) -> PyResult<Self> {
        let options = Options {
            method: method.resolve(reading)?,
            intervals: convert::parse(intervals)?,
            outputs: convert::parse(outputs)?,
        };
        let reading = convert::reading(reading)?;
        work::run(py, move || Ok(Self(Arc::new(eda::Study::new(&paths, &reading, options, out)?))))
    }

    fn names(&self) -> Vec<String> {
        self.0.sources().iter().map(|source| source.name.clone()).collect()
    }

    fn run<'py>(&self, py: Python<'py>, show: &Bound<'py, PyAny>) -> PyResult<OverviewFields<'py>> {
        let study = Arc::clone(&self.0);
        overview_fields(py, work::run_watched(py, Some(show), move |progress| study.run(progress))?)
    }

    /// The JSON of one recording's finding.
    fn analyze(&self, py: Python<'_>, name: &str) -> PyResult<String> {
        let study = Arc::clone(&self.0);
        let position = study.sources().iter().position(|source| source.name == name);
        let position =
            position.ok_or_else(|| bad_setting(format!("this worker cannot see {name}")))?;
        work::run(py, move || Ok(serde_json::json!(study.analyze(position)).to_string()))
    }

    fn finish<'py>(&self, py: Python<'py>, findings: Vec<String>) -> PyResult<OverviewFields<'py>> {
        let study = Arc::clone(&self.0);
        let findings = findings.iter().map(|json| convert::parse(json)).collect::<PyResult<_>>()?;
        overview_fields(
            py,
            work::run_watched(py, None, move |progress| study.finish(findings, progress))?,
        )
    }
}
