"""Fitting classifiers.

Scaling, fitting and predicting over folds of the experts' windows, in the Rust library that every
interface calls. Its memory includes reading the rows as JSON. The accuracy of both sides is
[above](#classifiers).
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness.case import Case, Scenario, call
from bench.inputs import SEED, labelled
from bench.peers.classifiers import BOOSTED_TREES, PAIRS

FEW_GROUPS = 3


def fitting(_: Path) -> Iterator[Case]:
    windows = labelled.read_windows()
    for rows in (labelled.first_groups(windows, FEW_GROUPS), windows):
        problem = labelled.by_group(rows, SEED)
        for pair in PAIRS:
            package = "XGBoost" if pair is BOOSTED_TREES else "scikit-learn"
            own, peer = partial(pair.by_frisson, problem), call(partial(pair.by_peer, problem))
            yield Case(pair.title, problem.title, {"Rust": own}, {package: peer})


SCENARIOS: list[Scenario] = [fitting]
