//! Summaries that leave gaps out, and are `None` when nothing remains.

use std::ops::AddAssign;

use fearless_simd::{Level, dispatch, f64x4, f64x8, i64x8, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

/// A running mean. Means of separate values add up to the mean of them all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    /// The mean of a run of values.
    pub fn of(values: &[f64]) -> Self {
        let [count, sum] = dispatch!(Level::new(), simd => sums(simd, values));
        Self { sum, count: count as usize }
    }

    /// The mean of the values so far.
    pub fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// How many values there were.
    pub fn count(self) -> usize {
        self.count
    }
}

impl AddAssign for Mean {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }
}

impl Extend<f64> for Mean {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, values: I) {
        for value in values.into_iter().filter(|value| value.is_finite()) {
            self.sum += value;
            self.count += 1;
        }
    }
}

/// A running least-squares line through points (x, y). Trends add up as means do.
///
/// It keeps plain sums, so count x from somewhere near the points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    y: Mean,
    x: f64,
    xx: f64,
    xy: f64,
}

impl Trend {
    /// The trend of values at x = 0, `step`, 2 × `step`, …
    pub fn of_even(values: &[f64], step: f64) -> Self {
        let [count, sum, x, xx, xy] = dispatch!(Level::new(), simd => sums(simd, values));
        Self {
            y: Mean { sum, count: count as usize },
            x: x * step,
            xx: xx * step * step,
            xy: xy * step,
        }
    }

    /// The mean of y.
    pub fn mean(self) -> Option<f64> {
        self.y.value()
    }

    /// How many points there were.
    pub fn count(self) -> usize {
        self.y.count
    }

    /// The slope of y on x.
    pub fn slope(self) -> Option<f64> {
        let spread = self.xx - self.x * self.x / self.y.count as f64;
        (self.y.count > 1 && spread > 0.0).then_some((self.xy - self.x * self.mean()?) / spread)
    }

    /// The trend of the same points with `offset` added to each x.
    #[must_use]
    pub fn shifted(self, offset: f64) -> Self {
        let x = self.x + offset * self.y.count as f64;
        Self { x, xx: self.xx + offset * (self.x + x), xy: self.xy + offset * self.y.sum, ..self }
    }
}

impl Extend<(f64, f64)> for Trend {
    fn extend<I: IntoIterator<Item = (f64, f64)>>(&mut self, points: I) {
        for (x, y) in points.into_iter().filter(|(_, y)| y.is_finite()) {
            *self += Self { y: Mean { sum: y, count: 1 }, x, xx: x * x, xy: x * y };
        }
    }
}

impl AddAssign for Trend {
    fn add_assign(&mut self, other: Self) {
        self.y += other.y;
        self.x += other.x;
        self.xx += other.xx;
        self.xy += other.xy;
    }
}

/// The first `N` of the sums of 1, y, x, x² and xy, over the values y outside gaps at indices x.
#[simd]
fn sums<S: Simd, const N: usize>(simd: S, values: &[f64]) -> [f64; N] {
    let (blocks, rest) = values.as_chunks();
    let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(f64::NAN));
    let zero = f64x4::splat(simd, 0.0);
    let (mut sums, mut x) = ([zero; N], f64x4::load_array(simd, [0.0, 1.0, 2.0, 3.0]));
    for index in 0..=blocks.len() {
        let y = f64x4::load_array_ref(simd, blocks.get(index).unwrap_or(&last));
        let terms = [zero + 1.0, y, x, x * x, x * y];
        for term in 0..N {
            sums[term] += y.is_finite().select(terms[term], zero);
        }
        x += 4.0;
    }
    // In order, so that every processor rounds alike.
    sums.map(|lanes| lanes.iter().sum())
}

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut mean = Mean::default();
    mean.extend(values);
    mean.value()
}

/// The median; the mean of the middle two for an even count.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

/// The value below which a share (0 to 1) of the values lie, interpolated as NumPy does.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    /// Up to this many values, counting is faster than selecting: it has no branch to mispredict.
    const FEW: usize = 96;
    let mut present = Vec::with_capacity(FEW);
    present.extend(values.into_iter().filter(|value| value.is_finite()));
    let rank = share * present.len().checked_sub(1)? as f64;
    let [below, above] = if present.len() <= FEW {
        dispatch!(Level::new(), simd => ranked_pair(simd, &present, rank as i64))
    } else {
        let (_, &mut below, larger) = present.select_nth_unstable_by(rank as usize, f64::total_cmp);
        [below, larger.iter().copied().reduce(f64::min).unwrap_or(below)]
    };
    Some(below + (above - below) * rank.fract())
}

