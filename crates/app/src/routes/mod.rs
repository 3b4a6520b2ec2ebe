//! The page and its API. `review/api.ts` has the shapes of the answers.

mod exchange;
mod list;
mod model;
mod recording;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{Html, IntoResponse, Response},
    routing::{MethodRouter, get},
};
use frisson::{artifacts::Votes, formats::labels::LabelRow};

use crate::{App, Error, store::Marks};

/// Room for a label table of a million rows.
const LARGEST_BODY: usize = 128 << 20;
pub const SCRIPT: &str = "text/javascript; charset=utf-8";
pub const STYLE: &str = "text/css; charset=utf-8";

type Shared = State<Arc<App>>;

pub fn router(app: Arc<App>, token: &str) -> Router {
    let page = Html(frisson_web::REVIEW_PAGE.replace("TOKEN", token));
    Router::new()
        .route("/", get(page))
        .route("/review.js", asset(SCRIPT, frisson_web::REVIEW_SCRIPT))
        .route("/review.css", asset(STYLE, frisson_web::REVIEW_STYLE))
        .route("/api/study", get(list::overview))
        .route("/api/agreement", get(list::agreement))
        .route("/api/recordings/{id}", get(recording::overview))
        .route("/api/recordings/{id}/series/{trace}", get(recording::series))
        .route("/api/recordings/{id}/labels", get(recording::labels).post(recording::edit))
        .route("/api/labels", get(exchange::export).post(exchange::import))
        .route("/api/model", get(model::save).post(model::retrain).delete(model::revert))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .with_state(app)
}

pub fn asset<S: Clone + Send + Sync + 'static>(
    kind: &'static str,
    text: &'static str,
) -> MethodRouter<S> {
    get(([(CONTENT_TYPE, kind)], text))
}

/// Does work that reads, writes or computes, without holding up other requests.
pub async fn blocking<S: Send + Sync + 'static, T: Send + 'static>(
    State(app): State<Arc<S>>,
    work: impl FnOnce(&S) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    tokio::task::spawn_blocking(move || work(&app)).await?
}

fn attachment(name: &str, kind: &str, contents: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &disposition)], contents).into_response()
}

/// A name as it is already spelled, since a label table cannot tell raters apart by case alone.
fn spelling(name: &str, raters: &[String]) -> String {
    let known = raters.iter().find(|rater| rater.to_lowercase() == name.to_lowercase());
    known.map_or(name, String::as_str).into()
}

fn rows(recording: &str, marks: &Marks) -> Vec<LabelRow> {
    let each = marks.iter().flat_map(|(rater, marks)| marks.iter().map(move |mark| (rater, mark)));
    each.map(|(rater, mark)| mark.to_row(recording, rater)).collect()
}

fn votes(marks: &Marks, duration_s: f64) -> Result<Votes, Error> {
    Ok(Votes::new(&rows("", marks), duration_s).map_err(frisson::Error::from)?)
}
