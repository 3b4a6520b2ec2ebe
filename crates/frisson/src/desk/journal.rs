//! What the recorder keeps and writes. It knows no device and no clock of its own.

use std::{collections::BTreeMap, ops::Range, path::Path};

use frisson_desk::{
    Block, Detail, Device, Event, Extractor, LOAD_WINDOW_S, LONGEST_HOLE_S, Log, Period,
};
use frisson_devices::pressure::{Health, Update};
use jiff::{SignedDuration, ZonedDateTime};

use super::{
    Recording,
    lines::Lines,
    private, raw,
    saved::{self, Saved},
};
use crate::{Error, formats::desk::BLOCKS_SUFFIX};

/// A span is summed up this long after its end, when its last keys have come up and their pressure
/// has arrived. It then equals the same span of the whole log.
pub(crate) const SETTLING_S: f64 = 2.5;

/// Something that the person at the desk should be told.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// A device's sensors have gone silent. The recorder keeps trying.
    Lost(Device),
    /// They are back, after a gap of so many seconds.
    Back(Device, f64),
}

#[derive(Default)]
struct Stream {
    raw: Option<Lines>,
    latest_s: f64,
    is_lost: bool,
}

pub(super) struct Journal {
    recording: Recording,
    /// The latest two blocks at most. It is never written, but for a raw log.
    log: Log,
    blocks: Option<Lines>,
    raw: Option<Lines>,
    streams: BTreeMap<Device, Stream>,
    pub health: BTreeMap<Device, Health>,
    pub started_s: f64,
    block_start_s: f64,
    block_time: ZonedDateTime,
    /// When it started or last resumed. Infinite while it is paused.
    listening_since_s: f64,
    notices: Vec<Notice>,
}

impl Journal {
    pub(super) fn open(
        recording: &Recording,
        devices: &[Device],
        now_s: f64,
    ) -> Result<Self, Error> {
        let block_time = ZonedDateTime::now();
        let name =
            recording.name.clone().unwrap_or(block_time.strftime("desk-%Y%m%d-%H%M%S").to_string());
        let create = |is_wanted: bool, suffix: &str, header: &str| {
            let folder = recording.out.as_ref().filter(|_| is_wanted);
            folder
                .map(|folder| Lines::create(&folder.join(format!("{name}{suffix}")), header))
                .transpose()
        };
        recording.out.as_deref().map(private::create_folder).transpose()?;
        let blocks = create(true, BLOCKS_SUFFIX, "")?;
        let mut streams = BTreeMap::new();
        for &device in devices {
            let raw = create(
                recording.raw,
                &raw::pressure_suffix(device),
                &raw::pressure_header(device),
            )?;
            streams.insert(device, Stream { raw, ..Stream::default() });
        }
        let mut journal = Self {
            recording: recording.clone(),
            log: Log::default(),
            blocks,
            raw: create(recording.raw, ".csv", raw::EVENTS_HEADER)?,
            streams,
            health: BTreeMap::new(),
            started_s: now_s,
            block_start_s: now_s,
            block_time,
            listening_since_s: now_s,
            notices: Vec::new(),
        };
        journal.mark(Period::RECORDING, true, now_s);
        Ok(journal)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        let pressure = self.streams.values().map(|stream| &stream.raw);
        [&self.blocks, &self.raw]
            .into_iter()
            .chain(pressure)
            .flatten()
            .map(|lines| lines.path.as_path())
    }

    pub(super) fn is_paused(&self) -> bool {
        self.listening_since_s.is_infinite()
    }

    pub(super) fn is_lost(&self, device: Device) -> bool {
        self.streams.get(&device).is_some_and(|stream| stream.is_lost)
    }

    pub(super) fn set_paused(&mut self, is_paused: bool, now_s: f64) {
        if self.mark(Period::PAUSED, is_paused, now_s) {
            self.listening_since_s = if is_paused { f64::INFINITY } else { now_s };
        }
    }

    pub(super) fn event(&mut self, mut event: Event) {
        if event.time_s >= self.listening_since_s {
            event.time_s =
                self.log.events.last().map_or(event.time_s, |last| last.time_s.max(event.time_s));
            if let Some(lines) = &mut self.raw {
                lines.push(&raw::event_row(&event));
            }
            self.log.events.push(event);
        }
    }

