//! The stream against the analysis of the whole recording.

use frisson_eda::{
    Analysis, Settings, Window, analyze,
    artifacts::Model,
    grid::{self, Sampling},
    live::{Alert, Analyzer, Sensors, Update},
    movement,
    quality::Period,
    simulate::{Plan, simulate},
};
use frisson_signal::{ChannelKind, Rate, Recording, Signal, Unit};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::signals::simulated;

fn analyzer(sensors: &Sensors) -> Analyzer {
    Analyzer::new(sensors, &Settings::default(), Model::built_in(), 30.0).unwrap()
}

fn at_4_hz() -> Analyzer {
    analyzer(&Sensors::conductance(grid::RATE, Unit::Microsiemens))
}

fn whole(recording: &Recording, signal: &Signal) -> Analysis {
    analyze(recording, signal, &Settings::default(), Model::built_in(), &[]).unwrap()
}

fn streamed(signal: &Signal, piece: usize) -> Vec<Update> {
    let sensors = Sensors { eda: Sampling::of(signal), temperature: None, acceleration: None };
    let (mut analyzer, mut updates) = (analyzer(&sensors), Vec::new());
    signal.values().chunks(piece).for_each(|values| analyzer.push(values, &mut updates).unwrap());
    analyzer.finish(&mut updates).unwrap();
    updates
}

fn windows(updates: &[Update]) -> impl Iterator<Item = &Window> {
    updates
        .iter()
        .filter_map(|it| if let Update::Window(window) = it { Some(window) } else { None })
}

fn periods(updates: &[Update]) -> impl Iterator<Item = &Period> {
    updates
        .iter()
        .filter_map(|it| if let Update::Quality(period) = it { Some(&**period) } else { None })
}

fn alerts(values: Vec<f64>) -> Vec<(f64, Option<Alert>)> {
    let updates = streamed(&Signal::new(values, grid::RATE, Unit::Microsiemens), 1).into_iter();
    let alert =
        |it| if let Update::Alert(time_s, alert) = it { Some((time_s, alert)) } else { None };
    updates.filter_map(alert).collect()
}

