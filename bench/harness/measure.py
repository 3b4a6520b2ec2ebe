"""Measures each side of a case in a process of its own, on Linux.

That keeps one side's memory out of another's figure, and a crash or a hang from ending the rest.
"""

import ctypes
import gc
import multiprocessing
import os
import re
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from bench.harness.case import Case, Run, Runner

T = TypeVar("T")

# A job is repeated for this long, and the quickest run counts: it is the one least disturbed.
REPEAT_S = 0.4
# A first run pays for cold caches, so anything quicker than this gets a second.
SINGLE_S = 1.5
TIMEOUT_S = 180


def memory_mb(field: str, process: int | str = "self") -> float:
    """One of the sizes that Linux keeps for a process, such as its peak, `VmHWM`."""
    (kilobytes,) = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(kilobytes) / 1024


def measure(runner: Runner, case: Case) -> Run:
    """The quickest run's time and note, with the first run's memory and answer."""

    def confined() -> Run:
        # Libraries size their thread pools by this, and none can use more.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-case.cores :])
        return _repeated(runner, case.once)

    # Memory that is free but still held here would be used by the child without being counted.
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return apart(confined)


def apart(work: Callable[[], T]) -> T:
    """Works in a child process. Scenarios call frisson so, as its allocator cannot be trimmed."""
    forking = multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe(duplex=False)
    child = forking.Process(target=_send_outcome, args=(work, sender))
    child.start()
    sender.close()
    try:
        if not receiver.poll(TIMEOUT_S):
            raise TimeoutError(f"no result in {TIMEOUT_S} s")
        outcome: T | RuntimeError = receiver.recv()
    except EOFError:
        outcome = RuntimeError("the process died")
    finally:
        assert child.pid is not None
        os.killpg(child.pid, signal.SIGKILL)
        child.join()
    if isinstance(outcome, RuntimeError):
        raise outcome
    return outcome


def _send_outcome(work: Callable[[], object], sender: Connection) -> None:
    # In a group of its own, the child can be stopped along with whatever it starts.
    os.setpgrp()
    gc.freeze()
    try:
        sender.send(work())
    except Exception as error:
        sender.send(RuntimeError(f"{type(error).__name__}: {error}"))


def _repeated(runner: Runner, once: bool) -> Run:
    start, before_mb = time.perf_counter(), memory_mb("RssAnon")
    first = quickest = _in_empty_folder(runner)
    added_mb = memory_mb("VmHWM") - memory_mb("RssFile") - before_mb
    again = not once and first.seconds < SINGLE_S
    while again:
        quickest = min(quickest, _in_empty_folder(runner), key=lambda run: run.seconds)
        again = time.perf_counter() - start < REPEAT_S
    peak_mb = added_mb if first.peak_mb is None else first.peak_mb
    return quickest._replace(peak_mb=peak_mb, answer=first.answer)


def _in_empty_folder(runner: Runner) -> Run:
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        return runner()
