//! Scores of two-class predictions. A score that the rows cannot define is `None`, never 0.
//!
//! The functions here take a true class and a prediction for each row, and panic if the two
//! differ in number.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

/// Counts of rows by true and predicted class.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// Positive, and called positive.
    pub true_positives: usize,
    /// Negative, but called positive.
    pub false_positives: usize,
    /// Positive, but called negative.
    pub false_negatives: usize,
    /// Negative, and called negative.
    pub true_negatives: usize,
}

impl FromIterator<(bool, bool)> for Confusion {
    /// Counts pairs of true and predicted class.
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(pairs: I) -> Self {
        let mut counts = Self::default();
        for pair in pairs {
            match pair {
                (true, true) => counts.true_positives += 1,
                (false, true) => counts.false_positives += 1,
                (true, false) => counts.false_negatives += 1,
                (false, false) => counts.true_negatives += 1,
            }
        }
        counts
    }
}

impl Confusion {
    /// The rows that are truly positive.
    pub fn positives(&self) -> usize {
        self.true_positives + self.false_negatives
    }

    /// The rows that are truly negative.
    pub fn negatives(&self) -> usize {
        self.true_negatives + self.false_positives
    }

    /// All the rows.
    pub fn rows(&self) -> usize {
        self.positives() + self.negatives()
    }

    /// Whether some rows are truly positive and some truly negative.
    pub fn has_both_classes(&self) -> bool {
        self.positives() > 0 && self.negatives() > 0
    }

    /// The counts by true class and then by call, with the negative first.
    pub fn matrix(&self) -> [[usize; 2]; 2] {
        [[self.true_negatives, self.false_positives], [self.false_negatives, self.true_positives]]
    }

    /// The share of rows called rightly.
    pub fn accuracy(&self) -> Option<f64> {
        ratio(self.true_positives + self.true_negatives, self.rows())
    }

    /// The share of positive calls that are right; `None` if there were none.
    pub fn precision(&self) -> Option<f64> {
        ratio(self.true_positives, self.true_positives + self.false_positives)
    }

    /// The share of positive rows that were found; `None` if there are none.
    pub fn recall(&self) -> Option<f64> {
        ratio(self.true_positives, self.positives())
    }

    /// The harmonic mean of precision and recall; `None` if no row is positive.
    pub fn f1(&self) -> Option<f64> {
        let mistakes = self.false_positives + self.false_negatives;
        self.recall().and(ratio(2 * self.true_positives, 2 * self.true_positives + mistakes))
    }

    /// Cohen's κ between truth and prediction; `None` unless the truth holds both classes, since
    /// with one it would be 0 however good the predictions were.
    pub fn kappa(&self) -> Option<f64> {
        let positive = ratio(self.positives(), self.rows())?;
        let called = self.true_positives + self.false_positives;
        let called = ratio(called, self.rows())?;
        let chance = positive * called + (1.0 - positive) * (1.0 - called);
        let kappa = (self.accuracy()? - chance) / (1.0 - chance);
        self.has_both_classes().then_some(kappa)
    }
}

fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// One of the scores in [`Scores`].
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Metric {
    /// [`Confusion::accuracy`].
    Accuracy,
    /// [`Confusion::precision`].
    Precision,
    /// [`Confusion::recall`].
    Recall,
    /// [`Confusion::f1`].
    F1,
    /// [`Confusion::kappa`].
    Kappa,
    /// [`auc`].
    Auc,
}

/// Every score of one set of predictions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The counts at the threshold.
    pub confusion: Confusion,
    /// The area under the ROC curve.
    pub auc: Option<f64>,
}

impl Scores {
    /// Scores predictions that call a row positive when its probability is above `threshold`.
    pub fn new(truth: &[bool], probabilities: &[f64], threshold: f64) -> Self {
        let calls = probabilities.iter().map(|&probability| probability > threshold);
        Self {
            confusion: truth.iter().copied().zip(calls).collect(),
            auc: auc(truth, probabilities),
        }
    }

    /// One score, if the rows define it.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Accuracy => self.confusion.accuracy(),
            Metric::Precision => self.confusion.precision(),
            Metric::Recall => self.confusion.recall(),
            Metric::F1 => self.confusion.f1(),
            Metric::Kappa => self.confusion.kappa(),
            Metric::Auc => self.auc,
        }
    }
}

/// The area under the ROC curve, with ties counting half; `None` without both classes.
pub fn auc(truth: &[bool], scores: &[f64]) -> Option<f64> {
    let curve = roc_curve(truth, scores)?;
    let strips = curve.array_windows().map(|[from, to]| (to.0 - from.0) * from.1.midpoint(to.1));
    Some(strips.sum())
}

/// Points of (false positive rate, recall) from (0, 0) to (1, 1); `None` without both classes.
pub fn roc_curve(truth: &[bool], scores: &[f64]) -> Option<Vec<(f64, f64)>> {
    let point = |at: Confusion| ratio(at.false_positives, at.negatives()).zip(at.recall());
    lowering_threshold(truth, scores).into_iter().map(point).collect()
}

/// Points of (recall, precision) as the threshold falls; `None` without a positive row.
pub fn precision_recall_curve(truth: &[bool], scores: &[f64]) -> Option<Vec<(f64, f64)>> {
    let point = |at: Confusion| Some((at.recall()?, at.precision().unwrap_or(1.0)));
    lowering_threshold(truth, scores).into_iter().map(point).collect()
}

/// The counts with nothing called positive, and then after each distinct score from the top.
fn lowering_threshold(truth: &[bool], scores: &[f64]) -> Vec<Confusion> {
    assert_eq!(truth.len(), scores.len(), "each row needs one prediction");
    let mut ranked: Vec<(f64, bool)> = scores.iter().copied().zip(truth.iter().copied()).collect();
    ranked.sort_unstable_by(|first, second| second.0.total_cmp(&first.0));
    let mut counts: Confusion = truth.iter().map(|&class| (class, false)).collect();
    let mut steps = vec![counts];
    for tied in ranked.chunk_by(|first, second| first.0 == second.0) {
        let positives = tied.iter().filter(|(_, class)| *class).count();
        counts.true_positives += positives;
        counts.false_negatives -= positives;
        counts.false_positives += tied.len() - positives;
        counts.true_negatives -= tied.len() - positives;
        steps.push(counts);
    }
    steps
}
