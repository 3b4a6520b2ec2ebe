"""Relevance models.

From the files to held-out predictions. Beside scikit-learn, both sides fit one SVM for each person
on all 50 features; frisson also finds artifacts, ranks the features and runs a permutation test. No
Python package has BEMKL, so its peer is the published updates in NumPy, stopped as soon as they are
within 0.001 of frisson's probabilities.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import frisson
from bench.harness.case import OUT, Case, Run, Runner, Scenario, both, call
from bench.harness.measure import apart
from bench.inputs import SEED, trials
from bench.peers.bemkl import kernel, published_updates
from bench.peers.events import Person, held_out_svm, read_faces, read_ratings

MOST_ROUNDS = 5000
TOLERANCE = 1e-3


def evaluating(study: trials.Study, **options: Any) -> dict[str, Runner]:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    python = call(partial(frisson.relevance.evaluate, study.folder, **study.keywords, **options))
    return both(["relevance", "evaluate", study.folder, *study.flags, *flags, "--out", OUT], python)


def modelling(
    study: trials.Study, read: Callable[[Path], Iterator[Person]], model: Path
) -> Iterator[Case]:
    own = evaluating(study, classifier="svm", feature_set="m3", repeats=1)
    peer = call(lambda: held_out_svm(read(study.folder)))
    yield Case("`evaluate` an SVM", study.title, own, {"scikit-learn": peer})

    python = call(partial(frisson.relevance.train, study.folder, **study.keywords))
    own = both(["relevance", "train", study.folder, *study.flags, "--out", model], python)
    yield Case("`train`", study.title, own, cores=2, once=True)

    python = call(lambda: frisson.relevance.Model.load(model).predict(study.folder))
    flags = ["--model", model, "--out", "predictions.csv"]
    yield Case(
        "`predict`", study.title, both(["relevance", "predict", study.folder, *flags], python)
    )


def real(scratch: Path) -> Iterator[Case]:
    yield Case("`evaluate`", trials.FACES.title, evaluating(trials.FACES), cores=2)
    yield from modelling(trials.FACES, read_faces, scratch / "model.json")


def simulated(scratch: Path) -> Iterator[Case]:
    (scratch / "study").mkdir()
    study = trials.simulated(scratch / "study")
    own = {"command": evaluating(study, recipe="paper")["command"]}
    yield Case("`evaluate`, `paper`", study.title, own, cores=2)
    yield from modelling(study, read_ratings, scratch / "model.json")


def bemkl(rows: int, _: Path) -> Iterator[Case]:
    random = np.random.default_rng(SEED)
    signs = np.resize([1.0, -1.0], rows)
    views = [random.normal(shift * signs[:, None], 1, (rows, 10)) for shift in (0.15, 0.1)]
    fit = partial(frisson.relevance.bemkl, views, signs, views)
    probabilities = apart(fit)

    def converge() -> str:
        rounds = published_updates(np.array([kernel(view) for view in views]), signs)
        for count, theirs in enumerate(islice(rounds, MOST_ROUNDS), 1):
            if (gap := abs(theirs - probabilities).max()) < TOLERANCE:
                return f"{count} rounds"
        return f"still {gap:.3f} apart after {MOST_ROUNDS} rounds"

    def by_numpy() -> Run:
        run = call(converge, str)()
        return run._replace(note=run.answer)

    yield Case("BEMKL", f"{rows} simulated rows", {"Python": call(fit)}, {"NumPy": by_numpy})


SCENARIOS: list[Scenario] = [real, simulated, partial(bemkl, 100), partial(bemkl, 600)]
