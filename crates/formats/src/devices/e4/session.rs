//! Which files make up a session, going by their names.

use std::path::{Path, PathBuf};

use frisson_signal::ChannelKind;

use crate::{
    Error, ReadOptions,
    archive::Archive,
    paths::{self, file_name},
};

pub(super) struct Sensor {
    /// The file's name, in lower case and without its extension.
    pub(super) file: &'static str,
    pub(super) channels: &'static [&'static str],
    pub(super) kind: ChannelKind,
    pub(super) unit: &'static str,
}

const SENSORS: [Sensor; 5] = [
    Sensor { file: "eda", channels: &["EDA"], kind: ChannelKind::Eda, unit: "uS" },
    Sensor {
        file: "acc",
        channels: &["ACC_X", "ACC_Y", "ACC_Z"],
        kind: ChannelKind::Acceleration,
        unit: "g",
    },
    Sensor { file: "temp", channels: &["TEMP"], kind: ChannelKind::Temperature, unit: "degC" },
    Sensor { file: "bvp", channels: &["BVP"], kind: ChannelKind::Other, unit: "" },
    Sensor { file: "hr", channels: &["HR"], kind: ChannelKind::Other, unit: "bpm" },
];
/// A file whose name no longer says which sensor it is from.
const RENAMED: Sensor = Sensor { unit: "", ..SENSORS[0] };

/// Whether a file has the name that the E4 gives one of its sensors.
pub(super) fn is_standard(file: &Path) -> bool {
    SENSORS.iter().any(|sensor| affixes(file, sensor.file) == Some((String::new(), String::new())))
}

/// What stands before and after a word in the name of a CSV file, as in `P01_EDA.csv`.
pub(super) fn affixes(file: &Path, word: &str) -> Option<(String, String)> {
    let name = file_name(file);
    let (before, after) = name.trim_end_matches(".gz").strip_suffix(".csv")?.rsplit_once(word)?;
    let is_word = !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
    is_word.then(|| (before.to_owned(), after.to_owned()))
}

/// The files of one session.
pub(super) struct Session {
    /// In the order of [`SENSORS`], so that skin conductance sets the recording's start.
    sensors: Vec<(&'static Sensor, PathBuf)>,
    tags: Option<PathBuf>,
    /// Files that belong to it and are not read.
    rest: Vec<PathBuf>,
}

impl Session {
    pub(super) fn on_disk(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            let files = paths::files_in(path)?;
            return Ok(Self::around(
                files.iter().find(|file| is_standard(file)).map_or(path, |file| file),
                &files,
            ));
        }
        Ok(Self::around(path, &paths::files_in(paths::folder_of(path))?))
    }

    pub(super) fn in_archive(archive: &Archive) -> Result<Self, Error> {
        let files: Vec<PathBuf> = archive.names().into_iter().map(PathBuf::from).collect();
        let eda: Vec<&PathBuf> =
            files.iter().filter(|file| affixes(file, "eda").is_some()).collect();
        match eda[..] {
            [only] => Ok(Self::around(only, &files)),
            [] => {
                Err(Error::invalid("holds no EDA.csv, so it is not an E4 session; unpack it first"))
            }
            _ => Err(Error::invalid("holds several E4 sessions; unpack it and give the folder")),
        }
    }

    /// The files that are named like one sensor's.
    fn around(member: &Path, files: &[PathBuf]) -> Self {
        let Some(pattern) = SENSORS.iter().find_map(|sensor| affixes(member, sensor.file)) else {
            return Self {
                sensors: vec![(&RENAMED, member.to_owned())],
                tags: None,
                rest: Vec::new(),
            };
        };
        let beside = || files.iter().filter(|file| file.parent() == member.parent());
        let named = |word: &str| {
            let mut files = std::iter::once(member).chain(beside().map(PathBuf::as_path));
            files.find(|file| affixes(file, word).as_ref() == Some(&pattern)).map(Path::to_owned)
        };
        let renamed_tags = || {
            let tags: Vec<_> = beside().filter(|file| affixes(file, "tags").is_some()).collect();
            (is_standard(member) && tags.len() == 1).then(|| tags[0].clone())
        };
        Self {
            sensors: SENSORS
                .iter()
                .filter_map(|sensor| Some((sensor, named(sensor.file)?)))
                .collect(),
            tags: named("tags").or_else(renamed_tags),
            rest: named("ibi")
                .into_iter()
                .chain(beside().find(|file| file_name(file) == "info.txt").cloned())
                .collect(),
        }
    }

    /// The files to read, each with its sensor; the tags have none.
    pub(super) fn wanted(
        &self,
        options: &ReadOptions,
    ) -> impl Iterator<Item = (Option<&Sensor>, &PathBuf)> {
        let kept = self.sensors.iter().filter(|(it, _)| options.keeps(it.channels[0], it.kind));
        let tags = self.tags.iter().map(|file| (None, file));
        kept.map(|(sensor, file)| (Some(*sensor), file)).chain(tags)
    }

    pub(super) fn files(self) -> Vec<PathBuf> {
        self.sensors.into_iter().map(|(_, file)| file).chain(self.tags).chain(self.rest).collect()
    }
}
