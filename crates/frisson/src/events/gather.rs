//! From files to a study.

use std::{collections::BTreeSet, path::PathBuf};

use frisson_eda::artifacts::Model;
use frisson_events::{Marker, Session, Settings, Study};
use frisson_formats::{
    ReadOptions, Source, discover,
    events::{EventRow, read_events},
};
use frisson_report::text::counted;
use serde_json::Value;

use super::{align, channels};
use crate::{Error, batch, progress::Progress, results::digests};

/// The most labels that a message lists.
const LABELS_SHOWN: usize = 12;

/// Where recordings and their events come from.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// Files, folders or manifests.
    pub paths: Vec<PathBuf>,
    /// One events table for them all, in place of their own tables or markers.
    pub events: Option<PathBuf>,
    /// What the files may not say.
    pub options: ReadOptions,
    /// The artifact detector, if not the built-in one.
    pub detector: Option<Model>,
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
    /// Why each recording that is not in the study could not be used.
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    /// The path and digest of each file that was read.
    pub files: Vec<Value>,
}

/// What is kept of one recording.
struct Reduced {
    session: Session,
    labels: BTreeSet<String>,
    notes: Vec<String>,
    files: Vec<Value>,
}

struct Reducer<'a> {
    settings: &'a Settings,
    events: Events<'a>,
    table: Option<&'a [EventRow]>,
    detector: &'a Model,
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
        let mut found = discover(&self.paths, &options)?;
        found.sources.retain(|source| Some(&source.path) != self.events.as_ref());
        if found.sources.is_empty() {
            return Err(Error::no_recordings(&self.paths, &found.skipped));
        }
        let detector = self.detector.as_ref().unwrap_or_else(|| Model::built_in());
        let reducer = Reducer { settings, events, table: table.as_deref(), detector };

        let sources = &found.sources;
        let name = |index: usize| sources[index].name.as_str();
        let outcomes =
            batch::map(sources.len(), progress, name, |it| reducer.reduce(&sources[it]))?;

        let mut files = digests(self.events.clone())?;
        let (mut sessions, mut labels, mut notes, mut problems) =
            (Vec::new(), BTreeSet::new(), Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(reduced) => {
                    sessions.push(reduced.session);
                    labels.extend(reduced.labels);
                    notes.extend(reduced.notes);
                    files.extend(reduced.files);
                }
                Err(error) => problems.push(error),
            }
        }
        if sessions.is_empty() {
            return Err(problems.swap_remove(0));
        }
        let study = Study::new(sessions, settings)?;
        require_trials(&study, events, &labels)?;
        notes.extend(study.notes.iter().cloned());
        notes.extend(found.skipped.first().map(|(path, why)| {
            let count = counted(found.skipped.len(), "file");
            let name = path.file_name().unwrap_or_default().display();
            format!("Passed over {count}, such as {name}, which {why}.")
        }));
        let problems = problems.iter().map(ToString::to_string).collect();
        Ok(Gathered { study, detector, problems, notes, files })
    }
}

impl Reducer<'_> {
    fn reduce(&self, source: &Source) -> Result<Reduced, Error> {
        let within = |cause| Error::Trials { path: source.path.clone(), cause };
        let recording = source.read()?;
        let (rows, alignment) = align::events(source, &recording, self.table)?;
        let Some(first) = rows.first() else {
            return Err(within(unsuited(match self.table {
                Some(_) => {
                    "no row of --events is for this recording; check the table's \
                            `recording` or `participant` column"
                }
                None => "it has no markers and no events table; give one with --events",
            })));
        };
        let participant = source.column("participant").or(first.column("participant"));
        let (name, participant) = (&source.name, participant.unwrap_or(&source.name));
        let mut markers: Vec<Marker> = rows.iter().map(|row| marker(row, source)).collect();
        let column = self.settings.rating.as_ref().unwrap_or(&self.settings.class_column);
        let label = |marker: &Marker| Some(marker.cell(column).ok()??.to_owned());
        let labels = markers.iter().filter_map(label).collect();

        let session = match self.events {
            Events::Classed => Session::classed(name, participant, markers, self.settings),
            Events::Labelled(wanted) => {
                markers.retain(|marker| wanted.is_empty() || marker.is_one_of(wanted));
                Ok(Session::whole(name, participant, markers, self.settings))
            }
        };
        let mut session = session.map_err(within)?;
        let mut notes: Vec<String> = recording
            .notes
            .iter()
            .chain(&alignment)
            .map(|note| format!("{name}: {note}"))
            .collect();
        if session.is_empty() {
            notes.push(format!("{name}: none of its events is of the classes."));
        } else {
            for input in channels::chosen(source, &recording, &self.settings.channels)? {
                session.cut(&recording, input, self.settings, self.detector).map_err(within)?;
            }
        }
        let own_table = source.events_file().filter(|_| self.table.is_none());
        let files = digests(source.files()?.into_iter().chain(own_table))?;
        Ok(Reduced { session, labels, notes, files })
    }
}

fn marker(row: &EventRow, source: &Source) -> Marker {
    let duration = ("duration".to_owned(), row.event.duration_s.to_string());
    // A cell left empty in the events table does not hide the manifest's.
    let own =
        row.columns.iter().filter(|(name, cell)| !cell.is_empty() || source.column(name).is_none());
    let columns = [&duration].into_iter().chain(own).chain(&source.columns);
    Marker::new(row.event.onset_s, &row.event.label, columns.cloned())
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
        return Err(unsuited(format!(
            "no event is {wanted}; the events are labelled {}{more}; see --classes and --rating",
            shown.join(", ")
        ))
        .into());
    }
    let is_missing = |channel: &usize| study.sensors.iter().all(|it| it.channel != *channel);
    match (0..study.channels().len()).find(is_missing) {
        Some(channel) => Err(unsuited(format!(
            "no recording has a channel `{}`; `frisson info` lists a recording's channels",
            study.channels()[channel].name
        ))
        .into()),
        None => Ok(()),
    }
}

fn unsuited(message: impl Into<String>) -> frisson_events::Error {
    frisson_events::Error::Unsuited(message.into())
}
