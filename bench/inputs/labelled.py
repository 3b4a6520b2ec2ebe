"""The windows that three experts labelled (Zhang, Haghdan and Xu, 2017), ready for a classifier."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.project import DATA, run_frisson

MANIFEST = DATA / "labelled" / "recordings.csv"
LABELS = DATA / "labelled" / "labels.csv"


@dataclass(frozen=True)
class Problem:
    """Rows to classify, and each fold's training rows and held-out rows."""

    features: NDArray[np.float64]
    labels: NDArray[np.bool_]
    folds: list[tuple[NDArray[np.intp], NDArray[np.intp]]]

    @property
    def title(self) -> str:
        return f"{len(self.labels):,} windows, {len(self.folds)} folds"

    @property
    def held_out_labels(self) -> NDArray[np.bool_]:
        return np.concatenate([self.labels[test] for _, test in self.folds])


def read_windows() -> pd.DataFrame:
    """The paper's 37 features, the majority label and the group of each window that has no gap."""
    with TemporaryDirectory() as out:
        run_frisson("eda", MANIFEST, "--features", "--no-reports", "--out", out)
        windows = pd.concat(
            pd.read_csv(Path(out, row["folder"], "features.csv")).assign(
                recording=row["recording"], group=row["group"]
            )
            for row in pd.read_csv(Path(out, "summary.csv")).to_dict("records")
        )
    votes = pd.read_csv(LABELS, dtype={"start_s": float, "end_s": float})
    span = ["recording", "start_s", "end_s"]
    shares = votes.assign(artifact=votes["label"] == "artifact").groupby(span)["artifact"].mean()
    return windows.merge(shares > 0.5, on=span).drop(columns=span).dropna()


def by_group(windows: pd.DataFrame, seed: int) -> Problem:
    """Holds out each group in turn, and trains on as many clean windows as artifacts."""
    labels = windows["artifact"].to_numpy()
    random = np.random.default_rng(seed)
    folds = []
    for group in windows["group"].unique():
        held_out = (windows["group"] == group).to_numpy()
        artifacts, clean = np.flatnonzero(~held_out & labels), np.flatnonzero(~held_out & ~labels)
        clean = random.choice(clean, len(artifacts), replace=False)
        folds.append((np.union1d(artifacts, clean), np.flatnonzero(held_out)))
    return Problem(windows.drop(columns=["artifact", "group"]).to_numpy(), labels, folds)


def first_groups(table: pd.DataFrame, count: int) -> pd.DataFrame:
    return table[table["group"].isin(table["group"].unique()[:count])]
