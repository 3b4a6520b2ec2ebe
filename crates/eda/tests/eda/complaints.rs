//! Faults that users report of other tools, each ruled out for the whole analysis.

use std::ops::Range;

use frisson_eda::{
    Analysis, Error, Recipe, Settings, analyze,
    artifacts::Model,
    measures::Tally,
    quality::Status,
    responses::Unrecovered,
    simulate::{Plan, simulate},
    state::State,
};
use frisson_signal::{Rate, Recording, Signal, Unit};

use crate::signals::{Skin, analysed};

fn try_analyze(
    values: Vec<f64>,
    hz: u16,
    unit: Unit,
    settings: &Settings,
) -> Result<Analysis, Error> {
    let signal = Signal::new(values, Rate::whole(hz), unit);
    analyze(&Recording::default(), &signal, settings, Model::for_recipe(settings.recipe), &[])
}

fn simulated(plan: &Plan) -> Vec<f64> {
    simulate(plan).unwrap().recording.channels[0].signal.values().into_owned()
}

/// 2 µS at 4 Hz, with a response of each onset and amplitude.
fn with_responses(seconds: usize, responses: &[(f64, f64)]) -> Vec<f64> {
    let shape =
        |age_s: f64| if age_s > 0.0 { (age_s / 2.0).powi(2) * (2.0 - age_s).exp() } else { 0.0 };
    let level = |time_s: f64| {
        2.0 + responses.iter().map(|(at_s, size)| size * shape(time_s - at_s)).sum::<f64>()
    };
    (0..4 * seconds).map(|sample| level(sample as f64 / 4.0)).collect()
}

fn onsets_within(analysis: &Analysis, span_s: Range<f64>) -> Vec<f64> {
    let onsets = analysis.responses.iter().map(|response| response.onset_s);
    onsets.filter(|onset_s| span_s.contains(onset_s)).collect()
}

#[test]
fn slow_rates_work_and_get_a_verdict_only_from_4_hz() {
    for recipe in [Recipe::Default, Recipe::Paper] {
        for hz in [2, 4] {
            let values = simulated(&Plan { rate: Rate::whole(hz), ..Plan::default() });
            let analysis =
                try_analyze(values, hz, Unit::Microsiemens, &Settings::of(recipe)).unwrap();
            assert!(analysis.responses.len() > 20);
            assert!(analysis.windows.iter().all(|window| window.verdict.is_some() == (hz == 4)));
            assert_eq!(analysis.overall().status.contains(&Status::NoVerdict), hz == 2);
        }
    }
}

#[test]
fn a_constant_signal_has_no_response_and_says_so() {
    for recipe in [Recipe::Default, Recipe::Paper] {
        let analysis =
            try_analyze(vec![2.0; 2400], 4, Unit::Microsiemens, &Settings::of(recipe)).unwrap();
        assert!(analysis.responses.is_empty());
        assert!(analysis.notes[0].contains("constant"));
        let measures = analysis.overall().measures;
        let per_min = (recipe == Recipe::Paper).then_some(0.0);
        assert_eq!((measures.responses_per_min, measures.amplitude_us), (per_min, None));
    }
}

#[test]
fn the_start_up_ramp_and_cutting_five_seconds_change_nothing_else() {
    let values = simulated(&Plan::default());
    let expected = onsets_within(&analysed(values.clone(), 4), 15.0..600.0);
    let mut ramped = values.clone();
    ramped[..4].copy_from_slice(&[0.0, 0.7, 1.3, 1.8]);
    let ramped = analysed(ramped, 4);
    assert_eq!(onsets_within(&ramped, 0.0..3.0).len(), 0);
    assert_eq!(onsets_within(&ramped, 15.0..600.0).len(), expected.len());
    assert_eq!(
        onsets_within(&analysed(values[20..].to_vec(), 4), 10.0..600.0).len(),
        expected.len()
    );
}

