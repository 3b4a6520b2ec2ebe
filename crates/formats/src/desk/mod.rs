//! Desk logs: key and mouse events, with pressure readings in files beside them.

mod events;
mod find;
mod pressure;

use std::path::PathBuf;

pub use find::discover;
use frisson_desk::Log;

use crate::{Error, Source, error::within};

/// How the name of a file of the recorder's blocks ends.
pub const BLOCKS_SUFFIX: &str = ".blocks.jsonl";

/// A desk log or a file of blocks, yet to be read.
#[derive(Debug, Clone, PartialEq)]
pub struct DeskSource {
    /// The file, its name, and what a manifest says of it.
    pub source: Source,
    /// The files of pressure readings that go with it.
    pub pressure: Vec<PathBuf>,
}

impl DeskSource {
    /// Whether it holds the recorder's blocks, and not events.
    pub fn is_blocks(&self) -> bool {
        is_blocks(&self.source.path)
    }

    /// Reads the events and the pressure readings.
    pub fn read(&self) -> Result<Log, Error> {
        let Source { path, options, .. } = &self.source;
        let mut log = events::read(path, options)?;
        for path in &self.pressure {
            within(path, || pressure::add(&mut log, path, options))?;
        }
        Ok(log)
    }
}

fn is_blocks(path: &std::path::Path) -> bool {
    crate::paths::file_name(path).ends_with(".jsonl")
}

/// Rows may be a little out of order, as when two sources are merged. A longer step back means
/// another clock, and sorting would then shuffle two sessions together.
const LONGEST_STEP_BACK_S: f64 = 5.0;

fn step_back(from_s: f64, to_s: f64) -> Option<String> {
    (from_s - to_s > LONGEST_STEP_BACK_S).then(|| {
        format!(
            "`time_s` goes back from {from_s} to {to_s}; sort the rows by time, or give each \
             session a file of its own"
        )
    })
}
