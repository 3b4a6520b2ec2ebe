use frisson_eda::{
    Error, Recipe,
    decompose::{Decomposition, decompose},
    grid::RATE,
    simulate::Plan,
};
use frisson_signal::{Rate, stats};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::signals::{largest_difference, response, sampled, simulated};

const RECIPES: [Recipe; 2] = [Recipe::Default, Recipe::Paper];

fn default_parts(eda: &[f64]) -> Decomposition {
    decompose(eda, RATE, Recipe::Default).unwrap()
}

#[test]
fn the_tonic_part_follows_the_simulated_level() {
    for (per_min, allowed) in [(1.0, 0.01), (4.0, 0.03), (12.0, 0.12)] {
        let (eda, truth) = simulated(&Plan { seed: 7, ..Plan::steady(3600.0, 2.0, per_min) });
        let error = |recipe| {
            let tonic = decompose(&eda, RATE, recipe).unwrap().tonic;
            stats::mean(
                tonic.iter().zip(&truth.tonic).map(|(got, level)| (got / level - 1.0).abs()),
            )
        };
        let [default, paper] = RECIPES.map(|recipe| error(recipe).unwrap());
        println!(
            "{per_min} a minute: default {:.1}%, paper {:.1}%",
            100.0 * default,
            100.0 * paper
        );
        assert!(default < allowed);
    }
}

#[test]
fn blocks_leave_no_seams() {
    let (eda, _) = simulated(&Plan { amplitude_us: 1.0, ..Plan::steady(1800.0, 10.0, 8.0) });
    let Decomposition { tonic, phasic, .. } = default_parts(&eda);
    let sharpest =
        tonic.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).abs()).fold(0.0, f64::max);
    assert!(sharpest < 0.005, "{sharpest}");
    let squares = (0..eda.len()).map(|index| (eda[index] - tonic[index] - phasic[index]).powi(2));
    assert!(stats::mean(squares).unwrap().sqrt() < 0.01);
}

#[test]
fn appending_changes_nothing_more_than_95_s_back() {
    let (eda, _) = simulated(&Plan { gaps: vec![200.0..207.0, 210.0..211.0], ..Plan::default() });
    let whole = default_parts(&eda);
    for len in (400..eda.len()).step_by(37) {
        let (early, settled) = (default_parts(&eda[..len]), len - RATE.samples_in(95.0));
        let same = |early: &[f64], whole: &[f64]| {
            (0..settled).all(|index| early[index].to_bits() == whole[index].to_bits())
        };
        assert!(same(&early.tonic, &whole.tonic) && same(&early.driver, &whole.driver), "{len}");
    }
}

#[test]
fn the_level_is_free_to_jump_across_a_gap() {
    let value = |time_s| match time_s {
        ..60.0 => 3.0 + 0.001 * time_s,
        ..65.0 => f64::NAN,
        _ => 0.5 - 0.001 * time_s,
    };
    let eda = sampled(120.0, RATE, value);
    assert!(default_parts(&eda).phasic.iter().all(|phasic| phasic.is_nan() || *phasic < 0.002));
}

#[test]
fn a_stretch_may_begin_during_a_recovery() {
    for duration_s in [2.0, 5.0, 20.0, 60.0] {
        let eda = sampled(duration_s, RATE, |time_s| 0.2 + 3.0 * response(time_s + 2.5));
        let Decomposition { tonic, phasic, .. } = default_parts(&eda);
        let fit: Vec<f64> =
            tonic.iter().zip(&phasic).map(|(tonic, phasic)| tonic + phasic).collect();
        assert!(largest_difference(&fit, &eda) < 0.03);
        assert!(tonic.iter().all(|level| *level > 0.05), "{duration_s}");
    }
}

#[test]
fn a_constant_is_all_tonic() {
    for recipe in RECIPES {
        let parts = decompose(&[0.1; 1000], RATE, recipe).unwrap();
        assert_eq!((parts.tonic, parts.phasic), (vec![0.1; 1000], vec![0.0; 1000]));
    }
}

#[test]
fn the_rate_hardly_matters() {
    let summary = |hz| {
        let rate = Rate::new(hz).unwrap();
        let eda = sampled(120.0, rate, |time_s| 2.0 + response(time_s - 50.0));
        let parts = decompose(&eda, rate, Recipe::Default).unwrap();
        [parts.tonic[rate.samples_in(52.0)], 120.0 * stats::mean(parts.driver).unwrap()]
    };
    let [level, activity] = summary(4.0);
    for [other_level, other_activity] in [4.002, 15.0, 2000.0].map(summary) {
        assert!(
            (other_level - level).abs() < 0.01 && (other_activity / activity - 1.0).abs() < 0.03
        );
    }
    let slow = Rate::whole(1);
    assert_eq!(decompose(&[1.0; 9], slow, Recipe::Default), Err(Error::TooSlow(slow)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_signal_has_parts_exactly_where_it_has_values(
        values in prop::collection::vec(prop_oneof![40 => 0.0..1.0, 1 => Just(f64::NAN)], 0..600),
        exponent in -9..6,
        hz in prop::sample::select(vec![2, 4, 8, 100]),
        recipe in prop::sample::select(RECIPES.to_vec()),
    ) {
        let eda: Vec<f64> = values.iter().map(|value| value * 10_f64.powi(exponent)).collect();
        let Decomposition { tonic, phasic, driver } = decompose(&eda, Rate::whole(hz), recipe).unwrap();
        for part in [&tonic, &phasic, &driver] {
            prop_assert!(part.iter().map(|it| it.is_finite()).eq(eda.iter().map(|it| it.is_finite())));
        }
        prop_assert!(!driver.iter().any(|value| *value < 0.0));
        prop_assert!(recipe == Recipe::Paper || hz > 4 || !tonic.iter().any(|value| *value < 0.0));
    }
}
