//! Gzipped files, within the limit on expansion.

use std::{
    fs::File,
    io::{self, BufReader, Read, Take},
    path::{Path, PathBuf},
};

use flate2::bufread::MultiGzDecoder;

use crate::limits::Expanding;

pub(crate) const MAGIC: &[u8] = b"\x1f\x8b";

type Unpacked = Expanding<MultiGzDecoder<Take<BufReader<File>>>>;

/// The unpacked bytes of a file.
///
/// What is made of them can take fifty times their memory. So once a file looks set to pass the
/// limit, all of it is first unpacked into nothing, to see whether it does.
pub(crate) struct Gzip {
    unpacked: Unpacked,
    /// The file, until it has had that trial.
    untried: Option<PathBuf>,
}

impl Gzip {
    pub(crate) fn new(bytes: BufReader<File>, path: &Path) -> Self {
        Self { unpacked: unpack(bytes), untried: Some(path.to_owned()) }
    }
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(path) = self.untried.take_if(|_| self.unpacked.is_suspect()) {
            io::copy(&mut unpack(BufReader::new(File::open(path)?)), &mut io::sink())?;
        }
        self.unpacked.read(buffer)
    }
}

fn unpack(bytes: BufReader<File>) -> Unpacked {
    // `Take` counts down the bytes that pass through it.
    let decoder = MultiGzDecoder::new(bytes.take(u64::MAX));
    Expanding::new(decoder, |decoder| u64::MAX - decoder.get_ref().limit())
}
