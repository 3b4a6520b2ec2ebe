//! The plain settings of training and of comparing.

use frisson_eda::artifacts::{FlatWindows, Learner, Model, Pipeline, Protocol, RuleSet, Truth};
use frisson_learn::{Classifier, metrics::Metric};
use serde::{Deserialize, Serialize};

use crate::{Error, scores::PARTICIPANT};

/// The ten classifiers that Gashi et al. (2020) compare.
pub const CLASSIFIERS: [Classifier; 10] = [
    Classifier::BoostedTrees,
    Classifier::RandomForest,
    Classifier::Adaboost,
    Classifier::DecisionTree,
    Classifier::Svm,
    Classifier::Knn,
    Classifier::Lda,
    Classifier::Qda,
    Classifier::Logistic,
    Classifier::Network,
];

/// How to train. The default rebuilds the built-in model from its labels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The features, and the steps around the fit.
    pub recipe: Pipeline,
    /// The classifiers; empty for the recipe's own. Training takes one, and evaluating any number.
    pub classifiers: Vec<Classifier>,
    /// Whether flat windows are called clean; `None` for on in the paper's recipe alone.
    pub flat_rule: Option<bool>,
    /// The score by which a grid search picks each classifier's settings; `None` for no search.
    pub search: Option<Metric>,
    /// A model to adapt, in place of starting from nothing.
    #[serde(skip)]
    pub start_from: Option<Model>,
    /// How votes settle a window.
    pub truth: Truth,
    /// Whether flat windows count.
    pub flat_windows: FlatWindows,
    /// The source of every random choice.
    pub seed: u64,
}

impl Settings {
    /// Which windows count, and against what.
    pub fn protocol(&self) -> Protocol {
        Protocol { truth: self.truth, flat_windows: self.flat_windows }
    }

    /// Whether anything is set that only training would use.
    fn names_a_learner(&self) -> bool {
        let Self { truth, flat_windows, seed, .. } = *self;
        *self != Self { truth, flat_windows, seed, ..Self::default() }
    }

    /// The one way to train that these settings name.
    pub fn learner(&self) -> Result<Learner, Error> {
        let [learner] = self.learners()?.try_into().map_err(|_| frisson_eda::Error::Setting {
            name: "to train a model, --classifier",
            allowed: "one classifier",
            given: self.classifiers.len().to_string(),
        })?;
        Ok(learner)
    }

    /// A way to train for each classifier, the recipe's own first.
    pub fn learners(&self) -> Result<Vec<Learner>, Error> {
        let usual = Learner::new(self.recipe);
        let learner = Learner {
            flat_rule: self.flat_rule.unwrap_or(usual.flat_rule),
            search: self.search,
            start_from: self.start_from.clone(),
            seed: self.seed,
            ..usual
        };
        let mut classifiers = self.classifiers.clone();
        classifiers.extend(self.classifiers.is_empty().then_some(learner.classifier));
        classifiers.sort_by_key(|&classifier| classifier != learner.classifier);
        let with = |classifier| {
            let learner = Learner { classifier, ..learner.clone() };
            learner.check()?;
            Ok(learner)
        };
        classifiers.into_iter().map(with).collect()
    }
}

/// Another detector to score on the same folds.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rival {
    /// The default recipe's boosted trees.
    Default,
    /// The paper's boosted trees.
    Paper,
    /// EDA Explorer's features and support vector machine, trained on these labels.
    EdaExplorer,
    /// The paper's six guidelines as rules.
    Guidelines,
    /// The EDAQA rules.
    Edaqa,
}

/// How to hold recordings out, and what to score besides the classifiers of [`Settings`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Comparison {
    /// The manifest column whose values are held out in turn, or `recording`.
    pub by: String,
    /// Other detectors.
    pub compare: Vec<Rival>,
    /// Models to score as they are. With any, nothing is trained unless the settings say how.
    #[serde(skip)]
    pub models: Vec<Model>,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { by: PARTICIPANT.into(), compare: Vec::new(), models: Vec::new() }
    }
}

/// What gives one row of scores.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Contestant {
    /// Trained afresh for each fold.
    Trained(Learner),
    Fixed(Model),
}

impl Comparison {
    /// Each contestant once, under a name of its own, with the baselines last.
    pub(super) fn contestants(
        &self,
        settings: &Settings,
    ) -> Result<Vec<(String, Contestant)>, Error> {
        let fixed = |model: Model| (model.name().to_owned(), Contestant::Fixed(model));
        let trained =
            |learner: Learner| (learner.classifier.to_string(), Contestant::Trained(learner));
        let published = |pipeline| Learner { seed: settings.seed, ..Learner::new(pipeline) };
        let mut all: Vec<_> = self.models.iter().cloned().map(fixed).collect();
        if self.models.is_empty() || settings.names_a_learner() {
            let learners = settings.learners()?;
            let base = learners[0].start_from.clone();
            all.extend(learners.into_iter().map(trained).chain(base.map(fixed)));
        }
        all.extend(self.compare.iter().map(|rival| {
            let contestant = match rival {
                Rival::Default => Contestant::Trained(published(Pipeline::Default)),
                Rival::Paper => Contestant::Trained(published(Pipeline::Paper)),
                Rival::EdaExplorer => Contestant::Trained(published(Pipeline::EdaExplorer)),
                Rival::Guidelines => Contestant::Fixed(RuleSet::Guidelines.into()),
                Rival::Edaqa => Contestant::Fixed(RuleSet::Edaqa.into()),
            };
            (rival.to_string(), contestant)
        }));
        if all.iter().any(|(_, contestant)| matches!(contestant, Contestant::Trained(_))) {
            let baseline = |classifier| Learner { classifier, ..published(settings.recipe) };
            all.extend([Classifier::Majority, Classifier::Uniform].map(baseline).map(trained));
        }
        Ok(told_apart(all))
    }
}

/// Drops repeats, and numbers different contestants that share a name.
fn told_apart(named: Vec<(String, Contestant)>) -> Vec<(String, Contestant)> {
    let mut apart: Vec<(String, Contestant)> = Vec::new();
    for (name, contestant) in named {
        if apart.iter().all(|(_, earlier)| *earlier != contestant) {
            let is_taken = apart.iter().any(|(earlier, _)| *earlier == name);
            let name = if is_taken { format!("{name}-{}", apart.len() + 1) } else { name };
            apart.push((name, contestant));
        }
    }
    apart
}
