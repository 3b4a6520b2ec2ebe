import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import frisson

pytestmark = pytest.mark.filterwarnings("ignore::frisson.FrissonWarning")

RATE = 100
ONSETS = 10 + 15 * np.arange(12)
RATINGS = [9, 2, 10, 1, 8, 3, 5, 7, 9, 2, 8, 1]


def write_person(folder, number):
    """A simulated person whose brow tenses at each high rating, while the cheek does nothing."""
    random = np.random.default_rng(number)
    time_s = np.arange(190 * RATE) / RATE
    relevant = ONSETS[np.array(RATINGS) > 7]
    tense = sum((time_s > onset) & (time_s < onset + 1) for onset in relevant)
    columns = {
        "time_s": time_s,
        "EDA (uS)": 4 + 0.2 * np.sin(time_s / 20 + number),
        "EMG brow": random.normal(0, 1 + tense),
        "EMG cheek": random.normal(0, 1, time_s.size),
    }
    pd.DataFrame(columns).to_csv(folder / f"p{number}.csv", index=False, float_format="%.5f")
    return pd.DataFrame({"recording": f"p{number}.csv", "onset": ONSETS, "rating": RATINGS})


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    pd.concat(write_person(folder, number) for number in range(5)).to_csv(
        folder / "events.csv", index=False
    )
    return folder


def rated(study):
    return {"events": study / "events.csv", "rating": "rating"}


def test_python_and_the_command_give_the_same_tables(study, command, tmp_path):
    found = frisson.events.analyze(study, **rated(study), window=(-1, 3), slice=0.5)
    flags = ["--rating", "rating", "--window", "-1,3", "--slice", "0.5", "--out", tmp_path]
    done = command("events", study, "--events", study / "events.csv", *flags)
    for name in ["averages", "anova", "features"]:
        pd.testing.assert_frame_equal(getattr(found, name), pd.read_csv(tmp_path / f"{name}.csv"))
    assert "10 events of p0.csv" in done.stderr
    assert "EMG brow" in (tmp_path / "report.html").read_text("utf-8")

    tested = found.anova.query("aggregate == 'mean' and effect == 'class:time'")
    assert list(tested.channel) == ["eda", "EMG brow", "EMG cheek"]
    assert list(tested.p_value < 0.001) == [False, True, False]
    silent = found.participants.query("channel == 'eda'")
    assert silent.amplitude_uS.isna().all()
    assert (silent[["magnitude_uS", "response_rate"]] == 0).all(axis=None)


def test_what_is_missing_is_named_and_never_zero(study, command, tmp_path):
    folder = shutil.copytree(study, tmp_path / "study")
    pd.read_csv(folder / "p1.csv").drop(columns="EMG brow").to_csv(folder / "p1.csv", index=False)
    events = pd.read_csv(folder / "events.csv").query("recording != 'p4.csv'")
    events.loc[events.recording == "p2.csv", "rating"] = 9
    events.loc[0, "onset"] = 9000
    with pytest.warns(frisson.FrissonWarning) as warned:
        found = frisson.events.analyze(folder, events=events, rating="rating")
    said = "\n".join(str(warning.message) for warning in warned)
    assert "p1.csv left out for `EMG brow`: the recording has no such channel" in said
    assert "p4.csv" in found.problems[0]
    lost = found.trials.query("included == 0")
    assert set(zip(lost.recording, lost.reason, strict=True)) == {
        ("p0.csv", "outside-recording"),
        ("p1.csv", "missing-channel"),
        ("p2.csv", "missing-class"),
    }
    unmeasured = lost.query("reason != 'missing-class'")
    assert unmeasured[["change", "magnitude_uS", "responded"]].isna().all(axis=None)

    events.to_csv(folder / "events.csv", index=False)
    flags = ["--events", folder / "events.csv", "--rating", "rating", "--out", tmp_path / "out"]
    assert "p4.csv" in command("events", folder, *flags, status=1).stderr
    assert (tmp_path / "out" / "anova.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"channels": ["eda", "EMG chin"]}, "no recording has a channel `EMG chin`"),
        ({"rating": "score"}, "no column `score`"),
        ({"classes": ["relevant", "boring"]}, "no event is of the class `boring`"),
        ({"slice": 3}, "divides the window"),
        ({"views": "rating"}, "holds the classes"),
    ],
)
def test_a_slip_is_named(study, options, message):
    with pytest.raises(frisson.FrissonError, match=message):
        frisson.relevance.evaluate(study, **rated(study) | options)


