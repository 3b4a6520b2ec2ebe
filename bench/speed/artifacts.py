"""Training detectors.

From the experts' recordings and labels to a model or its scores. No package does that. For the
paper's recipe, the peer is its two costly steps alone, decomposing and fitting, with the files read
and the features computed beforehand.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

import frisson
from bench.harness.case import OUT, Case, Runner, Scenario, both, call
from bench.harness.measure import apart
from bench.inputs import SEED, labelled
from bench.inputs.labelled import LABELS, MANIFEST, Problem
from bench.peers.classifiers import BOOSTED_TREES
from bench.speed.decomposition import by_cvxeda

Recipe = Literal["default", "paper"]


def training(labels: Path, recipe: Recipe) -> dict[str, Runner]:
    flags = ["--labels", labels, "--recipe", recipe, "--out", "model.json"]
    train = partial(frisson.artifacts.train, MANIFEST, labels, recipe=recipe)
    return both(["artifacts", "train", MANIFEST, *flags], call(train))


def evaluating(labels: Path, recipe: Recipe) -> dict[str, Runner]:
    flags = ["--labels", labels, "--recipe", recipe, "--by", "group", "--out", OUT]
    evaluate = partial(frisson.artifacts.evaluate, MANIFEST, labels, recipe=recipe, by="group")
    return both(["artifacts", "evaluate", MANIFEST, *flags], call(evaluate))


def by_peers(recordings: pd.DataFrame, problem: Problem) -> dict[str, Runner]:
    def at_4_hz(name: str) -> pd.Series:
        return frisson.eda.analyze(MANIFEST.parent / name, unit="uS").signal.eda_uS.dropna()

    signals = apart(lambda: [at_4_hz(name) for name in recordings.recording])

    def decompose_and_fit() -> None:
        for eda in signals:
            by_cvxeda(np.asarray(eda))
        BOOSTED_TREES.by_peer(problem)

    return {"cvxeda, XGBoost": call(decompose_and_fit)}


def learning(groups: int, scratch: Path) -> Iterator[Case]:
    recordings = labelled.first_groups(pd.read_csv(MANIFEST), groups)
    votes, labels = pd.read_csv(LABELS), scratch / "labels.csv"
    votes[votes.recording.isin(recordings.recording)].to_csv(labels, index=False)
    problem = labelled.by_group(labelled.first_groups(labelled.read_windows(), groups), SEED)
    one_fit = replace(problem, folds=problem.folds[:1])

    title = f"{len(problem.labels):,} windows"
    yield Case("`train`", title, training(labels, "default"))
    yield Case("`train`, `paper`", title, training(labels, "paper"), by_peers(recordings, one_fit))
    yield Case("`evaluate`", problem.title, evaluating(labels, "default"), cores=2)
    peers = by_peers(recordings, problem)
    yield Case("`evaluate`, `paper`", problem.title, evaluating(labels, "paper"), peers)
    agreement = call(partial(frisson.artifacts.agreement, labels))
    yield Case(
        "`agreement`", title, both(["artifacts", "agreement", "--labels", labels], agreement)
    )


def impact(_: Path) -> Iterator[Case]:
    python = call(partial(frisson.artifacts.impact, MANIFEST))
    own = both(["artifacts", "impact", MANIFEST, "--out", OUT], python)
    yield Case("`impact`", "All the labelled recordings", own)


SCENARIOS: list[Scenario] = [partial(learning, 3), partial(learning, 21), impact]
