//! An evaluation's report.

use frisson_desk::Feature;
use frisson_report::{
    Report,
    stress::{Comparison, StressPage},
    text::counted,
};
use frisson_signal::stats;
use frisson_stress::{Devices, Selection, Trial};

use super::{Evaluation, tables::shared_features};

impl Evaluation<'_> {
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
        let (groups, chosen) = (self.groups(main), self.chosen(main));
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
            chosen: chosen.iter().map(|(feature, share)| (feature.to_string(), *share)).collect(),
            glossary: chosen.iter().map(|(it, _)| format!("{it}: {}", it.description())).collect(),
            exclusions: self.exclusions(),
            methods: self.methods(),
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
    fn chosen(&self, main: &Trial) -> Vec<(Feature, f64)> {
        let offered = self.trials.iter().find(|trial| trial.selection == Selection::AllFeatures);
        let share = |feature: &Feature| {
            let using = main.choices.iter().filter(|choice| choice.features.contains(feature));
            (*feature, using.count() as f64 / main.choices.len() as f64)
        };
        offered.iter().flat_map(|trial| &trial.choices[0].features).map(share).collect()
    }
}
