"""Results as matplotlib figures."""

from itertools import cycle
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from frisson.eda._neurokit import RATE

if TYPE_CHECKING:
    from frisson.eda._analysis import Analysis

# The reports' colours, which colour-blind readers can tell apart.
BLUE, GREEN, PURPLE, INK = "#0072B2", "#009E73", "#8F3F97", "#222222"
CLASSES = ["#1F7FBF", "#D55E00", GREEN, "#CC79A7", "#E69F00", "#56B4E9"]
REPAIRED = "#C2185B"
SHADES = {
    "repaired": "#E69F00",
    "artifact": "#D55E00",
    "poor_contact": "#8C4A1F",
    "flat": "#5B4B9E",
    "off_skin": "#777777",
    "repeated": "#CC79A7",
    "gap": "#CCCCCC",
}


def plot_recording(analysis: "Analysis", start_s: float | None, end_s: float | None) -> Figure:
    start_s = 0.0 if start_s is None else start_s
    end_s = float(analysis.windows.end_s.iloc[-1]) if end_s is None else end_s
    signal = analysis.signal[analysis.signal.time_s.between(start_s, end_s)]
    responses = analysis.responses[analysis.responses.peak_s.between(start_s, end_s)]
    figure, (trace, phasic, quality) = plt.subplots(
        3, sharex=True, figsize=(11, 6), height_ratios=[3, 2, 1], layout="constrained"
    )

    minutes = signal.time_s / 60
    trace.plot(minutes, signal.eda_uS, color=INK, linewidth=0.8, label="conductance")
    differs = (signal.repaired_uS - signal.eda_uS).abs() > 0
    changed = signal.repaired_uS.where(differs.rolling(3, center=True, min_periods=1).max() == 1)
    trace.plot(minutes, changed, color=REPAIRED, linewidth=0.8, label="after repair")
    trace.plot(minutes, signal.tonic_uS, color=GREEN, linewidth=1.2, label="tonic")
    measured = analysis.signal.repaired_uS.fillna(analysis.signal.eda_uS)
    heights = np.interp(responses.peak_s, analysis.signal.time_s, measured)
    trace.plot(responses.peak_s / 60, heights, "o", color=PURPLE, markersize=3.5, label="response")
    phasic.plot(minutes, signal.phasic_uS, color=BLUE, linewidth=0.8)
    periods = analysis.quality
    edges = np.append(periods.start_s, periods.end_s.iloc[-1]) / 60
    quality.stairs(periods.quality.fillna(0), edges, fill=True, color=BLUE, alpha=0.35)
    for axes in (trace, phasic):
        _shade(axes, signal)

    trace.set_title(analysis.name, loc="left", parse_math=False)
    trace.set(ylabel="Conductance (µS)", xlim=(start_s / 60, end_s / 60))
    trace.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=6, frameon=False, borderpad=0)
    phasic.set(ylabel="Phasic (µS)")
    quality.set(ylabel="Quality", ylim=(0, 100), xlabel="Minutes from the start")
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def plot_averages(averages: pd.DataFrame) -> Figure:
    channels = averages.groupby("channel", sort=False)
    figure, panels = plt.subplots(
        ncols=len(channels), squeeze=False, figsize=(5 * len(channels), 3.6), layout="constrained"
    )
    for axes, (channel, rows) in zip(panels[0], channels, strict=True):
        lines = []
        for (_, course), colour in zip(rows.groupby("class", sort=False), cycle(CLASSES)):
            middles_s = (course.start_s + course.end_s) / 2
            lines += axes.plot(middles_s, course.value_sd, color=colour)
            axes.fill_between(
                middles_s, course.low_sd, course.high_sd, color=colour, alpha=0.18, linewidth=0
            )
        axes.axvline(0, color=INK, linestyle="--", linewidth=0.8)
        axes.set_title(str(channel), loc="left", parse_math=False)
        axes.set(xlabel="Seconds from the event", ylabel="Standard deviations")
        for text in axes.legend(lines, rows["class"].unique(), frameon=False).get_texts():
            text.set_parse_math(False)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _shade(axes: Axes, signal: pd.DataFrame) -> None:
    runs = signal.groupby((signal.state != signal.state.shift()).cumsum()).agg(
        state=("state", "first"), start_s=("time_s", "first"), end_s=("time_s", "last")
    )
    runs["end_s"] += 1 / RATE
    for state, colour in SHADES.items():
        spans = runs[runs.state == state]
        if not spans.empty:
            axes.broken_barh(
                list(zip(spans.start_s / 60, (spans.end_s - spans.start_s) / 60, strict=True)),
                (0, 1),
                transform=axes.get_xaxis_transform(),
                color=colour,
                alpha=0.25,
                linewidth=0,
                label=state.replace("_", " "),
            )
