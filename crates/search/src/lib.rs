//! An index of abstracts, ranked by a unigram language model with Dirichlet smoothing.
//!
//! tantivy keeps the postings and the text. It has no such model, and rounds the lengths of
//! documents, so exact lengths are kept beside the postings and the scores are worked out here.
//!
//! ```
//! use frisson_search::{Index, Smoothing};
//!
//! let index = Index::built_in()?;
//! let best = index.rank("coral reefs", Smoothing::default())?.best(1)?;
//! assert!(best[0].text.contains("coral"));
//! # Ok::<(), frisson_search::Error>(())
//! ```

mod builder;
mod feedback;
mod fields;
mod index;
mod ranking;

pub use builder::Builder;
pub use feedback::{Candidates, Judged, Reranked};
pub use index::Index;
pub use ranking::{Hit, Ranking, Smoothing};

/// Why an index cannot be made, opened or searched.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A folder that holds something else, or an index of another version.
    #[error("this is no index that this frisson reads; make one with `frisson search index`")]
    NotAnIndex,
    /// A smoothing weight that makes no sense.
    #[error("mu is {0}, and must be from 0.001 to 1e9; the usual value is 2000")]
    Smoothing(f64),
    /// A damaged index, or a disk that failed.
    #[error("the index failed: {0}")]
    Engine(#[from] tantivy::TantivyError),
}
