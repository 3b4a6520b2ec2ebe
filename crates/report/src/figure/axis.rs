use std::ops::RangeInclusive;

use crate::text;

const LONGEST_CATEGORY: usize = 32;

/// What one direction of a [`crate::Figure`] shows.
#[derive(Debug, Clone)]
#[must_use]
pub struct Axis {
    pub(super) label: String,
    values: Values,
}

#[derive(Debug, Clone)]
enum Values {
    Linear { including: Vec<f64> },
    Categories(Vec<String>),
}

/// An axis fitted to its data.
#[derive(Debug)]
pub(super) struct Scale {
    low: f64,
    high: f64,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Numbers, over a round range that holds the data.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), values: Values::Linear { including: Vec::new() } }
    }

    /// Numbers, over a round range that holds the data and `range`.
    pub fn spanning(label: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        let including = vec![*range.start(), *range.end()];
        Self { label: label.into(), values: Values::Linear { including } }
    }

    /// Names at 0, 1, 2 and so on. When they are too many to print, some are passed over.
    pub fn categories(
        label: impl Into<String>,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let names = names.into_iter().map(|name| text::shortened(name.as_ref(), LONGEST_CATEGORY));
        Self { label: label.into(), values: Values::Categories(names.collect()) }
    }

    pub(super) fn fit(&self, data: impl Iterator<Item = f64>, length: f64) -> Scale {
        match &self.values {
            Values::Linear { including } => {
                Scale::round(data.chain(including.iter().copied()), (length / 70.0).max(4.0))
            }
            Values::Categories(names) => {
                let stride = names.len().div_ceil((length / 24.0) as usize).max(1);
                let ticks = (0..).map(f64::from).zip(names.iter().cloned()).step_by(stride);
                Scale { low: -0.5, high: names.len().max(1) as f64 - 0.5, ticks: ticks.collect() }
            }
        }
    }
}

impl Scale {
    /// Steps of 1, 2 or 5 times a power of ten, about `steps` of them.
    fn round(data: impl Iterator<Item = f64>, steps: f64) -> Self {
        let extremes = data.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = match extremes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            Some((low, high)) if high - low > 1e-9 * high.abs().max(1e-3) => (low, high),
            Some((only, _)) => (only, only + only.abs().max(1.0)),
            None => (0.0, 1.0),
        };
        let rough = high / steps - low / steps;
        let power = 10_f64.powf(rough.log10().floor());
        let step = power
            * match rough / power {
                ..1.5 => 1.0,
                ..3.2 => 2.0,
                ..7.0 => 5.0,
                _ => 10.0,
            };
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let values = (first as i64..=last as i64).map(|index| index as f64 * step);
        let ticks = values.map(|value| (value, format!("{value:.decimals$}"))).collect();
        Self { low: first * step, high: last * step, ticks }
    }

    /// Where a value lies, from 0 at the axis's start to 1 at its end.
    pub fn position(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// The characters in the longest tick label.
    pub fn longest_tick(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(data: &[f64]) -> Vec<String> {
        Scale::round(data.iter().copied(), 4.0).ticks.into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn ticks_are_round_and_cover_the_data() {
        assert_eq!(
            labels(&[0.03, 0.3, f64::NAN]),
            ["0.00", "0.05", "0.10", "0.15", "0.20", "0.25", "0.30"]
        );
        assert_eq!(labels(&[-12.0, 130.0]), ["-50", "0", "50", "100", "150"]);
    }

    #[test]
    fn one_value_or_none_still_has_a_range() {
        assert_eq!(labels(&[]), labels(&[0.0, 0.0]));
        assert_eq!(labels(&[4.0]), ["4", "5", "6", "7", "8"]);
    }
}
