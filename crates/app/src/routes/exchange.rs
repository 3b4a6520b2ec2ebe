//! Label tables, out and in.

use std::{collections::BTreeMap, env, fs, path::Path};

use axum::{Json, body::Bytes, extract::Query, response::Response};
use frisson::{
    artifacts::{Tally, Votes},
    formats::{
        self,
        labels::{LabelRow, read_labels},
    },
    review::{self, Mark, Origin},
    table::Format,
};
use serde::{Deserialize, Serialize};

use super::{Shared, attachment, blocking, list::absent, rows, spelling, votes};
use crate::{
    App, Error,
    shelf::Outline,
    store::{Edit, Marks},
};

const MODEL_RATER: &str = "model";
const FILE_NAME: &str = "labels.csv";

#[derive(Debug, Deserialize)]
pub struct Export {
    scope: Option<Scope>,
}

/// What to export in place of people's labels on the open recordings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Scope {
    /// Those, and the model's verdict on each window that nobody has labelled.
    WithModel,
    /// The labels of recordings that are not open.
    Absent,
}

#[derive(Debug, Deserialize)]
pub struct Import {
    name: String,
    overwrite: bool,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    rows: usize,
    from_model: usize,
    conflicts: usize,
}

pub async fn export(
    app: Shared,
    Query(Export { scope }): Query<Export>,
) -> Result<Response, Error> {
    blocking(app, move |app| {
        let table = review::label_table(&exported_rows(app, scope)?);
        let mut file = Vec::new();
        table.write(Format::Csv, &mut file).map_err(frisson::Error::io(FILE_NAME))?;
        Ok(attachment(FILE_NAME, "text/csv; charset=utf-8", file))
    })
    .await
}

fn exported_rows(app: &App, scope: Option<Scope>) -> Result<Vec<LabelRow>, Error> {
    app.original.wait();
    let mut all = Vec::new();
    if scope == Some(Scope::Absent) {
        for (id, name) in absent(app)? {
            all.extend(rows(&name, &app.store().marks(&id)?));
        }
        return Ok(all);
    }
    for (source, outline) in app.shelf().ready() {
        let marks = app.store().marks(&outline.id)?;
        all.extend(rows(&source.name, &marks));
        if scope == Some(Scope::WithModel) {
            let rest = model_alone(outline, &marks)?;
            all.extend(rest.iter().map(|mark| mark.to_row(&source.name, MODEL_RATER)));
        }
    }
    Ok(all)
}

fn model_alone(outline: &Outline, marks: &Marks) -> Result<Vec<Mark>, Error> {
    let tallies = votes(marks, outline.duration_s)?.tallies();
    let is_unlabelled =
        |window: usize| tallies.get(window).is_none_or(|tally| *tally == Tally::default());
    let rest = outline.verdicts.iter().copied().filter(|(window, _)| is_unlabelled(*window));
    Ok(review::stretches(rest, outline.duration_s))
}

/// Takes the whole table or, if any row is wrong, none of it.
pub async fn import(
    app: Shared,
    Query(import): Query<Import>,
    body: Bytes,
) -> Result<Json<Imported>, Error> {
    blocking(app, move |app| {
        // The readers take files. Only the extension, which tells the format, comes from the page.
        let folder = tempfile::tempdir().map_err(frisson::Error::io(env::temp_dir()))?;
        let extension = Path::new(&import.name).extension().unwrap_or_default();
        let path = folder.path().join(FILE_NAME).with_extension(extension);
        fs::write(&path, body).map_err(frisson::Error::io(&path))?;
        let refusal = |cause: formats::Error| {
            let message = cause.in_file(&path).to_string();
            let message = message.replace(&path.display().to_string(), &import.name);
            Error::Invalid(format!("Nothing was imported. {message}"))
        };
        let (from_model, mut rows): (Vec<_>, Vec<_>) = (read_labels(&path, &Default::default())
            .map_err(refusal)?)
        .into_iter()
        .partition(|row| row.origin.as_deref() == Some(Origin::Model.into()));
        let raters = app.store().raters()?;
        rows.iter_mut().for_each(|row| row.rater = spelling(&row.rater, &raters));
        let edits = edits(app, &rows, import.overwrite).map_err(refusal)?;
        let conflicts = app.store().apply(&edits)?.iter().map(|outcome| outcome.conflicts).sum();
        Ok(Json(Imported { rows: rows.len(), from_model: from_model.len(), conflicts }))
    })
    .await
}

fn edits<'a>(
    app: &'a App,
    rows: &[LabelRow],
    overwrite: bool,
) -> Result<Vec<(&'a str, Edit)>, formats::Error> {
    app.original.wait();
    let (names, outlines): (Vec<&str>, Vec<&Outline>) =
        app.original.ready().map(|(source, outline)| (source.name.as_str(), outline)).unzip();
    let mut by_name = BTreeMap::<&str, Vec<&LabelRow>>::new();
    rows.iter().for_each(|row| by_name.entry(&row.recording).or_default().push(row));
    let mut edits = Vec::new();
    for (name, rows) in by_name {
        let found = frisson::lookup::name("recording", name, &names);
        let outline =
            outlines[found.map_err(|why| formats::Error::invalid(why).at_line(rows[0].line))?];
        // Refuses spans that overlap, or that run past the last window.
        Votes::new(rows.iter().copied(), outline.duration_s)?;
        for row in rows.into_iter().filter(|row| row.start_s < outline.duration_s) {
            let at_row = |why| formats::Error::invalid(why).at_line(row.line);
            let mark = Mark::from_row(row).map_err(at_row)?;
            let add = vec![mark.over(row.start_s..row.end_s.min(outline.duration_s))];
            let edit = Edit { rater: row.rater.clone(), remove: Vec::new(), add, overwrite };
            edit.check(outline.duration_s).map_err(at_row)?;
            edits.push((outline.id.as_str(), edit));
        }
    }
    Ok(edits)
}
