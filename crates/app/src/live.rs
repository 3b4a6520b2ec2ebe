//! The pages of `frisson live`. Each asks for the latest state, so a slow tab holds nothing up.

use std::{
    sync::{Arc, Mutex},
    thread,
};

use axum::{
    Json, Router,
    response::{Html, IntoResponse},
    routing::get,
};
use serde::Serialize;

use crate::{
    Listener, lock,
    routes::{SCRIPT, STYLE, asset},
};

/// Which page to show.
#[derive(Debug, Clone, Copy)]
pub enum View {
    /// Each participant's skin conductance, with its artifacts and alerts.
    Eda,
    /// The stress estimate, with the day so far.
    Stress,
}

/// A page that is being served, until the process ends.
#[derive(Debug)]
pub struct Page<State>(Arc<Mutex<Arc<State>>>);

impl<State: Serialize + Send + Sync + 'static> Page<State> {
    /// Starts to answer, on a thread of its own. `failed` hears if the server stops.
    pub fn serve(
        listener: Listener,
        view: View,
        first: State,
        failed: impl Fn(&str) + Send + 'static,
    ) -> Self {
        let (script, style) = match view {
            View::Eda => (frisson_web::LIVE_EDA_SCRIPT, frisson_web::LIVE_EDA_STYLE),
            View::Stress => (frisson_web::LIVE_STRESS_SCRIPT, frisson_web::LIVE_STRESS_STYLE),
        };
        let latest = Arc::new(Mutex::new(Arc::new(first)));
        let shown = latest.clone();
        let state = async move || {
            let state: Arc<State> = lock(&shown).clone();
            Json(&*state).into_response()
        };
        let router = Router::new()
            .route("/", get(Html(frisson_web::LIVE_PAGE.replace("TOKEN", listener.token()))))
            .route("/live.js", asset(SCRIPT, script))
            .route("/live.css", asset(STYLE, style))
            .route("/api/state", get(state));
        thread::spawn(move || listener.serve(router).map_err(|error| failed(&error.to_string())));
        Self(latest)
    }

    /// Replaces what it shows.
    pub fn show(&self, state: State) {
        *lock(&self.0) = Arc::new(state);
    }
}
