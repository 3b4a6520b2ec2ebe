//! Skin conductance as it arrives. Lines cross as the JSON that the command prints.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use frisson::{
    eda::{grid::Sampling, live::Sensors},
    live::eda::{self, Input, Method, Options, Participant, Piece, Reading, Report},
    signal::Unit,
};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::{
    convert,
    eda::MethodFields,
    errors::{bad_setting, raise},
    work,
};

/// How long a poll keeps Python from seeing Ctrl-C.
const POLL: Duration = Duration::from_millis(100);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<LiveAnalyzer>()?;
    module.add_class::<LiveSession>()
}

/// One stream, whose samples Python gives it. It is empty once finished.
#[pyclass(frozen, module = "frisson._native")]
struct LiveAnalyzer(Mutex<Option<Participant>>);

#[pymethods]
impl LiveAnalyzer {
    #[new]
    fn new(
        name: &str,
        reading: &str,
        has_temperature: bool,
        has_acceleration: bool,
        method: MethodFields,
        step_s: Option<f64>,
    ) -> PyResult<Self> {
        let options = convert::reading(reading)?;
        let (rate, unit) =
            options.rate.zip(options.unit).ok_or_else(|| bad_setting("give rate and unit"))?;
        let alongside = |unit| Sampling { rate, unit, offset_s: 0.0 };
        let sensors = Sensors {
            eda: alongside(unit),
            temperature: has_temperature.then(|| alongside(Unit::Celsius)),
            acceleration: has_acceleration.then(|| alongside(Unit::G)),
        };
        let participant =
            Participant::new(name, &sensors, None, &resolve(method, reading, step_s)?);
        Ok(Self(Some(participant.map_err(raise)?).into()))
    }

    fn push(
        &self,
        py: Python<'_>,
        eda: PyReadonlyArray1<f64>,
        temperature: Option<PyReadonlyArray1<f64>>,
        acceleration: Option<PyReadonlyArray2<f64>>,
    ) -> PyResult<Vec<String>> {
        let axis = |axis| acceleration.as_ref().map(|all| all.as_array().column(axis).to_vec());
        let piece = Piece {
            eda: eda.as_array().to_vec(),
            temperature: temperature.map(|all| all.as_array().to_vec()).unwrap_or_default(),
            acceleration: [0, 1, 2].map(|index| axis(index).unwrap_or_default()),
            ..Piece::default()
        };
        let lines = py.detach(|| lock(&self.0).as_mut().map(|it| it.push(&piece)));
        lines.ok_or_else(finished)?.map_err(raise)
    }

    fn finish(&self) -> PyResult<Vec<String>> {
        let participant = lock(&self.0).take().ok_or_else(finished)?;
        participant.finish().map(|(lines, _)| lines).map_err(raise)
    }
}

/// Inputs that frisson reads itself.
#[pyclass(frozen, module = "frisson._native")]
struct LiveSession(Mutex<eda::Session>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SessionFields {
    paths: Vec<PathBuf>,
    lsl: Vec<String>,
    serial: Vec<String>,
    columns: Vec<String>,
    baud: u32,
    speed: String,
    record: Option<PathBuf>,
    publish: bool,
}

#[pymethods]
impl LiveSession {
    #[new]
    fn new(
        py: Python<'_>,
        fields: &str,
        reading: &str,
        method: MethodFields,
        step_s: Option<f64>,
    ) -> PyResult<Self> {
        let SessionFields { paths, lsl, serial, columns, baud, speed, record, publish } =
            convert::parse(fields)?;
        let speed = speed.parse().map_err(bad_setting)?;
        let (inputs, method) = (Input::all(paths, lsl, serial), resolve(method, reading, step_s)?);
        let reading = Reading { options: convert::reading(reading)?, columns, baud, speed };
        if inputs.is_empty() {
            return Err(bad_setting(
                "give recordings, lsl or serial; for samples of your own, use Analyzer",
            ));
        }
        let options = Options { inputs, reading, method, record, publish };
        Ok(Self(work::run(py, || eda::Session::start(options))?.into()))
    }

    /// The next reports, each with its kind, and whether they are the last.
    fn poll(&self, py: Python<'_>) -> (Vec<(&'static str, String)>, bool) {
        py.detach(|| {
            let mut session = lock(&self.0);
            let is_last = session.is_over();
            let reports = if is_last { session.finish() } else { session.poll(POLL) };
            let named = |report| match report {
                Report::Line(line) => ("line", line),
                Report::Note(note) => ("note", note),
                Report::Problem(problem) => ("problem", problem),
            };
            (reports.into_iter().map(named).collect(), is_last)
        })
    }
}

fn resolve(method: MethodFields, reading: &str, step_s: Option<f64>) -> PyResult<Method> {
    let frisson::eda::Method { settings, model, .. } = method.resolve(reading)?;
    Ok(Method { settings, model, step_s: step_s.unwrap_or(Method::STEP_S) })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn finished() -> PyErr {
    bad_setting("the stream has been finished; make a new Analyzer")
}
