//! What is kept of each participant until the tables are written.

use std::ops::Range;

use super::{LOGS, Visit};
use crate::study::{
    Block, Content, Offer, Participant, Step, Task,
    entry::{self, Choice, Description},
};

/// Something that a participant did in a step.
#[derive(Debug)]
pub(super) struct Row<T> {
    pub code: String,
    pub step: Step,
    pub value: T,
}

#[derive(Debug)]
pub(super) struct Person {
    pub participant: Participant,
    pub consented_s: Option<f64>,
    pub steps_done: usize,
}

/// A finished step.
#[derive(Debug)]
pub(super) struct Event {
    /// From its last coming up to its end.
    pub span: Range<f64>,
    pub showings: usize,
    /// The abstract that was rated, and its rating.
    pub rated: Option<(Offer, u8)>,
    /// The model's probability that it was relevant, or the reason for none.
    pub relevance: Option<Result<f64, String>>,
}

#[derive(Debug, Default)]
pub(super) struct Rows {
    pub people: Vec<Person>,
    /// The log of each finished block.
    pub blocks: Vec<Row<(String, Block)>>,
    /// The name of each of the others.
    pub unfinished_blocks: Vec<String>,
    /// Each question's name, and its answer.
    pub answers: Vec<Row<[String; 2]>>,
    /// Each choice, and how long it took.
    pub choices: Vec<Row<(Choice, f64)>>,
    pub descriptions: Vec<Row<Description>>,
    pub events: Vec<Row<Event>>,
}

impl Rows {
    /// A block can be analysed once its writing is over.
    pub fn add_block(&mut self, participant: &Participant, visits: &[Visit], name: String) {
        let writing =
            visits.iter().find(|it| it.step.task == Task::Writing && it.ending().is_some());
        match writing.and_then(|visit| Some((visit.step, visit.step.block?))) {
            Some((step, block)) => {
                self.blocks.push(Row::new(participant, step, (format!("{LOGS}/{name}.csv"), block)))
            }
            None => self.unfinished_blocks.push(name),
        }
    }

    pub fn add(&mut self, participant: Participant, visits: &[Visit]) {
        for visit in visits {
            self.add_visit(&participant, visit);
        }
        let consented_s = visits.first().and_then(Visit::ending).map(|entry| entry.time_s);
        let steps_done = visits.iter().filter_map(Visit::ending).count();
        self.people.push(Person { participant, consented_s, steps_done });
    }

    fn add_visit(&mut self, who: &Participant, visit: &Visit) {
        let Visit { step, entries } = *visit;
        let offer = entry::offer(entries);
        for entry in entries {
            match &entry.content {
                Content::Choice(choice) => {
                    let taken_s = entry.time_s - choice.onset_s;
                    self.choices.push(Row::new(who, step, (choice.clone(), taken_s)));
                }
                Content::Answers { answers } if offer.is_none() => {
                    let pairs = answers.clone().into_iter().map(<[String; 2]>::from);
                    self.answers.extend(pairs.map(|pair| Row::new(who, step, pair)));
                }
                _ => {}
            }
        }
        let written = entry::descriptions(entries).into_iter().cloned();
        self.descriptions.extend(written.map(|description| Row::new(who, step, description)));
        if let Some((ending, shown_s)) = visit.ending().and_then(|it| Some((it, it.shown_s?))) {
            let rated = offer.cloned().zip(ending.content.rating());
            let (span, showings) = (shown_s..ending.time_s, entry::showings(entries).len());
            let relevance = entry::relevance(entries).cloned();
            self.events.push(Row::new(who, step, Event { span, showings, rated, relevance }));
        }
    }
}

impl<T> Row<T> {
    fn new(participant: &Participant, step: Step, value: T) -> Self {
        Self { code: participant.code.clone(), step, value }
    }
}
