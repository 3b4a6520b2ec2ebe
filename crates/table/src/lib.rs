//! Documented output tables, written as CSV or Parquet.
//!
//! A [`Table`] is built a column at a time, and each column states what it means where its values
//! are computed. Files, Python data frames and the column dictionary all come from that one
//! definition.
//!
//! ```
//! use frisson_table::{Format, Table};
//!
//! let amplitudes = [Some(0.25), None];
//! let table = Table::new("responses", "A skin conductance response")
//!     .text("hand", "Which hand", ["left", "right"])
//!     .number("amplitude_uS", "Height above the onset", amplitudes);
//! let mut file = Vec::new();
//! table.write(Format::Csv, &mut file)?;
//! assert_eq!(file, b"hand,amplitude_uS\nleft,0.25\nright,\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod csv_file;
mod parquet_file;
mod row;
mod table;

pub use row::Row;
pub use table::{Column, Format, Table, Text, Values};
