use std::{collections::BTreeMap, f64::consts::SQRT_2, ops::RangeInclusive};

use frisson_learn::{
    metrics::Scores,
    stats::{Test, bootstrap_interval, paired_t},
};
use frisson_signal::stats;
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use super::{FeatureSet, Row, THRESHOLD};

const SHUFFLES: usize = 9999;

/// What a model said of a trial that it had not seen.
#[derive(Debug, Clone, Copy)]
pub struct Prediction<'a> {
    /// The trial.
    pub row: &'a Row<'a>,
    /// The probability of the first class, averaged over the balanced draws.
    pub probability: f64,
    /// The features that the model used.
    pub set: FeatureSet,
    /// The share of the draws that called it positive.
    pub(super) votes: f64,
}

/// One model's result on one held-out group.
#[derive(Debug, Clone, PartialEq)]
pub struct FoldScore<'a> {
    /// The group.
    pub name: &'a str,
    /// The scores over its trials.
    pub scores: Scores,
    /// The features that the model used.
    pub set: FeatureSet,
    /// The accuracy with both classes weighted alike, averaged over the draws; chance is 0.5.
    pub balanced_accuracy: Option<f64>,
    /// Its 95% bootstrap interval over the trials.
    pub interval: Option<RangeInclusive<f64>>,
}

/// One model's held-out predictions.
#[derive(Debug, Clone)]
pub struct Outcome<'a> {
    /// The classifier, with its feature set or `personal`.
    pub name: String,
    /// Fold by fold.
    pub predictions: Vec<Prediction<'a>>,
    /// For a personal model, the place of the outcome that it is compared with.
    pub general: Option<usize>,
    pub(super) seed: u64,
}

impl<'a> Outcome<'a> {
    /// The scores over all the predictions.
    pub fn scores(&self) -> Scores {
        scores_of(&self.predictions)
    }

    /// The score of each held-out group.
    pub fn folds(&self) -> Vec<FoldScore<'a>> {
        let score = |fold: &[Prediction<'a>]| FoldScore {
            name: fold[0].row.group,
            scores: scores_of(fold),
            set: fold[0].set,
            balanced_accuracy: balanced_accuracy(fold),
            interval: bootstrap_interval(fold, balanced_accuracy, self.seed),
        };
        self.by_fold().map(score).collect()
    }

    /// The accuracy of each held-out group that has both classes.
    pub fn accuracies(&self) -> BTreeMap<&'a str, f64> {
        self.by_fold()
            .filter_map(|fold| Some((fold[0].row.group, balanced_accuracy(fold)?)))
            .collect()
    }

    /// The paired t-test of its groups' accuracies against another model's.
    pub fn versus(&self, other: &Self) -> Option<Test> {
        let others = other.accuracies();
        paired_t(
            self.accuracies().into_iter().filter_map(|(name, own)| Some((own, *others.get(name)?))),
        )
    }

    /// The share of shuffles of each participant's classes that agree with the calls as well.
    ///
    /// Each fold's trials helped to train the other folds' models, so chance agreement between two
    /// folds counts twice, which can double the variance under the null hypothesis. Shuffling
    /// without refitting misses that, so each shuffle's departure from chance is widened by √2.
    pub fn permutation_p(&self) -> Option<f64> {
        let mut people = BTreeMap::<_, (Vec<bool>, usize)>::new();
        for Prediction { row, probability, .. } in &self.predictions {
            let (calls, positives) = people.entry(&row.trial.participant).or_default();
            calls.push(*probability > THRESHOLD);
            *positives += usize::from(row.positive);
        }
        // With the classes' and the calls' counts fixed, the hits decide the accuracy.
        let hits = |calls: &[bool]| calls.iter().filter(|call| **call).count() as f64;
        let expected = people
            .values()
            .map(|(calls, positives)| hits(calls) * *positives as f64 / calls.len() as f64);
        let expected: f64 = expected.sum();
        let observed = self.scores().confusion.true_positives as f64 - expected;
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let is_as_good = |_: &usize| {
            let shuffled = people.values_mut().map(|(calls, positives)| {
                calls.shuffle(&mut random);
                hits(&calls[..*positives])
            });
            SQRT_2 * (shuffled.sum::<f64>() - expected) >= observed - 1e-9
        };
        let as_good = (0..SHUFFLES).filter(is_as_good).count();
        (!self.predictions.is_empty()).then(|| (as_good + 1) as f64 / (SHUFFLES + 1) as f64)
    }

    fn by_fold(&self) -> impl Iterator<Item = &[Prediction<'a>]> {
        self.predictions.chunk_by(|first, second| first.row.group == second.row.group)
    }
}

fn scores_of(predictions: &[Prediction]) -> Scores {
    let (truth, probabilities): (Vec<bool>, Vec<f64>) =
        predictions.iter().map(|it| (it.row.positive, it.probability)).unzip();
    Scores::new(&truth, &probabilities, THRESHOLD)
}

/// What the accuracy on a balanced random draw of these trials comes to on average.
fn balanced_accuracy(predictions: &[Prediction]) -> Option<f64> {
    let called_positive = |class: bool| {
        stats::mean(predictions.iter().filter(|it| it.row.positive == class).map(|it| it.votes))
    };
    Some(called_positive(true)?.midpoint(1.0 - called_positive(false)?))
}
