import html
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import PathLike, check_keywords
from frisson.eda._neurokit import to_neurokit
from frisson.eda._options import Data, IntervalOptions, Options, input_of, intervals_of, method_of
from frisson.errors import FrissonWarning, SettingError
from frisson.recording import reading_of, timestamp

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Analysis:
    """Everything found in one recording. The tables have the columns of `frisson eda`'s files.

    `frisson.eda.columns()` says what each column holds. Times are seconds from the start.

    Attributes:
        name: The recording's name.
        start: The clock time of second zero, where known.
        notes: What was odd about the recording, a sentence each.
    """

    def __init__(self, inner: _native.Analysis, reading: str) -> None:
        self._inner = inner
        self._reading = reading
        self.name, clock, self.notes = inner.identity()
        self.start = timestamp(clock)

    @cached_property
    def windows(self) -> pd.DataFrame:
        """A row for every 5 s: `artifact`, `probability`, `kind` and `state`."""
        return self._inner.table("windows")

    @cached_property
    def quality(self) -> pd.DataFrame:
        """A row for every period: the quality index from 0 to 100, its terms, and the measures."""
        return self._inner.table("quality")

    @cached_property
    def responses(self) -> pd.DataFrame:
        """A row for every response: its times in seconds and its amplitude in µS."""
        return self._inner.table("responses")

    @cached_property
    def signal(self) -> pd.DataFrame:
        """A row for every sample at 4 Hz: conductance as recorded and repaired, and its parts."""
        return self._inner.table("signal")

    @cached_property
    def features(self) -> pd.DataFrame:
        """The 37 features of Gashi et al. (2020) for every 5 s."""
        return self._inner.table("features")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """One row: usable time, time lost by reason, and the measures of the whole recording."""
        return self._overview("summary", None, {}).drop(columns=["folder", "error"])

    def intervals(
        self, table: PathLike | pd.DataFrame | None = None, **options: Unpack[IntervalOptions]
    ) -> pd.DataFrame:
        """The measures of each phase, bin or window, from its clean and repaired time.

        Args:
            table: Phases: `phase` with `start_s,end_s`, `start,end` or `start_tag,end_tag`.
            **options: See `IntervalOptions`.
        """
        return self._overview("intervals", table, options)

    def exclusions(
        self, table: PathLike | pd.DataFrame | None = None, **options: Unpack[IntervalOptions]
    ) -> pd.DataFrame:
        """The seconds that each row of `intervals` lost, by reason."""
        return self._overview("exclusions", table, options)

    def plot(self, start_s: float | None = None, end_s: float | None = None) -> "Figure":
        """Draw conductance, its repair, responses and quality, over all the time or a span."""
        from frisson._figures import plot_recording

        return plot_recording(self, start_s, end_s)

    def report(self, path: PathLike) -> None:
        """Save the self-contained page that `frisson eda` writes for a recording."""
        self._inner.save_page(path)

    def to_neurokit(self, *, fill: bool = False) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The `signals, info` of NeuroKit2's `eda_process`, at `info["sampling_rate"]` = 4 Hz.

        Args:
            fill: Whether to draw straight lines across excluded time, which is otherwise NaN.
                Some of NeuroKit2's functions need that, and then take the lines for signal.
        """
        signals, info = to_neurokit(self.signal, self.responses)
        if fill:
            traces = ["EDA_Raw", "EDA_Clean", "EDA_Tonic", "EDA_Phasic"]
            signals[traces] = signals[traces].interpolate(limit_direction="both")
        return signals, info

    def _overview(
        self, name: str, table: PathLike | pd.DataFrame | None, options: Any
    ) -> pd.DataFrame:
        check_keywords(options, IntervalOptions)
        with intervals_of(table, options) as intervals:
            tables, problems, notes = self._inner.overview(intervals, self._reading)
        if problems:
            raise SettingError("\n".join(problems))
        for note in notes:
            warnings.warn(note, FrissonWarning, stacklevel=3)
        return tables[name]

    def __repr__(self) -> str:
        whole = self.summary.iloc[0]
        return (
            f"Analysis of {self.name!r}: {whole.measured_s / 60:.1f} of "
            f"{whole.duration_s / 60:.1f} min usable, {len(self.responses)} responses, "
            f"status {whole.status}"
        )

    def _repr_html_(self) -> str:
        shown = ["clean_share", "artifact_share", "quality", "level_uS", "responses_per_min"]
        table = self.summary[[*shown, "amplitude_uS"]].to_html(
            index=False, na_rep="", float_format="{:.3g}".format
        )
        lines = "".join(f"<p>{html.escape(line)}</p>" for line in [repr(self), *self.notes])
        return lines + table


def analyze(data: Data, **options: Unpack[Options]) -> Analysis:
    """Find the artifacts, responses and quality of one recording. For many, see `study`.

    Args:
        data: A path, a `Recording`, or samples of skin conductance with NaN for gaps. Samples
            need `unit=` (such as `"uS"`), and `rate=` in Hz unless they have a time index.
        **options: See `Options`.

    Raises:
        ReadError: The file cannot be read, or the rate or unit is not known.
        SignalError: The signal is under 5 s, under 2 Hz, or not skin conductance.
    """
    check_keywords(options, Options)
    reading = reading_of(options)
    with method_of(options) as method:
        return Analysis(_native.analyze(input_of(data, options), reading, method), reading)
