//! The report of `frisson stress evaluate`.

use frisson_table::Table;
use maud::{Markup, html};

use crate::{
    Axis, Figure, Page, Report, blocks,
    report::Figures,
    text::{MISSING, number, percent},
};

/// The histogram of shuffled accuracies has this many bins from 0 to 100%.
const BINS: usize = 40;

/// A row of the table that compares signals and ways of choosing features.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// The classifier's name.
    pub classifier: String,
    /// Timing, pressure or both.
    pub signals: String,
    /// How features were chosen.
    pub selection: &'static str,
    /// The features, where worth naming.
    pub features: String,
    /// Pooled over held-out blocks.
    pub accuracy: f64,
    /// The standard deviation of the held-out groups' accuracies.
    pub deviation: Option<f64>,
    /// The mean accuracy on shuffled labels.
    pub chance: Option<f64>,
    /// The permutation p-value.
    pub p_value: Option<f64>,
}

/// What the page shows. All but `comparisons` and `curves` are about the main result.
#[derive(Debug, Clone)]
pub struct StressPage<'a> {
    /// What was measured.
    pub title: String,
    /// On whom, and how.
    pub subtitle: String,
    /// The result in a sentence.
    pub verdict: String,
    /// What a reader must know before quoting it.
    pub caveats: Vec<String>,
    /// The area under the ROC curve.
    pub auc: Option<f64>,
    /// Every result, the main one first.
    pub comparisons: Vec<Comparison>,
    /// Blocks by condition, then by verdict; neutral first.
    pub confusion: [[usize; 2]; 2],
    /// Named ROC curves.
    pub curves: Vec<(String, Vec<(f64, f64)>)>,
    /// The accuracy under each shuffle of the labels.
    pub shuffled: &'a [f64],
    /// Each held-out group's accuracy.
    pub groups: Vec<(&'a str, f64)>,
    /// The share of folds that used each feature.
    pub chosen: Vec<(String, f64)>,
    /// What was left out.
    pub exclusions: Table,
    /// What each feature's name stands for.
    pub glossary: Vec<String>,
    /// What was done, for a paper.
    pub methods: String,
}

impl StressPage<'_> {
    /// The page and its figures.
    pub fn render(&self) -> Report {
        let mut figures = Figures::default();
        let main = &self.comparisons[0];
        let headline = [
            ("Accuracy", percent(main.accuracy)),
            ("On shuffled labels", share(main.chance)),
            ("Permutation p", p_value(main.p_value)),
            ("AUC", number(self.auc)),
        ];
        let curves = [Some(self.roc(&mut figures)), self.permutations(main.accuracy, &mut figures)];
        let html = Page::new("Stress evaluation", &self.title)
            .subtitle(&self.subtitle)
            .block(blocks::headline(&headline))
            .block(blocks::notice(&self.verdict))
            .section("Before you quote this", blocks::list(&self.caveats))
            .section("Scores", self.comparison())
            .section("Against chance", blocks::side_by_side(curves.into_iter().flatten()))
            .section("Confusion matrix", blocks::confusion(["neutral", "stress"], self.confusion))
            .section("Each held-out group", self.by_group(&mut figures))
            .section("Features chosen", self.features(&mut figures))
            .section(
                "Left out",
                html! { @if self.exclusions.rows() > 0 { (blocks::table(&self.exclusions)) } },
            )
            .section("Methods", blocks::paragraph(&self.methods))
            .finish();
        figures.beside(html)
    }

    fn comparison(&self) -> Markup {
        let rows = || self.comparisons.iter();
        let table = Table::new("comparison", "A model")
            .text("Classifier", "The classifier", rows().map(|row| row.classifier.clone()))
            .text("Signals", "What it could choose from", rows().map(|row| row.signals.clone()))
            .text("Features", "How they were chosen", rows().map(|row| row.selection))
            .text(
                "Accuracy",
                "Pooled over held-out blocks",
                rows().map(|row| percent(row.accuracy)),
            )
            .text("SD", "Over the held-out groups", rows().map(|row| share(row.deviation)))
            .text(
                "Shuffled",
                "The mean accuracy on shuffled labels",
                rows().map(|row| share(row.chance)),
            )
            .text(
                "p",
                "The share of shuffles that score as well",
                rows().map(|row| p_value(row.p_value)),
            )
            .text(
                "Subset",
                "Where every fold used the same",
                rows().map(|row| row.features.clone()),
            );
        html! {
            (blocks::table(&table))
            p.muted { "The first row is the result. The others are comparisons, and their p-values are not corrected for their number." }
        }
    }

    fn roc(&self, figures: &mut Figures) -> Markup {
        let empty = Figure::roc("neutral blocks");
        let figure = self
            .curves
            .iter()
            .fold(empty, |figure, (name, curve)| figure.line(name, curve.iter().copied()));
        figures.show("roc.svg", figure, "Held-out blocks. For k-NN, each point is a number of votes. The dashed line is chance.",
        )
    }

    fn permutations(&self, accuracy: f64, figures: &mut Figures) -> Option<Markup> {
        let mut counts = [0.0; BINS];
        for shuffled in self.shuffled {
            counts[((shuffled * BINS as f64) as usize).min(BINS - 1)] += 1.0;
        }
        let tallest = counts.into_iter().reduce(f64::max).filter(|&count| count > 0.0)?;
        let edge = |bin: usize| 100.0 * bin as f64 / BINS as f64;
        let steps =
            (0..BINS).flat_map(|bin| [(edge(bin), counts[bin]), (edge(bin + 1), counts[bin])]);
        let x = Axis::spanning("Accuracy (%)", 0.0..=100.0);
        let figure = Figure::new("Permutation test", x, Axis::linear("Shuffles"))
            .line("shuffled labels", steps)
            .line("true labels", [(100.0 * accuracy, 0.0), (100.0 * accuracy, tallest)]);
        Some(figures.show(
            "permutations.svg",
            figure,
            "The whole procedure, choice of features included, repeated on shuffled labels.",
        ))
    }

    fn by_group(&self, figures: &mut Figures) -> Markup {
        let figure = shares("Accuracy by group", ["Held out", "Accuracy (%)"], &self.groups);
        let half = [(-0.5, 50.0), (self.groups.len() as f64 - 0.5, 50.0)];
        figures.show(
            "folds.svg",
            figure.guide(half),
            "With a few blocks each, these vary widely by chance alone.",
        )
    }

    fn features(&self, figures: &mut Figures) -> Markup {
        let figure = shares("Use of each feature", ["Feature", "Folds (%)"], &self.chosen);
        html! {
            (figures.show("features.svg", figure, "The share of folds whose subset had each feature."))
            (blocks::folded("What the names stand for", blocks::list(&self.glossary)))
        }
    }
}

fn shares(title: &str, [x, y]: [&str; 2], shares: &[(impl AsRef<str>, f64)]) -> Figure {
    let names = Axis::categories(x, shares.iter().map(|(name, _)| name));
    let heights = shares.iter().map(|(_, share)| 100.0 * share);
    Figure::new(title, names, Axis::spanning(y, 0.0..=100.0)).wide().bars("", heights)
}

fn share(share: Option<f64>) -> String {
    share.map_or(MISSING.into(), percent)
}

fn p_value(p_value: Option<f64>) -> String {
    p_value.map_or(MISSING.into(), |p_value| format!("{p_value:.3}"))
}
