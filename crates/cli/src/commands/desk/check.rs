//! `frisson desk record --check`.

use std::{thread, time::Duration};

use frisson::{
    desk::{Check, Gauge},
    devices::{
        Clock,
        capture::{Capture, Desktop},
        serial,
    },
};

use crate::terminal::{Outcome, report_note, say};

const INTERVAL: Duration = Duration::from_millis(500);

pub fn run(ports: &[String], duration_s: f64) -> Outcome {
    let capture =
        Desktop::current().and_then(|desktop| Capture::start(&desktop, Clock::start())).map(drop);
    if capture.is_ok() {
        say("The keyboard and mouse can be recorded here.");
    }
    if ports.is_empty() {
        let ports = serial::ports();
        let listed = if ports.is_empty() { "none".into() } else { ports.join(", ") };
        say(format_args!("To see pressure sensors, add --pressure. Serial ports found: {listed}."));
        return Ok(capture?);
    }
    capture.unwrap_or_else(report_note);

    let mut check = Check::start(ports)?;
    say("Each sensor's value, with its static load in brackets. Nothing is stored. Ctrl-C stops.");
    let clock = Clock::start();
    while clock.now_s() < duration_s {
        thread::sleep(INTERVAL);
        check.poll().iter().map(describe).for_each(say);
    }
    Ok(())
}

fn describe(gauge: &Gauge) -> String {
    let Gauge { device, sensors, health } = gauge;
    if sensors.is_empty() {
        return format!("{device:8}  no signal");
    }
    let sensors =
        sensors.iter().map(|(name, value, load)| format!("{name} {value:4.0} ({load:4.0})  "));
    let delay =
        health.delay_s.map_or("unknown".into(), |delay_s| format!("{:.0} ms", delay_s * 1e3));
    let warnings =
        gauge.saturated().map(|name| format!("; {name} is saturated, so fit a smaller resistor"));
    format!(
        "{device:8}  {}drift {:+.0} ppm, delay {delay}, {} frames lost{}",
        sensors.collect::<String>(),
        health.drift_ppm,
        health.lost_frames,
        warnings.collect::<String>(),
    )
}
