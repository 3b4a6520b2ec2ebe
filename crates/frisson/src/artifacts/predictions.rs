//! A detector's held-out verdicts, beside the truth.

use frisson_eda::artifacts::Verdict;
use frisson_learn::metrics::{Scores, auc};

use super::{Evaluation, Outcome};

/// A window that has both a label and a verdict.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prediction {
    pub fold: usize,
    pub recording: usize,
    pub window: usize,
    pub truth: bool,
    pub verdict: Verdict,
}

impl Evaluation<'_> {
    /// One detector's scores over all its held-out predictions.
    pub(super) fn pooled(&self, outcome: &Outcome) -> Scores {
        scores_of(&self.scored(outcome).collect::<Vec<_>>())
    }

    pub(super) fn by_fold(&self, outcome: &Outcome) -> Vec<Scores> {
        let mut folds = vec![Vec::new(); self.folds.len()];
        self.scored(outcome).for_each(|prediction| folds[prediction.fold].push(prediction));
        folds.iter().map(|predictions| scores_of(predictions)).collect()
    }

    pub(super) fn scored<'a>(
        &'a self,
        outcome: &'a Outcome,
    ) -> impl Iterator<Item = Prediction> + 'a {
        let folds = self.folds.iter().enumerate();
        let recordings =
            folds.flat_map(|(index, fold)| fold.test().iter().map(move |&one| (index, one)));
        recordings.flat_map(move |(fold, recording)| {
            let windows =
                self.study.dataset().truth(recording).iter().zip(&outcome.verdicts[recording]);
            windows.enumerate().filter_map(move |(window, (&truth, &verdict))| {
                Some(Prediction { fold, recording, window, truth: truth?, verdict: verdict? })
            })
        })
    }
}

/// The truth and the probability of the predictions that have one.
pub(super) fn with_probability(
    predictions: impl Iterator<Item = Prediction>,
) -> (Vec<bool>, Vec<f64>) {
    predictions.filter_map(|one| Some((one.truth, one.verdict.probability?))).unzip()
}

fn scores_of(predictions: &[Prediction]) -> Scores {
    let (truth, probabilities) = with_probability(predictions.iter().copied());
    let confusion = predictions.iter().map(|one| (one.truth, one.verdict.artifact)).collect();
    Scores { confusion, auc: auc(&truth, &probabilities) }
}
