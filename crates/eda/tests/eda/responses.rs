use frisson_eda::{
    Analysis, Settings,
    grid::{RATE, WINDOW_S},
    responses::{Response, Unrecovered},
    simulate::Plan,
};
use frisson_signal::{Rate, stats};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::signals::{analysed_with, response, sampled, simulated};

fn analysed(eda: &[f64], rate: Rate, threshold_us: f64) -> Analysis {
    let settings = Settings { threshold_us, ..Settings::default() };
    analysed_with(eda.to_vec(), rate.hz() as u16, &settings, &[])
}

fn find(eda: &[f64], rate: Rate, threshold_us: f64) -> Vec<Response> {
    analysed(eda, rate, threshold_us).responses
}

fn trough_to_peak(eda: &[f64], rate: Rate, threshold_us: f64) -> Vec<Response> {
    analysed(eda, rate, threshold_us).trough_to_peak
}

type Method = fn(&[f64], Rate, f64) -> Vec<Response>;
const METHODS: [(&str, Method); 2] = [("separated", find), ("trough to peak", trough_to_peak)];

fn assert_none(eda: &[f64], rate: Rate) {
    for (name, method) in METHODS {
        assert_eq!(method(eda, rate, 0.01), [], "{name} at {rate}");
    }
}

fn found(duration_s: f64, value: impl Fn(f64) -> f64) -> Vec<Response> {
    find(&sampled(duration_s, RATE, value), RATE, 0.03)
}

/// The share found, the number invented, and the median error of each score.
struct Accuracy {
    found: f64,
    invented: usize,
    amplitude: f64,
    onset_s: f64,
    rise_s: f64,
    half_recovery: f64,
}

fn accuracy(method: Method, per_min: f64) -> Accuracy {
    let (eda, truth) = simulated(&Plan { seed: 7, ..Plan::steady(4.0 * 3600.0, 2.0, per_min) });
    let responses = method(&eda, RATE, 0.03);
    let pair = |got: &Response| {
        let distance = |real: &&Response| (real.onset_s - got.onset_s).abs();
        let nearest = truth.responses.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|real| distance(real) < 1.0).map(|real| (*got, *real))
    };
    let pairs: Vec<_> = responses.iter().filter_map(pair).collect();
    let median = |error: fn(Response, Response) -> Option<f64>| {
        stats::median(pairs.iter().filter_map(|(got, real)| error(*got, *real))).unwrap()
    };
    Accuracy {
        found: pairs.len() as f64 / truth.responses.len() as f64,
        invented: responses.len() - pairs.len(),
        amplitude: median(|got, real| Some(got.amplitude_us / real.amplitude_us - 1.0)),
        onset_s: median(|got, real| Some(got.onset_s - real.onset_s)),
        rise_s: median(|got, real| Some(got.rise_s - real.rise_s)),
        half_recovery: median(|got, real| Some(got.half_recovery_s? / real.half_recovery_s? - 1.0)),
    }
}

#[test]
fn scores_follow_the_simulated_truth() {
    for (per_min, least_found, recovery_error) in
        [(1.0, 0.95, 0.05), (4.0, 0.9, 0.05), (12.0, 0.7, 0.35)]
    {
        let [separated, classic] = METHODS.map(|(name, method)| {
            let accuracy @ Accuracy { invented, onset_s, rise_s, .. } = accuracy(method, per_min);
            let [found, amplitude, recovery] =
                [accuracy.found, accuracy.amplitude, accuracy.half_recovery].map(|it| 100.0 * it);
            println!(
                "| {per_min} | {name} | {found:.0}% | {invented} | {amplitude:+.1}% \
                 | {onset_s:+.2} s | {rise_s:+.2} s | {recovery:+.0}% |"
            );
            accuracy
        });
        assert!(separated.found > classic.found.max(least_found) && separated.invented <= 4);
        assert!(
            separated.amplitude.abs() < 0.025 && separated.half_recovery.abs() < recovery_error
        );
        assert!(separated.onset_s.abs() < 0.05 && separated.rise_s.abs() < 0.12);
    }
}

#[test]
fn times_are_finer_than_the_samples() {
    let scores = |onset_s: f64| found(60.0, |time_s| 2.0 + response(time_s - onset_s))[0];
    for onset_s in [20.0, 20.06, 20.13, 20.19] {
        let Response { peak_s, amplitude_us, half_recovery_s, .. } = scores(onset_s);
        assert!((peak_s - onset_s - 4.0_f64.ln() * 4.0 / 3.0).abs() < 0.07);
        assert!((scores(onset_s).onset_s - onset_s).abs() < 0.1);
        assert!((amplitude_us - 1.0).abs() < 0.01 && (half_recovery_s.unwrap() - 3.87).abs() < 0.1);
    }
}

#[test]
fn steps_and_dropouts_are_not_responses() {
    let shapes: [fn(f64) -> f64; 4] = [
        |time_s| f64::from(time_s > 0.0),
        |time_s| -f64::from(time_s > 0.0),
        |time_s| -f64::from(time_s > 0.0 && time_s < 1.0),
        |time_s| -f64::from(time_s > 0.0 && time_s < 10.0),
    ];
    for rate in [2, 4, 8, 32].map(Rate::whole) {
        for (size_us, start_s) in [(0.05, 60.0), (0.5, 60.1), (2.0, 60.2)] {
            for shape in shapes {
                assert_none(
                    &sampled(120.0, rate, |time_s| 2.0 + size_us * shape(time_s - start_s)),
                    rate,
                );
            }
        }
    }
}

