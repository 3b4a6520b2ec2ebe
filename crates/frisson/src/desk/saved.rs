//! The recorder's default output: a line of JSON for each block.

use std::{collections::BTreeMap, fs, path::Path};

use frisson_desk::{Block, Device, Settings};
use frisson_devices::pressure::Health;
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};

use crate::{Error, formats};

pub(super) const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Saved {
    pub version: u32,
    /// The block's start by the wall clock, in ISO 8601.
    pub time: String,
    pub settings: Settings,
    pub links: BTreeMap<Device, Health>,
    pub block: Block,
}

/// A time to the second, with its offset.
pub(crate) fn iso(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// Reads a file of blocks, which must have been recorded with these settings.
pub(super) fn read(path: &Path, settings: &Settings) -> Result<Vec<Saved>, Error> {
    let text = fs::read_to_string(path).map_err(Error::io(path))?;
    let mut blocks = Vec::new();
    for (line, number) in
        text.split_inclusive('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty())
    {
        let refuse =
            |message: String| formats::Error::invalid(message).in_file(path).at_line(number);
        let saved: Saved = match serde_json::from_str(line) {
            // A power cut can leave half a line at the end.
            Err(cause) if cause.is_eof() && !line.ends_with('\n') => break,
            parsed => parsed.map_err(|cause| {
                refuse(format!("is no block from `frisson desk record` ({cause}); remove the line"))
            })?,
        };
        if saved.version != VERSION {
            return Err(
                refuse(format!("has version {}; use a newer frisson", saved.version)).into()
            );
        }
        if saved.settings != *settings {
            let Settings { sensor, pause_s, response_s, idle_s } = saved.settings;
            return Err(refuse(format!(
                "was recorded with other settings, and blocks cannot be measured again; record, \
                 train and extract alike, here with --sensor {sensor} --pause {pause_s} \
                 --response {response_s} --idle {idle_s}"
            ))
            .into());
        }
        blocks.push(saved);
    }
    Ok(blocks)
}
