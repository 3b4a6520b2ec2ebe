//! Tables of phases, and of events to measure around.

use std::{collections::HashSet, path::Path};

use frisson_formats::{
    Error, Moment, ReadOptions, Sheet, SheetColumn, SheetRow,
    headings::{PARTICIPANT, TRIAL_TYPE},
};

use super::{
    IntervalOptions, Span,
    request::{Anchor, Bound, Owner, Request},
};

const RECORDING: &[&str] = &["recording", "file", "filename"];

/// The columns that can give one end of an interval.
struct Headings {
    what: &'static str,
    offset: &'static [&'static str],
    clock: &'static str,
    tag: &'static str,
}

const START: Headings =
    Headings { what: "start", offset: &["start_s"], clock: "start", tag: "start_tag" };
const END: Headings = Headings { what: "end", offset: &["end_s"], clock: "end", tag: "end_tag" };
const ONSET: Headings =
    Headings { what: "onset", offset: frisson_formats::headings::ONSET, clock: "time", tag: "tag" };

impl Headings {
    fn all(&self) -> Vec<&'static str> {
        [self.offset, &[self.clock, self.tag, "date"]].concat()
    }
}

/// Each row of a table, or what is wrong with it.
pub type Rows = Vec<Result<Request, Error>>;

/// Reads rows of an owner, a `phase`, a start, and an end or a `duration_s`.
pub fn phases(path: &Path, options: &ReadOptions) -> Result<Rows, Error> {
    let known = [START.all(), END.all(), vec!["phase", "duration_s"]].concat();
    let table = Intervals::read(path, &known, options)?;
    let phase = table.sheet.require("phase")?;
    table.sheet.check_spellings(phase)?;
    table.check_owned(phase, &known)?;
    let request = |row: SheetRow| {
        let start = table.anchor(row, &START)?.ok_or_else(|| lacks(row, &START))?;
        let (end, after_s) = match (table.anchor(row, &END)?, &start) {
            (Some(Anchor::TimeOfDay(end)), Anchor::TimeOfDay(start)) => {
                (Anchor::TimeOfDay(end.following(*start)), 0.0)
            }
            (Some(end), _) => (end, 0.0),
            (None, _) => {
                let duration_s = table.number(row, &["duration_s"])?;
                (start.clone(), duration_s.ok_or_else(|| lacks(row, &END))?)
            }
        };
        let (start, end) = (table.dated(row, start)?, table.dated(row, end)?);
        if matches!(start, Anchor::TimeOfDay(_)) != matches!(end, Anchor::TimeOfDay(_)) {
            return Err(row.error("only one end is a time of day with no date; add the date"));
        }
        Ok(Request {
            phase: row.required_text(phase)?.to_owned(),
            owner: table.owner(row)?,
            start: Bound { anchor: start, after_s: 0.0 },
            end: Bound { anchor: end, after_s },
            origin: row.place(),
        })
    };
    Ok(table.sheet.rows().map(request).collect())
}

/// Reads rows of an owner, an `onset`, `time` or `tag`, and a `trial_type`, as windows around each.
pub fn around_events(
    path: &Path,
    options: &ReadOptions,
    intervals: &IntervalOptions,
) -> Result<Rows, Error> {
    let table = Intervals::read(path, &[&ONSET.all(), TRIAL_TYPE].concat(), options)?;
    let label = table.sheet.any_column(TRIAL_TYPE);
    label.map(|label| table.sheet.check_spellings(label)).transpose()?;
    let request = |row: SheetRow, (side, window_s): (&str, Span)| {
        let onset = table.anchor(row, &ONSET)?.ok_or_else(|| lacks(row, &ONSET))?;
        let anchor = table.dated(row, onset)?;
        Ok(Request {
            owner: table.owner(row)?,
            phase: format!("{side}_{}", label.and_then(|label| row.text(label)).unwrap_or("event")),
            start: Bound { anchor: anchor.clone(), after_s: window_s.start },
            end: Bound { anchor, after_s: window_s.end },
            origin: row.place(),
        })
    };
    let windows = |row| intervals.windows().map(move |window| (row, window));
    Ok(table.sheet.rows().flat_map(windows).map(|(row, window)| request(row, window)).collect())
}

/// A table whose rows have owners and times. A missing column reads as an empty cell.
struct Intervals {
    sheet: Sheet,
    recording: Option<SheetColumn>,
    participant: Option<SheetColumn>,
}

