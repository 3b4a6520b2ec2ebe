//! A study's entries, as the files that the analysis commands read.

mod check;
mod logs;
mod page;
mod rows;
mod tables;

use std::{
    fs,
    path::{Path, PathBuf},
};

use frisson_report::text::{counted, listed};
use frisson_table::Format;
use serde_json::json;

use self::rows::Rows;
use super::{Entry, Kind, Participant, Step};
use crate::{Error, Results, VERSION, desk::open_private, output::Folder};

const LOGS: &str = "logs";

/// An export in the making. It takes one participant at a time, so memory holds one's logs.
#[derive(Debug)]
pub struct Export {
    kind: Kind,
    folder: Folder,
    logs: Vec<String>,
    rows: Rows,
}

/// A step that has been reached, with its entries.
struct Visit<'a> {
    step: Step,
    entries: &'a [Entry],
}

impl Export {
    /// Starts an export. A new folder is closed to other users, since it holds what people typed.
    pub fn new(kind: Kind, out: &Path) -> Result<Self, Error> {
        Ok(Self { kind, folder: open_private(out)?, logs: Vec::new(), rows: Rows::default() })
    }

    /// Adds a participant, whose entries are in order of step.
    pub fn add(&mut self, participant: Participant, entries: &[Entry]) -> Result<(), Error> {
        let steps = participant.steps();
        let visits: Vec<Visit> = entries
            .chunk_by(|a, b| a.step == b.step)
            .filter_map(|entries| Some(Visit { step: *steps.get(entries[0].step)?, entries }))
            .collect();
        for visits in visits.chunk_by(|a, b| a.step.block == b.step.block) {
            let Step { block: Some(block), day, .. } = visits[0].step else { continue };
            let name = format!("{}_day{day}_{}", participant.code, block.condition());
            for (suffix, table) in logs::tables(visits) {
                let file = format!("{name}{suffix}.csv");
                self.folder
                    .subfolder(LOGS)?
                    .write_with(&file, |to| table.write(Format::Csv, to))?;
                self.logs.push(file);
            }
            self.rows.add_block(&participant, visits, name);
        }
        self.rows.add(participant, &visits);
        Ok(())
    }

    /// Writes the tables and the report, given the times of all the pulses that were sent. It
    /// returns them, and the report's path.
    pub fn finish(self, pulses: &[f64]) -> Result<(Results, PathBuf), Error> {
        self.remove_stale_logs()?;
        let Self { kind, folder, rows, .. } = self;
        let mut tables = vec![rows.participants(kind), rows.answers(), rows.events(kind, pulses)];
        if kind == Kind::Stress {
            tables.extend([rows.recordings(), rows.choices(), rows.descriptions()]);
        }
        let (comparisons, notes) = (check::comparisons(&rows), notes(kind, &rows, pulses));
        tables.push(check::table(kind, &comparisons));
        let feedback = Vec::from_iter(rows.has_feedback().then(|| page::feedback(&rows)));
        let participants = Vec::from_iter(rows.people.iter().map(|person| &person.participant));
        let results = Results {
            tables,
            report: Some(page::report(
                kind,
                &rows,
                &comparisons,
                &[&notes[..], &feedback].concat(),
            )),
            provenance: Some(json!({"version": VERSION, "participants": participants})),
            findings: [vec![summary(kind, &rows, folder.path())], feedback].concat(),
            notes,
            is_private: true,
            ..Results::default()
        };
        let report = results.write(folder.path(), Format::Csv)?;
        Ok((results, report))
    }

    /// An earlier export may hold the logs of someone who has withdrawn since.
    fn remove_stale_logs(&self) -> Result<(), Error> {
        let folder = Folder::at(&self.folder.path().join(LOGS));
        let earlier = fs::read_dir(folder.path()).into_iter().flatten().flatten();
        for name in earlier.filter_map(|entry| entry.file_name().into_string().ok()) {
            if !self.logs.contains(&name) {
                folder.remove(&name)?;
            }
        }
        Ok(())
    }
}

fn notes(kind: Kind, rows: &Rows, pulses: &[f64]) -> Vec<String> {
    let unfinished = (!rows.unfinished_blocks.is_empty()).then(|| {
        format!(
            "recordings.csv leaves out the unfinished {}.",
            listed(&rows.unfinished_blocks, "and")
        )
    });
    let unaligned = (kind == Kind::Search && pulses.is_empty()).then(|| {
        "No pulses were sent, as there was no --trigger or --lsl. Onsets are seconds since 1970: \
         subtract each recording's start before you analyse it."
            .into()
    });
    unfinished.into_iter().chain(unaligned).collect()
}

/// What there is, and the command that analyses it.
fn summary(kind: Kind, rows: &Rows, out: &Path) -> String {
    let (amount, command, table) = match kind {
        Kind::Stress => (counted(rows.blocks.len(), "block"), "stress evaluate", "recordings.csv"),
        Kind::Search => (
            counted(rows.events.iter().filter(|it| it.value.rated.is_some()).count(), "rating"),
            "relevance evaluate RECORDINGS --rating rating --events",
            "events.csv",
        ),
    };
    let (people, table) = (counted(rows.people.len(), "participant"), out.join(table));
    format!(
        "Exported {amount} of {people}. Next: frisson {command} {} --out results",
        table.display()
    )
}

impl Visit<'_> {
    /// The entry that ended the step.
    fn ending(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.content.ends_step())
    }
}
