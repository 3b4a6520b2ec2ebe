//! The time courses, and their analysis of variance.

use std::iter::repeat_n;

use frisson_events::{
    Study,
    averages::{Average, EFFECTS, Point},
};
use frisson_learn::stats::Effect;
use frisson_table::Table;

use super::{CHANNEL, CLASS, PARTICIPANT, channel_name};

const COMPLETE: &str = "Those with a usable trial of every class";

fn by_average<'a>(
    table: Table,
    study: &Study,
    averages: impl Iterator<Item = &'a Average> + Clone,
) -> Table {
    let aggregates = averages.clone().map(|it| it.aggregate.to_string());
    table.text("channel", CHANNEL, averages.map(|it| channel_name(study, it.channel))).text(
        "aggregate",
        "How trials and participants are summed up",
        aggregates,
    )
}

fn by_point<'a>(
    table: Table,
    study: &Study,
    points: impl Iterator<Item = &'a Point> + Clone,
) -> Table {
    let edge_s = |later: usize| points.clone().map(move |it| study.window.edge_s(it.slice + later));
    table
        .text("class", CLASS, points.clone().map(|it| study.classes()[it.class].clone()))
        .number("start_s", "From the event to the slice's start", edge_s(0))
        .number("end_s", "From the event to the slice's end", edge_s(1))
}

/// What the averages and the analysis of variance are computed from.
pub fn slices(study: &Study, averages: &[Average]) -> Table {
    let mut rows = Vec::new();
    for average in averages {
        for (participant, values) in &average.participants {
            let points = average.points.iter().zip(values);
            rows.extend(points.map(|(point, &value)| (participant, average, point, value)));
        }
    }
    let table = Table::new("slices", "One participant's class in one slice of the window").text(
        "participant",
        PARTICIPANT,
        rows.iter().map(|(participant, ..)| (*participant).clone()),
    );
    let table = by_average(table, study, rows.iter().map(|(_, average, ..)| *average));
    let values = rows.iter().map(|(.., value)| *value);
    by_point(table, study, rows.iter().map(|(.., point, _)| *point)).number(
        "value_sd",
        "Their trials' aggregate, in their standard deviations",
        values,
    )
}

pub fn averages(study: &Study, averages: &[Average]) -> Table {
    let owners = averages.iter().flat_map(|it| repeat_n(it, it.points.len()));
    let points = || averages.iter().flat_map(|average| &average.points);
    let intervals = || points().map(|it| it.interval.as_ref());
    let table = Table::new("averages", "One class in one slice of the window");
    by_point(by_average(table, study, owners.clone()), study, points())
        .number(
            "value_sd",
            "The grand average, in participants' standard deviations",
            points().map(|it| it.value),
        )
        .number(
            "low_sd",
            "The lower end of its 95% interval",
            intervals().map(|it| Some(*it?.start())),
        )
        .number(
            "high_sd",
            "The upper end of its 95% interval",
            intervals().map(|it| Some(*it?.end())),
        )
        .count("participants", COMPLETE, owners.map(|it| it.participants.len()))
}

pub fn anova(study: &Study, averages: &[Average]) -> Table {
    let owners = averages.iter().flat_map(|average| [average; EFFECTS.len()]);
    let effects = || averages.iter().flat_map(|average| average.effects);
    let part = |part: fn(Effect) -> Option<f64>| effects().map(move |effect| part(effect?));
    let freedom = |side: usize| effects().map(move |effect| Some(effect?.freedom[side]));
    let table = Table::new("anova", "One effect in a repeated-measures ANOVA");
    by_average(table, study, owners.clone())
        .text("effect", "The factor, or their interaction", averages.iter().flat_map(|_| EFFECTS))
        .number("f", "The F ratio", part(|it| Some(it.f)))
        .count("df1", "The effect's degrees of freedom, before correction", freedom(0))
        .count("df2", "The error's degrees of freedom, before correction", freedom(1))
        .number("epsilon", "The Greenhouse-Geisser factor for both", part(|it| Some(it.epsilon)))
        .number("p_value", "The p-value after that correction", part(|it| Some(it.p_value)))
        .number("p_uncorrected", "The p-value before it", part(|it| Some(it.p_uncorrected)))
        .number(
            "eta_squared",
            "The effect size, as partial η²",
            part(|it| Some(it.partial_eta_squared)),
        )
        .number(
            "mauchly_w",
            "Mauchly's test of sphericity",
            part(|it| Some(it.sphericity?.statistic)),
        )
        .number("mauchly_p", "Its p-value", part(|it| Some(it.sphericity?.p_value)))
        .count("participants", COMPLETE, owners.map(|it| it.participants.len()))
}
