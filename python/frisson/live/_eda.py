import json
import warnings
from collections.abc import Generator, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
import numpy.typing as npt
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import PathLike, Paths, check_keywords, floats, listed, to_json
from frisson.eda import Model
from frisson.eda._options import method_of
from frisson.errors import FrissonError, FrissonWarning, SignalError
from frisson.recording import Reading, reading_of

Line = dict[str, Any]


class Options(TypedDict, total=False):
    """How a stream is analysed.

    Attributes:
        model: The detector: a `Model`, a saved model's path, or a rule set's name.
        period: The seconds that the quality index looks back over: 300.
        step: The seconds from one index to the next: 30.
        threshold: The smallest response that counts, in µS: 0.03.
        weights: The index's weights for artifacts, movement and temperature: 50, 25, 25.
    """

    model: Model | PathLike | None
    period: float
    step: float
    threshold: float
    weights: Sequence[float]


class InputOptions(Options, Reading, total=False):
    """How inputs are read (see `frisson.read`) and analysed."""


class Analyzer:
    """Judges one stream whose samples you give it, in pieces of any size.

    Args:
        rate: Samples a second.
        unit: `uS`, `nS`, `mS`, `S`, `kOhm` or `Ohm`.
        participant: The name on its lines.
        temperature: Whether each piece will come with skin temperature.
        acceleration: Whether each piece will come with acceleration.
    """

    def __init__(
        self,
        *,
        rate: float,
        unit: str,
        participant: str = "",
        temperature: bool = False,
        acceleration: bool = False,
        **options: Unpack[Options],
    ) -> None:
        check_keywords(options, Options)
        self._companions = (temperature, acceleration)
        reading = to_json(rate=rate, unit=unit)
        with method_of(options) as method:
            self._inner = _native.LiveAnalyzer(
                participant, reading, temperature, acceleration, method, options.get("step")
            )

    def push(
        self,
        samples: npt.ArrayLike,
        *,
        temperature: npt.ArrayLike | None = None,
        acceleration: npt.ArrayLike | None = None,
    ) -> list[Line]:
        """Take one sample or several, and return the lines of `frisson live eda` that they settle.

        Args:
            samples: Skin conductance, with NaN for a missing sample.
            temperature: A value in °C for each sample.
            acceleration: A row of x, y and z in g for each sample.
        """
        if (temperature is not None, acceleration is not None) != self._companions:
            raise SignalError(
                "give temperature and acceleration with every piece if Analyzer was told of "
                "them, as in Analyzer(..., temperature=True), and otherwise with none"
            )
        eda = floats(np.reshape(samples, 1) if np.isscalar(samples) else samples)
        celsius = None if temperature is None else floats(np.atleast_1d(temperature))
        axes = None if acceleration is None else floats(np.atleast_2d(acceleration), 2)
        for values, shape in [(celsius, eda.shape), (axes, (len(eda), 3))]:
            if values is not None and values.shape != shape:
                raise SignalError(
                    f"expected the shape {shape} beside the samples, not {values.shape}"
                )
        return [json.loads(line) for line in self._inner.push(eda, celsius, axes)]

    def finish(self) -> list[Line]:
        """End the stream, and return the verdicts on its last seconds."""
        return [json.loads(line) for line in self._inner.finish()]


def eda(
    paths: Paths = (),
    *,
    lsl: str | Sequence[str] = (),
    serial: str | Sequence[str] = (),
    baud: int = 115_200,
    columns: Sequence[str] = (),
    speed: float | Literal["max"] = 1,
    record: PathLike | None = None,
    publish: bool = False,
    **options: Unpack[InputOptions],
) -> Generator[Line, None, None]:
    """Open inputs as `frisson live eda` does, and yield its lines as they come.

    Samples are analysed and recorded only while you iterate; a stream holds six minutes for you.
    An input that fails gives a warning at once, and an error when the rest have ended.

    Args:
        paths: Recordings, folders of them or manifests, to replay side by side.
        lsl: Lab Streaming Layer streams, each as `STREAM` or `PARTICIPANT=STREAM`.
        serial: Serial ports that send lines of text, each as `PORT` or `PARTICIPANT=PORT`.
        baud: Their speed.
        columns: The names of a line's fields, where there is no header.
        speed: How many times faster than real time to replay.
        record: A folder to record the samples in.
        publish: Whether to publish the lines on Lab Streaming Layer.
    """
    check_keywords(options, InputOptions)
    fields = to_json(
        paths=listed(paths),
        lsl=listed(lsl),
        serial=listed(serial),
        baud=baud,
        columns=listed(columns),
        speed=str(speed),
        record=record,
        publish=publish,
    )
    with method_of(options) as method:
        session = _native.LiveSession(fields, reading_of(options), method, options.get("step"))
    return _lines(session)


def _lines(session: _native.LiveSession) -> Generator[Line, None, None]:
    problems, is_last = [], False
    while not is_last:
        reports, is_last = session.poll()
        for kind, text in reports:
            if kind == "line":
                yield json.loads(text)
                continue
            warnings.warn(text, FrissonWarning, stacklevel=2)
            if kind == "problem":
                problems.append(text)
    if problems:
        raise FrissonError("\n".join(problems))
