//! Passes over long columns, written so that the compiler takes several values at a time.

/// The highest value that is not NaN, or `floor` if none is higher.
pub(crate) fn highest(values: &[f64], floor: f64) -> f64 {
    best(values, floor, |a, b| if b > a { b } else { a })
}

/// The lowest value that is not NaN, or infinity.
pub(crate) fn lowest(values: &[f64]) -> f64 {
    best(values, f64::INFINITY, |a, b| if b < a { b } else { a })
}

fn best(values: &[f64], start: f64, better: impl Fn(f64, f64) -> f64) -> f64 {
    const LANES: usize = 16;
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for group in groups {
        lanes.iter_mut().zip(group).for_each(|(lane, value)| *lane = better(*lane, *value));
    }
    lanes.iter().chain(rest).copied().fold(start, better)
}

/// How many values pass a test.
pub(crate) fn count(values: &[f64], test: impl Fn(f64) -> bool) -> usize {
    values.iter().filter(|value| test(**value)).count()
}

/// How many values pass a test together with the value after them.
pub(crate) fn count_pairs(values: &[f64], test: impl Fn(f64, f64) -> bool) -> usize {
    let later = values.get(1..).unwrap_or_default();
    values.iter().zip(later).filter(|(value, next)| test(**value, **next)).count()
}
