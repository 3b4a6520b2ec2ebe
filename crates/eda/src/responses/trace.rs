//! A signal on the grid as a continuous curve. Positions are in samples, and need not be whole.

use std::ops::Range;

/// A signal and its slope. Both are NaN in gaps and beyond the ends.
pub struct Trace {
    levels: Vec<f64>,
}

impl Trace {
    pub fn new(levels: Vec<f64>) -> Self {
        Self { levels }
    }

    /// Smooths with a bell whose deviation is a quarter of a second. It cannot overshoot.
    pub fn smooth(values: &[f64]) -> Self {
        Self::filtered(values, [6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0])
    }

    /// Smooths with a local parabola (Savitzky-Golay), which keeps a peak's height and time.
    pub fn sharp(values: &[f64]) -> Self {
        Self::filtered(values, [17.0 / 35.0, 12.0 / 35.0, -3.0 / 35.0])
    }

    fn filtered(values: &[f64], [centre, near, far]: [f64; 3]) -> Self {
        let mut levels = vec![f64::NAN; values.len()];
        for (level, [a, b, c, d, e]) in levels.iter_mut().skip(2).zip(values.array_windows()) {
            *level = centre * c + near * (b + d) + far * (a + e);
        }
        Self { levels }
    }

    pub fn level(&self, index: usize) -> f64 {
        self.levels.get(index).copied().unwrap_or(f64::NAN)
    }

    /// The slope halfway between a sample and the one before.
    pub fn slope(&self, index: usize) -> f64 {
        self.level(index) - self.level(index.wrapping_sub(1))
    }

    /// The runs of samples at which the slope is positive, where they end in a peak and not a gap.
    pub fn climbs(&self) -> impl Iterator<Item = Range<usize>> {
        let begins = |&index: &usize| {
            let before = self.slope(index - 1);
            before <= 0.0 || before.is_nan()
        };
        (1..self.levels.len()).filter(begins).filter_map(|index| self.climb_through(index))
    }

    /// The one of the [`Self::climbs`] that a sample is in.
    pub fn climb_through(&self, index: usize) -> Option<Range<usize>> {
        let rises = |index: &usize| self.slope(*index) > 0.0;
        let start = (0..=index).rev().take_while(rises).last()?;
        let end = (index..).take_while(rises).last()? + 1;
        self.slope(end).is_finite().then_some(start..end)
    }

    /// The level on the parabola through the three nearest samples.
    pub fn level_at(&self, position: f64) -> f64 {
        let nearest = position.round() as usize;
        let offset = position - nearest as f64;
        let (before, after) = (self.slope(nearest), self.slope(nearest + 1));
        self.level(nearest) + offset * (after + before + offset * (after - before)) / 2.0
    }

    /// Walks from `from` to `to`, either way, to where the slope falls to a bound.
    pub fn slope_falls_to(&self, bound: impl Fn(f64) -> f64, from: usize, to: usize) -> Crossing {
        let excess = |index: usize| self.slope(index) - bound(index as f64 - 0.5);
        match falls_to_zero(excess, from, to) {
            Crossing::At(position) => Crossing::At(position - 0.5),
            other => other,
        }
    }
}

/// How a search along a trace ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Crossing {
    At(f64),
    Gap,
    NotReached,
}

impl Crossing {
    /// The position, or `limit` if the search got that far.
    pub fn or_limit(self, limit: f64) -> Option<f64> {
        match self {
            Self::At(position) => Some(position),
            Self::NotReached => Some(limit),
            Self::Gap => None,
        }
    }
}

/// Walks from `from` to `to`, either way, to where a function of the sample falls to zero.
pub fn falls_to_zero(function: impl Fn(usize) -> f64, from: usize, to: usize) -> Crossing {
    let direction = if to < from { -1 } else { 1 };
    let mut previous = None;
    for steps in 0..=from.abs_diff(to) {
        let index = from.wrapping_add_signed(direction * steps as isize);
        let value = function(index);
        if !value.is_finite() {
            return Crossing::Gap;
        } else if value <= 0.0 {
            let overshoot = previous.map_or(0.0, |previous: f64| value / (value - previous));
            return Crossing::At(index as f64 - direction as f64 * overshoot);
        }
        previous = Some(value);
    }
    Crossing::NotReached
}
