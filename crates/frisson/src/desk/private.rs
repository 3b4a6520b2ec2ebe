//! Files and folders that only their owner can read. On Windows they take their folder's rights.

use std::{
    fs::{DirBuilder, File, OpenOptions},
    path::Path,
};

use crate::{Error, output::Folder};

/// Creates a folder if it is missing. One that exists keeps its permissions.
pub(crate) fn create_folder(path: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(Error::io(path))
}

/// Creates a file that is closed to other users, and fails if there is one already.
pub fn create_file(path: &Path) -> Result<File, Error> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map_err(Error::io(path))
}

/// Opens a folder for results about people.
pub(crate) fn open_private(folder: &Path) -> Result<Folder, Error> {
    create_folder(folder)?;
    Ok(Folder::open(folder)?.private())
}