#[test]
fn missing_samples_and_zeros_are_gaps() {
    for filler in [f64::NAN, 0.0] {
        let mut values = simulated(&Plan::default());
        values[800..1200].fill(filler);
        let analysis = analysed(values, 4);
        assert_eq!(analysis.seconds()[State::Gap], 100.0);
        assert!(analysis.parts.tonic[800..1200].iter().all(|tonic| tonic.is_nan()));
        assert!(analysis.parts.tonic.iter().all(|tonic| tonic.is_nan() || *tonic > 1.5));
        assert_eq!(onsets_within(&analysis, 200.0..300.0).len(), 0);
        assert!(analysis.periods[0].status.contains(&Status::Gap));
    }
}

#[test]
fn steps_and_dropouts_in_a_flat_signal_are_no_responses() {
    for (size, samples) in
        [(0.5, 9999), (-0.5, 9999), (3.0, 9999), (0.06, 9999), (-2.0, 2), (-2.0, 12), (-1.5, 60)]
    {
        for start in 400..420 {
            let mut values =
                Skin { level_us: 2.0, size_us: 0.0, ..Skin::at(4) }.values()[..960].to_vec();
            values.iter_mut().skip(start).take(samples).for_each(|value| *value += size);
            assert_eq!(
                analysed(values, 4).responses,
                [],
                "{size} µS for {samples} samples from {start}"
            );
        }
    }
}

#[test]
fn the_middle_of_a_dropout_or_a_short_circuit_is_not_clean() {
    for (level_us, samples) in [(0.012, 80), (100.0, 200)] {
        let mut values = Skin { size_us: 0.0, ..Skin::at(4) }.values();
        values[802..802 + samples].iter_mut().for_each(|value| *value *= level_us / 4.0);
        let analysis = analysed(values, 4);
        assert!(analysis.repaired[802..802 + samples].iter().all(|value| value.is_nan()));
        assert!((analysis.overall().measures.raw_level_us.unwrap() - 4.0).abs() < 0.01);
    }
}

#[test]
fn contact_that_returns_is_no_response_and_one_after_a_lasting_drop_is() {
    let dropped = |mut values: Vec<f64>| {
        values[410..].iter_mut().for_each(|value| *value -= 0.3);
        values
    };
    let mut returning = dropped(with_responses(200, &[]));
    for (age, value) in (0..).zip(&mut returning[440..]) {
        *value += 0.3 * (1.0 - (-(f64::from(age) / 6.0).powi(2)).exp());
    }
    assert_eq!(analysed(returning, 4).responses, []);
    assert_eq!(analysed(dropped(with_responses(200, &[(110.0, 0.2)])), 4).responses.len(), 1);
}

#[test]
fn a_frozen_sensor_has_a_status() {
    let mut values = simulated(&Plan::default());
    values[1200..].fill(2.0);
    let periods = analysed(values, 4).periods;
    assert_eq!(
        Vec::from_iter(periods.iter().map(|period| period.status.contains(&Status::Flat))),
        [false, true]
    );
}

#[test]
fn a_few_seconds_give_a_plain_message_or_short_tables() {
    let attempt =
        |samples| try_analyze(vec![1.0; samples], 4, Unit::Microsiemens, &Settings::default());
    assert!(matches!(attempt(0), Err(Error::TooShort(_))));
    assert!(matches!(attempt(12), Err(Error::TooShort(_))));
    assert_eq!(attempt(33).unwrap().windows.len(), 2);
}

#[test]
fn one_huge_response_hides_no_small_ones_and_thresholds_are_honoured() {
    let values = with_responses(
        200,
        &[(20.0, 0.04), (50.0, 0.08), (80.0, 2.5), (150.0, 0.08), (175.0, 0.02)],
    );
    let count = |threshold_us| {
        let settings = Settings { threshold_us, ..Settings::default() };
        try_analyze(values.clone(), 4, Unit::Microsiemens, &settings).unwrap().responses.len()
    };
    assert_eq!([0.01, 0.03, 0.05, 0.1].map(count), [5, 4, 3, 1]);
}

