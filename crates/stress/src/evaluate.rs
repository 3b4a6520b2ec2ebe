//! Held-out predictions for each way of choosing features, and their permutation tests.

use frisson_desk::Feature;
use frisson_learn::{Classifier, metrics::Scores};
use frisson_signal::stats;
use rayon::prelude::*;

use crate::{
    Error, Recipe, Selection, Signals, Study, THRESHOLD, Watcher,
    selection::{Picks, go_on},
    split::{Candidate, Split},
};

/// What a fold's classifier was given.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// The subset's features.
    pub features: Vec<Feature>,
    /// The k of k-NN.
    pub neighbours: usize,
}

/// One classifier, on one kind of signals, with one way of choosing features.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    /// The classifier.
    pub classifier: Classifier,
    /// The signals that it could choose from.
    pub signals: Signals,
    /// How it chose.
    pub selection: Selection,
    /// What it chose for each fold.
    pub choices: Vec<Choice>,
    /// Each sample's probability of stress, while its fold was held out.
    pub probabilities: Vec<f64>,
    /// Those predictions, pooled.
    pub scores: Scores,
    /// The accuracy of the same procedure on each shuffle of the labels.
    pub shuffled: Vec<f64>,
}

impl Trial {
    /// The share of samples that were called rightly.
    pub fn accuracy(&self) -> f64 {
        self.scores.confusion.accuracy().unwrap_or(f64::NAN)
    }

    /// The mean accuracy on shuffled labels.
    pub fn chance(&self) -> Option<f64> {
        stats::mean(self.shuffled.iter().copied())
    }

    /// The share of labellings, the true one included, that score at least as well as the true one.
    pub fn p_value(&self) -> Option<f64> {
        let as_good =
            self.shuffled.iter().filter(|&&other| other >= self.accuracy() - 1e-9).count();
        (!self.shuffled.is_empty()).then(|| (as_good + 1) as f64 / (self.shuffled.len() + 1) as f64)
    }
}

/// A trial yet to be run, with its candidate for each labelling and fold.
struct Entry {
    classifier: Classifier,
    signals: Signals,
    selection: Selection,
    candidates: Vec<Vec<Candidate>>,
}

/// How one entry did on one fold.
#[derive(Clone, Default)]
struct Outcome {
    /// For each held-out row, under the true labels.
    probabilities: Vec<(usize, f64)>,
    /// Under each labelling.
    hits: Vec<usize>,
}

impl Study {
    /// Holds out each fold in turn, under the true labels and under each shuffle. The trials are by
    /// classifier, then signals, then selection, and the recipe's own result is the first.
    pub fn evaluate(&self, watcher: &dyn Watcher) -> Result<Vec<Trial>, Error> {
        use Selection::*;
        let selections: &[Selection] = match self.settings.recipe {
            Recipe::Default => &[Nested, AllFeatures, BestSubset],
            Recipe::Paper => &[BestSubset, AllFeatures],
        };
        Ok(self.trials(&self.settings.classifiers, selections, watcher)?.0)
    }

