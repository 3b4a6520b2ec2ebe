//! Empatica E4: a file for each sensor, in a folder or a zip.
//!
//! A sensor's file holds its start on the first row, its rate on the second, and then its samples.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use frisson_signal::{Channel, ChannelKind, ClockTime, Event, Rate, Recording, Signal, Unit};

use crate::{
    Error, ReadOptions,
    archive::{self, Archive},
    error::within,
    format::{Format, Probe},
    limits,
    paths::{self, file_name},
    table::{
        columns::{self, Numbers, Timing, Wanted},
        moment::{self, Moment},
        number::is_missing,
        row::Row,
        rows::Rows,
    },
    text,
};

const COUNTS_PER_G: f64 = 64.0;
const FASTEST_HZ: f64 = 64.0;
/// How much longer than the others a sensor may run.
const LAG_S: f64 = 60.0;
/// The sensors of one session start within seconds of each other.
const SAME_SESSION_S: f64 = 600.0;

struct Sensor {
    /// The file's name, in lower case and without its extension.
    file: &'static str,
    channels: &'static [&'static str],
    kind: ChannelKind,
    unit: &'static str,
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

pub(super) struct E4;

impl Format for E4 {
    fn name(&self) -> &'static str {
        "empatica-e4"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        if probe.bytes.starts_with(archive::MAGIC) {
            return probe.extension == "zip";
        }
        has_header(probe.rows())
    }

    fn claims_folder(&self, files: &[PathBuf]) -> bool {
        files.iter().any(|file| {
            is_standard(file) && Probe::of(file).is_ok_and(|probe| self.recognises(&probe))
        })
    }

    fn reason_to_skip(&self, probe: &Probe, _: &ReadOptions) -> Option<&'static str> {
        let names = Archive::open(probe.path).ok()?.names();
        let is_other = !names.iter().any(|name| affixes(Path::new(name), "eda").is_some());
        is_other.then_some("is a zip with no EDA.csv; unpack it to have it searched")
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        if is_zip(path) { Ok(vec![path.to_owned()]) } else { Ok(Session::on_disk(path)?.files()) }
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let mut archive = is_zip(path).then(|| Archive::open(path)).transpose()?;
        let session = match &archive {
            Some(archive) => Session::in_archive(archive)?,
            None => Session::on_disk(path)?,
        };
        let mut recording = Recording::default();
        let sensors = session
            .sensors
            .iter()
            .filter(|(sensor, _)| options.keeps(sensor.channels[0], sensor.kind));
        let parts = sensors.map(|(sensor, file)| (Some(*sensor), file));
        for (sensor, file) in parts.chain(session.tags.iter().map(|file| (None, file))) {
            let shown = if archive.is_some() { path.join(file) } else { file.clone() };
            within(&shown, || {
                let bytes: Box<dyn Read> = match &mut archive {
                    Some(archive) => Box::new(archive.member(&file.to_string_lossy())?),
                    None => text::open(file)?,
                };
                match sensor {
                    Some(sensor) => add_sensor(&mut recording, sensor, bytes, options),
                    None => add_tags(&mut recording, bytes, options),
                }
            })?;
        }
        Ok(recording)
    }
}

fn is_zip(path: &Path) -> bool {
    path.is_file() && file_name(path).ends_with(".zip")
}

/// Whether a file has the name that the E4 gives one of its sensors.
fn is_standard(file: &Path) -> bool {
    SENSORS.iter().any(|sensor| affixes(file, sensor.file) == Some((String::new(), String::new())))
}

/// What stands before and after a word in the name of a CSV file, as in `P01_EDA.csv`.
fn affixes(file: &Path, word: &str) -> Option<(String, String)> {
    let name = file_name(file);
    let (before, after) = name.trim_end_matches(".gz").strip_suffix(".csv")?.rsplit_once(word)?;
    let is_word = !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
    is_word.then(|| (before.to_owned(), after.to_owned()))
}

/// The files of one session.
struct Session {
    /// In the order of [`SENSORS`], so that skin conductance sets the recording's start.
    sensors: Vec<(&'static Sensor, PathBuf)>,
    tags: Option<PathBuf>,
    /// Files that belong to it and are not read.
    rest: Vec<PathBuf>,
}

impl Session {
    fn on_disk(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            let files = paths::files_in(path)?;
            return Ok(Self::around(
                files.iter().find(|file| is_standard(file)).map_or(path, |file| file),
                &files,
            ));
        }
        Ok(Self::around(path, &paths::files_in(paths::folder_of(path))?))
    }

