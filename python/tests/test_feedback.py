"""`frisson study search --model`, with a simulated reader behind a pylsl stream.

The samples and the ratings are dated back, so that minutes of a session take seconds.
"""

import uuid
import warnings

import numpy as np
import pandas as pd
import pytest
from lab import rating, serving, wait_until

import frisson

RATE = 100
ONSETS = 70 + 20 * np.arange(8)
IS_RELEVANT = np.arange(8) % 2 == 0
SENSES = ["cat forest prey", "car engine speed", "guitar string amplifier", "fighter jet wing"]


def reader(seed):
    """Four minutes, with a response and a frown after each relevant abstract."""
    random, time_s = np.random.default_rng(seed), np.arange(240 * RATE) / RATE
    since = time_s[:, None] - ONSETS[IS_RELEVANT]
    age = np.maximum(since - 2, 0)
    responses = (np.exp(-age / 3) - np.exp(-age / 0.75)) @ random.uniform(0.5, 1, 4)
    eda = 5 + 0.3 * np.sin(time_s / 5 + seed) + responses + random.normal(0, 0.001, len(time_s))
    brow = random.normal(0, 1 + 0.5 * ((since > 0) & (since < 1)).any(axis=1))
    return pd.DataFrame({"time_s": time_s, "eda_uS": eda, "corrugator": brow})


def write(folder, people):
    folder.mkdir()
    for person in people:
        reader(person).to_csv(folder / f"P{person}.csv", index=False)
    events = pd.DataFrame({"onset": ONSETS, "rating": np.where(IS_RELEVANT, 9, 2)})
    events.to_csv(folder / "ratings.csv", index=False)
    manifest = pd.DataFrame({"recording": [f"P{it}.csv" for it in people], "events": "ratings.csv"})
    manifest.to_csv(folder / "recordings.csv", index=False)
    return folder / "recordings.csv"


@pytest.fixture(scope="module")
def flags(command, tmp_path_factory):
    """A model, a corpus in which `jaguar` has four senses, and a protocol of one query."""
    folder = tmp_path_factory.mktemp("feedback")
    training = write(folder / "training", range(6))
    command("relevance", "train", training, "--rating=rating", "--out", folder / "model.json")
    abstracts = [f"jaguar {sense} study{number}" for number in range(9) for sense in SENSES]
    pd.DataFrame({"abstract": abstracts}).to_csv(folder / "corpus.csv", index=False)
    frisson.search.index(folder / "corpus.csv", folder / "index")
    protocol = "[search]\nqueries = 1\nranked = 8\nrandom = 0\ncalibration_s = 80"
    (folder / "protocol.toml").write_text(protocol)
    files = {"--model": "model.json", "--index": "index", "--protocol": "protocol.toml"}
    return {flag: folder / name for flag, name in files.items()}


class Amplifier:
    """Sends a reader whose four minutes ended just before the test began."""

    def __init__(self, pylsl, labels=("corrugator", "GSR")):
        self.pylsl, self.labels, self.name = pylsl, labels, f"amplifier-{uuid.uuid4()}"
        self.start_s, self.signals = pylsl.local_clock() - 250, reader(99)
        self.switch_on()

    def switch_on(self):
        info = self.pylsl.StreamInfo(self.name, "Physio", 2, RATE, "double64", self.name)
        info.set_channel_labels(list(self.labels))
        info.set_channel_units(["uV", "uS"])
        self.outlet = self.pylsl.StreamOutlet(info)

    def send(self, study, start_s, end_s):
        """Sends a span, and then waits until the server shows a later sample."""
        wait_until(self.outlet.have_consumers)
        span = self.signals[self.signals.time_s.between(start_s, end_s)]
        for time_s, eda, brow in span.itertuples(index=False):
            self.outlet.push_sample([brow, eda], self.start_s + time_s)

        def has_arrived():
            self.outlet.push_sample([end_s, end_s])
            return [each["detail"] for each in study.overview()["devices"]] == [str(end_s)] * 2

        wait_until(has_arrived)

    def post(self, study, content, time_s):
        study.post("P1", content, age_s=self.pylsl.local_clock() - self.start_s - time_s)


