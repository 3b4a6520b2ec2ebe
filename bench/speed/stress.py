"""Stress models.

The paper's search over every subset of features with 5-NN, beside the same loop in scikit-learn.
frisson's time includes reading the blocks and fitting the projections; scikit-learn is given them
ready. The note has the best accuracy of each. The nested default, with its 100 permutations, has no
peer. The larger simulated study is of the paper's size.
"""

import json
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.covariance import ledoit_wolf
from sklearn.neighbors import KNeighborsClassifier

import frisson
from bench.harness.case import OUT, Case, Runner, Scenario, both, call
from bench.inputs import SEED
from bench.project import DATA, run_frisson

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

GROUPS = ["kdu", "kdd", "kud", "dd", "mp", "pp", "std", "pd", "aucd", "ptd"]


def group_columns(table: pd.DataFrame, group: str) -> pd.DataFrame:
    return table.filter(regex=f"^{group}_[a-z]{{1,2}}_")


def write_blocks(table: pd.DataFrame, folder: Path) -> Path:
    """The features in the recorder's format, so that parsing raw logs stays out of the timing."""
    folder.mkdir()
    groups = {group: group_columns(table, group) for group in GROUPS}
    names = [f"{row:03}.blocks.jsonl" for row in table.index]
    counts = ["start_s", "end_s", "paused_s", "keyboard_gap_s", "mouse_gap_s", "keystrokes"]
    for row, block in enumerate(table[counts].to_dict("records")):
        features = {}
        for group, columns in groups.items():
            means = columns.iloc[row].dropna().rename(lambda name: name.split("_")[1])
            features[group] = {"overall": means.mean(), "by_letters": means.to_dict()}
        block |= {"mouse_events": 0, "detail": "full", "features": features}
        saved = {"version": 1, "time": "", "settings": {}, "links": {}, "block": block}
        (folder / names[row]).write_text(json.dumps(saved) + "\n")
    manifest = table[["participant", "condition"]].assign(recording=names)
    manifest.to_csv(folder / "recordings.csv", index=False)
    return folder / "recordings.csv"


def project(values: Floats, stressed: Flags, train: Flags) -> Floats:
    covariance, _ = ledoit_wolf(values[train])
    apart = values[train & stressed].mean(axis=0) - values[train & ~stressed].mean(axis=0)
    scores: Floats = values @ np.linalg.solve(covariance, apart)
    return scores / float(scores[train].std())


def by_scikit_learn(table: pd.DataFrame) -> Runner:
    stressed = (table.condition == "stress").to_numpy()
    groups = [group_columns(table, group).fillna(0).to_numpy() for group in GROUPS]
    folds = []
    for person in table.participant.unique():
        train = (table.participant != person).to_numpy()
        folds.append((train, np.column_stack([project(each, stressed, train) for each in groups])))

    def accuracy(subset: tuple[int, ...]) -> float:
        hits = 0
        for train, axes in folds:
            model = KNeighborsClassifier(5).fit(axes[train][:, subset], stressed[train])
            hits += (model.predict(axes[~train][:, subset]) == stressed[~train]).sum()
        return hits / len(table)

    places = range(len(GROUPS))
    subsets = [subset for size in places for subset in combinations(places, size + 1)]
    return call(lambda: max(map(accuracy, subsets)), float)


def accuracies(own: float, theirs: float) -> str:
    return f"{own:.4f} and {theirs:.4f}"


def nested(title: str, manifest: Path, model: Path) -> Iterator[Case]:
    python = call(partial(frisson.stress.evaluate, manifest))
    own = both(["stress", "evaluate", manifest, "--out", OUT], python)
    yield Case("`evaluate`", title, own, cores=2)

    python = call(partial(frisson.stress.train, manifest, permutations=0))
    own = both(["stress", "train", manifest, "--permutations", 0, "--out", model], python)
    yield Case("`train`, no permutations", title, own, once=True)

    python = call(lambda: frisson.stress.Model.load(model).predict(manifest))
    own = both(["stress", "predict", manifest, "--model", model, "--out", OUT], python)
    yield Case("`predict`", title, own)


def real(scratch: Path) -> Iterator[Case]:
    manifest = DATA / "mouse-stress" / "recordings.csv"
    yield from nested("53 real people's mouse use", manifest, scratch / "model.json")


def every_subset(people: int, blocks: int, scratch: Path) -> Iterator[Case]:
    logs = scratch / "logs"
    run_frisson("desk", "simulate", "--participants", people, "--seed", SEED, "--out", logs)
    run_frisson("desk", "features", logs, "--out", scratch)
    table = pd.read_csv(scratch / "features.csv").head(blocks)
    manifest = write_blocks(table, scratch / "blocks")
    title = f"{blocks} simulated blocks of {people} people"

    search = partial(frisson.stress.evaluate, manifest, recipe="paper", permutations=0)
    own = both(
        ["stress", "evaluate", manifest, "--recipe=paper", "--permutations=0", "--out", OUT],
        call(search, lambda found: found.scores.accuracy[0]),
    )
    peers = {"scikit-learn": by_scikit_learn(table)}
    yield Case("All 1,023 subsets", title, own, peers, check=accuracies)


def paper_sized(scratch: Path) -> Iterator[Case]:
    yield from every_subset(24, 188, scratch)
    manifest = scratch / "blocks" / "recordings.csv"
    yield from nested("188 simulated blocks of 24 people", manifest, scratch / "model.json")


SCENARIOS: list[Scenario] = [real, partial(every_subset, 4, 32), paper_sized]
