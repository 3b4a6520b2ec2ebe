use maud::{Markup, Render, html};
use serde::{Deserialize, Serialize};

/// A page, and its figures as files of their own.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    /// The page.
    pub html: String,
    /// Each figure's file name, such as `level-by-phase.svg`, and its text.
    pub figures: Vec<(String, String)>,
}

/// The figures that a page has shown so far.
#[derive(Debug, Default)]
pub(crate) struct Figures(Vec<(String, String)>);

impl Figures {
    /// A drawing over its caption. It is saved as `file` too.
    pub(crate) fn show(&mut self, file: &str, drawing: impl Render, caption: &str) -> Markup {
        let svg = drawing.render();
        let shown = html! { figure {
            (svg)
            figcaption { (caption) " " span.screen-only { "Saved as " code { (file) } "." } }
        } };
        self.0.push((file.into(), svg.into_string()));
        shown
    }

    /// The report of a finished page.
    pub(crate) fn beside(self, html: String) -> Report {
        Report { html, figures: self.0 }
    }
}
