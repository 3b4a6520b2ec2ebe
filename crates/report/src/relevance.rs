//! The page of a relevance evaluation.

use frisson_eda::Recipe;
use frisson_events::{
    averages::{Aggregate, Average},
    relevance::{Dataset, FoldScore, Outcome},
};
use frisson_table::Table;
use maud::html;

use crate::{
    Axis, Figure, Page, Report, blocks,
    events::{average_figures, left_out, preparation, skipped},
    report::Figures,
    text,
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
    /// The count of what was left out.
    pub exclusions: &'a Table,
    /// What a reader must know before quoting the scores.
    pub caveats: &'a [String],
    /// Why recordings were skipped.
    pub problems: &'a [String],
    /// What was left out or odd.
    pub notes: &'a [String],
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
        let ranked_on = match study.settings.recipe {
            Recipe::Default => "Ranked on everyone, for reading only: each fold ranked its own.",
            Recipe::Paper => "Ranked on the half of the participants that no model was tested on.",
        };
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
        .block(skipped(self.problems))
        .section("Scores", blocks::table(self.scores))
        .section(
            "Fold by fold",
            html! { (figures.show("folds.svg", by_fold, caption)) (blocks::table(self.chance)) },
        )
        .section("Grand averages", averages)
        .section("Features", html! { p { (ranked_on) } (blocks::table(self.ranking)) })
        .section("Left out", left_out(self.notes, self.exclusions))
        .section("Methods", html! { p { (preparation(study)) " " (protocol(dataset)) } })
        .finish();
        figures.beside(html)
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
    let ranking = match study.settings.recipe {
        Recipe::Default => {
            "by the distance of the rank-sum statistic from chance, within the training trials of each fold"
        }
        Recipe::Paper => {
            "by the rank-sum statistic, on a random half of the participants; models were trained and tested on the other half"
        }
    };
    let scaling = match study.settings.recipe {
        Recipe::Default => "replaced by their percentiles among",
        Recipe::Paper => "standardised on",
    };
    let views = match settings.views.as_slice() {
        [] => String::new(),
        views => format!(" The events' {} joined them.", views.join(" and ")),
    };
    format!(
        "The features of Barral et al. (2015) were ranked {ranking}. M1 has each channel's top five \
         with ties, M2 its top ten, and M3 all; a model without a suffix chose among them by \
         cross-validation within its training participants.{views} Each {} was held out in turn, \
         features were {scaling} the training trials, and \
         unequal classes were balanced by {} of the training trials (seed {}).",
        settings.by,
        text::counted(settings.repeats, "random draw"),
        settings.seed
    )
}
