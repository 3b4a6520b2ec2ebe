//! What the evaluations of artifact, relevance and stress models have in common.

use std::collections::HashMap;

use frisson_learn::metrics::{Metric, Scores};
use frisson_table::Table;
use strum::VariantArray;

/// The column that evaluations hold out by, unless told otherwise.
pub const PARTICIPANT: &str = "participant";

/// Starts a `scores` table: a row for each model, pooled over its held-out predictions.
pub(crate) fn pooled(models: impl IntoIterator<Item = (String, Scores)>) -> Table {
    let (names, scores): (Vec<_>, Vec<_>) = models.into_iter().unzip();
    let table = Table::new("scores", "A model, pooled over its held-out predictions");
    with_metrics(table.text("model", "The model", names), "", |metric| {
        scores.iter().map(|scores| scores.get(metric)).collect()
    })
}

/// Starts a `folds` table from each model's name, each held-out group's, and its scores there.
pub(crate) fn by_fold<'a>(rows: impl Iterator<Item = (String, &'a str, Scores)> + Clone) -> Table {
    let table = Table::new("folds", "A model on one held-out group")
        .text("model", "The model", rows.clone().map(|(model, ..)| model))
        .text("fold", "The group held out", rows.clone().map(|(_, fold, _)| fold.to_owned()));
    with_metrics(table, "", |metric| {
        rows.clone().map(|(.., scores)| in_fold(&scores, metric)).collect()
    })
}

/// Adds a column for each metric.
pub(crate) fn with_metrics(
    table: Table,
    prefix: &str,
    cells: impl Fn(Metric) -> Vec<Option<f64>>,
) -> Table {
    Metric::VARIANTS.iter().fold(table, |table, &metric| {
        table.number(format!("{prefix}{metric}"), meaning(metric), cells(metric))
    })
}

/// In a fold of one class, precision is 0 or 1 however good the model is; it has none there.
pub(crate) fn in_fold(scores: &Scores, metric: Metric) -> Option<f64> {
    let is_fair =
        scores.confusion.has_both_classes() || matches!(metric, Metric::Accuracy | Metric::Recall);
    scores.get(metric).filter(|_| is_fair)
}

pub(crate) fn meaning(metric: Metric) -> &'static str {
    match metric {
        Metric::Accuracy => "The share of calls that are right",
        Metric::Precision => "The share of positive calls that are right",
        Metric::Recall => "The share of the positive class that is found",
        Metric::F1 => "The harmonic mean of precision and recall",
        Metric::Kappa => "Cohen's κ between the calls and the truth",
        Metric::Auc => "The area under the ROC curve; empty for a model with no probabilities",
    }
}

/// A caveat, if anyone is in more than one fold. Each place is a participant and a fold of theirs.
pub(crate) fn shared_people<'a>(
    by: &str,
    places: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Option<String> {
    let mut first_folds = HashMap::new();
    let is_another = |(person, fold)| *first_folds.entry(person).or_insert(fold) != fold;
    places.into_iter().any(is_another).then(|| {
        format!(
            "Folds are by `{by}`, and some people are in both training and test, so their scores \
             may be higher than new people's."
        )
    })
}
