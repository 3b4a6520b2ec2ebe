//! Vectors of eight numbers, and the registers that they take: one, two or four.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};

/// The segments solved at once. A problem with a multiple of this many wastes no work.
pub const LANES: usize = 8;

pub type Vector<S> = f64x8<S>;
pub type Matrix<S> = [Vector<S>; LANES];
/// As many numbers as the processor works on at once.
pub type Register<S> = <S as Simd>::f64s;

/// The lanes of a vector that each of its registers holds.
pub fn registers<S: Simd>() -> impl Iterator<Item = Range<usize>> {
    let width = Register::<S>::LEN;
    (0..LANES / width).map(move |register| register * width..(register + 1) * width)
}

#[inline(always)]
pub fn load<S: Simd>(vector: &Vector<S>, lanes: &Range<usize>) -> Register<S> {
    Register::<S>::from_slice(vector.simd, &vector.as_slice()[lanes.clone()])
}

#[inline(always)]
pub fn store<S: Simd>(register: Register<S>, vector: &mut Vector<S>, lanes: &Range<usize>) {
    register.store_slice(&mut vector.as_mut_slice()[lanes.clone()]);
}

/// Turns a vector for each quantity into a vector for each segment, or back.
#[inline(always)]
pub fn transpose<S: Simd>(mut rows: Matrix<S>) -> Matrix<S> {
    // Each perfect shuffle rotates the six bits of an entry's position by one.
    for _ in 0..LANES.ilog2() {
        let before = rows;
        for row in 0..LANES / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LANES / 2]);
        }
    }
    rows
}
