"""Running a study.

The stress study's requests and its export, once scripted participants have done all four days, with
ten minutes' typing in each block. A request that saves returns once that is on disk. No other
program has these requests or reads this store.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import frisson
from bench.harness.case import OUT, Case, Scenario, both, call
from bench.harness.server import serving
from bench.inputs.sessions import Participant

WRITING_S = 600


def finish(participant: Participant) -> None:
    while participant.kind != "finished":
        if participant.kind == "writing":
            participant.type_for(WRITING_S)
        participant.go_on()


def running(people: int, scratch: Path) -> Iterator[Case]:
    store, title = scratch / "study.sqlite", f"{people} participants"
    with serving("study", "stress", "--store", store) as server:
        for number in range(people):
            finish(Participant(server, f"P{number}"))
        writer = Participant(server, "writer1")
        writer.go_to("writing")
        for _ in range(WRITING_S // 10):
            writer.type_for(10)
        jobs: dict[str, Callable[[], object]] = {
            "Resume after 10 min of writing": writer.look,
            "Save a second of typing": partial(writer.type_for, 1),
            "The experimenter's overview": partial(server.request, "overview"),
        }
        for job, work in jobs.items():
            yield Case(job, title, server.timing(work), cores=2)

    python = call(partial(frisson.study.export, store, OUT))
    yield Case("`export`", title, both(["study", "export", "--store", store, "--out", OUT], python))


SCENARIOS: list[Scenario] = [partial(running, 2), partial(running, 24)]
