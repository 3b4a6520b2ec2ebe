use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use frisson_formats::{Discovery, ReadOptions, Source, discover};
use frisson_table::Format;
use strum::VariantArray;

use super::{
    Digest, Method, Overview, folders,
    intervals::{IntervalOptions, Plan, Scheme, Span},
    notes,
    outputs::{self, INDEX, Outputs, RecordingFolder},
    page, provenance,
};
use crate::{Error, batch, output::Folder, progress::Progress};

const PROVENANCE: &str = "provenance.json";

/// What a study computes and writes.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How each recording is analysed.
    pub method: Method,
    /// How time is cut into the rows of `intervals`.
    pub intervals: IntervalOptions,
    /// What is written.
    pub outputs: Outputs,
}

/// A recording's digest, or the message that says why it has none.
pub type Finding = Result<Digest, String>;

/// Some recordings and the folder that their results go to.
///
/// [`Study::run`] does everything. On a cluster, workers call [`Study::analyze`] for each
/// recording and one machine calls [`Study::finish`].
#[derive(Debug)]
pub struct Study {
    title: String,
    found: Discovery,
    folders: Vec<String>,
    options: Options,
    scheme: Scheme,
    notes: Vec<String>,
    out: Folder,
    reused: AtomicUsize,
}

impl Study {
    /// Finds the recordings, and checks all that can be checked before reading them.
    pub fn new(
        paths: &[PathBuf],
        read: &ReadOptions,
        mut options: Options,
        out: impl Into<PathBuf>,
    ) -> Result<Self, Error> {
        let found = discover(paths, read)?;
        if found.sources.is_empty() {
            return Err(Error::no_recordings(paths, &found.skipped));
        }
        let mut notes = options.method.prepare(&found.sources)?;
        let scheme = Scheme::new(&options.intervals, &found.sources, read)?;
        let out = Folder::open(out)?;
        let tables = Overview::TABLES.map(|table| format!("{table}.{}", options.outputs.format));
        for file in tables.iter().map(String::as_str).chain([INDEX, PROVENANCE]) {
            out.claim(file)?;
        }
        let folders = folders::names(found.sources.iter().map(|source| source.name.as_str()));
        notes.extend(outputs::left_over(out.path(), &folders));
        let title = title(&paths[0]);
        Ok(Self { title, found, folders, options, scheme, notes, out, reused: AtomicUsize::new(0) })
    }

    /// The recordings, in the order of their positions.
    pub fn sources(&self) -> &[Source] {
        &self.found.sources
    }

    /// The files that were passed over, each with the reason.
    pub fn skipped(&self) -> &[(PathBuf, String)] {
        &self.found.skipped
    }

