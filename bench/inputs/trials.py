"""The two studies of events on which `events` and `relevance` are timed."""

from pathlib import Path
from typing import Any, NamedTuple

from bench.inputs import SEED, ratings
from bench.project import DATA


class Study(NamedTuple):
    """A folder, and what tells its two classes apart: as flags, and as Python's keywords."""

    title: str
    folder: Path
    flags: list[str]
    keywords: dict[str, Any]


FACES = Study(
    "37 real people at 100 Hz",
    DATA / "faces",
    ["--classes", "angry,happy"],
    {"classes": ["angry", "happy"]},
)


def simulated(folder: Path) -> Study:
    ratings.write_study(folder, SEED)
    return Study(ratings.TITLE, folder, ["--rating", "trial_type"], {"rating": "trial_type"})
