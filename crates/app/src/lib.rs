//! The server behind `frisson review`, and in [`studies`] behind `frisson study`.
//!
//! It listens on the loopback interface, and serves one page, the recordings that it was given and
//! their labels. What is computed from them comes from [`frisson::review`].

mod database;
mod error;
mod guard;
mod listener;
pub mod live;
mod routes;
mod shelf;
mod store;
pub mod studies;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

pub use error::Error;
use frisson::{artifacts::Model, formats::Source, review};
pub use listener::Listener;

use crate::{
    shelf::{Outline, Shelf},
    store::Store,
};

/// What to review, and how.
#[derive(Debug)]
pub struct Options {
    /// The recordings.
    pub sources: Vec<Source>,
    /// The model whose verdicts are reviewed.
    pub model: Model,
    /// The file of labels, which is made if it does not exist.
    pub store: PathBuf,
    /// The rater that a new tab starts with.
    pub rater: Option<String>,
    /// Whether blind mode is on, and cannot be turned off in the page.
    pub blind: bool,
}

/// A server that has its store, and does not answer yet.
#[derive(Debug)]
pub struct Server {
    app: Arc<App>,
}

/// What all requests share.
#[derive(Debug)]
struct App {
    store: Mutex<Store>,
    store_path: PathBuf,
    rater: Option<String>,
    blind: bool,
    original: Arc<Shelf>,
    retrained: Mutex<Option<Arc<Shelf>>>,
}

impl Server {
    /// Opens the store.
    pub fn new(options: Options) -> Result<Self, Error> {
        let Options { sources, model, store, rater, blind } = options;
        // An absolute path also keeps SQLite from giving a name such as `:memory:` its own meaning.
        let store_path = std::path::absolute(&store).map_err(frisson::Error::io(store))?;
        let app = App {
            store: Mutex::new(Store::open(&store_path)?),
            store_path,
            rater,
            blind,
            original: Shelf::new(sources, model).into(),
            retrained: Mutex::default(),
        };
        Ok(Self { app: app.into() })
    }

    /// Analyses the recordings in the background, and answers until the process ends. `failed`
    /// hears of each recording that cannot be reviewed.
    pub fn run(
        self,
        listener: Listener,
        failed: impl Fn(&str) + Send + 'static,
    ) -> Result<(), Error> {
        // Requests run outside the caller's thread pool; the global one is given the same size.
        rayon::ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads())
            .build_global()
            .ok();
        let app = self.app.clone();
        thread::spawn(move || app.scan(&app.original, failed));
        let router = routes::router(self.app, listener.token());
        listener.serve(router)
    }
}

impl App {
    /// The recordings, as the model in use sees them.
    fn shelf(&self) -> Arc<Shelf> {
        lock(&self.retrained).clone().unwrap_or_else(|| self.original.clone())
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        lock(&self.store)
    }

    /// The windows whose verdict retraining has changed, and whether each is now flagged.
    fn changes(&self, now: &Outline) -> Vec<(usize, bool)> {
        let before = self.original.ready().find(|(_, before)| before.id == now.id);
        before.map_or(Vec::new(), |(_, before)| review::changes(&before.verdicts, &now.verdicts))
    }

    fn scan(&self, shelf: &Shelf, failed: impl Fn(&str)) {
        shelf.scan(|source, it| self.store().register(&it.id, &source.name, it.duration_s), failed);
    }
}

/// Nothing here is left half-changed by a panic, so one failed request need not fail the rest.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
