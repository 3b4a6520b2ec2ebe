//! Held-out predictions: each recording is judged by a model that never saw its group.

use std::collections::{BTreeMap, btree_map::Entry};

use frisson_eda::artifacts::{Fit, Learner, Model, Pipeline, Trainer, Verdict};
use frisson_formats::Source;
use frisson_learn::{folds::Fold, metrics::Scores};
use serde_json::{Value, json};

use super::{Comparison, Settings, Study, identity, settings::Contestant};
use crate::{Error, batch, progress::Progress, scores::PARTICIPANT};

/// The value of `by` that holds out each recording on its own.
const EACH_RECORDING: &str = "recording";

/// What several detectors said of a study's held-out recordings.
#[derive(Debug, Clone)]
pub struct Evaluation<'a> {
    /// The recordings and their truth.
    pub study: &'a Study,
    /// The column whose values were held out.
    pub by: String,
    /// The folds, over the indices of the study's recordings.
    pub folds: Vec<Fold>,
    /// One for each detector; the one that the report is about comes first.
    pub outcomes: Vec<Outcome>,
    /// What was asked for, as the provenance records it.
    pub(super) settings: Value,
}

/// One detector's held-out predictions.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// Its name in tables.
    pub name: String,
    /// For each recording, a verdict on each window.
    pub verdicts: Vec<Vec<Option<Verdict>>>,
    /// For each fold, the scores on the training rows that were set aside, if any were.
    pub validation: Vec<Option<Scores>>,
    /// Each feature with its mean importance over the folds; for the first detector only.
    pub importance: Vec<(&'static str, f64)>,
    /// Whether it was trained afresh for each fold.
    pub is_trained: bool,
    /// Whether it ignores the signal.
    pub is_baseline: bool,
    /// Whether it had learned from some of these recordings beforehand, which flatters its scores.
    pub saw_recordings: bool,
}

/// Trains on all groups but one and judges that one, for each group and each detector.
pub fn evaluate<'a>(
    study: &'a Study,
    settings: &Settings,
    comparison: &Comparison,
    progress: &dyn Progress,
) -> Result<Evaluation<'a>, Error> {
    let contestants = comparison.contestants(settings)?;
    let mut trainers = BTreeMap::<Pipeline, Trainer>::new();
    for (_, contestant) in &contestants {
        if let Contestant::Trained(learner) = contestant
            && let Entry::Vacant(place) = trainers.entry(learner.pipeline)
        {
            place.insert(Trainer::new(study.dataset(), learner.pipeline)?);
        }
    }
    let trains = !trainers.is_empty();
    // Where nothing is trained, folds only divide the report, and need no manifest.
    let lacks_usual = comparison.by == PARTICIPANT
        && study.sources().iter().any(|source| source.column(&comparison.by).is_none());
    let by = if lacks_usual && !trains { EACH_RECORDING } else { &comparison.by };
    let folds = folds(study, by, trains)?;
    let run = Run { study, folds: &folds, progress };
    let mut outcomes = Vec::new();
    for (name, contestant) in contestants {
        outcomes.push(match &contestant {
            Contestant::Fixed(model) => run.fixed(name, model)?,
            Contestant::Trained(learner) => {
                run.trained(name, learner, &trainers[&learner.pipeline], outcomes.is_empty())?
            }
        });
    }
    let models = comparison.models.iter().chain(&settings.start_from).map(identity);
    let settings =
        json!({"training": settings, "comparison": comparison, "models": Value::from_iter(models)});
    Ok(Evaluation { study, by: by.into(), folds, outcomes, settings })
}

struct Run<'a> {
    study: &'a Study,
    folds: &'a [Fold],
    progress: &'a dyn Progress,
}

