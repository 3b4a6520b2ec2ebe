//! Two-sided statistical tests. Values that are not finite are left out, with their partners, and
//! a test that the rest cannot define is `None`.

mod anova;
mod interval;
mod kolmogorov;
mod shapiro;

use statrs::function::beta::beta_reg;

pub use self::anova::{Effect, repeated_measures_anova};
pub use self::interval::{bootstrap_interval, mean_interval};
pub use self::kolmogorov::kolmogorov_smirnov;
pub use self::shapiro::shapiro_wilk;
use crate::vector::dot;

/// A test's outcome.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Test {
    /// t, ρ, D or W.
    pub statistic: f64,
    /// The chance of a statistic as far from the null hypothesis, in either direction.
    pub p_value: f64,
}

/// Student's t-test of whether the first of each pair differs from the second on average; `None`
/// with fewer than two pairs, or differences that do not vary.
pub fn paired_t(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<Test> {
    let differences: Vec<f64> = finite(pairs).map(|(first, second)| first - second).collect();
    let count = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / count;
    let squares: f64 = differences.iter().map(|difference| (difference - mean).powi(2)).sum();
    // Variation this small beside the mean is rounding error.
    if squares <= count * (1e-14 * mean).powi(2) || count < 2.0 {
        return None;
    }
    let (t, freedom) = (mean / (squares / (count - 1.0) / count).sqrt(), count - 1.0);
    t.is_finite().then(|| Test {
        statistic: t,
        p_value: student_tails(freedom / (freedom + t * t), freedom),
    })
}

/// Spearman's rank correlation, with ties given their mean rank; `None` with fewer than three
/// pairs, or a side that does not vary.
pub fn spearman(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<Test> {
    let (first, second): (Vec<f64>, Vec<f64>) = finite(pairs).unzip();
    let (first, second) = (centred_ranks(&first), centred_ranks(&second));
    let spread = (dot(&first, &first) * dot(&second, &second)).sqrt();
    (first.len() > 2 && spread > 0.0).then(|| {
        let rho = (dot(&first, &second) / spread).clamp(-1.0, 1.0);
        Test { statistic: rho, p_value: student_tails(1.0 - rho * rho, first.len() as f64 - 2.0) }
    })
}

/// Holm's correction of p-values for their number; a missing one does not count.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut sorted: Vec<f64> = p_values.iter().flatten().copied().collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let corrected = |own: f64| {
        let steps = sorted.iter().zip((1..=sorted.len()).rev()).take_while(|(p, _)| **p <= own);
        steps.map(|(p, left)| p * left as f64).fold(0.0, f64::max).min(1.0)
    };
    p_values.iter().map(|p_value| p_value.map(corrected)).collect()
}

fn finite(pairs: impl IntoIterator<Item = (f64, f64)>) -> impl Iterator<Item = (f64, f64)> {
    pairs.into_iter().filter(|(first, second)| first.is_finite() && second.is_finite())
}

/// Both tails of Student's distribution, given the share of variance left unexplained.
fn student_tails(unexplained: f64, freedom: f64) -> f64 {
    beta_reg(freedom / 2.0, 0.5, unexplained)
}

/// Ranks less their mean.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&first, &second| values[first].total_cmp(&values[second]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&first, &second| values[first] == values[second]) {
        let above = values.len() - below - tied.len();
        tied.iter().for_each(|&index| ranks[index] = (below as f64 - above as f64) / 2.0);
        below += tied.len();
    }
    ranks
}
