//! Readers for device exports, manifests and label tables.
//!
//! [`discover`] turns paths into [`Source`]s, [`read`] turns one into a
//! [`Recording`](frisson_signal::Recording), and [`choose_eda`] picks its skin conductance.
//! Whatever a reader had to repair is in the recording's notes. Whatever it would have had to guess
//! is an [`Error`] that names the option which settles it.
//!
//! To add a format, implement `format::Format` and list it in its module's `FORMATS`.

pub mod abstracts;
mod archive;
mod binary;
mod checks;
mod choose;
pub mod desk;
mod devices;
mod discover;
mod error;
pub mod events;
mod format;
mod gzip;
pub mod headings;
pub mod labels;
pub mod limits;
mod manifest;
mod names;
mod options;
mod passes;
mod paths;
mod read;
mod source;
mod table;
mod text;
mod timeline;

pub use choose::{choose_eda, eda_candidate};
pub use discover::{Discovery, discover};
pub use error::{Error, ErrorKind};
pub use names::identify;
pub use options::{DateOrder, DecimalMark, ReadOptions};
pub use read::{read, settle};
pub use source::Source;
pub use table::{
    moment::{Moment, TimeOfDay},
    sheet::{Sheet, SheetColumn, SheetRow},
};
pub use text::read_small;
pub use timeline::regularise;
