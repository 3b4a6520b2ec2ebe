//! Recordings read together with their labels.

use std::path::{Path, PathBuf};

use frisson_eda::artifacts::{Dataset, Labelled, Protocol};
use frisson_formats::{self as formats, ReadOptions, Source, choose_eda};
use frisson_signal::{Recording, Signal};
use serde_json::Value;

use super::{Labels, Votes};
use crate::{Error, batch, progress::Progress, results};

/// The recordings in a manifest, a folder or a file; it is an error for there to be none.
pub(super) fn find_sources(path: &Path, options: &ReadOptions) -> Result<Vec<Source>, Error> {
    let paths = [path.to_owned()];
    let found = formats::discover(&paths, options)?;
    if found.sources.is_empty() {
        return Err(Error::no_recordings(&paths, &found.skipped));
    }
    Ok(found.sources)
}

/// The labelled recordings of a study, in memory.
#[derive(Debug, Clone)]
pub struct Study {
    sources: Vec<Source>,
    dataset: Dataset,
    label_table: Option<PathBuf>,
}

impl Study {
    /// [Loads](Self::load) the recordings of a manifest, a folder or a file with a table of labels.
    pub fn read(
        recordings: &Path,
        labels: &Path,
        options: &ReadOptions,
        protocol: Protocol,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let sources = find_sources(recordings, options)?;
        Self::load(&sources, &Labels::read(labels, options)?, protocol, progress)
    }

    /// Reads the sources that have labels. One that cannot be read is an error, since leaving it
    /// out would quietly give another model.
    pub fn load(
        sources: &[Source],
        labels: &Labels,
        protocol: Protocol,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let labels = labels.matched(sources)?;
        let sources = labels.labelled(sources);
        let recordings = read_each(&sources, &labels, progress, |_, signal, votes| {
            Labelled::new(signal, votes.tallies())
        })?;
        let dataset = Dataset::new(recordings, protocol)
            .map_err(|cause| labels.blame(formats::Error::invalid(cause.to_string())))?;
        let sources = sources.into_iter().cloned().collect();
        Ok(Self { sources, dataset, label_table: labels.file().cloned() })
    }

    /// The recordings, in the order of the data set's.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Their signals and labels.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    pub(super) fn digests(&self) -> Result<Vec<Value>, Error> {
        digests(&self.sources, self.label_table.as_ref())
    }
}

/// The path and digest of each file of some recordings and their labels.
pub(super) fn digests<'a>(
    sources: impl IntoIterator<Item = &'a Source>,
    label_table: Option<&PathBuf>,
) -> Result<Vec<Value>, Error> {
    let files: Vec<_> = sources.into_iter().map(Source::inputs).collect::<Result<_, _>>()?;
    results::digests(label_table.cloned().into_iter().chain(files.concat()))
}

/// Reads sources in parallel, and keeps what `reduce` makes of each one's conductance and votes.
pub(super) fn read_each<T: Send>(
    sources: &[&Source],
    labels: &Labels,
    progress: &dyn Progress,
    reduce: impl Fn(&Recording, &Signal, Votes) -> Result<T, frisson_eda::Error> + Sync,
) -> Result<Vec<T>, Error> {
    let read = |index: usize| {
        let source = sources[index];
        let recording = source.read()?;
        let signal = &choose_eda(&source.path, &recording, &source.options)?.signal;
        reduce(&recording, signal, labels.votes(&source.name, signal.end_s())?)
            .map_err(|cause| Error::Recording { path: source.path.clone(), cause })
    };
    batch::map(sources.len(), progress, |index| &sources[index].name, read)?.into_iter().collect()
}
