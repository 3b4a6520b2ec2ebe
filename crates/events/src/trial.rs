use crate::{Epoch, Flag, Marker, Reason, Settings};

/// What one channel gave for one trial.
#[derive(Debug, Clone, PartialEq)]
pub struct Measurement {
    /// The epoch, or why it is left out.
    pub epoch: Result<Epoch, Reason>,
    /// The doubts about it, whether or not they left it out.
    pub flags: Vec<Flag>,
    /// Whether the user keeps it whatever its flags.
    kept: bool,
}

impl Measurement {
    pub(crate) fn new(epoch: Result<Epoch, Reason>, kept: bool) -> Self {
        Self { epoch, flags: Vec::new(), kept }
    }

    /// Leaves the epoch out, unless the reason is a flag that is overruled.
    pub(crate) fn object(&mut self, reason: Reason, settings: &Settings) {
        if let Reason::Flagged(flag) = reason {
            self.flags.push(flag);
            if self.kept || !settings.excluded().contains(&flag) {
                return;
            }
        }
        if self.epoch.is_ok() {
            self.epoch = Err(reason);
        }
    }
}

/// An event, with what each channel gave.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    /// The recording's name.
    pub recording: String,
    /// Whose it is.
    pub participant: String,
    /// The event.
    pub marker: Marker,
    /// Its place in [`crate::Study::classes`].
    pub class: Option<usize>,
    /// One for each of [`crate::Study::channels`].
    pub measurements: Vec<Measurement>,
}
