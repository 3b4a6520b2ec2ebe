"""Other packages' ways of loading the channels that frisson analyses. Each gives the EDA in µS."""

import os
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bioread
import edfio
import fastavro
import mne
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyxdf
import wfdb
from numpy.typing import NDArray

from bench.inputs.tables import OPENSIGNALS_US_PER_COUNT

Samples = NDArray[np.floating[Any]]
Readers = dict[str, Callable[[Path], Samples]]

E4_FILES = ["EDA.csv", "ACC.csv", "TEMP.csv"]


def by_pandas(read: Callable[..., Any], source: object, **options: object) -> Any:
    cores = len(os.sched_getaffinity(0))
    pd.set_option("mode.max_threads", cores)
    pa.set_cpu_count(cores)
    return read(source, **options)


def delimited(
    column: int,
    separator: str = ",",
    *,
    header_rows: int = 1,
    used: list[int] | None = None,
    decimal: str = ".",
    dated: bool = False,
    scale: float | None = None,
) -> Readers:
    """For text whose EDA is at `column` among the `used` ones. If `dated`, the first has times."""

    def scaled(values: Samples) -> Samples:
        return values if scale is None else values * scale

    def pandas(path: Path) -> Samples:
        layout = {"sep": separator, "skiprows": header_rows, "usecols": used, "decimal": decimal}
        dates = {"parse_dates": [0], "date_format": "ISO8601"} if dated else {}
        table = by_pandas(pd.read_csv, path, header=None, **layout, **dates)
        return scaled(table.iloc[:, column].to_numpy())

    def polars(path: Path) -> Samples:
        table = pl.read_csv(
            path,
            has_header=False,
            separator=separator,
            skip_lines=header_rows,
            columns=used,
            decimal_comma=decimal == ",",
            schema_overrides=[pl.Datetime, pl.Float64] if dated else None,
        )
        return scaled(table.to_series(column).to_numpy())

    return {"pandas": pandas, "Polars": polars}


def e4_by_pandas(path: Path) -> Samples:
    folder = zipfile.Path(path) if path.suffix == ".zip" else path
    files = (folder / name for name in E4_FILES)
    # Only from a path does pandas read on several cores.
    sources = (file if isinstance(file, Path) else file.open("rb") for file in files)
    eda, _, _ = (by_pandas(pd.read_csv, each, header=None, skiprows=2) for each in sources)
    return np.asarray(eda[0])


def e4_by_polars(path: Path) -> Samples:
    folder = zipfile.Path(path) if path.suffix == ".zip" else path
    contents = ((folder / name).read_bytes() for name in E4_FILES)
    eda, _, _ = (pl.read_csv(each, has_header=False, skip_lines=2) for each in contents)
    return np.asarray(eda.to_series())


def emotibit_by_pandas(path: Path) -> Samples:
    packets = by_pandas(pd.read_csv, path, header=None)
    return np.asarray(packets[6][packets[3] == "EA"])


def emotibit_by_polars(path: Path) -> Samples:
    packets = pl.read_csv(path, has_header=False)
    return np.asarray(packets.to_series(6).filter(packets.to_series(3) == "EA"))


def by_mne(to_microsiemens: float, path: Path) -> Samples:
    raw = mne.io.read_raw(path, verbose="error")
    return np.asarray(raw.get_data(picks=["EDA"], verbose="error")[0] * to_microsiemens)


def by_fastavro(folder: Path) -> Samples:
    pieces = []
    for path in sorted(folder.glob("*.avro")):
        with path.open("rb") as file:
            sessions: Any = fastavro.reader(file)
            pieces += [session["rawData"]["eda"]["values"] for session in sessions]
    return np.concatenate(pieces)


def unisens_by_numpy(folder: Path) -> Samples:
    _, eda = (np.fromfile(folder / f"{name}.bin", "<i2") * 0.002 for name in ["acc", "eda"])
    return np.asarray(eda)


E4: Readers = {"pandas": e4_by_pandas, "Polars": e4_by_polars}
SHIMMER = delimited(1, separator="\t", header_rows=3, used=[0, 1])
IMOTIONS = delimited(2, header_rows=4, used=[1, 2, 3])
EMOTIBIT: Readers = {"pandas": emotibit_by_pandas, "Polars": emotibit_by_polars}
PARQUET: Readers = {
    "pandas": lambda path: by_pandas(pd.read_parquet, path).eda_uS.to_numpy(),
    "Polars": lambda path: pl.read_parquet(path)["eda_uS"].to_numpy(),
}
XLSX: Readers = {
    "pandas, calamine": lambda path: pd.read_excel(path, engine="calamine").eda_uS.to_numpy()
}
WFDB: Readers = {"wfdb": lambda path: wfdb.read_record(path, layout="uniform").signals.values[:, 0]}
BRAINVISION: Readers = {"MNE": partial(by_mne, 1e6)}
EDF: Readers = {
    "MNE": partial(by_mne, 1),
    "edfio": lambda path: edfio.read_edf(path).get_signal("EDA").data,
}
BDF: Readers = {"MNE": partial(by_mne, 1)}
XDF: Readers = {"pyxdf": lambda path: pyxdf.load_xdf(path)[0][0]["time_series"][:, -1] * 1.0}
ACQ: Readers = {
    "bioread": lambda path: bioread.read_file(str(path), channel_indexes=[3]).channels[3].data
}
EMBRACEPLUS: Readers = {"fastavro": by_fastavro}
UNISENS: Readers = {"NumPy": unisens_by_numpy}


def opensignals(column: int) -> Readers:
    scale = OPENSIGNALS_US_PER_COUNT
    return delimited(1, separator="\t", header_rows=3, used=[0, column], scale=scale)
