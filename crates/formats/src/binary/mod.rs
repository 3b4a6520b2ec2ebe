//! Formats that keep their samples as bytes.
//!
//! A reader parses a header into [`column::Column`]s and feeds the wanted ones a block at a time, so
//! memory follows the channels that are kept. Every length in a header is checked against the size
//! of the file by [`input::Input`] before anything is allocated for it.

mod biopac;
mod brainvision;
mod column;
mod companion;
mod edf;
mod embrace;
mod encoding;
mod frames;
mod input;
mod trigger;
mod unisens;
mod wfdb;
mod xdf;
mod xml;

use std::str::FromStr;

use frisson_signal::Rate;

use crate::{Error, error::quoted, format::Format, limits, text};

/// Those with a header of text come last, as decoding other bytes as text is slow.
pub(crate) const FORMATS: &[&dyn Format] = &[
    &edf::EDF,
    &edf::BDF,
    &embrace::EmbracePlus,
    &xdf::Xdf,
    &biopac::Acq,
    &wfdb::Wfdb,
    &brainvision::BrainVision,
    &unisens::Unisens,
];

/// Limits the gaps of all a file's channels together, as one stray stamp opens a gap in each.
#[derive(Default)]
struct GapBudget {
    present: usize,
    missing: f64,
}

impl GapBudget {
    fn spend(&mut self, present: usize, with_gaps: f64) -> Result<(), Error> {
        self.present += present;
        self.missing += (with_gaps - present as f64).max(0.0);
        limits::check_span(self.present, self.missing).map(drop)
    }
}

/// A rate that a header gives. One far beyond any device's would make times overflow.
fn stated_rate(hz: f64) -> Result<Rate, Error> {
    let rate = Rate::new(hz).ok().filter(|_| (1e-6..1e9).contains(&hz));
    rate.ok_or_else(|| Error::damaged(format_args!("it gives a rate of {hz:e} Hz")))
}

/// Reads text that is padded with spaces, or ended by a zero.
fn field(bytes: &[u8]) -> String {
    text::decode(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).trim().to_owned()
}

/// Reads a header's number, with either decimal mark. `what` names it in an error.
fn parse_field<T: FromStr>(text: &str, what: &str) -> Result<T, Error> {
    let cause = |_| Error::damaged(format_args!("{what} is {}", quoted(text)));
    text.replace(',', ".").parse().map_err(cause)
}

/// The note on a file that ends before its header says it should.
fn cut_short(read_s: f64) -> String {
    format!("The file is cut short; its first {read_s:.2} s are read.")
}

/// The note on a file that was paused, where the format's own timeline leaves the pauses out.
fn joined_segments(joins_s: &[f64]) -> Option<String> {
    let (first_s, segments) = (joins_s.first()?, joins_s.len() + 1);
    Some(format!(
        "The file holds {segments} segments end to end, the second from {first_s:.2} s; \
         times leave out the pauses between them."
    ))
}
