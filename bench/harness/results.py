"""Turns scenarios into rows of results. Whatever fails becomes a row too."""

import math
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness.case import Case, Run, Runner, Scenario
from bench.harness.measure import measure
from bench.markdown import duration

HEADER = ["Job", "Input", "Through", "Cores", "Time", "Memory"]
HEADER += ["Peer", "Its time", "Its memory", "Ratio", "Notes"]


@dataclass
class Row:
    """One of frisson's interfaces on one case, beside the fastest peer."""

    job: str
    input: str = ""
    interface: str = ""
    cores: int | None = None
    own: Run | None = None
    peer: tuple[str, Run] | None = None
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def ratio(self) -> float | None:
        return self.peer[1].seconds / self.own.seconds if self.own and self.peer else None

    def cells(self) -> list[object]:
        name, peer = self.peer or ("" if self.errors else "none", None)
        notes = [*(f"**failed**: {error}" for error in self.errors), *filter(None, self.notes)]
        case = [self.job, self.input, self.interface, self.cores or ""]
        return [*case, *_cost(self.own), name, *_cost(peer), _times(self.ratio), "; ".join(notes)]


def _times(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:.{(ratio < 10) + (ratio < 1)}f}×"


def _cost(run: Run | None) -> list[str]:
    if run is None:
        return ["", ""]
    if run.peak_mb is None or math.isnan(run.peak_mb):
        return [duration(run.seconds), ""]
    return [duration(run.seconds), f"{run.peak_mb:.0f} MB" if run.peak_mb >= 1 else "<1 MB"]


def reported(error: Exception) -> str:
    """Prints an error whole to standard error, and returns as much of it as fits a cell."""
    traceback.print_exception(error)
    return " ".join(str(error).replace("|", " ").split())[:160] or type(error).__name__


def rows_of(scenario: Scenario) -> Iterator[Row]:
    # A peer that several cases share is measured for the first of them.
    measured: dict[Runner, Run] = {}
    with TemporaryDirectory() as folder:
        try:
            for case in scenario(Path(folder)):
                yield from _rows_of_case(case, measured)
        except Exception as error:
            yield Row("Preparing an input", errors=[reported(error)])


def _rows_of_case(case: Case, measured: dict[Runner, Run]) -> Iterator[Row]:
    peers, errors = [], []
    for name, runner in case.peers.items():
        try:
            measured[runner] = measured.get(runner) or measure(runner, case)
            peers.append((name, measured[runner]))
        except Exception as error:
            errors.append(f"{name}: {reported(error)}")
    peers.sort(key=lambda peer: peer[1].seconds)

    for interface, runner in case.own.items():
        row = Row(case.job, case.input, interface, case.cores, errors=errors.copy())
        row.peer = next(iter(peers), None)
        try:
            row.own = measure(runner, case)
            row.notes += [row.own.note, *(peer.note for _, peer in peers)]
            if case.check and row.own.answer is not None:
                row.notes += [case.check(row.own.answer, peer.answer) or "" for _, peer in peers]
            row.own = row.own._replace(answer=None)
        except Exception as error:
            row.errors.append(reported(error))
        row.notes += [f"{name} {duration(peer.seconds)}" for name, peer in peers[1:]]
        yield row
