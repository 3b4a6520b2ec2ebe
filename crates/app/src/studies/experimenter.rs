//! The experimenter's page and its API, which take the server's token. `study/screen.ts` has the
//! shapes of the answers.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Path, State},
    response::Html,
    routing::{delete, get, post},
};
use serde_json::{Value, json};

use super::{session::Session, store::Enrolled};
use crate::{Error, routes::blocking};

type Shared = State<Arc<Session>>;

pub fn router(session: Arc<Session>) -> Router {
    Router::new()
        .route("/", get(Html(frisson_web::STUDY_PAGE)))
        .route("/api/overview", get(overview))
        .route("/api/participants", post(enrol))
        .route("/api/participants/{code}", delete(withdraw))
        .route("/api/participants/{code}/unlock", post(unlock))
        .with_state(session)
}

async fn overview(session: Shared) -> Result<Json<Value>, Error> {
    blocking(session, |session| {
        let store = session.store();
        let participants = Vec::from_iter(store.participants()?.iter().map(progress));
        Ok(Json(json!({
            "kind": store.kind.to_string(), "store": store.path(),
            "devices": session.rig.statuses(), "participants": participants,
        })))
    })
    .await
}

fn progress(enrolled: &Enrolled) -> Value {
    let Enrolled { participant, step, key } = enrolled;
    let at = enrolled.at().map(|at| json!({"day": at.day, "task": <&str>::from(at.task)}));
    json!({
        "code": participant.code, "key": key, "stress_first": participant.stress_first,
        "step": step, "steps": participant.steps().len(), "at": at,
    })
}

async fn enrol(session: Shared, code: String) -> Result<(), Error> {
    blocking(session, move |session| session.enrol(&code)).await
}

async fn unlock(session: Shared, Path(code): Path<String>) -> Result<(), Error> {
    blocking(session, move |session| session.unlock(&code)).await
}

async fn withdraw(session: Shared, Path(code): Path<String>) -> Result<(), Error> {
    blocking(session, move |session| session.withdraw(&code)).await
}
