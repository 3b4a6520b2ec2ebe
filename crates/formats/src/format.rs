//! What a file format must provide, and the list of those that do.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use frisson_signal::Recording;

use crate::{
    Error, ReadOptions, binary, devices,
    error::within,
    paths::{file_name, files_in},
    table::{row::Row, rows::Rows},
    text,
};

/// Every format, in the order in which they are offered a file.
const FORMATS: &[&[&dyn Format]] = &[binary::FORMATS, devices::FORMATS];

pub(crate) const UNKNOWN: &str = "is in no format that frisson reads";

/// One way of storing a recording.
pub(crate) trait Format: Sync {
    /// The name shown to users, such as `empatica-e4`.
    fn name(&self) -> &'static str;

    /// Whether a file is in this format.
    fn recognises(&self, probe: &Probe) -> bool;

    /// Whether a folder that holds these files is one recording.
    fn claims_folder(&self, _files: &[PathBuf]) -> bool {
        false
    }

    /// Why a search should pass over a recognised file, if it is plainly no recording.
    fn reason_to_skip(&self, _probe: &Probe, _options: &ReadOptions) -> Option<&'static str> {
        None
    }

    /// The files that make up a recognised file or claimed folder. A search offers none of them as
    /// a recording of its own.
    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        Ok(vec![path.to_owned()])
    }

    /// Those of its [files](Self::files) that are read, given the options.
    fn inputs(&self, path: &Path, _options: &ReadOptions) -> Result<Vec<PathBuf>, Error> {
        self.files(path)
    }

    /// Reads the channels that the options [keep](ReadOptions::keeps), in the file's own units.
    ///
    /// [`crate::read`] then names the format, converts units, applies the time zone, sorts the
    /// events and adds the path to an error.
    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error>;
}

/// What a format may look at to recognise a file.
pub(crate) struct Probe<'a> {
    pub(crate) path: &'a Path,
    /// In lower case, looking through `.gz`.
    pub(crate) extension: String,
    /// The first bytes, unpacked if the file is gzipped.
    pub(crate) bytes: Vec<u8>,
    text: OnceCell<String>,
    rows: OnceCell<Vec<Row>>,
}

impl<'a> Probe<'a> {
    pub(crate) fn of(path: &'a Path) -> Result<Self, Error> {
        let bytes = within(path, || Ok(text::head(text::open(path)?, 4096)?))?;
        let name = file_name(path);
        let extension = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1;
        let (text, rows) = Default::default();
        Ok(Self { path, extension: extension.into(), bytes, text, rows })
    }

    /// The same bytes as text.
    pub(crate) fn text(&self) -> &str {
        self.text.get_or_init(|| text::decode(&self.bytes).into())
    }

    /// The same text as rows of a table, however that is separated and quoted.
    pub(crate) fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| {
            let table = Rows::new(self.text().as_bytes(), &ReadOptions::default());
            table.map(|(_, head)| head).unwrap_or_default()
        })
    }

    pub(crate) fn is_text(&self) -> bool {
        !self.text().contains(|c: char| c < '\x08')
    }
}

fn all() -> impl Iterator<Item = &'static dyn Format> {
    FORMATS.iter().copied().flatten().copied()
}

pub(crate) fn of_file(probe: &Probe) -> Option<&'static dyn Format> {
    all().find(|format| format.recognises(probe))
}

pub(crate) fn of_folder(files: &[PathBuf]) -> Option<&'static dyn Format> {
    all().find(|format| format.claims_folder(files))
}

/// The format of a file or a folder that should be one recording.
pub(crate) fn of(path: &Path) -> Result<&'static dyn Format, Error> {
    if path.is_dir() {
        return of_folder(&files_in(path)?).ok_or_else(|| {
            Error::invalid("this folder is not one recording; name a recording inside it")
        });
    }
    let probe = Probe::of(path)?;
    if probe.bytes.is_empty() {
        return Err(Error::empty());
    }
    of_file(&probe).ok_or_else(|| {
        let header = ["hea", "vhdr"]
            .map(|extension| path.with_extension(extension))
            .into_iter()
            .find(|header| header.is_file());
        Error::invalid(match header {
            Some(header) => {
                format!("is part of a recording; give its header, {}", header.display())
            }
            None => format!("{UNKNOWN}; export it as CSV, xlsx or EDF"),
        })
    })
}
