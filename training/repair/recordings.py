"""The real recordings that training draws on, at 4 Hz."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import signal

Floats = NDArray[np.float64]

RATE_HZ = 4
PIECE = 512
"""The samples in one training example."""
FOLDS = 2
HANDS_S = 500
"""After this, some still hands lose their electrodes."""


@dataclass(frozen=True)
class Recordings:
    """Conductance in µS."""

    hands: list[tuple[Floats, Floats]]
    """One person's still hand and moving hand."""
    fingers: list[Floats]
    """People who sit still and watch videos."""
    wrists: list[Floats]
    """Nurses at work."""


def people(data: Path) -> tuple[list[str], list[str]]:
    """The names of the people with two hands recorded, and of the nurses."""
    hands = {path.name.split("_")[0] for path in (data / "two-hands").glob("*_still.csv")}
    nurses = {path.name.split("_")[0] for path in (data / "wrist/shifts").glob("*.parquet")}
    return sorted(hands), sorted(nurses)


def held_out(data: Path, fold: int | None) -> set[str]:
    """The people whom a fold keeps out of training."""
    return set() if fold is None else {name for some in people(data) for name in some[fold::FOLDS]}


def load(data: Path, fold: int | None) -> Recordings:
    unseen = held_out(data, fold)
    hands, nurses = ([name for name in some if name not in unseen] for some in people(data))
    shifts = [sorted((data / "wrist/shifts").glob(f"{name}_*.parquet")) for name in nurses]
    faces = sorted((data / "faces").glob("sub-*/beh/*_physio.tsv.gz"))
    return Recordings(
        [(_hand(data, name, "still"), _hand(data, name, "moving")) for name in hands],
        [_slowed(pd.read_csv(path, sep="\t", header=None)[0], 100) for path in faces],
        [pd.read_parquet(path).eda_uS.to_numpy(float) for paths in shifts for path in paths],
    )


def _hand(data: Path, name: str, side: str) -> Floats:
    values = pd.read_csv(data / f"two-hands/{name}_{side}.csv").eda_uS
    return _slowed(values, 32)[: HANDS_S * RATE_HZ]


def _slowed(values: "pd.Series[float]", rate_hz: int) -> Floats:
    centred = values.to_numpy() - values.mean()
    return np.asarray(
        signal.resample_poly(centred, RATE_HZ, rate_hz, padtype="line") + values.mean()
    )
