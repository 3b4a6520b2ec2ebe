//! Static charts, drawn as SVG.

mod axis;
mod draw;
pub(crate) mod svg;

pub use axis::Axis;
use maud::{Markup, Render};

/// Okabe and Ito's colours, which colour-blind readers can tell apart, on white or on black.
const PALETTE: [&str; 6] = ["#1f7fbf", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const GREY: &str = "#8b94a1";

type Point = (f64, f64);

/// A chart on two axes. It renders inside a page, or as a file through [`Figure::to_svg`].
///
/// Marks of one name share a colour and an entry in the legend; marks with an empty name are grey
/// and faint. A value that is not finite is left out, and breaks a line.
#[derive(Debug, Clone)]
#[must_use]
pub struct Figure {
    title: String,
    x: Axis,
    y: Axis,
    size: (f64, f64),
    layers: Vec<Layer>,
}

#[derive(Debug, Clone)]
struct Layer {
    name: String,
    mark: Mark,
    points: Vec<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Line,
    Guide,
    /// An upright line at each point's x, as high as the chart.
    Rule,
    Points,
    Bars,
    /// Each pair of points is the two ends of an interval.
    Intervals,
    /// The points go round an area.
    Band,
}

impl Figure {
    /// An empty chart, of a size that puts two side by side in a page.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, size: (530.0, 330.0), layers: Vec::new() }
    }

    /// An empty ROC chart with its line of chance. `negatives` names what a false alarm falls on.
    pub fn roc(negatives: &str) -> Self {
        let share = |label: String| Axis::spanning(label, 0.0..=1.0);
        Self::new(
            "ROC curve",
            share(format!("Share of {negatives} flagged")),
            share("Recall".into()),
        )
        .guide([(0.0, 0.0), (1.0, 1.0)])
    }

    /// Makes it as wide as a page.
    pub fn wide(self) -> Self {
        Self { size: (svg::PAGE_WIDTH, self.size.1), ..self }
    }

    /// Adds a line through some points.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.layer(name, Mark::Line, points)
    }

    /// Adds a dashed line to judge others by, such as chance or a target.
    pub fn guide(self, points: impl IntoIterator<Item = Point>) -> Self {
        self.layer("", Mark::Guide, points)
    }

    /// Adds a dashed upright line, such as at the moment of an event.
    pub fn rule(self, x: f64) -> Self {
        self.layer("", Mark::Rule, [(x, f64::NAN)])
    }

    /// Adds dots.
    pub fn points(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.layer(name, Mark::Points, points)
    }

    /// Adds a bar from zero for each category of the x axis. Several sets stand side by side.
    pub fn bars(self, name: &str, heights: impl IntoIterator<Item = f64>) -> Self {
        self.layer(name, Mark::Bars, (0..).map(f64::from).zip(heights))
    }

    /// Adds upright intervals, each given as `(x, low, high)`.
    pub fn intervals(self, name: &str, spans: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let ends = spans.into_iter().flat_map(|(x, low, high)| [(x, low), (x, high)]);
        self.layer(name, Mark::Intervals, ends)
    }

    /// Adds a translucent area along a line, given as `(x, low, high)` in order of x.
    pub fn band(self, name: &str, spans: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let (lower, upper): (Vec<Point>, Vec<Point>) =
            spans.into_iter().map(|(x, low, high)| ((x, low), (x, high))).unzip();
        self.layer(name, Mark::Band, lower.into_iter().chain(upper.into_iter().rev()))
    }

    /// The text of an `.svg` file.
    pub fn to_svg(&self) -> String {
        self.render().into_string()
    }

    fn layer(mut self, name: &str, mark: Mark, points: impl IntoIterator<Item = Point>) -> Self {
        self.layers.push(Layer { name: name.into(), mark, points: points.into_iter().collect() });
        self
    }
}

impl Render for Figure {
    fn render(&self) -> Markup {
        draw::Drawing::new(self).render()
    }
}
