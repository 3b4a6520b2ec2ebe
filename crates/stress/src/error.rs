use frisson_learn::Classifier;

use crate::study::MOST_BLOCKS;

/// Why a study cannot be evaluated, or a model loaded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting outside its range.
    #[error(transparent)]
    Range(#[from] frisson_desk::OutOfRange),
    /// A list of settings with nothing in it.
    #[error("give at least one {0}")]
    Empty(&'static str),
    /// A classifier that the method does not use.
    #[error("stress models use knn, svm or naive-bayes, not {0}")]
    Classifier(Classifier),
    /// Too little data to hold any out twice over.
    #[error(
        "choosing features on some people and testing on others takes {condition} blocks from at \
         least three, but there are such blocks from {found}{why}"
    )]
    TooFew {
        /// The scarce condition.
        condition: crate::Condition,
        /// The folds that have it.
        found: usize,
        /// What was left out, if anything.
        why: String,
    },
    /// More data than the search is meant for.
    #[error(
        "there are {0} blocks, and the limit is {MOST_BLOCKS}; use longer blocks or fewer days"
    )]
    TooMany(usize),
    /// A classifier that could not be fitted or applied.
    #[error(transparent)]
    Learn(#[from] frisson_learn::Error),
    /// A file that is no sound model.
    #[error("not a usable stress model ({0}); make one with `frisson stress train`")]
    Model(String),
    /// A model that lacks something it needs here.
    #[error("{0}")]
    Unsuited(String),
    /// The watcher asked for a stop.
    #[error("cancelled")]
    Cancelled,
}
