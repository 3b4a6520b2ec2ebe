//! What the name of a channel or a column says.

use frisson_signal::{ChannelKind, Unit};

const EDA: &[&str] = &["eda", "gsr", "electrodermal", "galvanic", "conductance", "skinconductance"];
/// Too short to mean skin conductance within a longer name.
const EDA_ALONE: &[&str] = &["sc", "scl", "ea", "edl", "edr", "scr", "skinresistance"];
/// Words for something computed from skin conductance, or said about it.
const NOT_A_LEVEL: &[&str] = &[
    "differentiated",
    "derivative",
    "diff",
    "phasic",
    "tonic",
    "driver",
    "range",
    "peak",
    "peaks",
    "onset",
    "onsets",
    "amplitude",
    "height",
    "threshold",
    "quality",
    "artifact",
    "artefact",
    "label",
    "count",
    "sd",
    "std",
    "slope",
    "time",
    "timestamp",
    "rate",
    "unit",
    "site",
    "event",
];
const ACCELERATION: &[&str] = &["acc", "accel", "acceleration", "accelerometer", "acl"];
const TEMPERATURE: &[&str] = &["temp", "temperature", "skt", "celsius", "skintemp", "tmp"];
/// Thermometers that do not touch the skin.
const NOT_SKIN: &[&str] = &["bmp", "ambient", "room", "air", "chip", "board", "core", "internal"];
const EMG: &[&str] = &["emg", "femg", "corrugator", "zygomaticus", "orbicularis"];

/// A name without its letter case, spaces or punctuation, for comparing.
pub(crate) fn key(name: &str) -> String {
    letters_of(name).collect()
}

/// Whether two names have the same [`key`].
pub(crate) fn alike(name: &str, other: &str) -> bool {
    name == other || letters_of(name).eq(letters_of(other))
}

fn letters_of(name: &str) -> impl Iterator<Item = char> {
    let letters = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    letters.map(|c| if matches!(c, 'µ' | 'μ') { 'u' } else { c })
}

/// The words of a name in lower case, parted at punctuation, digits and changes of case.
pub(crate) struct Words(Vec<String>);

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        let mut words = Vec::new();
        for run in name.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty()) {
            let letters: Vec<char> = run.chars().collect();
            let lower = |part: &[char]| part.iter().collect::<String>().to_lowercase();
            words.push(lower(&letters));
            // skinTemp and EMGleft part in different places.
            words.extend(letters.chunk_by(|a, b| a.is_uppercase() || b.is_lowercase()).map(lower));
            words.extend(
                letters
                    .chunk_by(|a, b| a.is_uppercase() == b.is_uppercase())
                    .filter(|part| part.len() > 2 && part[0].is_uppercase())
                    .map(lower),
            );
        }
        Self(words)
    }

    pub(crate) fn any_of(&self, wanted: &[&str]) -> bool {
        self.0.iter().any(|word| wanted.contains(&word.as_str()))
    }
}

/// What a channel measures, and in what unit: the one that is stated, or else the one in its name.
pub fn identify(name: &str, stated_unit: &str) -> (ChannelKind, Unit) {
    let unit = match Unit::from_label(stated_unit) {
        Unit::Unknown => split_unit(name).1,
        stated => stated,
    };
    (kind_of(name, &unit), unit)
}

/// Guesses what a channel measures.
pub(crate) fn kind_of(name: &str, unit: &Unit) -> ChannelKind {
    let (words, key) = (Words::of(name), key(split_unit(name).0));
    let standard = unit.standard();
    let is_resistance = matches!(unit, Unit::Ohm | Unit::Kiloohm | Unit::Megaohm);
    // Electrode impedances are in ohms too, so a resistance needs its name to count.
    let eda_by_unit = standard == Some(Unit::Microsiemens)
        && (!is_resistance || words.any_of(&["resistance", "skin"]));
    let is_axis = ["a", "acc", "accel"]
        .iter()
        .any(|prefix| matches!(key.strip_prefix(prefix), Some("x" | "y" | "z")));

    if eda_by_unit || words.any_of(EDA) || EDA_ALONE.contains(&key.as_str()) {
        if words.any_of(NOT_A_LEVEL) { ChannelKind::Other } else { ChannelKind::Eda }
    } else if is_axis || words.any_of(ACCELERATION) || standard == Some(Unit::G) {
        let is_summary = words.any_of(&["magnitude", "mag", "norm", "mean", "movement"]);
        if is_summary { ChannelKind::Other } else { ChannelKind::Acceleration }
    } else if words.any_of(TEMPERATURE) || standard == Some(Unit::Celsius) {
        if words.any_of(NOT_SKIN) { ChannelKind::Other } else { ChannelKind::Temperature }
    } else if words.any_of(EMG) {
        ChannelKind::Emg
    } else {
        ChannelKind::Other
    }
}

