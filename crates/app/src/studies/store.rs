//! A study on disk, in one SQLite file. Whatever a call writes is on disk when it returns.

use std::{ops::RangeInclusive, path::Path};

use frisson::study::{Entry, Kind, Participant, Step};
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior::Immediate, types::Type};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, database::Layout, guard};

const LAYOUT: Layout = Layout {
    contents: "study",
    // "FRSS"
    application_id: 0x4652_5353,
    version: 1,
    schema: include_str!("schema.sql"),
};

#[derive(Debug)]
pub struct Store {
    connection: Connection,
    pub kind: Kind,
}

/// Someone who is in the study.
#[derive(Debug)]
pub struct Enrolled {
    pub participant: Participant,
    /// The step that they are at, from 0.
    pub step: usize,
    pub key: String,
}

impl Enrolled {
    /// What they are to do next, unless they have finished.
    pub fn at(&self) -> Option<Step> {
        self.participant.steps().get(self.step).copied()
    }
}

impl Store {
    /// Opens a store. Given a kind, it makes one that is missing and refuses one of the other kind.
    pub fn open(path: &Path, wanted: Option<Kind>) -> Result<Self, Error> {
        let refusal = |cause: String| Error::Store { path: path.into(), cause };
        if !path.exists() {
            wanted.ok_or_else(|| refusal("there is no such store".into()))?;
            frisson::desk::create_file(path)?;
        }
        let connection = LAYOUT.open(path)?;
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
        let found = "INSERT INTO study SELECT ?1, NULL
                     WHERE ?1 NOT NULL AND NOT EXISTS (SELECT 1 FROM study)";
        connection.execute(found, [wanted.map(|kind| kind.to_string())])?;
        let kind: String = connection.query_row("SELECT kind FROM study", [], |row| row.get(0))?;
        match kind.parse::<Kind>() {
            Ok(kind) if wanted.is_none_or(|it| it == kind) => Ok(Self { connection, kind }),
            _ => Err(refusal(format!("this store holds the {kind} study"))),
        }
    }

    /// The file's whole path.
    pub fn path(&self) -> &str {
        self.connection.path().unwrap_or_default()
    }

    /// The size of the study's corpus. Until someone is enrolled, it becomes the one offered.
    pub fn settle_corpus(&self, offered: usize) -> Result<usize, Error> {
        let sql = "UPDATE study SET abstracts = ? WHERE NOT EXISTS (SELECT 1 FROM participants)";
        self.connection.execute(sql, [offered as i64])?;
        let sql = "SELECT abstracts FROM study";
        Ok(self.connection.query_row(sql, [], |row| row.get::<_, u32>(0))? as usize)
    }

    /// Everyone, in order of enrolment.
    pub fn participants(&self) -> Result<Vec<Enrolled>, Error> {
        let sql = "SELECT plan, step, key FROM participants ORDER BY rowid";
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query.query_map([], enrolled)?.collect::<Result<_, _>>()?)
    }

    pub fn participant(&self, code: &str) -> Result<Enrolled, Error> {
        let sql = "SELECT plan, step, key FROM participants WHERE code = ?";
        let found = self.connection.query_row(sql, [code], enrolled).optional()?;
        found.ok_or_else(|| Error::Invalid(format!("{code} is not in this study.")))
    }

    /// The code of the participant who has this key.
    pub fn holder_of(&self, key: &str) -> Result<String, Error> {
        let sql = "SELECT code FROM participants WHERE key = ?";
        let found = self.connection.query_row(sql, [key], |row| row.get(0)).optional()?;
        let advice = "This page is not part of the study. Please call the experimenter.";
        found.ok_or_else(|| Error::Invalid(advice.into()))
    }

    pub fn enrol(&self, participant: &Participant) -> Result<(), Error> {
        let sql = "INSERT INTO participants (code, key, plan) VALUES (?, ?, ?)";
        self.connection
            .execute(sql, (&participant.code, guard::secret()?, to_json(participant)))?;
        Ok(())
    }

    /// Deletes all that is known of someone, and rewrites the file so that no trace stays in it.
    pub fn withdraw(&self, code: &str) -> Result<(), Error> {
        self.connection.execute("DELETE FROM participants WHERE code = ?", [code])?;
        Ok(self.connection.execute_batch("VACUUM")?)
    }

    /// Someone's entries for some steps, by step and then in the order in which they came.
    pub fn entries(&self, code: &str, steps: RangeInclusive<usize>) -> Result<Vec<Entry>, Error> {
        let mut query = self.connection.prepare_cached(
            "SELECT entry FROM entries WHERE participant = ? AND step BETWEEN ? AND ?
             ORDER BY step, rowid",
        )?;
        let found =
            query.query_map((code, *steps.start() as i64, *steps.end() as i64), from_json)?;
        Ok(found.collect::<Result<_, _>>()?)
    }

    pub fn has_entry(&self, id: &str) -> Result<bool, Error> {
        Ok(self.connection.prepare_cached("SELECT 1 FROM entries WHERE id = ?")?.exists([id])?)
    }

    /// Keeps an entry, and moves the participant on if it ends their step.
    pub fn append(&mut self, code: &str, id: Option<&str>, entry: &Entry) -> Result<(), Error> {
        let transaction = self.connection.transaction_with_behavior(Immediate)?;
        let step = entry.step as i64;
        let sql = "INSERT INTO entries VALUES (?, ?, ?, ?)";
        transaction.execute(sql, (code, step, id, to_json(entry)))?;
        if entry.content.ends_step() {
            transaction
                .execute("UPDATE participants SET step = ? WHERE code = ?", (step + 1, code))?;
        }
        Ok(transaction.commit()?)
    }

    pub fn add_pulse(&self, time_s: f64) -> Result<(), Error> {
        self.connection.execute("INSERT INTO pulses VALUES (?)", [time_s])?;
        Ok(())
    }

    pub fn pulses(&self) -> Result<Vec<f64>, Error> {
        let mut query = self.connection.prepare("SELECT time_s FROM pulses")?;
        Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

fn enrolled(row: &Row) -> rusqlite::Result<Enrolled> {
    let step = row.get::<_, u32>(1)? as usize;
    Ok(Enrolled { participant: from_json(row)?, step, key: row.get(2)? })
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are text")
}

/// Reads a row's first column.
fn from_json<T: DeserializeOwned>(row: &Row) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(0)?.as_str()?)
        .map_err(|cause| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, cause.into()))
}
