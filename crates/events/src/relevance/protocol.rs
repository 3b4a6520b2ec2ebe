use frisson_eda::Recipe;
use frisson_learn::{Classifier, folds, folds::Fold};
use rand::seq::SliceRandom;

use super::dataset::{by_participant, classes_of, pick};
use super::learner::{Learner, Opinion};
use super::{Dataset, FeatureSet, Outcome, Prediction, Ranking, Row};
use crate::Error;

const PERSONAL_FOLDS: usize = 5;
/// A personal model needs this many trials of each class.
const FEWEST_PERSONAL: usize = 3;

/// An evaluation, whose folds can be run in any order.
#[derive(Debug)]
pub struct Protocol<'a> {
    dataset: &'a Dataset<'a>,
    /// The rows that features are ranked on and nothing is tested on: the paper's first half.
    explored: Option<Vec<&'a Row<'a>>>,
    rows: Vec<&'a Row<'a>>,
    folds: Vec<Fold>,
}

/// What every model said of one fold.
#[derive(Debug)]
pub struct HeldOut<'a>(Vec<Vec<Prediction<'a>>>);

impl<'a> Protocol<'a> {
    /// Divides the rows into folds; for the paper's recipe, after setting half the people aside.
    pub fn new(dataset: &'a Dataset<'a>) -> Result<Self, Error> {
        let mut rows: Vec<&Row> = dataset.rows.iter().collect();
        let mut explored = None;
        if dataset.recipe() == Recipe::Paper {
            let mut people: Vec<&[&Row]> = by_participant(&rows).collect();
            people.shuffle(&mut dataset.random(usize::MAX));
            let (first, second) = people.split_at_mut(by_participant(&rows).count() / 2);
            second.sort_by_key(|rows| &rows[0].trial.participant);
            (explored, rows) = (Some(first.concat()), second.concat());
        }
        let folds = folds::by_group(&rows.iter().map(|row| row.group).collect::<Vec<_>>())?;
        Ok(Self { dataset, explored, rows, folds })
    }

    /// The groups that are held out in turn.
    pub fn folds(&self) -> &[Fold] {
        &self.folds
    }

    /// The ranking to report: the paper's first half's, or else everyone's, which no fold uses.
    pub fn ranking(&self) -> Ranking {
        Ranking::new(self.dataset, self.explored.as_ref().unwrap_or(&self.rows))
    }

    /// Fits every model without one fold, and applies it to that fold.
    pub fn run(&self, fold: &Fold) -> Result<HeldOut<'a>, Error> {
        let [train, test] = [fold.train(), fold.test()].map(|side| pick(&self.rows, side));
        // Where folds are not people, the explored half has trials of the held-out group too.
        let mut ranked_on = self.explored.as_ref().unwrap_or(&train).clone();
        ranked_on.retain(|row| row.group != fold.name());
        let ranking = Ranking::new(self.dataset, &ranked_on);
        let mut models = Vec::new();
        for &classifier in &self.dataset.settings.classifiers {
            let found = self.predict(classifier, &ranking, &train, &test).map_err(|cause| {
                frisson_learn::Error::Fold { fold: fold.name().into(), cause: cause.into() }
            });
            models.extend(found?);
        }
        Ok(HeldOut(models))
    }

    /// One classifier's predictions with each feature set, and then its personal ones.
    fn predict(
        &self,
        classifier: Classifier,
        ranking: &Ranking,
        train: &[&'a Row<'a>],
        test: &[&'a Row<'a>],
    ) -> Result<Vec<Vec<Prediction<'a>>>, frisson_learn::Error> {
        let settings = self.dataset.settings;
        let learner = Learner { dataset: self.dataset, classifier, repeats: settings.repeats };
        let mut models: Vec<Vec<Prediction>> = Vec::new();
        for &set in settings.sets_in_force(self.dataset.recipe()) {
            let set = learner.settle(train, set)?;
            models.push(match models.iter().find(|earlier| earlier[0].set == set) {
                Some(earlier) => earlier.clone(),
                None => predictions(learner, ranking, set, train, test)?,
            });
        }
        if settings.personal {
            let set = models[0][0].set;
            let own = by_participant(test).map(|own| personal(learner, ranking, set, own));
            models.push(own.collect::<Result<Vec<_>, _>>()?.concat());
        }
        Ok(models)
    }

    /// Joins the results of all the folds, in their order, into an outcome for each model.
    pub fn outcomes(&self, held_out: &[HeldOut<'a>]) -> Vec<Outcome<'a>> {
        let settings = self.dataset.settings;
        let mut outcomes: Vec<Outcome> = Vec::new();
        let outcome = |name: String, model: usize| {
            let predictions = held_out.iter().flat_map(|fold| fold.0[model].clone()).collect();
            Outcome { name, predictions, general: None, seed: settings.seed }
        };
        for classifier in &settings.classifiers {
            let main = outcomes.len();
            for set in settings.sets_in_force(self.dataset.recipe()) {
                let name = match set {
                    FeatureSet::Auto => classifier.to_string(),
                    _ => format!("{classifier}-{set}"),
                };
                outcomes.push(outcome(name, outcomes.len()));
            }
            if settings.personal {
                let personal = outcome(format!("{classifier}-personal"), outcomes.len());
                outcomes.push(Outcome { general: Some(main), ..personal });
            }
        }
        outcomes
    }
}

fn predictions<'a>(
    learner: Learner,
    ranking: &Ranking,
    set: FeatureSet,
    train: &[&Row],
    test: &[&'a Row<'a>],
) -> Result<Vec<Prediction<'a>>, frisson_learn::Error> {
    let committee = learner.fit(train, ranking.columns(set))?;
    let opinions = committee.judge(test.iter().map(|row| &row.values))?;
    let prediction =
        |(&row, Opinion { probability, votes })| Prediction { row, probability, votes, set };
    Ok(test.iter().zip(opinions).map(prediction).collect())
}

/// Cross-validation within one participant's trials, on the features that others' trials chose.
fn personal<'a>(
    learner: Learner,
    ranking: &Ranking,
    set: FeatureSet,
    own: &[&'a Row<'a>],
) -> Result<Vec<Prediction<'a>>, frisson_learn::Error> {
    let classes = classes_of(own);
    let fewest = folds::undersample(&classes, 0).len() / 2;
    let mut all = Vec::new();
    if fewest >= FEWEST_PERSONAL {
        let seed = learner.dataset.settings.seed;
        for fold in folds::stratified(&classes, PERSONAL_FOLDS.min(fewest), seed) {
            let [train, test] = [fold.train(), fold.test()].map(|side| pick(own, side));
            all.extend(predictions(learner, ranking, set, &train, &test)?);
        }
    }
    Ok(all)
}
