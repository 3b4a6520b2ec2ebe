use std::collections::BTreeMap;

use frisson_signal::{Rate, Unit};

use crate::{
    ChannelChoice, Error, Exclusion, Measurement, Reason, Session, Settings, Treatment, Trial,
    Window, is_named,
    marker::letters,
    pooling::{deviations, flag_non_responders},
    session::Track,
};

/// More labels than this are not conditions.
const MOST_CLASSES: usize = 12;

/// One channel of one recording.
#[derive(Debug, Clone, PartialEq)]
pub struct Sensor {
    /// The recording's name.
    pub recording: String,
    /// Whose it is.
    pub participant: String,
    /// Its place in [`Study::channels`].
    pub channel: usize,
    /// How it was prepared.
    pub treatment: Treatment,
    /// The unit of its scores.
    pub unit: Unit,
    /// Its sampling rate.
    pub rate: Rate,
    /// What its slices were divided by: the standard deviation within the participant's recordings.
    pub deviation: Option<f64>,
    /// Its recording's places in [`Study::trials`].
    pub trials: std::ops::Range<usize>,
}

/// The trials of all participants.
#[derive(Debug, Clone)]
pub struct Study {
    /// The settings used, with the classes and channels that were found filled in.
    pub settings: Settings,
    /// The window of every epoch.
    pub window: Window,
    /// In the order of the sessions.
    pub trials: Vec<Trial>,
    /// In the order of the sessions.
    pub sensors: Vec<Sensor>,
    /// How many events did not become trials, and why.
    pub passed_over: BTreeMap<Exclusion, usize>,
    /// What was odd, a sentence each.
    pub notes: Vec<String>,
}

impl Study {
    /// Joins sessions that were cut with these settings.
    pub fn new(mut sessions: Vec<Session>, settings: &Settings) -> Result<Self, Error> {
        let mut settings = settings.clone();
        let window = settings.check()?;
        settings.classes = classes_of(&sessions, &settings)?;
        settings.channels = channels_of(&sessions, &settings);
        flag_non_responders(&mut sessions, &settings);
        let deviations = deviations(&sessions);
        let (trials, sensors, passed_over, notes) = Default::default();
        let mut study = Self { settings, window, trials, sensors, passed_over, notes };
        for (session, deviations) in sessions.into_iter().zip(deviations) {
            study.add(session, deviations);
        }
        study.note_mixed_treatments();
        Ok(study)
    }

    /// The conditions that are compared.
    pub fn classes(&self) -> &[String] {
        &self.settings.classes
    }

    /// The channels that any recording has.
    pub fn channels(&self) -> &[ChannelChoice] {
        &self.settings.channels
    }

    /// Each participant's trials, by name.
    pub fn participants(&self) -> BTreeMap<&str, Vec<&Trial>> {
        let mut participants = BTreeMap::<_, Vec<_>>::new();
        for trial in &self.trials {
            participants.entry(trial.participant.as_str()).or_default().push(trial);
        }
        participants
    }

    /// The count of events that did not become trials, and of these trials and channels.
    pub fn exclusions<'a>(
        &self,
        left_out: impl IntoIterator<Item = (&'a Trial, Option<usize>, Reason)>,
    ) -> BTreeMap<Exclusion, usize> {
        let mut counts = self.passed_over.clone();
        for (Trial { recording, participant, .. }, channel, reason) in left_out {
            let (recording, participant) = (recording.clone(), participant.clone());
            *counts.entry(Exclusion { recording, participant, channel, reason }).or_default() += 1;
        }
        counts
    }

    fn add(&mut self, session: Session, deviations: Vec<Option<f64>>) {
        let Session { recording, participant, events, passed_over, tracks, notes, .. } = session;
        self.notes.extend(notes.iter().map(|note| format!("{recording}: {note}")));
        for reason in passed_over {
            let (recording, participant) = (recording.clone(), participant.clone());
            let exclusion = Exclusion { recording, participant, channel: None, reason };
            *self.passed_over.entry(exclusion).or_default() += 1;
        }
        let trials = self.trials.len()..self.trials.len() + events.len();
        for (marker, class) in events {
            let missing = Measurement::new(Err(Reason::MissingChannel), false);
            self.trials.push(Trial {
                recording: recording.clone(),
                participant: participant.clone(),
                marker,
                class: class
                    .and_then(|own| self.classes().iter().position(|it| is_named(it, &own))),
                measurements: vec![missing; self.channels().len()],
            });
        }
        for (track, deviation) in tracks.into_iter().zip(deviations) {
            let Track { name, treatment, unit, rate, measurements, .. } = track;
            let channel = self.channels().iter().position(|it| is_named(&it.name, &name));
            let channel = channel.expect("the channels were gathered from the tracks");
            for (trial, mut found) in self.trials[trials.clone()].iter_mut().zip(measurements) {
                match (&mut found.epoch, deviation) {
                    (Ok(epoch), Some(by)) => epoch.slices.iter_mut().for_each(|slice| *slice /= by),
                    _ => found.object(Reason::Flat, &self.settings),
                }
                trial.measurements[channel] = found;
            }
            let (recording, participant, trials) =
                (recording.clone(), participant.clone(), trials.clone());
            self.sensors.push(Sensor {
                recording,
                participant,
                channel,
                treatment,
                unit,
                rate,
                deviation,
                trials,
            });
        }
    }

    fn note_mixed_treatments(&mut self) {
        for (channel, ChannelChoice { name, .. }) in self.settings.channels.iter().enumerate() {
            let sensors = self.sensors.iter().filter(|sensor| sensor.channel == channel);
            let (raw, other): (Vec<_>, Vec<_>) =
                sensors.partition(|sensor| sensor.treatment == Treatment::RawEmg);
            if let (Some(raw), Some(other)) = (raw.first(), other.first()) {
                self.notes.push(format!(
                    "`{name}` looks like raw EMG in {} and like an envelope in {}; if they were \
                     recorded alike, give --channels {name}=raw-emg or {name}=as-is.",
                    raw.recording, other.recording
                ));
            }
        }
    }
}

fn classes_of(sessions: &[Session], settings: &Settings) -> Result<Vec<String>, Error> {
    let fixed = settings.fixed_classes();
    if !fixed.is_empty() {
        return Ok(fixed);
    }
    let events = sessions.iter().flat_map(|session| &session.events);
    let mut found: Vec<String> = events.filter_map(|(_, class)| class.clone()).collect();
    found.sort_by_cached_key(|class| String::from_iter(letters(class)));
    found.dedup_by(|later, earlier| is_named(later, earlier));
    if found.len() > MOST_CLASSES {
        return Err(Error::Unsuited(format!(
            "the events have {} different labels ({}, …); name those to compare with --classes",
            found.len(),
            found[..MOST_CLASSES].join(", ")
        )));
    }
    Ok(found)
}

fn channels_of(sessions: &[Session], settings: &Settings) -> Vec<ChannelChoice> {
    let mut channels = settings.channels.clone();
    for Track { name, asked, .. } in sessions.iter().flat_map(|session| &session.tracks) {
        match channels.iter_mut().find(|channel| is_named(&channel.name, name)) {
            Some(channel) => channel.treatment = channel.treatment.or(Some(*asked)),
            None => channels.push(ChannelChoice { name: name.clone(), treatment: Some(*asked) }),
        }
    }
    channels
}
