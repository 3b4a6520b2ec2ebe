"""Keystroke, mouse and pressure features, from people who have agreed to be measured."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import PathLike, Paths, check_keywords, listed, progress_bar, to_json
from frisson._command import lines_of
from frisson._results import main_table

__all__ = ["Measuring", "features", "record", "simulate"]


class Measuring(TypedDict, total=False):
    """How logs become blocks of features. Lengths are in seconds.

    Attributes:
        block: The length of a block. By default a raw log is one block.
        sensor: The keyboard sensor that gives typing pressure (`bottom-left`).
        pause: Letters further apart are no pair (2).
        response: A pressure response ends at the next key, or after this long (0.5).
        idle: The mouse is idle when it has not moved for longer than this (0.1).
        decimal: How to read a number such as 1,234, where the file does not settle it.
    """

    block: float | None
    sensor: Literal["top-left", "top-right", "bottom-left", "bottom-right", "sum"]
    pause: float
    response: float
    idle: float
    decimal: Literal["point", "comma"] | None


def features(
    paths: Paths,
    *,
    private: bool = False,
    progress: bool | None = None,
    **measuring: Unpack[Measuring],
) -> pd.DataFrame:
    """The ten keyboard groups and ten mouse features, a row for each block.

    A recording that cannot be read is left out with a `FrissonWarning`.

    Args:
        paths: Desk logs, files of recorded blocks, folders or manifests.
        private: Withhold rare letters and pairs, as the recorder does.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
        measuring: See `Measuring`.
    """
    check_keywords(measuring, Measuring)
    cutting, reading = to_json(**_cutting(measuring)), to_json(decimal=measuring.get("decimal"))
    with progress_bar(progress) as show:
        found = _native.desk_features(listed(paths), cutting, private, reading, show)
    return main_table(found)


def record(
    out: PathLike,
    *,
    pressure: Iterable[str] | str = (),
    name: str | None = None,
    block: float | None = None,
    duration: int | None = None,
    raw: bool = False,
) -> None:
    """Run `frisson desk record` in this terminal until it is stopped.

    It shows that it is recording and can be paused, so it needs a terminal and does not start
    in a notebook.

    Args:
        out: The folder for the recording.
        pressure: The serial ports of a pressure keyboard and mouse.
        name: What the files' names start with; by default the date and time.
        block: The length of a block, in seconds; by default 600.
        duration: Stop after this many seconds.
        raw: Also store every event, and so everything that is typed, passwords included.
    """
    flags = {"out": Path(out), "name": name, "block": block, "duration": duration, "raw": raw}
    for line in lines_of(["desk", "record"], flags | {"pressure": pressure}):
        print(line, end="")


def simulate(
    out: PathLike,
    *,
    participants: int = 24,
    days: int = 4,
    writing: float = 180,
    effect: float = 0.3,
    seed: int = 0,
    progress: bool | None = None,
) -> Path:
    """Write a simulated study as raw logs, and return the path of its manifest.

    Args:
        out: The folder for the logs.
        participants: How many people take part.
        days: On how many days each does a neutral and a stressed block.
        writing: The seconds of writing in each block. Half a minute with the mouse follows.
        effect: The share by which stress raises force; 0 for no effect.
        seed: The same seed gives the same study.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
    """
    plan = to_json(
        participants=participants, days=days, writing_s=writing, effect=effect, seed=seed
    )
    with progress_bar(progress) as show:
        return _native.desk_simulate(out, plan, show)


def _given(options: Mapping[str, Any], *names: str) -> Any:
    return json.loads(to_json(**{name: options.get(name) for name in names}))


def _cutting(options: Mapping[str, Any]) -> dict[str, Any]:
    lengths = {
        f"{name}_s": value for name, value in _given(options, "pause", "response", "idle").items()
    }
    return {"settings": _given(options, "sensor") | lengths, "block_s": options.get("block")}
