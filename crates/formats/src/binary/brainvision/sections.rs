//! The `key=value` text of the header.

use std::{collections::HashMap, path::Path, str::FromStr};

use crate::{Error, binary::parse_field, names, text};

/// Entries by section and key, both as [`names::key`] gives them.
pub(super) struct Sections(HashMap<(String, String), String>);

impl Sections {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let (mut entries, mut section) = (HashMap::new(), String::new());
        for line in text::lines(&text::read_small(path)?).map(str::trim) {
            if line.starts_with('[') {
                section = names::key(line).chars().take(40).collect();
            } else if let Some((key, value)) = line.split_once('=')
                && !line.starts_with(';')
            {
                entries.insert((section.clone(), names::key(key)), value.trim().to_owned());
            }
        }
        Ok(Self(entries))
    }

    /// An entry, unless it is missing or empty.
    pub(super) fn get(&self, section: &str, key: &str) -> Option<&str> {
        let value = self.0.get(&(names::key(section), names::key(key)))?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// An entry that is one of a few words, in capitals.
    pub(super) fn word(&self, section: &str, key: &str) -> Option<String> {
        self.get(section, key).map(str::to_uppercase)
    }

    pub(super) fn number<T: FromStr>(&self, section: &str, key: &str) -> Result<Option<T>, Error> {
        self.get(section, key).map(|value| parse_field(value, key)).transpose()
    }
}

/// The first fields of an entry; empty where it has fewer. A comma within one is written `\1`.
pub(super) fn fields<const COUNT: usize>(entry: &str) -> [String; COUNT] {
    let mut fields = entry.split(',');
    std::array::from_fn(|_| fields.next().unwrap_or_default().trim().replace("\\1", ","))
}
