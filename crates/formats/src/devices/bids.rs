//! BIDS physiological recordings: a table with no header, described by JSON sidecars.

use std::path::{Path, PathBuf};

use frisson_signal::{Rate, Recording};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    Error, ReadOptions,
    events::read_events,
    format::{Format, Probe},
    paths::{self, file_name},
    table::{
        Table,
        layout::{Heading, Layout},
        number, signals,
    },
    text,
};

/// A file lies at most this far below its dataset's root: subject, session, data type.
const DEPTH: usize = 3;
/// The file that marks that root.
const DESCRIPTION: &str = "dataset_description.json";

pub(super) struct Physio;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Sidecar {
    sampling_frequency: Rate,
    /// When the first sample was taken, on the clock of the events.
    #[serde(default)]
    start_time: f64,
    columns: Vec<String>,
    #[serde(flatten)]
    described: Map<String, Value>,
}

impl Format for Physio {
    fn name(&self) -> &'static str {
        "bids-physio"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let has_header = || {
            text::lines(probe.text()).take(1).any(|line| !line.split('\t').any(number::is_number))
        };
        file_name(probe.path).trim_end_matches(".gz").ends_with("_physio.tsv")
            && (!has_header() || !applicable(probe.path, "physio.json").is_empty())
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        Ok([path.to_owned()]
            .into_iter()
            .chain(applicable(path, "physio.json"))
            .chain(events_file(path))
            .collect())
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let sidecar = Sidecar::of(path)?;
        let table = Table::of_signals(path, options)?;
        let headings = sidecar.columns.iter().map(|name| {
            let unit = sidecar.described.get(name).and_then(|about| about["Units"].as_str());
            Heading { name: name.clone(), unit: unit.unwrap_or_default().to_owned() }
        });
        let first = table.head().first();
        let repeated_names =
            first.filter(|row| sidecar.columns.first().is_some_and(|name| name == row.cell(0)));
        if first.is_some_and(|row| row.cells().count() < sidecar.columns.len()) {
            return Err(Error::invalid(
                "has fewer columns than its sidecar's `Columns`; correct one of them",
            ));
        }
        let mut layout = Layout::above(
            headings.collect(),
            table.head(),
            repeated_names.map_or(0, |row| row.line),
        );
        (layout.time, layout.rate) = (None, Some(sidecar.sampling_frequency));
        let mut recording = signals::read(table, &layout, options)?;

        if let Some(file) = events_file(path) {
            recording.events =
                read_events(&file, options)?.into_iter().map(|row| row.event).collect();
            recording.events.iter_mut().for_each(|event| event.onset_s -= sidecar.start_time);
        }
        if sidecar.start_time != 0.0 {
            recording.notes.push(format!(
                "Times count from the first sample, which is at {} s on the clock of the events.",
                sidecar.start_time
            ));
        }
        Ok(recording)
    }
}

impl Sidecar {
    /// Merges a file's sidecars, the nearer over the further.
    fn of(path: &Path) -> Result<Self, Error> {
        let files = applicable(path, "physio.json");
        let nearest = files.last().ok_or_else(|| {
            Error::invalid("has no `_physio.json` sidecar beside or above it; put that back")
        })?;
        let fault =
            |error, file| Error::invalid(format!("{error}; correct the sidecar")).in_file(file);
        let mut merged = Map::new();
        for file in &files {
            merged.append(
                &mut serde_json::from_str(&text::read_small(file)?)
                    .map_err(|error| fault(error, file))?,
            );
        }
        serde_json::from_value(merged.into()).map_err(|error| fault(error, nearest))
    }
}

/// The files with a suffix that apply to a data file by inheritance, from the furthest to the
/// nearest: those beside or above it whose entities, such as `task-rest`, are all among its own.
fn applicable(path: &Path, suffix: &str) -> Vec<PathBuf> {
    let name = file_name(path);
    let own: Vec<&str> = name.split('_').collect();
    let applies = |file: &PathBuf| {
        file_name(file).strip_suffix(suffix).is_some_and(|entities| {
            (entities.is_empty() || entities.ends_with('_'))
                && entities.split_terminator('_').all(|entity| own.contains(&entity))
        })
    };
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut found = Vec::new();
    for folder in absolute.ancestors().skip(1).take(DEPTH + 1) {
        let mut here: Vec<PathBuf> =
            paths::entries_in(folder).unwrap_or_default().into_iter().filter(applies).collect();
        here.sort_by_key(|file| file_name(file).len());
        found.splice(0..0, here);
        if folder.join(DESCRIPTION).exists() {
            break;
        }
    }
    found
}

/// Those of a folder's files that describe a dataset, if it is the root of one.
pub(crate) fn descriptions(files: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    const STEMS: &[&str] = &["dataset_description", "participants", "readme", "changes", "license"];
    let is_root = files.iter().any(|file| file_name(file) == DESCRIPTION);
    files
        .iter()
        .filter(move |file| is_root && STEMS.contains(&&*file_name(&file.with_extension(""))))
}

/// The `sub-01` that starts the name of any BIDS file.
pub(crate) fn subject(path: &Path) -> Option<&str> {
    let (subject, _) = path.file_name()?.to_str()?.split_once('_')?;
    subject.starts_with("sub-").then_some(subject)
}

pub(crate) fn events_file(path: &Path) -> Option<PathBuf> {
    let is_bids = subject(path).is_some() || file_name(path).contains("_physio.");
    is_bids.then(|| applicable(path, "events.tsv").pop()).flatten()
}

/// When a recording starts on the clock of its events: zero, unless a sidecar says otherwise.
pub(crate) fn start_s(path: &Path, recording: &Recording) -> Result<f64, Error> {
    if recording.format == Physio.name() { Ok(Sidecar::of(path)?.start_time) } else { Ok(0.0) }
}
