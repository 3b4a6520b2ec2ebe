//! One recording and its labels. A page holds all of its samples, so zooming asks for nothing.

use axum::{
    Json,
    extract::{Path, Query},
};
use frisson::{
    report::Timeline,
    review::{self, Mark, Origin, Trace},
};
use serde::{Deserialize, Serialize};

use super::{Shared, blocking, votes};
use crate::{Error, store::Edit};

#[derive(Debug, Serialize)]
pub struct Recording {
    name: String,
    timeline: Timeline,
    series: Vec<Series>,
    queue: Vec<usize>,
    doubtful: usize,
    verdicts: Vec<Mark>,
    confident: Vec<Mark>,
    changed: Vec<usize>,
}

#[derive(Debug, Serialize)]
struct Series {
    name: Trace,
    first_s: f64,
    step_s: f64,
}

#[derive(Debug, Deserialize)]
pub struct Since {
    /// A revision that the page has, and need not be sent again.
    known: Option<i64>,
}

#[derive(Debug, Serialize)]
pub struct Labels {
    revision: i64,
    raters: Vec<(String, Vec<Mark>)>,
    disputed: Vec<usize>,
}

pub async fn overview(app: Shared, Path(id): Path<String>) -> Result<Json<Recording>, Error> {
    blocking(app, move |app| {
        let shelf = app.shelf();
        let ((source, outline), subject) = (shelf.find(&id)?, shelf.subject(&id)?);
        let series = |name: Trace| {
            let (first_s, step_s) = name.timing_s();
            Series { name, first_s, step_s }
        };
        let verdicts = || outline.verdicts.iter().copied();
        let confident = verdicts().filter(|(_, verdict)| review::is_confident(*verdict));
        let accepted = |mark| Mark { origin: Origin::Accepted, ..mark };
        Ok(Json(Recording {
            name: source.name.clone(),
            timeline: Timeline::of(&subject.analysis),
            series: subject.traces().map(series).collect(),
            queue: outline.queue.windows.clone(),
            doubtful: outline.queue.doubtful,
            verdicts: review::stretches(verdicts(), outline.duration_s),
            confident: review::stretches(confident, outline.duration_s)
                .into_iter()
                .map(accepted)
                .collect(),
            changed: app.changes(outline).into_iter().map(|(window, _)| window).collect(),
        }))
    })
    .await
}

/// Little-endian 32-bit floats.
pub async fn series(
    app: Shared,
    Path((id, trace)): Path<(String, Trace)>,
) -> Result<Vec<u8>, Error> {
    blocking(app, move |app| {
        let values = app.shelf().subject(&id)?.values(trace)?;
        Ok(values.into_iter().map(f32::to_le_bytes).collect::<Vec<_>>().into_flattened())
    })
    .await
}

pub async fn labels(
    app: Shared,
    Path(id): Path<String>,
    Query(since): Query<Since>,
) -> Result<Json<Option<Labels>>, Error> {
    blocking(app, move |app| {
        let duration_s = app.original.find(&id)?.1.duration_s;
        let revision = app.store().revision(&id)?;
        if since.known == Some(revision) {
            return Ok(Json(None));
        }
        let marks = app.store().marks(&id)?;
        let disputed = review::disputed(&votes(&marks, duration_s)?);
        Ok(Json(Some(Labels { revision, raters: marks.into_iter().collect(), disputed })))
    })
    .await
}

/// Answers with the new revision, once the edit is on disk.
pub async fn edit(
    app: Shared,
    Path(id): Path<String>,
    Json(edit): Json<Edit>,
) -> Result<Json<i64>, Error> {
    blocking(app, move |app| Ok(Json(app.store().apply(&[(&id, edit)])?[0].revision))).await
}
