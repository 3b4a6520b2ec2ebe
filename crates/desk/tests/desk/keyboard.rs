use frisson_desk::{Feature::*, *};

use crate::{assert_close, keys, readings, typing, whole};

#[track_caller]
fn assert_means(log: &Log, feature: Feature, expected: &[(&str, f64)]) {
    let means = whole(log, Detail::Full).features.remove(&feature);
    let found = means.map(|means| means.by_letters).unwrap_or_default();
    assert!(found.keys().eq(expected.iter().map(|(letters, _)| letters)), "{feature}: {found:?}");
    expected.iter().for_each(|&(letters, mean)| assert_close(found[letters], mean));
}

#[test]
fn overlapping_keys_have_a_negative_flight() {
    let log = keys("+t 0, +h 0.08, -t 0.1, -h 0.2, +t 0.5, -t 0.56");
    assert_means(&log, Kdu, &[("h", 0.12), ("t", 0.08)]);
    assert_means(&log, Kdd, &[("ht", 0.42), ("th", 0.08)]);
    assert_means(&log, Kud, &[("ht", 0.3), ("th", -0.02)]);
    assert_means(&log, Dd, &[("ht", 0.48), ("th", 0.2)]);
}

#[test]
fn auto_repeat_is_no_keystroke() {
    let log = keys("+a 0, +a 0.5, +a 0.53, +a 0.56, -a 0.57, +b 0.7, -b 0.8");
    assert_eq!(whole(&log, Detail::Full).keystrokes, 2);
    assert_means(&log, Kdu, &[("a", 0.57), ("b", 0.1)]);
    assert_means(&log, Kdd, &[("ab", 0.7)]);
}

#[test]
fn a_lost_release_costs_only_the_values_that_need_it() {
    let log = keys("-z 0, +a 0, +b 0.2, -b 0.3, +a 0.5, -a 0.58");
    assert_means(&log, Kdu, &[("a", 0.08), ("b", 0.1)]);
    assert_means(&log, Kdd, &[("ab", 0.2), ("ba", 0.3)]);
    assert_means(&log, Kud, &[("ba", 0.2)]);
    assert_means(&log, Dd, &[("ab", 0.3), ("ba", 0.38)]);
}

#[test]
fn other_keys_pauses_and_interruptions_part_a_pair() {
    let mut log = keys("+a 0, +_ 0.2, +b 0.4, +c 3, +d 3.2, +e 4");
    log.periods.push(Period { name: Period::PAUSED.into(), span: 3.5..3.8 });
    assert_means(&log, Kdd, &[("cd", 0.2)]);
}

#[test]
fn keys_in_a_prompt_the_five_after_it_and_those_outside_writing_are_dropped() {
    let mut log = typing("zabcdef_hijkl");
    log.periods.push(Period { name: Period::WRITING.into(), span: 0.1..2.3 });
    log.periods.push(Period { name: Period::PROMPT.into(), span: 0.5..0.9 });
    assert_means(&log, Kdd, &[("ab", 0.2), ("jk", 0.2)]);
    assert_eq!(whole(&log, Detail::Full).keystrokes, 4);
}

fn two_presses() -> Log {
    let mut log = keys("+a 1, +b 1.04, +_ 1.08");
    let above_load = |index| match index {
        100..108 => [0.0, 30.0, 10.0, 0.0, 10.0, 20.0, 60.0, 10.0][index - 100],
        _ => 0.0,
    };
    log.keyboard =
        readings(200, |index| [50.0, 50.0, 200.0 + above_load(index), above_load(index)]);
    log
}

#[test]
fn pressure_runs_from_one_key_to_the_next_above_the_static_load() {
    let log = two_presses();
    assert_means(&log, Mp, &[("a", 10.0), ("b", 25.0)]);
    assert_means(&log, Pp, &[("a", 30.0), ("b", 60.0)]);
    assert_means(&log, Std, &[("a", 200_f64.sqrt()), ("b", (1700.0_f64 / 3.0).sqrt())]);
    assert_means(&log, Pd, &[("ab", 30.0)]);
    assert_means(&log, Aucd, &[("ab", 0.6)]);
    assert_means(&log, Ptd, &[("ab", 0.05)]);

    let summed = Settings { sensor: Sensor::Sum, ..Settings::default() };
    let block = Extractor::new(&log, &summed).block(0.0..2.0, Detail::Full);
    assert_close(block.features[&Pp].by_letters["b"], 120.0);
}

#[test]
fn a_response_is_capped_and_one_with_a_hole_is_dropped() {
    let mut log = two_presses();
    log.events.pop();
    assert_means(&log, Mp, &[("a", 10.0), ("b", 2.0)]);
    log.keyboard.drain(120..130);
    assert_means(&log, Mp, &[("a", 10.0)]);
}

#[test]
fn blocks_share_the_keystrokes_out_and_skip_idle_time() {
    let log = keys("+a 0, +b 9, +c 10, +d 1e9");
    let blocks = Extractor::new(&log, &Settings::default()).blocks(Some(10.0), Detail::Full);
    let found: Vec<_> = blocks.iter().map(|block| (block.start_s, block.keystrokes)).collect();
    assert_eq!(found, [(0.0, 2), (10.0, 1), (1e9, 1)]);
}

#[test]
fn windows_step_evenly_and_leap_over_idle_time() {
    let log = keys("+a 0, +b 12, +c 1e9");
    let starts = Vec::from_iter(log.windows(10.0, 5.0).map(|span| span.start));
    assert_eq!(starts, [0.0, 5.0, 10.0, 15.0, 1e9 - 5.0]);
}
