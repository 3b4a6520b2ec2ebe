//! Self-contained HTML reports and SVG figures.
//!
//! A [`Page`] is one file that loads nothing. It is filled with [`blocks`] and [`Figure`]s, and
//! all text given to them is escaped.
//!
//! ```
//! use frisson_report::{Axis, Figure, Page, blocks};
//!
//! let curve = Figure::new("ROC", Axis::linear("False alarms"), Axis::linear("Recall"))
//!     .line("trees", [(0.0, 0.0), (0.1, 0.9), (1.0, 1.0)])
//!     .guide([(0.0, 0.0), (1.0, 1.0)]);
//! let page = Page::new("Evaluation", "Boosted trees")
//!     .block(blocks::headline(&[("AUC", "0.90".into())]))
//!     .section("Curves", blocks::figure(&curve, "Held-out predictions."))
//!     .finish();
//! assert!(page.contains("<svg"));
//! ```

pub mod blocks;
pub mod evaluation;
pub mod events;
mod figure;
pub mod impact;
mod methods;
mod page;
mod recording;
mod references;
pub mod relevance;
mod report;
pub mod stress;
mod strip;
mod study;
pub mod text;
mod timeline;
mod trials;
mod words;

pub use figure::{Axis, Figure};
pub use page::Page;
pub use recording::recording_page;
pub use report::Report;
pub use study::{DayRow, LeftOut, PhaseRow, RecordingRow, StudyPage, study_page};
pub use timeline::Timeline;
pub use trials::Account;
