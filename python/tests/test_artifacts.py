import itertools
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import frisson
from frisson import artifacts

PEOPLE = {"ann": 2.0, "bob": 3.0, "<b>cy</b>": 1.5, "calm": 0.0}
MINUTES = 15


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    """A simulated study, in which `calm` has no artifact, with `labels.csv` beside it."""
    folder = tmp_path_factory.mktemp("labelled")
    starts = np.arange(0, 60 * MINUTES, 5)
    random = np.random.default_rng(1)
    tables = []
    for seed, per_min in enumerate(PEOPLE.values()):
        simulated = frisson.eda.simulate(60 * MINUTES, seed=seed, artifacts_per_min=per_min)
        signal = frisson.eda.analyze(simulated.recording).signal
        signal[["time_s", "eda_uS"]].to_csv(folder / f"{seed}.csv", index=False)
        spans = simulated.artifacts
        truth = np.array([((spans.start_s < at + 5) & (spans.end_s > at)).any() for at in starts])
        careless = truth ^ (random.random(len(truth)) < 0.05)
        for rater, votes in {"a": truth, "b": truth, "c": careless}.items():
            label = np.where(votes, "artifact", "clean")
            columns = {"start_s": starts, "end_s": starts + 5, "rater": rater, "label": label}
            tables.append(pd.DataFrame({"recording": f"{seed}.csv", **columns}))
    pd.concat(tables).to_csv(folder / "labels.csv", index=False)
    names = [f"{seed}.csv" for seed in range(len(PEOPLE))]
    people = pd.DataFrame({"recording": names, "participant": list(PEOPLE), "site": "lab"})
    people.to_csv(folder / "recordings.csv", index=False)
    return folder / "recordings.csv"


@pytest.fixture
def labels(manifest):
    return pd.read_csv(manifest.with_name("labels.csv"))


@pytest.fixture(scope="module")
def evaluation(manifest):
    labels = manifest.with_name("labels.csv")
    return artifacts.evaluate(
        manifest, labels, classifier=["lda", "boosted-trees"], compare="guidelines"
    )


def test_pooled_scores_are_scikit_learns_of_the_predictions(evaluation):
    scores = evaluation.scores.set_index("model")
    assert list(scores.index) == ["boosted-trees", "lda", "guidelines", "majority", "uniform"]
    for model in ["boosted-trees", "lda", "uniform"]:
        rows = evaluation.predictions[evaluation.predictions.model == model]
        expected = {
            "accuracy": metrics.accuracy_score(rows.truth, rows.artifact),
            "precision": metrics.precision_score(rows.truth, rows.artifact),
            "recall": metrics.recall_score(rows.truth, rows.artifact),
            "f1": metrics.f1_score(rows.truth, rows.artifact),
            "kappa": metrics.cohen_kappa_score(rows.truth, rows.artifact),
            "auc": metrics.roc_auc_score(rows.truth, rows.probability),
            "windows": 12 * MINUTES * len(PEOPLE),
        }
        assert scores.loc[model, list(expected)].to_dict() == pytest.approx(expected)
    assert scores.kappa["boosted-trees"] > 0.7


def test_a_fold_of_one_class_is_shown_and_not_averaged(evaluation):
    folds = evaluation.folds.set_index(["model", "fold"])
    calm = folds.loc["uniform", "calm"]
    assert calm.classes == "only_clean"
    assert calm[["precision", "recall", "f1", "kappa", "auc"]].isna().all()

    means = evaluation.fold_means.set_index("model").loc["lda"]
    ours, guessed = (folds.kappa[model].dropna() for model in ("lda", "uniform"))
    assert means.folds_with_both_classes == len(ours) == 3
    assert [means.kappa, means.kappa_sd] == pytest.approx([ours.mean(), ours.std()])

    expected = stats.ttest_rel(ours, guessed)
    test = evaluation.tests.set_index(["model", "against", "metric"]).loc["lda", "uniform", "kappa"]
    assert [test.t, test.p_value] == pytest.approx([expected.statistic, expected.pvalue])
    assert evaluation.scores.set_index("model").p_value["lda"] == test.p_value


