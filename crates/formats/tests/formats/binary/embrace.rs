use std::io::Write;

use flate2::{Compression, write::DeflateEncoder};
use frisson_formats::{ReadOptions, discover, read};

use super::*;

const START_US: i64 = 1_709_633_700_000_000;
/// Empatica's schema in short, with a field of a later version among those that are read.
const SCHEMA: &str = r#"{"type": "record", "name": "empatica.format.avro.Session", "fields": [
  {"name": "timezone", "type": "int"},
  {"name": "enrollment", "type": {"type": "record", "name": "Enrollment", "fields": [
    {"name": "participantID", "type": "string"}]}},
  {"name": "rawData", "type": {"type": "record", "name": "RawData", "fields": [
    {"name": "later", "type": ["null", {"type": "map", "values": "long"}]},
    {"name": "eda", "type": {"type": "record", "name": "Eda", "fields": [
      {"name": "timestampStart", "type": "long"}, {"name": "samplingFrequency", "type": "float"},
      {"name": "values", "type": {"type": "array", "items": "float"}}]}},
    {"name": "accelerometer", "type": {"type": "record", "name": "Inertial", "fields": [
      {"name": "timestampStart", "type": "long"}, {"name": "samplingFrequency", "type": "float"},
      {"name": "imuParams", "type": {"type": "record", "name": "ImuParams", "fields": [
        {"name": "physicalMin", "type": "int"}, {"name": "physicalMax", "type": "int"},
        {"name": "digitalMin", "type": "int"}, {"name": "digitalMax", "type": "int"}]}},
      {"name": "x", "type": {"type": "array", "items": "int"}},
      {"name": "y", "type": {"type": "array", "items": "int"}},
      {"name": "z", "type": {"type": "array", "items": "int"}}]}},
    {"name": "tags", "type": {"type": "record", "name": "Tags", "fields": [
      {"name": "tagsTimeMicros", "type": {"type": "array", "items": "long"}}]}}]}}]}"#;

fn long(value: i64) -> Vec<u8> {
    let (mut zigzag, mut bytes) = (((value << 1) ^ (value >> 63)) as u64, Vec::new());
    while zigzag >= 0x80 {
        bytes.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    [bytes, vec![zigzag as u8]].concat()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&long(bytes.len() as i64), bytes].concat()
}

fn array(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let items = Vec::from_iter(items);
    [long(items.len() as i64), items.concat(), long(0)].concat()
}

fn container(schema: &str, record: &[u8], is_packed: bool) -> Vec<u8> {
    let codec = if is_packed { "deflate" } else { "null" };
    let entries = [["avro.schema", schema], ["avro.codec", codec]];
    let metadata = array(entries.map(|entry| entry.map(|text| sized(text.as_bytes())).concat()));
    let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(record).unwrap();
    let block = if is_packed { packed.finish().unwrap() } else { record.to_vec() };
    [b"Obj\x01".to_vec(), metadata, vec![7; 16], long(1), sized(&block), vec![7; 16]].concat()
}

/// Conductance that tells the time.
fn level(time_s: f64) -> f64 {
    1.0 + time_s / 1000.0
}

fn record(participant: &str, start_s: f64, hz: f32, samples: u32) -> Vec<u8> {
    let at = |time_s: f64| long(START_US + (time_s * 1e6) as i64);
    let value = |index| level(start_s + f64::from(index) / f64::from(hz)) as f32;
    let eda = array((0..samples).map(|index| value(index).to_le_bytes().into()));
    let ranges = [-16, 16, -32768, 32768].map(long).concat();
    let axes = [0, -1024, 2048].map(|counts| array([long(counts), long(counts)])).concat();
    [
        [long(-21_600), sized(participant.as_bytes()), long(0)].concat(),
        [at(start_s), hz.to_le_bytes().into(), eda].concat(),
        [at(start_s - 0.25), 64_f32.to_le_bytes().into(), ranges, axes].concat(),
        array([at(start_s + 0.5)]),
    ]
    .concat()
}

