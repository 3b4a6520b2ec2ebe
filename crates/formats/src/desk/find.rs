//! Finding desk logs, and the pressure files that go with each.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use super::{DeskSource, is_blocks};
use crate::{
    Error, ReadOptions, Source,
    discover::OUTPUT_MARK,
    error::within,
    limits, manifest,
    paths::normal_name,
    paths::{self, file_name, folder_of},
    table::{self, Table, sheet::header_of},
};

/// A pressure file's name is its log's, followed by some of these.
const PRESSURE_WORDS: [&str; 3] = ["keyboard", "mouse", "pressure"];
/// A manifest can name pressure files that are called something else.
const PRESSURE_COLUMNS: [&str; 3] = ["keyboard_pressure", "mouse_pressure", "pressure_file"];

/// Finds the desk logs and files of blocks in files, folders and manifests.
///
/// A folder's own `recordings.csv` stands for the folder. Where the recorder wrote both a raw log
/// and blocks, a search of the folder takes the log.
pub fn discover(paths: &[PathBuf], options: &ReadOptions) -> Result<Vec<DeskSource>, Error> {
    let mut sources = Vec::new();
    for path in paths {
        // With several paths, names must tell them apart.
        let root = if paths.len() > 1 {
            Path::new("")
        } else if path.is_dir() {
            path
        } else {
            folder_of(path)
        };
        let mut search = Search { root, options, sources: &mut sources };
        within(path, || {
            if fs::metadata(path)?.is_dir() { search.folder(path, 0) } else { search.file(path) }
        })?;
    }
    let mut seen = HashSet::new();
    sources.retain(|source| {
        seen.insert(fs::canonicalize(&source.path).unwrap_or(source.path.clone()))
    });
    if sources.is_empty() {
        let message =
            "holds no desk log (a table with `time_s` and `event`) and no recorded blocks";
        return Err(paths
            .iter()
            .take(1)
            .fold(Error::invalid(message), |error, path| error.in_file(path)));
    }
    let mut listings = HashMap::new();
    let with_pressure =
        |source: Source| DeskSource { pressure: pressure_of(&source, &mut listings), source };
    Ok(sources.into_iter().map(with_pressure).collect())
}

struct Search<'a> {
    root: &'a Path,
    options: &'a ReadOptions,
    sources: &'a mut Vec<Source>,
}

impl Search<'_> {
    fn folder(&mut self, folder: &Path, depth: usize) -> Result<(), Error> {
        limits::check(depth, limits::FOLDER_DEPTH, "levels of folders")?;
        let entries = paths::entries_in(folder)?;
        if let Some(listing) = entries.iter().find(|entry| manifest::has_standard_name(entry)) {
            return self.file(listing);
        }
        let logs: Vec<&PathBuf> = entries.iter().filter(|entry| self.is_log(entry)).collect();
        let stems: HashSet<String> = logs.iter().map(|log| stem(log)).collect();
        let blocks = entries.iter().filter(|entry| {
            file_name(entry)
                .strip_suffix(super::BLOCKS_SUFFIX)
                .is_some_and(|own| !stems.contains(own))
        });
        logs.iter().copied().chain(blocks).for_each(|file| self.add(file));
        let mut inner = entries.iter().filter(|entry| entry.is_dir() && !entry.is_symlink());
        inner.try_for_each(|inner| {
            let is_output = inner.join(OUTPUT_MARK).exists();
            if is_output { Ok(()) } else { self.folder(inner, depth + 1) }
        })
    }

    fn file(&mut self, path: &Path) -> Result<(), Error> {
        if is_blocks(path) || self.is_log(path) || !manifest::is_one(path, self.options) {
            self.add(path);
            return Ok(());
        }
        let folder = folder_of(path);
        for mut source in manifest::read(path, self.options)?.included {
            source.name = self.name(&source.path);
            for (name, cell) in &mut source.columns {
                if PRESSURE_COLUMNS.contains(&name.as_str()) && !cell.is_empty() {
                    *cell = folder.join(normal_name(cell)).to_string_lossy().into_owned();
                }
            }
            self.sources.push(source);
        }
        Ok(())
    }

    fn add(&mut self, path: &Path) {
        let (name, options) = (self.name(path), self.options.clone());
        self.sources.push(Source { path: path.to_owned(), name, options, columns: Vec::new() });
    }

    fn name(&self, path: &Path) -> String {
        normal_name(&path.strip_prefix(self.root).unwrap_or(path).to_string_lossy())
    }

    fn is_log(&self, path: &Path) -> bool {
        let has_events = |head: &[_]| header_of(head, &["event"]).is_some();
        is_table(path)
            && Table::open(path, self.options, has_events).is_ok_and(|table| match &table {
                Table::Text { head, .. } => has_events(head),
                Table::Parquet(file) => file.names().any(|name| name.eq_ignore_ascii_case("event")),
            })
    }
}

fn is_table(path: &Path) -> bool {
    let name = file_name(path);
    let extension = name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default();
    path.is_file() && table::EXTENSIONS.contains(&extension)
}

/// A file's name in lower case, without its extension.
fn stem(path: &Path) -> String {
    let name = file_name(path);
    let name = name.trim_end_matches(".gz");
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned()
}

/// For each folder, its pressure files by the stem of their log.
type Listings = HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>;

fn pressure_of(source: &Source, listings: &mut Listings) -> Vec<PathBuf> {
    let named: Vec<PathBuf> =
        PRESSURE_COLUMNS.iter().filter_map(|name| source.column(name)).map(PathBuf::from).collect();
    if !named.is_empty() {
        return named;
    }
    let listing = listings.entry(folder_of(&source.path).to_owned()).or_insert_with_key(|folder| {
        let mut by_log: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for file in
            paths::files_in(folder).unwrap_or_default().into_iter().filter(|file| is_table(file))
        {
            let stem = stem(&file);
            let shorter = std::iter::successors(Some(stem.as_str()), |stem| {
                let (rest, word) = stem.rsplit_once(['.', '_', '-', ' '])?;
                PRESSURE_WORDS.contains(&word).then_some(rest)
            });
            shorter
                .skip(1)
                .for_each(|log| by_log.entry(log.to_owned()).or_default().push(file.clone()));
        }
        by_log
    });
    listing.get(&stem(&source.path)).cloned().unwrap_or_default()
}
