//! Finding the recordings that some paths stand for.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Component, Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use crate::{
    Error, ErrorKind, ReadOptions, Source,
    devices::bids,
    error::within,
    format::{self, Probe},
    limits,
    manifest::{self, Manifest},
    paths,
};

/// Marks a folder that holds nothing but frisson's own output.
pub(crate) const OUTPUT_MARK: &str = ".frisson";
/// Lists frisson's own files, as `hash  name` lines, in a folder that may hold the user's too.
const OUTPUT_LIST: &str = ".frisson-files";

/// What a search found.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Discovery {
    /// The recordings, sorted by name. No two have the same name.
    pub sources: Vec<Source>,
    /// What was passed over, and why.
    pub skipped: Vec<(PathBuf, String)>,
}

/// Finds the recordings in files, folders and manifests.
///
/// A file that is named, in a manifest or here, is a source even if it cannot be read: it fails
/// alone, when its turn comes.
pub fn discover(paths: &[PathBuf], options: &ReadOptions) -> Result<Discovery, Error> {
    let mut search =
        Search { options, found: Discovery::default(), seen: HashSet::new(), left_out: Vec::new() };
    for path in paths {
        within(path, || {
            if fs::metadata(path)?.is_dir() {
                search.folder(path, path, 0)
            } else if manifest::is_one(path, options) {
                search.manifest(path, paths::folder_of(path))
            } else {
                search.add(path, paths::folder_of(path));
                Ok(())
            }
        })?;
    }
    let Search { mut found, seen, left_out, .. } = search;
    // A companion file may have been met before the recording that it belongs to.
    found.skipped.retain(|(path, _)| path.is_dir() || !seen.contains(&real(path)));
    found.skipped.splice(0..0, left_out);
    let several = found.sources.len() > 1;
    for source in &mut found.sources {
        source.options.trusts_stated_unit = several && source.column("unit").is_none();
    }
    make_names_unique(&mut found.sources);
    found.sources.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

struct Search<'a> {
    options: &'a ReadOptions,
    found: Discovery,
    /// The real paths of the folders searched, and of the files that belong to a source.
    seen: HashSet<PathBuf>,
    /// What manifests say to leave out.
    left_out: Vec<(PathBuf, String)>,
}

impl Search<'_> {
    fn folder(&mut self, folder: &Path, root: &Path, depth: usize) -> Result<(), Error> {
        limits::check(depth, limits::FOLDER_DEPTH, "levels of folders")?;
        if depth > 0 && folder.join(OUTPUT_MARK).exists() {
            self.skip(folder, "holds frisson's own output");
            return Ok(());
        }
        if self.has_seen(folder) {
            return Ok(());
        }
        let own = fs::read_to_string(folder.join(OUTPUT_LIST)).unwrap_or_default();
        let own = own.lines().filter_map(|line| line.split_once("  "));
        self.seen.extend(own.map(|(_, name)| real(&folder.join(name))));
        let (folders, files): (Vec<_>, Vec<_>) =
            paths::entries_in(folder)?.into_iter().partition(|entry| entry.is_dir());
        if let Some(listing) = files.iter().find(|file| manifest::has_standard_name(file))
            && !self.has_seen(listing)
        {
            self.manifest(listing, root)?;
        }
        if format::of_folder(&files).is_some() {
            self.add(folder, root);
        }
        self.seen.insert(real(folder));
        self.seen.extend(bids::descriptions(&files).map(|file| real(file)));
        self.files(&files, root);
        for inner in folders {
            match self.folder(&inner, root, depth + 1) {
                Err(error) if matches!(error.kind(), ErrorKind::Io(_) | ErrorKind::TooLarge) => {
                    self.skip(&inner, error.message())
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn files(&mut self, files: &[PathBuf], root: &Path) {
        for file in files {
            // Opening a pipe or a device could wait for ever.
            if self.has_seen(file) || file.exists() && !file.is_file() {
                continue;
            }
            let reason = Probe::of(file).ok().and_then(|probe| match format::of_file(&probe) {
                Some(format) => format.reason_to_skip(&probe, self.options),
                None => Some(format::UNKNOWN),
            });
            match reason {
                Some(reason) => self.skip(file, reason),
                None => self.add(file, root),
            }
        }
    }

    fn manifest(&mut self, path: &Path, root: &Path) -> Result<(), Error> {
        self.seen.insert(real(path));
        let inside = paths::folder_of(path).strip_prefix(root).unwrap_or(Path::new(""));
        let Manifest { included, left_out } = manifest::read(path, self.options)?;
        for source in left_out {
            self.mark_seen(&source);
            self.left_out
                .push((source.path, "has 0 in its manifest's `include` column".to_owned()));
        }
        for mut source in included {
            if !inside.as_os_str().is_empty() {
                source.name = format!("{}/{}", last_parts(inside, usize::MAX), source.name);
            }
            self.claim(source);
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, root: &Path) {
        if self.has_seen(path) {
            return;
        }
        let name = match path.strip_prefix(root) {
            Ok(inside) if !inside.as_os_str().is_empty() => last_parts(inside, usize::MAX),
            _ => last_parts(&real(path), 1),
        };
        let options = self.options.clone();
        let participant =
            bids::subject(path).map(|subject| ("participant".to_owned(), subject.to_owned()));
        self.claim(Source {
            path: path.to_owned(),
            name,
            options,
            columns: participant.into_iter().collect(),
        });
    }

    fn claim(&mut self, source: Source) {
        self.mark_seen(&source);
        self.found.sources.push(source);
    }

    fn mark_seen(&mut self, source: &Source) {
        let files = source.files().unwrap_or_default();
        self.seen.extend(files.iter().chain([&source.path]).map(|file| real(file)));
    }

    fn has_seen(&self, path: &Path) -> bool {
        self.seen.contains(&real(path))
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.found.skipped.push((path.to_owned(), reason.to_owned()));
    }
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The last parts of a path, with `/` between them.
fn last_parts(path: &Path, count: usize) -> String {
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
    // Names are matched with the cells of tables, whose accents are composed.
    parts[parts.len().saturating_sub(count)..].join("/").nfc().collect()
}

/// Lengthens the names that clash by the folders above them, and numbers any that still do.
fn make_names_unique(sources: &mut [Source]) {
    let mut by_name: HashMap<String, Vec<&mut Source>> = HashMap::new();
    for source in sources.iter_mut() {
        by_name.entry(source.name.clone()).or_default().push(source);
    }
    for (name, clashing) in by_name.into_iter().filter(|(_, group)| group.len() > 1) {
        let paths: Vec<PathBuf> = clashing.iter().map(|source| real(&source.path)).collect();
        let tells_apart = |count: &usize| {
            paths.iter().map(|path| last_parts(path, *count)).collect::<HashSet<_>>().len()
                == paths.len()
        };
        if let Some(count) = (name.split('/').count() + 1..limits::FOLDER_DEPTH).find(tells_apart) {
            for (source, path) in clashing.into_iter().zip(&paths) {
                source.name = last_parts(path, count);
            }
        }
    }
    let mut taken = HashSet::new();
    for source in sources {
        let (name, mut number) = (source.name.clone(), 1);
        while !taken.insert(source.name.clone()) {
            number += 1;
            source.name = format!("{name} ({number})");
        }
    }
}
