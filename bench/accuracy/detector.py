"""Measures the artifact detector, and prints the tables of docs/detector.md and docs/training.md.

Needs pandas, scikit-learn, FRISSON_DATA and a release build. Name parts to run only those:
accuracy, two-hands, table-9, adapting.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score

from bench.inputs.labelled import LABELS, MANIFEST
from bench.markdown import print_table
from bench.project import DATA, run_frisson

WINDOW_S = 5
PAPER_PROTOCOL = ["--truth", "agreement", "--flat-windows", "left-out"]
METRICS = ["accuracy", "f1", "precision", "recall", "kappa"]
# Gashi et al. (2020), Table 9: the held-out columns, in the order of METRICS.
TABLE_9 = {
    "boosted-trees": (0.96, 0.96, 0.95, 0.96, 0.91),
    "random-forest": (0.97, 0.95, 0.96, 0.94, 0.92),
    "adaboost": (0.96, 0.95, 0.95, 0.96, 0.90),
    "decision-tree": (0.93, 0.92, 0.91, 0.93, 0.84),
    "svm": (0.90, 0.83, 0.96, 0.76, 0.73),
    "knn": (0.90, 0.86, 0.84, 0.92, 0.74),
    "lda": (0.83, 0.75, 0.81, 0.78, 0.61),
    "qda": (0.78, 0.75, 0.72, 0.94, 0.58),
    "logistic": (0.92, 0.88, 0.90, 0.89, 0.81),
    "network": (0.94, 0.91, 0.89, 0.96, 0.85),
    "majority": (0.57, 0.00, 0.00, 0.00, 0.00),
    "uniform": (0.49, 0.43, 0.42, 0.56, -0.02),
}


def evaluate(out: Path, *flags: str | Path, labels: Path = LABELS) -> pd.DataFrame:
    """Runs an evaluation into `out`, and returns its pooled scores by model."""
    run_frisson("artifacts", "evaluate", MANIFEST, "--labels", labels, "--out", out, *flags)
    return pd.read_csv(out / "scores.csv", index_col="model")


def agreement(windows: pd.DataFrame, verdict: str) -> list[float]:
    """κ on all windows and on each set's, then recall and precision, by scikit-learn."""
    parts = [windows, *(windows[windows.recording.str.startswith(name)] for name in ("aww", "utd"))]
    kappas = [cohen_kappa_score(part.truth, part[verdict]) for part in parts]
    pair = (windows.truth, windows[verdict])
    return [*kappas, recall_score(*pair), precision_score(*pair)]


def accuracy(out: Path) -> None:
    rows = []
    for by, rivals in [("participant", "paper"), ("group", "paper,eda-explorer,guidelines,edaqa")]:
        evaluate(out, "--by", by, "--compare", rivals)
        predictions = pd.read_csv(out / "predictions.csv", dtype={"kind": str})
        for model, windows in predictions.groupby("model", sort=False):
            if model not in ("majority", "uniform"):
                rows.append([model, by, *agreement(windows, "artifact")])
    peers = pd.read_csv(DATA / "labelled" / "peer-verdicts.csv")
    released = predictions[predictions.model == "boosted-trees"].merge(peers)
    for peer in ("eda_explorer", "edartifact"):
        rows.append([f"{peer}, as released", "", *agreement(released, peer)])
    print_table(["Detector", "Held out", "κ", "κ aww", "κ utd", "Recall", "Precision"], rows)


