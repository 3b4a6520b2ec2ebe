//! Reading the file of a saved model, of any kind.

use std::{fmt::Display, fs::File, io::Read, path::Path};

use crate::Error;

/// No more of a file is read; a nearest-neighbour model of 1,000 labelled hours would still fit.
const LARGEST: u64 = 1 << 30;

pub(crate) fn read<Model, Cause: Display>(
    path: &Path,
    from_json: impl FnOnce(&str) -> Result<Model, Cause>,
) -> Result<Model, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST).read_to_end(&mut bytes))
        .map_err(Error::io(path))?;
    from_json(&String::from_utf8_lossy(&bytes))
        .map_err(|cause| Error::Model { path: path.into(), cause: cause.to_string() })
}
