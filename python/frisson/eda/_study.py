import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import PathLike, Paths, check_keywords, listed, progress_bar, to_json
from frisson.eda import _cluster
from frisson.eda._options import IntervalOptions, Options, intervals_of, method_of
from frisson.errors import FrissonWarning
from frisson.recording import reading_of

if TYPE_CHECKING:
    from distributed import Client


class StudyOptions(Options, IntervalOptions, total=False):
    """The keywords of `study`."""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What a study came to. `frisson.eda.columns()` says what each column holds.

    Attributes:
        out: The folder with these tables, `index.html`, and a folder for each recording.
        summary: A row for each recording.
        intervals: The measures of each participant and phase.
        exclusions: The seconds that each of those lost, by reason.
        days: Usable hours for each participant and day.
        problems: Each recording or interval that could not be done, and why.
    """

    out: Path
    summary: pd.DataFrame
    intervals: pd.DataFrame
    exclusions: pd.DataFrame
    days: pd.DataFrame
    problems: list[str]

    def __repr__(self) -> str:
        usable_h, all_h = self.summary[["measured_s", "duration_s"]].sum() / 3600
        return (
            f"Study in {self.out}: {len(self.summary)} recording(s), {usable_h:.1f} of "
            f"{all_h:.1f} h usable, {len(self.problems)} problem(s)"
        )

    def _repr_html_(self) -> str:
        shown = ["recording", "status", "clean_s", "clean_share", "level_uS", "responses_per_min"]
        worst_first = self.summary.sort_values("clean_share", na_position="first")[shown]
        return worst_first.to_html(index=False, max_rows=30, na_rep="")


def study(
    paths: Paths,
    out: PathLike,
    *,
    intervals: PathLike | pd.DataFrame | None = None,
    format: Literal["csv", "parquet"] = "csv",
    signals: bool = False,
    features: bool = False,
    reports: bool = True,
    client: "Client | None" = None,
    progress: bool | None = None,
    **options: Unpack[StudyOptions],
) -> Study:
    """Analyse many recordings, and write the tables and reports that `frisson eda` writes.

    A rerun skips the recordings that are up to date. One that fails gives a `FrissonWarning` and
    an entry in `problems`, and costs nothing else.

    Args:
        paths: Recordings, folders to search, or manifests.
        out: The folder for the results.
        intervals: Phases: `phase` with `start_s,end_s`, `start,end` or `start_tag,end_tag`.
        format: The format of the tables.
        signals: Whether to write every sample too.
        features: Whether to write the paper's 37 features too.
        reports: Whether to write a page for each recording.
        client: A Dask client, whose workers must see the same files under the same paths.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
        **options: See `Options` and `IntervalOptions`.
    """
    check_keywords(options, StudyOptions)
    folder = Path(out).absolute()
    # Workers read the tables too, so a data frame is saved where they can see it.
    shared = None if client is None else folder
    with (
        method_of(options, shared) as method,
        intervals_of(intervals, options, shared) as cuts,
        progress_bar(progress) as show,
    ):
        outputs = to_json(format=format, signals=signals, features=features, reports=reports)
        found = [os.path.abspath(path) for path in listed(paths)]
        arguments = (found, folder, reading_of(options), method, cuts, outputs)
        if client is None:
            tables, problems, notes = _native.Study(*arguments).run(show)
        else:
            tables, problems, notes = _cluster.run(client, arguments, show)
    for message in [*problems, *notes]:
        warnings.warn(message, FrissonWarning, stacklevel=2)
    return Study(folder, **tables, problems=problems)


def columns() -> pd.DataFrame:
    """The column dictionary: a row for each column of each table."""
    return _native.dictionary()
