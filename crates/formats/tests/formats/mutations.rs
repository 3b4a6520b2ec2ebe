//! No damage to a file makes a reader panic, or fail without naming the file.

use frisson_formats::{choose_eda, discover, events::read_events, labels::read_labels, read};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::{
    devices::{
        AFFECTIVA, BIOPAC, E4_EDA, EMOTIBIT, IMOTIONS, OPENSIGNALS, SHIMMER, WFDB_ANNOTATIONS,
        WFDB_HEADER, wfdb_signals,
    },
    sheets::{EVENTS, LABELS, MANIFEST},
    support::{Folder, everything, gzipped, zipped},
    tables::parquet,
};

const TABLE: &str = "date,time,GSR (µS),marker\n15/03/2024,10:00:00.0,1.5,\n15/03/2024,10:00:00.5,\"2\",go\n15/03/2024,10:00:01.0,2,\n";
const PIECES: &[&str] = &[
    "",
    "\n",
    "\r",
    ",",
    ";",
    "\t",
    "\"",
    " ",
    "-",
    ".",
    ":",
    "0",
    "#",
    "é",
    "1e308",
    "NaN",
    "18446744073709551615",
];

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let texts = [
        TABLE,
        AFFECTIVA,
        BIOPAC,
        EMOTIBIT,
        IMOTIONS,
        OPENSIGNALS,
        SHIMMER,
        EVENTS,
        LABELS,
        MANIFEST,
    ];
    let mut samples: Vec<_> =
        texts.iter().map(|text| ("a.csv", text.as_bytes().to_vec())).collect();
    samples.extend([
        ("EDA.csv", E4_EDA.into()),
        ("a.zip", zipped(&[("EDA.csv", E4_EDA.as_bytes())])),
        ("a.csv.gz", gzipped(TABLE.as_bytes())),
        ("a.parquet", parquet()),
        ("r.hea", WFDB_HEADER.into()),
        ("r.dat", wfdb_signals()),
        ("r.atr", WFDB_ANNOTATIONS.into()),
    ]);
    samples
}

fn replacement() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        prop::sample::select(PIECES).prop_map(Vec::from),
        any::<u8>().prop_map(|byte| vec![byte])
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: ProptestConfig::default().cases.max(2000),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn damaged_files_are_read_or_refused(
        (name, mut bytes) in prop::sample::select(samples()),
        edits in prop::collection::vec((any::<Index>(), replacement()), 0..4),
        cut in prop::option::weighted(0.3, any::<Index>()),
    ) {
        for (place, replacement) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..=at, replacement);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        let folder = Folder::new();
        let mut path = folder.write(name, bytes);
        if name.starts_with("r.") {
            let intact = [("r.hea", WFDB_HEADER.into()), ("r.dat", wfdb_signals())];
            intact.iter().filter(|(other, _)| *other != name).for_each(|(other, bytes)| drop(folder.write(other, bytes)));
            path.set_extension("hea");
        }

        let options = everything();
        let errors = [
            read(&path, &options).and_then(|recording| choose_eda(&path, &recording, &options).map(drop)).err(),
            discover(&[path.clone(), folder.path().to_owned()], &options).err(),
            read_labels(&path, &options).err(),
            read_events(&path, &options).err(),
        ];
        for error in errors.into_iter().flatten() {
            prop_assert!(error.to_string().contains(folder.path().to_str().unwrap()), "{error}");
        }
    }
}
