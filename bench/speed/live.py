"""Live analysis.

Each time is for the whole input, fed as fast as it is taken; Python pushes a second's samples at a
time. No package judges a stream of conductance, so the peer is what its users do instead:
`eda_process` on the last five minutes, every 30 s. That finds no artifacts.
"""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import neurokit2
import numpy as np

import frisson
from bench.harness.case import Case, Run, Scenario, both, call, command, program
from bench.inputs import SEED, e4
from bench.project import FRISSON, RELEASE, run_frisson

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
        return run._replace(note="; ".join(f"{what} is {result}" for what, result in rows))

    yield Case("`eda`, under load", "Simulated streams at 4 Hz", {"Rust": load}, once=True)


def typing(scratch: Path) -> Iterator[Case]:
    def simulate(name: str, *flags: object) -> Path:
        run_frisson("desk", "simulate", "--seed", SEED, *flags, "--out", scratch / name)
        return scratch / name

    def estimates(log: Path) -> Run:
        run = call(lambda: list(frisson.live.stress(model, log, speed="max")))()
        return run._replace(peak_mb=math.nan, note="it runs the command")

    model, manifest = scratch / "model.json", simulate("study", "--days=1") / "recordings.csv"
    flags = ["--device=keyboard", "--permutations=0", "--out", model]
    run_frisson("stress", "train", manifest, *flags)
    for minutes in (5, 60):
        folder = simulate(f"{minutes}", "--participants=1", "--days=1", "--writing", minutes * 60)
        log = next(folder.glob("*_stress.csv"))
        replay = ["live", "stress", log, "--model", model, "--speed", "max"]
        own = both(replay, partial(estimates, log))
        yield Case("`stress`", f"{minutes} min of simulated typing, with pressure", own)


SCENARIOS: list[Scenario] = [
    partial(streaming, e4.EXERCISE),
    partial(streaming, e4.EXAM),
    many_streams,
    typing,
]
