use frisson_formats::ReadOptions;

use super::*;

const NOTE_BYTES: usize = 60;

/// A label, a unit, a physical range for the digital range ±1000, and samples in each record.
type Track = (&'static str, &'static str, [i32; 2], Vec<Vec<i32>>);

/// A file with one-second records. `kind` is the reserved field, and each record has its `notes`.
fn file(sample_bytes: usize, kind: &str, tracks: &[Track], notes: &[&str]) -> Files {
    let annotations: Track =
        ("EDF Annotations", "", [-1, 1], vec![vec![0; NOTE_BYTES / sample_bytes]]);
    let all: Vec<&Track> =
        tracks.iter().chain((!notes.is_empty()).then_some(&annotations)).collect();
    let mut header = format!(
        "{:8}{:80}{:80}05.03.2410.15.00{:<8}{kind:44}{:<8}{:<8}{:<4}",
        if sample_bytes == 2 { "0" } else { "\u{ff}BIOSEMI" },
        "X X X X",
        "Startdate 05-MAR-2024 X X X",
        256 * (all.len() + 1),
        tracks[0].3.len(),
        1,
        all.len()
    );
    let fields = |(label, unit, [low, high], records): &Track| {
        let ranges = [*low, *high, -1000, 1000].map(|bound| format!("{bound:8}"));
        let [a, b, c, d] = ranges;
        let blank = |width| " ".repeat(width);
        let samples = format!("{:<8}", records[0].len());
        [
            format!("{label:16}"),
            blank(80),
            format!("{unit:8}"),
            a,
            b,
            c,
            d,
            blank(80),
            samples,
            blank(32),
        ]
    };
    (0..10).for_each(|field| header.extend(all.iter().map(|track| fields(track)[field].clone())));

    let mut bytes: Vec<u8> = header.chars().map(|c| c as u8).collect();
    for record in 0..tracks[0].3.len() {
        let samples = tracks.iter().flat_map(|track| &track.3[record]);
        samples.for_each(|sample| bytes.extend(&sample.to_le_bytes()[..sample_bytes]));
        if let Some(note) = notes.get(record) {
            bytes.extend(note.bytes().chain([0; NOTE_BYTES]).take(NOTE_BYTES));
        }
    }
    Files::one("p1.rec", bytes)
}

fn tracks() -> Vec<Track> {
    vec![
        ("EEG Cz", "uV", [100, -100], vec![vec![-10, 10, 20], vec![30, 40, 50]]),
        ("Palm", "µS", [0, 20], vec![vec![-500, -490], vec![-480, -470]]),
        ("Finger", "°C", [20, 40], vec![vec![200], vec![300]]),
    ]
}

fn discontinuous(second_record: &str) -> Files {
    let first = "+0.5\x14\x14\0+1\x152.5\x14tone\x14Übung\x14";
    file(2, "EDF+D", &tracks(), &[first, &format!("{second_record}\x14\x14late\x14")])
}

fn with_status(codes: [i32; 8]) -> Files {
    let records = codes.chunks(4).map(<[i32]>::to_vec).collect();
    let mut tracks = tracks();
    tracks.push(("Status", "Boolean", [-1000, 1000], records));
    file(3, "24BIT", &tracks, &[])
}

pub(super) fn specimens() -> Vec<Files> {
    vec![file(2, "", &tracks(), &[]), discontinuous("+3.5"), with_status([0, 1, 1, 0, 2, 3, 0, 0])]
}

#[test]
fn each_signal_has_its_own_rate_and_scale() {
    for (sample_bytes, format) in [(2, "edf"), (3, "bdf")] {
        let files = file(sample_bytes, "", &tracks(), &[]);
        let recording = files.read_all();
        assert_eq!((&*recording.format, &*start(&recording)), (format, "2024-03-05T10:15:00"));
        assert_values(signal(&recording, "EEG Cz"), [1.0, -1.0, -2.0, -3.0, -4.0, -5.0]);
        assert_values(signal(&recording, "Palm"), [5.0, 5.1, 5.2, 5.3]);
        assert_values(signal(&recording, "Finger"), [32.0, 33.0]);
        assert_eq!(signal(&recording, "Palm").rate.hz(), 2.0);
        assert_eq!(names(&files.read()), ["Palm", "Finger"]);
    }
}

