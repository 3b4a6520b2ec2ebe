//! Device exports that are tables of text.

mod affectiva;
pub(crate) mod bids;
mod biopac_text;
mod e4;
mod emotibit;
mod imotions;
mod opensignals;
mod plain;
mod shimmer;

use crate::format::Format;

/// Plain tables come last, as most of the others are tables too.
pub(crate) const FORMATS: &[&dyn Format] = &[
    &bids::Physio,
    &affectiva::Affectiva,
    &biopac_text::BiopacText,
    &opensignals::OpenSignals,
    &imotions::Imotions,
    &shimmer::Shimmer,
    &emotibit::Raw,
    &emotibit::Parsed,
    &e4::E4,
    &plain::Plain,
];
