use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// Places each sample's own row number.
fn placed(times_s: &[f64]) -> (f64, Vec<f64>) {
    let timeline = Timeline::fit(times_s.to_vec(), None).unwrap();
    let rows: Vec<f64> = (0..times_s.len()).map(|row| row as f64).collect();
    (timeline.rate.hz(), timeline.signal(rows, Unit::Unknown, 0.0).values().into_owned())
}

fn even(hz: f64, samples: Range<u32>) -> Vec<f64> {
    samples.map(|index| f64::from(index) / hz).collect()
}

#[test]
fn rounded_stamps_leave_the_samples_alone() {
    for (hz, tick_s) in [(32.0, 0.01), (256.0, 0.001), (700.0, 0.001), (1024.0, 0.001), (4.0, 1.0)]
    {
        let times: Vec<f64> =
            even(hz, 2..9000).iter().map(|t| (t / tick_s).floor() * tick_s).collect();
        let (rate, values) = placed(&times);
        assert!((rate / hz - 1.0).abs() < 2e-4, "{hz} Hz read as {rate}");
        assert_eq!(values, even(1.0, 0..8998), "{hz} Hz");
    }
}

#[test]
fn stamps_of_arrival_in_bursts_are_not_gaps() {
    let arrival = |index: u32| f64::from(index / 8) / 4.0 + f64::from(index % 8) * 1e-4;
    let times: Vec<f64> = (0..4000).map(arrival).collect();
    let (rate, values) = placed(&times);
    assert!((rate - 32.0).abs() < 0.1, "{rate}");
    assert_eq!(values, even(1.0, 0..4000));
}

#[test]
fn missing_samples_become_gaps() {
    let (rate, values) = placed(&[even(4.0, 0..10), even(4.0, 11..20), even(4.0, 60..70)].concat());
    assert_eq!((rate, values.len()), (4.0, 70));
    assert!(values[10].is_nan() && values[20..60].iter().all(|value| value.is_nan()));
    assert_eq!((values[11], values[60]), (10.0, 19.0));
}

#[test]
fn a_doubled_row_is_dropped_and_swapped_rows_are_sorted() {
    let mut times = even(4.0, 0..12);
    times.swap(7, 8);
    times.insert(3, times[2]);
    assert_eq!(placed(&times).1, [0., 1., 2., 4., 5., 6., 7., 9., 8., 10., 11., 12.]);
}

#[test]
fn a_clock_that_begins_again_is_refused() {
    let error = Timeline::fit([even(4.0, 0..400), even(4.0, 0..400)].concat(), None).unwrap_err();
    assert!(error.message().contains("at sample 401"), "{error}");
}

#[test]
fn a_stray_stamp_is_refused_before_its_gap_is_allocated() {
    let error = Timeline::fit([even(4.0, 0..400), vec![1.7e9]].concat(), None).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::TooLarge);
}

#[test]
fn stamps_that_a_spreadsheet_has_rounded_away_give_no_rate() {
    for times in [vec![1.67915e9; 900], [vec![1.67914e9; 500], vec![1.67915e9; 400]].concat()] {
        let error = Timeline::fit(times.clone(), None).unwrap_err();
        assert!(error.message().contains("--rate"), "{error}");
        let (signal, _) = regularise(times, even(1.0, 0..900), Some(Rate::whole(4))).unwrap();
        assert_eq!((signal.rate.hz(), &*signal.values()), (4.0, &even(1.0, 0..900)[..]));
    }
}

#[test]
fn stamps_in_whole_minutes_time_a_fast_signal() {
    let times: Vec<f64> = even(1000.0, 2500..400_000).iter().map(|t| t - t % 60.0).collect();
    let (rate, values) = placed(&times);
    assert_eq!((rate, values.len()), (1000.0, times.len()));
}

#[test]
fn a_wandering_rate_is_interpolated() {
    let times: Vec<f64> = even(10.0, 0..2000).iter().map(|t| t + 2.0 * (t / 10.0).sin()).collect();
    let timeline = Timeline::fit(times.clone(), None).unwrap();
    let signal = timeline.signal(times, Unit::Unknown, 0.0);
    for (slot, value) in signal.values().iter().enumerate() {
        assert!((value - signal.rate.seconds(slot)).abs() < 0.01, "slot {slot}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn samples_land_near_their_stamps(
        steps in prop::collection::vec(prop_oneof![6 => Just(0.25), 1 => Just(0.0), 2 => -1.5..3.0], 0..200)
    ) {
        let times: Vec<f64> = steps.iter().scan(0.0, |time, step| { *time += step; Some(*time) }).collect();
        if let Ok(timeline) = Timeline::fit(times.clone(), None) {
            let signal = timeline.signal(times, Unit::Unknown, 0.0);
            for (slot, time) in signal.values().iter().enumerate().filter(|(_, time)| !time.is_nan()) {
                prop_assert!((signal.offset_s + signal.rate.seconds(slot) - time).abs() < 3.0);
            }
        }
    }
}
