use frisson_signal::{Rate, Unit};

/// A signal or a setting that cannot be analysed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A signal that is not conductance, or does not say.
    #[error(
        "the signal's unit is {0}, and the analysis needs skin conductance; \
         if it is that, give its unit with --unit (uS, nS, S, kOhm or Ohm)"
    )]
    Unit(Unit),
    /// Values that no skin produces in the stated unit.
    #[error(
        "{0}, which skin conductance in µS cannot be; z-scores and raw counts cannot be \
         analysed, and another unit needs --unit (uS, nS, S, kOhm or Ohm)"
    )]
    Implausible(String),
    /// A signal whose level has been taken out.
    #[error(
        "the signal swings about zero, so it has been high-pass filtered or turned into z-scores; \
         its level is gone, and artifacts and responses are judged against that, so export the \
         conductance with no high-pass filter (DC)"
    )]
    NoLevel,
    /// A rate too slow to show a response.
    #[error(
        "a rate of {0} is too slow to show responses; 2 Hz or more is needed, so check --rate or the unit of the time column"
    )]
    TooSlow(Rate),
    /// Less signal than one window.
    #[error("there are only {0:.1} s of skin conductance; at least 5 s are needed")]
    TooShort(f64),
    /// A recording longer than the limit.
    #[error(
        "the recording spans {0:.0} days, and the limit is 366; \
         check its rate and timestamps, or split it"
    )]
    TooLong(f64),
    /// A setting outside its range.
    #[error("{name} must be {allowed}, not {given}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it accepts.
        allowed: &'static str,
        /// What it was given.
        given: String,
    },
    /// A signal that the decomposition cannot handle.
    #[error("{0}; check that the values are skin conductance, and their unit")]
    Decomposition(#[from] frisson_cvxeda::Error),
    /// A model file that cannot be used.
    #[error("{0}")]
    ModelFile(String),
    /// A model that needs the whole recording, asked to judge a stream.
    #[error(
        "the model `{0}` filters the whole recording, so it cannot judge a stream; \
         use the built-in model, a rule set, or a model trained with the default recipe"
    )]
    NotStreamable(String),
    /// Labels from which no model can be trained.
    #[error(
        "the labels settle {clean} windows as clean and {artifact} as artifacts, and training \
         needs both; label some of each"
    )]
    OneClass {
        /// The clean windows.
        clean: usize,
        /// The windows with an artifact.
        artifact: usize,
    },
    /// A classifier that could not be fitted or applied.
    #[error(transparent)]
    Learn(#[from] frisson_learn::Error),
    /// An operation that the signal's rate does not allow.
    #[error(transparent)]
    Signal(#[from] frisson_signal::Error),
}
