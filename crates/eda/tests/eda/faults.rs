//! Faults of sensors and loggers, each over a range of sizes, on simulated skin with a known truth.

use std::f64::consts::TAU;

use frisson_eda::{Analysis, Artifacts, Error, Settings, prepare, quality::Status, state::State};
use frisson_signal::{Rate, Signal, Unit};

use crate::signals::{Skin, analysed, analysed_with, noise, response};

#[track_caller]
fn assert_near(got: Option<f64>, right: f64, share: f64, case: impl std::fmt::Debug) {
    assert!(
        got.is_some_and(|got| (got / right - 1.0).abs() <= share),
        "{got:?} for {right} in {case:?}"
    );
}

/// Every response is found, at about its size, and a note says what was done.
#[track_caller]
fn assert_recovered(analysis: &Analysis, skin: Skin, note: &str, case: impl std::fmt::Debug) {
    let measures = analysis.overall().measures;
    assert_near(
        measures.responses.map(|it| it as f64),
        Skin::RESPONSES as f64,
        0.04,
        (skin, &case),
    );
    assert_near(measures.amplitude_us, skin.size_us, 0.2, (skin, &case));
    assert!(analysis.notes.join(" ").contains(note), "{:?} in {case:?}", analysis.notes);
}

#[test]
fn lost_samples_are_bridged() {
    for (hz, share) in [(4, 0.05), (4, 0.15), (15, 0.1), (128, 0.3), (500, 0.05)] {
        let mut draws = noise(2).map(|draw| (1e4 * draw).rem_euclid(1.0));
        let lossy =
            Skin::at(hz).through(|_, us| if draws.next() < Some(share) { f64::NAN } else { us });
        assert_recovered(&analysed(lossy, hz), Skin::at(hz), "Holes", share);
    }
    let packets = Skin::at(64).through(|time_s, us| if time_s % 7.0 > 6.3 { f64::NAN } else { us });
    assert_recovered(&analysed(packets, 64), Skin::at(64), "Holes", "packets");
}

#[test]
fn spikes_are_taken_out() {
    for case @ (hz, every_s, length_s, height_us) in
        [(200, 1.0, 0.05, 0.3), (100, 2.0, 0.1, -0.5), (500, 0.8, 0.01, 1.0), (32, 7.0, 0.2, 3.0)]
    {
        let spiky = Skin::at(hz)
            .through(|time_s, us| us + height_us * f64::from((time_s + 0.4) % every_s < length_s));
        assert_recovered(&analysed(spiky, hz), Skin::at(hz), "spikes", case);
    }
}

#[test]
fn ripple_and_aliased_hum_are_taken_out() {
    for case @ (hz, ripple_hz, height_us) in
        [(100, 1.1, 0.01), (32, 0.7, 0.03), (4, 1.7, 0.05), (16, 49.4, 0.2), (8, 1.25, 0.1)]
    {
        let skin = Skin { size_us: 0.1, ..Skin::at(hz) };
        let rippled = skin.through(|time_s, us| us + height_us * (TAU * ripple_hz * time_s).sin());
        let analysis = analysed(rippled, hz);
        assert_recovered(&analysis, skin, "ripple", case);
        assert!(analysis.overall().measures.responses_per_min.is_some(), "{case:?}");
    }
}

#[test]
fn breathing_is_no_response() {
    for case @ (breaths_hz, height_us) in
        [(0.15, 0.014), (0.2, 0.01), (0.25, 0.02), (0.33, 0.025), (0.45, 0.03)]
    {
        let skin = Skin { size_us: 0.0, ..Skin::at(16) };
        let breathing =
            skin.through(|time_s, us| us + height_us * (TAU * breaths_hz * time_s).sin());
        assert!(analysed(breathing, 16).responses.len() <= 1, "{case:?}");
    }
}

#[test]
fn responses_at_a_steady_pace_are_no_ripple() {
    for (every_s, size_us) in [(3.0, 0.3), (4.0, 0.06), (5.0, 0.5), (7.0, 0.05)] {
        let train = |time_s: f64| {
            (0..12).map(|back| response(time_s % every_s + every_s * f64::from(back))).sum::<f64>()
        };
        let paced = Skin { size_us: 0.0, ..Skin::at(16) }
            .through(|time_s, us| us + size_us * train(time_s));
        assert_eq!(analysed(paced, 16).notes, [""; 0], "every {every_s} s");
    }
}