/// Chunks are each a start, a rate and a number of samples.
fn chunks(chunks: &[(f64, f32, u32)]) -> Files {
    let chunk = |(index, &(start_s, hz, samples)): (usize, _)| {
        let name = format!("1-1-P1_{}.avro", 1_709_633_700 + index);
        (name, container(SCHEMA, &record("P1", start_s, hz, samples), true))
    };
    Files(chunks.iter().enumerate().map(chunk).collect())
}

fn read_folder(files: &Files) -> Recording {
    read(files.write().path(), &ReadOptions::default()).unwrap()
}

fn levels(indices: std::ops::Range<u32>) -> impl Iterator<Item = f64> {
    indices.map(|index| level(f64::from(index) / 4.0))
}

pub(super) fn specimens() -> Vec<Files> {
    let unpacked = Files::one("chunk", container(SCHEMA, &record("P1", 0.0, 4.0, 8), false));
    vec![chunks(&[(0.0, 4.0, 8)]), unpacked]
}

#[test]
fn a_chunk_gives_its_sensors_its_tags_and_the_local_time() {
    for files in specimens() {
        let recording = files.read();
        assert_values(signal(&recording, "eda"), levels(0..8));
        assert_values(signal(&recording, "accelerometer_y"), [-0.5, -0.5]);
        assert_eq!(signal(&recording, "accelerometer_y").offset_s, -0.25);
        assert_eq!(start(&recording), "2024-03-05T04:15:00-06:00");
        assert_eq!(timed_events(&recording), [(0.5, 0.0, "")]);
    }
}

#[test]
fn a_folder_is_one_recording_with_its_gaps_and_without_its_repeats() {
    let files =
        chunks(&[(10.0, 4.0, 8), (0.0, 4.0, 8), (2.0, 4.0, 8), (2.0, 4.0, 8), (11.0, 4.0, 8)]);
    let recording = read_folder(&files);
    assert_values(signal(&recording, "eda"), levels(0..16).chain(gap(24)).chain(levels(40..52)));
    assert_eq!(recording.events.len(), 4);
    assert_noted(&recording, "a gap of 6.00 s");
    assert_noted(&recording, "3.00 s twice");

    let found = discover(&[files.write().path().to_owned()], &ReadOptions::default()).unwrap();
    assert_eq!(found.sources.len(), 1);
}

#[test]
fn chunks_at_different_rates_stay_on_time_and_leave_no_gap() {
    let recording = read_folder(&chunks(&[(0.0, 4.004, 7207), (1799.95, 3.996, 7193)]));
    let eda = signal(&recording, "eda");
    for (index, value) in eda.values().iter().enumerate() {
        let late_s = (value - level(eda.rate.seconds(index))) * 1000.0;
        assert!(late_s.abs() < 0.25, "sample {index} is {late_s} s out");
    }
}

#[test]
fn a_damaged_chunk_is_a_gap_and_is_named() {
    let recording = read_folder(&chunks(&[(0.0, 4.0, 8), (2.0, 4.0, 8), (4.0, 4.0, 8)]).cut(1, 30));
    assert_values(signal(&recording, "eda"), levels(0..8).chain(gap(8)).chain(levels(16..24)));
    assert_noted(&recording, "`1-1-P1_1709633701.avro` is damaged");
}

#[test]
fn two_people_are_never_one_recording() {
    let other = container(SCHEMA, &record("P2", 2.0, 4.0, 8), true);
    let folder = chunks(&[(0.0, 4.0, 8)]).and("1-1-P2_1709633702.avro", other.clone()).write();
    assert_eq!(discover(&[folder.path().to_owned()], &everything()).unwrap().sources.len(), 2);

    let folder = chunks(&[(0.0, 4.0, 8)]).and("1-1-P1_1709633702.avro", other).write();
    assert!(read(folder.path(), &everything()).unwrap_err().message().contains("`P2`"));
}

#[test]
fn a_count_of_values_that_take_no_bytes_is_refused() {
    let schema = SCHEMA.replace(
        r#"["null", {"type": "map", "values": "long"}]"#,
        r#"{"type": "array", "items": "null"}"#,
    );
    let record = [long(0), sized(b"P1"), long(999_999_999)].concat();
    assert!(
        Files::one("chunk", container(&schema, &record, true)).refusal().contains("empty type")
    );
}
