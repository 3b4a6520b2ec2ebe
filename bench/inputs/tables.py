"""Large tables and text exports, which repeat the samples of a real E4 session."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import wfdb

from bench.inputs import e4

ROWS = 1_000_000
SHEET_ROWS = 20_000
RATE_HZ = 32
AXES = ["acc_x_g", "acc_y_g", "acc_z_g"]
OPENSIGNALS_US_PER_COUNT = 25 / 2**16


@cache
def samples(rows: int) -> pd.DataFrame:
    acceleration = np.loadtxt(e4.EXAM / "ACC.csv", skiprows=2, delimiter=",") / 64
    eda = np.resize(e4.conductance(e4.EXAM), rows)
    table = pd.DataFrame({"time_s": np.arange(rows) / RATE_HZ, "eda_uS": eda})
    table[AXES] = np.resize(acceleration, (rows, 3))
    return table


def write_csv(folder: Path) -> Path:
    samples(ROWS).to_csv(path := folder / "plain.csv", index=False)
    return path


def write_decimal_commas(folder: Path) -> Path:
    samples(ROWS // 2).to_csv(path := folder / "commas.csv", index=False, sep=";", decimal=",")
    return path


def write_clock_times(folder: Path) -> Path:
    table = samples(ROWS // 2)
    time = pd.Timestamp("2024-03-15 09:00") + pd.to_timedelta(table.time_s, unit="s")
    clocked = pd.DataFrame({"time": time, "eda_uS": table.eda_uS})
    clocked.to_csv(path := folder / "clock.csv", index=False)
    return path


def write_gzipped(folder: Path) -> Path:
    path = folder / "plain.tsv.gz"
    samples(ROWS // 2).to_csv(
        path, index=False, sep="\t", compression={"method": "gzip", "compresslevel": 6}
    )
    return path


def write_parquet(folder: Path) -> Path:
    samples(ROWS).to_parquet(path := folder / "plain.parquet")
    return path


def write_xlsx(folder: Path) -> Path:
    samples(SHEET_ROWS).to_excel(path := folder / "plain.xlsx", index=False)
    return path


def write_wfdb(folder: Path) -> Path:
    signals = samples(ROWS)[["eda_uS", *AXES]].to_numpy()
    units, names = ["uS", "g", "g", "g"], ["EDA", "ax", "ay", "az"]
    wfdb.wrsamp("record", RATE_HZ, units, names, signals, fmt=["16"] * 4, write_dir=str(folder))
    return folder / "record.hea"


def write_below(header: str, table: pd.DataFrame, path: Path, separator: str) -> Path:
    path.write_text(header + table.to_csv(index=False, header=False, sep=separator))
    return path


def write_shimmer(folder: Path) -> Path:
    table = samples(ROWS // 4)
    columns = {"time": 1.7e12 + table.time_s * 1000 + 0.0123, "eda": table.eda_uS / 0.9, "end": ""}
    header = '"sep=\t"\nShimmer_TimestampSync_Unix_CAL\tShimmer_GSR_Skin_Conductance_CAL\t\n'
    return write_below(f"{header}ms\tuS\t\n", pd.DataFrame(columns), folder / "shimmer.csv", "\t")


def write_imotions(folder: Path) -> Path:
    table = samples(ROWS // 4)
    rows = pd.DataFrame(
        {"row": table.index, "time": table.time_s * 1000, "stimulus": "rest", "eda": table.eda_uS}
    )
    rows[list("abcdefgh")] = np.resize(table[["eda_uS", *AXES]], (len(table), 8))
    header = "#Study name,A\n#Respondent Name,B\n#Unit,Millisecond,,MicroSiemens\n"
    header += "Row,Timestamp,SourceStimuliName,GSR Conductance CAL,a,b,c,d,e,f,g,h\n"
    return write_below(header, rows, folder / "imotions.csv", ",")


def write_opensignals(folder: Path) -> Path:
    counts = (samples(ROWS).eda_uS / OPENSIGNALS_US_PER_COUNT).astype(int)
    rows = pd.DataFrame({"sequence": counts.index, "line": 0, "eda": counts})
    device = {
        "device": "biosignalsplux",
        "sampling rate": RATE_HZ,
        "column": ["nSeq", "DI", "CH1"],
        "sensor": ["EDA"],
        "resolution": [16],
        "date": "2024-3-15",
        "time": "9:0:0.0",
    }
    header = f"# OpenSignals Text File Format\n# {json.dumps({'00:07': device})}\n# EndOfHeader\n"
    return write_below(header, rows, folder / "opensignals.txt", "\t")


def write_emotibit(folder: Path) -> Path:
    eda = samples(ROWS // 4).eda_uS
    number = np.arange(len(eda))
    packets = {"time": number // 5 * 1000 // 15, "number": number % 2**16, "length": 1}
    tags = np.resize(["EA", "AX", "AY", "AZ", "PI"], len(eda))
    rows = pd.DataFrame(packets).assign(tag=tags, version=1, reliability=100, value=eda)
    return write_below("", rows, folder / "emotibit.csv", ",")
