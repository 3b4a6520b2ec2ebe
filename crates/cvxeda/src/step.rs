//! How far to go along a Newton step.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::lanes::Vector;

/// A step in brief, with a lane of each vector for each segment.
#[derive(Clone, Copy)]
pub struct Step<V> {
    /// The largest share of a driver or a dual that it takes away.
    pub shrinkage: V,
    /// Its largest change to a driver.
    pub size: V,
    /// The mean of `driver × dual`, as a polynomial in the share of the step that is taken.
    pub gap: [V; 3],
}

/// Where a step leads, over all its segments.
#[derive(Debug, Clone, Copy)]
pub struct Outlook {
    pub gap_before: f64,
    pub gap_after: f64,
    /// The most by which a driver falls short of the full step.
    pub shortfall: f64,
}

impl<S: Simd> Step<Vector<S>> {
    /// How much of the step each segment takes, to go at most a share of the way to its nearest bound.
    #[inline(always)]
    pub fn lengths(&self, share: f64) -> Vector<S> {
        Vector::splat(self.shrinkage.simd, share) / self.shrinkage.max(share)
    }

    #[simd]
    pub fn outlook(&self, _: S, share: f64) -> Outlook {
        let (length, [gap, slope, curvature]) = (self.lengths(share), self.gap);
        let lanes = Vector::<S>::LEN as f64;
        Outlook {
            gap_before: gap.reduce_sum() / lanes,
            gap_after: (gap + length * (slope + length * curvature)).reduce_sum() / lanes,
            shortfall: (self.size - length * self.size).reduce_max(),
        }
    }
}
