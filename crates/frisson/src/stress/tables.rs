//! An evaluation's tables.

use std::collections::BTreeMap;

use frisson_learn::{
    Classifier,
    metrics::{Scores, roc_curve},
};
use frisson_signal::stats;
use frisson_stress::{Choice, Condition, Sample, Selection, THRESHOLD, Trial};
use frisson_table::Table;

use super::Evaluation;
use crate::{eda::columns, scores};

const MODEL: &str = "The classifier, the signals, and how features were chosen";

/// One trial on one held-out group.
pub(super) struct Group<'a> {
    pub name: &'a str,
    pub scores: Scores,
    choice: &'a Choice,
}

impl Evaluation<'_> {
    /// Every table: `scores`, `folds`, `predictions`, `roc`, `permutations` and `exclusions`.
    pub(super) fn tables(&self) -> Vec<Table> {
        vec![
            self.scores(),
            self.folds(),
            self.predictions(),
            self.roc(),
            self.permutations(),
            self.exclusions(),
        ]
    }

    fn scores(&self) -> Table {
        let each = || self.trials.iter();
        let counts = || each().map(|trial| trial.scores.confusion);
        let by_group = || each().map(|trial| self.group_accuracies(trial));
        scores::pooled(each().map(|trial| (name(trial), trial.scores)))
            .number(
                "p_value",
                "The share of shuffles of the labels that score as well",
                each().map(Trial::p_value),
            )
            .number("chance", "The mean accuracy on shuffled labels", each().map(Trial::chance))
            .flag(
                "optimistic",
                "1 if its features were chosen on the test folds, so that its scores are too high",
                each().map(|trial| trial.selection == Selection::BestSubset),
            )
            .text("classifier", "The classifier", each().map(|trial| trial.classifier.to_string()))
            .text(
                "signals",
                "timing, pressure or both",
                each().map(|trial| trial.signals.to_string()),
            )
            .text(
                "selection",
                "nested, all-features or best-subset",
                each().map(|trial| trial.selection.to_string()),
            )
            .text(
                "features",
                "The features, if every fold used the same",
                each().map(shared_features),
            )
            .number(
                "fold_accuracy",
                "The mean of the held-out groups' accuracies",
                by_group().map(stats::mean),
            )
            .number(
                "fold_accuracy_sd",
                "Their standard deviation",
                by_group().map(|accuracies| stats::standard_deviation(accuracies.into_iter())),
            )
            .count(
                "true_stress",
                "Stressed blocks called stressed",
                counts().map(|count| count.true_positives),
            )
            .count(
                "missed_stress",
                "Stressed blocks called neutral",
                counts().map(|count| count.false_negatives),
            )
            .count(
                "false_stress",
                "Neutral blocks called stressed",
                counts().map(|count| count.false_positives),
            )
            .count(
                "true_neutral",
                "Neutral blocks called neutral",
                counts().map(|count| count.true_negatives),
            )
    }

    fn folds(&self) -> Table {
        let groups_of = |trial| self.groups(trial).into_iter().map(move |group| (trial, group));
        let rows: Vec<(&Trial, Group)> = self.trials.iter().flat_map(groups_of).collect();
        let groups = || rows.iter().map(|(_, group)| group);
        let neighbours = |(trial, group): &(&Trial, Group)| {
            (trial.classifier == Classifier::Knn).then_some(group.choice.neighbours)
        };
        scores::by_fold(rows.iter().map(|(trial, group)| (name(trial), group.name, group.scores)))
            .count("blocks", "Its blocks", groups().map(|group| group.scores.confusion.rows()))
            .text("features", "The features used", groups().map(|group| listed(group.choice)))
            .count("neighbours", "The k of k-NN", rows.iter().map(neighbours))
    }

    fn predictions(&self) -> Table {
        let samples = || self.trials.iter().flat_map(|_| self.labelled.study.samples());
        let probabilities =
            || self.trials.iter().flat_map(|trial| trial.probabilities.iter().copied());
        let models =
            self.trials.iter().flat_map(|trial| vec![name(trial); trial.probabilities.len()]);
        let table = Table::new("predictions", "A model's verdict on a held-out block")
            .text("model", MODEL, models)
            .text("fold", "The group held out", samples().map(|sample| sample.group.clone()))
            .text("recording", "The block's file", samples().map(|sample| sample.recording.clone()))
            .text("participant", "Whose it is", samples().map(|sample| sample.participant.clone()));
        columns::spans(table, samples().map(|sample| sample.block.start_s..sample.block.end_s))
            .flag("truth", "1 if its condition is stress", samples().map(is_stressed))
            .flag(
                "stress",
                "1 if the model calls it stressed",
                probabilities().map(|p| p > THRESHOLD),
            )
            .number("probability", "How sure it is; for k-NN, the share of votes", probabilities())
    }

    fn roc(&self) -> Table {
        let points_of = |trial| self.curve(trial).into_iter().map(move |point| (trial, point));
        let rows: Vec<(&Trial, (f64, f64))> = self.trials.iter().flat_map(points_of).collect();
        Table::new("roc", "A point of a model's ROC curve")
            .text("model", MODEL, rows.iter().map(|(trial, _)| name(trial)))
            .number(
                "false_positive_rate",
                "Neutral blocks called stressed",
                rows.iter().map(|(_, point)| point.0),
            )
            .number(
                "recall",
                "Stressed blocks called stressed",
                rows.iter().map(|(_, point)| point.1),
            )
    }

    fn permutations(&self) -> Table {
        let each = || self.trials.iter();
        Table::new("permutations", "A model under one shuffle of the labels")
            .text("model", MODEL, each().flat_map(|trial| vec![name(trial); trial.shuffled.len()]))
            .count(
                "permutation",
                "The shuffle's number",
                each().flat_map(|trial| 1..=trial.shuffled.len()),
            )
            .number(
                "accuracy",
                "Its accuracy",
                each().flat_map(|trial| trial.shuffled.iter().copied()),
            )
    }

    pub(super) fn exclusions(&self) -> Table {
        let labelled = self.labelled;
        let unread = labelled.failures.iter().map(|(name, error)| (name, None, error.to_string()));
        let unlabelled = labelled
            .unlabelled
            .iter()
            .map(|name| (name, None, "it has no condition in use".into()));
        let unfit = labelled.study.excluded().iter();
        let unfit = unfit
            .map(|(sample, why)| (&sample.recording, Some(sample.block.start_s), why.to_string()));
        let rows: Vec<(&String, Option<f64>, String)> =
            unread.chain(unlabelled).chain(unfit).collect();
        Table::new("exclusions", "A recording or a block that was left out")
            .text("recording", "Its file", rows.iter().map(|(name, ..)| (*name).clone()))
            .number(
                "start_s",
                "The block's start; empty for a whole recording",
                rows.iter().map(|row| row.1),
            )
            .text("reason", "Why", rows.iter().map(|(.., reason)| reason.clone()))
    }

    pub(super) fn curve(&self, trial: &Trial) -> Vec<(f64, f64)> {
        roc_curve(&self.labelled.study.truth(), &trial.probabilities).unwrap_or_default()
    }

    pub(super) fn groups<'a>(&'a self, trial: &'a Trial) -> Vec<Group<'a>> {
        let study = &self.labelled.study;
        let mut rows_of: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (row, sample) in study.samples().iter().enumerate() {
            rows_of.entry(&sample.group).or_default().push(row);
        }
        let group = |(name, rows): (&'a str, Vec<usize>)| {
            let outcome =
                |&row: &usize| (is_stressed(&study.samples()[row]), trial.probabilities[row]);
            let (truth, probabilities): (Vec<_>, Vec<_>) = rows.iter().map(outcome).unzip();
            let choice = &trial.choices[study.fold_of()[rows[0]]];
            Group { name, scores: Scores::new(&truth, &probabilities, THRESHOLD), choice }
        };
        rows_of.into_iter().map(group).collect()
    }

    pub(super) fn group_accuracies(&self, trial: &Trial) -> Vec<f64> {
        self.groups(trial).iter().filter_map(|group| group.scores.confusion.accuracy()).collect()
    }
}

fn name(trial: &Trial) -> String {
    let warning = if trial.selection == Selection::BestSubset { " (optimistic)" } else { "" };
    format!("{} {} {}{warning}", trial.classifier, trial.signals, trial.selection)
}

fn is_stressed(sample: &Sample) -> bool {
    sample.condition == Condition::Stress
}

fn listed(choice: &Choice) -> String {
    choice.features.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

pub(super) fn shared_features(trial: &Trial) -> String {
    let first = &trial.choices[0];
    if trial.choices.iter().all(|choice| choice.features == first.features) {
        listed(first)
    } else {
        String::new()
    }
}
