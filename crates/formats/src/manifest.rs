//! Manifests: tables that list recordings and say what is known of each.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use frisson_signal::{Rate, parse_time_zone};
use unicode_normalization::UnicodeNormalization;

use crate::{
    Error, Moment, ReadOptions, Sheet, SheetColumn, SheetRow, Source,
    error::quoted,
    format::Probe,
    headings::PARTICIPANT,
    names::alike,
    paths,
    paths::normal_name,
    table::{self, Table, sheet::header_of},
};

/// The columns that mean something, each with its standard name first.
const COLUMNS: &[&[&str]] = &[
    &["recording"],
    PARTICIPANT,
    &["day"],
    &["side"],
    &["condition"],
    &["unit"],
    &["rate", "rate_hz", "sampling_rate", "sampling_rate_hz"],
    &["channel"],
    &["timezone"],
    &["events"],
    &["tags"],
    &["drop_tags"],
    &["include"],
];

/// The recordings of a manifest.
#[derive(Default)]
pub(crate) struct Manifest {
    pub(crate) included: Vec<Source>,
    pub(crate) left_out: Vec<Source>,
}

/// Whether a file is a table with a `recording` column, and no table of signals.
pub(crate) fn is_one(path: &Path, options: &ReadOptions) -> bool {
    about_recordings(path, options).is_some_and(|(table, names)| {
        has_standard_name(path) || !holds_samples(&table, &names, options)
    })
}

/// A manifest too may have columns such as `time` and `level_uS`, but it names a recording once
/// for each channel, and a table of samples names it on row after row.
fn holds_samples(table: &Table, names: &[String], options: &ReadOptions) -> bool {
    let channels = table.first_cells("channel").unwrap_or_default();
    let repeats =
        |row: &usize| names[*row] == names[row - 1] && channels.get(*row) == channels.get(row - 1);
    2 * (1..names.len()).filter(repeats).count() > names.len()
        && table.layout(options).is_ok_and(|layout| {
            layout.has_eda(options) && (layout.time.is_some() || options.rate.is_some())
        })
}

/// Whether a file is a table with a `recording` column.
pub(crate) fn is_about_recordings(path: &Path, options: &ReadOptions) -> bool {
    about_recordings(path, options).is_some()
}

/// A file as a table, with the first cells of its `recording` column.
fn about_recordings(path: &Path, options: &ReadOptions) -> Option<(Table, Vec<String>)> {
    let probe = Probe::of(path).ok()?;
    (probe.extension == "txt" || table::EXTENSIONS.contains(&&*probe.extension)).then_some(())?;
    let table =
        Table::open(path, options, |head| header_of(head, &["recording"]).is_some()).ok()?;
    let names = table.first_cells("recording")?;
    Some((table, names))
}

/// Whether a file has the name by which a folder's own manifest is known.
pub(crate) fn has_standard_name(path: &Path) -> bool {
    paths::file_name(path)
        .strip_prefix("recordings.")
        .is_some_and(|extension| table::EXTENSIONS.contains(&extension))
}

pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Manifest, Error> {
    let sheet = Sheet::read(path, &COLUMNS.concat(), options)?;
    let recording = sheet.require("recording")?;
    let folder = paths::folder_of(path);
    let others = sheet.columns().filter(|(column, _)| *column != recording);
    let others = others.map(|(column, name)| Column::read(&sheet, column, name, folder));
    let others = others.collect::<Result<Vec<Column>, Error>>()?;

    let (mut manifest, mut first_rows) = (Manifest::default(), HashMap::new());
    for (index, row) in sheet.rows().enumerate() {
        let name = normal_name(row.required_text(recording)?);
        let path = locate(folder, &name);
        let mut source = Source { path, name, options: options.clone(), columns: Vec::new() };
        for Column { place, name, cells } in &others {
            set_option(&mut source.options, name, &cells[index], row)
                .map_err(|error| row.locate(error, *place))?;
            source.columns.push((name.clone(), cells[index].clone()));
        }
        let listed = (source.name.clone(), source.options.channel.clone());
        if let Some(first) = first_rows.insert(listed, row) {
            return Err(listed_twice(row, &source.name, first));
        }
        let is_included = is_included(&source).map_err(|why| row.error(why))?;
        if is_included { &mut manifest.included } else { &mut manifest.left_out }.push(source);
    }
    if first_rows.is_empty() {
        return Err(Error::invalid("lists no recordings; add a row for each").in_file(path));
    }
    name_channels_apart(manifest.included.iter_mut().chain(&mut manifest.left_out).collect());
    Ok(manifest)
}