    /// The trials, and what k-NN picks on all the data.
    pub(crate) fn trials(
        &self,
        classifiers: &[Classifier],
        selections: &[Selection],
        watcher: &dyn Watcher,
    ) -> Result<(Vec<Trial>, Picks), Error> {
        let labellings = self.labellings();
        let is_nested = selections.contains(&Selection::Nested);
        let is_slow = |classifier: Classifier| {
            classifier != Classifier::Knn && selections.contains(&Selection::BestSubset)
        };
        let (nested_steps, best_steps) = self.search_steps(labellings.len());
        let passes = 1 + classifiers.iter().filter(|&&classifier| is_slow(classifier)).count();
        watcher.begin(usize::from(is_nested) * nested_steps + best_steps + passes * self.folds);

        let nested = if is_nested { self.nested_picks(&labellings, watcher)? } else { Vec::new() };
        let best = self.best_picks(&labellings, watcher)?;
        let mut entries = Vec::new();
        for &classifier in classifiers {
            let own = is_slow(classifier)
                .then(|| self.best_picks_with(classifier, watcher))
                .transpose()?;
            let best = own.as_ref().map_or(best.as_slice(), std::slice::from_ref);
            for (place, signals) in self.design.comparisons().into_iter().enumerate() {
                let full = vec![self.all_features(signals); self.folds];
                for &selection in selections {
                    let candidates = match selection {
                        Selection::Nested => {
                            let of_folds = |folds: &Vec<Picks>| {
                                folds.iter().map(|picks| picks[place]).collect()
                            };
                            nested.iter().map(of_folds).collect()
                        }
                        Selection::AllFeatures => vec![full.clone(); labellings.len()],
                        Selection::BestSubset => {
                            best.iter().map(|picks| vec![picks[place]; self.folds]).collect()
                        }
                    };
                    entries.push(Entry { classifier, signals, selection, candidates });
                }
            }
        }
        Ok((self.run(&entries, &labellings, watcher)?, best[0].clone()))
    }

    /// With nothing chosen, k is the one nearest to the paper's 5.
    fn all_features(&self, signals: Signals) -> Candidate {
        let neighbours = self.settings.neighbours.iter().copied().min_by_key(|k| k.abs_diff(5));
        Candidate { subset: self.design.full(signals), neighbours: neighbours.unwrap_or(5) }
    }

    fn run(
        &self,
        entries: &[Entry],
        labellings: &[Vec<bool>],
        watcher: &dyn Watcher,
    ) -> Result<Vec<Trial>, Error> {
        let hold_out =
            |fold| go_on(watcher).and_then(|()| self.hold_out(fold, entries, labellings));
        let folds: Vec<Vec<Outcome>> =
            (0..self.folds).into_par_iter().map(hold_out).collect::<Result<_, _>>()?;
        let pool = |(index, entry): (usize, _)| {
            self.pool(entry, folds.iter().map(|outcomes| &outcomes[index]))
        };
        Ok(entries.iter().enumerate().map(pool).collect())
    }

    fn hold_out(
        &self,
        fold: usize,
        entries: &[Entry],
        labellings: &[Vec<bool>],
    ) -> Result<Vec<Outcome>, Error> {
        let split = Split::new(self, &[fold]);
        let mut outcomes = vec![Outcome::default(); entries.len()];
        for (labelling, classes) in labellings.iter().enumerate() {
            let labelled = split.label(classes);
            for (entry, outcome) in entries.iter().zip(&mut outcomes) {
                let Some(candidates) = entry.candidates.get(labelling) else { continue };
                let probabilities = labelled.predict(entry.classifier, candidates[fold])?;
                outcome.hits.push(split.hits(classes, &probabilities));
                if labelling == 0 {
                    outcome.probabilities = split.test.iter().copied().zip(probabilities).collect();
                }
            }
        }
        Ok(outcomes)
    }

    fn pool<'a>(&self, entry: &Entry, folds: impl Iterator<Item = &'a Outcome>) -> Trial {
        let mut probabilities = vec![0.0; self.samples.len()];
        let mut hits = vec![0; entry.candidates.len()];
        for outcome in folds {
            outcome
                .probabilities
                .iter()
                .for_each(|&(row, probability)| probabilities[row] = probability);
            hits.iter_mut().zip(&outcome.hits).for_each(|(sum, hits)| *sum += hits);
        }
        let choice = |&Candidate { subset, neighbours }: &Candidate| Choice {
            features: self.design.features(subset),
            neighbours,
        };
        Trial {
            classifier: entry.classifier,
            signals: entry.signals,
            selection: entry.selection,
            choices: entry.candidates[0].iter().map(choice).collect(),
            scores: Scores::new(&self.truth(), &probabilities, THRESHOLD),
            shuffled: hits[1..]
                .iter()
                .map(|&hits| hits as f64 / self.samples.len() as f64)
                .collect(),
            probabilities,
        }
    }
}

