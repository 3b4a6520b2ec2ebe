//! Tables from no device in particular.

use std::path::Path;

use frisson_signal::{ChannelKind, Recording, Unit};

use crate::{
    Error, ReadOptions,
    error::quoted,
    format::{Format, Probe, UNKNOWN},
    manifest, names,
    table::{self, Table, layout::Role, signals},
};

/// Extensions of files that may be tables, and are as often something else.
const DOUBTFUL: &[&str] = &["txt", "dat", "tab"];

pub(super) struct Plain;

impl Format for Plain {
    fn name(&self) -> &'static str {
        "table"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.is_text()
            || probe.bytes.starts_with(table::parquet_file::MAGIC)
            || table::EXTENSIONS.contains(&&*probe.extension)
    }

    fn reason_to_skip(&self, probe: &Probe, options: &ReadOptions) -> Option<&'static str> {
        let is_table = table::EXTENSIONS.contains(&&*probe.extension);
        if !is_table && !DOUBTFUL.contains(&&*probe.extension) {
            return Some(UNKNOWN);
        }
        if manifest::is_about_recordings(probe.path, options) {
            return Some("is a table about recordings, not one itself");
        }
        // A table that is empty or damaged may be a failed export, which should be reported.
        let is_recording = Table::of_signals(probe.path, options).map_or(is_table, |table| {
            match table.layout(options) {
                Ok(layout) => layout.has_eda(options),
                Err(_) => is_table && !is_about_something_else(&table),
            }
        });
        (!is_recording).then_some("has no column that is named as skin conductance")
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let table = Table::of_signals(path, options)?;
        let mut layout = table.layout(options)?;
        let mut notes = Vec::new();
        if let (Some(only), Some(_), None) =
            (layout.only_channel(), &options.unit, &options.channel)
        {
            only.role = Role::Channel(ChannelKind::Eda);
            notes.push(format!(
                "{}, the only signal, is taken as skin conductance.",
                quoted(&only.name)
            ));
        }
        let mut recording = signals::read(table, &layout, options)?;
        recording.notes.extend(notes);
        Ok(recording)
    }
}

/// Whether a table of words has several columns, and no sign of skin conductance or of damage.
fn is_about_something_else(table: &Table) -> bool {
    let is_suspect = |cell: &str| {
        cell.contains(char::is_control) || names::kind_of(cell, &Unit::Unknown) == ChannelKind::Eda
    };
    let top = || table.head().iter().take(3);
    top().any(|row| row.width() > 1) && !top().any(|row| row.cells().any(is_suspect))
}