def command_line(flags, amplifier, store):
    given = flags | {"--stream": amplifier.name, "--store": store}
    return ["search", *(f"{flag}={value}" for flag, value in given.items())]


def exported(store):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", frisson.FrissonWarning)
        return frisson.study.export(store, store.with_name("export"))["events"]


def begin(study, amplifier):
    study.enrol("P1")
    for content in [{"kind": "done"}, {"kind": "done"}, {"kind": "query", "text": "jaguar"}]:
        amplifier.post(study, content, 0)


def read(study, amplifier, store, places):
    """Rates the abstracts at these places, and gives the sense of each."""

    def judged():
        events = exported(store)
        return (events.live_probability.notna() | (events.live_reason.fillna("") != "")).all()

    senses = []
    for place in places:
        senses.append(study.screen("P1")["view"]["snippet"].split()[1])
        amplifier.post(study, rating(9 if IS_RELEVANT[place] else 2), ONSETS[place])
        wait_until(judged)
    return senses


def test_probabilities_are_those_of_predict_and_rerank_what_follows(flags, pylsl, tmp_path):
    amplifier, store = Amplifier(pylsl), tmp_path / "store"
    with serving(*command_line(flags, amplifier, store)) as study:
        amplifier.send(study, 0, 240)
        begin(study, amplifier)
        senses = read(study, amplifier, store, range(8))
    events = exported(store)
    assert events.live_reason[0] == "calibrating"
    model = frisson.relevance.Model.load(flags["--model"])
    from_files = model.predict(write(tmp_path / "reader", [99])).probability
    # The log odds differ a little, since from files the scale is that of the whole recording.
    live, expected = (np.log(p / (1 - p))[1:] for p in [events.live_probability, from_files])
    np.testing.assert_allclose(live, expected, rtol=0.1)
    assert list(events.live_probability[1:] > 0.5) == list(IS_RELEVANT[1:])

    assert list(events.feedback_count.fillna(0)) == [0, 0, 1, 2, 3, 4, 5, 6]
    assert set(senses[2:]) == {senses[2]}
    assert (events.boost[3:] > 0).all()
    assert (events.planned_abstract[3:] != events.abstract[3:]).any()
    assert events.abstract.is_unique
    assert "AUC is 1" in (tmp_path / "export" / "report.html").read_text()


def test_a_session_outlasts_its_amplifier_and_its_server(flags, pylsl, command, tmp_path):
    amplifier, store = Amplifier(pylsl), tmp_path / "store"
    line = command_line(flags, amplifier, store)
    with serving(*line) as study:
        amplifier.send(study, 0, 100)
        begin(study, amplifier)
        read(study, amplifier, store, [0, 1])
        del amplifier.outlet
        wait_until(lambda: not any(each["works"] for each in study.overview()["devices"]))
        read(study, amplifier, store, [2])
        amplifier.switch_on()
        amplifier.send(study, 120, 140)
        read(study, amplifier, store, [3])

    forgetful = [flag for flag in line if not flag.startswith(("--model", "--stream"))]
    assert "same --model" in command("study", *forgetful, "--port=0", status=1).stderr
    with serving(*line) as restarted:
        restarted.keys = study.keys
        # Too little for a new calibration.
        amplifier.send(restarted, 140, 160)
        read(restarted, amplifier, store, [4])
    events = exported(store)
    assert list(events.live_reason.fillna("")) == ["calibrating", "", "gap", "", ""]
    assert list(events.live_probability.dropna() > 0.5) == [False, False, True]


def test_a_stream_that_lacks_a_channel_is_refused(flags, pylsl, command, tmp_path):
    amplifier = Amplifier(pylsl, labels=["pulse", "GSR"])
    line = command_line(flags, amplifier, tmp_path / "store")
    assert "channel `corrugator`" in command("study", *line, "--port=0", status=1).stderr
