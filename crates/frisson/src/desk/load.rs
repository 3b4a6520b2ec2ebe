//! From raw logs and recorded blocks to blocks.

use std::path::PathBuf;

use frisson_desk::{Block, Detail, Extractor, OutOfRange, Settings};
use serde::{Deserialize, Serialize};

use super::saved;
use crate::{
    Error, batch,
    formats::{Source, desk::DeskSource},
    progress::Progress,
};

/// How raw logs become blocks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cutting {
    /// How features are measured.
    pub settings: Settings,
    /// The length of a block. With none, a log is one block.
    pub block_s: Option<f64>,
}

/// One recording's blocks.
#[derive(Debug, Clone, PartialEq)]
pub struct Recorded {
    /// Where they come from.
    pub source: Source,
    /// Each block, and its start by the wall clock if that is known.
    pub blocks: Vec<(Block, Option<String>)>,
}

/// What could be read, and what could not.
#[derive(Debug, Default)]
pub struct Loaded {
    /// The recordings that were read.
    pub recordings: Vec<Recorded>,
    /// Their files.
    pub files: Vec<PathBuf>,
    /// The name of each of the others, and what is wrong with it.
    pub failures: Vec<(String, Error)>,
}

/// Reads each source, and sums up raw logs in this detail.
pub fn load(
    sources: &[DeskSource],
    cutting: &Cutting,
    detail: Detail,
    progress: &dyn Progress,
) -> Result<Loaded, Error> {
    cutting.settings.check()?;
    if let Some(block_s) = cutting.block_s {
        OutOfRange::check("the block length in seconds", block_s, 5.0..=86_400.0)?;
    }
    let name = |index: usize| sources[index].source.name.as_str();
    let read = |index: usize| blocks(&sources[index], cutting, detail);
    let mut loaded = Loaded::default();
    for (desk, outcome) in sources.iter().zip(batch::map(sources.len(), progress, name, read)?) {
        match outcome {
            Ok(blocks) => {
                loaded.recordings.push(Recorded { source: desk.source.clone(), blocks });
                loaded.files.extend([&desk.source.path].into_iter().chain(&desk.pressure).cloned());
            }
            Err(error) => loaded.failures.push((desk.source.name.clone(), error)),
        }
    }
    if loaded.recordings.is_empty() && !loaded.failures.is_empty() {
        return Err(loaded.failures.remove(0).1);
    }
    Ok(loaded)
}

/// What is wrong with each recording that could not be read.
pub(crate) fn problems(failures: &[(String, Error)]) -> Vec<String> {
    failures.iter().map(|(_, error)| error.to_string()).collect()
}

fn blocks(
    desk: &DeskSource,
    cutting: &Cutting,
    detail: Detail,
) -> Result<Vec<(Block, Option<String>)>, Error> {
    if desk.is_blocks() {
        let saved = saved::read(&desk.source.path, &cutting.settings)?;
        return Ok(saved.into_iter().map(|saved| (saved.block, Some(saved.time))).collect());
    }
    let blocks = Extractor::new(&desk.read()?, &cutting.settings).blocks(cutting.block_s, detail);
    Ok(blocks.into_iter().map(|block| (block, None)).collect())
}

impl Loaded {
    /// Every block, with its recording and its start by the wall clock.
    pub fn blocks(&self) -> impl Iterator<Item = (&Source, &Block, Option<&str>)> + Clone {
        self.recordings.iter().flat_map(|Recorded { source, blocks }| {
            blocks.iter().map(move |(block, time)| (source, block, time.as_deref()))
        })
    }
}
