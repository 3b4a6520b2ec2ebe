//! How artifacts, movement and temperature change the usual measures (Gashi et al. 2020, §7).

mod measures;
mod tables;

use std::path::Path;

use frisson_eda::{
    Artifacts, Recipe, Settings, analyze,
    artifacts::{Model, Truth},
    quality::Period,
};
use frisson_formats::ReadOptions;
use frisson_report::text;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::{measures::Measured, tables::Impact};
use super::{
    Labels, find_sources, identity,
    study::{digests, read_each},
};
use crate::{Error, Results, progress::Progress, results::provenance};

/// How artifacts are found, and measures taken.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImpactSettings {
    /// This project's defaults, or the method as published.
    pub recipe: Recipe,
    /// How votes settle a window.
    pub truth: Truth,
    /// The detector for the windows that no label settles, if not the recipe's own.
    #[serde(skip)]
    pub model: Option<Model>,
}

/// Measures each period that was mostly worn, with its artifacts and without, and gives the tables
/// `impact`, `correlation` and `periods`. With labels, only the recordings that have some count.
pub fn impact(
    recordings: &Path,
    label_table: Option<&Path>,
    chosen: &ImpactSettings,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let settings = &Settings { artifacts: Artifacts::Exclude, ..Settings::of(chosen.recipe) };
    let model = chosen.model.as_ref().unwrap_or_else(|| Model::for_recipe(chosen.recipe));
    let found = find_sources(recordings, options)?;
    let labels =
        label_table.map(|path| Labels::read(path, options)?.matched(&found)).transpose()?;
    let (sources, judges) = match &labels {
        Some(labels) => (labels.labelled(&found), "the labels, or else the model"),
        None => (found.iter().collect(), "the model"),
    };
    let labels = labels.unwrap_or_default();
    let measured = read_each(&sources, &labels, progress, |recording, signal, votes| {
        let removed = analyze(recording, signal, settings, model, &votes.settle(chosen.truth))?;
        let all_clean = vec![Some(false); removed.windows.len()];
        let kept = analyze(recording, signal, settings, model, &all_clean)?;
        let is_whole = |period: &&Period| {
            period.quality.is_some() && 2.0 * period.seconds.worn() >= settings.period_s
        };
        let whole = removed.periods.iter().filter(is_whole);
        Ok(Vec::from_iter(whole.map(|period| Measured::new(period, &kept, &removed))))
    })?;
    let names =
        sources.iter().zip(&measured).flat_map(|(it, own)| vec![it.name.clone(); own.len()]);
    let impact = Impact { recordings: names.collect(), periods: measured.concat() };
    if impact.periods.is_empty() {
        return Err(Error::Evaluation(format!(
            "no recording has a {} s period that is mostly worn and has verdicts, so there is \
             nothing to compare; `frisson eda` shows why",
            settings.period_s
        )));
    }
    let (differences, inputs) = (impact.differences(), digests(sources, labels.file())?);
    Ok(Results {
        findings: vec![text::table(&differences)],
        report: Some(impact.report(&format!("{judges} {}", model.name()))),
        tables: vec![differences, impact.correlation(), impact.periods()],
        provenance: Some(provenance(json!({"impact": chosen, "model": identity(model)}), &inputs)),
        ..Results::default()
    })
}
