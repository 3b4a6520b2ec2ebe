//! Annotation files in the MIT format: 16-bit words of a 6-bit code and a 10-bit number.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use frisson_signal::{Event, Rate};

use crate::{Error, limits, text};

/// A comment. At time zero it may define something for the whole file.
const NOTE: u16 = 22;
/// The next four bytes hold a step in time too long for ten bits.
const SKIP: u16 = 59;
/// The number is the length of the previous annotation's text, which follows.
const AUX: u16 = 63;

/// The annotations, labelled with their text or else their code.
pub(super) fn read(path: &Path, mut rate: Rate) -> Result<Vec<Event>, Error> {
    let mut file = BufReader::new(File::open(path)?);
    let mut events: Vec<Event> = Vec::new();
    let (mut tick, mut last_code) = (0.0, 0);
    loop {
        let word = match next_word(&mut file) {
            Ok(0) => return Ok(events),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(events),
            word => word?,
        };
        match (word >> 10, word & 0x3ff) {
            (SKIP, _) => {
                let (high, low) = (next_word(&mut file)?, next_word(&mut file)?);
                tick += f64::from((u32::from(high) << 16 | u32::from(low)).cast_signed());
            }
            (AUX, len) => {
                let mut bytes = vec![0; usize::from(len).next_multiple_of(2)];
                file.read_exact(&mut bytes)?;
                let label =
                    text::decode(&bytes[..usize::from(len)]).trim_matches(['\0', ' ']).to_owned();
                if last_code == NOTE && tick == 0.0 && label.starts_with("## ") {
                    events.pop();
                    let stated = label
                        .strip_prefix("## time resolution:")
                        .and_then(|hz| hz.trim().parse().ok());
                    rate = stated.map_or(Ok(rate), Rate::new)?;
                } else if let Some(event) = events.last_mut().filter(|_| !label.is_empty()) {
                    event.label = label;
                }
            }
            (60..=62, _) => {}
            (code, step) => {
                (tick, last_code) = (tick + f64::from(step), code);
                let event = || Event {
                    onset_s: tick / rate.hz(),
                    duration_s: 0.0,
                    label: code.to_string(),
                };
                events.extend((code != 0).then(event));
                limits::check(events.len(), limits::EVENTS, "annotations")?;
            }
        }
    }
}

fn next_word(file: &mut impl Read) -> io::Result<u16> {
    let mut bytes = [0; 2];
    file.read_exact(&mut bytes).map(|()| u16::from_le_bytes(bytes))
}
