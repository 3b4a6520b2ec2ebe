"""Readers.

Both sides load the same channels in physical units, and must get the same samples. frisson also
finds out the format and checks units and timestamps, while each peer is told the layout. Files not
called real were written for the run. `frisson info` loads every channel.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import frisson
from bench.harness.case import Case, Scenario, call, command
from bench.inputs import binary, e4, tables
from bench.markdown import duration
from bench.peers import readers as peers
from bench.project import DATA

HOUR = f"{binary.CHANNELS} channels, 1 h at {binary.RATE_HZ} Hz"
MINUTE_OF_ACQ = "biopac/bioread/physio/physio-5.0.1.acq"

REAL = [
    ("E4 zip, 46 min", "e4/berkerol/1556618502_A010C3.zip", peers.E4),
    ("E4 folder, 4 h", "e4/exam-stress/S2_Midterm2", peers.E4),
    ("EmbracePlus, 8 h", "embraceplus/velarde/night", peers.EMBRACEPLUS),
    ("EDF, 29 s", "edf/biosignalsplux/eda_slow_signal.edf", peers.EDF),
    (".acq, 1 min", MINUTE_OF_ACQ, peers.ACQ),
    ("OpenSignals, 28 s", "opensignals/biosignalsplux/eda_slow_signal.txt", peers.opensignals(2)),
]
# Readers of text can use several cores, on either side.
TEXT: list[tuple[str, Callable[[Path], Path], peers.Readers]] = [
    ("CSV", tables.write_csv, peers.delimited(1)),
    ("CSV, decimal commas", tables.write_decimal_commas, peers.delimited(1, ";", decimal=",")),
    ("CSV, clock times", tables.write_clock_times, peers.delimited(1, dated=True)),
    ("TSV, gzipped", tables.write_gzipped, peers.delimited(1, "\t")),
    ("Parquet", tables.write_parquet, peers.PARQUET),
    ("Shimmer", tables.write_shimmer, peers.SHIMMER),
    ("iMotions", tables.write_imotions, peers.IMOTIONS),
    ("OpenSignals", tables.write_opensignals, peers.opensignals(2)),
    ("EmotiBit, raw", tables.write_emotibit, peers.EMOTIBIT),
]
BINARY: list[tuple[str, Callable[[Path], Path], peers.Readers]] = [
    ("xlsx", tables.write_xlsx, peers.XLSX),
    ("WFDB", tables.write_wfdb, peers.WFDB),
    (f"BrainVision, {HOUR}", binary.write_brainvision, peers.BRAINVISION),
    (f"EDF, {HOUR}", partial(binary.write_edf, 2), peers.EDF),
    (f"BDF, {HOUR}", partial(binary.write_edf, 3), peers.BDF),
    (f"XDF, {HOUR}", binary.write_xdf, peers.XDF),
    (".acq, 1 h at 2 kHz", partial(binary.write_acq, "physio-5.0.1.acq"), peers.ACQ),
    (".acq, compressed", partial(binary.write_acq, "physio-5.0.1-c.acq"), peers.ACQ),
    ("Unisens, 24 h", binary.write_unisens, peers.UNISENS),
]


def conductance(recording: frisson.Recording) -> peers.Samples:
    return next(channel.values for channel in recording.channels if channel.kind == "eda")


def same_samples(own: peers.Samples, theirs: peers.Samples) -> None:
    np.testing.assert_allclose(own, theirs, rtol=1e-9)


def reading(title: str, path: Path, readers: peers.Readers, cores: int = 1, note: str = "") -> Case:
    read = call(partial(frisson.read, path, all_channels=False), conductance)
    theirs = {name: call(partial(reader, path), np.asarray) for name, reader in readers.items()}
    own = {"Python": lambda: read()._replace(note=note)}
    return Case("`read`", title, own, theirs, cores, same_samples)


def plain_read(folder: Path) -> int:
    buffer, size = bytearray(128 << 10), 0
    for path in folder.iterdir():
        with path.open("rb", buffering=0) as file:
            while count := file.readinto(buffer):
                size += count
    return size


def real_files(_: Path) -> Iterator[Case]:
    for title, path, readers in REAL:
        yield reading(f"Real {title}", DATA / "devices" / path, readers)
    yield Case(
        "`info`", "Real .acq, 1 min", {"command": command("info", DATA / "devices" / MINUTE_OF_ACQ)}
    )
    yield Case("`info`", "A folder of real E4 exports", {"command": command("info", e4.E4)})


def large_file(
    title: str, write: Callable[[Path], Path], readers: peers.Readers, cores: int, scratch: Path
) -> Iterator[Case]:
    path = write(scratch)
    plain = call(partial(plain_read, scratch), answer=int)()
    title = f"{title}, {math.ceil(plain.answer / 1e6)} MB"
    yield reading(title, path, readers, note=f"the bytes alone {duration(plain.seconds)}")
    if cores > 1:
        yield reading(title, path, readers, cores)
    if write in (tables.write_csv, binary.write_brainvision):
        yield Case("`info`", title, {"command": command("info", path)})


SCENARIOS: list[Scenario] = [
    real_files,
    *(partial(large_file, *each, 2) for each in TEXT),
    *(partial(large_file, *each, 1) for each in BINARY),
]