#[test]
fn a_discontinuous_file_has_gaps_and_starts_with_its_first_record() {
    let recording = discontinuous("+3.5").read();
    assert_values(
        signal(&recording, "Palm"),
        [5.0, 5.1].into_iter().chain(gap(4)).chain([5.2, 5.3]),
    );
    assert_values(signal(&recording, "Finger"), [32.0, f64::NAN, f64::NAN, 33.0]);
    assert_eq!(start(&recording), "2024-03-05T10:15:00.5");
    assert_eq!(
        timed_events(&recording),
        [(0.5, 2.5, "tone"), (0.5, 2.5, "Übung"), (3.0, 0.0, "late")]
    );
    assert_noted(&recording, "a gap of 2.00 s");
}

#[test]
fn records_at_impossible_times_are_refused() {
    assert!(discontinuous("+0").refusal().contains("back in time"));
    assert!(discontinuous("+999999999").refusal().contains("spread"));
}

#[test]
fn status_codes_are_events_whatever_the_other_bits_do() {
    for other_bits in [0, 0x1c_0000, 0x9c_ff00] {
        let recording = with_status([0, 1, 1, 0, 2, 3, 0, 0].map(|code| code | other_bits)).read();
        assert_eq!(
            timed_events(&recording),
            [(0.25, 0.5, "Status/1"), (1.0, 0.25, "Status/2"), (1.25, 0.25, "Status/3")]
        );
    }
}

#[test]
fn the_size_of_the_file_outranks_its_count_of_records() {
    for count in ["-1      ", "1       ", "99999999"] {
        let mut files = file(2, "", &tracks(), &[]);
        files.0[0].1[236..244].copy_from_slice(count.as_bytes());
        assert_values(signal(&files.read(), "Palm"), [5.0, 5.1, 5.2, 5.3]);
    }
    let recording = file(2, "", &tracks(), &[]).cut(0, 1).read();
    assert_values(signal(&recording, "Palm"), [5.0, 5.1]);
    assert_noted(&recording, "cut short");
}

#[test]
fn a_gzipped_file_is_the_same() {
    let plain = discontinuous("+3.5").read_all();
    let unpacked = Files::one("p1.edf.gz", gzipped(&discontinuous("+3.5").0[0].1)).read_all();
    assert_eq!(format!("{unpacked:?}"), format!("{plain:?}"));
}

#[test]
fn channels_that_share_a_name_can_be_told_apart() {
    let track = |sample| ("AUX", "V", [0, 20], vec![vec![sample]]);
    let options = ReadOptions { channel: Some("AUX #2".into()), ..ReadOptions::default() };
    let recording = file(2, "", &[track(0), track(100)], &[]).read_with(&options).unwrap();
    assert_eq!(names(&recording), ["AUX #2"]);
    assert_values(signal(&recording, "AUX #2"), [11.0]);
}

#[test]
fn conductance_with_no_range_is_refused() {
    let refusal = file(2, "", &[("EDA", "uS", [5, 5], vec![vec![1]])], &[]).refusal();
    assert!(refusal.contains("`EDA` has no physical or digital range"), "{refusal}");
}

#[test]
fn a_long_gap_in_many_channels_is_refused_before_it_is_filled() {
    let tracks = vec![("EDA", "uS", [0, 20], vec![vec![1], vec![2]]); 500];
    let refusal = file(2, "EDF+D", &tracks, &["+0\x14\x14", "+9000000\x14\x14"]).refusal();
    assert!(refusal.contains("spread"), "{refusal}");
}
