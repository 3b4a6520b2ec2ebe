"""A job on an input, and the ways in which frisson and its peers do it."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bench.project import FRISSON, execute

T = TypeVar("T")

# The folder for results. Every run starts in an empty working folder.
OUT = Path("out")


class Run(NamedTuple):
    """One go at a job.

    Attributes:
        seconds: The time that it took.
        peak_mb: The peak memory of the other program that did it, if any; NaN if unknown.
        answer: What `Case.check` compares.
        note: Anything else that is worth printing.
    """

    seconds: float
    peak_mb: float | None = None
    answer: Any = None
    note: str = ""


Runner = Callable[[], Run]


@dataclass(frozen=True)
class Case:
    """A job on an input.

    Attributes:
        job: What is done.
        input: What it is done to.
        own: frisson's ways of doing it, by interface.
        peers: Other packages' ways, by name. The fastest is the one to beat.
        cores: How many cores each may use.
        check: Takes frisson's answer and a peer's. It raises if they differ, and may give a note.
        once: Whether a second run would be a different job.
    """

    job: str
    input: str
    own: Mapping[str, Runner]
    peers: Mapping[str, Runner] = field(default_factory=dict)
    cores: int = 1
    check: Callable[[Any, Any], str | None] | None = None
    once: bool = False


# Prepares an input in an empty folder, and yields its cases. Each is measured before the next is
# asked for, so a scenario can keep a server running or use what an earlier case wrote.
Scenario = Callable[[Path], Iterator[Case]]


def call(work: Callable[[], T], answer: Callable[[T], object] = lambda _: None) -> Runner:
    """Times a Python call. Its answer is taken from the result after the clock has stopped."""

    def run() -> Run:
        start = time.perf_counter()
        result = work()
        return Run(time.perf_counter() - start, answer=answer(result))

    return run


def program(*line: object, stdin: str = "") -> Run:
    """Times a program from its start to its exit. The answer is what it printed."""
    start = time.perf_counter()
    # A direct child would report the peak memory of this process as its own.
    done = execute(["time", "--format=%M", *line], stdin)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout)


def command(*arguments: object) -> Runner:
    """Times the release build of `frisson`."""
    return lambda: program(FRISSON, *arguments)._replace(answer=None)


def both(arguments: list[object], python: Runner) -> dict[str, Runner]:
    """A job's two usual interfaces."""
    return {"command": command(*arguments), "Python": python}
