use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// A doubt about a trial. Whether it leaves the trial out is the user's choice.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Flag {
    /// Its conductance has an artifact that was not repaired.
    Artifact,
    /// Its conductance has an artifact that was repaired.
    Repaired,
    /// The electrodes were off the skin, or read almost nothing.
    LooseSensor,
    /// Its participant had no skin conductance response in any trial.
    NonResponder,
}

/// Why an event is left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs, reason = "see `explanation`")]
pub enum Reason {
    OtherClass,
    AmbiguousRating,
    Unrated,
    ByUser,
    MissingChannel,
    OutsideRecording,
    Gap,
    Flat,
    #[strum(to_string = "{0}")]
    Flagged(Flag),
    MissingClass,
    MissingValue,
}

impl Reason {
    /// What it means, and what would change it.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::OtherClass => "the event is of none of the classes; see --classes",
            Self::AmbiguousRating => "the rating is neither low nor high; see --rating-limits",
            Self::Unrated => "the event has no rating",
            Self::ByUser => "its include cell is 0",
            Self::MissingChannel => "the recording has no such channel; see --channels",
            Self::OutsideRecording => "the window reaches outside the recording",
            Self::Gap => "samples are missing in the window",
            Self::Flat => "the signal does not change, as when the sensor is frozen or saturated",
            Self::Flagged(Flag::Artifact) => "the conductance has an artifact; see --exclude",
            Self::Flagged(Flag::Repaired) => "the conductance was repaired; see --exclude",
            Self::Flagged(Flag::LooseSensor) => {
                "the electrodes are off the skin or read almost nothing; see --exclude"
            }
            Self::Flagged(Flag::NonResponder) => {
                "the participant has no response in any trial; see --exclude"
            }
            Self::MissingClass => {
                "the participant has no usable trial of some other class; see --classes"
            }
            Self::MissingValue => "the event has no value in a column of --views or --by",
        }
    }
}

/// Events of one recording that are left out for one reason.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exclusion {
    /// The recording's name.
    pub recording: String,
    /// Whose it is.
    pub participant: String,
    /// The place in [`crate::Study::channels`]; `None` for all of them.
    pub channel: Option<usize>,
    /// Why.
    pub reason: Reason,
}
