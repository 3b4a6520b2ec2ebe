//! The column dictionary, made by the code that makes the tables.

use frisson_eda::{Settings, analyze, artifacts::Model, simulate};
use frisson_table::Table;
use strum::VariantArray;

use super::{
    Overview,
    columns::MEASURES,
    intervals::{IntervalOptions, Plan, Scheme, Transform},
    tables,
};
use crate::Error;

/// A row for each column of each table that `frisson eda` can write.
///
/// The changes and transforms of `level_uS` stand for those of every measure that has them.
pub fn dictionary() -> Result<Table, Error> {
    let settings = Settings::default();
    let recording = simulate::simulate(&simulate::Plan::default())?.recording;
    let analysis =
        analyze(&recording, &recording.channels[0].signal, &settings, Model::built_in(), &[])?;
    let options = IntervalOptions {
        baseline: Some(String::new()),
        transforms: Transform::VARIANTS.to_vec(),
        ..IntervalOptions::default()
    };
    let scheme = Scheme::new(&options, &[], &Default::default())?;
    let overview = Overview::new(&[], &[], &[], &scheme, Plan::default(), &settings);
    let of_recording = [
        tables::windows(&analysis.windows, None),
        tables::quality(&analysis.periods, analysis.start.as_ref()),
        tables::responses(&analysis),
        tables::signal(&analysis),
        tables::features(&analysis.eda)?,
    ];
    let is_another_derived = |name: &str| {
        MEASURES[1..].iter().any(|measure| {
            name.strip_prefix(measure.name).is_some_and(|rest| rest.starts_with('_'))
        })
    };
    let entries: Vec<_> = (overview.tables().into_iter().chain(&of_recording))
        .flat_map(|table| table.columns().iter().map(move |column| (table, column)))
        .filter(|(_, column)| !is_another_derived(&column.name))
        .collect();
    Ok(Table::new("columns", "A column of an output table")
        .text("table", "The table", entries.iter().map(|(table, _)| table.name))
        .text("row", "What one of its rows stands for", entries.iter().map(|(table, _)| table.row))
        .text("column", "The column", entries.iter().map(|(_, column)| column.name.clone()))
        .text(
            "meaning",
            "What it holds",
            entries.iter().map(|(_, column)| column.description.clone()),
        ))
}
