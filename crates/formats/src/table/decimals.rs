//! Plain decimal numbers, read eight at a time and correctly rounded.
//!
//! Each number has a lane of a vector, and enters it a *word* of eight bytes at a time, the first
//! of them lowest. Words are counted back from the number's end.

use fearless_simd::{f64x8, i16x32, prelude::*, u8x64, u16x32, u64x8};
use fearless_simd_macros::simd;

use super::cells::{MOST_BYTES, Span};

const LANES: usize = 8;
const WORD: usize = 8;
/// Enough for any double, as Python or R prints it.
const MOST_WORDS: usize = 3;
const MARGIN: usize = MOST_WORDS * WORD;
/// Whole numbers under this are exact in a double.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
const LARGEST_EXACT_POWER: f64 = 1e22;

/// A text after a margin. It is so long that no word of a span needs its bounds checked.
type Padded = [u8; MARGIN + MOST_BYTES];

/// Reads the numbers of a text.
pub(super) struct Decimals {
    text: Box<Padded>,
    spans: Vec<Span>,
}

impl Default for Decimals {
    fn default() -> Self {
        Self { text: Box::new([0; _]), spans: Vec::new() }
    }
}

impl Decimals {
    /// Turns to a text of up to [`MOST_BYTES`].
    pub(super) fn open(&mut self, text: &[u8]) {
        self.text[MARGIN..][..text.len()].copy_from_slice(text);
    }

    /// Appends the values of some cells, up to the first that is neither a finite number nor empty,
    /// and gives their number. An empty cell is NaN.
    #[simd]
    pub(super) fn read<S: Simd>(
        &mut self,
        simd: S,
        cells: impl Iterator<Item = Span>,
        mark: u8,
        values: &mut Vec<f64>,
    ) -> usize {
        self.spans.clear();
        self.spans.extend(cells);
        let (first, mut count) = (values.len(), self.spans.len());
        let Some(&last) = self.spans.last() else { return 0 };
        self.spans.resize(count.next_multiple_of(LANES), last);
        values.resize(first + self.spans.len(), 0.0);
        let longest = self.spans.iter().fold(0, |longest, span| span.len().max(longest));
        let room = &mut values[first..];
        // With a number of words that is known when compiling, the loop over them is unrolled.
        let misfit = match usize::from(longest).div_ceil(WORD) {
            0 | 1 => self.fill::<S, 1>(simd, mark, room),
            2 => self.fill::<S, 2>(simd, mark, room),
            _ => self.fill::<S, MOST_WORDS>(simd, mark, room),
        };
        count = misfit.unwrap_or(count);
        values.truncate(first + count);
        count
    }

    /// Gives the position of the first span that has no value.
    #[inline(always)]
    fn fill<S: Simd, const WORDS: usize>(
        &self,
        simd: S,
        mark: u8,
        values: &mut [f64],
    ) -> Option<usize> {
        let mut has_gap = false;
        for (spans, values) in self.spans.as_chunks().0.iter().zip(values.as_chunks_mut().0) {
            let numbers = numbers::<S, WORDS>(simd, &self.text, spans, mark);
            numbers.store_array(values);
            has_gap |= numbers.is_nan().any_true();
        }
        if has_gap { self.fill_gaps(mark, values) } else { None }
    }

    fn fill_gaps(&self, mark: u8, values: &mut [f64]) -> Option<usize> {
        self.spans.iter().zip(values).position(|(span, value)| {
            value.is_nan()
                && unusual(span.trimmed(&self.text[MARGIN..]), mark)
                    .map(|read| *value = read)
                    .is_none()
        })
    }
}

/// An empty cell, or a number that is very long or has an exponent or a plus.
fn unusual(cell: &[u8], mark: u8) -> Option<f64> {
    if cell.is_empty() {
        return Some(f64::NAN);
    }
    let value: f64 = if mark == b'.' {
        fast_float2::parse(cell).ok()?
    } else {
        // The marks trade places, so that a point is still refused.
        let traded =
            |byte: &u8| if matches!(byte, b',' | b'.') { byte ^ b',' ^ b'.' } else { *byte };
        fast_float2::parse(Vec::from_iter(cell.iter().map(traded))).ok()?
    };
    value.is_finite().then_some(value)
}