impl Run<'_> {
    fn fixed(&self, name: String, model: &Model) -> Result<Outcome, Error> {
        let recordings = self.study.dataset().recordings();
        if let Some(odd) = recordings.iter().position(|one| !model.judges(one.source_rate())) {
            return Err(Error::Evaluation(format!(
                "`{name}` gives no verdicts at {}, the rate of {}; train a model at that rate",
                recordings[odd].source_rate(),
                self.study.sources()[odd].name
            )));
        }
        let judge =
            |index: usize| model.judge(recordings[index].eda(), recordings[index].source_rate());
        let judged = batch::map(recordings.len(), self.progress, |_| &name, judge)?;
        let verdicts = judged.into_iter().collect::<Result<_, _>>()?;
        Ok(Outcome {
            name,
            verdicts,
            validation: vec![None; self.folds.len()],
            importance: Vec::new(),
            is_trained: false,
            is_baseline: false,
            saw_recordings: self.is_known_to(model),
        })
    }

    fn trained(
        &self,
        name: String,
        learner: &Learner,
        trainer: &Trainer,
        with_importance: bool,
    ) -> Result<Outcome, Error> {
        let hold_out = |fold: &Fold| {
            let Fit { model, validation } = trainer.train(learner, fold.train())?;
            let judged = fold.test().iter().map(|&recording| trainer.judge(&model, recording));
            let importance = with_importance.then(|| trainer.importance(&model, fold.test()));
            Ok((
                judged.collect::<Result<Vec<_>, _>>()?,
                validation,
                importance.transpose()?.flatten(),
            ))
        };
        let results = batch::map(
            self.folds.len(),
            self.progress,
            |_| &name,
            |index| hold_out(&self.folds[index]),
        )?;
        let mut verdicts = vec![Vec::new(); self.study.sources().len()];
        let (mut validation, mut importances) = (Vec::new(), Vec::new());
        for (fold, result) in self.folds.iter().zip(results) {
            let (judged, scores, importance) = result.map_err(|cause: frisson_eda::Error| {
                Error::Evaluation(format!("{name}, with `{}` held out: {cause}", fold.name()))
            })?;
            fold.test().iter().zip(judged).for_each(|(&index, judged)| verdicts[index] = judged);
            validation.push(scores);
            importances.extend(importance);
        }
        Ok(Outcome {
            name,
            verdicts,
            validation,
            importance: ranked(learner.pipeline, &importances),
            is_trained: true,
            is_baseline: learner.classifier.is_baseline(),
            saw_recordings: learner.start_from.as_ref().is_some_and(|base| self.is_known_to(base)),
        })
    }

    fn is_known_to(&self, model: &Model) -> bool {
        self.study.dataset().recordings().iter().any(|recording| recording.is_known_to(model))
    }
}

/// Each feature's mean over the folds, the largest first.
fn ranked(pipeline: Pipeline, by_fold: &[Vec<f64>]) -> Vec<(&'static str, f64)> {
    let mean =
        |feature: usize| frisson_signal::stats::mean(by_fold.iter().map(|fold| fold[feature]));
    let named = pipeline.feature_names().into_iter().enumerate();
    let mut means: Vec<_> =
        named.filter_map(|(feature, name)| Some((name, mean(feature)?))).collect();
    means.sort_by(|first, second| second.1.total_cmp(&first.1));
    means
}

/// A fold for each value of a column. Models that are only scored need no second fold.
fn folds(study: &Study, by: &str, trains: bool) -> Result<Vec<Fold>, Error> {
    let group_of = |source: &'_ Source| match source.column(by) {
        Some(group) => Ok(group.to_owned()),
        None if by == EACH_RECORDING => Ok(source.name.clone()),
        None => {
            let filled = source.columns.iter().filter(|(_, cell)| !cell.is_empty());
            let choices: Vec<_> =
                filled.map(|(name, _)| name.as_str()).chain([EACH_RECORDING]).collect();
            Err(Error::Evaluation(format!(
                "{} has no `{by}` to be held out by; give it one in the manifest, or choose \
                 another column with --by ({})",
                source.name,
                choices.join(", ")
            )))
        }
    };
    let groups: Vec<String> = study.sources().iter().map(group_of).collect::<Result<_, _>>()?;
    if trains {
        check_no_copies(study, &groups)?;
    }
    match frisson_learn::folds::by_group(&groups) {
        Ok(mut folds) => {
            folds.sort_by(|first, second| first.name().cmp(second.name()));
            Ok(folds)
        }
        Err(_) if !trains => Ok(vec![Fold::new(&groups[0], groups.len(), |_| true)]),
        Err(_) => Err(Error::Evaluation(format!(
            "every labelled recording has the same {by}, `{}`, so none can be held out; label \
             another, or choose another column with --by",
            groups[0]
        ))),
    }
}

fn check_no_copies(study: &Study, groups: &[String]) -> Result<(), Error> {
    let mut first_with = BTreeMap::new();
    for (index, recording) in study.dataset().recordings().iter().enumerate() {
        let first = *first_with.entry(recording.digest()).or_insert(index);
        if groups[first] != groups[index] {
            return Err(Error::Evaluation(format!(
                "{} and {} hold the same signal but are in different folds, so a model would be \
                 scored on what it learned from; remove one of them",
                study.sources()[first].name,
                study.sources()[index].name
            )));
        }
    }
    Ok(())
}
