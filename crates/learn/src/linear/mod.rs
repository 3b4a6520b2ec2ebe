//! Classifiers that come down to a small system of equations: logistic regression, LDA, QDA and
//! naive Bayes.

pub(crate) mod algebra;
mod bayes;
mod discriminant;
mod logistic;
pub mod projection;

use serde::{Deserialize, Serialize};

pub(crate) use self::bayes::Independent;
pub use self::discriminant::Qda;
pub(crate) use self::discriminant::{Quadratic, fit_lda};
pub use self::logistic::Logistic;
use crate::Matrix;
use crate::error::{Error, expect_count};
use crate::model::Predictor;
use crate::vector::{dot, probability};

/// Log-odds that are a weighted sum of the features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Linear {
    intercept: f64,
    coefficients: Vec<f64>,
    /// How far one standard deviation of each feature moves the log-odds.
    effects: Vec<f32>,
}

impl Linear {
    /// The model whose log-odds are `at_centre` where the features are at `centre`.
    fn new(coefficients: Vec<f64>, centre: &[f64], at_centre: f64, variances: &[f64]) -> Self {
        let effect = |(slope, variance): (&f64, &f64)| (slope.abs() * variance.sqrt()) as f32;
        let effects = coefficients.iter().zip(variances).map(effect).collect();
        Self { intercept: at_centre - dot(&coefficients, centre), coefficients, effects }
    }
}

impl Predictor for Linear {
    fn probabilities(&self, features: &Matrix) -> Vec<f64> {
        let log_odds = |row: &[f32]| {
            let terms =
                row.iter().zip(&self.coefficients).map(|(&value, slope)| f64::from(value) * slope);
            self.intercept + terms.sum::<f64>()
        };
        features.rows().map(log_odds).map(probability).collect()
    }

    fn importance(&self) -> Option<&[f32]> {
        Some(&self.effects)
    }

    fn check(&self, features: usize) -> Result<(), Error> {
        expect_count("coefficients", features, self.coefficients.len())?;
        expect_count("feature effects", features, self.effects.len())
    }
}
