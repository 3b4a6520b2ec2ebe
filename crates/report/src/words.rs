//! What the pages call states and statuses.

use frisson_eda::{
    quality::Status,
    state::{Seconds, State},
};
use maud::{Markup, html};

use crate::text;

/// Measured time, then the reasons to exclude time.
pub const STATES: [State; 8] = [
    State::Clean,
    State::Repaired,
    State::Artifact,
    State::PoorContact,
    State::Flat,
    State::OffSkin,
    State::Repeated,
    State::Gap,
];

pub fn state(state: State) -> &'static str {
    match state {
        State::Clean => "Clean",
        State::Repaired => "Artifact, repaired",
        State::Artifact => "Artifact, left out",
        State::PoorContact => "Poor contact",
        State::Flat => "Frozen or saturated",
        State::OffSkin => "Off the skin",
        State::Repeated => "Repeated data",
        State::Gap => "No signal",
    }
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Gap => "gaps",
        Status::Repeated => "repeated data",
        Status::OffSkin => "off the skin",
        Status::Low => "low signal",
        Status::Flat => "flat signal",
        Status::ManyArtifacts => "many artifacts",
        Status::Noisy => "noise hides responses",
        Status::TooLittleClean => "too little usable time",
        Status::NoVerdict => "not screened",
        Status::NoMovement => "movement not scored",
        Status::NoTemperature => "temperature not scored",
    }
}

pub fn chips(statuses: &[Status]) -> Markup {
    html! { @for &each in statuses { span.chip { (status(each)) } } }
}

/// The colour of each state that occurs, and its time.
pub fn key(seconds: &Seconds) -> Markup {
    html! { .key { @for each in STATES.into_iter().filter(|&each| seconds[each] > 0.0) {
        span {
            span class={ "swatch " (each) } {}
            (state(each)) " " (text::duration(seconds[each])) " (" (text::percent(seconds.share(each))) ")"
        }
    } } }
}
