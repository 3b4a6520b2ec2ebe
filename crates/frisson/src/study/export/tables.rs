//! The columns of an export.

use frisson_events::pulses::PULSE;
use frisson_table::Table;
use jiff::Timestamp;

use super::rows::{Event, Row, Rows};
use crate::study::{Block, Kind, Offer, Task};

/// Pulses this near an event are exported with it.
const PULSE_REACH_S: f64 = 60.0;

/// A row of `events.csv`; a pulse has no event.
type Line<'a> = (f64, Option<&'a Row<Event>>);

impl Rows {
    pub fn participants(&self, kind: Kind) -> Table {
        let (people, plans) =
            (|| self.people.iter(), || self.people.iter().map(|it| &it.participant));
        let consented = people().map(|person| {
            let time = person.consented_s.and_then(|it| Timestamp::from_second(it as i64).ok());
            time.map(|time| time.to_string()).unwrap_or_default()
        });
        let table = Table::new("participants", "A participant")
            .text("participant", "Their code", plans().map(|it| it.code.clone()))
            .text("consented", "When they agreed to take part", consented)
            .count("seed", "The source of their randomisation", plans().map(|it| it.seed as usize))
            .count("steps_done", "The screens that they finished", people().map(|it| it.steps_done))
            .count("steps", "The screens in their study", plans().map(|it| it.steps().len()));
        let orders = plans().map(|it| it.stress_first);
        match kind {
            Kind::Stress => table.flag("stress_first", "Whether day 1 began with stress", orders),
            Kind::Search => table.flag(
                "feedback",
                "Whether a model re-ranked their results",
                plans().map(|it| it.model.is_some()),
            ),
        }
    }

    pub fn has_feedback(&self) -> bool {
        self.people.iter().any(|person| person.participant.model.is_some())
    }

    pub fn recordings(&self) -> Table {
        let blocks = || self.blocks.iter().map(|row| &row.value);
        let table = Table::new("recordings", "A block of the stress study").text(
            "recording",
            "Its log",
            blocks().map(|(log, _)| log.clone()),
        );
        let order = blocks().map(|(_, block)| block.number % 2 + 1);
        whose(table, &self.blocks).count("order", "1 for the day's first block, or 2", order)
    }

    pub fn answers(&self) -> Table {
        let cells = |at: usize| self.answers.iter().map(move |row| row.value[at].clone());
        whose(Table::new("answers", "An answer to a question"), &self.answers)
            .text("form", "The questionnaire", self.answers.iter().map(task))
            .text("question", "Its name in the protocol", cells(0))
            .text("answer", "A scale's point from 1, an option, or text", cells(1))
    }

    pub fn choices(&self) -> Table {
        let choices = || self.choices.iter().map(|row| &row.value.0);
        let trials = || choices().map(|choice| &choice.trial);
        let correct = choices().map(|it| it.is_correct());
        let taken = self.choices.iter().map(|row| &row.value);
        let taken =
            taken.map(|(choice, taken_s)| choice.chosen.as_ref().map(|_| rounded(*taken_s)));
        whose(Table::new("choices", "A Stroop trial or a sum"), &self.choices)
            .number("onset", "Seconds since 1970", choices().map(|it| rounded(it.onset_s)))
            .text("asks", "word, ink or sum", trials().map(|it| <&str>::from(it.asks)))
            .text("stimulus", "The word or the sum", trials().map(|it| it.stimulus.clone()))
            .text("ink", "The word's colour", trials().map(|it| it.ink.clone().unwrap_or_default()))
            .text("options", "In reading order", trials().map(|it| it.options.join("|")))
            .text(
                "chosen",
                "The answer given",
                choices().map(|it| it.chosen.clone().unwrap_or_default()),
            )
            .flag("correct", "Whether it was right, and in time", correct)
            .number("response_s", "The time taken to answer", taken)
    }

    pub fn descriptions(&self) -> Table {
        let written = || self.descriptions.iter().map(|row| &row.value);
        whose(Table::new("descriptions", "A picture that was described"), &self.descriptions)
            .text(
                "picture",
                "Its file, or its drawing's number",
                written().map(|it| it.picture.clone()),
            )
            .flag("submitted", "Whether it was handed in", written().map(|it| it.submitted))
            .count("words", "Its length", written().map(|it| it.text.split_whitespace().count()))
            .text("text", "What was written", written().map(|it| it.text.clone()))
    }