impl Intervals {
    fn read(path: &Path, known: &[&str], options: &ReadOptions) -> Result<Self, Error> {
        let participant = [PARTICIPANT, &["id"]].concat();
        let sheet = Sheet::read(path, &[RECORDING, &participant, known].concat(), options)?;
        if sheet.rows().len() == 0 {
            return Err(Error::invalid("has no rows below its header; add some").in_file(path));
        }
        let [recording, participant] =
            [RECORDING, &participant].map(|names| sheet.any_column(names));
        Ok(Self { sheet, recording, participant })
    }

    fn has_owners(&self) -> bool {
        self.recording.or(self.participant).is_some()
    }

    /// A phase that recurs beside a column of unknown meaning is likely one row for each person.
    fn check_owned(&self, phase: SheetColumn, known: &[&str]) -> Result<(), Error> {
        let is_known = |column| known.iter().any(|name| self.sheet.column(name) == Some(column));
        let mut seen = HashSet::new();
        let again = self.sheet.rows().find(|row| !seen.insert(row.text(phase)));
        match again.zip(self.sheet.columns().find(|(column, _)| !is_known(*column))) {
            Some((row, (_, name))) if !self.has_owners() => Err(row.error(format!(
                "this phase recurs, and no column says whose each row is; if `{name}` does, rename \
                 it `participant` or `recording`, or else add such a column with * for everyone"
            ))),
            _ => Ok(()),
        }
    }

    /// In a table that names owners, an empty cell may mean "as above" as well as "everyone".
    fn owner(&self, row: SheetRow) -> Result<Owner, Error> {
        match [self.recording, self.participant].map(|column| row.text(column?)) {
            [Some(name), _] if name != "*" => Ok(Owner::Recording(name.to_owned())),
            [_, Some(name)] if name != "*" => Ok(Owner::Participant(name.to_owned())),
            [None, None] if self.has_owners() => {
                Err(row.error("it names no recording or participant; give one, or * for everyone"))
            }
            _ => Ok(Owner::Everyone),
        }
    }

    fn number(&self, row: SheetRow, names: &[&str]) -> Result<Option<f64>, Error> {
        self.sheet.any_column(names).map_or(Ok(None), |column| row.number(column))
    }

    fn anchor(&self, row: SheetRow, headings: &Headings) -> Result<Option<Anchor>, Error> {
        let Headings { offset, clock, tag, .. } = *headings;
        if let Some(time_s) = self.number(row, offset)? {
            return Ok(Some(Anchor::Offset(time_s)));
        }
        if let Some(name) = self.sheet.column(tag).and_then(|column| row.text(column)) {
            // A spreadsheet with gaps in the column saves tag 3 as 3.0.
            let number = self.number(row, &[tag]).ok().flatten().map(|number| number.to_string());
            return Ok(Some(Anchor::Tag(number.unwrap_or_else(|| name.to_owned()))));
        }
        match self.sheet.column(clock).map_or(Ok(None), |column| row.moment(column)) {
            Ok(None) => Ok(None),
            Ok(Some(Moment::Dated(time))) => Ok(Some(Anchor::Clock(time))),
            Ok(Some(Moment::TimeOfDay(time))) => Ok(Some(Anchor::TimeOfDay(time))),
            Err(_) if self.number(row, &[clock]).is_ok() => Err(row.error(format!(
                "`{clock}` is for clock times; if its numbers are seconds, rename it `{}`",
                offset[0]
            ))),
            Err(error) => Err(error),
        }
    }

    /// A time of day on the row's `date`, if the table has that column.
    fn dated(&self, row: SheetRow, anchor: Anchor) -> Result<Anchor, Error> {
        let (Anchor::TimeOfDay(time), Some(date)) = (&anchor, self.sheet.column("date")) else {
            return Ok(anchor);
        };
        match row.moment(date)? {
            Some(Moment::Dated(day)) => Ok(Anchor::Clock(time.on(day.wall_clock().date()))),
            _ => Err(row.error("its `date` is no date; write it like 2024-03-31")),
        }
    }
}

fn lacks(row: SheetRow, Headings { what, offset, clock, tag }: &Headings) -> Error {
    row.error(format!(
        "it has no {what}; give `{}` in seconds, `{clock}` by the clock, or `{tag}`",
        offset[0]
    ))
}
