use std::path::Path;

use frisson_desk::{Block, Extractor, Log};

use super::{Monitor, Schedule};
use crate::{
    Error,
    formats::{self, ReadOptions},
};

/// A recording to play to a [`Monitor`].
#[derive(Debug)]
pub struct Replay(Contents);

#[derive(Debug)]
enum Contents {
    Log(Log),
    /// The recorder's own blocks, which cannot be cut again.
    Blocks(Vec<Block>),
}

impl Replay {
    /// Reads a desk log with its pressure files, or a file of recorded blocks, whose length the
    /// monitor then takes on.
    pub fn open(path: &Path, monitor: &mut Monitor) -> Result<Self, Error> {
        let paths = [path.to_owned()];
        Ok(Self(match &formats::desk::discover(&paths, &ReadOptions::default())?[..] {
            [only] if only.is_blocks() => {
                let blocks = monitor.read_blocks(&paths)?;
                if let Some(length_s) = blocks.first().map(|it| it.end_s - it.start_s) {
                    monitor.schedule = Schedule::new(length_s, length_s);
                }
                Contents::Blocks(blocks)
            }
            [only] => Contents::Log(only.read()?),
            several => {
                let message = format!("holds {} recordings; name one to replay", several.len());
                return Err(formats::Error::ambiguous(message).in_file(path).into());
            }
        }))
    }

    /// The block at each of the monitor's steps, with how far into the recording it ends.
    pub fn blocks(&self, monitor: &Monitor) -> impl Iterator<Item = (Block, f64)> + use<'_> {
        let (schedule, detail) = (&monitor.schedule, monitor.model.detail());
        let blocks: Box<dyn Iterator<Item = Block>> = match &self.0 {
            Contents::Blocks(blocks) => Box::new(blocks.iter().cloned()),
            Contents::Log(log) => {
                let extractor = Extractor::new(log, monitor.model.extraction());
                let spans = log.windows(schedule.block_s, schedule.step_s);
                Box::new(spans.map(move |span_s| extractor.block(span_s, detail)))
            }
        };
        let mut first_s = None;
        blocks.map(move |block| {
            let elapsed_s = block.end_s - *first_s.get_or_insert(block.start_s);
            (block, elapsed_s)
        })
    }
}
