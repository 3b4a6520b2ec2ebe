//! Two-class models of event-locked signals, from files to scores, models and predictions.

mod tables;

use std::path::Path;

pub use frisson_events::relevance::{Calibration, FeatureSet, Model, Settings};
use frisson_events::relevance::{Dataset, Outcome, Protocol};
pub use frisson_learn::Classifier;
use frisson_learn::{Bemkl, Examples, Matrix, Scaling};
use frisson_report::{relevance::RelevancePage, text};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Error, Results, batch,
    events::{self, Events, Flag, Inputs},
    hash, model_file,
    progress::{Progress, Silent},
    scores::shared_people,
};

/// Scores each classifier and feature set on people that it has not seen.
pub fn evaluate(
    inputs: &Inputs,
    cutting: &events::Settings,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    settings.check()?;
    let gathered = inputs.gather(cutting, Events::Classed, progress)?;
    let dataset = Dataset::new(&gathered.study, settings)?;
    let protocol = Protocol::new(&dataset)?;
    let outcomes = run(&protocol, progress)?;
    let refit_p = refit_p(&dataset, &outcomes, progress)?;

    let (results, exclusions) = gathered.account(dataset.left_out.clone(), Some(json!(settings)));
    let p_values: Vec<Option<f64>> = outcomes.par_iter().map(Outcome::permutation_p).collect();
    let folds: Vec<_> = outcomes.par_iter().map(Outcome::folds).collect();
    let scores = tables::scores(&outcomes, &p_values, refit_p);
    let (chance, ranked) = (tables::chance(&outcomes), protocol.ranking());
    let [top_features, ranking] =
        [FeatureSet::M1, FeatureSet::M3].map(|set| tables::ranking(&dataset, &ranked, set));
    let caveats = caveats(&dataset, &outcomes[0]);
    let page = RelevancePage {
        dataset: &dataset,
        main: &outcomes[0],
        p_value: p_values[0],
        folds: &folds[0],
        averages: &frisson_events::averages::averages(dataset.study),
        scores: &scores,
        chance: &chance,
        ranking: &ranking,
        top_features: &top_features,
        caveats: &caveats,
        account: gathered.for_page(&results, &exclusions),
    };
    let (folds, predictions) =
        (tables::folds(&outcomes, &folds), tables::held_out(&dataset, &outcomes));
    Ok(Results {
        report: Some(page.render()),
        findings: vec![text::table(&scores)],
        notes: [results.notes, caveats].concat(),
        tables: vec![scores, chance, folds, predictions, ranking, exclusions],
        ..results
    })
}

/// What a reader must know before quoting the scores.
fn caveats(Dataset { settings, .. }: &Dataset, main: &Outcome) -> Vec<String> {
    let control = "The classes were shuffled as a control, so these scores should be at chance.";
    let places =
        main.predictions.iter().map(|it| (it.row.trial.participant.as_str(), it.row.group));
    let shared = shared_people(&settings.by, places);
    settings.shuffle.then(|| control.into()).into_iter().chain(shared).collect()
}

fn run<'a>(protocol: &Protocol<'a>, progress: &dyn Progress) -> Result<Vec<Outcome<'a>>, Error> {
    let folds = protocol.folds();
    let name = |index: usize| folds[index].name();
    let held_out = batch::map(folds.len(), progress, name, |index| protocol.run(&folds[index]))?;
    Ok(protocol.outcomes(&held_out.into_iter().collect::<Result<Vec<_>, _>>()?))
}

/// For each model, how often the whole evaluation does as well on shuffled classes.
fn refit_p(
    dataset: &Dataset,
    outcomes: &[Outcome],
    progress: &dyn Progress,
) -> Result<Option<Vec<f64>>, Error> {
    let accuracy = |outcome: &Outcome| outcome.scores().confusion.accuracy();
    let (refits, mut as_good) = (dataset.settings.permutations, vec![1.0; outcomes.len()]);
    progress.begin(refits);
    for deal in 1..=refits {
        progress.check()?;
        let shuffled = dataset.shuffled(deal);
        let by_chance = run(&Protocol::new(&shuffled)?, &Silent)?;
        progress.advance("shuffled classes");
        for ((count, real), by_chance) in as_good.iter_mut().zip(outcomes).zip(&by_chance) {
            *count += f64::from(accuracy(by_chance) >= accuracy(real));
        }
    }
    Ok((refits > 0).then(|| as_good.iter().map(|count| count / (refits + 1) as f64).collect()))
}

/// Fits a model to every participant.
pub fn train(
    inputs: &Inputs,
    cutting: &events::Settings,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<(Model, Results), Error> {
    settings.check()?;
    let gathered = inputs.gather(cutting, Events::Classed, progress)?;
    let dataset = Dataset::new(&gathered.study, settings)?;
    let model = Model::train(&dataset)?;
    let (results, _) = gathered.account(dataset.left_out, None);
    let findings = vec![model.description()];
    Ok((model, Results { findings, ..results }))
}

/// Reads a model that [`train`] made.
pub fn load_model(path: &Path) -> Result<Model, Error> {
    model_file::read(path, Model::from_json)
}

/// What is left to choose when a model is applied; the rest is as in its training.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// The labels of the events to predict. With none: every event.
    pub classes: Vec<String>,
    /// The doubts that leave an event without a probability, if not those of the training.
    pub exclude: Option<Vec<Flag>>,
}

/// Gives each event the probability of the model's first class.
pub fn predict(
    inputs: &Inputs,
    model: &Model,
    selection: &Selection,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let mut cutting = model.settings().clone();
    cutting.exclude = selection.exclude.clone().or(cutting.exclude);
    let gathered = inputs.gather(&cutting, Events::Labelled(&selection.classes), progress)?;
    let study = &gathered.study;
    let answers = study.trials.iter().map(|trial| model.predict(trial, study));
    let answers: Vec<_> = answers.collect::<Result<_, _>>()?;
    let left_out = study.trials.iter().zip(&answers).filter_map(|(trial, answer)| {
        answer.err().map(|(channel, reason)| (trial, channel, reason))
    });
    let identity = json!({"sha256": hash::of_bytes(model.to_json().as_bytes())});
    let (results, exclusions) = gathered.account(left_out, Some(identity));
    let findings = vec![format!(
        "{} of {} have a probability of `{}`.",
        answers.iter().flatten().count(),
        text::counted(answers.len(), "event"),
        study.classes()[0]
    )];
    let answers: Vec<_> = answers.iter().map(|it| it.map_err(|(_, reason)| reason)).collect();
    let tables = vec![tables::predictions(study, model, &answers), exclusions];
    Ok(Results { tables, findings, ..results })
}

/// Fits BEMKL to features of the caller's own, and gives each `unseen` row its probability of
/// `true`. `views` says how many of a row's values, in order, belong to each kernel.
pub fn bemkl(
    views: Vec<usize>,
    rows: &[Vec<f64>],
    classes: Vec<bool>,
    unseen: &[Vec<f64>],
) -> Result<Vec<f64>, frisson_events::Error> {
    let width: usize = views.iter().sum();
    if width == 0 || rows.iter().chain(unseen).any(|row| row.len() != width) {
        let message = "every row needs a value for each feature of each view";
        return Err(frisson_events::Error::Unsuited(message.into()));
    }
    let examples = Examples::new(Matrix::from_rows(width, rows), classes)?;
    let settings = frisson_learn::Settings::Bemkl(Bemkl { views, ..Bemkl::default() });
    Ok(settings
        .fit(&examples, Scaling::None, 0)?
        .probabilities(&Matrix::from_rows(width, unseen))?)
}
