use std::{io, path::PathBuf};

/// Why a job could not be done. Each message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input that cannot be read.
    #[error(transparent)]
    Read(#[from] frisson_formats::Error),
    /// A signal or a setting that cannot be analysed.
    #[error(transparent)]
    Eda(#[from] frisson_eda::Error),
    /// A recording that was read, but cannot be analysed.
    #[error("{}: {cause}", path.display())]
    Recording {
        /// The recording.
        path: PathBuf,
        /// What is wrong with it.
        cause: frisson_eda::Error,
    },
    /// A model that cannot be loaded.
    #[error("{}: {cause}", path.display())]
    Model {
        /// Its file or name.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Labelled recordings that do not allow the comparison asked for.
    #[error("{0}")]
    Evaluation(String),
    /// Events or settings that cannot be analysed.
    #[error(transparent)]
    Events(#[from] frisson_events::Error),
    /// A file whose events cannot be analysed, or that is no relevance model.
    #[error("{}: {cause}", path.display())]
    Trials {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: frisson_events::Error,
    },
    /// A desk setting outside its range.
    #[error(transparent)]
    Desk(#[from] frisson_desk::OutOfRange),
    /// A sensor or a desktop that cannot be listened to.
    #[error(transparent)]
    Device(#[from] frisson_devices::Error),
    /// A stress study that cannot be evaluated.
    #[error(transparent)]
    Stress(#[from] frisson_stress::Error),
    /// A query or an index that failed.
    #[error(transparent)]
    Search(#[from] frisson_search::Error),
    /// A folder that cannot be opened as an index.
    #[error("{}: {cause}", path.display())]
    Index {
        /// The folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: frisson_search::Error,
    },
    /// A code or a query that a running study cannot take.
    #[error("{0}")]
    Study(String),
    /// A live input that cannot be read as it is.
    #[error("{0}")]
    Live(String),
    /// A file or folder that the system would not read or write.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// An output that would replace someone else's file.
    #[error(
        "{}: frisson did not write this file, or it has been changed since, so it was left alone; \
         move it, or choose another --out",
        .0.display()
    )]
    Foreign(PathBuf),
    /// Paths that hold nothing to analyse.
    #[error("{0}")]
    NoRecordings(String),
    /// The caller asked for the job to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Says that a search found nothing, and why it passed over the first few files.
    pub fn no_recordings(paths: &[PathBuf], skipped: &[(PathBuf, String)]) -> Self {
        let searched =
            Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
        let reasons =
            skipped.iter().take(5).map(|(path, why)| format!("\n  {} {why}", path.display()));
        Self::NoRecordings(format!(
            "found no recordings in {searched}; name a file to see why it is not read, \
             or list the recordings in a manifest{}",
            String::from_iter(reasons)
        ))
    }

    /// Attaches a path to a system error.
    pub fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
