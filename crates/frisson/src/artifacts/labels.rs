//! A label table, ready to be matched with recordings.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use frisson_formats::{
    self as formats, ReadOptions, Source,
    labels::{LabelRow, read_labels},
};
use frisson_report::text::counted;

use super::{FlatWindows, Labelled, Votes, study::read_each};
use crate::{Error, lookup, progress::Progress};

/// As long as a recording may be.
const LONGEST_S: f64 = 366.0 * 86_400.0;

/// Labelled spans, by recording.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    file: Option<PathBuf>,
    by_recording: BTreeMap<String, Vec<LabelRow>>,
}

impl FromIterator<LabelRow> for Labels {
    /// Labels that are held in memory.
    fn from_iter<I: IntoIterator<Item = LabelRow>>(rows: I) -> Self {
        let mut labels = Self::default();
        for row in rows {
            labels.by_recording.entry(row.recording.clone()).or_default().push(row);
        }
        labels
    }
}

impl Labels {
    /// Reads a label table.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        if is_database(path) {
            let why = "this is a database, such as the store of `frisson review`, and not a table; \
                       press Export in the review app, and give the file that it saves";
            return Err(formats::Error::invalid(why).in_file(path).into());
        }
        Ok(Self { file: Some(path.into()), ..read_labels(path, options)?.into_iter().collect() })
    }

    /// The same labels under the names that these sources have, however the table spelled them.
    /// It is an error for a label to name any other recording.
    pub fn matched(&self, sources: &[Source]) -> Result<Self, Error> {
        let mut by_recording = BTreeMap::<String, Vec<LabelRow>>::new();
        for (name, rows) in &self.by_recording {
            let source = lookup::recording(name, sources)
                .map_err(|why| self.blame(formats::Error::invalid(why).at_line(rows[0].line)))?;
            by_recording.entry(source.name.clone()).or_default().extend_from_slice(rows);
        }
        Ok(Self { file: self.file.clone(), by_recording })
    }

    /// As [`matched`](Self::matched), for a run on part of a study: the labels of other recordings
    /// are set aside with a note, unless there are no others.
    pub fn among(&self, sources: &[Source]) -> Result<(Self, Vec<String>), Error> {
        let is_here = |(name, _): &(String, _)| lookup::recording(name, sources).is_ok();
        let (here, others): (BTreeMap<_, _>, BTreeMap<_, _>) =
            self.by_recording.clone().into_iter().partition(is_here);
        let note = others.keys().next().map(|first| {
            let count = counted(others.len(), "recording");
            format!("The labels of {count} not found in this run, such as `{first}`, are not used.")
        });
        let by_recording = if here.is_empty() { others } else { here };
        let labels = Self { file: self.file.clone(), by_recording }.matched(sources)?;
        Ok((labels, note.into_iter().collect()))
    }

    /// The table that they were read from.
    pub fn file(&self) -> Option<&PathBuf> {
        self.file.as_ref()
    }

    /// The rows of one recording, once those are [matched](Self::matched).
    pub fn rows(&self, recording: &str) -> &[LabelRow] {
        self.by_recording.get(recording).map_or(&[], Vec::as_slice)
    }

    /// The sources that have labels, once those are [matched](Self::matched).
    pub(super) fn labelled<'a>(&self, sources: &'a [Source]) -> Vec<&'a Source> {
        sources.iter().filter(|source| self.by_recording.contains_key(&source.name)).collect()
    }

    /// The votes on the recording of this name and duration; none if it has no labels.
    pub fn votes(&self, recording: &str, duration_s: f64) -> Result<Votes, Error> {
        Votes::new(self.rows(recording), duration_s).map_err(|cause| self.blame(cause))
    }

    /// The votes on every labelled recording. With the sources they are checked against those,
    /// and flat windows can be left out.
    pub(super) fn all_votes(
        &self,
        sources: Option<&[Source]>,
        flat_windows: FlatWindows,
        progress: &dyn Progress,
    ) -> Result<Vec<Votes>, Error> {
        let leaves_out = flat_windows == FlatWindows::LeftOut;
        let Some(sources) = sources else {
            if leaves_out {
                let why =
                    "only the recordings show which windows are flat; give their manifest too";
                return Err(Error::Evaluation(why.into()));
            }
            return self.by_recording.keys().map(|name| self.votes(name, LONGEST_S)).collect();
        };
        let labels = self.matched(sources)?;
        read_each(&labels.labelled(sources), &labels, progress, |_, signal, mut votes| {
            if leaves_out {
                votes.leave_out(&Labelled::new(signal, Vec::new())?.flat_windows()?);
            }
            Ok(votes)
        })
    }

    /// Names the table that an error is about.
    pub(super) fn blame(&self, cause: formats::Error) -> Error {
        self.file.iter().fold(cause, |cause, file| cause.in_file(file)).into()
    }
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    // Reading from a pipe would take its first bytes away.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
}
