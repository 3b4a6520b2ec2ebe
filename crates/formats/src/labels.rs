//! Label tables: what raters said of stretches of recordings.

use std::path::Path;

use crate::{Error, ReadOptions, Sheet, error::quoted, paths::normal_name};

const COLUMNS: &[&str] = &["recording", "start_s", "end_s", "rater", "label", "kind", "origin"];

/// A rater's judgement.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Label {
    /// The signal can be trusted.
    Clean,
    /// It cannot.
    #[strum(to_string = "artifact", serialize = "artefact")]
    Artifact,
    /// The rater could not tell.
    Unsure,
}

/// One rater's judgement of one span.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelRow {
    /// The [name](crate::Source::name) of the recording.
    pub recording: String,
    /// Seconds from the recording's start; not negative.
    pub start_s: f64,
    /// Seconds from the recording's start; after `start_s`.
    pub end_s: f64,
    /// Who judged it. In a table with no `rater` column, everything is by `rater`.
    pub rater: String,
    /// The judgement.
    pub label: Label,
    /// The kind of artifact, in lower case with `_` between words.
    pub kind: Option<String>,
    /// How the label came about, in lower case.
    pub origin: Option<String>,
    /// Its line in the file.
    pub line: usize,
}

/// Reads a table of `recording,start_s,end_s,rater,label[,kind,origin]`.
pub fn read_labels(path: &Path, options: &ReadOptions) -> Result<Vec<LabelRow>, Error> {
    let sheet = Sheet::read(path, COLUMNS, options)?;
    let (recording, label) = (sheet.require("recording")?, sheet.require("label")?);
    let (start, end) = (sheet.require("start_s")?, sheet.require("end_s")?);
    let [rater, kind, origin] = ["rater", "kind", "origin"].map(|name| sheet.column(name));
    rater.map(|rater| sheet.check_spellings(rater)).transpose()?;

    let rows = sheet.rows().map(|row| {
        let (start_s, end_s) = (row.required_number(start)?, row.required_number(end)?);
        if start_s < 0.0 || end_s <= start_s {
            return Err(row.error(format!(
                "the span from {start_s} s to {end_s} s must start at 0 or later and end after \
                 it starts; correct it"
            )));
        }
        let word = row.required_text(label)?;
        let keyword = |column| Some(row.text(column)?.to_lowercase().replace([' ', '-'], "_"));
        Ok(LabelRow {
            recording: normal_name(row.required_text(recording)?),
            start_s,
            end_s,
            rater: rater.map_or(Ok("rater"), |rater| row.required_text(rater))?.to_owned(),
            label: word.parse().map_err(|_| {
                row.error(format!(
                    "{} is not a label; write clean, artifact or unsure",
                    quoted(word)
                ))
            })?,
            kind: kind.and_then(keyword),
            origin: origin.and_then(keyword),
            line: row.line(),
        })
    });
    rows.collect()
}