#[test]
fn constants_ramps_and_scraps_have_no_response() {
    for duration_s in [WINDOW_S, 12.25, 600.0] {
        assert_none(&sampled(duration_s, RATE, |_| 0.7), RATE);
        assert_none(&sampled(duration_s, RATE, |time_s| 0.7 + 0.03 * time_s), RATE);
        assert_none(&sampled(duration_s, RATE, |time_s| 0.7 + response(time_s + 1.0)), RATE);
    }
}

#[test]
fn noise_and_quantisation_are_not_responses() {
    for noise_us in [0.002, 0.05] {
        let (eda, _) = simulated(&Plan { noise_us, ..Plan::steady(1800.0, 5.0, 0.0) });
        assert_none(&eda, RATE);
        for step_us in [0.01, 0.05] {
            let rounded: Vec<f64> = eda.iter().map(|it| (it / step_us).round() * step_us).collect();
            assert!(METHODS.iter().all(|(_, method)| method(&rounded, RATE, 0.02).is_empty()));
        }
    }
}

#[test]
fn a_huge_peak_hides_no_small_ones() {
    let sizes = [0.05, 0.02, 20.0, 0.05, 0.04];
    let sum = |time_s: f64| {
        (1..)
            .zip(sizes)
            .map(|(at, size)| size * response(time_s - 35.0 * f64::from(at)))
            .fold(1.0, |sum, response| sum + response)
    };
    let amplitudes: Vec<f64> = found(220.0, sum).iter().map(|it| it.amplitude_us).collect();
    assert_eq!(amplitudes.len(), 4);
    assert!(
        amplitudes
            .iter()
            .zip([0.05, 20.0, 0.05, 0.04])
            .all(|(got, size)| (got / size - 1.0).abs() < 0.05)
    );
}

#[test]
fn an_empty_recovery_has_its_reason() {
    let reasons = |responses: Vec<Response>| -> Vec<_> {
        assert!(
            responses.iter().all(|it| it.half_recovery_s.is_none() == it.unrecovered.is_some())
        );
        responses.iter().map(|it| it.unrecovered).collect()
    };
    let pair = found(90.0, |time_s| 2.0 + 0.4 * response(time_s - 20.0) + response(time_s - 24.0));
    assert!((pair[0].amplitude_us - 0.4).abs() < 0.01 && (pair[1].amplitude_us - 1.0).abs() < 0.03);
    assert_eq!(reasons(pair), [Some(Unrecovered::Overlapped), None]);
    assert_eq!(
        reasons(found(24.0, |time_s| 2.0 + response(time_s - 20.0))),
        [Some(Unrecovered::CutOff)]
    );
    let held =
        found(70.0, |time_s| 2.0 + 0.3 * response((time_s - 20.0).min(3.0)) - 0.001 * time_s);
    assert_eq!(reasons(held), [Some(Unrecovered::Sustained)]);
}

#[test]
fn the_rate_does_not_change_the_scores() {
    let at = |hz| {
        let plan = Plan { rate: Rate::whole(hz), noise_us: 0.0, ..Plan::default() };
        find(&simulated(&plan).0, plan.rate, 0.03)
    };
    let slow = at(4);
    for fast in [15, 32, 500].map(at) {
        assert_eq!(fast.len(), slow.len());
        for (fast, slow) in fast.iter().zip(&slow) {
            assert!((fast.amplitude_us / slow.amplitude_us - 1.0).abs() < 0.02);
        }
    }
}

#[test]
fn neither_a_later_start_nor_more_data_changes_a_response() {
    let (eda, _) = simulated(&Plan { amplitude_us: 0.05, ..Plan::steady(1800.0, 2.0, 8.0) });
    let whole = find(&eda, RATE, 0.03);
    let after = |responses: &[Response], start_s| {
        responses.iter().filter(|it| it.onset_s > start_s).count()
    };
    assert_eq!(after(&find(&eda[20..], RATE, 0.03), 10.0), after(&whole, 15.0));
    for len in (500..eda.len()).step_by(173) {
        let settled = whole.partition_point(|it| it.onset_s < RATE.seconds(len) - 100.0);
        assert_eq!(find(&eda[..len], RATE, 0.03)[..settled], whole[..settled]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn responses_are_in_order_and_clear_of_gaps(
        seed: u64,
        gaps in prop::collection::vec((0.0..300.0, 1.5..5.0), 0..20),
        threshold_us in 0.001..0.1,
    ) {
        let gaps = gaps.into_iter().map(|(start_s, length_s)| start_s..start_s + length_s).collect();
        let (eda, _) = simulated(&Plan { seed, gaps, artifacts_per_min: 3.0, ..Plan::steady(300.0, 1.0, 15.0) });
        for (_, method) in METHODS {
            let responses = method(&eda, RATE, threshold_us);
            prop_assert!(responses.is_sorted_by_key(|it| it.onset_s));
            for it in responses {
                let end_s = it.peak_s + it.half_recovery_s.unwrap_or(0.0);
                prop_assert!(it.amplitude_us >= threshold_us && it.rise_s > 0.0);
                prop_assert!(it.width_s.is_some() == it.unrecovered.is_none());
                prop_assert!(eda[RATE.samples_in(it.onset_s)..=RATE.samples_in(end_s)].iter().all(|it| it.is_finite()));
            }
        }
    }
}
