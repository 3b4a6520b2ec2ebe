use frisson_app::{
    Listener,
    live::{Page, View},
};
use serde::Serialize;

use crate::{
    flags::ServerFlags,
    terminal::{report_error, report_note},
};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct PageFlags {
    /// Show it in the browser too; --port implies this
    #[arg(long)]
    page: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl PageFlags {
    /// Takes the port, if a page was asked for.
    pub fn listen(&self) -> Result<Option<Listener>, frisson_app::Error> {
        (self.page || self.server.port.is_some()).then(|| self.server.listen()).transpose()
    }

    /// Serves the page, and opens a browser on it.
    pub fn serve<State>(&self, listener: Listener, view: View, first: State) -> Page<State>
    where
        State: Serialize + Send + Sync + 'static,
    {
        report_note(format_args!("the page is at {}", listener.url()));
        self.server.open_browser(&listener);
        Page::serve(listener, view, first, |message| report_error(message))
    }
}