    /// How many recordings were found up to date so far.
    pub fn reused(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// The study's page.
    pub fn index(&self) -> PathBuf {
        self.out.path().join(INDEX)
    }

    /// Analyses every recording that is not up to date, and writes all outputs.
    pub fn run(&self, progress: &dyn Progress) -> Result<Overview, Error> {
        let name = |position: usize| self.sources()[position].name.as_str();
        let findings =
            batch::map(self.sources().len(), progress, name, |position| self.analyze(position))?;
        self.finish(findings, progress)
    }

    /// Brings the outputs of the recording at a position up to date.
    pub fn analyze(&self, position: usize) -> Finding {
        self.guarded(position, None)
    }

    /// Writes the study's own tables and page, from the finding of every recording in order.
    pub fn finish(
        &self,
        mut findings: Vec<Finding>,
        progress: &dyn Progress,
    ) -> Result<Overview, Error> {
        assert_eq!(findings.len(), self.sources().len(), "one finding for each recording");
        // Which spans a recording must supply is known only once its neighbours are.
        let plan = loop {
            let plan = self.plan(&findings);
            let is_lacking = |(position, spans): &(usize, Vec<Span>)| {
                let digest = findings[*position].as_ref();
                digest.is_ok_and(|digest| spans.iter().any(|span| digest.tally(span).is_none()))
            };
            let lacking: Vec<_> = plan.spans().into_iter().filter(is_lacking).collect();
            if lacking.is_empty() {
                break plan;
            }
            let name = |step: usize| self.sources()[lacking[step].0].name.as_str();
            let again = |step: usize| self.guarded(lacking[step].0, Some(&lacking[step].1));
            let renewed = batch::map(lacking.len(), progress, name, again)?;
            for ((position, _), finding) in lacking.iter().zip(renewed) {
                findings[*position] = finding;
            }
        };
        let settings = &self.options.method.settings;
        let mut overview =
            Overview::new(self.sources(), &self.folders, &findings, &self.scheme, plan, settings);
        overview.notes.extend_from_slice(&self.notes);
        overview.notes.extend(notes::of_study(self.sources(), &findings, &self.options));
        self.write(&findings, &overview)?;
        Ok(overview)
    }

    fn plan(&self, findings: &[Finding]) -> Plan {
        let outlines: Vec<_> = findings
            .iter()
            .enumerate()
            .filter_map(|(position, finding)| Some((position, &finding.as_ref().ok()?.outline)))
            .collect();
        Plan::new(&self.scheme, self.sources(), &outlines)
    }

    /// Even a fault in frisson costs only the recording that meets it.
    fn guarded(&self, position: usize, spans: Option<&[Span]>) -> Finding {
        let folder = self.out.path().join(&self.folders[position]);
        let error = match catch_unwind(AssertUnwindSafe(|| self.update(position, &folder, spans))) {
            Ok(Ok(digest)) => return Ok(digest),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!(
                "{}: frisson met a fault of its own here; please report it with this recording",
                self.sources()[position].path.display()
            ),
        };
        match outputs::withdraw(&folder) {
            Ok(()) => Err(error),
            Err(also) => Err(format!("{error}; and its old outputs remain: {also}")),
        }
    }

    /// Without `spans`, it tallies those that the recording would supply if it stood alone.
    fn update(
        &self,
        position: usize,
        folder: &Path,
        spans: Option<&[Span]>,
    ) -> Result<Digest, Error> {
        let source = &self.sources()[position];
        let open = || RecordingFolder::new(folder, source, &self.options);
        let earlier = (spans.is_none() && folder.exists()).then(open).transpose()?;
        if let Some(digest) = earlier.as_ref().and_then(RecordingFolder::current) {
            self.reused.fetch_add(1, Ordering::Relaxed);
            return Ok(digest);
        }
        // Opening hashes the inputs, which a first run need not wait for.
        let (outputs, analysis) =
            rayon::join(|| earlier.map_or_else(open, Ok), || self.options.method.analyze(source));
        let (outputs, analysis) = (outputs?, analysis?);
        let mut digest = Digest::new(&analysis, |outline| match spans {
            Some(spans) => spans.to_vec(),
            None => self.scheme.spans_alone(self.sources(), position, outline),
        });
        digest.inputs.clone_from(&outputs.inputs);
        outputs.write(&analysis, &digest)?;
        Ok(digest)
    }

    fn write(&self, findings: &[Finding], overview: &Overview) -> Result<(), Error> {
        for table in overview.tables() {
            self.out.write_table(table, self.options.outputs.format)?;
            for other in
                Format::VARIANTS.iter().filter(|other| **other != self.options.outputs.format)
            {
                self.out.remove(&format!("{}.{other}", table.name))?;
            }
        }
        let page = page::study(
            self.title.clone(),
            &self.found,
            &self.folders,
            findings,
            overview,
            &self.options,
        );
        for (name, svg) in &page.figures {
            self.out.write(name, svg)?;
        }
        self.out.write(INDEX, page.html)?;
        let provenance = provenance::of(self.sources(), findings, &self.options);
        self.out.write(PROVENANCE, format!("{provenance:#}\n"))
    }
}

/// The name of the folder that was searched, or that holds the file given.
fn title(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_default();
    let folder = if path.is_dir() { Some(&*path) } else { path.parent() };
    folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}