    fn in_archive(archive: &Archive) -> Result<Self, Error> {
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

    fn files(self) -> Vec<PathBuf> {
        self.sensors.into_iter().map(|(_, file)| file).chain(self.tags).chain(self.rest).collect()
    }
}

/// The rows that hold the start and the rate, below any title.
fn header(head: &[Row]) -> Option<(&Row, &Row)> {
    let first =
        head.iter().position(|row| row.cell(0).starts_with(|c: char| c.is_ascii_digit()))?;
    // If the first number is no time, it is the rate, and the start above it has been spoiled.
    let start = if Moment::is_one(head[first].cell(0)) { first } else { first.saturating_sub(1) };
    Some((&head[start], head.get(start + 1)?))
}

fn has_header(head: &[Row]) -> bool {
    header(head).is_some_and(|(start, rate)| {
        let is_uniform = |row: &Row| row.cells().take(row.width()).all(|cell| cell == row.cell(0));
        let hz = rate.cell(0).replace(',', ".").parse::<f64>();
        Moment::is_one(start.cell(0))
            && hz.is_ok_and(|hz| [1.0, 4.0, 32.0, 64.0].contains(&hz))
            && is_uniform(start)
            && is_uniform(rate)
    })
}

fn add_sensor(
    recording: &mut Recording,
    sensor: &Sensor,
    bytes: impl Read,
    options: &ReadOptions,
) -> Result<(), Error> {
    let file = sensor.file.to_uppercase();
    let (mut rows, head) = Rows::new(bytes, options)?;
    let (start, rate_row) = match header(&head) {
        Some(header) => header,
        None if head.is_empty() && sensor.kind != ChannelKind::Eda => {
            recording.notes.push(format!("The {file} file is empty."));
            return Ok(());
        }
        None => {
            return Err(Error::invalid(
                "lacks the two rows that give an E4's start time and rate; export it again",
            ));
        }
    };
    let start = Moment::parse_dated(start.cell(0), options.date_order)
        .map_err(|error| error.at_line(start.line))?;
    let rate = rows.notation.parse(rate_row.cell(0)).ok().and_then(|hz| Rate::new(hz).ok());
    let rate = rate.ok_or_else(|| {
        Error::invalid("should hold the sampling rate, such as 4; export the file again")
            .at_line(rate_row.line)
    })?;
    let offset_s = recording.start.get_or_insert(start.clone()).seconds_until(&start);
    let Some(offset_s) = offset_s.filter(|offset_s| offset_s.abs() <= SAME_SESSION_S) else {
        recording
            .notes
            .push(format!("The {file} file starts at another time, {start}, and is left out."));
        return Ok(());
    };

    rows.skip_through(rate_row.line)?;
    let mut axes: Vec<Numbers> =
        sensor.channels.iter().map(|_| Numbers::new(sensor.kind)).collect();
    // The sensors before it tell its length, which spares growing and copying its samples.
    let likely = rate.hz().min(FASTEST_HZ) * (recording.duration_s() + LAG_S);
    for axis in &mut axes {
        columns::reserve(&mut axis.samples, limits::SAMPLES.min(likely as usize))?;
    }
    let mut wanted: Vec<Wanted> = (axes.iter_mut().zip(sensor.channels).enumerate())
        .map(|(index, (sink, name))| Wanted { index, name, sink })
        .collect();
    let notes = columns::load(rows, wanted.len(), &mut wanted, Timing::Counted)?;
    recording.notes.extend(notes.into_iter().map(|note| format!("{file}: {note}")));
    for (Numbers { mut samples, .. }, name) in axes.into_iter().zip(sensor.channels) {
        if sensor.kind == ChannelKind::Acceleration {
            samples.map_in_place(|counts| counts / COUNTS_PER_G);
        }
        let signal = Signal { samples, rate, unit: Unit::from_label(sensor.unit), offset_s };
        recording.channels.push(Channel { name: (*name).to_owned(), kind: sensor.kind, signal });
    }
    Ok(())
}

/// Adds the presses of the button. A second column, which some users add, labels them.
fn add_tags(
    recording: &mut Recording,
    bytes: impl Read,
    options: &ReadOptions,
) -> Result<(), Error> {
    let (mut rows, head) = Rows::new(bytes, options)?;
    let order =
        options.date_order.or_else(|| moment::date_order(head.iter().map(|row| row.cell(0))));
    let mut row = Row::default();
    while rows.read(&mut row)? {
        let is_heading = recording.events.is_empty()
            && !row.cell(0).contains(char::is_numeric)
            && !is_missing(row.cell(0));
        if row.width() == 0 || row.is_aside() || is_heading {
            continue;
        }
        let pressed =
            Moment::parse_dated(row.cell(0), order).map_err(|error| error.at_line(row.line))?;
        let since = |start: &ClockTime| start.seconds_until(&pressed);
        let onset_s = recording.start.as_ref().and_then(since).ok_or_else(|| {
            Error::ambiguous(
                "only one of this tag and the session's start has a time zone; write them alike",
            )
            .at_line(row.line)
        })?;
        recording.events.push(Event { onset_s, duration_s: 0.0, label: row.cell(1).to_owned() });
        limits::check(recording.events.len(), limits::EVENTS, "tags")?;
    }
    Ok(())
}