#[test]
fn scores_do_not_depend_on_the_rate_and_hum_does_not_alias() {
    let at = |hz: u16| {
        let mut values =
            simulated(&Plan { rate: Rate::whole(hz), noise_us: 0.0, ..Plan::default() });
        for (sample, value) in values.iter_mut().enumerate().filter(|_| hz > 200) {
            *value += 0.1 * (std::f64::consts::TAU * 60.1 * sample as f64 / f64::from(hz)).sin();
        }
        analysed(values, hz).overall().measures
    };
    let slow = at(4);
    for fast in [15, 32, 2000].map(at) {
        assert!(fast.responses.unwrap().abs_diff(slow.responses.unwrap()) <= 1);
        assert!((fast.amplitude_us.unwrap() / slow.amplitude_us.unwrap() - 1.0).abs() < 0.03);
        assert!((fast.level_us.unwrap() / slow.level_us.unwrap() - 1.0).abs() < 0.005);
    }
}

#[test]
fn z_scores_counts_and_unknown_units_are_refused() {
    let values = simulated(&Plan::default());
    let attempt = |scale: f64, shift: f64, unit| {
        try_analyze(
            values.iter().map(|value| scale * value + shift).collect(),
            4,
            unit,
            &Settings::default(),
        )
    };
    assert!(matches!(attempt(1.0, 0.0, Unit::Unknown), Err(Error::Unit(_))));
    assert!(matches!(attempt(6.0, -12.8, Unit::Microsiemens), Err(Error::NoLevel)));
    assert!(matches!(attempt(6.0, -14.0, Unit::Microsiemens), Err(Error::Implausible(_))));
    assert!(matches!(attempt(4096.0, 0.0, Unit::Microsiemens), Err(Error::Implausible(_))));
    let level_us = attempt(1000.0, 0.0, Unit::Nanosiemens).unwrap().overall().measures.level_us;
    assert!((level_us.unwrap() - 2.0).abs() < 0.2);
}

#[test]
fn obvious_noise_is_an_artifact_with_no_response() {
    let mut values = with_responses(300, &[]);
    let noise = simulated(&Plan { noise_us: 0.3, ..Plan::steady(60.0, 2.0, 0.0) });
    values[400..640].copy_from_slice(&noise);
    let analysis = analysed(values, 4);
    assert_eq!(analysis.responses, []);
    assert!(analysis.windows[20..32].iter().all(|window| window.state == State::Artifact));
}

#[test]
fn amplitude_is_averaged_over_responses_which_belong_where_they_begin() {
    let analysis = analysed(with_responses(200, &[(30.0, 0.2), (59.0, 0.4)]), 4);
    let measures = |span_s| Tally::of(&analysis, &span_s).measures(&analysis.settings);
    assert!((measures(0.0..60.0).amplitude_us.unwrap() - 0.3).abs() < 0.02);
    assert_eq!(measures(58.0..60.0).responses, Some(1));
    assert_eq!(
        (measures(60.0..200.0).responses, measures(60.0..200.0).amplitude_us),
        (Some(0), None)
    );
}

#[test]
fn a_missing_recovery_time_has_its_reason() {
    let analysis =
        analysed(with_responses(100, &[(30.0, 0.3), (33.0, 0.3), (66.0, 0.3), (96.5, 0.3)]), 4);
    let reasons: Vec<_> = analysis.responses.iter().map(|response| response.unrecovered).collect();
    assert_eq!(reasons[..2], [Some(Unrecovered::Overlapped), None]);
    assert_eq!(reasons[2..], [None, Some(Unrecovered::CutOff)]);
}

#[test]
fn appending_data_changes_nothing_five_minutes_back() {
    let values = simulated(&Plan { artifacts_per_min: 0.7, ..Plan::steady(1800.0, 2.0, 5.0) });
    let whole = analysed(values.clone(), 4);
    for len in [1500, 3333, 6001] {
        let (part, settled) = (analysed(values[..len].to_vec(), 4), len - 1200);
        let bits = |analysis: &Analysis| {
            Vec::from_iter(analysis.parts.tonic[..settled].iter().map(|x| x.to_bits()))
        };
        assert_eq!(bits(&part), bits(&whole));
        assert_eq!(part.windows[..settled / 20], whole.windows[..settled / 20]);
        let span_s = 0.0..settled as f64 / 4.0;
        assert_eq!(onsets_within(&part, span_s.clone()), onsets_within(&whole, span_s));
    }
}
