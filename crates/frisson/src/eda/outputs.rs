//! One recording's output folder, and whether it is up to date.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use frisson_eda::Analysis;
use frisson_formats::Source;
use frisson_report::recording_page;
use frisson_table::Format;
use serde::{Deserialize, Serialize};

use super::{Digest, Options, page::is_simulated, tables};
use crate::{Error, VERSION, hash, output::Folder};

const RECEIPT: &str = ".receipt.json";
pub const INDEX: &str = "index.html";
pub const REPORT: &str = "report.html";

/// What a study writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outputs {
    /// The format of the tables.
    pub format: Format,
    /// Whether to write every sample.
    pub signals: bool,
    /// Whether to write the paper's 37 features.
    pub features: bool,
    /// Whether to write a report for each recording.
    pub reports: bool,
}

impl Default for Outputs {
    fn default() -> Self {
        Self { format: Format::default(), signals: false, features: false, reports: true }
    }
}

/// What was written, from what. It is only a cache: one that cannot be read is made again.
#[derive(Serialize, Deserialize)]
struct Receipt {
    key: String,
    files: Vec<String>,
    digest: Digest,
}

/// The place of one recording's outputs.
pub struct RecordingFolder<'a> {
    folder: Folder,
    source: &'a Source,
    options: &'a Options,
    /// The name and digest of each input file.
    pub inputs: Vec<(String, String)>,
    /// A digest of everything that the outputs depend on.
    key: String,
}

impl<'a> RecordingFolder<'a> {
    pub fn new(folder: &Path, source: &'a Source, options: &'a Options) -> Result<Self, Error> {
        let fingerprint = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok((name, hash::of_file(&path).map_err(Error::io(path))?))
        };
        let inputs = source.inputs()?.into_iter().map(fingerprint).collect::<Result<_, Error>>()?;
        let Options { method, outputs, .. } = options;
        let causes = (
            (VERSION, &inputs, &source.name, &source.options, is_simulated(source)),
            (&method.settings, method.model.sha256(), method.labels.rows(&source.name)),
            outputs,
        );
        let key = hash::of_bytes(format!("{causes:?}").as_bytes());
        Ok(Self { folder: Folder::at(folder), source, options, inputs, key })
    }

    /// The digest of an earlier run, if its outputs are all there and nothing has changed.
    pub fn current(&self) -> Option<Digest> {
        let receipt = receipt(&self.folder).filter(|receipt| receipt.key == self.key)?;
        receipt.files.iter().all(|file| self.folder.holds(file)).then_some(receipt.digest)
    }

    /// Writes the tables and the report, and removes any that an earlier run left over.
    pub fn write(&self, analysis: &Analysis, digest: &Digest) -> Result<(), Error> {
        let folder = Folder::open(self.folder.path())?;
        let earlier = receipt(&folder).map(|receipt| receipt.files).unwrap_or_default();
        // An interrupted run must not leave a receipt that vouches for a mixture.
        folder.remove(RECEIPT)?;
        let page = || recording_page(&self.source.name, analysis, Some(&format!("../{INDEX}")));
        let (files, page) = rayon::join(
            || self.write_tables(&folder, analysis),
            || self.options.outputs.reports.then(page),
        );
        let mut files = files?;
        if let Some(page) = page {
            folder.write(REPORT, page)?;
            files.push(REPORT.to_owned());
        }
        earlier
            .iter()
            .filter(|file| !files.contains(file))
            .try_for_each(|file| folder.remove(file))?;
        let receipt = Receipt { key: self.key.clone(), files, digest: digest.clone() };
        folder.write_with(RECEIPT, |file| Ok(serde_json::to_writer(file, &receipt)?))
    }

    /// Returns the names of their files.
    fn write_tables(&self, folder: &Folder, analysis: &Analysis) -> Result<Vec<String>, Error> {
        let outputs = self.options.outputs;
        let write = |table| folder.write_table(&table, outputs.format);
        let mut files = vec![
            write(tables::windows(&analysis.windows, analysis.start.as_ref()))?,
            write(tables::quality(&analysis.periods, analysis.start.as_ref()))?,
            write(tables::responses(analysis))?,
        ];
        if outputs.signals {
            files.push(write(tables::signal(analysis))?);
        }
        if outputs.features {
            files.push(write(tables::features(&analysis.eda)?)?);
        }
        Ok(files)
    }
}

/// Removes the outputs of a recording that can no longer be analysed, lest they pass for current.
pub fn withdraw(folder: &Path) -> Result<(), Error> {
    let folder = Folder::at(folder);
    let files = receipt(&folder).map(|receipt| receipt.files).unwrap_or_default();
    files.iter().map(String::as_str).chain([RECEIPT]).try_for_each(|file| folder.remove(file))
}

/// A note on the results of recordings that are not in this run, and may have other settings.
pub fn left_over(out: &Path, current: &[String]) -> Option<String> {
    let current: HashSet<&str> = current.iter().map(String::as_str).collect();
    let entries =
        fs::read_dir(out).ok()?.flatten().filter(|entry| entry.path().join(RECEIPT).exists());
    let mut names: Vec<String> =
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|name| !current.contains(name.as_str()));
    names.sort();
    (!names.is_empty()).then(|| {
        format!(
            "These folders are from earlier runs, and no part of this one: {}.",
            names.join(", ")
        )
    })
}

fn receipt(folder: &Folder) -> Option<Receipt> {
    serde_json::from_slice(&fs::read(folder.path().join(RECEIPT)).ok()?).ok()
}
