//! The report on how well detectors agree with labels.

use std::ops::Range;

use frisson_table::Table;
use maud::{Markup, html};

use crate::{Axis, Figure, Page, Report, blocks, report::Figures, text};

const FEATURES_SHOWN: usize = 12;
/// As many as the figures have colours.
const CURVES_SHOWN: usize = 6;
/// Points of a curve closer than this, on axes from 0 to 1, fall within a pixel.
const CURVE_STEP: f64 = 0.002;

type Point = (f64, f64);

/// What the page shows. All but the tables and curves is about one detector.
#[derive(Debug)]
pub struct EvaluationPage<'a> {
    /// That detector's name.
    pub model: &'a str,
    /// What a fold is, such as `participant`.
    pub by: &'a str,
    /// A sentence on which windows are scored.
    pub protocol: String,
    /// Sentences that a reader must not miss.
    pub caveats: Vec<String>,
    /// Its main pooled scores.
    pub headline: Vec<(&'a str, Option<f64>)>,
    /// Every detector's pooled scores.
    pub scores: Table,
    /// Their means over the folds.
    pub fold_means: Table,
    /// Their scores in each fold.
    pub folds: Table,
    /// The tests between them.
    pub tests: Table,
    /// The folds' names.
    pub fold_names: Vec<&'a str>,
    /// Some of its scores, each in every fold.
    pub fold_bars: Vec<(&'a str, Vec<Option<f64>>)>,
    /// The curves of each detector that gives probabilities.
    pub curves: Vec<Curves<'a>>,
    /// Its windows, by label and then by verdict; clean comes first.
    pub confusion: [[usize; 2]; 2],
    /// Its features, the most important first.
    pub importance: &'a [(&'a str, f64)],
    /// The plainest artifacts that it called clean.
    pub missed: Vec<Mistake<'a>>,
    /// The plainest clean windows that it flagged.
    pub false_alarms: Vec<Mistake<'a>>,
}

/// What one detector would do at every threshold.
#[derive(Debug)]
pub struct Curves<'a> {
    /// Its name.
    pub model: &'a str,
    /// Points of false-alarm rate and recall.
    pub roc: Vec<Point>,
    /// Points of recall and precision.
    pub precision_recall: Vec<Point>,
}

/// A window on which a detector and the raters differ.
#[derive(Debug)]
pub struct Mistake<'a> {
    /// Its recording.
    pub recording: &'a str,
    /// Its place there.
    pub span_s: Range<f64>,
    /// How many raters called it an artifact, and how many voted.
    pub votes: (u32, u32),
    /// The detector's probability of an artifact.
    pub probability: Option<f64>,
    /// Seconds and µS, in and around it.
    pub trace: Vec<Point>,
}

