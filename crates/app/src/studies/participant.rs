//! A participant's page and its API, which take their own key and reach only their own steps.
//! `study/screen.ts` has the shapes of the answers.

use std::{fs, path::PathBuf, sync::Arc};

use axum::{
    Json, Router,
    extract::{FromRequestParts, Path, Query, State},
    http::request::Parts,
    response::Html,
    routing::get,
};
use frisson::study::{Entry, Screen};
use serde::Deserialize;

use super::session::Session;
use crate::{
    Error,
    routes::{SCRIPT, STYLE, asset, blocking},
};

type Shared = State<Arc<Session>>;

pub fn router(session: Arc<Session>) -> Router {
    Router::new()
        .route("/participant", get(Html(frisson_web::STUDY_PAGE)))
        .route("/study.js", asset(SCRIPT, frisson_web::STUDY_SCRIPT))
        .route("/study.css", asset(STYLE, frisson_web::STUDY_STYLE))
        .route("/api/clock", get(async |State(session): Shared| Json(session.rig.now_s())))
        .route("/api/step", get(screen).post(record).delete(decline))
        .route("/api/pictures/{name}", get(picture))
        .route("/api/video", get(video))
        .with_state(session)
}

/// The code of the participant whose key a request has.
struct Caller(String);

#[derive(Default, Deserialize)]
struct Offered {
    token: String,
}

impl FromRequestParts<Arc<Session>> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, session: &Arc<Session>) -> Result<Self, Error> {
        let Offered { token } = Query::try_from_uri(&parts.uri).unwrap_or_default().0;
        let holder = move |session: &Session| session.store().holder_of(&token).map(Self);
        blocking(State(session.clone()), holder).await
    }
}

async fn screen(session: Shared, Caller(code): Caller) -> Result<Json<Screen>, Error> {
    blocking(session, move |session| session.screen(&code).map(Json)).await
}

#[derive(Deserialize)]
struct Posted {
    id: String,
    entry: Entry,
}

async fn record(
    session: Shared,
    Caller(code): Caller,
    Json(Posted { id, entry }): Json<Posted>,
) -> Result<Json<usize>, Error> {
    blocking(session, move |session| session.record(&code, &id, &entry).map(|()| Json(entry.step)))
        .await
}

async fn decline(session: Shared, Caller(code): Caller) -> Result<Json<bool>, Error> {
    blocking(session, move |session| session.decline(&code).map(Json)).await
}

async fn picture(session: Shared, _: Caller, Path(name): Path<String>) -> Result<Vec<u8>, Error> {
    blocking(session, move |session| contents(session.materials.pictures.get(&name))).await
}

async fn video(session: Shared, _: Caller) -> Result<Vec<u8>, Error> {
    blocking(session, |session| contents(session.materials.video.as_ref())).await
}

fn contents(path: Option<&PathBuf>) -> Result<Vec<u8>, Error> {
    let path = path.ok_or_else(|| Error::Invalid("The protocol names no such file.".into()))?;
    Ok(fs::read(path).map_err(frisson::Error::io(path))?)
}
