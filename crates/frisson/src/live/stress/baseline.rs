//! The person's earlier recordings, for a model that compares them with themselves.

use std::path::PathBuf;

use frisson_desk::Block;
use frisson_stress::{Baseline, Normalise};

use super::{Monitor, unsuited};
use crate::{
    Error,
    desk::{self, Cutting, Recording},
    formats::{self, ReadOptions},
    progress::Silent,
};

impl Monitor {
    pub(super) fn read_baseline(&self, paths: &[PathBuf]) -> Result<Option<Baseline>, Error> {
        let wanted = match (self.model.normalise(), paths) {
            (Normalise::None, []) => return Ok(None),
            (Normalise::None, _) => {
                return Err(unsuited("this model takes no baseline; leave out --baseline"));
            }
            (Normalise::Baseline, _) => "calm work",
            (Normalise::PersonMean, _) => "calm and stressful work, mixed as in its study",
        };
        let advice =
            format!("record {wanted} with `frisson desk record`, and give it as --baseline");
        if paths.is_empty() {
            return Err(unsuited(format!("this model compares you with yourself; {advice}")));
        }
        let blocks = self.read_blocks(paths)?;
        let baseline = self.model.baseline(&Vec::from_iter(&blocks));
        // If none of its own blocks can be judged against it, no other could.
        let why = |block| self.model.probability(block, Some(&baseline)).err();
        match blocks.iter().map(why).collect::<Option<Vec<_>>>() {
            None => Ok(Some(baseline)),
            Some(reasons) => {
                let reason = reasons.first().map_or("it is empty".into(), ToString::to_string);
                Err(unsuited(format!("the baseline cannot be used, since {reason}; {advice}")))
            }
        }
    }

    /// The blocks of some recordings, as long as those that are judged.
    pub(super) fn read_blocks(&self, paths: &[PathBuf]) -> Result<Vec<Block>, Error> {
        let sources = formats::desk::discover(paths, &ReadOptions::default())?;
        let Recording { settings, block_s, .. } = self.recording();
        let cutting = Cutting { settings, block_s: Some(block_s) };
        let mut loaded = desk::load(&sources, &cutting, self.model.detail(), &Silent)?;
        match loaded.failures.pop() {
            Some((_, error)) => Err(error),
            None => Ok(loaded.blocks().map(|(_, block, _)| block.clone()).collect()),
        }
    }
}
