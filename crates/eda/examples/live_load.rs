//! Times many simulated 4 Hz streams on one thread, and follows the memory of a long one.
//!
//! Memory is read from `/proc`, so it runs on Linux only.

use std::{error::Error, fs, time::Instant};

use frisson_eda::{
    Settings,
    artifacts::Model,
    grid,
    live::{Analyzer, Sensors},
    simulate::{Plan, simulate},
};
use frisson_signal::Unit;

const STREAMS: usize = 10_000;
/// Long enough for every stream to be scoring whole quality periods.
const WARM_UP_S: f64 = 400.0;
const TIMED_S: f64 = 120.0;
const DAYS: usize = 30;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let plan = Plan { artifacts_per_min: 1.0, ..Plan::steady(86_400.0, 2.0, 4.0) };
    let day = simulate(&plan)?.recording.channels[0].signal.values().into_owned();
    let sensors = Sensors::conductance(grid::RATE, Unit::Microsiemens);
    let fresh = Analyzer::new(&sensors, &Settings::default(), Model::built_in(), 30.0)?;
    println!("| Simulated 4 Hz streams, a sample at a time | Result |\n|---|---|");
    long(fresh.clone(), &day)?;
    many(vec![fresh; STREAMS], &day)
}

fn long(mut analyzer: Analyzer, day: &[f64]) -> Outcome<()> {
    let mut resident = Vec::new();
    for _ in 0..DAYS {
        day.chunks(1).try_for_each(|sample| analyzer.push(sample, &mut Vec::new()))?;
        resident.push(resident_mb()?);
    }
    let (first, last) = (resident[0], resident[DAYS - 1]);
    println!("| One stream: memory after 1 day, and after {DAYS} | {first:.1} MB, {last:.1} MB |");
    Ok(())
}

/// Each stream plays another part of the day, and all are served in turn.
fn many(mut analyzers: Vec<Analyzer>, day: &[f64]) -> Outcome<()> {
    let mut play = |from_s: f64, to_s: f64| {
        grid::samples_within(&(from_s..to_s), day.len()).try_for_each(|sample| {
            let mut streams = analyzers.iter_mut().zip(day[sample..].iter().step_by(31));
            streams.try_for_each(|(analyzer, value)| analyzer.push(&[*value], &mut Vec::new()))
        })
    };
    play(0.0, WARM_UP_S)?;
    let began = Instant::now();
    play(WARM_UP_S, WARM_UP_S + TIMED_S)?;
    let share = began.elapsed().as_secs_f64() / TIMED_S;
    println!("| {STREAMS} streams: share of one core | {:.1}% |", 100.0 * share);
    println!("| {STREAMS} streams: memory | {:.0} MB |", resident_mb()?);
    Ok(())
}

fn resident_mb() -> Outcome<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}
