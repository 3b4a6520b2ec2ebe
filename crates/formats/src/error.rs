//! What can go wrong, and how a file's own text is shown in a message.

use std::{
    ffi::OsStr,
    fmt, io,
    path::{Path, PathBuf},
};

/// Why a file could not be read, where in it, and what to do next.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

/// The broad cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The system could not deliver the bytes.
    Io(io::ErrorKind),
    /// The content breaks its format, or is not what was asked for.
    Invalid,
    /// The content has several readings, and an option must settle which.
    Ambiguous,
    /// The content is past one of the [limits](crate::limits).
    TooLarge,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, path: None, line: None, message: message.into() }
    }

    /// Content that breaks its format. The message ends with the next step.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Content with several readings. The message names the option that settles it.
    pub fn ambiguous(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Ambiguous, message)
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn empty() -> Self {
        Self::invalid("the file is empty; copy or export it again")
    }

    /// Content that a decoder rejected.
    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self::invalid(format!(
            "the file is damaged or cut short ({cause}); copy or export it again"
        ))
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Names the line, counted from 1, unless one is named already.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    #[must_use]
    pub(crate) fn in_column(mut self, name: &str) -> Self {
        self.message = format!("in column {}, {}", quoted(name), self.message);
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause and the next step, without the file and line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), line) => write!(formatter, "{}: ", place(path, line))?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        formatter.write_str(&self.message)
    }
}

/// Where something is, for a message.
///
/// Python passes a data frame as a CSV file called `NAME.dataframe`, which its user never sees.
pub(crate) fn place(path: &Path, line: Option<usize>) -> String {
    let is_frame = path.extension().is_some_and(|extension| extension == "dataframe");
    match (path.file_stem().filter(|_| is_frame).map(OsStr::display), line) {
        (Some(name), Some(line @ 2..)) => format!("the data frame of {name}, .iloc[{}]", line - 2),
        (Some(name), _) => format!("the data frame of {name}"),
        (None, Some(line)) => format!("{}, line {line}", path.display()),
        (None, None) => path.display().to_string(),
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
        match error.downcast::<Self>() {
            Ok(own) => own,
            Err(error) => match error.kind() {
                InvalidData | InvalidInput | UnexpectedEof => Self::damaged(error),
                NotFound => {
                    Self::new(ErrorKind::Io(NotFound), "no such file or folder; check the path")
                }
                kind => Self::new(ErrorKind::Io(kind), format!("cannot be read: {error}")),
            },
        }
    }
}

impl From<frisson_signal::Error> for Error {
    fn from(error: frisson_signal::Error) -> Self {
        Self::invalid(error.to_string())
    }
}

/// Runs a step, and names the file in whatever goes wrong.
pub(crate) fn within<T>(path: &Path, step: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    step().map_err(|error| error.in_file(path))
}

/// A file's own text for a message: in backticks, short, and free of control characters.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown: String =
        text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if text.chars().nth(SHOWN).is_some() { "…" } else { "" };
    format!("`{shown}{more}`")
}

/// The first few of some names, for a message.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(12).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
