use crate::Reason;

/// Why events could not be analysed. Each message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting outside its range.
    #[error("{name} must be {allowed}, not {given}")]
    Setting {
        /// What was set.
        name: &'static str,
        /// What it may be.
        allowed: &'static str,
        /// What it was.
        given: String,
    },
    /// A cell of an events table that makes no sense.
    #[error("the event at {onset_s} s has `{cell}` as its {column}; write {allowed}")]
    Cell {
        /// The event's onset.
        onset_s: f64,
        /// The cell's column.
        column: String,
        /// The cell.
        cell: String,
        /// What it may be.
        allowed: &'static str,
    },
    /// A column that the events lack.
    #[error("the events have no column `{name}`; their columns are {known}")]
    NoColumn {
        /// The column asked for.
        name: String,
        /// The columns that there are.
        known: String,
    },
    /// A class or a channel that was asked for, and that no recording has.
    #[error("{0}")]
    Absent(String),
    /// Data that are not what the analysis needs.
    #[error("{0}")]
    Unsuited(String),
    /// An epoch or a calibration that cannot be measured.
    #[error("`{channel}` cannot be measured: {}", reason.explanation())]
    Unmeasured {
        /// The channel.
        channel: String,
        /// What stands in the way.
        reason: Reason,
    },
    /// A file that is not a relevance model of this version.
    #[error("this is not a usable relevance model ({0}); make one with `frisson relevance train`")]
    Model(String),
    /// A filter that the signal's rate does not allow.
    #[error(transparent)]
    Signal(#[from] frisson_signal::Error),
    /// Conductance that cannot be analysed.
    #[error(transparent)]
    Eda(#[from] frisson_eda::Error),
    /// A classifier that cannot be fitted or applied.
    #[error(transparent)]
    Learn(#[from] frisson_learn::Error),
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    allowed: &'static str,
    given: impl std::fmt::Debug,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, allowed, given: format!("{given:?}") }) }
}
