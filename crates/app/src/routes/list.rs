//! The list of recordings, and how far their raters agree.

use std::collections::{BTreeMap, HashSet};

use axum::{Json, extract::Query};
use frisson::{
    artifacts,
    review::{self, Origin},
    table::Values,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Shared, blocking, spelling, votes};
use crate::{
    App, Error,
    shelf::{Entry, Outline},
    store::Marks,
};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Viewer {
    rater: String,
    blind: bool,
    /// The `stamp` of the last answer, which is not sent again.
    known: String,
}

#[derive(Debug, Serialize)]
pub struct Study {
    stamp: String,
    store_id: String,
    store_path: String,
    rater: Option<String>,
    blind: bool,
    raters: Vec<String>,
    model: String,
    retrained: bool,
    recordings: Vec<Listing>,
    absent: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Listing {
    name: String,
    error: Option<String>,
    summary: Option<Summary>,
}

#[derive(Debug, Serialize)]
struct Summary {
    id: String,
    duration_s: f64,
    clean_share: f64,
    quality: Option<f64>,
    windows: usize,
    labelled: usize,
    doubtful: usize,
    disputed: usize,
    newly_flagged: usize,
    newly_cleared: usize,
}

pub async fn overview(
    app: Shared,
    Query(viewer): Query<Viewer>,
) -> Result<Json<Option<Study>>, Error> {
    blocking(app, move |app| {
        let shelf = app.shelf();
        let analysed = shelf.entries.iter().filter(|entry| entry.outline.get().is_some()).count();
        let stamp = format!("{} {analysed} {}", app.store().edits()?, shelf.model_digest);
        if stamp == viewer.known {
            return Ok(Json(None));
        }
        let listings = shelf.entries.iter().map(|entry| listing(app, entry, &viewer));
        let recordings = listings.collect::<Result<_, _>>()?;
        let absent = absent(app)?.into_iter().map(|(_, name)| name).collect();
        let store = app.store();
        let raters = store.raters()?;
        Ok(Json(Some(Study {
            stamp,
            store_id: store.id()?,
            store_path: app.store_path.display().to_string(),
            rater: app.rater.as_ref().map(|name| spelling(name.trim(), &raters)),
            blind: app.blind,
            raters,
            model: app.original.model.name().into(),
            retrained: shelf.model_digest != app.original.model_digest,
            recordings,
            absent,
        })))
    })
    .await
}

/// The id and last name of each recording that has labels and is known not to be open.
pub fn absent(app: &App) -> Result<Vec<(String, String)>, Error> {
    let is_scanned = app.original.is_scanned();
    let open: HashSet<&String> = app.original.ready().map(|(_, outline)| &outline.id).collect();
    let mut labelled = app.store().labelled()?;
    labelled.retain(|(id, _)| is_scanned && !open.contains(id));
    Ok(labelled)
}

fn listing(
    app: &App,
    Entry { source, outline }: &Entry,
    viewer: &Viewer,
) -> Result<Listing, Error> {
    let (summary, error) = match outline.get() {
        Some(Ok(outline)) => (Some(summary(app, outline, viewer)?), None),
        Some(Err(error)) => (None, Some(error.clone())),
        None => (None, None),
    };
    Ok(Listing { name: source.name.clone(), error, summary })
}

fn summary(app: &App, outline: &Outline, viewer: &Viewer) -> Result<Summary, Error> {
    let mut marks = app.store().marks(&outline.id)?;
    if viewer.blind {
        keep_set(&mut marks);
    }
    let votes = votes(&marks, outline.duration_s)?;
    let own = votes.raters().find(|(rater, _)| *rater == viewer.rater).unwrap_or_default().1;
    let is_labelled = |window: &&usize| own.get(**window).is_some_and(Option::is_some);
    let queue = &outline.queue;
    let changes = app.changes(outline);
    let newly_flagged = changes.iter().filter(|(_, flagged)| *flagged).count();
    Ok(Summary {
        id: outline.id.clone(),
        duration_s: outline.duration_s,
        clean_share: outline.clean_share,
        quality: outline.quality,
        windows: queue.windows.len(),
        labelled: queue.windows.iter().filter(is_labelled).count(),
        doubtful: queue.doubtful
            - queue.windows[..queue.doubtful].iter().filter(is_labelled).count(),
        disputed: review::disputed(&votes).len(),
        newly_flagged,
        newly_cleared: changes.len() - newly_flagged,
    })
}

/// The table of `frisson artifacts agreement`, by column; empty until raters share a window.
/// Accepted labels are left out: two raters who accept one model agree for no merit of their own.
pub async fn agreement(app: Shared) -> Result<Json<BTreeMap<String, Value>>, Error> {
    blocking(app, |app| {
        let set_votes = |(_, outline): (_, &Outline)| {
            let mut marks = app.store().marks(&outline.id)?;
            keep_set(&mut marks);
            votes(&marks, outline.duration_s)
        };
        let votes = app.original.distinct().map(set_votes).collect::<Result<Vec<_>, _>>()?;
        let columns =
            artifacts::agreement(&votes).into_iter().flat_map(|table| table.into_columns());
        let cells = |values| match values {
            Values::Number(cells) => json!(cells),
            Values::Integer(cells) => json!(cells),
            Values::Text(cells) => json!(cells),
        };
        Ok(Json(columns.map(|column| (column.name.into(), cells(column.values))).collect()))
    })
    .await
}

fn keep_set(marks: &mut Marks) {
    marks.values_mut().for_each(|marks| marks.retain(|mark| mark.origin == Origin::Set));
}
