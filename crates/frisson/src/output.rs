//! Writing results without ever losing a user's file.
//!
//! Each output folder keeps a hidden ledger of the digests of what frisson wrote there. A file is
//! replaced or removed only while its contents are in the ledger, and always in one step.

use std::{
    fs::{self, OpenOptions},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use frisson_table::{Format, Table};

use crate::{
    Error,
    hash::{self, Hashing},
};

/// Marks a folder as all output, so that searches for recordings pass it by.
const MARKER: &str = ".frisson";
const LEDGER: &str = ".frisson-files";
/// Searches pass over what is in the ledger, so recordings that frisson makes have another.
const RECORDINGS_LEDGER: &str = ".frisson-recordings";

/// A folder that takes outputs.
#[derive(Debug, Clone)]
pub struct Folder {
    path: PathBuf,
    is_private: bool,
    ledger: &'static str,
}

impl Folder {
    /// Opens a folder, creating it if need be.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        let path = if path.as_os_str().is_empty() { PathBuf::from(".") } else { path };
        fs::create_dir_all(&path).map_err(Error::io(&path))?;
        if fs::read_dir(&path).map_err(Error::io(&path))?.next().is_none() {
            fs::write(path.join(MARKER), "").map_err(Error::io(&path))?;
        }
        Ok(Self::at(&path))
    }

    /// Opens a folder for recordings, which later searches should find.
    pub fn for_recordings(path: &Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(Error::io(path))?;
        Ok(Self { ledger: RECORDINGS_LEDGER, ..Self::at(path) })
    }

    /// A folder to look into, which need not exist.
    pub(crate) fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), is_private: false, ledger: LEDGER }
    }

    /// The folder of a single output, created if need be, and the file's name in it.
    pub(crate) fn around(path: &Path) -> Result<(Self, String), Error> {
        let name =
            path.file_name().ok_or_else(|| Error::io(path)(io::ErrorKind::IsADirectory.into()))?;
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let parent = parent.unwrap_or(Path::new("."));
        fs::create_dir_all(parent).map_err(Error::io(parent))?;
        Ok((Self::at(parent), name.to_string_lossy().into_owned()))
    }

    /// The same folder, writing files that only their owner can read.
    #[must_use]
    pub fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens a folder inside this one.
    pub fn subfolder(&self, name: &str) -> Result<Self, Error> {
        Self::open(self.path.join(name))
    }

    /// Writes a table under its own name, and returns the file's name.
    pub fn write_table(&self, table: &Table, format: Format) -> Result<String, Error> {
        let name = format!("{}.{format}", table.name);
        self.write_with(&name, |file| table.write(format, file))?;
        Ok(name)
    }

    /// Writes a file whole.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        self.write_with(name, |file| file.write_all(contents.as_ref()))
    }

    /// Writes a file that `fill` produces.
    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.claim(name)?;
        self.replace(name, fill).map_err(Error::io(self.path.join(name)))
    }

    /// Fails if writing this file would replace one that frisson did not write.
    pub fn claim(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        let taken = fs::symlink_metadata(&path).is_ok();
        if taken && !self.holds(name) { Err(Error::Foreign(path)) } else { Ok(()) }
    }

    /// Whether a file is there, just as frisson wrote it.
    pub fn holds(&self, name: &str) -> bool {
        hash::of_file(&self.path.join(name)).is_ok_and(|digest| self.has_entry(&digest, name))
    }

    /// Removes an outdated output. A missing or changed file is left as it is.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        if !self.holds(name) {
            return Ok(());
        }
        fs::remove_file(&path).and_then(|()| self.forget(name)).map_err(Error::io(path))
    }

    /// A file's name can be a participant's, and so must go when they withdraw.
    fn forget(&self, name: &str) -> io::Result<()> {
        let ledger = self.path.join(self.ledger);
        let (entries, own) = (fs::read_to_string(&ledger)?, format!("  {name}\n"));
        let kept: String =
            entries.split_inclusive('\n').filter(|line| !line.ends_with(&own)).collect();
        let draft = ledger.with_extension("draft");
        fs::write(&draft, kept)?;
        fs::rename(draft, ledger)
    }

    fn has_entry(&self, digest: &str, name: &str) -> bool {
        let ledger = fs::read_to_string(self.path.join(self.ledger)).unwrap_or_default();
        ledger.lines().any(|line| line.split_once("  ") == Some((digest, name)))
    }

    fn replace(
        &self,
        name: &str,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".draft");
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        // A temporary file is its owner's alone; an ordinary one takes the user's own defaults.
        let mut draft = match self.is_private {
            true => builder.tempfile_in(&self.path)?,
            false => builder.make_in(&self.path, create)?,
        };
        let mut file = BufWriter::with_capacity(1 << 16, Hashing::new(&mut draft));
        fill(&mut file)?;
        let digest = file.into_inner()?.finish();
        // The entry goes first, so that a crash between the two steps leaves a file still ours.
        if !self.has_entry(&digest, name) {
            let mut ledger =
                OpenOptions::new().create(true).append(true).open(self.path.join(self.ledger))?;
            ledger.write_all(format!("{digest}  {name}\n").as_bytes())?;
        }
        draft.persist(self.path.join(name))?;
        Ok(())
    }
}

/// Writes one file, such as a model, with the care that a [`Folder`] takes.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let (folder, name) = Folder::around(path)?;
    folder.write(&name, contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unchanged_outputs_are_replaced() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::open(scratch.path()).unwrap();
        let path = scratch.path().join("summary.csv");
        folder.write("summary.csv", "first").unwrap();
        folder.write("summary.csv", "second").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");

        fs::write(&path, "my notes").unwrap();
        assert!(matches!(folder.write("summary.csv", "third"), Err(Error::Foreign(_))));
        folder.remove("summary.csv").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
    }

    #[test]
    fn a_removed_file_leaves_no_trace_of_its_name() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::open(scratch.path()).unwrap();
        folder.write("P01.csv", "withdrawn").unwrap();
        folder.write("P02.csv", "kept").unwrap();
        folder.remove("P01.csv").unwrap();
        assert!(!fs::read_to_string(scratch.path().join(LEDGER)).unwrap().contains("P01"));
        assert!(folder.holds("P02.csv"));
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::open(scratch.path()).unwrap();
        folder.write("a", "old").unwrap();
        let fail = |file: &mut (dyn Write + Send)| {
            file.write_all(b"half")?;
            Err(io::Error::other("disk full"))
        };
        assert!(folder.write_with("a", fail).is_err());
        assert_eq!(fs::read_to_string(scratch.path().join("a")).unwrap(), "old");
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 3);
    }
}
