//! Unisens, which movisens devices use: `unisens.xml`, and beside it a file for each entry.

mod entry;

use std::path::{Path, PathBuf};

use frisson_signal::Recording;
use roxmltree::Node;

use self::entry::Entry;
use super::{column::Catalogue, companion::Neighbours, xml};
use crate::{
    Error, ReadOptions,
    error::within,
    format::{Format, Probe},
    paths::{self, file_name},
    table::moment::Moment,
    text,
};

const HEADER: &str = "unisens.xml";

pub(super) struct Unisens;

impl Format for Unisens {
    fn name(&self) -> &'static str {
        "unisens"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.text().trim_start().starts_with('<')
            && ["<unisens", ":unisens "].iter().any(|root| probe.text().contains(root))
    }

    fn claims_folder(&self, files: &[PathBuf]) -> bool {
        files.iter().any(|file| file_name(file) == HEADER)
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        with_entries(path, |header, _, entries| {
            let files = entries.into_iter().filter_map(|entry| entry.file);
            Ok([header.to_owned()].into_iter().chain(files).collect())
        })
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        with_entries(path, |_, root, entries| {
            let start = root.attribute("timestampStart");
            let start = start.and_then(|start| Moment::parse_dated(start, None).ok());
            let mut recording = Recording { start, ..Recording::default() };
            let mut catalogue = Catalogue::new(options);
            let of_kind = |kind| entries.iter().filter(move |entry| entry.is(kind));
            of_kind("signalEntry")
                .try_for_each(|entry| entry.add_signals(&mut catalogue, &mut recording))?;
            of_kind("valuesEntry")
                .try_for_each(|entry| entry.add_values(&mut catalogue, &mut recording))?;
            of_kind("eventEntry").try_for_each(|entry| entry.add_events(&mut recording))?;
            Ok(recording)
        })
    }
}

/// Parses the header of a file or folder, and hands on its path, its root and its entries.
fn with_entries<T>(
    path: &Path,
    step: impl FnOnce(&Path, Node, Vec<Entry>) -> Result<T, Error>,
) -> Result<T, Error> {
    let inside = if path.is_dir() { paths::files_in(path)? } else { Vec::new() };
    let header = inside.iter().find(|file| file_name(file) == HEADER).map_or(path, |file| file);
    within(header, || {
        let (text, neighbours) = (text::read_small(header)?, Neighbours::of(header)?);
        let document = xml::parse(&text)?;
        let root = document.root_element();
        let entry = |node| Some(Entry::new(node, Node::attribute(&node, "id")?, &neighbours));
        step(header, root, root.children().filter_map(entry).collect())
    })
}