/// The number in each span, which may have blanks before it. Anything else, and the rare number
/// that cannot be rounded here, gives NaN.
#[inline(always)]
fn numbers<S: Simd, const WORDS: usize>(
    simd: S,
    text: &Padded,
    spans: &[Span; LANES],
    mark: u8,
) -> f64x8<S> {
    let mut lens = [0; LANES];
    for (len, span) in lens.iter_mut().zip(spans) {
        *len = span.len().into();
    }
    let lens = u64x8::load_array(simd, lens);
    let mut numbers = Numbers::new(simd);
    for back in (0..WORDS).rev() {
        numbers.push(word(text, spans, lens, back), mark);
    }
    let is_whole = lens.simd_le((WORDS * WORD) as u64);
    is_whole.select(numbers.finish(WORDS > 1), f64x8::splat(simd, f64::NAN))
}

/// A word of each span, with spaces in place of what comes before the span.
#[inline(always)]
fn word<S: Simd>(text: &Padded, spans: &[Span; LANES], lens: u64x8<S>, back: usize) -> u8x64<S> {
    let simd = lens.simd;
    let mut words = [0; LANES];
    for (word, span) in words.iter_mut().zip(spans) {
        let start = MARGIN + usize::from(span.end()) - (back + 1) * WORD;
        *word = u64::from_le_bytes(*text[start..].first_chunk().expect("a word ends in the text"));
    }
    let lowest_bytes = u8x64::from_fn(simd, |byte| (byte % 16 / WORD * WORD) as u8);
    let lens = lens.to_bytes().swizzle_dyn_within_blocks(lowest_bytes);
    let from_end =
        u8x64::from_fn(simd, |byte| (WORD - 1 - byte % WORD) as u8) + (back * WORD) as u8;
    let is_inside = from_end.cast_signed().simd_lt(lens.cast_signed());
    is_inside.select(u64x8::load_array(simd, words).to_bytes(), u8x64::splat(simd, b' '))
}

/// Numbers that have been read up to some word. Their digits make `earlier × scale + latest`.
struct Numbers<S: Simd> {
    earlier: f64x8<S>,
    scale: f64x8<S>,
    latest: f64x8<S>,
    /// Ten to the number of decimals; zero before the decimal mark.
    power: f64x8<S>,
    has_mark: bool,
    // These four have all bits set in each byte of which they hold.
    minus: u64x8<S>,
    faults: u64x8<S>,
    latest_filled: u64x8<S>,
    latest_digits: u64x8<S>,
}

impl<S: Simd> Numbers<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let (zero, none) = (f64x8::splat(simd, 0.0), u64x8::splat(simd, 0));
        Self {
            earlier: zero,
            scale: zero,
            latest: zero,
            power: zero,
            has_mark: false,
            minus: none,
            faults: none,
            latest_filled: none,
            latest_digits: none,
        }
    }

    #[inline(always)]
    fn push(&mut self, word: u8x64<S>, mark: u8) {
        let simd = word.simd;
        let digits: u64x8<S> = (word - b'0').simd_le(9).to_vector().bitcast();
        let marks: u64x8<S> = word.simd_eq(mark).to_vector().bitcast();
        let minus: u64x8<S> = word.simd_eq(b'-').to_vector().bitcast();
        let filled: u64x8<S> = word.simd_gt(b' ').to_vector().bitcast();
        // A minus may follow blanks. After anything else come only digits and the mark.
        let follows_filled = filled << 8 | self.latest_filled >> 56;
        self.faults |= !(digits | marks) & (filled & !minus | follows_filled);
        self.minus |= minus;
        (self.latest_filled, self.latest_digits) = (filled, digits);

        let mut values = (word - b'0').bitcast::<u64x8<S>>() & digits;
        self.earlier = self.earlier.mul_add(self.scale, self.latest);
        self.scale = f64x8::splat(simd, 1e8);
        self.power *= 1e8;
        let has_mark = !marks.simd_eq(0);
        if has_mark.any_true() {
            // A one in the mark's place, read as a number, is the power of ten.
            let (none, one) = (u64x8::splat(simd, 0), marks & 0x0101_0101_0101_0101);
            let before_mark = has_mark.select(one - 1, none);
            self.faults |= one & before_mark | self.power.simd_gt(0.0).select(marks, none);
            values = values & !before_mark | (values & before_mark) << 8;
            self.scale = has_mark.select(f64x8::splat(simd, 1e7), self.scale);
            self.power += value_of(one);
            self.has_mark = true;
        }
        self.latest = value_of(values);
    }

    #[inline(always)]
    fn finish(self, may_be_long: bool) -> f64x8<S> {
        let (power, nan) = (self.power.max(1.0), f64x8::splat(self.power.simd, f64::NAN));
        let whole = self.earlier.mul_add(self.scale, self.latest);
        // While the digits and the power are exact, one division rounds correctly.
        let is_long = may_be_long && whole.max(power).simd_ge(EXACT).any_true();
        let size = match (is_long, self.has_mark) {
            (true, _) => self.long_quotient(power),
            (false, true) => whole / power,
            (false, false) => whole,
        };
        let is_plain = (self.faults | !self.latest_digits >> 56).simd_eq(0);
        is_plain.select(self.minus.simd_eq(0).select(size, -size), nan)
    }

    /// Divides digits that take two doubles to hold; NaN if the result is too near a tie to round.
    #[inline(always)]
    fn long_quotient(&self, power: f64x8<S>) -> f64x8<S> {
        const DOUBT: f64 = 1e-12;
        let product = self.earlier * self.scale;
        let rest = self.earlier.mul_sub_precise(self.scale, product) + self.latest;
        let high = product + rest;
        let low = (product - high) + rest;
        let quotient = high / power;
        let correction = (low - quotient.mul_sub_precise(power, high)) / power;
        let result = quotient + correction * (1.0 - DOUBT);
        let is_sure = result.simd_eq(quotient + correction * (1.0 + DOUBT))
            & self.earlier.simd_lt(EXACT)
            & power.simd_le(LARGEST_EXACT_POWER);
        is_sure.select(result, f64x8::splat(power.simd, f64::NAN))
    }
}

