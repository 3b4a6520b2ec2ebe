"""Event-locked analysis.

From the files to each trial's scores and the ANOVA, for skin conductance and corrugator EMG. Both
sides must get the same F. frisson also finds artifacts, and the command writes a report.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import frisson
from bench.harness.case import OUT, Case, Scenario, both, call
from bench.inputs import trials
from bench.peers.events import Person, read_faces, read_ratings, scores_and_anova


def interaction(analysis: frisson.events.Analysis) -> float:
    return float(analysis.anova.query("channel != 'eda' and effect == 'class:time'").f.iloc[0])


def analysing(study: trials.Study, read: Callable[[Path], Iterator[Person]]) -> Case:
    python = call(partial(frisson.events.analyze, study.folder, **study.keywords), interaction)
    own = both(["events", study.folder, *study.flags, "--out", OUT], python)
    peer = call(lambda: scores_and_anova(read(study.folder)), float)
    same_f = partial(np.testing.assert_allclose, rtol=1e-3)
    return Case("Scores and ANOVA", study.title, own, {"NeuroKit2, pingouin": peer}, check=same_f)


def real(_: Path) -> Iterator[Case]:
    yield analysing(trials.FACES, read_faces)


def simulated(scratch: Path) -> Iterator[Case]:
    yield analysing(trials.simulated(scratch), read_ratings)


SCENARIOS: list[Scenario] = [real, simulated]
