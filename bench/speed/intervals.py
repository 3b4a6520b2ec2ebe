"""Phases and bins.

Measures for bins of 5 min, of real recordings, beside NeuroKit2's `eda_intervalrelated`. From the
export, frisson also finds artifacts and writes every table.
"""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import neurokit2
import pandas as pd

import frisson
from bench.harness.case import OUT, Case, Scenario, both, call
from bench.inputs import e4

BIN_S = 300


def processed(session: Path) -> pd.DataFrame:
    eda = pd.read_csv(session / "EDA.csv", header=None, skiprows=2)[0]
    signals: pd.DataFrame = neurokit2.eda_process(eda, sampling_rate=e4.RATE_HZ)[0]
    return signals


def by_neurokit(signals: pd.DataFrame) -> object:
    bins = signals.groupby(signals.index // (BIN_S * e4.RATE_HZ))
    epochs = {str(number): rows.assign(Label=str(number)) for number, rows in bins}
    return neurokit2.eda_intervalrelated(epochs, sampling_rate=e4.RATE_HZ)


def binning(session: Path, _: Path) -> Iterator[Case]:
    title = e4.title(session)
    own = both(
        ["eda", session, "--bins", BIN_S, "--no-reports", "--out", OUT],
        call(lambda: frisson.eda.study(session, OUT, bins=BIN_S, reports=False)),
    )
    peer = call(lambda: by_neurokit(processed(session)))
    yield Case("Bins, from the export", title, own, {"NeuroKit2": peer})

    # Only the first run pays for the analysis, and that is never the quickest.
    analysis = cache(lambda: frisson.eda.analyze(session))
    own = {"Python": call(lambda: analysis().intervals(bins=BIN_S))}
    peer = call(partial(by_neurokit, processed(session)))
    yield Case("Bins, from an analysis", title, own, {"NeuroKit2": peer})


SCENARIOS: list[Scenario] = [partial(binning, e4.EXERCISE), partial(binning, e4.LONG_SHIFT)]
