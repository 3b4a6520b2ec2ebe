"""cvxEDA.

`frisson.eda.decompose` on real recordings. The `paper` recipe solves the same problem as `cvxeda`,
which can use only one core; the note has the largest difference between their phasic parts.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cvxeda
import numpy as np
from numpy.typing import NDArray

import frisson
from bench.harness.case import Case, Scenario, call
from bench.inputs import e4

Floats = NDArray[np.float64]

TOLERANCE_SD = 1e-3


def by_cvxeda(eda: Floats) -> Floats:
    """The phasic part, in standard deviations."""
    scores = (eda - eda.mean()) / eda.std()
    phasic, *_ = cvxeda.cvxEDA(scores, 1 / e4.RATE_HZ, options={"show_progress": False})
    return np.asarray(phasic)


def difference(own: Floats, theirs: Floats) -> str:
    np.testing.assert_allclose(own, theirs, rtol=0, atol=TOLERANCE_SD)
    return f"within {np.abs(own - theirs).max():.0e} SD"


def decomposing(session: Path, minutes: int, _: Path) -> Iterator[Case]:
    eda = e4.conductance(session)[: minutes * 60 * e4.RATE_HZ]
    title = f"{session.name}, " + (f"{minutes} min" if minutes < 60 else f"{minutes // 60} h")
    decompose = partial(frisson.eda.decompose, eda, rate=e4.RATE_HZ)
    peers = {"cvxeda": call(partial(by_cvxeda, eda), answer=np.asarray)}
    paper = call(partial(decompose, recipe="paper"), lambda parts: parts.phasic / eda.std())
    for recipe, runner in [("paper", paper), ("default", call(decompose))]:
        for cores in (1, 2):
            yield Case(f"`{recipe}` recipe", title, {"Python": runner}, peers, cores, difference)


SCENARIOS: list[Scenario] = [
    partial(decomposing, e4.EXERCISE, 5),
    *(partial(decomposing, session, 60) for session in [*e4.NURSES, e4.EXAM]),
    partial(decomposing, e4.LONG_SHIFT, 12 * 60),
]
