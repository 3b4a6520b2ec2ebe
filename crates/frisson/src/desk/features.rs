//! Blocks as a table.

use std::path::PathBuf;

use frisson_desk::{Block, Feature};
use frisson_report::text::counted;
use frisson_table::Table;
use serde_json::json;

use super::{Cutting, Detail, Loaded, load, problems};
use crate::{
    Error, Results,
    eda::columns,
    formats::{self, ReadOptions, Source},
    progress::Progress,
    results::{digests, provenance},
};

impl Loaded {
    /// A row for each block, saying whose it is and when.
    pub(crate) fn identified(&self, name: &'static str) -> Table {
        let text = |cell: Option<&str>| cell.unwrap_or_default().to_owned();
        let sources = || self.blocks().map(|(source, ..)| source);
        let table = Table::new(name, "A block of keyboard and mouse use")
            .text("recording", "Its file", sources().map(|source| source.name.clone()))
            .text(
                "participant",
                "From the manifest",
                sources().map(|source| text(source.column("participant"))),
            );
        columns::spans(table, self.blocks().map(|(_, block, _)| block.start_s..block.end_s)).text(
            "time",
            "Its start by the clock, in ISO 8601, where known",
            self.blocks().map(|(.., time)| text(time)),
        )
    }

    /// Adds the manifest's other columns.
    pub(crate) fn carried(&self, table: Table) -> Table {
        let all: Vec<Source> = self.recordings.iter().map(|one| one.source.clone()).collect();
        columns::carried(
            table,
            &all,
            &self.blocks().map(|(source, ..)| vec![source]).collect::<Vec<_>>(),
        )
    }
}

/// Reads logs, recorded blocks, folders or manifests, and gives the table `features`.
pub fn features(
    paths: &[PathBuf],
    cutting: &Cutting,
    detail: Detail,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let loaded = load(&formats::desk::discover(paths, options)?, cutting, detail, progress)?;
    let table = table(&loaded);
    Ok(Results {
        findings: vec![format!("Measured {}.", counted(table.rows(), "block"))],
        tables: vec![table],
        provenance: Some(provenance(
            json!({"cutting": cutting, "detail": detail}),
            &digests(loaded.files)?,
        )),
        problems: problems(&loaded.failures),
        is_private: true,
        ..Results::default()
    })
}

/// A row for each block and a column for each value. Features that no block has are left out.
fn table(loaded: &Loaded) -> Table {
    let blocks: Vec<&Block> = loaded.blocks().map(|(_, block, _)| block).collect();
    let each = || blocks.iter();
    let mut table = loaded
        .carried(loaded.identified("features"))
        .count(
            "keystrokes",
            "Letters typed, after exclusions",
            each().map(|block| block.keystrokes),
        )
        .count(
            "mouse_events",
            "Moves and clicks, after exclusions",
            each().map(|block| block.mouse_events),
        )
        .number("paused_s", "Time paused", each().map(|block| block.paused_s))
        .number(
            "keyboard_gap_s",
            "Time with the keyboard's sensors lost",
            each().map(|block| block.keyboard_gap_s),
        )
        .number(
            "mouse_gap_s",
            "Time with the mouse's sensors lost",
            each().map(|block| block.mouse_gap_s),
        );

    let is_measured = |feature: &&Feature| each().any(|block| block.features.contains_key(feature));
    let measured: Vec<Feature> = Feature::ALL.iter().filter(is_measured).copied().collect();
    for feature in &measured {
        let overall = each().map(|block| block.features.get(feature).map(|means| means.overall));
        table =
            table.number(format!("{feature}_{}", feature.unit()), feature.description(), overall);
    }
    for feature in &measured {
        for letters in feature.letters() {
            let means =
                each().map(|block| block.features.get(feature)?.by_letters.get(&letters).copied());
            let (name, unit, meaning) =
                (feature.to_string(), feature.unit(), feature.description());
            table = table.number(
                format!("{name}_{letters}_{unit}"),
                format!("{meaning}, for `{letters}`"),
                means,
            );
        }
    }
    table
}