/// The values of a rank and of the next: the largest that have no more than so many below them.
#[simd]
fn ranked_pair<S: Simd>(simd: S, values: &[f64], rank: i64) -> [f64; 2] {
    let lowest = f64x8::splat(simd, f64::MIN);
    let mut pair = [lowest; 2];
    for some in values.chunks(8) {
        let candidates = f64x8::from_fn(simd, |lane| some[lane.min(some.len() - 1)]);
        // A mask is minus one where it holds, and whole numbers add up with the least delay.
        let mut below = i64x8::splat(simd, 0);
        for &value in values {
            below += candidates.simd_gt(value).to_vector();
        }
        for (next, largest) in (0..).zip(&mut pair) {
            *largest = below.simd_ge(-(rank + next)).select(candidates, lowest).max(*largest);
        }
    }
    [pair[0].reduce_max(), pair[1].reduce_max()]
}

/// The sample standard deviation, which divides by n − 1.
pub fn standard_deviation(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let values = values.filter(|value| value.is_finite());
    let centre = mean(values.clone())?;
    let (squares, count) = values.fold((0.0, 0.0), |(squares, count), value| {
        (squares + (value - centre).powi(2), count + 1.0)
    });
    (count > 1.0).then(|| (squares / (count - 1.0_f64)).sqrt())
}

/// The least-squares slope of y on x.
pub fn slope(points: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let mut trend = Trend::default();
    trend.extend(points);
    trend.slope()
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALUES: [f64; 5] = [4.0, f64::NAN, 1.0, 9.0, 2.0];

    // Expected values: numpy.nanmean, nanmedian, nanquantile, nanstd(ddof=1) and polyfit.
    #[test]
    fn summaries_agree_with_numpy() {
        assert_eq!(mean(VALUES), Some(4.0));
        assert_eq!(Mean::of(&VALUES).value(), Some(4.0));
        assert!(
            (Trend::of_even(&VALUES, 0.5).slope().unwrap() - 0.228_571_428_571_428).abs() < 1e-12
        );
        assert_eq!(median(VALUES), Some(3.0));
        assert_eq!(quantile(VALUES, 0.75), Some(5.25));
        assert!(
            (standard_deviation(VALUES.into_iter()).unwrap() - 3.559026084010437).abs() < 1e-12
        );
        let fitted = slope((0..5).map(f64::from).zip(VALUES)).unwrap();
        assert!((fitted - 0.114_285_714_285_714).abs() < 1e-12);
    }

    #[test]
    fn quantiles_of_few_values_and_of_many_agree_with_sorting() {
        for len in [1, 2, 7, 8, 9, 40, 96, 97, 300] {
            let values = (0..len).map(|index| f64::from(index * 37 % 23));
            let mut sorted = Vec::from_iter(values.clone());
            sorted.sort_by(f64::total_cmp);
            for share in [0.0, 0.3, 0.5, 1.0] {
                let rank = share * f64::from(len - 1);
                let [below, above] = [rank.floor(), rank.ceil()].map(|rank| sorted[rank as usize]);
                let expected = below + (above - below) * rank.fract();
                assert_eq!(quantile(values.clone(), share), Some(expected), "{share} of {len}");
            }
        }
    }

    #[test]
    fn trends_of_two_stretches_add_up() {
        let (mut first, mut second) = (Trend::default(), Trend::default());
        first.extend([(0.0, 4.0), (2.0, 1.0)]);
        second.extend([(0.0, 9.0), (1.0, 2.0)]);
        first += second.shifted(3.0);
        assert!((first.slope().unwrap() - 0.114_285_714_285_714).abs() < 1e-12);
    }

    #[test]
    fn nothing_has_no_summary() {
        assert_eq!(mean([f64::NAN]), None);
        assert_eq!(median([]), None);
        assert_eq!(slope([(0.0, 1.0)]), None);
    }
}