impl EvaluationPage<'_> {
    /// The page and its figures.
    pub fn render(&self) -> Report {
        let mut figures = Figures::default();
        let windows = self.confusion.as_flattened().iter().sum();
        let headline: Vec<_> =
            self.headline.iter().map(|&(label, score)| (label, text::number(score))).collect();
        let subtitle = format!(
            "{} in {}, one for each {}. {}",
            text::counted(windows, "window"),
            text::counted(self.fold_names.len(), "fold"),
            self.by,
            self.protocol
        );
        let html = Page::new("Artifact evaluation", self.model)
            .subtitle(subtitle)
            .block(blocks::notices(&self.caveats))
            .block(blocks::headline(&headline))
            .section("Scores", self.tables())
            .section(&format!("By {}", self.by), self.bars(&mut figures))
            .section("Every threshold", self.thresholds(&mut figures))
            .section("Confusion matrix", blocks::confusion(["clean", "artifact"], self.confusion))
            .section("Feature importance", self.features(&mut figures))
            .section("Worst misses", mistakes(&self.missed))
            .section("Worst false alarms", mistakes(&self.false_alarms))
            .finish();
        figures.beside(html)
    }

    fn tables(&self) -> Markup {
        html! {
            p.muted { "Pooled over all folds. An artifact is the positive class." }
            (blocks::table(&self.scores))
            (blocks::folded("Mean and SD over the folds", blocks::table(&self.fold_means)))
            (blocks::folded("Each fold", blocks::table(&self.folds)))
            (blocks::folded("Paired t-tests", blocks::table(&self.tests)))
        }
    }

    fn bars(&self, figures: &mut Figures) -> Markup {
        let axes =
            (Axis::categories(self.by, &self.fold_names), Axis::spanning("Score", 0.0..=1.0));
        let figure = Figure::new(format!("Scores by {}", self.by), axes.0, axes.1).wide();
        let figure = self.fold_bars.iter().fold(figure, |figure, (name, scores)| {
            figure.bars(name, scores.iter().map(|score| score.unwrap_or(f64::NAN)))
        });
        let unscored = self.fold_bars.iter().take(1).flat_map(|(_, scores)| scores);
        let names = self.fold_names.iter().zip(unscored).filter(|(_, score)| score.is_none());
        let one_class: Vec<&str> = names.map(|(name, _)| *name).collect();
        let caption = match one_class[..] {
            [] => "Every fold holds both clean windows and artifacts.".into(),
            _ => {
                format!("Labels of one class only, so no κ or precision: {}.", one_class.join(", "))
            }
        };
        figures.show("folds.svg", figure, &caption)
    }

    fn thresholds(&self, figures: &mut Figures) -> Markup {
        if self.curves.is_empty() {
            return Markup::default();
        }
        let share = |label| Axis::spanning(label, 0.0..=1.0);
        let mut roc = Figure::roc("clean windows");
        let mut precision =
            Figure::new("Precision and recall", share("Recall"), share("Precision"));
        for curves in self.curves.iter().take(CURVES_SHOWN) {
            roc = roc.line(curves.model, thinned(&curves.roc));
            precision = precision.line(curves.model, thinned(&curves.precision_recall));
        }
        let which = match self.curves.len() {
            ..=CURVES_SHOWN => "Rule sets have no threshold, and so no curve.".into(),
            all => format!("The first {CURVES_SHOWN} of {all} detectors."),
        };
        blocks::side_by_side([
            figures.show("roc.svg", roc, "The dashed line is chance."),
            figures.show("precision-recall.svg", precision, &which),
        ])
    }

    fn features(&self, figures: &mut Figures) -> Markup {
        if self.importance.is_empty() {
            return Markup::default();
        }
        let top = self.importance.iter().take(FEATURES_SHOWN);
        let names = Axis::categories("Feature", top.clone().map(|(name, _)| name));
        let figure = Figure::new("The features that count most", names, Axis::linear("Importance"))
            .wide()
            .bars("importance", top.map(|&(_, importance)| importance));
        let caption = "For trees, the share of their gain; otherwise the held-out AUC that is lost \
                       when the feature is shuffled. Features that are alike share their credit.";
        figures.show("importance.svg", figure, caption)
    }
}

fn thinned(curve: &[Point]) -> Vec<Point> {
    let mut kept = curve.to_vec();
    kept.dedup_by(|point, last| (point.0 - last.0).hypot(point.1 - last.1) < CURVE_STEP);
    kept.extend(curve.last());
    kept
}

fn mistakes(mistakes: &[Mistake]) -> Markup {
    let draw = |mistake: &Mistake| {
        let Range { start, end } = mistake.span_s;
        let inside = mistake.trace.iter().filter(|(time_s, _)| (start..=end).contains(time_s));
        let figure = Figure::new(
            text::shortened(mistake.recording, 50),
            Axis::linear("Time (s)"),
            Axis::linear("µS"),
        )
        .line("", mistake.trace.iter().copied())
        .line("the window", inside.copied());
        let (artifact, raters) = mistake.votes;
        let caption = format!(
            "{start} to {end} s. Votes for an artifact: {artifact} of {raters}. Probability: {}.",
            text::number(mistake.probability)
        );
        blocks::figure(&figure, &caption)
    };
    if mistakes.is_empty() {
        Markup::default()
    } else {
        blocks::side_by_side(mistakes.iter().map(draw))
    }
}
