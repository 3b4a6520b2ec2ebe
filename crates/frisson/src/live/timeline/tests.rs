use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// The slots of samples that are each valued by their index, and arrive at once.
fn slots(hz: u16, stamps: impl IntoIterator<Item = (f64, usize)>) -> Vec<Slot<usize>> {
    let (mut timeline, mut slots) = (Timeline::new(Rate::whole(hz)), Vec::new());
    for (stamp_s, sample) in stamps {
        timeline.push(
            Arrival { stamp_s, arrived_s: 0.0, mark: Some(sample as f64), sample },
            &mut slots,
        );
    }
    timeline.finish(&mut slots);
    slots
}

fn series(hz: u16, stamps: impl IntoIterator<Item = (f64, usize)>) -> Vec<Option<usize>> {
    let placed =
        |slot: Slot<usize>| std::iter::repeat_n(None, slot.missing).chain([Some(slot.sample)]);
    slots(hz, stamps).into_iter().flat_map(placed).collect()
}

/// How many places of five minutes hold another sample than their own.
fn misplaced(hz: u16, stamp_s: impl Fn(usize) -> f64) -> usize {
    let series = series(hz, (0..300 * usize::from(hz)).map(|index| (stamp_s(index), index)));
    series.into_iter().enumerate().filter(|(place, sample)| *sample != Some(*place)).count()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn dropped_late_and_repeated_samples_move_no_other(
        hz in prop::sample::select(vec![4, 8]),
        faults in prop::collection::vec((0..12_u8, 0.0..0.01), 400),
    ) {
        let mut order = vec![0, 1, 2];
        for (index, (fault, _)) in faults.iter().enumerate().skip(3) {
            match fault {
                0 => {}
                1 => order.extend([index, index]),
                2 => order.extend([index, index - 3]),
                _ => order.push(index),
            }
        }
        let stamp_s = |index: usize| index as f64 / f64::from(hz) + faults[index].1;
        let series = series(hz, order.iter().map(|&index| (stamp_s(index), index)));
        for (place, sample) in series.into_iter().enumerate() {
            prop_assert_eq!(sample, (place < 3 || faults[place].0 != 0).then_some(place));
        }
    }

    #[test]
    fn delays_cost_no_more_than_their_own_length(
        hz in prop::sample::select(vec![4_u16, 32, 128]),
        chunks_a_second in prop::sample::select(vec![1, 4]),
        delays_s in prop::collection::vec(0.0..0.3, 1200),
        drift in 0.997..1.003,
    ) {
        let (chunk, period_s) = (usize::from(hz) / chunks_a_second, drift / f64::from(hz));
        let sent_s = |index: usize| ((index / chunk + 1) * chunk) as f64 * period_s + delays_s[index / chunk];
        // A chunk is dated back from its sending; samples sent one by one share that time.
        let dated_back = |index: usize| index as f64 * period_s + delays_s[index / chunk];
        let one_by_one = |index: usize| sent_s(index) + (index % chunk) as f64 * 1e-6;
        for stamp_s in [&dated_back as &dyn Fn(usize) -> f64, &one_by_one] {
            let sent = 300 * usize::from(hz);
            let slots = slots(hz, (0..sent).map(|index| (stamp_s(index), index)));
            let harmed = sent - slots.len() + slots.iter().map(|slot| slot.missing).sum::<usize>();
            prop_assert!(harmed as f64 * period_s <= 0.6);
        }
    }
}

#[test]
fn stalls_whole_seconds_a_bad_stamp_and_a_flood_lose_and_invent_nothing() {
    let true_s = |index: usize| index as f64 / 4.0;
    assert_eq!(misplaced(4, |index| true_s(index).floor()), 0);
    assert_eq!(misplaced(4, |index| index as f64 * 1e-6), 0);
    for stall_s in [1.5, 20.0] {
        let is_stalled = |index| (30.0..30.0 + stall_s).contains(&(true_s(index) % 60.0));
        let resumed_s = |index| (true_s(index) / 60.0).floor() * 60.0 + 30.0 + stall_s;
        assert_eq!(
            misplaced(4, |index| if is_stalled(index) { resumed_s(index) } else { true_s(index) }),
            0
        );
    }
    for error_s in [45.0, 900.0, -90.0, 1e18] {
        assert_eq!(
            misplaced(4, |index| true_s(index) + if index == 500 { error_s } else { 0.0 }),
            0
        );
    }
}

#[test]
fn exact_stamps_show_each_loss_at_any_rate() {
    for hz in [8, 51, 1000] {
        let is_kept = |index: &usize| *index < 150 * usize::from(hz) || index % 70 != 3;
        let all = 0..160 * usize::from(hz);
        let stamped =
            all.clone().filter(is_kept).map(|index| (index as f64 / f64::from(hz), index));
        assert!(series(hz, stamped).into_iter().eq(all.map(|index| Some(index).filter(is_kept))));
    }
}

#[test]
fn drift_is_followed() {
    for ratio in [0.999, 1.001, 1.05] {
        let slots = slots(32, (0..32 * 1800).map(|index| (ratio * index as f64 / 32.0, index)));
        let followed_s = (ratio - 1.0) * (1800.0 - 2.0 * SMOOTHING_S);
        assert!((slots.last().unwrap().drift_s - followed_s).abs() < 0.01);
        assert!(slots.iter().all(|slot| slot.missing == 0));
    }
}

#[test]
fn a_restart_leaves_a_gap_as_long_as_its_silence() {
    for restart_s in [0.0, 1e9] {
        let (mut timeline, mut slots) = (Timeline::new(Rate::whole(4)), Vec::new());
        for index in (0..48).chain(88..200) {
            let arrived_s = f64::from(index) / 4.0;
            let stamp_s = if index < 48 { arrived_s } else { restart_s + arrived_s - 22.0 };
            timeline.push(
                Arrival { stamp_s, arrived_s, mark: Some(index.into()), sample: () },
                &mut slots,
            );
        }
        assert!(
            slots.iter().map(|slot| slot.missing).eq((0..160).map(|at| 40 * usize::from(at == 48)))
        );
    }
}