/// The number that the digits of each word make. Neighbours merge in twos, fours and eights.
#[inline(always)]
fn value_of<S: Simd>(digits: u64x8<S>) -> f64x8<S> {
    let hundreds: i16x32<S> = u64x8::splat(digits.simd, 0x0001_0064_0001_0064).bitcast();
    let myriads: i16x32<S> = u64x8::splat(digits.simd, 0x0001_2710).bitcast();
    let twos = (digits.bitcast::<u16x32<S>>() * 0x0a01) >> 8;
    let fours: u64x8<S> = twos.cast_signed().pairwise_dot_product(hundreds).bitcast();
    let side_by_side: i16x32<S> = (fours | fours >> 16).bitcast();
    let eights: u64x8<S> = side_by_side.pairwise_dot_product(myriads).bitcast();
    // As the low bits of a double whose last place is one, which every processor can do at once.
    f64x8::from_bits(eights | (EXACT / 2.0).to_bits()) - EXACT / 2.0
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// What the narrowest and the widest vectors make of some cells, as bits.
    fn values(cells: &[String]) -> [Vec<u64>; 2] {
        let mut text = String::new();
        let append = |cell: &String| {
            text += cell;
            Span::new((text.len() - cell.len()) as u16, text.len() as u16)
        };
        let spans: Vec<Span> = cells.iter().map(append).collect();
        let mut decimals = Decimals::default();
        decimals.open(text.as_bytes());
        [Level::baseline(), Level::new()].map(|level| {
            let mut values = Vec::new();
            dispatch!(level, simd => decimals.read(simd, spans.iter().copied(), b'.', &mut values));
            values.into_iter().map(f64::to_bits).collect()
        })
    }

    fn by_the_standard_library(cells: &[String]) -> [Vec<u64>; 2] {
        let parse = |cell: &String| match cell.trim() {
            "" => Some(f64::NAN),
            number => number.parse().ok().filter(|value: &f64| value.is_finite()),
        };
        [(); 2].map(|()| cells.iter().map_while(parse).map(f64::to_bits).collect())
    }

    #[test]
    fn ties_and_near_ties_are_rounded_as_by_the_standard_library() {
        let cells = ["9007199254740993.000", "9007199254740993.001", ".00000000000000000000001"];
        let cells = cells.map(String::from);
        assert_eq!(values(&cells), by_the_standard_library(&cells));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn numbers_agree_with_the_standard_library(
            cells in prop::collection::vec(r" ?-?[0-9]{1,8}(\.[0-9]{1,17})?", 0..20),
        ) {
            prop_assert_eq!(values(&cells), by_the_standard_library(&cells));
        }

        #[test]
        fn so_does_what_is_refused(
            cells in prop::collection::vec("[-. e,0-9]{0,3}[0-9]{0,9}[-. 0]{0,2}[0-9]{0,9}", 1..3),
        ) {
            prop_assert_eq!(values(&cells), by_the_standard_library(&cells));
        }
    }
}
