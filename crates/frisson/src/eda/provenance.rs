//! What a study's results were made from.

use std::path::PathBuf;

use frisson_formats::Source;
use frisson_signal::Unit;
use serde_json::{Value, json};

use super::{Finding, Options};
use crate::{artifacts::identity, hash, results};

pub fn of(sources: &[Source], findings: &[Finding], options: &Options) -> Value {
    let Options { method, intervals, .. } = options;
    let inputs = Vec::from_iter(sources.iter().zip(findings).map(input));
    let tables = [intervals.phases.as_ref(), intervals.events.as_ref(), method.labels.file()];
    let table = |path: &PathBuf| json!({"path": path.to_string_lossy(), "sha256": hash::of_file(path).ok()});
    let mut provenance = results::provenance(json!(method.settings), &inputs);
    provenance["intervals"] = json!(intervals);
    provenance["model"] = identity(&method.model);
    provenance["tables"] = Value::from_iter(tables.into_iter().flatten().map(table));
    provenance
}

fn input((source, finding): (&Source, &Finding)) -> Value {
    let digest = finding.as_ref().ok();
    let files = digest.iter().flat_map(|digest| &digest.inputs);
    json!({
        "recording": source.name,
        "rate": source.options.rate,
        "unit": source.options.unit.as_ref().map(Unit::to_string),
        "channel": source.options.channel,
        "start": digest.and_then(|digest| Some(digest.outline.start.as_ref()?.to_string())),
        "files": Vec::from_iter(files.map(|(name, sha256)| json!({"name": name, "sha256": sha256}))),
        "error": finding.as_ref().err(),
    })
}