#[test]
fn held_samples_are_joined_up() {
    for case @ (true_hz, copies) in [(2, 2), (1, 4), (2, 16), (4, 25)] {
        let held = Skin::at(true_hz).values().into_iter().flat_map(|us| vec![us; copies.into()]);
        let analysis = analysed(held.collect(), true_hz * copies);
        assert_recovered(&analysis, Skin::at(true_hz), "repeats each value", case);
    }
}

#[test]
fn coarse_steps_are_smoothed_and_hide_only_what_is_smaller() {
    for case @ (hz, step_us) in [(4, 0.01), (4, 0.05), (8, 0.08), (50, 0.03)] {
        let coarse = analysed(Skin::at(hz).through(|_, us| (us / step_us).round() * step_us), hz);
        assert_recovered(&coarse, Skin::at(hz), "steps of", case);
        assert_eq!(coarse.seconds()[State::Flat], 0.0, "{case:?}");
        assert_eq!(coarse.overall().status.contains(&Status::Noisy), step_us > 0.02, "{case:?}");
    }
}

#[test]
fn noise_that_hides_responses_empties_their_rate_and_says_why() {
    for (size_us, noise_us) in [(0.04, 0.04), (0.0, 0.03), (0.04, 0.1), (1.0, 0.05)] {
        let mut draws = noise(3);
        let noisy =
            Skin { size_us, ..Skin::at(4) }.through(|_, us| us + noise_us * draws.next().unwrap());
        let analysis = analysed(noisy.clone(), 4);
        let overall = analysis.overall();
        assert!(
            overall.status.contains(&Status::Noisy) && analysis.notes[0].contains("Noise hides")
        );
        assert_eq!(overall.measures.responses_per_min, None);
        assert_ne!(overall.measures.responses, Some(0));
        assert_near(overall.measures.level_us, 4.0, 0.05, noise_us);

        let settings = Settings { threshold_us: 0.5, ..Settings::default() };
        let per_min = analysed_with(noisy, 4, &settings, &[]).overall().measures.responses_per_min;
        assert_eq!(per_min, Some(if size_us > 0.5 { Skin::PER_MIN } else { 0.0 }));
    }
}

#[test]
fn frozen_and_floored_time_is_not_measured() {
    for case @ (hz, start_s, end_s, floor_us) in [
        (4, 200.0, 340.0, None),
        (32, 100.0, 120.0, None),
        (100, 400.0, 600.0, None),
        (15, 200.0, 450.0, Some(0.0301)),
        (4, 0.0, 150.0, Some(0.4)),
    ] {
        let mut held = floor_us;
        let stuck = Skin::at(hz).through(|time_s, us| {
            if (start_s..end_s).contains(&time_s) { *held.get_or_insert(us) } else { us }
        });
        let overall = analysed(stuck, hz).overall();
        assert_near(Some(overall.seconds[State::Flat]), end_s - start_s, 0.04, case);
        assert_near(overall.measures.responses_per_min, Skin::PER_MIN, 0.07, case);
        assert_near(overall.measures.level_us, 4.0, 0.02, case);
        assert!(overall.status.contains(&Status::Flat));
    }
}

#[test]
fn calm_skin_on_a_quiet_sensor_is_not_frozen() {
    let (mut draws, rate) = (noise(6), Rate::whole(8));
    let readings = Vec::from_iter((0..rate.samples_in(1200.0)).map(|index| {
        let level_us = 1.0 + 0.03 * (rate.seconds(index) / 60.0).sin();
        ((level_us + 0.0004 * draws.next().unwrap()) / 0.002).round() * 0.002
    }));
    assert!(readings.chunk_by(PartialEq::eq).any(|run| run.len() > 80));
    assert_eq!(analysed(readings, 8).seconds().measured(), 1200.0);
}

