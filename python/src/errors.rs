//! The library's errors as the exception classes of `frisson.errors`.

use std::{fmt::Display, io};

use frisson::{Error, eda, events, formats::ErrorKind};
use pyo3::prelude::*;

/// The exception for an error, with the command line's message.
pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let class = match &error {
        Error::Read(cause) => match cause.kind() {
            ErrorKind::Io(io::ErrorKind::NotFound) => "MissingFileError",
            ErrorKind::Ambiguous => "AmbiguousInputError",
            _ => "ReadError",
        },
        Error::NoRecordings(_) | Error::Live(_) | Error::Index { .. } => "ReadError",
        Error::Eda(eda::Error::Setting { .. }) => "SettingError",
        Error::Eda(_) | Error::Recording { .. } => "SignalError",
        Error::Io { cause, .. } if cause.kind() == io::ErrorKind::NotFound => "MissingFileError",
        Error::Io { .. } | Error::Foreign(_) => "OutputError",
        Error::Model { .. } | Error::Evaluation(_) => "ModelError",
        Error::Events(cause) | Error::Trials { cause, .. } => match cause {
            events::Error::Setting { .. }
            | events::Error::NoColumn { .. }
            | events::Error::Absent(_) => "SettingError",
            events::Error::Model(_) | events::Error::Learn(_) => "ModelError",
            _ => "SignalError",
        },
        Error::Desk(_) => "SettingError",
        Error::Stress(_) => "ModelError",
        _ => "FrissonError",
    };
    exception(class, error)
}

/// The exception for an argument that makes no sense.
pub fn bad_setting(message: impl Display) -> PyErr {
    exception("SettingError", message)
}

/// An instance of one of the classes in `frisson.errors`.
pub fn exception(class: &str, message: impl Display) -> PyErr {
    Python::attach(|py| {
        let instance =
            py.import("frisson.errors")?.getattr(class)?.call1((message.to_string(),))?;
        Ok(PyErr::from_value(instance))
    })
    .unwrap_or_else(|failure| failure)
}
