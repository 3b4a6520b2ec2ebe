//! What a running study does for its pages, and once a second by itself.

use std::{
    sync::{Mutex, MutexGuard},
    thread,
    time::Duration,
};

use frisson::{
    search::Index,
    study::{Amplifier, Content, Entry, Feedback, Materials, Participant, Screen, Task},
};

use super::{
    rig::Rig,
    store::{Enrolled, Store},
};
use crate::{Error, lock};

/// Each pulse falls at random within this much of its second, which makes a run of them unique.
const PULSE_SPREAD_S: f64 = 0.25;
/// Pressure is kept for this long after a block's page was last heard from.
const PRESENCE_S: f64 = 5.0;
const FEEDBACK_POLL: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct Session {
    pub store: Mutex<Store>,
    pub materials: Materials,
    pub seed: u64,
    pub index: Index,
    pub is_sample: bool,
    pub rig: Rig,
    /// Who is in a block now. It is locked only while the store is.
    pub seat: Mutex<Option<Seat>>,
    /// The ratings whose window is still open, and whose they are. It is locked as the seat is.
    pub unjudged: Mutex<Vec<(String, Entry)>>,
}

#[derive(Debug)]
pub struct Seat {
    code: String,
    step: usize,
    heard_s: f64,
}

impl Session {
    pub fn store(&self) -> MutexGuard<'_, Store> {
        lock(&self.store)
    }

    pub fn enrol(&self, code: &str) -> Result<(), Error> {
        let store = self.store();
        let others =
            Vec::from_iter(store.participants()?.into_iter().map(|other| other.participant));
        store.enrol(&Participant::enrol(code.trim(), self.seed, &self.materials, &others)?)
    }

    pub fn withdraw(&self, code: &str) -> Result<(), Error> {
        let store = self.store();
        lock(&self.seat).take_if(|seat| seat.code == code);
        lock(&self.unjudged).retain(|(own, _)| own != code);
        store.withdraw(code)
    }

    /// Deletes an enrolment, unless its owner has agreed meanwhile in another tab.
    pub fn decline(&self, code: &str) -> Result<bool, Error> {
        let store = self.store();
        let is_undecided = store.participant(code)?.at().is_some_and(|at| at.task == Task::Consent);
        is_undecided.then(|| store.withdraw(code)).transpose()?;
        Ok(is_undecided)
    }

    /// Lets someone whose day is over begin the next.
    pub fn unlock(&self, code: &str) -> Result<(), Error> {
        let mut store = self.store();
        let enrolled = store.participant(code)?;
        if enrolled.at().is_some_and(|at| at.task == Task::DayOver) {
            store.append(code, None, &self.own_entry(enrolled.step, Content::Done))?;
        }
        Ok(())
    }

    /// Someone's screen. An abstract is chosen when it is first asked for, and then kept.
    pub fn screen(&self, code: &str) -> Result<Screen, Error> {
        let mut store = self.store();
        let Enrolled { participant, step, .. } = store.participant(code)?;
        let mut entries = store.entries(code, step..=step)?;
        let task = participant.steps().get(step).map(|step| step.task);
        if let (Some(Task::Abstract(place)), true) = (task, entries.is_empty()) {
            let topic = store.entries(code, step - place - 1..=step)?;
            let offer = participant.next_abstract(&self.index, &topic)?;
            entries.push(self.own_entry(step, Content::Offered(offer)));
            store.append(code, None, &entries[0])?;
        }
        Ok(Screen::new(&participant, step, &entries, self.is_sample))
    }

    /// Keeps what a page says, unless it has been kept before.
    pub fn record(&self, code: &str, id: &str, entry: &Entry) -> Result<(), Error> {
        let mut store = self.store();
        if store.has_entry(id)? {
            return Ok(());
        }
        let Enrolled { participant, step: at, .. } = store.participant(code)?;
        let is_due = |task| entry.step == at && entry.content.suits(task);
        let Some(step) = participant.steps().get(at).copied().filter(|step| is_due(step.task))
        else {
            return Err(Error::Invalid("This study has moved on, perhaps in another tab.".into()));
        };
        if let Content::Query { text } = &entry.content {
            participant.check_query(&self.index, text, at)?;
        }
        store.append(code, Some(id), entry)?;
        if step.block.is_some() {
            *lock(&self.seat) =
                Some(Seat { code: code.into(), step: at, heard_s: self.rig.now_s() });
        }
        if participant.model.is_some()
            && matches!(step.task, Task::Abstract(_))
            && entry.content.ends_step()
        {
            lock(&self.unjudged).push((code.into(), entry.clone()));
        }
        drop(store);
        self.rig.mark(step.task, entry);
        Ok(())
    }

    /// Sends pulses and keeps pressure readings, for as long as the process lives.
    pub fn keep_time(&self, failed: impl Fn(&str)) {
        loop {
            let share = f64::from(getrandom::u32().unwrap_or_default()) / f64::from(u32::MAX);
            let wait_s = 1.0 - self.rig.now_s().fract() + share * PULSE_SPREAD_S;
            thread::sleep(Duration::from_secs_f64(wait_s));
            if let Err(error) = self.tick() {
                failed(&error.to_string());
            }
        }
    }

    fn tick(&self) -> Result<(), Error> {
        let (pulse_s, batches) = (self.rig.pulse(), self.rig.drain());
        let mut store = self.store();
        pulse_s.map(|time_s| store.add_pulse(time_s)).transpose()?;
        let seat = lock(&self.seat);
        if let Some(seat) = seat.as_ref().filter(|it| self.rig.now_s() - it.heard_s < PRESENCE_S) {
            for batch in batches {
                store.append(&seat.code, None, &self.own_entry(seat.step, batch))?;
            }
        }
        Ok(())
    }

    /// Gives each rating its probability as soon as it can have one, for as long as the process lives.
    pub fn give_feedback(&self, failed: impl Fn(&str)) {
        let Some((feedback, amplifier)) =
            self.materials.feedback.as_ref().zip(self.rig.amplifier.as_ref())
        else {
            return;
        };
        loop {
            thread::sleep(FEEDBACK_POLL);
            if let Err(error) = self.judge(feedback, amplifier) {
                failed(&error.to_string());
            }
        }
    }

    fn judge(&self, feedback: &Feedback, amplifier: &Amplifier) -> Result<(), Error> {
        let mut store = self.store();
        let is_due =
            |(_, rating): &mut (_, Entry)| feedback.is_due(amplifier, rating, self.rig.now_s());
        for (code, rating) in lock(&self.unjudged).extract_if(.., is_due) {
            let Enrolled { participant, step, .. } = store.participant(&code)?;
            let entries = store.entries(&code, 0..=step)?;
            for content in feedback.judge(amplifier, &participant, &entries, &rating) {
                store.append(&code, None, &self.own_entry(rating.step, content))?;
            }
        }
        Ok(())
    }

    fn own_entry(&self, step: usize, content: Content) -> Entry {
        Entry { step, shown_s: None, time_s: self.rig.now_s(), content }
    }
}