    pub(super) fn update(&mut self, device: Device, update: Update) {
        let stream = self.streams.entry(device).or_default();
        let latest_s = stream.latest_s.max(self.started_s);
        let was_lost = std::mem::replace(&mut stream.is_lost, update == Update::Lost);
        let Update::Reading(reading) = update else {
            self.notices.push(Notice::Lost(device));
            self.mark(device.gap_period(), true, latest_s);
            return;
        };
        stream.latest_s = reading.time_s;
        if reading.time_s >= self.listening_since_s {
            if let Some(lines) = &mut stream.raw {
                lines.push(&raw::reading_row(&reading));
            }
            self.log.readings_mut(device).push(reading);
        }
        let gap_s = (reading.time_s - latest_s).max(0.0);
        if was_lost || gap_s > LONGEST_HOLE_S {
            self.mark(device.gap_period(), true, latest_s);
            self.mark(device.gap_period(), false, latest_s + gap_s);
        }
        self.notices.extend(was_lost.then_some(Notice::Back(device, gap_s)));
    }

    /// Closes any block that is due, and hands everything to the system.
    pub(super) fn advance(&mut self, now_s: f64) -> Result<Vec<Notice>, Error> {
        while now_s - SETTLING_S >= self.block_end_s() {
            self.close_block(self.block_end_s(), now_s)?;
        }
        let pressure = self.streams.values_mut().map(|stream| &mut stream.raw);
        pressure.chain([&mut self.raw]).flatten().try_for_each(Lines::flush)?;
        Ok(std::mem::take(&mut self.notices))
    }

    pub(super) fn finish(mut self, now_s: f64) -> Result<(), Error> {
        self.mark(Period::RECORDING, false, now_s);
        self.advance(now_s)?;
        while now_s > self.block_start_s {
            self.close_block(self.block_end_s().min(now_s), now_s)?;
        }
        Ok(())
    }

    /// The features of a span that is no longer than a block, and has only just settled.
    pub(super) fn block(&self, span_s: Range<f64>, detail: Detail) -> Block {
        Extractor::new(&self.log, &self.recording.settings).block(span_s, detail)
    }

    fn block_end_s(&self) -> f64 {
        self.block_start_s + self.recording.block_s
    }

    fn close_block(&mut self, end_s: f64, now_s: f64) -> Result<(), Error> {
        if let Some(mut lines) = self.blocks.take() {
            let saved = Saved {
                version: saved::VERSION,
                time: saved::iso(&self.block_time),
                settings: self.recording.settings,
                links: self.health.clone(),
                block: self.block(self.block_start_s..end_s, Detail::Private),
            };
            lines.push(&(serde_json::to_string(&saved).expect("its keys are strings") + "\n"));
            self.blocks.insert(lines).sync()?;
        }
        self.log.forget_before(self.block_start_s - LOAD_WINDOW_S - SETTLING_S);
        self.block_start_s = end_s;
        self.block_time = &ZonedDateTime::now() - SignedDuration::from_secs_f64(now_s - end_s);
        Ok(())
    }

    fn mark(&mut self, name: &str, begins: bool, time_s: f64) -> bool {
        let is_change = self.log.mark(name, begins, time_s);
        if let Some(lines) = self.raw.as_mut().filter(|_| is_change) {
            lines.push(&raw::mark_row(name, begins, time_s));
        }
        is_change
    }
}

#[cfg(test)]
mod tests {
    use frisson_desk::{Action, Reading, simulate::Plan};

    use super::*;

    fn key(time_s: f64, code: &str) -> Event {
        Event { time_s, action: Action::Down(code.into()) }
    }

    fn reading(time_s: f64) -> Update {
        Update::Reading(Reading { time_s, counts: [1.0, 2.0, 3.0, 4.0] })
    }