#[cfg(test)]
mod tests {
    use frisson_desk::simulate::Plan;

    use super::*;
    use crate::{Condition, Devices, Model, Sample, Settings, study::simulated};

    struct Unwatched;

    impl Watcher for Unwatched {
        fn begin(&self, _: usize) {}

        fn step(&self) -> bool {
            true
        }
    }

    fn settings(devices: Devices, permutations: usize) -> Settings {
        Settings { devices: Some(devices), permutations, ..Settings::default() }
    }

    fn trials(samples: &[Sample], settings: &Settings) -> Vec<Trial> {
        Study::new(samples.to_vec(), settings).unwrap().evaluate(&Unwatched).unwrap()
    }

    fn small_study() -> Vec<Sample> {
        simulated(&Plan { participants: 7, days: 2, writing_s: 60.0, ..Plan::default() })
    }

    #[test]
    fn a_planted_effect_is_found_in_pressure_alone_and_none_without_it() {
        for effect in [0.3, 0.0] {
            let samples = simulated(&Plan { effect, writing_s: 90.0, ..Plan::default() });
            let trials = trials(&samples, &settings(Devices::Keyboard, 19));
            for trial in trials.iter().filter(|trial| trial.selection == Selection::Nested) {
                let is_planted = effect > 0.0 && trial.signals != Signals::Timing;
                let found = (trial.signals, trial.accuracy(), trial.p_value().unwrap());
                assert_eq!(found.2 <= 0.05 && found.1 > 0.65, is_planted, "{effect}: {found:?}");
                assert!(is_planted || found.2 > 0.05, "{effect}: {found:?}");
            }
        }
    }

    #[test]
    fn a_held_out_persons_labels_reach_neither_their_subset_nor_their_predictions() {
        let (samples, mut flipped) = (small_study(), small_study());
        for sample in &mut flipped[..4] {
            let was_stressed = sample.condition == Condition::Stress;
            sample.condition = if was_stressed { Condition::Neutral } else { Condition::Stress };
        }
        for devices in [Devices::Keyboard, Devices::Mouse, Devices::Both] {
            let [before, after] =
                [&samples, &flipped].map(|all| trials(all, &settings(devices, 0)).remove(0));
            assert_eq!(before.choices[0], after.choices[0]);
            assert_eq!(before.probabilities[..4], after.probabilities[..4]);
            assert_ne!(before.probabilities[4..], after.probabilities[4..]);
        }
    }

    #[test]
    fn a_saved_model_predicts_a_new_person_as_their_fold_did() {
        let samples = small_study();
        for (devices, classifier) in [Devices::Keyboard, Devices::Mouse, Devices::Both]
            .into_iter()
            .zip(Settings::CLASSIFIERS)
        {
            let signals = (devices != Devices::Keyboard).then_some(Signals::Pressure);
            let settings =
                Settings { classifiers: vec![classifier], signals, ..settings(devices, 0) };
            let others = Study::new(samples[4..].to_vec(), &settings).unwrap();
            let saved = others.train(&Default::default(), &Unwatched).unwrap().to_json();
            let model = Model::from_json(&saved).unwrap();
            for (sample, expected) in
                samples[..4].iter().zip(&trials(&samples, &settings)[0].probabilities)
            {
                assert!((model.probability(&sample.block, None).unwrap() - expected).abs() < 1e-4);
            }
            assert!(
                Model::from_json(&saved.replacen("\"weights\":[", "\"weights\":[1,", 1)).is_err()
            );
        }
    }

    #[test]
    fn threads_and_the_order_of_samples_change_nothing() {
        let mut samples = small_study();
        let on_threads = |samples: &[Sample], threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| trials(samples, &settings(Devices::Keyboard, 5)))
        };
        let first = on_threads(&samples, 1);
        samples.reverse();
        assert_eq!(first, on_threads(&samples, 3));
    }
}
