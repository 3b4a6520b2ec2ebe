use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::baseline::Baseline;
use crate::linear::{Independent, fit_lda};
use crate::model::Fitted;
use crate::scaler::Scale;
use crate::{
    AdaBoost, Bemkl, Boosting, DecisionTree, Error, Examples, Forest, Knn, Logistic, Model,
    Network, Qda, Scaling, Svm,
};

/// The kinds of classifier, under the names that users give them.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Classifier {
    /// Gradient-boosted trees.
    BoostedTrees,
    /// A random forest.
    RandomForest,
    /// AdaBoost.
    Adaboost,
    /// One decision tree.
    DecisionTree,
    /// A support vector machine with a Gaussian kernel.
    Svm,
    /// The vote of the nearest neighbours.
    Knn,
    /// Linear discriminant analysis.
    Lda,
    /// Quadratic discriminant analysis.
    Qda,
    /// Logistic regression.
    Logistic,
    /// A feed-forward neural network.
    Network,
    /// Bayesian efficient multiple kernel learning.
    Bemkl,
    /// Gaussian naive Bayes.
    NaiveBayes,
    /// A baseline that always gives the commoner class, or the negative one in a tie.
    Majority,
    /// A baseline that guesses.
    Uniform,
}

impl Classifier {
    /// Whether it ignores the features, and serves only to be compared with.
    pub fn is_baseline(self) -> bool {
        matches!(self, Self::Majority | Self::Uniform)
    }

    /// Trees can split on whether a value is missing; the others need a number in its place.
    fn takes_missing_values(self) -> bool {
        matches!(
            self,
            Self::BoostedTrees | Self::RandomForest | Self::Adaboost | Self::DecisionTree
        )
    }
}

/// A classifier with its settings, not yet fitted. `Settings::from(classifier)` has the defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Settings {
    /// See [`Classifier::BoostedTrees`].
    BoostedTrees(Boosting),
    /// See [`Classifier::RandomForest`].
    RandomForest(Forest),
    /// See [`Classifier::Adaboost`].
    Adaboost(AdaBoost),
    /// See [`Classifier::DecisionTree`].
    DecisionTree(DecisionTree),
    /// See [`Classifier::Svm`].
    Svm(Svm),
    /// See [`Classifier::Knn`].
    Knn(Knn),
    /// See [`Classifier::Lda`].
    Lda,
    /// See [`Classifier::Qda`].
    Qda(Qda),
    /// See [`Classifier::Logistic`].
    Logistic(Logistic),
    /// See [`Classifier::Network`].
    Network(Network),
    /// See [`Classifier::Bemkl`].
    Bemkl(Bemkl),
    /// See [`Classifier::NaiveBayes`].
    NaiveBayes,
    /// See [`Classifier::Majority`].
    Majority,
    /// See [`Classifier::Uniform`].
    Uniform,
}

impl From<Classifier> for Settings {
    fn from(classifier: Classifier) -> Self {
        match classifier {
            Classifier::BoostedTrees => Self::BoostedTrees(Boosting::default()),
            Classifier::RandomForest => Self::RandomForest(Forest::default()),
            Classifier::Adaboost => Self::Adaboost(AdaBoost::default()),
            Classifier::DecisionTree => Self::DecisionTree(DecisionTree::default()),
            Classifier::Svm => Self::Svm(Svm::default()),
            Classifier::Knn => Self::Knn(Knn::default()),
            Classifier::Lda => Self::Lda,
            Classifier::Qda => Self::Qda(Qda::default()),
            Classifier::Logistic => Self::Logistic(Logistic::default()),
            Classifier::Network => Self::Network(Network::default()),
            Classifier::Bemkl => Self::Bemkl(Bemkl::default()),
            Classifier::NaiveBayes => Self::NaiveBayes,
            Classifier::Majority => Self::Majority,
            Classifier::Uniform => Self::Uniform,
        }
    }
}

impl Settings {
    /// The kind of classifier that these settings are for.
    pub fn classifier(&self) -> Classifier {
        match self {
            Self::BoostedTrees(_) => Classifier::BoostedTrees,
            Self::RandomForest(_) => Classifier::RandomForest,
            Self::Adaboost(_) => Classifier::Adaboost,
            Self::DecisionTree(_) => Classifier::DecisionTree,
            Self::Svm(_) => Classifier::Svm,
            Self::Knn(_) => Classifier::Knn,
            Self::Lda => Classifier::Lda,
            Self::Qda(_) => Classifier::Qda,
            Self::Logistic(_) => Classifier::Logistic,
            Self::Network(_) => Classifier::Network,
            Self::Bemkl(_) => Classifier::Bemkl,
            Self::NaiveBayes => Classifier::NaiveBayes,
            Self::Majority => Classifier::Majority,
            Self::Uniform => Classifier::Uniform,
        }
    }

    /// Fits the scaling and then the classifier. The same examples and seed give the same model,
    /// on any machine and any number of threads.
    pub fn fit(&self, examples: &Examples, scaling: Scaling, seed: u64) -> Result<Model, Error> {
        let mut examples = examples.counted()?;
        examples.require_both_classes()?;
        let fill_missing = !self.classifier().takes_missing_values();
        let scales = Scale::fit_all(&examples.features, scaling, fill_missing);
        Scale::apply_all(&scales, &mut examples.features);
        let fitted = match self {
            Self::BoostedTrees(boosting) => Fitted::Trees(boosting.fit(&examples, seed)?),
            Self::RandomForest(forest) => Fitted::Trees(forest.fit(&examples, seed)?),
            Self::Adaboost(adaboost) => Fitted::Trees(adaboost.fit(&examples, seed)?),
            Self::DecisionTree(tree) => Fitted::Trees(tree.fit(&examples, seed)),
            Self::Svm(svm) => Fitted::SupportVectors(svm.fit(&examples)?),
            Self::Knn(knn) => Fitted::Neighbours(knn.fit(&examples)?),
            Self::Lda => Fitted::Linear(fit_lda(&examples)),
            Self::Qda(qda) => Fitted::Quadratic(qda.fit(&examples)?),
            Self::Logistic(logistic) => Fitted::Linear(logistic.fit(&examples)?),
            Self::Network(network) => Fitted::Layers(network.fit(&examples, seed)?),
            Self::Bemkl(bemkl) => Fitted::Kernels(bemkl.fit(&examples, seed)?),
            Self::NaiveBayes => Fitted::Independent(Independent::fit(&examples)),
            Self::Majority => Fitted::Baseline(Baseline::majority(&examples)),
            Self::Uniform => Fitted::Baseline(Baseline::Guess { seed }),
        };
        Model::new(self.classifier(), examples.features.columns(), scales, fitted)
    }
}
