//! Empatica E4: a file for each sensor, in a folder or a zip.

mod contents;
mod session;

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use frisson_signal::Recording;

use self::{
    contents::{add_sensor, add_tags, has_header},
    session::{Session, affixes, is_standard},
};
use crate::{
    Error, ReadOptions,
    archive::{self, Archive},
    error::within,
    format::{Format, Probe},
    paths::file_name,
    text,
};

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

    fn inputs(&self, path: &Path, options: &ReadOptions) -> Result<Vec<PathBuf>, Error> {
        if is_zip(path) {
            return self.files(path);
        }
        Ok(Session::on_disk(path)?.wanted(options).map(|(_, file)| file.clone()).collect())
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let mut archive = is_zip(path).then(|| Archive::open(path)).transpose()?;
        let session = match &archive {
            Some(archive) => Session::in_archive(archive)?,
            None => Session::on_disk(path)?,
        };
        let mut recording = Recording::default();
        for (sensor, file) in session.wanted(options) {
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
