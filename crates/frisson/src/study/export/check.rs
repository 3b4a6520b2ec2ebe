//! The manipulation check: whether what people reported and did differed between the conditions.

use std::collections::BTreeMap;

use frisson_learn::stats::paired_t;
use frisson_signal::stats::{mean, standard_deviation};
use frisson_table::Table;

use super::rows::{Row, Rows};
use crate::study::{Kind, Task};

pub(super) const ACCURACY: &str = "accuracy";
pub(super) const RESPONSE_TIME: &str = "response_s";

/// A participant's code, and a day.
type Sitting<'a> = (&'a str, usize);

/// Each sitting's values in each condition.
type Sittings<'a> = BTreeMap<Sitting<'a>, [Vec<f64>; 2]>;

/// One measure of one task.
pub(super) struct Comparison {
    pub task: &'static str,
    pub measure: String,
    /// Each participant's pair for each day, in the order of [`conditions`].
    pairs: Vec<(String, [f64; 2])>,
}

/// The control, and then the treatment.
pub(super) fn conditions(kind: Kind) -> [&'static str; 2] {
    match kind {
        Kind::Stress => ["neutral", "stress"],
        Kind::Search => ["random", "ranked"],
    }
}

/// The values of each task and measure.
#[derive(Default)]
struct Values<'a>(BTreeMap<(&'static str, &'a str), Sittings<'a>>);

impl<'a> Values<'a> {
    fn add<T>(
        &mut self,
        what: (&'static str, &'a str),
        row: &'a Row<T>,
        treated: bool,
        value: f64,
    ) {
        let sitting = self.0.entry(what).or_default().entry((&row.code, row.step.day));
        sitting.or_default()[usize::from(treated)].push(value);
    }
}

pub(super) fn comparisons(rows: &Rows) -> Vec<Comparison> {
    let mut values = Values::default();
    for row @ Row { step, value: [question, answer], .. } in &rows.answers {
        let task = if step.task == Task::Questionnaire { "stroop" } else { "writing" };
        if let (Some(block), Ok(point)) = (step.block, answer.parse()) {
            values.add((task, question), row, block.stressed, point);
        }
    }
    for row @ Row { step, value: (choice, taken_s), .. } in &rows.choices {
        let (Task::Stroop, Some(block)) = (step.task, step.block) else { continue };
        values.add(("stroop", ACCURACY), row, block.stressed, choice.is_correct().into());
        if choice.is_correct() {
            values.add(("stroop", RESPONSE_TIME), row, block.stressed, *taken_s);
        }
    }
    for row in &rows.events {
        if let Some((offer, rating)) = &row.value.rated {
            values.add(("search", "rating"), row, offer.rank.is_some(), (*rating).into());
        }
    }
    let pair = |((code, _), [control, treated]): (Sitting, [Vec<f64>; 2])| {
        Some((code.to_owned(), [mean(control)?, mean(treated)?]))
    };
    let compared = values.0.into_iter().map(|((task, measure), sittings)| Comparison {
        task,
        measure: measure.into(),
        pairs: sittings.into_iter().filter_map(pair).collect(),
    });
    compared.filter(|comparison| !comparison.pairs.is_empty()).collect()
}

impl Comparison {
    pub fn side(&self, side: usize) -> impl Iterator<Item = f64> + Clone {
        self.pairs.iter().map(move |(_, pair)| pair[side])
    }

    /// Each participant's mean pair, treatment first. These, unlike days, are independent.
    fn by_person(&self) -> impl Iterator<Item = (f64, f64)> {
        self.pairs.chunk_by(|a, b| a.0 == b.0).filter_map(|days| {
            let side = |side: usize| mean(days.iter().map(|(_, pair)| pair[side]));
            side(1).zip(side(0))
        })
    }
}

pub(super) fn table(kind: Kind, comparisons: &[Comparison]) -> Table {
    let each = || comparisons.iter();
    let mut table = Table::new("manipulation", "A measure, compared between the conditions")
        .text("task", "What it is of", each().map(|it| it.task))
        .text("measure", "A question, or how well it went", each().map(|it| it.measure.clone()))
        .count("pairs", "One for each participant and day", each().map(|it| it.pairs.len()));
    for (side, name) in conditions(kind).into_iter().enumerate() {
        let (means, sides) = (each().map(|it| mean(it.side(side))), each().map(|it| it.side(side)));
        table = table.number(format!("{name}_mean"), "The mean in this condition", means).number(
            format!("{name}_sd"),
            "Its standard deviation",
            sides.map(standard_deviation),
        );
    }
    let tests = || each().map(|it| Some((paired_t(it.side(1).zip(it.side(0)))?, it.pairs.len())));
    let sizes = tests().map(|it| it.map(|(test, pairs)| test.statistic / (pairs as f64).sqrt()));
    let by_person = each().map(|it| Some(paired_t(it.by_person())?.p_value));
    table
        .number(
            "t",
            "Paired; above 0 if the second is higher",
            tests().map(|it| Some(it?.0.statistic)),
        )
        .count("df", "Its degrees of freedom", tests().map(|it| Some(it?.1 - 1)))
        .number("dz", "The mean difference, over the differences' SD", sizes)
        .number("p_value", "Two-sided", tests().map(|it| Some(it?.0.p_value)))
        .number("p_by_person", "The same test on each person's mean", by_person)
}