def test_an_evaluation_is_the_same_on_any_number_of_threads(study, command, tmp_path):
    found = frisson.relevance.evaluate(study, **rated(study), feature_set="m1", permutations=19)
    assert found.scores.accuracy[0] > 0.9
    assert found.scores.p_refit[0] == 0.05
    flags = ["--rating", "rating", "--feature-set", "m1", "--threads", 1, "--out", tmp_path]
    command("relevance", "evaluate", study, "--events", study / "events.csv", *flags)
    written = pd.read_csv(tmp_path / "predictions.csv")
    np.testing.assert_allclose(written.probability, found.predictions.probability, rtol=1e-12)


def test_a_saved_model_judges_a_new_persons_unrated_events(study, command, tmp_path):
    model = frisson.relevance.train(study, **rated(study))
    model.save(tmp_path / "model.json")
    events = write_person(tmp_path, 99).drop(columns="rating")
    events.loc[len(events)] = ["p99.csv", 189]
    found = pickle.loads(pickle.dumps(model)).predict(tmp_path / "p99.csv", events=events)
    assert list(found.predicted[:12] == "relevant") == [r > 7 for r in RATINGS]
    assert np.isnan(found.probability[12])
    assert found.reason[12] == "outside-recording"

    events.to_csv(tmp_path / "events.csv", index=False)
    flags = ["--events", tmp_path / "events.csv", "--model", tmp_path / "model.json"]
    command("relevance", "predict", tmp_path / "p99.csv", *flags, "--out", tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(written.probability, found.probability)
    with pytest.raises(frisson.ModelError, match="not a usable relevance model"):
        frisson.relevance.Model.load(tmp_path / "events.csv")


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_folds_by_another_column_hold_out_its_trials_and_say_so(study, recipe):
    events = pd.read_csv(study / "events.csv")
    events["block"] = np.where(events.onset < 100, "early", "late")
    options = {"rating": "rating", "by": "block", "personal": True, "recipe": recipe}
    with pytest.warns(frisson.FrissonWarning, match="some people are in both"):
        found = frisson.relevance.evaluate(study, events=events, **options)
    assert list(found.folds.fold[:2]) == ["early", "late"]
    assert ((found.predictions.onset_s < 100) == (found.predictions.fold == "early")).all()
    assert found.scores.accuracy[0] > 0.8
    assert "some people are in both" in found.html

    # A fold's own classes have no say in its predictions.
    late = events.block == "late"
    events.loc[late & ~events.rating.between(4, 7), "rating"] = 11 - events.rating
    flipped = frisson.relevance.evaluate(study, events=events, **options)
    before, after = (it.predictions.query("fold == 'late'")[:10] for it in (found, flipped))
    assert list(before.probability) == list(after.probability)


def test_folds_by_a_column_that_keeps_people_apart_need_no_caveat(study):
    events = pd.read_csv(study / "events.csv")
    events["site"] = np.where(events.recording < "p2", "north", "south")
    found = frisson.relevance.evaluate(study, events=events, rating="rating", by="site")
    assert list(found.folds.trials[:2]) == [20, 30]
    assert not any("in both" in note for note in found.notes)


def test_recordings_in_memory_give_what_their_files_give(study):
    recordings = [frisson.read(path) for path in sorted(study.glob("p*.csv"))]
    found, expected = (frisson.events.analyze(it, **rated(study)) for it in (recordings, study))
    pd.testing.assert_frame_equal(found.anova, expected.anova)
    assert found.trials.rating.sum() == 3 * 5 * (sum(RATINGS) - 5 - 7)
    assert [axes.get_title("left") for axes in found.plot().axes] == list(
        found.channels.channel[:3]
    )
    with pytest.raises(frisson.AmbiguousInputError, match="its own name"):
        frisson.events.analyze(recordings[:1] * 2, **rated(study))


def test_a_raters_label_leaves_a_trial_out(study):
    label = {"recording": "p1", "start_s": 11, "end_s": 12, "rater": "a", "label": "artifact"}
    found = frisson.events.analyze(study, **rated(study), labels=pd.DataFrame([label]))
    lost = found.trials.query("included == 0")[["recording", "onset_s", "channel", "reason"]]
    assert lost.to_numpy().tolist() == [["p1.csv", 10, "eda", "artifact"]]
    assert "unrepaired artifact were left out (n = 1)" in found.html


def test_results_pickle_and_then_save_the_same_files(study, tmp_path):
    found = frisson.events.analyze(study, **rated(study))
    found.save(tmp_path / "a")
    pickle.loads(pickle.dumps(found)).save(tmp_path / "b")
    assert (tmp_path / "a" / "mean-eda.svg").exists()
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()


def test_contrasts_are_scipys_paired_tests_with_holms_correction(study):
    events = pd.read_csv(study / "events.csv")
    events["trial_type"] = pd.cut(events.rating, [0, 3, 7, 10], labels=["low", "mid", "top"])
    found = frisson.events.analyze(study, events=events, channels="EMG brow")
    scores = found.participants.pivot(index="participant", columns="class", values="change")
    courses = found.slices.query("aggregate == 'mean'")
    means = courses.pivot_table(index="participant", columns="class", values="value_sd")
    for score, wide in [("change", scores), ("window_mean_sd", means)]:
        rows = found.contrasts[found.contrasts.score == score]
        pairs = zip(rows["class"], rows.against, strict=True)
        tests = [stats.ttest_rel(wide[one], wide[other]) for one, other in pairs]
        assert len(tests) == 3
        np.testing.assert_allclose(rows[["t", "p_value"]], [test[:2] for test in tests])
        intervals = [test.confidence_interval() for test in tests]
        np.testing.assert_allclose(rows[["low", "high"]], intervals, rtol=1e-6)
        rows = rows.sort_values("p_value")
        np.testing.assert_allclose(rows.p_holm, (rows.p_value * [3, 2, 1]).cummax().clip(upper=1))
        np.testing.assert_allclose(found.classes[found.classes.score == score].sd, wide.std())


def test_bemkl_agrees_with_its_authors_program(data):
    train, test = (pd.read_csv(data / "bemkl" / name) for name in ["train.csv", "test.csv"])
    views, unseen = ([rows.filter(like=v) for v in ["v1_", "v2_"]] for rows in [train, test])
    expected = pd.read_csv(data / "bemkl/predictions_seed1606.csv").query("iterations == 5000").p
    np.testing.assert_allclose(frisson.relevance.bemkl(views, train.y, unseen), expected, atol=1e-3)


def test_the_face_studys_own_trial_values_are_reproduced(data):
    settings = {"channels": "corrugator", "change_window": (1.9, 4), "change_step": 0.1}
    trials = frisson.events.analyze(data / "faces", **settings).trials
    trials["event_no"] = trials.groupby(["participant", "class"]).cumcount() + 1
    theirs = pd.read_csv(data / "faces/derivatives/CorrugatorEventData.csv")
    theirs["participant"] = theirs.Subject.map("sub-{:02}".format)
    theirs["class"] = theirs.Stimulus.str.lower()
    both = trials.merge(theirs)
    assert len(both) == 432
    np.testing.assert_allclose(both.log_ratio, both.EMG_corr_mean, atol=1e-6)


def test_the_face_studys_anova_agrees_with_pingouin(data):
    found = frisson.events.analyze(data / "faces", classes=["angry", "happy"])
    rows = found.anova.query("channel == 'corrugator' and aggregate == 'mean'").set_index("effect")
    expected = pytest.approx([6.824, 0.320, 0.001225], rel=1e-3)
    assert list(rows.loc["class:time", ["f", "epsilon", "p_value"]]) == expected
    assert set(found.trials.query("loose_sensor == 1").participant) == {"sub-25"}


def test_faces_are_told_apart_in_unseen_people_unless_shuffled(data):
    settings = {"classes": ["angry", "happy"], "feature_set": "auto"}
    real, shuffled = (
        frisson.relevance.evaluate(data / "faces", shuffle=shuffle, **settings).scores.loc[0]
        for shuffle in [False, True]
    )
    assert real.p_value < 0.01
    assert shuffled.p_value > 0.05
    assert shuffled.accuracy == pytest.approx(0.5, abs=0.08)
