//! BrainVision: a header (`.vhdr`) that names a data file and a marker file.

mod data;
mod markers;
mod sections;

use std::path::{Path, PathBuf};

use frisson_signal::Recording;

use self::{data::Layout, sections::Sections};
use super::{
    column::{Catalogue, Column},
    companion::Neighbours,
    cut_short, parse_field, stated_rate,
};
use crate::{
    Error, ReadOptions,
    error::{quoted, within},
    format::{Format, Probe},
    names, paths, text,
};

const COMMON: &str = "Common Infos";

pub(super) struct BrainVision;

impl Format for BrainVision {
    fn name(&self) -> &'static str {
        "brainvision"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        // The words between these two vary with the recorder.
        let title = names::key(text::lines(probe.text()).next().unwrap_or_default());
        title.starts_with("brainvision") && title.contains("headerfile")
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let parts = Parts::of(path, &Sections::read(path)?)?;
        Ok([path.to_owned()].into_iter().chain(parts.data).chain(parts.markers).collect())
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let header = Sections::read(path)?;
        let layout = Layout::of(&header)?;
        let interval_us: f64 = required(&header, "SamplingInterval")?;
        let rate = stated_rate(1e6 / interval_us)?;
        let mut columns = columns(&header, options)?;
        let parts = Parts::of(path, &header)?;
        let data = parts.data.ok_or_else(|| {
            let name = quoted(header.get(COMMON, "DataFile").unwrap_or_default());
            Error::invalid(format!("its data file {name} is missing; put it in the same folder"))
        })?;

        let mut recording = Recording::default();
        // The data of an `.ahdr` header has one more channel, which it does not list.
        let listed = columns.len();
        if paths::file_name(path).ends_with(".ahdr") {
            columns.push(Catalogue::new(&ReadOptions::default()).column("", "")?);
        }
        let extent = within(&data, || layout.read(&data, &mut columns))?;
        columns.truncate(listed);
        recording
            .notes
            .extend(extent.is_cut_short.then(|| cut_short(rate.seconds(extent.samples))));
        columns.into_iter().for_each(|column| column.finish(rate, &mut recording));
        match (parts.markers, header.get(COMMON, "MarkerFile")) {
            (Some(file), _) => within(&file, || markers::add(&file, rate, &mut recording))?,
            (None, Some(name)) => recording.notes.push(format!(
                "The marker file {} is missing, so there are no events and no start time.",
                quoted(name)
            )),
            (None, None) => {}
        }
        Ok(recording)
    }
}

fn required<T: std::str::FromStr>(header: &Sections, key: &str) -> Result<T, Error> {
    header.number(COMMON, key)?.ok_or_else(|| Error::damaged(format_args!("it has no {key}")))
}

fn columns(header: &Sections, options: &ReadOptions) -> Result<Vec<Column>, Error> {
    let count: std::num::NonZeroUsize = required(header, "NumberOfChannels")?;
    let mut catalogue = Catalogue::new(options);
    let column = |number: usize| {
        let entry = header.get("Channel Infos", &format!("Ch{number}"));
        let entry = entry.ok_or_else(|| Error::damaged(format_args!("it has no Ch{number}")))?;
        let [name, _reference, resolution, unit] = sections::fields(entry);
        let mut column = catalogue.column(&name, if unit.is_empty() { "µV" } else { &unit })?;
        if !resolution.is_empty() {
            column.gain = parse_field(&resolution, &format!("the resolution of Ch{number}"))?;
        }
        Ok(column)
    };
    (1..=count.get()).map(column).collect()
}

/// The files that go with a header, where they exist.
struct Parts {
    data: Option<PathBuf>,
    markers: Option<PathBuf>,
}

impl Parts {
    fn of(path: &Path, header: &Sections) -> Result<Self, Error> {
        let neighbours = Neighbours::of(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Renaming the three files leaves the old names in the header.
        let find = |key: &str| {
            let Some(name) = header.get(COMMON, key) else { return Ok(None) };
            let extension = name.rsplit('.').next().unwrap_or_default();
            let renamed = neighbours.named(&format!("{stem}.{extension}"));
            match (neighbours.named(&name.replace("$b", &stem)), renamed) {
                (Some(named), Some(renamed)) if named != renamed => Err(Error::ambiguous(format!(
                    "names {} though {} is beside it; correct its {key} line, or move one away",
                    quoted(name),
                    quoted(&format!("{stem}.{extension}"))
                ))),
                (named, renamed) => Ok(named.or(renamed)),
            }
        };
        Ok(Self { data: find("DataFile")?, markers: find("MarkerFile")? })
    }
}
