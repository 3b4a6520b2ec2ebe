//! Recordings, to and from `frisson.Recording`.

use std::path::PathBuf;

use frisson::{
    Error,
    formats::{self, ReadOptions, Source},
    signal::{Channel, ClockTime, Event, Rate, Recording, Samples, Signal, Unit, parse_time_zone},
};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert,
    errors::{bad_setting, raise},
    work,
};

/// A time in ISO 8601, and its zone.
pub type Clock = (String, Option<String>);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read, module)?)?;
    module.add_function(wrap_pyfunction!(regularise, module)?)
}

/// A recording that a job can load, off the interpreter's thread.
pub struct Input {
    source: Source,
    in_memory: Option<Recording>,
}

#[derive(FromPyObject)]
pub struct RecordingFields<'py> {
    pub name: String,
    format: String,
    /// ISO 8601 with no offset, and the zone; in UTC if there is a zone.
    #[pyo3(attribute("_clock"))]
    clock: Option<Clock>,
    channels: Vec<ChannelFields<'py>>,
    markers: Vec<(f64, f64, String)>,
    notes: Vec<String>,
}

#[derive(FromPyObject)]
struct ChannelFields<'py> {
    name: String,
    kind: String,
    values: Floats<'py>,
    rate: f64,
    unit: String,
    offset_s: f64,
}

#[derive(FromPyObject)]
enum Floats<'py> {
    Double(PyReadonlyArray1<'py, f64>),
    Single(PyReadonlyArray1<'py, f32>),
}

impl Input {
    /// From a path or a `frisson.Recording`, and the JSON of the reading options.
    pub fn new(data: &Bound<'_, PyAny>, reading: &str) -> PyResult<Self> {
        let options = convert::reading(reading)?;
        let (path, in_memory) = match data.extract::<PathBuf>() {
            Ok(path) => (path, None),
            Err(_) => {
                let fields: RecordingFields = data.extract()?;
                (PathBuf::from(&fields.name), Some(fields.into_recording()?))
            }
        };
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        Ok(Self { source: Source { path, name, options, columns: Vec::new() }, in_memory })
    }

    /// The recording, in standard units.
    pub fn load(self) -> Result<(Source, Recording), Error> {
        let Self { source, in_memory } = self;
        let recording = match in_memory {
            Some(recording) => formats::settle(&source.path, recording, &source.options)?,
            None => source.read()?,
        };
        Ok((source, recording))
    }
}

impl RecordingFields<'_> {
    pub fn into_recording(self) -> PyResult<Recording> {
        let event = |(onset_s, duration_s, label)| Event { onset_s, duration_s, label };
        Ok(Recording {
            format: self.format,
            start: self.clock.map(|(time, zone)| clock_time(&time, zone.as_deref())).transpose()?,
            channels: self
                .channels
                .into_iter()
                .map(ChannelFields::into_channel)
                .collect::<PyResult<_>>()?,
            events: self.markers.into_iter().map(event).collect(),
            notes: self.notes,
        })
    }
}

impl ChannelFields<'_> {
    fn into_channel(self) -> PyResult<Channel> {
        let samples = match self.values {
            Floats::Double(values) => Samples::Double(values.as_array().to_vec()),
            Floats::Single(values) => Samples::Single(values.as_array().to_vec()),
        };
        let rate = Rate::new(self.rate).map_err(bad_setting)?;
        let signal =
            Signal { samples, rate, unit: Unit::from_label(&self.unit), offset_s: self.offset_s };
        Ok(Channel { name: self.name, kind: self.kind.parse().map_err(bad_setting)?, signal })
    }
}

fn clock_time(time: &str, zone: Option<&str>) -> PyResult<ClockTime> {
    let Some(zone) = zone else { return time.parse().map(ClockTime::Local).map_err(bad_setting) };
    let instant = ClockTime::Utc(format!("{time}Z").parse().map_err(bad_setting)?);
    match zone {
        "UTC" => Ok(instant),
        _ => parse_time_zone(zone).and_then(|zone| instant.in_zone(&zone)).map_err(bad_setting),
    }
}

/// A clock time as ISO 8601, and the name of its zone if it has one.
pub fn clock_fields(time: &ClockTime) -> Clock {
    let zone = match time {
        ClockTime::Zoned(zoned) => zoned.time_zone().iana_name().map(str::to_owned),
        _ => None,
    };
    (time.to_string(), zone)
}

/// The fields from which Python builds a `frisson.Recording`. Samples move without a copy.
pub fn fields(py: Python<'_>, recording: Recording) -> PyResult<Bound<'_, PyDict>> {
    let channel = |Channel { name, kind, signal }| {
        let values = match signal.samples {
            Samples::Double(values) => values.into_pyarray(py).into_any(),
            Samples::Single(values) => values.into_pyarray(py).into_any(),
        };
        let unit =
            if signal.unit == Unit::Unknown { String::new() } else { signal.unit.to_string() };
        (name, kind.to_string(), values, signal.rate.hz(), unit, signal.offset_s)
    };
    let marker = |Event { onset_s, duration_s, label }| (onset_s, duration_s, label);
    let fields = PyDict::new(py);
    fields.set_item("format", recording.format)?;
    fields.set_item("start", recording.start.as_ref().map(clock_fields))?;
    fields.set_item("channels", Vec::from_iter(recording.channels.into_iter().map(channel)))?;
    fields.set_item("markers", Vec::from_iter(recording.events.into_iter().map(marker)))?;
    fields.set_item("notes", recording.notes)?;
    Ok(fields)
}

#[pyfunction]
fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    reading: &str,
    all_channels: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let options = ReadOptions { all_channels, ..convert::reading(reading)? };
    fields(py, work::run(py, move || Ok(formats::read(&path, &options)?))?)
}

/// Puts timestamped samples on an even grid, as the reader of tables does.
#[pyfunction]
fn regularise<'py>(
    py: Python<'py>,
    times_s: PyReadonlyArray1<'py, f64>,
    values: PyReadonlyArray1<'py, f64>,
    rate: Option<f64>,
) -> PyResult<(Bound<'py, PyAny>, f64, Vec<String>)> {
    let (times_s, values) = (times_s.as_array().to_vec(), values.as_array().to_vec());
    let nominal = rate.map(Rate::new).transpose().map_err(bad_setting)?;
    let (signal, notes) =
        py.detach(|| formats::regularise(times_s, values, nominal)).map_err(raise)?;
    let values = signal.values().into_owned().into_pyarray(py).into_any();
    Ok((values, signal.rate.hz(), notes))
}
