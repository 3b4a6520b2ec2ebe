use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use super::private;
use crate::Error;

/// A private file that grows by whole lines.
pub(super) struct Lines {
    pub path: PathBuf,
    file: File,
    pending: String,
}

impl Lines {
    pub fn create(path: &Path, header: &str) -> Result<Self, Error> {
        Ok(Self { file: private::create_file(path)?, path: path.into(), pending: header.into() })
    }

    pub fn push(&mut self, line: &str) {
        self.pending += line;
    }

    /// Hands the lines to the system, where they outlive the process.
    pub fn flush(&mut self) -> Result<(), Error> {
        let lines = std::mem::take(&mut self.pending);
        self.file.write_all(lines.as_bytes()).map_err(Error::io(&self.path))
    }

    /// Puts them on the disk, where they outlive a power cut.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.flush()?;
        self.file.sync_data().map_err(Error::io(&self.path))
    }
}
