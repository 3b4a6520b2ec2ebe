use frisson_events::{
    Reason, Study, features,
    relevance::{Dataset, FeatureSet, FoldScore, Model, Outcome, Ranking, THRESHOLD},
};
use frisson_learn::stats::{paired_t, shapiro_wilk};
use frisson_signal::stats::{mean, standard_deviation};
use frisson_table::Table;

use crate::{
    events::{identified, with_own_columns},
    scores,
};

const CHANCE: f64 = 0.5;
const MODEL: &str = "The classifier; without a suffix, its feature set is chosen inside each fold";
const PROBABILITY: &str = "The probability of the first class";

pub(super) fn scores(
    outcomes: &[Outcome],
    p_values: &[Option<f64>],
    refit_p: Option<Vec<f64>>,
) -> Table {
    let table = scores::pooled(outcomes.iter().map(|it| (it.name.clone(), it.scores())))
        .number(
            "p_value",
            "From shuffling each participant's held-out classes",
            p_values.iter().copied(),
        )
        .count("trials", "Held-out trials", outcomes.iter().map(|it| it.predictions.len()));
    match refit_p {
        Some(p_values) => {
            table.number("p_refit", "From evaluating anew on shuffled classes", p_values)
        }
        None => table,
    }
}

/// The paper's Table 2.
pub(super) fn chance(outcomes: &[Outcome]) -> Table {
    let accuracies: Vec<Vec<f64>> =
        outcomes.iter().map(|it| it.accuracies().into_values().collect()).collect();
    let each = || accuracies.iter().map(|accuracies| accuracies.iter().copied());
    let tests = || each().map(|accuracies| paired_t(accuracies.map(|accuracy| (accuracy, CHANCE))));
    let corrected = tests().map(|test| Some((test?.p_value * outcomes.len() as f64).min(1.0)));
    let table = Table::new("chance", "One model")
        .text("model", MODEL, outcomes.iter().map(|it| it.name.clone()))
        .count("folds", "Held-out groups with both classes", accuracies.iter().map(Vec::len))
        .number("mean_accuracy", "The mean of their balanced accuracies", each().map(mean))
        .number("sd_accuracy", "Their standard deviation", each().map(standard_deviation))
        .number(
            "improvement",
            "How far the mean is above chance, as a share of chance",
            each().map(|it| Some(mean(it)? / CHANCE - 1.0)),
        )
        .number("t", "Student's t against 0.5", tests().map(|test| Some(test?.statistic)))
        .number("p_value", "Its two-sided p-value", tests().map(|test| Some(test?.p_value)))
        .number("p_bonferroni", "That times the number of models", corrected)
        .number(
            "shapiro_p",
            "The Shapiro-Wilk test of normality",
            each().map(|it| Some(shapiro_wilk(it)?.p_value)),
        );
    if outcomes.iter().all(|outcome| outcome.general.is_none()) {
        return table;
    }
    let tests = || outcomes.iter().map(|outcome| outcome.versus(&outcomes[outcome.general?]));
    table
        .number(
            "t_general",
            "The paired t of personal against general",
            tests().map(|it| Some(it?.statistic)),
        )
        .number("p_general", "Its two-sided p-value", tests().map(|it| Some(it?.p_value)))
}

pub(super) fn folds(outcomes: &[Outcome], folds: &[Vec<FoldScore>]) -> Table {
    let named = outcomes.iter().zip(folds).flat_map(|(outcome, folds)| {
        folds.iter().map(|fold| (outcome.name.clone(), fold.name, fold.scores))
    });
    let folds = || folds.iter().flatten();
    let intervals = || folds().map(|fold| fold.interval.as_ref());
    scores::by_fold(named)
        .text("feature_set", "The feature set used", folds().map(|it| it.set.to_string()))
        .count("trials", "The group's trials", folds().map(|it| it.scores.confusion.rows()))
        .number(
            "balanced_accuracy",
            "The accuracy with both classes weighted alike, over the draws",
            folds().map(|it| it.balanced_accuracy),
        )
        .number(
            "low",
            "The lower end of its 95% bootstrap interval",
            intervals().map(|it| Some(*it?.start())),
        )
        .number("high", "The upper end of that interval", intervals().map(|it| Some(*it?.end())))
}

pub(super) fn held_out(dataset: &Dataset, outcomes: &[Outcome]) -> Table {
    let models = outcomes.iter().flat_map(|it| vec![it.name.clone(); it.predictions.len()]);
    let all = || outcomes.iter().flat_map(|outcome| &outcome.predictions);
    let class = |positive: bool| dataset.study.classes()[usize::from(!positive)].clone();
    let table = Table::new("predictions", "One model on one held-out trial")
        .text("model", MODEL, models)
        .text("fold", "The held-out group", all().map(|it| it.row.group.to_owned()));
    identified(table, all().map(|it| it.row.trial))
        .text(
            "class",
            "The class that it is scored against",
            all().map(|it| class(it.row.positive)),
        )
        .text("predicted", "The model's call", all().map(|it| class(it.probability > THRESHOLD)))
        .number("probability", PROBABILITY, all().map(|it| it.probability))
}

/// The paper's Table 1, down to the features of some set.
pub(super) fn ranking(dataset: &Dataset, Ranking(channels): &Ranking, set: FeatureSet) -> Table {
    let names = features::names(&dataset.study.window);
    let rows = dataset.study.channels().iter().zip(channels).flat_map(|(channel, standings)| {
        standings.iter().filter(move |it| it.set <= set).map(move |it| (channel, it))
    });
    let owners = rows.clone().map(|(channel, _)| channel.name.clone());
    let all = || rows.clone().map(|(_, standing)| standing);
    let votes = || all().map(|standing| standing.votes.iter().copied());
    Table::new("ranking", "One feature of one channel")
        .text("channel", "The channel", owners)
        .text("feature", "The feature", all().map(|it| names[it.feature].clone()))
        .count(
            "participants",
            "Those who have it among their top five",
            all().map(|it| it.votes.len()),
        )
        .number("mean_w", "The mean of their rank-sum statistics", votes().map(mean))
        .number("sd_w", "Their standard deviation", votes().map(standard_deviation))
        .count("rank", "Its place, shared in a tie", all().map(|it| it.rank))
        .text(
            "feature_set",
            "The smallest feature set that holds it",
            all().map(|it| it.set.to_string()),
        )
}

pub(super) fn predictions(study: &Study, model: &Model, answers: &[Result<f64, Reason>]) -> Table {
    let known = study.trials.iter().map(|it| it.class.map(|class| study.classes()[class].clone()));
    let calls = answers.iter().map(|it| it.map_or("", |it| model.class_at(it)).to_owned());
    let reasons = answers.iter().map(|it| it.err().map(|it| it.to_string()).unwrap_or_default());
    let table = identified(Table::new("predictions", "One event"), study.trials.iter())
        .text("class", "Its class, where the events tell", known.map(Option::unwrap_or_default))
        .text("predicted", "The model's call", calls)
        .number("probability", PROBABILITY, answers.iter().map(|answer| answer.ok()))
        .text("reason", "Why it has none", reasons);
    with_own_columns(table, study.trials.iter())
}