/// Ten simulated minutes, with stretches overwritten by what faulty sensors give.
fn troubled_signals() -> impl Strategy<Value = Signal> {
    let rate = prop::sample::select(vec![2.0, 4.0, 4.02, 5.0, 8.0, 15.0, 51.2]);
    let filler = prop::sample::select(vec![0.0, 0.012, 90.0, -1e300, f64::NAN, f64::INFINITY]);
    let faults = prop::collection::vec((-5.0..600.0, 0.2..20.0, filler), 0..4);
    (rate, any::<u64>(), faults, -3.0..8.0).prop_map(|(hz, seed, faults, offset_s)| {
        let rate = Rate::new(hz).unwrap();
        let plan = Plan { rate, seed, artifacts_per_min: 1.0, ..Plan::steady(603.0, 2.0, 4.0) };
        let mut values = simulated(&plan).0;
        for (start_s, length_s, filler) in faults {
            let stretch = values.iter_mut().skip(rate.samples_in(start_s));
            stretch.take(rate.samples_in(length_s)).for_each(|value| *value = filler);
        }
        Signal { offset_s, ..Signal::new(values, rate, Unit::Microsiemens) }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn any_pieces_give_the_verdicts_of_the_whole(signal in troubled_signals(), piece in 1..300_usize) {
        let (updates, whole) = (streamed(&signal, piece), whole(&Recording::default(), &signal));
        let verdict = |window: &Window| (window.span_s.clone(), window.verdict);
        prop_assert!(windows(&updates).map(verdict).eq(whole.windows.iter().map(verdict)));
        prop_assert_eq!(updates, streamed(&signal, usize::MAX));
    }

    #[test]
    fn a_verdict_comes_within_ten_seconds(signal in troubled_signals()) {
        prop_assume!(Model::built_in().judges(signal.rate));
        let mut analyzer = analyzer(&Sensors::conductance(signal.rate, Unit::Microsiemens));
        let mut judged_s = 0.0;
        for (count, value) in (1..).zip(signal.values().iter()) {
            let mut updates = Vec::new();
            analyzer.push(&[*value], &mut updates).unwrap();
            judged_s = windows(&updates).last().map_or(judged_s, |window| window.span_s.end);
            // A hole that may yet be bridged holds back what it is a part of.
            let waits_s = if value.is_finite() { 0.0 } else { 1.0 };
            prop_assert!(signal.rate.seconds(count) <= judged_s + grid::WINDOW_S + 10.0 + waits_s);
        }
    }
}

#[test]
fn the_rolling_index_is_that_of_the_whole_where_their_periods_meet() {
    let plan = Plan { artifacts_per_min: 1.0, ..Plan::steady(1200.0, 2.0, 4.0) };
    let recording = simulate(&plan).unwrap().recording;
    let of = |kind| &recording.channels_of(kind).next().unwrap().signal;
    let (eda, temperature) = (of(ChannelKind::Eda), of(ChannelKind::Temperature));
    let axes = movement::axes(&recording).unwrap();
    let mut analyzer = analyzer(&Sensors {
        eda: Sampling::of(eda),
        temperature: Some(Sampling::of(temperature)),
        acceleration: Some(Sampling::of(axes[0])),
    });
    let mut updates = Vec::new();
    for second in 0..1200 {
        let part =
            |it: &Signal| it.values()[it.indices(second.into()..f64::from(second + 1))].to_vec();
        analyzer.push_temperature(&part(temperature));
        analyzer.push_acceleration(axes.map(part).each_ref().map(Vec::as_slice));
        analyzer.push(&part(eda), &mut updates).unwrap();
    }
    analyzer.finish(&mut updates).unwrap();

    assert_eq!(periods(&updates).count(), 40);
    for expected in whole(&recording, eda).periods {
        let rolling = periods(&updates).find(|period| period.span_s == expected.span_s).unwrap();
        let (own, batch) = (rolling.measures, expected.measures);
        assert_eq!(Period { measures: batch, ..rolling.clone() }, expected);
        assert!(expected.movement.is_some() && expected.temperature_changing.is_some());
        assert!((own.level_us.unwrap() / batch.level_us.unwrap() - 1.0).abs() < 0.01);
        assert!(own.responses.unwrap().abs_diff(batch.responses.unwrap()) <= 1);
    }
}

#[test]
fn each_fault_raises_its_alert_and_a_sound_signal_none() {
    let sound = simulated(&Plan::steady(900.0, 2.0, 4.0)).0;
    assert_eq!(alerts(sound.clone()), []);
    type Fault = fn(usize, f64) -> f64;
    let faults: [(Alert, f64, Fault); 5] = [
        (Alert::NoSignal, 10.0, |_, _| 0.0),
        (Alert::NoSignal, 10.0, |_, _| f64::NAN),
        (Alert::OffSkin, 25.0, |_, value| value / 150.0),
        (Alert::PoorQuality, 25.0, |index, value| value - 0.6 * (index / 3 % 2) as f64),
        (Alert::Flat, 30.0, |_, _| 2.0),
    ];
    for (alert, within_s, fault) in faults {
        let mut values = sound.clone();
        (1200..2000).for_each(|index| values[index] = fault(index, values[index]));
        let alerts = alerts(values);
        let raised = alerts.iter().find(|(_, it)| *it == Some(alert));
        assert!(
            raised.is_some_and(|(at_s, _)| (300.0..=300.0 + within_s).contains(at_s)),
            "{alerts:?}"
        );
        assert!(matches!(alerts.last(), Some((500.0..570.0, None))), "{alerts:?}");
    }
    let counts = sound.iter().map(|value| value * 400.0).collect();
    assert_eq!(alerts(counts), [(5.0, Some(Alert::WrongUnit))]);
}

#[test]
fn it_holds_no_more_after_a_day_than_after_an_hour() {
    let hour = simulated(&Plan { artifacts_per_min: 1.0, ..Plan::steady(3600.0, 2.0, 4.0) }).0;
    let mut analyzer = at_4_hz();
    let held = Vec::from_iter((0..24).map(|_| {
        analyzer.push(&hour, &mut Vec::new()).unwrap();
        format!("{analyzer:?}").matches(',').count()
    }));
    assert!(held.iter().all(|count| *count == held[0]), "{held:?}");
}
