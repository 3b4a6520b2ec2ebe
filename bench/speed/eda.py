"""The main job.

On real Empatica E4 exports with acceleration, frisson reads, hashes, finds artifacts, decomposes
and writes tables and reports, while `cvxeda` only decomposes. The longer inputs are copies of
those. On an array, `analyze` is timed with three DataFrames. It finds artifacts and runs cvxEDA,
and NeuroKit2's `eda_process` does neither.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import neurokit2
import numpy as np
from numpy.typing import NDArray

import frisson
from bench.harness.case import OUT, Case, Run, Runner, Scenario, both, call, command
from bench.harness.measure import apart
from bench.inputs import SEED, e4
from bench.markdown import duration
from bench.speed.decomposition import by_cvxeda
from frisson import _native

JOB = "`eda`, with reports"
PAPER_STUDY_H = 2260


def whole_job(path: Path, out: Path = OUT) -> dict[str, Runner]:
    return both(["eda", path, "--out", out], call(lambda: frisson.eda.study(path, out)))


def one_export(session: Path, _: Path) -> Iterator[Case]:
    peer = call(partial(by_cvxeda, e4.conductance(session)))
    yield Case(JOB, e4.title(session), whole_job(session), {"cvxeda": peer})


def long_export(hours: int, scratch: Path) -> Iterator[Case]:
    path = e4.lengthen(e4.NURSES[0], hours, scratch / "long")
    yield Case(JOB, f"One recording of {hours} h", whole_job(path))


def paper_sized_study(scratch: Path) -> Iterator[Case]:
    study, out = scratch / "study", scratch / "out"
    title = f"{e4.replicate(e4.NURSES, PAPER_STUDY_H, study)} recordings, {PAPER_STUDY_H:,} h"
    keeping_results = whole_job(study) | {"command": command("eda", study, "--out", out)}
    yield Case(JOB, title, keeping_results, cores=2, once=True)
    yield Case("Its rerun", title, whole_job(study, out), cores=2)


def analysing(samples: NDArray[np.float64], rate: int) -> Runner:
    """`analyze` and its tables, with a note of how that time divides."""
    analyze = call(lambda: frisson.eda.analyze(samples, rate=rate, unit="uS"), lambda it: it)

    def run() -> Run:
        alone = analyze()
        binding_s, result = alone.seconds - _native.last_job_s(), alone.answer
        tables = call(lambda: (result.windows, result.quality, result.responses))()
        note = (
            f"{duration(alone.seconds)} without the DataFrames, {duration(binding_s)} of it binding"
        )
        return Run(alone.seconds + tables.seconds, note=note)

    return run


def arrays(_: Path) -> Iterator[Case]:
    def simulated(seconds: int, rate: int) -> tuple[NDArray[np.float64], int]:
        return apart(lambda: frisson.eda.simulate(seconds, rate=rate, seed=SEED).eda), rate

    real = {e4.title(each): (e4.conductance(each), e4.RATE_HZ) for each in [*e4.NURSES, e4.EXAM]}
    for title, (samples, rate) in {
        "Simulated, 1 min at 4 Hz": simulated(60, 4),
        "Simulated, 1 h at 4 Hz": simulated(3600, 4),
        "Simulated, 4 h at 4 Hz": simulated(14_400, 4),
        "Simulated, 10 min at 1 kHz": simulated(600, 1000),
        **real,
    }.items():
        peer = call(partial(neurokit2.eda_process, samples, sampling_rate=rate))
        own = {"Python": analysing(samples, rate)}
        yield Case("`analyze` an array", title, own, {"NeuroKit2": peer})


SCENARIOS: list[Scenario] = [
    *(partial(one_export, session) for session in [e4.EXERCISE, e4.EXAM, *e4.NURSES]),
    partial(long_export, 24),
    partial(long_export, 240),
    paper_sized_study,
    arrays,
]
