//! An evaluation's report.

use frisson_eda::{
    artifacts::{FlatWindows, Truth},
    grid,
};
use frisson_learn::metrics::{precision_recall_curve, roc_curve};
use frisson_report::{
    Report,
    evaluation::{Curves, EvaluationPage, Mistake},
};

use super::{
    Evaluation, Metric,
    predictions::{Prediction, with_probability},
};
use crate::scores::{PARTICIPANT, in_fold, shared_people};

const MISTAKES_OF_EACH_KIND: usize = 4;
/// How much signal is drawn on each side of a mistake.
const SURROUNDINGS_S: f64 = 10.0;

impl Evaluation<'_> {
    /// What a reader must know before quoting the scores.
    pub(super) fn caveats(&self) -> Vec<String> {
        let flattered = self.outcomes.iter().filter(|outcome| outcome.saw_recordings);
        let caveat = |name| {
            format!(
                "{name} had already learned from some of these recordings, so its scores are not \
                 held out and are too high."
            )
        };
        let places = self.folds.iter().flat_map(|fold| {
            let sources = fold.test().iter().map(|&recording| &self.study.sources()[recording]);
            sources.filter_map(|source| Some((source.column(PARTICIPANT)?, fold.name())))
        });
        let trains = self.outcomes.iter().any(|outcome| outcome.is_trained);
        let shared = shared_people(&self.by, places).filter(|_| trains);
        flattered.map(|outcome| caveat(&outcome.name)).chain(shared).collect()
    }

    /// The page, which is mostly about the first detector.
    pub(super) fn report(&self) -> Report {
        let first = &self.outcomes[0];
        let (pooled, folds) = (self.pooled(first), self.by_fold(first));
        let in_folds = |metric| folds.iter().map(|scores| in_fold(scores, metric)).collect();
        EvaluationPage {
            model: &first.name,
            by: &self.by,
            protocol: self.protocol_in_words(),
            caveats: self.caveats(),
            headline: [
                ("Cohen's κ", Metric::Kappa),
                ("Recall", Metric::Recall),
                ("Precision", Metric::Precision),
                ("AUC", Metric::Auc),
            ]
            .map(|(label, metric)| (label, pooled.get(metric)))
            .into(),
            scores: self.scores(),
            fold_means: self.fold_means(),
            folds: self.fold_scores(),
            tests: self.tests(),
            fold_names: self.folds.iter().map(|fold| fold.name()).collect(),
            fold_bars: [
                ("κ", Metric::Kappa),
                ("recall", Metric::Recall),
                ("precision", Metric::Precision),
            ]
            .map(|(label, metric)| (label, in_folds(metric)))
            .into(),
            curves: self.curves(),
            confusion: pooled.confusion.matrix(),
            importance: &first.importance,
            missed: self.worst_mistakes(true),
            false_alarms: self.worst_mistakes(false),
        }
        .render()
    }

    fn protocol_in_words(&self) -> String {
        let protocol = self.study.dataset().protocol();
        let truth = match protocol.truth {
            Truth::Majority => "Labels are the raters' majority",
            Truth::Agreement => "Only windows on which the raters agree are scored",
            Truth::Any => "A window is an artifact if any rater says so",
        };
        let flat = match protocol.flat_windows {
            FlatWindows::Scored => "flat windows count",
            FlatWindows::LeftOut => "flat windows are left out",
        };
        format!("{truth}, and {flat}.")
    }

    fn curves(&self) -> Vec<Curves<'_>> {
        let detectors = self.outcomes.iter().filter(|outcome| !outcome.is_baseline);
        let curves = detectors.filter_map(|outcome| {
            let (truth, probabilities) = with_probability(self.scored(outcome));
            let roc = roc_curve(&truth, &probabilities)?;
            let precision_recall = precision_recall_curve(&truth, &probabilities)?;
            Some(Curves { model: &outcome.name, roc, precision_recall })
        });
        curves.collect()
    }

    /// The first detector's mistakes on windows of one class: those that the raters were surest
    /// of, and of these the ones that it was surest of.
    fn worst_mistakes(&self, truth: bool) -> Vec<Mistake<'_>> {
        let recordings = self.study.dataset().recordings();
        let tally = |one: &Prediction| recordings[one.recording].tallies()[one.window];
        let dissent = |one: &Prediction| if truth { tally(one).clean } else { tally(one).artifact };
        let error =
            |one: &Prediction| (one.verdict.probability.unwrap_or(0.5) - f64::from(truth)).abs();
        let is_wrong = |one: &Prediction| one.truth == truth && one.verdict.artifact != truth;
        let mut wrong: Vec<Prediction> = self.scored(&self.outcomes[0]).filter(is_wrong).collect();
        wrong.sort_by(|first, second| {
            dissent(first).cmp(&dissent(second)).then(error(second).total_cmp(&error(first)))
        });
        let draw = |one: &Prediction| {
            let (eda, tally) = (recordings[one.recording].eda(), tally(one));
            let start_s = one.window as f64 * grid::WINDOW_S;
            let shown_s = start_s - SURROUNDINGS_S..start_s + grid::WINDOW_S + SURROUNDINGS_S;
            let samples = grid::samples_within(&shown_s, eda.len());
            Mistake {
                recording: &self.study.sources()[one.recording].name,
                span_s: start_s..start_s + grid::WINDOW_S,
                votes: (tally.artifact, tally.artifact + tally.clean + tally.unsure),
                probability: one.verdict.probability,
                trace: samples.map(|index| (grid::RATE.seconds(index), eda[index])).collect(),
            }
        };
        wrong.iter().take(MISTAKES_OF_EACH_KIND).map(draw).collect()
    }
}
