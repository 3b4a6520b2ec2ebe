"""Live analysis.

Real recordings, fed as fast as they are taken; Python pushes a second's samples at a time. No
package judges a stream, so the peer is what its users do instead: `eda_process` on the last five
minutes, every 30 s. That finds no artifacts.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import neurokit2
import numpy as np

import frisson
from bench.harness.case import Case, Run, Scenario, call, command, program
from bench.inputs import e4
from bench.project import FRISSON, RELEASE

PERIOD, STEP = 300 * e4.RATE_HZ, 30 * e4.RATE_HZ


def streaming(session: Path, _: Path) -> Iterator[Case]:
    eda = e4.conductance(session)
    lines = "".join(f"{sample}\n" for sample in eda.tolist())
    seconds = np.split(eda, range(e4.RATE_HZ, len(eda), e4.RATE_HZ))

    def push() -> None:
        analyzer = frisson.live.Analyzer(rate=e4.RATE_HZ, unit="uS")
        for samples in seconds:
            analyzer.push(samples)

    def by_neurokit() -> None:
        for end in range(PERIOD, len(eda), STEP):
            neurokit2.eda_process(eda[end - PERIOD : end], sampling_rate=e4.RATE_HZ)

    flags = ["--rate", e4.RATE_HZ, "--unit", "uS"]
    own = {"command": partial(program, FRISSON, "live", "eda", *flags, stdin=lines)}
    peers = {"NeuroKit2": call(by_neurokit)}
    yield Case("`eda`, conductance alone", e4.title(session), own | {"Python": call(push)}, peers)
    replay = command("live", "eda", session, "--speed", "max")
    yield Case("`eda`, replaying every sensor", e4.title(session), {"command": replay}, peers)


def many_streams(_: Path) -> Iterator[Case]:
    def load() -> Run:
        run = program(RELEASE / "examples" / "live_load")
        rows = (line.strip("| ").split(" | ") for line in run.answer.splitlines()[2:])
        return run._replace(note="; ".join(f"{what}, {result}" for what, result in rows))

    yield Case("`eda`, under load", "Simulated streams at 4 Hz", {"Rust": load}, once=True)


SCENARIOS: list[Scenario] = [
    partial(streaming, e4.EXERCISE),
    partial(streaming, e4.EXAM),
    many_streams,
]
