"""`frisson live stress` on replayed, simulated desks. test_record.py has it on a real display."""

import json
import subprocess
import sys

import pandas as pd
import pytest

import frisson


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    return frisson.desk.simulate(out, participants=8, days=2, writing=40, effect=1)


@pytest.fixture(scope="module")
def model(study):
    return frisson.stress.train(study, device="keyboard", classifier="naive-bayes", permutations=19)


@pytest.fixture(scope="module")
def newcomer(tmp_path_factory):
    """Someone's two logs, each of ten minutes' writing and then half a minute with the mouse."""
    out = tmp_path_factory.mktemp("newcomer")
    frisson.desk.simulate(out, participants=1, days=1, writing=600, effect=1, seed=1)
    return {name: out / f"simulated_P01_day1_{name}.csv" for name in ["neutral", "stress"]}


def replayed(model, log, **options):
    return pd.DataFrame(frisson.live.stress(model, log, speed="max", **options))


def test_the_estimates_are_those_of_predict(model, newcomer):
    for log in newcomer.values():
        lines, blocks = replayed(model, log, block=30, step=10), model.predict(log, block=30)
        both = blocks.merge(lines[lines.type == "estimate"], on=["start_s", "end_s"])
        assert len(both) == blocks.probability.count() == 20
        for column in ["probability", "stress", "model_accuracy", "model_p_value"]:
            assert list(both[f"{column}_x"]) == list(both[f"{column}_y"])
        assert (both.model_beats_chance == 1).all()


def test_too_little_input_is_said_once_and_gives_no_estimate(model, newcomer):
    [line] = frisson.live.stress(model, newcomer["stress"], block=5, speed="max")
    assert (line["type"], line["reason"]) == ("no_estimate", "fewer than 50 letters were typed")
    assert "probability" not in line


def test_a_break_is_suggested_only_if_asked_for_and_after_sustained_stress(model, newcomer):
    lines = replayed(model, newcomer["stress"], break_after=240)
    # The model learnt from blocks of 70 s.
    assert list(lines.end_s[lines.type == "break"]) == [250, 490]
    assert "break" not in set(replayed(model, newcomer["neutral"], break_after=240).type)
    assert "break" not in set(replayed(model, newcomer["stress"]).type)


def test_a_model_that_normalises_takes_the_baseline_that_predict_takes(study, newcomer, tmp_path):
    options = {"device": "keyboard", "classifier": "svm", "permutations": 0}
    model = frisson.stress.train(study, normalise="person-mean", **options)
    with pytest.raises(frisson.FrissonError, match="give it as --baseline"):
        replayed(model, newcomer["stress"])
    lines = replayed(model, newcomer["stress"], block=60, step=60, baseline=newcomer.values())
    blocks = model.predict(newcomer["stress"].with_name("recordings.csv"), block=60)
    expected = blocks.probability[blocks.condition == "stress"].dropna()
    assert list(lines.probability.dropna()) == list(expected)
    assert (lines.model_beats_chance.dropna() == 0).all()


def test_a_model_of_the_mouses_totals_looks_back_as_far_as_those_were_taken(study, newcomer):
    model = frisson.stress.train(study, device="mouse", signals="timing", permutations=0)
    assert {"dwell", "moving", "travel", "direction_change"} & set(model.features)
    estimate = replayed(model, newcomer["stress"]).query("type == 'estimate'").iloc[0]
    assert (estimate.start_s, estimate.end_s) == (600, 630)


def test_it_outlives_its_reader(model, newcomer, tmp_path):
    model.save(tmp_path / "model.json")
    flags = [newcomer["stress"], "--model", tmp_path / "model.json", "--speed=300"]
    line = [sys.executable, "-m", "frisson", "live", "stress", *flags]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert json.loads(run.stdout.readline())["type"] == "estimate"
        run.stdout.close()
        assert "better than chance" in run.stderr.read()
    assert run.returncode == 0
