//! Passes over long columns, written so that the compiler takes several values at a time.

use fearless_simd::{Level, dispatch};

/// Runs some work with the widest vectors that the processor has. It must be inlined.
#[inline(always)]
fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _simd => work())
}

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
    vectorised(
        #[inline(always)]
        || {
            for group in groups {
                for lane in 0..LANES {
                    lanes[lane] = better(lanes[lane], group[lane]);
                }
            }
        },
    );
    lanes.iter().chain(rest).copied().fold(start, better)
}

/// Appends values, converted.
pub(crate) fn extend_mapped<T: Copy, U: Copy + Default>(
    column: &mut Vec<U>,
    values: &[T],
    convert: impl Fn(T) -> U,
) {
    const BATCH: usize = 32;
    let (batches, rest) = values.as_chunks::<BATCH>();
    if batches.is_empty() {
        return column.extend(values.iter().copied().map(convert));
    }
    column.reserve(values.len());
    vectorised(
        #[inline(always)]
        || {
            for batch in batches {
                let mut converted = [U::default(); BATCH];
                for index in 0..BATCH {
                    converted[index] = convert(batch[index]);
                }
                column.extend_from_slice(&converted);
            }
        },
    );
    column.extend(rest.iter().map(|value| convert(*value)));
}

/// How many values pass a test.
pub(crate) fn count(values: &[f64], test: impl Fn(f64) -> bool) -> usize {
    vectorised(
        #[inline(always)]
        || {
            let mut count = 0;
            for value in values {
                count += usize::from(test(*value));
            }
            count
        },
    )
}

/// How many values pass a test together with the value after them.
pub(crate) fn count_pairs(values: &[f64], test: impl Fn(f64, f64) -> bool) -> usize {
    let later = values.get(1..).unwrap_or_default();
    vectorised(
        #[inline(always)]
        || {
            let mut count = 0;
            for (value, next) in values.iter().zip(later) {
                count += usize::from(test(*value, *next));
            }
            count
        },
    )
}

/// A value, with a gap in place of an infinity.
#[inline(always)]
pub(crate) fn finite(value: f64) -> f64 {
    if value.is_finite() { value } else { f64::NAN }
}
