"""Keyboard and mouse features.

From raw logs to a row of features for each. No package has these features. The peer is a few
vectorised lines of pandas, which leave out auto-repeat, lost releases, marked periods and pressure.
"""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import frisson
from bench.harness.case import OUT, Case, Runner, Scenario, both, call
from bench.inputs import SEED
from bench.project import DATA, run_frisson

PAUSE_S, IDLE_S = 2, 0.1

Features = Callable[[pd.DataFrame], object]


def keyboard(log: pd.DataFrame) -> object:
    keys = log[log.event.isin(["down", "up"])]
    now = keys.assign(up=keys.groupby("key").time_s.shift(-1))[keys.event == "down"]
    then = now.shift()
    letter = now.key.where(now.key.str.startswith("Key"))
    pair = (letter.shift() + letter).where(now.time_s - then.time_s <= PAUSE_S)
    between = {"kdd": now.time_s - then.time_s, "kud": now.time_s - then.up}
    pairs = pd.DataFrame(between).assign(dd=now.up - then.time_s)
    return (now.up - now.time_s).groupby(letter).mean(), pairs.groupby(pair).mean()


def mouse(log: pd.DataFrame) -> object:
    seconds, across, down = np.diff(log[["time_s", "x", "y"]].dropna().to_numpy(), axis=0).T
    turns = np.diff(np.unwrap(np.arctan2(down, across)))
    return seconds[seconds <= IDLE_S].sum(), np.hypot(across, down).sum(), np.abs(turns).sum()


def by_pandas(logs: list[Path], *devices: Features) -> dict[str, Runner]:
    def measure() -> object:
        return [features(log) for log in map(pd.read_csv, logs) for features in devices]

    return {"pandas": call(measure)}


def extracting(folder: Path) -> dict[str, Runner]:
    python = call(partial(frisson.desk.features, folder))
    return both(["desk", "features", folder, "--out", OUT], python)


def real(_: Path) -> Iterator[Case]:
    for title, folder, pattern, device in [
        ("40 real people's typing", DATA / "typing", "T*.csv", keyboard),
        ("53 real people's mouse use", DATA / "mouse-stress", "P*.csv", mouse),
    ]:
        peers = by_pandas(list(folder.glob(pattern)), device)
        yield Case("`features`", title, extracting(folder), peers)


def simulated(scratch: Path) -> Iterator[Case]:
    whole, timing = scratch / "whole", scratch / "timing"
    run_frisson("desk", "simulate", "--writing", 600, "--seed", SEED, "--out", whole)
    shutil.copytree(whole, timing, ignore=shutil.ignore_patterns("*.*.csv", ".*"))
    logs = [timing / name for name in pd.read_csv(timing / "recordings.csv").recording]
    title = f"{len(logs)} simulated blocks of 10 min"
    yield Case("`features`", title, extracting(timing), by_pandas(logs, keyboard, mouse))
    yield Case("`features`, with pressure", title, extracting(whole))


SCENARIOS: list[Scenario] = [real, simulated]
