//! An evaluation in words.

use frisson_report::text::{counted, listed, percent};
use frisson_signal::stats;
use frisson_stress::{Condition, HeldOut, Normalise, SIGNIFICANCE, Selection, Trial};

use super::{Classifier, Evaluation, Labelled};
use crate::{VERSION, scores::shared_people};

/// Fewer shuffles than this cannot give a p-value of 0.05.
const FEWEST_PERMUTATIONS: usize = 19;
/// Conditions whose blocks differ more than this in mean length get a warning.
const LENGTH_RATIO: f64 = 1.1;

/// A sentence on how far a model's verdicts can be trusted.
pub fn trust(held_out: &HeldOut) -> String {
    let person = if held_out.simulated { "simulated participant" } else { "participant" };
    let (blocks, people) =
        (counted(held_out.blocks, "block"), counted(held_out.participants, person));
    let result = against_chance(held_out.accuracy, held_out.chance.zip(held_out.p_value));
    format!("Held out in training ({blocks}, {people}), it had {result}.")
}

fn against_chance(accuracy: f64, test: Option<(f64, f64)>) -> String {
    let comparison =
        test.map_or("which was not tested against chance".into(), |(chance, p_value)| {
            let verdict = if p_value <= SIGNIFICANCE { "better" } else { "no better" };
            format!(
                "{verdict} than chance ({} on shuffled labels, p = {p_value:.3})",
                percent(chance)
            )
        });
    format!("{} accuracy, {comparison}", percent(accuracy))
}

fn test_of(trial: &Trial) -> Option<(f64, f64)> {
    trial.chance().zip(trial.p_value())
}

impl Evaluation<'_> {
    /// The result, in a sentence.
    pub(super) fn verdict(&self) -> String {
        let main = &self.trials[0];
        let how = match main.selection {
            Selection::BestSubset => "Optimistic, with features chosen on the test folds",
            _ => "With features chosen in nested folds",
        };
        format!("{how}: {}.", against_chance(main.accuracy(), test_of(main)))
    }

    /// What a reader must know before quoting it.
    pub(super) fn caveats(&self) -> Vec<String> {
        let (study, job) = (&self.labelled.study, &self.labelled.job);
        let mut caveats = Vec::new();
        if study.is_simulated() {
            caveats.push("The data are simulated.".to_owned());
        }
        if let Some(best) =
            self.trials.iter().find(|trial| trial.selection == Selection::BestSubset)
        {
            let on_noise = best.chance().map_or(String::new(), |chance| {
                format!(" The same search gives {} on shuffled labels.", percent(chance))
            });
            caveats.push(format!(
                "The best of {} subsets scores {}, which is optimistic: it is chosen on the test folds.{on_noise}",
                study.subsets(),
                percent(best.accuracy()),
            ));
        }
        caveats.extend(self.limits_of_size());
        let places = study.samples().iter().map(|it| (it.participant.as_str(), it.group.as_str()));
        caveats.extend(shared_people(&job.labelling.by, places));
        if job.method.normalise == Normalise::PersonMean {
            caveats.push(
                "Each person's mean includes their test blocks. The score holds only for people \
                 recorded under the same mix of conditions."
                    .to_owned(),
            );
        }
        if study.uses_totals() && self.lengths_differ() {
            caveats.push(
                "The mouse was followed for longer in one condition than the other. Some of its \
                 features are totals, so the model may be telling length and not stress."
                    .to_owned(),
            );
        }
        let left_out = self.exclusions().rows();
        if left_out > 0 {
            caveats.push(format!(
                "Left out: {left_out} of the recordings or blocks. The exclusions say why."
            ));
        }
        caveats
    }

    /// What too few shuffles or too few blocks do to the test.
    fn limits_of_size(&self) -> impl Iterator<Item = String> {
        let (asked, used) = (&self.labelled.job.method, self.labelled.study.neighbours());
        let shuffles = self.trials[0].shuffled.len();
        let test = if shuffles < asked.permutations {
            // In a balanced design one labelling swaps every label, and scores as the truth does.
            let counts = self.trials[0].scores.confusion;
            let as_good = if counts.positives() == counts.negatives() { 2.0 } else { 1.0 };
            let is_hopeless = as_good / (shuffles + 1) as f64 > SIGNIFICANCE;
            let outlook = if is_hopeless { ", too few for any result to beat chance" } else { "" };
            Some(format!("This design has only {} labellings{outlook}.", shuffles + 1))
        } else {
            (1..FEWEST_PERMUTATIONS).contains(&shuffles).then(|| {
                format!(
                    "With fewer than {FEWEST_PERMUTATIONS} permutations, no result can beat chance."
                )
            })
        };
        let most = used.last().filter(|most| asked.neighbours.iter().any(|k| k > most));
        let voters =
            most.map(|k| format!("There are so few blocks that k-NN takes k = {k} at most."));
        test.into_iter().chain(voters)
    }

    pub(super) fn methods(&self) -> String {
        let (Labelled { study, job, .. }, main) = (self.labelled, &self.trials[0]);
        let classifier = match main.classifier {
            Classifier::Knn => {
                let values = Vec::from_iter(study.neighbours().iter().map(usize::to_string));
                format!("k-nearest neighbours (k = {})", listed(&values, "or"))
            }
            other => other.to_string(),
        };
        let normalised = match job.method.normalise {
            Normalise::None => "",
            Normalise::Baseline => ", less the mean of each person's baseline blocks,",
            Normalise::PersonMean => ", less the mean of all of each person's blocks,",
        };
        let chosen = match main.selection {
            Selection::BestSubset => "on the test folds, which overstates accuracy",
            _ => "within each fold, by holding out each of the other folds in turn",
        };
        let test = match main.shuffled.len() {
            0 => String::new(),
            count => {
                format!(" The whole procedure was repeated on {count} shuffles of the labels.")
            }
        };
        format!(
            "{} of {} were analysed with frisson {VERSION}, after Silva, Wang and Gutierrez-Osuna. \
             Their features{normalised} were projected by linear discriminant analysis and \
             classified by {classifier}, with one {} held out at a time. Of {} subsets of the \
             features, the best was chosen {chosen}.{test}",
            counted(study.samples().len(), "block"),
            counted(study.participants(), "participant"),
            job.labelling.by,
            study.subsets(),
        )
    }

    fn lengths_differ(&self) -> bool {
        let mean_s = |condition| {
            let samples = self.labelled.study.samples().iter();
            let own = samples.filter(|sample| sample.condition == condition);
            stats::mean(own.filter_map(|sample| sample.block.mouse_s())).unwrap_or(0.0)
        };
        let [neutral_s, stress_s] = [Condition::Neutral, Condition::Stress].map(mean_s);
        neutral_s.max(stress_s) > LENGTH_RATIO * neutral_s.min(stress_s)
    }
}
