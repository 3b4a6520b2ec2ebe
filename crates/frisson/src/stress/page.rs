//! An evaluation in words, and its report.

use frisson_report::{
    Report,
    stress::{Comparison, StressPage},
    text::{counted, percent},
};
use frisson_signal::stats;
use frisson_stress::{Condition, Devices, HeldOut, Normalise, SIGNIFICANCE, Selection, Trial};

use super::{Evaluation, tables::shared_features};
use crate::scores::shared_people;

/// Fewer shuffles than this cannot give a p-value of 0.05.
const FEWEST_PERMUTATIONS: usize = 19;
/// Conditions whose blocks differ more than this in mean length get a warning.
const LENGTH_RATIO: f64 = 1.1;

/// A sentence on how far a model's verdicts can be trusted.
pub fn trust(held_out: &HeldOut) -> String {
    let (blocks, people) =
        (counted(held_out.blocks, "block"), counted(held_out.participants, "participant"));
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
        if self.labelled.is_simulated {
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
        if (1..FEWEST_PERMUTATIONS).contains(&job.method.permutations) {
            caveats.push(format!(
                "With fewer than {FEWEST_PERMUTATIONS} permutations, no result can beat chance."
            ));
        }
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
                "Blocks are longer in one condition than the other. Some mouse features are \
                 totals, so the model may be telling length and not stress."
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

    fn lengths_differ(&self) -> bool {
        let mean_s = |condition| {
            let samples = self.labelled.study.samples().iter();
            let own = samples.filter(|sample| sample.condition == condition);
            stats::mean(own.map(|sample| sample.block.recorded_s())).unwrap_or(0.0)
        };
        let [neutral_s, stress_s] = [Condition::Neutral, Condition::Stress].map(mean_s);
        neutral_s.max(stress_s) > LENGTH_RATIO * neutral_s.min(stress_s)
    }

    pub(super) fn report(&self) -> Report {
        let (study, main) = (&self.labelled.study, &self.trials[0]);
        let devices = if study.devices() == Devices::Both {
            "keyboard and mouse".into()
        } else {
            study.devices().to_string()
        };
        let alike = |trial: &&Trial| {
            (trial.classifier, trial.selection) == (main.classifier, main.selection)
        };
        let curves = self
            .trials
            .iter()
            .filter(alike)
            .map(|trial| (trial.signals.to_string(), self.curve(trial)));
        let groups = self.groups(main);
        StressPage {
            title: format!("Stress from the {devices}"),
            subtitle: format!(
                "{}, {}, {}, one {} held out at a time",
                counted(study.participants(), "participant"),
                counted(study.samples().len(), "block"),
                main.classifier,
                self.labelled.job.labelling.by,
            ),
            verdict: self.verdict(),
            caveats: self.caveats(),
            auc: main.scores.auc,
            comparisons: self.trials.iter().map(|trial| self.comparison(trial)).collect(),
            confusion: main.scores.confusion.matrix(),
            curves: curves.collect(),
            shuffled: &main.shuffled,
            groups: groups
                .iter()
                .map(|group| group.name)
                .zip(self.group_accuracies(main))
                .collect(),
            chosen: self.chosen(main),
            exclusions: self.exclusions(),
        }
        .render()
    }

    fn comparison(&self, trial: &Trial) -> Comparison {
        let selection = match trial.selection {
            Selection::Nested => "chosen in nested folds",
            Selection::AllFeatures => "all",
            Selection::BestSubset => "best subset (optimistic)",
        };
        Comparison {
            classifier: trial.classifier.to_string(),
            signals: trial.signals.to_string(),
            selection,
            features: if trial.selection == Selection::AllFeatures {
                String::new()
            } else {
                shared_features(trial)
            },
            accuracy: trial.accuracy(),
            deviation: stats::standard_deviation(self.group_accuracies(trial).into_iter()),
            chance: trial.chance(),
            p_value: trial.p_value(),
        }
    }

    /// Each feature on offer, and the share of folds that used it.
    fn chosen(&self, main: &Trial) -> Vec<(String, f64)> {
        let offered = self.trials.iter().find(|trial| trial.selection == Selection::AllFeatures);
        let share = |feature| {
            let using = main.choices.iter().filter(|choice| choice.features.contains(feature));
            (ToString::to_string(feature), using.count() as f64 / main.choices.len() as f64)
        };
        offered.iter().flat_map(|trial| &trial.choices[0].features).map(share).collect()
    }
}
