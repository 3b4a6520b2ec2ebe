//! The network, and what repair promises.

use frisson_eda::{
    Analysis, Artifacts, Settings, grid, quality::Status, repair::Network, simulate::Plan,
    state::State,
};
use proptest::{prelude::*, test_runner::RngSeed};
use serde::Deserialize;

use crate::signals::{Skin, analysed, analysed_with, noise, simulated};

/// The skin with a dip of a fifth for 1.5 s, every so often.
fn dipping(every_s: f64) -> Vec<f64> {
    Skin::at(4).through(|time_s, us| if (time_s + 3.0) % every_s < 1.5 { 0.8 * us } else { us })
}

fn present(analysis: &Analysis, span_s: std::ops::Range<f64>) -> usize {
    let samples = grid::samples_within(&span_s, analysis.eda.len());
    analysis.repaired[samples].iter().filter(|us| us.is_finite()).count()
}

// Expected values: JAX, through `training/repair/network.py`, which writes them with the weights.
#[test]
fn the_network_computes_what_its_training_did() {
    #[derive(Deserialize)]
    struct Reference {
        eda: Vec<f64>,
        response: Vec<f32>,
        disturbed: Vec<f32>,
        sweat_step: Vec<f32>,
        lost: Vec<f32>,
    }
    let expected: Reference = serde_json::from_str(include_str!("network-reference.json")).unwrap();
    // After a gap, and across the border of two tiles.
    let readings = Network::built_in().read(&[vec![f64::NAN; 2000], expected.eda].concat());
    for (index, got) in readings[2000..].iter().enumerate() {
        assert!((got.response - expected.response[index]).abs() < 1e-2);
        assert!((got.sweat_step - expected.sweat_step[index]).abs() < 1e-4);
        assert!((got.disturbed - expected.disturbed[index]).abs() < 1e-2);
        assert_eq!(got.lost, expected.lost[index] > 0.0);
    }
    assert!(readings.iter().any(|it| it.lost) && readings.iter().any(|it| it.response > 0.0));
}

#[test]
fn the_network_looks_less_than_nine_seconds_ahead() {
    let eda = dipping(31.0);
    let whole = Network::built_in().read(&eda);
    for len in [333, 700, 2049] {
        for (part, whole) in Network::built_in().read(&eda[..len])[..len - 35].iter().zip(&whole) {
            assert!((part.response - whole.response).abs() < 1e-4);
        }
    }
}

#[test]
fn a_damaged_network_is_refused() {
    let layer = r#"{"version":1,"layers":[{"taps":[0],"weights":[1],"biases":[0]}]}"#;
    for text in ["", r#"{"version":1,"layers":[]}"#, layer] {
        assert!(Network::from_json(text).unwrap_err().to_string().contains("not a repair network"));
    }
}

#[test]
fn clean_signal_passes_unchanged() {
    for (level_us, per_min) in [(0.5, 2.0), (2.0, 6.0), (12.0, 10.0)] {
        let analysis = analysed(simulated(&Plan::steady(1800.0, level_us, per_min)).0, 4);
        let changed = analysis.repaired.iter().zip(&analysis.eda).filter(|(a, b)| a != b).count();
        assert!(50 * changed < analysis.eda.len(), "{changed} samples at {level_us} µS");
    }
    let analysis = analysed(Skin::at(100).values(), 100);
    assert_eq!((&analysis.repaired, analysis.notes.len()), (&analysis.eda, 0));
}

#[test]
fn dips_are_repaired_or_left_out_as_asked() {
    let repaired = analysed(dipping(23.0), 4);
    let error = |values: &[f64]| -> f64 {
        values.iter().zip(Skin::at(4).values()).map(|(got, true_us)| (got - true_us).powi(2)).sum()
    };
    let left = error(&repaired.repaired) / error(&repaired.eda);
    assert!(left < 0.2, "{left}");
    assert_eq!(repaired.seconds().measured(), 600.0);
    assert!(repaired.responses.len().abs_diff(Skin::RESPONSES) <= 1);
    assert!(repaired.responses.iter().any(|response| repaired.is_repaired(response)));

    let settings = Settings { artifacts: Artifacts::Exclude, ..Settings::default() };
    let excluded = analysed_with(dipping(23.0), 4, &settings, &[]);
    assert_eq!(excluded.windows, repaired.windows);
    assert_eq!(excluded.seconds()[State::Artifact], repaired.seconds()[State::Repaired]);
    for ((measured, recorded), state) in
        excluded.repaired.iter().zip(&excluded.eda).zip(&excluded.states)
    {
        assert!(if *state == State::Clean { measured == recorded } else { measured.is_nan() });
    }
}

