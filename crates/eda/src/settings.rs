use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Artifacts, Error, Recipe, grid};

/// The choices that an analysis leaves to its user.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// This project's defaults, or the method as published.
    pub recipe: Recipe,
    /// What becomes of flagged windows.
    pub artifacts: Artifacts,
    /// The smallest response that counts, in µS.
    pub threshold_us: f64,
    /// The length of a quality period, in seconds: a whole number of windows.
    pub period_s: f64,
    /// What each term takes from the quality index.
    pub weights: Weights,
    /// The least clean or repaired time that a measure needs, in seconds.
    pub min_clean_s: f64,
    /// The least share of a period or interval, from 0 to 1, that must be clean or repaired.
    pub min_clean_share: f64,
}

impl Settings {
    /// A recipe's own settings.
    pub fn of(recipe: Recipe) -> Self {
        Self {
            recipe,
            artifacts: match recipe {
                Recipe::Default => Artifacts::Repair,
                Recipe::Paper => Artifacts::Exclude,
            },
            threshold_us: match recipe {
                Recipe::Default => 0.03,
                Recipe::Paper => 0.01,
            },
            period_s: 300.0,
            weights: Weights { artifacts: 50.0, movement: 25.0, temperature: 25.0 },
            min_clean_s: 10.0,
            min_clean_share: 0.2,
        }
    }

    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), Error> {
        let require = |holds: bool, name, allowed, given: f64| {
            holds.then_some(()).ok_or(Error::Setting { name, allowed, given: given.to_string() })
        };
        let Self { threshold_us, period_s, min_clean_s, min_clean_share, .. } = *self;
        let positive = |value: f64| value > 0.0 && value.is_finite();
        require(positive(threshold_us), "the response threshold", "above 0 µS", threshold_us)?;
        grid::whole_windows("the quality period", period_s)?;
        require(positive(min_clean_s), "the least clean time", "above 0 s", min_clean_s)?;
        let is_share = (0.0..=1.0).contains(&min_clean_share);
        require(is_share, "the least clean share", "from 0 to 1", min_clean_share)?;
        if (self.recipe, self.artifacts) == (Recipe::Paper, Artifacts::Repair) {
            let (name, allowed) = ("the treatment of artifacts", "`exclude` in the paper's recipe");
            return Err(Error::Setting { name, allowed, given: self.artifacts.to_string() });
        }
        self.weights.check()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(Recipe::Default)
    }
}

/// The points that each term can take from a quality index of 100.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    /// Taken in proportion to the share of artifact windows.
    pub artifacts: f64,
    /// Taken when movement is vigorous.
    pub movement: f64,
    /// Taken when skin temperature is changing.
    pub temperature: f64,
}

impl Weights {
    fn check(self) -> Result<(), Error> {
        let Self { artifacts, movement, temperature } = self;
        let whole = (artifacts + movement + temperature - 100.0).abs() < 1e-6;
        if whole && artifacts.min(movement).min(temperature) >= 0.0 {
            Ok(())
        } else {
            Err(Self::refusal(format!("{artifacts},{movement},{temperature}")))
        }
    }

    fn refusal(given: String) -> Error {
        let allowed = "three numbers from 0 that add up to 100, such as 50,25,25";
        Error::Setting { name: "the quality weights", allowed, given }
    }
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers: Result<Vec<f64>, _> =
            text.split(',').map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[artifacts, movement, temperature]) => {
                Ok(Self { artifacts, movement, temperature })
            }
            _ => Err(Self::refusal(text.to_owned())),
        }
    }
}
