//! Folders, and the names of files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{Error, error::within};

/// What a folder holds, sorted, apart from hidden entries and the lock files of spreadsheets.
pub(crate) fn entries_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    within(listed, || {
        let mut entries = Vec::new();
        for entry in fs::read_dir(listed)? {
            let path = folder.join(entry?.file_name());
            let name = file_name(&path);
            if !(name.starts_with('.') || name.starts_with("~$") || name == "__macosx") {
                entries.push(path);
            }
        }
        entries.sort();
        Ok(entries)
    })
}

/// The files among a folder's [entries](entries_in).
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    Ok(entries_in(folder)?.into_iter().filter(|path| path.is_file()).collect())
}

/// The folder that holds a file.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The last part of a path, in lower case.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A recording's path as it is written in names: with `/`, and without `./` or a closing `/`.
pub(crate) fn normal_name(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned()
}
