"""A rolling stress estimate from the keyboard and mouse."""

import json
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from frisson._bridge import PathLike, Paths
from frisson._command import lines_of
from frisson.stress import Model


def stress(
    model: Model | PathLike,
    replay: PathLike | None = None,
    *,
    baseline: Paths = (),
    pressure: Iterable[str] | str = (),
    block: float | None = None,
    step: float | None = None,
    break_after: float | None = None,
    duration: int | None = None,
    speed: float | Literal["max"] | None = None,
    page: bool = False,
) -> Generator[dict[str, Any], None, None]:
    """The lines of `frisson live stress`, as they come.

    Unless it replays, it shows that it is listening and can be paused, so it needs a terminal and
    does not start in a notebook. It stops at Ctrl-C, or when the generator is closed.

    Args:
        model: From `frisson.stress.train`, or its file.
        replay: A desk log or a file of recorded blocks, in place of this desk.
        baseline: Your own earlier recordings, for a model that normalises.
        pressure: The serial ports of a pressure keyboard and mouse.
        block: The seconds that an estimate looks back over; by default as in training.
        step: The seconds from one estimate to the next (30).
        break_after: Suggest a break when two thirds of this many seconds were stressed.
        duration: Stop listening after this many seconds.
        speed: How many times faster than real time to replay (1).
        page: Show it in the browser too, and keep that open until Ctrl-C.
    """
    words = ["live", "stress"] + ([] if replay is None else [str(Path(replay).absolute())])
    with TemporaryDirectory() as folder:
        if isinstance(model, Model):
            model.save(saved := Path(folder, "model.json"))
            model = saved
        flags = {
            "model": model,
            "baseline": baseline,
            "pressure": pressure,
            "block": block,
            "step": step,
            "break-after": break_after,
            "duration": duration,
            "speed": speed,
            "page": page,
        }
        with closing(lines_of(words, flags, in_terminal=replay is None)) as lines:
            yield from map(json.loads, lines)