/// A column other than `recording`, under its standard name if it has one.
struct Column {
    place: SheetColumn,
    name: String,
    cells: Vec<String>,
}

impl Column {
    fn read(sheet: &Sheet, place: SheetColumn, name: &str, folder: &Path) -> Result<Self, Error> {
        let known = COLUMNS.iter().find(|names| sheet.any_column(names) == Some(place));
        let name = known.map_or(name, |names| names[0]);
        if ["participant", "condition", "group"].iter().any(|grouping| alike(name, grouping)) {
            sheet.check_spellings(place)?;
        }
        let cells = match known {
            Some(_) => sheet.rows().map(|row| standard_cell(row, place, name, folder)).collect(),
            None => sheet.plain_cells(place),
        };
        Ok(Self { place, name: name.to_owned(), cells })
    }
}

fn is_included(source: &Source) -> Result<bool, String> {
    let cell = source.column("include").unwrap_or("1");
    match cell.to_lowercase().trim_end_matches(".0") {
        "1" | "true" | "yes" => Ok(true),
        "0" | "false" | "no" => Ok(false),
        _ => {
            Err(format!("`include` is {}; write 1, or 0 to leave the recording out", quoted(cell)))
        }
    }
}

/// The path that a cell names. Cells have their accents composed, and a file's name may not.
fn locate(folder: &Path, name: &str) -> PathBuf {
    let decomposed = Some(folder.join(name.nfd().collect::<String>()));
    decomposed.filter(|path| !name.is_ascii() && path.exists()).unwrap_or_else(|| folder.join(name))
}

/// A cell in the one spelling that its column has everywhere else.
fn standard_cell(row: SheetRow, column: SheetColumn, name: &str, folder: &Path) -> String {
    let Some(cell) = row.text(column) else { return String::new() };
    match name {
        "events" => locate(folder, &normal_name(cell)).to_string_lossy().into_owned(),
        "side" => cell.to_lowercase(),
        // A day may also be a name or a number, such as `Monday` or `2`.
        "day" => match row.moment(column) {
            Ok(Some(Moment::Dated(day))) => day.wall_clock().date().to_string(),
            _ => cell.to_owned(),
        },
        _ => cell.to_owned(),
    }
}

fn set_option(
    options: &mut ReadOptions,
    column: &str,
    cell: &str,
    row: SheetRow,
) -> Result<(), Error> {
    match column {
        _ if cell.is_empty() => {}
        "unit" => options.unit = Some(cell.parse()?),
        "channel" => options.channel = Some(cell.to_owned()),
        "timezone" => options.time_zone = Some(parse_time_zone(cell)?),
        "rate" => {
            let number = cell.to_lowercase();
            let hz = row.parse_number(number.trim_end_matches("hz").trim())?;
            options.rate = Some(Rate::new(hz)?);
        }
        _ => {}
    }
    Ok(())
}

fn listed_twice(row: SheetRow, name: &str, first: SheetRow) -> Error {
    row.error(format!(
        "{} is in {} too, and a manifest lists each recording once; remove one row, or give each \
         its own `channel`",
        quoted(name),
        first.place()
    ))
}

/// A file that is listed once for each of its channels is named with the channel.
fn name_channels_apart(mut sources: Vec<&mut Source>) {
    let mut counts = HashMap::new();
    sources.iter().for_each(|source| *counts.entry(source.name.clone()).or_insert(0) += 1);
    for source in sources.iter_mut().filter(|source| counts[&source.name] > 1) {
        if let Some(channel) = &source.options.channel {
            source.name = format!("{} ({channel})", source.name);
        }
    }
}
