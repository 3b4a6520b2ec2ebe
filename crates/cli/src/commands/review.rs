use std::path::PathBuf;

use frisson::{
    artifacts::load_model,
    formats::{Discovery, discover},
};
use frisson_app::{Options, Server};

use crate::{
    flags::{ReadFlags, ServerFlags},
    terminal::{Outcome, report_error, report_note},
};

/// Look through recordings in the browser, and label their artifacts
#[derive(Debug, clap::Args)]
pub struct Review {
    /// Recordings, folders to search, or manifests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file that keeps the labels
    #[arg(long, value_name = "FILE", default_value = "frisson-labels.sqlite")]
    store: PathBuf,
    #[command(flatten)]
    server: ServerFlags,
    /// Who is labelling [default: the page asks]
    #[arg(long, value_name = "NAME")]
    rater: Option<String>,
    /// Hide the model and the other raters, with no switch to show them
    #[arg(long)]
    blind: bool,
    /// The artifact detector: a file, built-in, paper, guidelines or edaqa
    #[arg(long, value_name = "MODEL", default_value = "built-in")]
    model: PathBuf,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Review {
    pub fn run(self) -> Outcome {
        let Self { paths, store, server, rater, blind, model, reading } = self;
        let Discovery { sources, skipped } = discover(&paths, &reading.into())?;
        if sources.is_empty() {
            return Err(frisson::Error::no_recordings(&paths, &skipped).into());
        }
        for (path, why) in skipped {
            report_note(format_args!("skipped {}: {why}", path.display()));
        }
        let kept = format!("labels are kept in {}; press Ctrl-C to stop", store.display());
        let model = load_model(&model)?;
        let listener = server.listen()?;
        let app = Server::new(Options { sources, model, store, rater, blind })?;
        server.announce(&listener, &kept);
        Ok(app.run(listener, |message| report_error(message))?)
    }
}
