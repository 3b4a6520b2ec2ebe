//! The server behind `frisson study`. The experiments themselves are [`frisson::study`].

mod experimenter;
mod participant;
mod rig;
mod session;
mod store;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use frisson::{
    Results,
    search::{self, Index},
    study::{Export, Feedback, Kind, Materials, Participant},
};

pub use self::rig::Devices;
use self::{
    rig::Rig,
    session::Session,
    store::{Enrolled, Store},
};
use crate::{Error, Listener};

/// Which study to run, and how.
#[derive(Debug)]
pub struct Options {
    /// The protocol for those who are enrolled from now on, and its files.
    pub materials: Materials,
    /// The study's file, which is made if it does not exist.
    pub store: PathBuf,
    /// With a participant's code, it decides all that is random for them.
    pub seed: u64,
    /// The search study's index, if not the built-in one.
    pub index: Option<PathBuf>,
    /// The sensors and the amplifier.
    pub devices: Devices,
}

/// A study that has its store and its devices, and is not served yet.
#[derive(Debug)]
pub struct Study(Arc<Session>);

impl Study {
    /// Opens the index, the devices and the store.
    pub fn open(
        Options { materials, store, seed, index, devices }: Options,
    ) -> Result<Self, Error> {
        let is_sample = index.is_none();
        let index = index.map_or_else(|| Ok(Index::built_in()?), |path| search::open(&path))?;
        let rig = Rig::connect(&devices, materials.feedback.as_ref())?;
        let store = Store::open(&store, Some(materials.protocol.kind()))?;
        check_materials(&store, &materials)?;
        if store.kind == Kind::Search {
            check_corpus(&store, &index)?;
        }
        let (store, (seat, unjudged)) = (store.into(), Default::default());
        Ok(Self(Session { store, materials, seed, index, is_sample, rig, seat, unjudged }.into()))
    }

    /// Whether the protocol differs from the one under which the last participant was enrolled.
    pub fn has_new_protocol(&self) -> Result<bool, Error> {
        let last = self.0.store().participants()?.pop();
        Ok(last.is_some_and(|last| last.participant.protocol != self.0.materials.protocol))
    }

    /// Answers until the process ends. `failed` hears of readings, pulses and probabilities that
    /// were not kept.
    pub fn serve(
        self,
        listener: Listener,
        failed: impl Fn(&str) + Copy + Send + 'static,
    ) -> Result<(), Error> {
        let (timekeeper, judge) = (self.0.clone(), self.0.clone());
        thread::spawn(move || timekeeper.keep_time(failed));
        thread::spawn(move || judge.give_feedback(failed));
        let guests = participant::router(self.0.clone());
        listener.serve_with_guests(experimenter::router(self.0), guests)
    }
}

/// A picture or a model that has gone must be missed before a session, and not in the middle of one.
fn check_materials(store: &Store, materials: &Materials) -> Result<(), Error> {
    let model = materials.feedback.as_ref().map(Feedback::digest);
    let unfinished = store.participants()?.into_iter().filter(|it| it.at().is_some());
    for Participant { code, pictures, model: own, .. } in unfinished.map(|it| it.participant) {
        let lacking = match pictures.iter().find(|it| !materials.pictures.contains_key(*it)) {
            Some(name) => format!("the picture {name}; give the --protocol whose folder has it"),
            None if own.is_some() && own != model => {
                "a relevance model, and has not finished; give the same --model".into()
            }
            None => continue,
        };
        return Err(Error::Start(format!("{code} was enrolled with {lacking}")));
    }
    Ok(())
}

/// A forgotten `--index` must not put the sample in the place of a study's corpus.
fn check_corpus(store: &Store, index: &Index) -> Result<(), Error> {
    let (now, before) = (index.abstracts(), store.settle_corpus(index.abstracts())?);
    if now == before {
        return Ok(());
    }
    Err(Error::Start(format!(
        "this study began on {before} abstracts, and would now search {now}; give the same \
         --index, or another --store"
    )))
}

/// Writes all that a store holds into a folder, and returns that and the report's path. The study
/// may be running meanwhile.
pub fn export(store: &Path, out: &Path) -> Result<(Results, PathBuf), Error> {
    let store = Store::open(store, None)?;
    let mut export = Export::new(store.kind, out)?;
    for Enrolled { participant, step, .. } in store.participants()? {
        let entries = store.entries(&participant.code, 0..=step)?;
        export.add(participant, &entries)?;
    }
    Ok(export.finish(&store.pulses()?)?)
}
