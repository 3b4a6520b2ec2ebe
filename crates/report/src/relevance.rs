//! The page of a relevance evaluation.

use frisson_eda::Recipe;
use frisson_events::{
    averages::{Aggregate, Average},
    relevance::{Dataset, FoldScore, Outcome},
};
use frisson_learn::Classifier;
use frisson_table::Table;
use maud::{Markup, html};

use crate::{
    Axis, Figure, Page, Report, blocks,
    references::paragraph,
    report::Figures,
    text,
    trials::{Account, average_figures, preparation},
};

/// What the page shows.
#[derive(Debug, Clone, Copy)]
pub struct RelevancePage<'a> {
    /// The trials and the settings.
    pub dataset: &'a Dataset<'a>,
    /// The first model's predictions.
    pub main: &'a Outcome<'a>,
    /// Their permutation p-value.
    pub p_value: Option<f64>,
    /// Their score in each fold.
    pub folds: &'a [FoldScore<'a>],
    /// Each channel's grand averages.
    pub averages: &'a [Average],
    /// Every model's pooled scores.
    pub scores: &'a Table,
    /// Every model's test against chance.
    pub chance: &'a Table,
    /// The features in order.
    pub ranking: &'a Table,
    /// Those of them that are among their channel's top five.
    pub top_features: &'a Table,
    /// What a reader must know before quoting the scores.
    pub caveats: &'a [String],
    /// How the trials came about.
    pub account: Account<'a>,
}

impl RelevancePage<'_> {
    /// The page and its figures.
    pub fn render(&self) -> Report {
        let Self { dataset, main, folds, .. } = *self;
        let (study, scores) = (dataset.study, main.scores());
        let by_fold = fold_figure(&main.name, &dataset.settings.by, folds);
        let mut figures = Figures::default();
        let averages = average_figures(study, self.averages, Aggregate::Mean, &mut figures);
        let caption = "Balanced accuracy, with 95% bootstrap intervals over trials. The dashed line is \
                   chance.";
        let methods = [preparation(study, self.account.screening), protocol(dataset)];
        let html = Page::new("Relevance evaluation", study.classes().join(" against "))
        .subtitle(format!("{}, with each {} held out in turn", main.name, dataset.settings.by))
        .block(blocks::headline(&[
            ("Accuracy", text::number(scores.confusion.accuracy())),
            ("AUC", text::number(scores.auc)),
            ("Against chance", text::p_value(self.p_value)),
            ("Folds", folds.len().to_string()),
            ("Trials", main.predictions.len().to_string()),
        ]))
        .block(blocks::notices(self.caveats))
        .block(self.account.skipped())
        .section("Scores", blocks::table(self.scores))
        .section(
            "Fold by fold",
            html! { (figures.show("folds.svg", by_fold, caption)) (blocks::table(self.chance)) },
        )
        .section("Grand averages", averages)
        .section("Features", self.features())
.section("Left out", self.account.left_out())
        .section("Methods", paragraph(html! {}, methods.join(" ")))
.finish();
        figures.beside(html)
    }

    fn features(&self) -> Markup {
        let ranked_on = match self.dataset.study.settings.recipe {
            Recipe::Default => "Ranked on everyone, for reading only: each fold ranked its own.",
            Recipe::Paper => "Ranked on the half of the participants that no model was tested on.",
        };
        let names = "`h` is a slice, `l` a pair of slices and `d` the step between two, each named by \
                     its time in seconds. `participants` counts those for whom the feature is among \
                     the five that best tell the classes apart.";
        html! {
            p { (ranked_on) " " (blocks::prose(names)) }
            (blocks::table(self.top_features))
            (blocks::folded("Every feature", blocks::table(self.ranking)))
        }
    }
}

fn fold_figure(model: &str, by: &str, folds: &[FoldScore]) -> Figure {
    let mut scored: Vec<_> =
        folds.iter().filter_map(|it| Some((it.balanced_accuracy?, it))).collect();
    scored.sort_by(|first, second| second.0.total_cmp(&first.0));
    let placed = || (0..).map(f64::from).zip(&scored);
    let intervals = placed().filter_map(|(x, (_, fold))| {
        fold.interval.as_ref().map(|interval| (x, *interval.start(), *interval.end()))
    });
    let x = Axis::categories(format!("Held-out {by}"), scored.iter().map(|(_, fold)| fold.name));
    Figure::new(model, x, Axis::spanning("Balanced accuracy", 0.0..=1.0))
        .wide()
        .guide([(-0.5, 0.5), (scored.len() as f64 - 0.5, 0.5)])
        .intervals("", intervals)
        .points(model, placed().map(|(x, (accuracy, _))| (x, *accuracy)))
}

fn protocol(Dataset { study, settings, .. }: &Dataset) -> String {
    let (ranking, scaling) = match study.settings.recipe {
        Recipe::Default => (
            "by the distance of the rank-sum statistic from chance, within the training trials of \
             each fold",
            "replaced by their percentiles among",
        ),
        Recipe::Paper => (
            "by the rank-sum statistic, on a random half of the participants; models were trained \
             and tested on the other half",
            "standardised on",
        ),
    };
    let views = match settings.views.as_slice() {
        [] => String::new(),
        views => format!(" The events' {} joined them.", text::listed(views, "and")),
    };
    let classifier = match settings.classifiers[0] {
        Classifier::Bemkl => {
            "Bayesian efficient multiple kernel learning (Gönen, 2012), with a kernel for each channel".into()
        }
        other => other.to_string(),
    };
    format!(
        "Each channel's features were ranked {ranking}. M1 has each channel's top five with ties, M2 \
         its top ten, and M3 all; a model without a suffix chose among them by cross-validation \
         within its training participants.{views} The main classifier was {classifier}. Each {} was \
         held out in turn, features were {scaling} the training trials, and unequal classes were \
         balanced by {} of the training trials (seed {}). Accuracy was tested by shuffling each \
         participant's held-out classes, with the shuffles' spread widened by √2 because folds \
         share training trials.",
        settings.by,
        text::counted(settings.repeats, "random draw"),
        settings.seed
    )
}