#[test]
fn a_persons_label_stands() {
    let mut labels = vec![None; 120];
    (labels[4], labels[8], labels[30]) = (Some(true), Some(false), Some(true));
    let analysis = analysed_with(dipping(23.0), 4, &Settings::default(), &labels);
    assert_eq!((present(&analysis, 20.0..25.0), present(&analysis, 150.0..155.0)), (0, 0));
    assert_eq!(analysis.seconds()[State::Artifact], 10.0);
    assert!(analysis.eda[160..180].iter().any(|us| *us < 3.5));
    assert_eq!(analysis.repaired[160..180], analysis.eda[160..180]);
}

#[test]
fn garbage_stays_out_with_the_calm_moments_in_it() {
    for (spread, calm_us) in [(0.3, 2.0), (1.0, 0.32), (0.6, 6.0)] {
        let mut draws = noise(5);
        let analysis = analysed(
            Skin::at(4).through(|time_s, us| match time_s {
                250.0..257.0 => us * calm_us / 4.0,
                200.0..300.0 => us * (spread * draws.next().unwrap()).exp(),
                _ => us,
            }),
            4,
        );
        assert_eq!(present(&analysis, 202.0..298.0), 0, "{spread}");
        assert!(analysis.responses.iter().all(|it| !(200.0..298.0).contains(&it.onset_s)));
        assert!((analysis.overall().measures.level_us.unwrap() / 4.0 - 1.0).abs() < 0.03);
    }
}

#[test]
fn a_recording_that_is_half_artifact_is_not_ok() {
    let has_many = |values| analysed(values, 4).overall().status.contains(&Status::ManyArtifacts);
    assert_eq!([12.0, 60.0].map(dipping).map(has_many), [true, false]);
}

#[test]
fn where_the_recording_begins_hardly_changes_the_count() {
    let eda = simulated(&Plan { artifacts_per_min: 1.0, ..Plan::steady(1800.0, 1.0, 5.0) }).0;
    let counts = Vec::from_iter(
        (0..7).map(|skipped| analysed(eda[3 * skipped..].to_vec(), 4).responses.len()),
    );
    assert!(counts.iter().all(|count| 25 * count.abs_diff(counts[0]) <= counts[0]), "{counts:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn what_is_measured_can_be_checked_on_the_trace(
        seed: u64,
        level_us in 0.2..20.0,
        artifacts_per_min in 0.0..5.0,
        noise_us in 0.0..0.03,
    ) {
        let plan = Plan { seed, artifacts_per_min, noise_us, ..Plan::steady(400.0, level_us, 9.0) };
        let analysis = analysed(simulated(&plan).0, 4);
        let Analysis { repaired, states, parts, .. } = &analysis;
        for (sample, state) in states.iter().enumerate() {
            prop_assert_eq!(repaired[sample].is_finite(), state.is_measured());
            prop_assert_eq!(parts.tonic[sample].is_finite(), state.is_measured());
            let near = &repaired[sample.saturating_sub(120)..repaired.len().min(sample + 121)];
            let lowest = near.iter().copied().fold(f64::NAN, f64::min);
            prop_assert!(!state.is_measured() || parts.tonic[sample] >= lowest - 1e-9);
        }
        let level_at = |time_s: f64| {
            let [from, to] = [0, 1].map(|next| repaired[(4.0 * time_s) as usize + next]);
            from + (to - from) * (4.0 * time_s).fract()
        };
        for response in &analysis.responses {
            prop_assert!(level_at(response.peak_s) > level_at(response.onset_s), "{response:?}");
            prop_assert!(response.probability.is_some_and(|it| it > 0.25 && it <= 1.0));
        }
    }
}
