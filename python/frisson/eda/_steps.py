"""The steps of `analyze`, each alone."""

import os
from dataclasses import dataclass

import numpy as np
import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import Floats, check_keywords
from frisson.eda._analysis import analyze
from frisson.eda._options import Data, Options, Recipe, input_of, method_of
from frisson.recording import Reading, Recording, reading_of


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Skin conductance in parts, at its own rate and in its own unit. NaN stays a gap.

    Attributes:
        tonic: The slow level.
        phasic: The responses on top of it.
        driver: The sparse sudomotor drive behind the responses.
        rate: Samples a second, in Hz.
    """

    tonic: Floats
    phasic: Floats
    driver: Floats
    rate: float

    def to_frame(self) -> pd.DataFrame:
        """The parts as columns, beside `time_s` from the first sample."""
        parts = {"tonic": self.tonic, "phasic": self.phasic, "driver": self.driver}
        return pd.DataFrame({"time_s": np.arange(len(self.tonic)) / self.rate, **parts})

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=10, index=False)


def decompose(
    data: Data, *, recipe: Recipe = "default", **reading: Unpack[Reading]
) -> Decomposition:
    """Split skin conductance into tonic and phasic parts with cvxEDA.

    It looks for no artifacts: put NaN over them, or use `analyze(...).signal`, which repairs
    them.

    Args:
        data: As for `analyze`. Samples with no `unit=` are taken as they are; anything else is
            converted to µS.
        recipe: `default` expects µS, and depends on nothing more than two minutes ahead.
            `paper` is cvxEDA as published, on the z-scored signal, scaled back.
        **reading: See `frisson.read`.
    """
    check_keywords(reading, Reading)
    has_unit = isinstance(data, str | os.PathLike | Recording) or bool(reading.get("unit"))
    parts = _native.decompose(input_of(data, reading), reading_of(reading), recipe, has_unit)
    return Decomposition(*parts)


def artifacts(data: Data, **options: Unpack[Options]) -> pd.DataFrame:
    """The verdict on every 5 s: `analyze(...).windows`, with no decomposition."""
    return _step("windows", data, options)


def features(data: Data, **options: Unpack[Options]) -> pd.DataFrame:
    """The 37 features of Gashi et al. (2020) for every 5 s: `analyze(...).features`."""
    return _step("features", data, options)


def responses(data: Data, **options: Unpack[Options]) -> pd.DataFrame:
    """The responses in measured time, in seconds and µS: `analyze(...).responses`."""
    return analyze(data, **options).responses


def quality(data: Data, **options: Unpack[Options]) -> pd.DataFrame:
    """The quality index, from 0 to 100, and measures of each period: `analyze(...).quality`."""
    return analyze(data, **options).quality


def _step(table: str, data: Data, options: Options) -> pd.DataFrame:
    check_keywords(options, Options)
    with method_of(options) as method:
        return _native.step(table, input_of(data, options), reading_of(options), method)
