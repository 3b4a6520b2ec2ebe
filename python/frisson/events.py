"""Skin conductance and EMG around events: scores, features, averages and analysis of variance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import PathLike, check_keywords, progress_bar
from frisson._results import Results
from frisson._trials import Recordings, Sources, TrialOptions, cutting_of, inputs_of
from frisson.eda import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Analysis", "Sources", "TrialOptions", "analyze"]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Results):
    """What `analyze` found.

    Attributes:
        trials: The scores and flags of each trial and channel.
        features: The 25 features of each usable trial and channel.
        participants: Each participant's mean scores, by channel and class.
        classes: Each score's mean and standard deviation over the participants.
        contrasts: Paired t-tests of each score between every two classes.
        slices: Each participant's time course for each class, which the ANOVA is run on.
        averages: The grand means and medians, with 95% intervals.
        anova: The repeated-measures ANOVA of class and time.
        channels: How each recording's channels were treated.
        exclusions: How many events each recording lost, by channel and reason.
    """

    trials: pd.DataFrame
    features: pd.DataFrame
    participants: pd.DataFrame
    classes: pd.DataFrame
    contrasts: pd.DataFrame
    slices: pd.DataFrame
    averages: pd.DataFrame
    anova: pd.DataFrame
    channels: pd.DataFrame
    exclusions: pd.DataFrame

    def plot(self, aggregate: Literal["mean", "median"] = "mean") -> "Figure":
        """Draw each channel's grand averages, with their 95% bands."""
        from frisson._figures import plot_averages

        return plot_averages(self.averages[self.averages["aggregate"] == aggregate])


def analyze(
    paths: Recordings,
    *,
    model: Model | PathLike | None = None,
    latency: Sequence[float] | None = None,
    threshold: float | None = None,
    change_window: Sequence[float] | None = None,
    change_step: float | None = None,
    progress: bool | None = None,
    **options: Unpack[TrialOptions],
) -> Analysis:
    """Cut recordings around their events and compare the classes, as `frisson events` does.

    Whatever is left out, a trial or a whole recording, gives a `FrissonWarning`.

    Args:
        paths: Files, folders to search, manifests, or `Recording`s with names of their own.
        model: The artifact detector: a `frisson.eda.Model`, its path or its name.
        latency: Seconds from the event within which a response must begin: 1, 4.
        threshold: The smallest response that counts, in µS: 0.03.
        change_window: Seconds over which the change from baseline is taken: 0 to the window's end.
        change_step: Take that change from one sample in so many seconds, not from all.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
        **options: `classes` names the labels to compare, and `events` a table of the events.
            See `TrialOptions` and `Sources` for the rest.
    """
    check_keywords(options, TrialOptions)
    cutting = cutting_of(
        options,
        latency=latency,
        threshold=threshold,
        change_window=change_window,
        change_step=change_step,
    )
    with inputs_of(paths, model, options) as inputs, progress_bar(progress) as show:
        return Analysis._from_native(_native.analyze_events(inputs, cutting, show))
