use frisson_eda::Recipe;
use frisson_learn::Classifier;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::{Error, error::require};

/// Which of each channel's ranked features a model uses. Each set holds those before it.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FeatureSet {
    /// Whichever of the others does best in folds of the training rows.
    Auto,
    /// The top five, with ties.
    M1,
    /// The top ten, with ties.
    M2,
    /// All.
    M3,
}

/// How models are trained and evaluated. Training uses the first classifier and feature set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The classifiers to compare.
    pub classifiers: Vec<Classifier>,
    /// The feature sets to compare. With none, the recipe's.
    pub feature_sets: Vec<FeatureSet>,
    /// Columns of the events that join the channels, each with a kernel of its own.
    pub views: Vec<String>,
    /// The column whose values are held out in turn.
    pub by: String,
    /// How many balanced draws are made of the training rows.
    pub repeats: usize,
    /// Whether to compare with models fitted to each participant's own trials.
    pub personal: bool,
    /// Whether to shuffle each participant's classes first, as a control.
    pub shuffle: bool,
    /// How often the whole evaluation is run again on shuffled classes.
    pub permutations: usize,
    /// The source of every random choice.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            classifiers: vec![Classifier::Bemkl],
            feature_sets: Vec::new(),
            views: Vec::new(),
            by: super::dataset::PARTICIPANT.into(),
            repeats: 5,
            personal: false,
            shuffle: false,
            permutations: 0,
            seed: 0,
        }
    }
}

impl Settings {
    /// Every classifier that heeds the features, the paper's first.
    pub fn all_classifiers() -> Vec<Classifier> {
        let mut all = Vec::from_iter(
            <Classifier as strum::VariantArray>::VARIANTS
                .iter()
                .copied()
                .filter(|it| !it.is_baseline()),
        );
        all.sort_by_key(|classifier| *classifier != Classifier::Bemkl);
        all
    }

    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), Error> {
        require(!self.classifiers.is_empty(), "the classifiers", "one or more", &self.classifiers)?;
        require((1..=100).contains(&self.repeats), "the repeats", "from 1 to 100", self.repeats)?;
        require(self.permutations <= 10_000, "the permutations", "at most 10000", self.permutations)
    }

    /// The feature sets in force, the main one first.
    pub(super) fn sets_in_force(&self, recipe: Recipe) -> &[FeatureSet] {
        use FeatureSet::{Auto, M1, M2, M3};
        match recipe {
            _ if !self.feature_sets.is_empty() => &self.feature_sets,
            Recipe::Default => &[Auto, M1, M2, M3],
            Recipe::Paper => &[M2, M1, M3],
        }
    }
}