def test_a_folds_own_labels_do_not_change_its_predictions(manifest, labels):
    def predictions(labels):
        found = artifacts.evaluate(manifest, labels, recipe="paper").predictions
        return {fold: list(rows.probability) for fold, rows in found.groupby("fold")}

    opposite = labels.label.map({"clean": "artifact", "artifact": "clean"})
    flipped = labels.assign(label=labels.label.mask(labels.recording == "0.csv", opposite))
    before, after = predictions(labels), predictions(flipped)
    assert before["ann"] == after["ann"]
    assert before["bob"] != after["bob"]


def test_the_command_writes_the_same_files_on_any_threads(command, manifest, evaluation, tmp_path):
    inputs = [manifest, "--labels", manifest.with_name("labels.csv"), "--threads", 1]
    flags = ["--classifier", "lda,boosted-trees", "--compare", "guidelines"]
    command("artifacts", "evaluate", *inputs, *flags, "--out", tmp_path / "command")
    evaluation.save(tmp_path / "python")
    for name in ["scores.csv", "folds.csv", "predictions.csv", "report.html"]:
        assert (tmp_path / "command" / name).read_bytes() == (
            tmp_path / "python" / name
        ).read_bytes()
    assert "&lt;b&gt;cy" in evaluation.html
    assert "<b>cy" not in evaluation.html


@pytest.mark.parametrize("recipe", ["default", "paper", "eda-explorer"])
def test_a_trained_model_is_saved_and_run(manifest, labels, recipe, tmp_path):
    model = artifacts.train(manifest, labels[labels.recording != "0.csv"], recipe=recipe)
    model.save(tmp_path / "model.json")
    windows = frisson.eda.artifacts(manifest.with_name("0.csv"), model=tmp_path / "model.json")
    truth = labels.query("recording == '0.csv' and rater == 'a'").label == "artifact"
    assert metrics.cohen_kappa_score(truth, windows.artifact == 1) > 0.4


def test_scoring_a_model_on_what_it_learned_from_is_marked(manifest, labels):
    model = artifacts.train(manifest, labels, start_from="built-in")
    with pytest.warns(frisson.FrissonWarning, match="already learned"):
        scores = artifacts.evaluate(manifest, labels, model=[model, "built-in"]).scores
    assert list(scores.saw_recordings) == [1, 0]


def test_the_papers_protocol_scores_fewer_windows_and_validates(manifest, labels, evaluation):
    strict = {"truth": "agreement", "flat_windows": "left-out", "search": "recall"}
    found = artifacts.evaluate(manifest, labels, recipe="paper", classifier="knn", **strict)
    assert 0 < found.scores.windows[0] < 0.9 * evaluation.scores.windows[0]
    assert list(found.fold_means.part[:2]) == ["held_out", "validation"]
    assert len(found.importance) == 37


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["9.csv", 0, 5, "a", "clean"], r"of labels, .iloc\[2160\]: there is no recording `9.csv`"),
        (["0.csv", 12, 18, "a", "artifact"], "overlaps the same rater's on line 4"),
        (["0.csv", 890, 906, "d", "clean"], "past the end of 0.csv at 900.0 s"),
    ],
)
def test_a_bad_label_is_named(manifest, labels, row, message):
    labels.loc[len(labels)] = row
    with pytest.raises(frisson.ReadError, match=message):
        artifacts.train(manifest, labels)


def test_the_review_store_is_not_taken_for_a_table(manifest, tmp_path):
    with closing(sqlite3.connect(tmp_path / "labels.sqlite")) as store:
        store.execute("CREATE TABLE labels (recording)")
    with pytest.raises(frisson.ReadError, match="press Export"):
        artifacts.train(manifest, tmp_path / "labels.sqlite")


def test_a_label_table_is_read_with_the_callers_options(manifest, tmp_path):
    (tmp_path / "labels.csv").write_text(
        "recording;start_s;end_s;rater;label\n3.csv;1,250;7,500;a;artifact\n"
    )
    options = {"labels": tmp_path / "labels.csv", "decimal": "comma"}
    recording = frisson.read(manifest.with_name("3.csv"))
    assert list(frisson.eda.artifacts(recording, **options).artifact[:3]) == [1, 1, 0]


