import pickle

import numpy as np
import pandas as pd
import pytest

import frisson


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    return frisson.desk.simulate(out, participants=8, days=2, writing=40, effect=1)


def test_the_published_null_result_is_reported_as_one(data):
    result = frisson.stress.evaluate(data / "mouse-stress" / "recordings.csv")
    nested, _, best = result.scores.itertuples()
    assert "no better than chance" in result.verdict
    assert result.verdict in result.html
    assert nested.selection == "nested"
    assert nested.p_value > 0.05
    assert best.optimistic
    assert "optimistic" in best.model
    assert best.accuracy > nested.accuracy
    assert best.chance > 0.55


def test_the_command_writes_what_python_returns(study, command, tmp_path):
    flags = ["--device", "mouse", "--permutations", "19", "--classifier", "knn,naive-bayes"]
    said = command("stress", "evaluate", study, "--out", tmp_path, *flags).stdout
    result = frisson.stress.evaluate(
        study, device="mouse", permutations=19, classifier=["knn", "naive-bayes"]
    )
    assert said.startswith(repr(result))
    assert "simulated" in said
    assert "no better" not in result.verdict
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert ",".join(scores.columns[:8]) == "model,accuracy,precision,recall,f1,kappa,auc,p_value"
    np.testing.assert_allclose(scores.accuracy, result.scores.accuracy, rtol=1e-5)
    right = result.predictions.truth == result.predictions.stress
    by_model = right.groupby(result.predictions.model, sort=False).mean()
    np.testing.assert_allclose(by_model, result.scores.accuracy)


def test_a_model_judges_new_people_and_declines_thin_blocks(study, tmp_path):
    frisson.stress.train(study, device="keyboard", permutations=19).save(tmp_path / "model.json")
    model = pickle.loads(pickle.dumps(frisson.stress.Model.load(tmp_path / "model.json")))
    assert model.held_out["p_value"] == 0.05
    assert model.held_out["participants"] == 8

    new = frisson.desk.simulate(
        tmp_path / "new", participants=8, days=1, writing=40, effect=1, seed=1
    )
    found = model.predict(new)
    assert (found.stress == (found.condition == "stress")).mean() > 0.8
    thin = model.predict(new, block=5)
    assert thin.stress.isna().all()
    assert thin.reason.str.contains("fewer than 50").all()


def test_a_pilot_is_told_what_its_size_allows(tmp_path):
    pilot = frisson.desk.simulate(tmp_path, participants=4, days=1, writing=30, effect=2)
    result = frisson.stress.evaluate(pilot, device="keyboard", signals="pressure")
    assert (result.scores.accuracy[0], result.scores.p_value[0]) == (1, 2 / 16)
    assert "only 16 labellings, too few" in repr(result)
    assert "k = 3 at most" in repr(result)


def test_a_model_that_normalises_needs_the_person(study):
    model = frisson.stress.train(study, device="mouse", normalise="person-mean", permutations=0)
    found = model.predict(study)
    assert (found.stress == (found.condition == "stress")).mean() > 0.9
    assert "baseline" in model.predict(study.parent / found.recording[0]).reason[0]


def test_a_manifest_with_other_words_is_explained(study):
    renamed = study.with_name("renamed.csv")
    pd.read_csv(study).replace({"stress": "hard", "neutral": "easy"}).to_csv(renamed, index=False)
    with pytest.raises(frisson.FrissonError, match="--classes"):
        frisson.stress.evaluate(renamed)
    options = {"recipe": "paper", "signals": "timing", "permutations": 0}
    result = frisson.stress.evaluate(renamed, classes=("hard", "easy"), **options)
    assert result.verdict.startswith("Optimistic")
    assert result.scores.equals(frisson.stress.evaluate(study, **options).scores)