def two_hands(out: Path) -> None:
    cues = pd.read_csv(DATA / "two-hands" / "cues.csv")
    presses = cues[cues.cue.str.startswith("Press electrodes")]

    def flags(model: str, person: str, hand: str) -> pd.Series:
        folder = out / f"{model}-{person}-{hand}"
        recording = DATA / "two-hands" / f"{person}_{hand}.csv"
        run_frisson("eda", recording, "--model", model, "--no-reports", "--out", folder)
        return pd.read_csv(next(folder.glob("*/windows.csv"))).artifact.dropna()

    rows = []
    for model in ("built-in", "paper", "guidelines"):
        people = presses.participant.unique()
        still = pd.concat([flags(model, person, "still") for person in people])
        moving = {person: flags(model, person, "moving") for person in people}
        windows = (presses.onset_s // WINDOW_S).astype(int)
        caught = [
            moving[person].loc[window : window + 1].any()
            for person, window in zip(presses.participant, windows, strict=True)
        ]
        still_cell = f"{still.mean():.1%} of {len(still)}"
        rows.append([model, still_cell, f"{sum(caught)} of {len(caught)}"])
    print_table(["Detector", "Still hand's windows flagged", "Presses caught"], rows)


def table_9(out: Path) -> None:
    flags = ["--recipe", "paper", "--classifier", "all", "--compare", "default"]
    pooled = evaluate(out, *flags, *PAPER_PROTOCOL)
    means = pd.read_csv(out / "fold_means.csv", index_col=["part", "model"])
    rows = []
    for model, published in TABLE_9.items():
        ours = [means[metric]["held_out", model] for metric in METRICS]
        cells = [f"{one:.2f} ({theirs:.2f})" for one, theirs in zip(ours, published, strict=True)]
        validation = f"{means.accuracy['validation', model]:.2f}"
        rows.append([model, validation, *(cell.replace("nan", "–") for cell in cells)])
    header = ["Classifier", "Validation accuracy", "Accuracy", "F1", "Precision", "Recall", "κ"]
    print_table(header, rows)

    by_group = evaluate(out, "--by", "group", "--compare", "paper", *PAPER_PROTOCOL)
    shown = ["windows", "artifacts", "recall", "kappa"]
    runs = [
        ("default", "group", by_group, "boosted-trees"),
        ("default", "participant", pooled, "default"),
        ("paper", "group", by_group, "paper"),
        ("paper", "participant", pooled, "boosted-trees"),
    ]
    print_table(
        ["Recipe", "Held out", "Windows", "Artifacts", "Recall", "κ"],
        (
            [recipe, by, *(scores[column][model] for column in shown)]
            for recipe, by, scores, model in runs
        ),
    )


def adapting(out: Path) -> None:
    """A model of one set is adapted with a little of the other, and scored on the rest of that."""
    labels = pd.read_csv(LABELS)
    votes = labels.assign(artifact=labels.label == "artifact")
    majority = votes.groupby(["recording", "start_s"]).artifact.transform("mean") > 0.5

    def saved(rows: pd.DataFrame) -> Path:
        rows.to_csv(out / "labels.csv", index=False)
        return out / "labels.csv"

    def train(name: str, rows: pd.DataFrame, *flags: str | Path) -> Path:
        model = out / f"{name}.json"
        run_frisson("artifacts", "train", MANIFEST, "--labels", saved(rows), "--out", model, *flags)
        return model

    rows = []
    for name, other in [("aww", "utd"), ("utd", "aww")]:
        base = train("base", labels[labels.recording.str.startswith(other)])
        own = labels[labels.recording.str.startswith(name)]
        for truth, minutes in [(t, m) for t in ("majority", "any") for m in (5, 30)]:
            kappas = []
            for seed in range(5):
                # A rater labels whole minutes in which something happens.
                minute = own.recording + (own.start_s // 60).astype(str)
                eventful = minute[majority[own.index]].drop_duplicates()
                taught = minute.isin(eventful.sample(minutes, random_state=seed))
                adapted = train("adapted", own[taught], "--truth", truth, "--start-from", base)
                alone = train("alone", own[taught], "--truth", truth)
                models = [flag for path in (base, adapted, alone) for flag in ("--model", path)]
                scores = evaluate(out, *models, "--truth", truth, labels=saved(own[~taught]))
                kappas.append(scores.kappa.to_list())
            table = pd.DataFrame(kappas)
            rows.append([name, truth, minutes, *table.mean(), (table[1] - table[0]).min()])
    header = ["New set", "Truth", "Minutes", "κ before", "κ adapted", "κ alone", "Worst change"]
    print_table(header, rows)


PARTS: dict[str, Callable[[Path], None]] = {
    "accuracy": accuracy,
    "two-hands": two_hands,
    "table-9": table_9,
    "adapting": adapting,
}


def main() -> None:
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as out:
            PARTS[part](Path(out))


if __name__ == "__main__":
    main()