    /// The search study's events are its ratings, and the stress study's are its tasks.
    pub fn events(&self, kind: Kind, pulses: &[f64]) -> Table {
        let onset = |Row { step, value, .. }: &Row<Event>| match step.task {
            Task::Abstract(_) => Some(value.span.end),
            Task::Instructions(_) => None,
            task => (step.block.is_some() || task == Task::Break).then_some(value.span.start),
        };
        let events = self.events.iter().filter_map(|row| Some((onset(row)?, Some(row))));
        let lines = with_pulses(events.collect(), pulses);
        let rows = || lines.iter().map(|(_, row)| *row);
        let lengths =
            || rows().map(|row| row.map(|it| rounded(it.value.span.end - it.value.span.start)));
        let label = |row| if kind == Kind::Search { "rating" } else { task(row) };
        let table = Table::new("events", "An event, or a pulse to the amplifier")
            .number("onset", "Seconds since 1970", lines.iter().map(|line| rounded(line.0)))
            .text("trial_type", "What it is", rows().map(|row| row.map_or(PULSE, label)))
            .text(
                "participant",
                "Whose",
                rows().map(|row| row.map_or("".into(), |it| it.code.clone())),
            )
            .count(
                "showings",
                "Above 1 after a reload",
                rows().map(|row| Some(row?.value.showings)),
            );
        match kind {
            Kind::Search => {
                let table =
                    with_ratings(table, &lines).number("reading_s", "Until rated", lengths());
                if self.has_feedback() { with_feedback(table, &lines) } else { table }
            }
            Kind::Stress => table
                .number("duration", "Seconds that it lasted", lengths())
                .count("day", "From 1", rows().map(|row| Some(row?.step.day)))
                .text(
                    "condition",
                    "neutral or stress",
                    rows().map(|row| row.map_or("", condition)),
                ),
        }
    }
}

fn with_pulses<'a>(mut lines: Vec<Line<'a>>, pulses: &[f64]) -> Vec<Line<'a>> {
    let by_onset = |a: &Line, b: &Line| a.0.total_cmp(&b.0);
    lines.sort_by(by_onset);
    let is_near = |pulse_s: &&f64| {
        let next = lines.get(lines.partition_point(|line| line.0 < *pulse_s - PULSE_REACH_S));
        next.is_some_and(|line| line.0 < *pulse_s + PULSE_REACH_S)
    };
    let near: Vec<Line> = pulses.iter().filter(is_near).map(|&pulse_s| (pulse_s, None)).collect();
    lines.extend(near);
    lines.sort_by(by_onset);
    lines
}

fn with_ratings(table: Table, lines: &[Line]) -> Table {
    let rated = || lines.iter().map(|&(_, row)| row?.value.rated.as_ref());
    let text = |cell: fn(&Offer) -> &str| {
        rated().map(move |it| it.map_or("", |(offer, _)| cell(offer)).to_owned())
    };
    let source = text(|offer| if offer.rank.is_some() { "ranked" } else { "random" });
    table
        .count("rating", "From 1 to 10", rated().map(|it| Some(usize::from(it?.1))))
        .text("query", "As it was typed", text(|offer| &offer.query))
        .text("abstract", "Its id in the corpus", text(|offer| &offer.id))
        .text("source", "ranked or random", source)
        .count("rank", "Its place by the query alone", rated().map(|it| it?.0.rank))
        .number("score", "The log likelihood of the query", rated().map(|it| Some(it?.0.score)))
}

fn with_feedback(table: Table, lines: &[Line]) -> Table {
    let events = || lines.iter().map(|&(_, row)| Some(&row?.value));
    let relevances = || events().map(|event| event?.relevance.clone());
    let rerankings = || events().map(|event| event?.rated.as_ref()?.0.reranking.as_ref());
    let reasons = relevances().map(|it| it.and_then(Result::err).unwrap_or_default());
    let planned = rerankings().map(|it| it.map_or(String::new(), |it| it.planned.clone()));
    table
        .number("live_probability", "That it was relevant", relevances().map(|it| it?.ok()))
        .text("live_reason", "Why there is none", reasons)
        .count(
            "feedback_count",
            "The probabilities that it was chosen by",
            rerankings().map(|it| Some(it?.probabilities)),
        )
        .number("boost", "What they added to its score", rerankings().map(|it| Some(it?.boost)))
        .text("planned_abstract", "What would have been shown without them", planned)
}

/// Adds the columns that say who did something, and when in their study.
fn whose<T>(table: Table, rows: &[Row<T>]) -> Table {
    table
        .text("participant", "Their code", rows.iter().map(|row| row.code.clone()))
        .count("day", "From 1", rows.iter().map(|row| row.step.day))
        .text("condition", "neutral or stress", rows.iter().map(condition))
}

fn condition<T>(row: &Row<T>) -> &'static str {
    row.step.block.map_or("", Block::condition)
}

fn task<T>(row: &Row<T>) -> &'static str {
    row.step.task.into()
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 1e5).round() / 1e5
}
