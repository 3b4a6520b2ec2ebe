"""The review app.

Requests over loopback, and then the page in headless Chromium, where a time is the median from an
input to the frame that answers it. The week repeats a real E4 session. No other program has these
requests.
"""

import itertools
import json
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from bench.harness.case import Case, Run, Scenario
from bench.harness.server import Server, serving
from bench.inputs import e4
from bench.markdown import duration
from bench.project import FRISSON, ROOT, execute

WEEK = "One recording of 7 days"
WINDOW_S = 5
POLL_S = 0.002


def analysed(server: Server) -> str:
    """Waits for the server's only recording, and gives its place in the API."""
    while True:
        (entry,) = server.get("study")["recordings"]
        if entry["error"]:
            raise RuntimeError(entry["error"])
        if entry["summary"]:
            return f"recordings/{entry['summary']['id']}"
        time.sleep(POLL_S)


def starting(path: Path) -> Run:
    start = time.perf_counter()
    with serving("review", path) as server:
        analysed(server)
        return Run(time.perf_counter() - start, server.peak_mb())


def requests(title: str, path: Path, scratch: Path) -> Iterator[Case]:
    yield Case("Start and analyse", title, {"command": partial(starting, path)}, cores=2)
    with serving("review", path, "--store", scratch / "labels.sqlite") as server:
        recording = analysed(server)
        overview = server.get(recording)
        queue = itertools.cycle(overview["queue"])
        confident = [mark | {"origin": "accepted"} for mark in overview["confident"]]

        def open_recording() -> None:
            for series in server.get(recording)["series"]:
                server.request(f"{recording}/series/{series['name']}")

        def add(marks: list[dict[str, Any]]) -> None:
            edit = {"rater": "benchmark", "remove": [], "add": marks, "overwrite": True}
            server.post(f"{recording}/labels", edit)

        def label_next() -> None:
            start_s = next(queue) * WINDOW_S
            span = {"start_s": start_s, "end_s": start_s + WINDOW_S}
            add([span | {"label": "artifact", "kind": None, "origin": "set"}])

        jobs: dict[str, Callable[[], object]] = {
            "Load the recording and every trace": open_recording,
            "Accept all confident windows": partial(add, confident),
            "Save a label": label_next,
            "List the recordings": partial(server.request, "study"),
            "Export the labels": partial(server.request, "labels"),
            "Retrain": partial(server.request, "model", ""),
        }
        for job, work in jobs.items():
            yield Case(job, title, server.timing(work), cores=2)


def in_browser(path: Path, scratch: Path) -> Iterator[Case]:
    script = ["npm", "--prefix", ROOT / "crates" / "web", "run", "--silent", "bench", "--"]
    done = execute(["env", f"FRISSON={FRISSON}", *script, path, scratch / "browser.sqlite"])
    for action in map(json.loads, done.stdout.splitlines()):
        times_s = sorted(milliseconds / 1e3 for milliseconds in action["latencies_ms"])
        median, high, slowest = (times_s[round(at * (len(times_s) - 1))] for at in (0.5, 0.95, 1))
        notes = [f"95th percentile {duration(high)}", f"slowest {duration(slowest)}"]
        notes = notes if len(times_s) > 1 else []
        notes += [f"processor {duration(action['busy_ms'] / 1e3)}"] if "busy_ms" in action else []
        measured = partial(Run, median, math.nan, note=", ".join(notes))
        yield Case(action["action"], WEEK, {"browser": measured}, cores=2, once=True)


def week(scratch: Path) -> Iterator[Case]:
    path = e4.lengthen(e4.EXAM, 7 * 24, scratch / "week")
    yield from requests(WEEK, path, scratch)
    yield from in_browser(path, scratch)


SCENARIOS: list[Scenario] = [partial(requests, e4.title(e4.EXERCISE), e4.EXERCISE), week]
