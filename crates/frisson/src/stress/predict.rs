//! A saved model's verdict on each block.

use std::{collections::HashMap, path::PathBuf};

use frisson_desk::Block;
use frisson_report::text::counted;
use frisson_stress::{Model, THRESHOLD, Unfit};
use serde_json::json;

use super::trust;
use crate::{
    Error, Results,
    desk::{self, Cutting},
    formats::{self, ReadOptions, Source},
    hash,
    progress::Progress,
    results::{digests, provenance},
};

/// Applies a model to logs, recorded blocks, folders or manifests. Raw logs are cut into blocks of
/// `block_s`, if that is given.
pub fn predict(
    paths: &[PathBuf],
    model: &Model,
    block_s: Option<f64>,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let sources = formats::desk::discover(paths, options)?;
    let cutting = Cutting { settings: *model.extraction(), block_s };
    let loaded = desk::load(&sources, &cutting, model.detail(), progress)?;

    let mut usual: HashMap<&str, Vec<&Block>> = HashMap::new();
    for (source, block, _) in loaded.blocks() {
        let condition = source.column("condition").and_then(|name| name.parse().ok());
        if let Some(person) =
            source.column("participant").filter(|_| model.normalise().draws_on(condition))
        {
            usual.entry(person).or_default().push(block);
        }
    }
    // A block that is its own baseline is all zeros, whatever the person felt.
    usual.retain(|_, blocks| blocks.len() > usize::from(model.normalise().draws_on(None)));
    let baselines: HashMap<_, _> =
        usual.iter().map(|(&person, blocks)| (person, model.baseline(blocks))).collect();
    let judge = |(source, block, _): (&Source, _, _)| {
        model.probability(
            block,
            source.column("participant").and_then(|person| baselines.get(person)),
        )
    };
    let verdicts: Vec<Result<f64, Unfit>> = loaded.blocks().map(judge).collect();

    let probabilities = || verdicts.iter().map(|verdict| verdict.ok());
    let reasons =
        verdicts.iter().map(|verdict| verdict.err().map_or(String::new(), |why| why.to_string()));
    let held_out = model.held_out();
    let table = loaded
        .identified("predictions")
        .flag(
            "stress",
            "1 if the model calls it stressed",
            probabilities().map(|p| Some(p? > THRESHOLD)),
        )
        .number("probability", "How sure it is; for k-NN, the share of votes", probabilities())
        .text("reason", "Why there is no verdict", reasons)
        .number(
            "model_accuracy",
            "The model's accuracy on unseen people",
            verdicts.iter().map(|_| held_out.accuracy),
        )
        .number(
            "model_p_value",
            "Its permutation p-value",
            verdicts.iter().map(|_| held_out.p_value),
        );
    let digest = hash::of_bytes(model.to_json().as_bytes());
    let settings = json!({"cutting": cutting, "model": {"sha256": digest}});
    let judged = probabilities().flatten().count();
    let blocks = counted(verdicts.len(), "block");
    Ok(Results {
        tables: vec![loaded.carried(table)],
        provenance: Some(provenance(settings, &digests(loaded.files)?)),
        findings: vec![format!("{judged} of {blocks} have a verdict."), trust(&held_out)],
        problems: desk::problems(&loaded.failures),
        is_private: true,
        ..Results::default()
    })
}
