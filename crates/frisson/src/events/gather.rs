//! From files to a study.

use std::{collections::BTreeSet, path::PathBuf};

use frisson_eda::artifacts::Model;
use frisson_events::{Error::Absent, Settings, Study};
use frisson_formats::{self as formats, ReadOptions, Source, events::read_events};
use frisson_report::text::counted;
use frisson_signal::Recording;
use serde_json::Value;

use super::reduce::{Reduced, Reducer};
use crate::{Error, artifacts::Labels, batch, progress::Progress, results::digests};

const OVERRULED: &str =
    " Where a rater had labelled a window, that label took the detector's place.";
/// The most labels that a message lists.
const LABELS_SHOWN: usize = 12;

/// Where recordings and their events come from.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// Files, folders or manifests.
    pub paths: Vec<PathBuf>,
    /// Further recordings that are in memory, each under a name of its own.
    pub in_memory: Vec<(String, Recording)>,
    /// One events table for them all, in place of their own tables or markers.
    pub events: Option<PathBuf>,
    /// What the files may not say.
    pub options: ReadOptions,
    /// The artifact detector, if not the built-in one.
    pub detector: Option<Model>,
    /// A table of people's labels, which override the detector.
    pub labels: Option<PathBuf>,
}

/// Which events become trials.
#[derive(Clone, Copy)]
pub(crate) enum Events<'a> {
    /// Those of the classes.
    Classed,
    /// Those with these labels, of a class or not; with no labels, all.
    Labelled(&'a [String]),
}

/// A study, with how it came about.
pub(crate) struct Gathered<'a> {
    pub study: Study,
    pub detector: &'a Model,
    /// How artifacts were found, for a methods section.
    pub screening: String,
    /// Why each recording that is not in the study could not be used.
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    /// The path and digest of each file that was read.
    pub files: Vec<Value>,
}

impl Inputs {
    /// Reads the recordings, a few at a time. One that cannot be used is reported and skipped.
    pub(crate) fn gather(
        &self,
        settings: &Settings,
        events: Events,
        progress: &dyn Progress,
    ) -> Result<Gathered<'_>, Error> {
        settings.check()?;
        let options = ReadOptions { all_channels: true, ..self.options.clone() };
        let table = self.events.as_deref().map(|path| read_events(path, &options)).transpose()?;
        let (sources, mut notes) = self.sources(&options)?;
        let labels = self.labels.as_deref().map(|path| Labels::read(path, &options)).transpose()?;
        let (labels, unused) = labels.unwrap_or_default().among(&sources)?;
        let detector = self.detector.as_ref().unwrap_or_else(|| Model::built_in());
        let reducer =
            Reducer { settings, events, table: table.as_deref(), detector, labels: &labels };
        let name = |index: usize| sources[index].name.as_str();
        let outcomes = batch::map(sources.len(), progress, name, |it| {
            self.reduce(it, &sources[it], &reducer)
        })?;

        let mut files = digests(self.events.iter().chain(&self.labels).cloned())?;
        let (mut sessions, mut event_labels, mut problems) =
            (Vec::new(), BTreeSet::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok((reduced, own_files)) => {
                    sessions.push(reduced.session);
                    event_labels.extend(reduced.event_labels);
                    notes.extend(reduced.notes);
                    files.extend(own_files);
                }
                Err(error) => problems.push(error),
            }
        }
        if sessions.is_empty() {
            return Err(problems.swap_remove(0));
        }
        let study = Study::new(sessions, settings)?;
        require_trials(&study, events, &event_labels)?;
        let notes = [notes, unused, study.notes.clone()].concat();
        let problems = problems.iter().map(ToString::to_string).collect();
        let overruled = if self.labels.is_some() { OVERRULED } else { "" };
        let screening = format!("{}{overruled}", detector.description());
        Ok(Gathered { study, detector, screening, problems, notes, files })
    }

    /// The recordings, those in memory first, and a note on any files that were passed over.
    fn sources(&self, options: &ReadOptions) -> Result<(Vec<Source>, Vec<String>), Error> {
        let mut sources: Vec<Source> = Vec::new();
        for (name, _) in &self.in_memory {
            if sources.iter().any(|earlier| earlier.name == *name) {
                let why = format!("two recordings are called `{name}`; give each its own name");
                return Err(formats::Error::ambiguous(why).into());
            }
            let (path, options) = (name.into(), options.clone());
            sources.push(Source { path, name: name.clone(), options, columns: Vec::new() });
        }
        let mut found = formats::discover(&self.paths, options)?;
        let is_table = |path: &PathBuf| self.events.iter().chain(&self.labels).any(|it| it == path);
        sources.extend(found.sources.into_iter().filter(|source| !is_table(&source.path)));
        if sources.is_empty() {
            return Err(Error::no_recordings(&self.paths, &found.skipped));
        }
        // Nobody takes the JSON files that describe a BIDS study for recordings.
        let is_json =
            |path: &PathBuf| path.extension().is_some_and(|extension| extension == "json");
        found.skipped.retain(|(path, _)| !is_table(path) && !is_json(path));
        let note = found.skipped.first().map(|(path, why)| {
            let count = counted(found.skipped.len(), "file");
            let name = path.file_name().unwrap_or_default().display();
            format!("Passed over {count}, such as {name}, which {why}.")
        });
        Ok((sources, note.into_iter().collect()))
    }

    /// What is kept of one of the [sources](Self::sources), and the digests of its files.
    fn reduce(
        &self,
        index: usize,
        source: &Source,
        reducer: &Reducer,
    ) -> Result<(Reduced, Vec<Value>), Error> {
        if let Some((_, recording)) = self.in_memory.get(index) {
            let recording = formats::settle(&source.path, recording.clone(), &source.options)?;
            return Ok((reducer.reduce(source, &recording)?, Vec::new()));
        }
        let reduced = reducer.reduce(source, &source.read()?)?;
        let own_table = source.events_file().filter(|_| self.events.is_none());
        Ok((reduced, digests(source.inputs()?.into_iter().chain(own_table))?))
    }
}

/// A class or a channel that no recording has is a slip of the pen, not an exclusion.
fn require_trials(study: &Study, events: Events, labels: &BTreeSet<String>) -> Result<(), Error> {
    let is_absent = |class: &usize| study.trials.iter().all(|trial| trial.class != Some(*class));
    let absent =
        (0..study.classes().len()).find(is_absent).filter(|_| matches!(events, Events::Classed));
    if absent.is_some() || study.trials.is_empty() {
        let wanted = absent
            .map_or("wanted".into(), |class| format!("of the class `{}`", study.classes()[class]));
        let shown: Vec<&str> = labels.iter().take(LABELS_SHOWN).map(String::as_str).collect();
        let more = if labels.len() > LABELS_SHOWN { ", …" } else { "" };
        return Err(Absent(format!(
            "no event is {wanted}; the events are labelled {}{more}; see --classes and --rating",
            shown.join(", ")
        ))
        .into());
    }
    let is_missing = |channel: &usize| study.sensors.iter().all(|it| it.channel != *channel);
    match (0..study.channels().len()).find(is_missing) {
        Some(channel) => Err(Absent(format!(
            "no recording has a channel `{}`; `frisson info` lists a recording's channels",
            study.channels()[channel].name
        ))
        .into()),
        None => Ok(()),
    }
}
