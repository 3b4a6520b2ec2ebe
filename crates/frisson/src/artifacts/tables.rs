//! An evaluation's tables.

use frisson_eda::grid::WINDOW_S;
use frisson_learn::{
    Classifier,
    metrics::{Metric, Scores},
    stats::{Test, paired_t},
};
use frisson_report::text;
use frisson_signal::stats;
use frisson_table::Table;
use strum::VariantArray;

use super::{Evaluation, Outcome, predictions::Prediction};
use crate::{
    Error, Results,
    results::provenance,
    scores::{self, in_fold, meaning, with_metrics},
};

const MODEL: &str = "The classifier, rule set or model file";

impl Evaluation<'_> {
    /// The report, with the tables `scores`, `fold_means`, `folds`, `tests`, `importance` and
    /// `predictions`.
    pub fn results(&self) -> Result<Results, Error> {
        let scores = self.scores();
        Ok(Results {
            findings: vec![text::table(&scores)],
            notes: self.caveats(),
            tables: vec![
                scores,
                self.fold_means(),
                self.fold_scores(),
                self.tests(),
                self.importance(),
                self.predictions(),
            ],
            report: Some(self.report()),
            provenance: Some(provenance(self.settings.clone(), &self.study.digests()?)),
            ..Results::default()
        })
    }

    /// Each detector's scores, pooled over its held-out predictions.
    pub fn scores(&self) -> Table {
        let pooled: Vec<Scores> =
            self.outcomes.iter().map(|outcome| self.pooled(outcome)).collect();
        let guesses = self.outcomes.iter().find(|one| one.name == Classifier::Uniform.to_string());
        let p_value = |outcome| {
            let (ours, theirs) = (self.by_fold(outcome), self.by_fold(guesses?));
            Some(paired_t(paired(&ours, &theirs, Metric::Kappa))?.p_value)
        };
        let names = self.outcomes.iter().map(|outcome| outcome.name.clone());
        let table = scores::pooled(names.zip(pooled.iter().copied())).number(
            "p_value",
            "Paired t-test of the folds' κ against that of guessing",
            self.outcomes.iter().map(p_value),
        );
        with_counts(table, pooled.iter()).flag(
            "saw_recordings",
            "1 if it had learned from some of these recordings, so that its scores are too high",
            self.outcomes.iter().map(|outcome| outcome.saw_recordings),
        )
    }

    /// The mean and standard deviation of each score over the folds, as the paper reports them.
    pub(super) fn fold_means(&self) -> Table {
        let mut rows = Vec::new();
        for outcome in &self.outcomes {
            rows.push((outcome, "held_out", self.by_fold(outcome)));
            let validation: Vec<Scores> = outcome.validation.iter().flatten().copied().collect();
            rows.extend((!validation.is_empty()).then_some((outcome, "validation", validation)));
        }
        let mut table = Table::new("fold_means", "A detector's scores, averaged over the folds")
            .text("model", MODEL, rows.iter().map(|(outcome, ..)| outcome.name.clone()))
            .text(
                "part",
                "held_out, or validation for the 20% of training rows that the paper sets aside",
                rows.iter().map(|&(_, part, _)| part),
            )
            .count(
                "folds_with_both_classes",
                "The folds behind precision, F1, κ and AUC",
                rows.iter().map(|(.., folds)| {
                    folds.iter().filter(|one| one.confusion.has_both_classes()).count()
                }),
            );
        for &metric in Metric::VARIANTS {
            let values = rows
                .iter()
                .map(|(.., folds)| folds.iter().filter_map(move |scores| in_fold(scores, metric)));
            let deviations = values.clone().map(stats::standard_deviation);
            table =
                table.number(metric.to_string(), meaning(metric), values.map(stats::mean)).number(
                    format!("{metric}_sd"),
                    "Its standard deviation over the folds",
                    deviations,
                );
        }
        table
    }

    /// Each detector's scores in each fold.
    pub(super) fn fold_scores(&self) -> Table {
        let mut rows = Vec::new();
        for outcome in &self.outcomes {
            let folds = self.folds.iter().zip(self.by_fold(outcome)).zip(&outcome.validation);
            rows.extend(
                folds.map(|((fold, scores), validation)| (outcome, fold, scores, validation)),
            );
        }
        let scores = || rows.iter().map(|(_, _, scores, _)| scores);
        let named = rows
            .iter()
            .map(|(outcome, fold, scores, _)| (outcome.name.clone(), fold.name(), *scores));
        let table = with_counts(scores::by_fold(named), scores()).text(
            "classes",
            "both, only_clean, only_artifact or none",
            scores().map(classes),
        );
        if rows.iter().all(|(.., validation)| validation.is_none()) {
            return table;
        }
        with_metrics(table, "validation_", |metric| {
            rows.iter().map(|(.., validation)| in_fold(validation.as_ref()?, metric)).collect()
        })
    }

    /// Paired t-tests over the folds, between every two detectors and for every score.
    pub(super) fn tests(&self) -> Table {
        struct Row<'a> {
            names: [&'a str; 2],
            metric: Metric,
            pairs: Vec<(f64, f64)>,
            test: Option<Test>,
        }
        let folds: Vec<_> =
            self.outcomes.iter().map(|one| (&one.name, self.by_fold(one))).collect();
        let mut rows = Vec::new();
        for (index, (name, ours)) in folds.iter().enumerate() {
            for (against, theirs) in &folds[index + 1..] {
                rows.extend(Metric::VARIANTS.iter().map(|&metric| {
                    let pairs = paired(ours, theirs, metric);
                    Row { names: [name, against], metric, test: paired_t(pairs.clone()), pairs }
                }));
            }
        }
        let difference =
            |row: &Row| stats::mean(row.pairs.iter().map(|(ours, theirs)| ours - theirs));
        Table::new("tests", "A paired t-test over the folds, two-sided and uncorrected")
            .text("model", MODEL, rows.iter().map(|row| row.names[0].to_owned()))
            .text("against", "The other detector", rows.iter().map(|row| row.names[1].to_owned()))
            .text("metric", "The score compared", rows.iter().map(|row| row.metric.to_string()))
            .count("folds", "The folds where both have it", rows.iter().map(|row| row.pairs.len()))
            .number("difference", "The mean of model minus against", rows.iter().map(difference))
            .number("t", "Student's t", rows.iter().map(|row| Some(row.test?.statistic)))
            .number("p_value", "Its p-value", rows.iter().map(|row| Some(row.test?.p_value)))
    }

    /// How much each feature counts for the first detector.
    fn importance(&self) -> Table {
        let ranked = self.outcomes[0].importance.iter();
        Table::new("importance", "A feature of the first detector")
            .text("feature", "Its name", ranked.clone().map(|&(name, _)| name))
            .number(
                "importance",
                "For trees its share of their gain, otherwise the held-out AUC lost by shuffling it",
                ranked.map(|&(_, importance)| importance),
            )
    }

    /// Each detector's verdict on each scored window.
    fn predictions(&self) -> Table {
        let of = |outcome| self.scored(outcome).map(move |prediction| (outcome, prediction));
        let rows: Vec<(&Outcome, Prediction)> = self.outcomes.iter().flat_map(of).collect();
        let windows = || rows.iter().map(|(_, prediction)| prediction);
        let start_s = || windows().map(|one| one.window as f64 * WINDOW_S);
        let recording = |one: &Prediction| self.study.sources()[one.recording].name.clone();
        let kind = |one: &Prediction| one.verdict.kind.map_or("", Into::into);
        Table::new("predictions", "A detector's verdict on a held-out window")
            .text("model", MODEL, rows.iter().map(|(outcome, _)| outcome.name.clone()))
            .text(
                "fold",
                "The group held out",
                windows().map(|one| self.folds[one.fold].name().to_owned()),
            )
            .text("recording", "The recording", windows().map(recording))
            .number("start_s", "The window's start", start_s())
            .number("end_s", "Its end", start_s().map(|start_s| start_s + WINDOW_S))
            .flag("truth", "1 if the raters call it an artifact", windows().map(|one| one.truth))
            .flag("artifact", "1 if the detector does", windows().map(|one| one.verdict.artifact))
            .number(
                "probability",
                "How sure the detector is",
                windows().map(|one| one.verdict.probability),
            )
            .text("kind", "The guideline that explains the detector's flag", windows().map(kind))
    }
}

fn classes(scores: &Scores) -> &'static str {
    match (scores.confusion.negatives(), scores.confusion.positives()) {
        (0, 0) => "none",
        (_, 0) => "only_clean",
        (0, _) => "only_artifact",
        _ => "both",
    }
}

fn paired(ours: &[Scores], theirs: &[Scores], metric: Metric) -> Vec<(f64, f64)> {
    let pair = |(ours, theirs)| in_fold(ours, metric).zip(in_fold(theirs, metric));
    ours.iter().zip(theirs).filter_map(pair).collect()
}

fn with_counts<'a>(table: Table, scores: impl Iterator<Item = &'a Scores> + Clone) -> Table {
    let counts = scores.map(|scores| scores.confusion);
    let windows = counts.clone().map(|counts| counts.rows());
    table.count("windows", "The windows that have both a label and a verdict", windows).count(
        "artifacts",
        "Those of them that the raters call artifacts",
        counts.map(|counts| counts.positives()),
    )
}
