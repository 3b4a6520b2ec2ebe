use serde::{Deserialize, Serialize};

use crate::Matrix;

/// Scaled values are held within this, so that sums of their squares stay finite.
const LARGEST: f64 = 1e15;

/// How features are brought to a common scale, from the training rows alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// As they are.
    #[default]
    None,
    /// The lowest training value becomes 0 and the highest 1.
    MinMax,
    /// The training mean becomes 0 and the standard deviation 1.
    Standard,
}

/// One feature's fitted scaling.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    origin: f64,
    unit: f64,
    /// What stands in for a missing value, before scaling.
    fill: Option<f64>,
}

impl Scale {
    /// Each feature's scale; none at all when there is nothing to do.
    pub(crate) fn fit_all(features: &Matrix, scaling: Scaling, fill_missing: bool) -> Vec<Self> {
        if scaling == Scaling::None && !fill_missing {
            return Vec::new();
        }
        let scale = |(feature, summary): (usize, Summary)| {
            let mean = summary.sum / summary.count.max(1.0);
            let (lowest, highest) = (f64::from(summary.lowest), f64::from(summary.highest));
            let (origin, unit) = match scaling {
                Scaling::None => (0.0, 1.0),
                _ if highest <= lowest => (mean, 1.0),
                Scaling::MinMax => (lowest, highest - lowest),
                Scaling::Standard => {
                    let offsets = features.column(feature).map(|value| f64::from(value) - mean);
                    let squares =
                        offsets.filter(|offset| !offset.is_nan()).map(|offset| offset * offset);
                    (mean, (squares.sum::<f64>() / summary.count).sqrt())
                }
            };
            Self { origin, unit, fill: fill_missing.then_some(mean) }
        };
        Summary::of_columns(features).into_iter().enumerate().map(scale).collect()
    }

    pub(crate) fn apply_all(scales: &[Self], features: &mut Matrix) {
        for row in features.rows_mut() {
            for (value, scale) in row.iter_mut().zip(scales) {
                let known =
                    if value.is_nan() { scale.fill.unwrap_or(f64::NAN) } else { (*value).into() };
                *value = ((known - scale.origin) / scale.unit).clamp(-LARGEST, LARGEST) as f32;
            }
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.unit > 0.0
    }
}

/// One feature's values, without the missing ones.
#[derive(Clone, Copy)]
struct Summary {
    count: f64,
    sum: f64,
    lowest: f32,
    highest: f32,
}

impl Summary {
    fn of_columns(features: &Matrix) -> Vec<Self> {
        let empty = Self { count: 0.0, sum: 0.0, lowest: f32::MAX, highest: f32::MIN };
        let mut summaries = vec![empty; features.columns()];
        for row in features.rows() {
            let present = summaries.iter_mut().zip(row).filter(|(_, value)| !value.is_nan());
            present.for_each(|(summary, &value)| summary.add(value));
        }
        summaries
    }

    fn add(&mut self, value: f32) {
        self.count += 1.0;
        self.sum += f64::from(value);
        if value < self.lowest {
            self.lowest = value;
        }
        if value > self.highest {
            self.highest = value;
        }
    }
}