def test_labels_of_one_class_are_refused(manifest, labels):
    with pytest.raises(frisson.ReadError, match=r"data frame of labels.* 0 as artifacts"):
        artifacts.train(manifest, labels.assign(label="clean"))
    with pytest.raises(frisson.ModelError, match=r"with `ann` held out.* 0 as artifacts"):
        artifacts.evaluate(manifest, labels[labels.recording.isin(["0.csv", "3.csv"])])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "day"}, r"no `day`.*\(participant, site, recording\)"),
        ({"by": "site"}, "the same site"),
        ({"flat_rule": True}, "outside the paper recipe"),
        ({"start_from": "edaqa"}, "boosted trees of the default recipe"),
    ],
)
def test_an_impossible_comparison_is_explained(manifest, labels, options, message):
    with pytest.raises(frisson.FrissonError, match=message):
        artifacts.evaluate(manifest, labels, **options)


def test_a_copy_of_a_recording_in_another_fold_is_refused(manifest, labels, tmp_path):
    for name in ["0.csv", "1.csv"]:
        (tmp_path / name).write_bytes(manifest.with_name("0.csv").read_bytes())
    with pytest.raises(frisson.ModelError, match="same signal"):
        artifacts.evaluate(tmp_path, labels[labels.recording < "2"], by="recording")


def test_a_damaged_model_file_is_refused_by_name(command, manifest, tmp_path):
    frisson.eda.Model.load().save(tmp_path / "cut.json")
    (tmp_path / "cut.json").write_text((tmp_path / "cut.json").read_text()[:5000])
    done = command("eda", manifest, "--model", tmp_path / "cut.json", "--out", tmp_path, status=1)
    assert "cut.json: the model file is damaged" in done.stderr


def test_agreement_is_scikit_learns_and_fleiss_formula(labels):
    found = artifacts.agreement(labels)
    votes = labels.pivot(index=["recording", "start_s"], columns="rater", values="label")
    pairs = [(votes[one], votes[other]) for one, other in itertools.combinations("abc", 2)]
    assert list(found.cohen_kappa[:3]) == pytest.approx(
        [metrics.cohen_kappa_score(*pair) for pair in pairs]
    )
    observed = np.mean([(one == other).mean() for one, other in pairs])
    chance = (labels.label.value_counts(normalize=True) ** 2).sum()
    assert found.agreement_percent[3] == pytest.approx(100 * observed)
    assert found.fleiss_kappa[3] == pytest.approx((observed - chance) / (1 - chance))
    with pytest.raises(frisson.ModelError, match="two raters"):
        artifacts.agreement(labels[labels.rater == "a"])


def test_impact_is_scipys_tests_of_the_periods(manifest, labels):
    found = artifacts.impact(manifest, labels)
    periods = found.periods
    assert periods.artifact_windows.sum() == len(labels.query("rater == 'a' & label != 'clean'"))
    assert periods.range_uS.mean() > periods.clean_range_uS.mean()

    row = found.impact.set_index(["factor", "measure"]).loc["artifacts", "range_uS"]
    expected = stats.ks_2samp(periods.range_uS, periods.clean_range_uS)
    assert [row.d, row.p_value] == pytest.approx([expected.statistic, expected.pvalue])
    lost = periods.responses - periods.clean_responses
    expected = stats.spearmanr(periods.artifact_windows, lost)
    assert list(found.correlation.loc[0, ["rho", "p_value"]]) == pytest.approx(list(expected))


def test_training_on_the_experts_labels_rebuilds_the_built_in_model(data):
    model = artifacts.train(data / "labelled/recordings.csv", data / "labelled/labels.csv")
    assert model.sha256 == frisson.eda.Model.load().sha256, "rebuild it: see docs/detector.md"


def test_the_shipped_paper_model_is_what_its_recipe_gives(data):
    inputs = (data / "labelled/recordings.csv", data / "labelled/labels.csv")
    rebuilt = artifacts.train(*inputs, recipe="paper")
    with pytest.warns(frisson.FrissonWarning, match="already learned"):
        found = artifacts.evaluate(*inputs, model=["paper", rebuilt]).predictions
    # Its features depend on the solver's last digits, so the two need not be the same file.
    one, other = (rows.artifact.to_numpy() for _, rows in found.groupby("model"))
    assert (one == other).mean() > 0.99


def test_the_default_recipe_agrees_with_the_experts_on_held_out_groups(data):
    folder = data / "labelled"
    with pytest.warns(frisson.FrissonWarning, match="some people are in both"):
        found = artifacts.evaluate(folder / "recordings.csv", folder / "labels.csv", by="group")
    scores = found.scores
    assert (scores.windows[0], scores.artifacts[0]) == (11759, 1585)
    assert scores.kappa[0] >= 0.85