/// Parts a heading such as `EDA (µS)` or `eda_uS` into its name and its unit.
pub(crate) fn split_unit(heading: &str) -> (&str, Unit) {
    const SEPARATORS: [char; 6] = ['_', ' ', '.', '/', '-', ','];
    let heading = heading.trim();
    if heading.len() > 200 {
        return (heading, Unit::Unknown);
    }
    let bracketed = heading.match_indices(['(', '[', '（']).find_map(|(at, open)| {
        let rest = &heading[at + open.len()..];
        let mut insides = rest.match_indices([')', ']', '）']).map(|(end, _)| &rest[..end]);
        Some((at, insides.find_map(familiar_unit)?))
    });
    // The longest ending goes first, so that `eda_u_s` is not read as siemens.
    let suffixed = || {
        let ending = |at: usize| familiar_unit(heading[at + 1..].trim_end_matches('.'));
        heading.match_indices(SEPARATORS).find_map(|(at, _)| Some((at, ending(at)?)))
    };
    match bracketed.or_else(suffixed) {
        Some((at, unit)) if at > 0 => (heading[..at].trim_end_matches(SEPARATORS), unit),
        _ => (heading, Unit::Unknown),
    }
}

/// A unit, if it is one that could not be mistaken for part of a name.
pub(crate) fn familiar_unit(label: &str) -> Option<Unit> {
    const UNCONVERTED: &[&str] =
        &["v", "mv", "uv", "volts", "mvolts", "adc", "counts", "au", "zscore", "bpm"];
    let unit = Unit::from_label(label);
    (unit.standard().is_some() || UNCONVERTED.contains(&&*key(label))).then_some(unit)
}

/// Which axis an accelerometer's channel is named for: 0, 1 or 2.
pub(crate) fn axis_of(name: &str) -> Option<usize> {
    let (words, key) = (Words::of(name), key(split_unit(name).0));
    ["x", "y", "z"].iter().position(|axis| words.any_of(&[axis]) || key.ends_with(axis))
}

#[cfg(test)]
mod tests {
    use ChannelKind::{Acceleration, Eda, Emg, Other, Temperature};

    use super::*;

    #[test]
    fn headings_give_a_kind_and_a_unit() {
        for (heading, kind, unit) in [
            ("eda_uS", Eda, "uS"),
            ("EDA_US", Eda, "uS"),
            ("Eda U S", Eda, "uS"),
            ("EDA (µS)", Eda, "uS"),
            ("EDA..uS.", Eda, "uS"),
            ("SkinConductance [nS]", Eda, "nS"),
            ("resistance_kOhm", Eda, "kOhm"),
            ("GSR1", Eda, ""),
            ("impedance_kOhm", Other, "kOhm"),
            ("EDA filtered, differentiated", Other, ""),
            ("phasic_uS", Other, "uS"),
            ("pedal", Other, ""),
            ("AccX (m/(s^2))", Acceleration, "m/s^2"),
            ("az", Acceleration, ""),
            ("skinTemp_F", Temperature, "degF"),
            ("Temperature_BMP280", Other, ""),
            ("EMGleft", Emg, ""),
        ] {
            let found = split_unit(heading).1;
            assert_eq!((kind_of(heading, &found), &*found.to_string()), (kind, unit), "{heading}");
        }
    }
}