#[test]
fn saturated_time_is_not_measured() {
    for case @ (hz, climb_us) in [(4, 6.0), (100, 5.0), (20, 0.0)] {
        let skin = Skin { level_us: 21.0, size_us: 1.0, ..Skin::at(hz) };
        let ceiling_us = if climb_us > 0.0 { 25.0 } else { 21.7 };
        let clipped = skin.through(|time_s, us| (us + climb_us * time_s / 600.0).min(ceiling_us));
        let at_ceiling_s =
            clipped.iter().filter(|us| **us == ceiling_us).count() as f64 / f64::from(hz);
        let analysis = analysed(clipped, hz);
        let margins_s = analysis.seconds()[State::Flat] - at_ceiling_s;
        assert!((-3.0..18.0).contains(&margins_s), "{margins_s} s in {case:?}");
        assert!(analysis.responses.iter().all(|it| it.amplitude_us > 0.85), "{case:?}");
    }
}

#[test]
fn a_stretch_between_a_step_and_its_return_does_not_shift_the_level() {
    for case @ (hz, factor, start_s, end_s) in [
        (100, 1.6, 122.0, 182.0),
        (4, 0.6, 203.0, 341.0),
        (8, 1.2, 300.0, 330.0),
        (4, 2.5, 50.0, 140.0),
        (32, 0.1, 400.0, 470.0),
    ] {
        let shifted =
            Skin::at(hz).through(
                |time_s, us| if (start_s..end_s).contains(&time_s) { us * factor } else { us },
            );
        for artifacts in [Artifacts::Repair, Artifacts::Exclude] {
            let settings = Settings { artifacts, ..Settings::default() };
            let measures = analysed_with(shifted.clone(), hz, &settings, &[]).overall().measures;
            assert_near(measures.level_us, 4.0, 0.02, (case, artifacts));
            assert_near(measures.amplitude_us, 0.4, 0.07, (case, artifacts));
        }
    }
}

#[test]
fn large_brisk_responses_count_once_and_leave_the_level_alone() {
    for (hz, level_us, size_us, shape_s) in [
        (4, 2.0, 2.0, [0.5, 2.0]),
        (32, 15.0, 4.0, [0.4, 1.5]),
        (8, 1.0, 3.0, [0.45, 1.2]),
        (100, 0.5, 1.0, [0.7, 2.0]),
    ] {
        let skin = Skin { hz, level_us, size_us, shape_s };
        let analysis = analysed(skin.values(), hz);
        assert_recovered(&analysis, skin, "", ());
        assert_near(analysis.overall().measures.level_us, level_us, 0.05, skin);
    }
}

#[test]
fn a_slow_rise_counts_once() {
    for shape_s in [[1.5, 4.0], [2.0, 3.0], [1.2, 6.0]] {
        let skin = Skin { shape_s, ..Skin::at(4) };
        assert_recovered(&analysed(skin.values(), 4), skin, "", ());
    }
}

#[test]
fn a_sudden_onset_is_placed_within_a_tenth_of_a_second() {
    for (hz, size_us, shape_s) in
        [(200, 0.5, [0.75, 3.0]), (32, 2.0, [0.5, 2.0]), (4, 0.3, [1.0, 4.0])]
    {
        let analysis = analysed(Skin { size_us, shape_s, ..Skin::at(hz) }.values(), hz);
        assert_eq!(analysis.responses.len(), Skin::RESPONSES);
        for (response, onset_s) in analysis.responses.iter().zip(Skin::onsets_s()) {
            assert!((response.onset_s - onset_s).abs() < 0.1, "{response:?} for {onset_s} at {hz}");
        }
    }
}

#[test]
fn a_high_passed_signal_is_called_that() {
    for (cutoff_hz, size_us) in [(0.05, 0.5), (0.016, 0.1), (0.5, 1.0), (0.05, 3.0)] {
        let mut slow = 4.0;
        let filtered = Skin { size_us, ..Skin::at(50) }.through(|_, us| {
            slow += TAU * cutoff_hz / 50.0 * (us - slow);
            us - slow
        });
        let refusal = prepare::on_grid(&Signal::new(filtered, Rate::whole(50), Unit::Microsiemens));
        assert_eq!(refusal, Err(Error::NoLevel), "{cutoff_hz} Hz");
    }
    let open_circuit = Vec::from_iter(noise(4).take(2400).map(|draw| 0.005 * draw));
    assert_eq!(analysed(open_circuit, 4).seconds()[State::OffSkin], 600.0);
}