    #[test]
    fn a_pause_keeps_everything_out_and_a_drop_is_marked() {
        let scratch = tempfile::tempdir().unwrap();
        let (out, name) = (Some(scratch.path().to_owned()), Some("day".into()));
        let recording = Recording { out, name, raw: true, ..Recording::default() };
        let mut journal = Journal::open(&recording, &[Device::Mouse], 0.0).unwrap();
        journal.event(key(0.01, "KeyA"));
        journal.update(Device::Mouse, reading(0.01));
        journal.set_paused(true, 0.015);
        journal.event(key(0.02, "KeyB"));
        journal.update(Device::Mouse, reading(0.02));
        journal.set_paused(false, 0.03);
        // Typed in the pause, and delivered after it.
        journal.event(key(0.025, "KeyC"));
        journal.update(Device::Mouse, Update::Lost);
        journal.update(Device::Mouse, reading(2.02));
        let notices = journal.advance(3.0).unwrap();
        journal.finish(3.0).unwrap();

        assert_eq!(notices, [Notice::Lost(Device::Mouse), Notice::Back(Device::Mouse, 2.0)]);
        let saved = saved::read(&scratch.path().join("day.blocks.jsonl"), &recording.settings);
        let block = saved.unwrap().remove(0).block;
        assert_eq!((block.keystrokes, block.paused_s, block.mouse_gap_s), (1, 0.015, 2.0));
        let rows = |name| std::fs::read_to_string(scratch.path().join(name)).unwrap();
        let events = "0.0000,begin,recording,,\n0.0100,down,KeyA,,\n0.0150,begin,paused,,\n\
            0.0300,end,paused,,\n0.0200,begin,mouse_gap,,\n2.0200,end,mouse_gap,,\n3.0000,end,recording,,\n";
        assert_eq!(rows("day.csv"), raw::EVENTS_HEADER.to_owned() + events);
        assert!(rows("day.mouse.csv").ends_with("right_side\n0.0100,1,2,3,4\n2.0200,1,2,3,4\n"));
        assert!(Journal::open(&recording, &[], 0.0).is_err(), "a recording is never overwritten");
    }

    /// Feeds a span of a log that repeats every ten minutes.
    fn feed(journal: &mut Journal, work: &Log, span_s: Range<f64>) {
        let lap_s = (span_s.start / 600.0).floor() * 600.0;
        let is_due = |time_s: f64| span_s.contains(&(lap_s + time_s));
        for Event { time_s, action } in work.events.iter().filter(|it| is_due(it.time_s)) {
            journal.event(Event { time_s: lap_s + time_s, action: action.clone() });
        }
        for (device, readings) in Device::ALL.into_iter().zip([&work.keyboard, &work.mouse]) {
            for &Reading { time_s, counts } in readings.iter().filter(|it| is_due(it.time_s)) {
                journal.update(device, Update::Reading(Reading { time_s: lap_s + time_s, counts }));
            }
        }
        journal.advance(span_s.end).unwrap();
    }

    fn work() -> Log {
        let plan = Plan { writing_s: 570.0, ..Plan::default() };
        Log { periods: Vec::new(), ..plan.log(plan.sittings().unwrap()[0]) }
    }

    #[test]
    fn a_span_that_has_just_settled_has_the_features_of_the_whole_log() {
        let (work, recording) = (work(), Recording { block_s: 60.0, ..Recording::default() });
        let whole = Extractor::new(&work, &recording.settings);
        let mut journal = Journal::open(&recording, &Device::ALL, 0.0).unwrap();
        for now_s in (1..=85).map(|step| f64::from(step) * 7.0) {
            feed(&mut journal, &work, now_s - 7.0..now_s);
            let span_s = now_s - SETTLING_S - 60.0..now_s - SETTLING_S;
            let live = journal.block(span_s.clone(), Detail::Full);
            assert_eq!(live.features, whole.block(span_s, Detail::Full).features, "at {now_s} s");
        }
    }

    #[test]
    fn memory_is_flat_over_a_simulated_day() {
        let work = work();
        let mut journal = Journal::open(&Recording::default(), &Device::ALL, 0.0).unwrap();
        let size_after = |lap: u32| {
            let start_s = f64::from(lap) * 600.0;
            feed(&mut journal, &work, start_s..start_s + 600.0);
            let Log { events, periods, keyboard, mouse } = &journal.log;
            [events.capacity(), periods.capacity(), keyboard.capacity(), mouse.capacity()]
        };
        let sizes = Vec::from_iter((0..144).map(size_after));
        assert_eq!(sizes[5], sizes[143]);
    }
}
