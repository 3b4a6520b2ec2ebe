//! Who takes part, and the steps that lie before them.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::{
    Feedback, Materials, Protocol,
    protocol::{Design, StressDesign},
};
use crate::{Error, hash};

const LONGEST_CODE: usize = 32;

/// One person's study, fixed when they are enrolled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Participant {
    /// What they are known by. It is safe in a file's name.
    pub code: String,
    /// The source of all that is random for them.
    pub seed: u32,
    /// Whether their first day begins with the stress block. The order then alternates.
    pub stress_first: bool,
    /// The lab's pictures that they will see, in order; none if drawings stand in.
    pub pictures: Vec<String>,
    /// The SHA-256 of the relevance model that re-ranks their results, if one does.
    pub model: Option<String>,
    /// The protocol as it then was.
    pub protocol: Protocol,
}

/// Half of one day of the stress study.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block {
    /// Its place among all a person's blocks, from 0.
    pub number: usize,
    /// Whether its tasks are the hard ones.
    pub stressed: bool,
}

/// What a step asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Task {
    /// Agreeing to take part.
    Consent,
    /// Reading the wording of this name.
    Instructions(&'static str),
    /// Questions about the person.
    Background,
    /// Valence and arousal at the start of a day.
    Mood,
    /// The Stroop test.
    Stroop,
    /// The self-report after it, whose mouse use the paper analyses.
    Questionnaire,
    /// Describing pictures.
    Writing,
    /// The self-report after that.
    WritingQuestionnaire,
    /// The calm between a day's blocks.
    Break,
    /// Waiting until the experimenter starts the next day.
    DayOver,
    /// Typing a query.
    Query,
    /// Rating the abstract at this place, from 0, among the query's results.
    Abstract(usize),
    /// Learning what the study was for.
    Debriefing,
}

/// One screen of a person's study.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// What it asks for.
    pub task: Task,
    /// Its day, from 1.
    pub day: usize,
    /// The block that it is part of.
    pub block: Option<Block>,
}

impl Participant {
    /// Enrols someone, in whichever order of blocks fewer of the others have.
    pub fn enrol(
        code: &str,
        study_seed: u64,
        materials: &Materials,
        others: &[Self],
    ) -> Result<Self, Error> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        let starts_well = code.starts_with(|letter: char| letter.is_ascii_alphanumeric());
        // Tables read a code such as `NA` as an empty cell, and none of those has a digit.
        let has_digit = code.contains(|letter: char| letter.is_ascii_digit());
        if !(code.chars().all(is_plain) && starts_well && has_digit) || code.len() > LONGEST_CODE {
            return Err(Error::Study(format!(
                "Give a code such as P01: up to {LONGEST_CODE} of A to Z, digits, - and _, with \
                 at least one digit."
            )));
        }
        if others.iter().any(|other| other.code.eq_ignore_ascii_case(code)) {
            return Err(Error::Study(format!("{code} is enrolled already. Give another code.")));
        }
        let digest = hash::of_bytes(format!("{study_seed} {code}").as_bytes());
        let seed = u32::from_str_radix(&digest[..8], 16).expect("a digest is hexadecimal");
        let mut random = ChaCha8Rng::seed_from_u64(seed.into());
        let doubled = 2 * others.iter().filter(|other| other.stress_first).count();
        let stress_first =
            if doubled == others.len() { random.random() } else { doubled < others.len() };
        let mut pictures: Vec<String> = materials.pictures.keys().cloned().collect();
        pictures.shuffle(&mut random);
        if let Design::Stress(design) = &materials.protocol.design {
            pictures.truncate(design.pictures_needed());
        }
        Ok(Self {
            code: code.into(),
            seed,
            stress_first,
            pictures,
            model: materials.feedback.as_ref().map(Feedback::digest),
            protocol: materials.protocol.clone(),
        })
    }

    /// Everything that they will do, in order.
    pub fn steps(&self) -> Vec<Step> {
        let plain = |task| Step { task, day: 1, block: None };
        let mut steps = vec![plain(Task::Consent)];
        match &self.protocol.design {
            Design::Stress(design) => {
                steps.push(plain(Task::Background));
                steps.extend((1..=design.days).flat_map(|day| self.day(day, design)));
            }
            Design::Search(design) => {
                steps.push(plain(Task::Instructions("searching")));
                for _ in 0..design.queries {
                    steps.push(plain(Task::Query));
                    steps.extend((0..design.ranked + design.random).map(Task::Abstract).map(plain));
                }
                steps.extend([Task::Background, Task::Debriefing].map(plain));
            }
        }
        steps.retain(|step| step.task != Task::Background || !self.protocol.background.is_empty());
        steps
    }

    fn day(&self, day: usize, design: &StressDesign) -> Vec<Step> {
        let outside = |task| [Step { task, day, block: None }];
        let block = |half: usize| {
            let stressed = self.stress_first == ((day + half) % 2 == 1);
            let block = Some(Block { number: 2 * (day - 1) + half, stressed });
            let tasks = [
                Task::Instructions("stroop"),
                Task::Stroop,
                Task::Questionnaire,
                Task::Instructions(if stressed { "writing_with_sums" } else { "writing" }),
                Task::Writing,
                Task::WritingQuestionnaire,
            ];
            tasks.map(|task| Step { task, day, block })
        };
        let last = outside(if day < design.days { Task::DayOver } else { Task::Debriefing });
        [&outside(Task::Mood)[..], &block(0), &outside(Task::Break), &block(1), &last].concat()
    }

    /// The random numbers of one step, which are the same whenever it is shown.
    pub(super) fn random(&self, step: usize) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed.into());
        random.set_stream(step as u64 + 1);
        random
    }
}

impl Block {
    /// Its condition, as `frisson stress` names it.
    pub fn condition(self) -> &'static str {
        if self.stressed { "stress" } else { "neutral" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::Kind;

    #[test]
    fn orders_are_balanced_over_people_and_over_each_persons_days() {
        let materials = Materials::load(Kind::Stress, None).unwrap();
        let mut people = Vec::new();
        for number in 1..=6 {
            people.push(Participant::enrol(&format!("P{number}"), 0, &materials, &people).unwrap());
        }
        assert_eq!(people.iter().filter(|person| person.stress_first).count(), 3);
        for person in &people {
            let stroops = person.steps().into_iter().filter(|step| step.task == Task::Stroop);
            let order: Vec<bool> = stroops.map(|step| step.block.unwrap().stressed).collect();
            let (first, second) = (person.stress_first, !person.stress_first);
            assert_eq!(order, [first, second, second, first].repeat(2));
        }
        for code in ["p1", "../P7", "NA", "-1", ""] {
            assert!(Participant::enrol(code, 0, &materials, &people).is_err(), "{code}");
        }
    }
}
