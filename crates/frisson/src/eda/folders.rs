//! Naming each recording's output folder.

use std::collections::HashSet;

/// Under the 255 bytes that file systems allow, at up to four bytes a character.
const LONGEST: usize = 60;
/// Windows refuses these whatever their case.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// A distinct name for each recording, safe on any system and in a link.
pub fn names<'a>(recordings: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: HashSet<String> = DEVICES.map(str::to_owned).into();
    let distinct =
        |recording: &str| first_free(recording, |name| taken.insert(name.to_lowercase()));
    recordings.map(distinct).collect()
}

/// A safe form of a name, numbered until it is free.
pub fn first_free(name: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let plain = plain(name);
    let numbered = (2..).map(|number| format!("{plain}-{number}"));
    std::iter::once(plain.clone()).chain(numbered).find(is_free).expect("numbers do not run out")
}

fn plain(recording: &str) -> String {
    let mut stem = recording.trim_end_matches(".gz");
    if let Some((before, extension)) = stem.rsplit_once('.')
        && extension.len() <= 7
        && extension.chars().all(|letter| letter.is_ascii_alphabetic())
    {
        stem = before;
    }
    let words = stem.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let name: Vec<char> =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").chars().collect();
    let name: String = name[name.len().saturating_sub(LONGEST)..].iter().collect();
    match name.trim_start_matches(['-', '_']) {
        "" => "recording".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_safe_and_distinct() {
        let recordings =
            ["day1/P01.zip", "day1/p01.csv.gz", "../../x", "=1+1 <b>", "NUL", "..", "v1.2"];
        assert_eq!(
            super::names(recordings.into_iter()),
            ["day1_P01", "day1_p01-2", "x", "1_1_b", "NUL-2", "recording", "v1_2"]
        );
    }
}
