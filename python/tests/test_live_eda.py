import json
import os
import pty
import signal
import subprocess
import sys
import threading
import time
import tty
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import frisson

LIVE = [sys.executable, "-m", "frisson", "live", "eda"]
AT_4_HZ = ["--rate", "4", "--unit", "uS"]
VERDICT = ["start_s", "end_s", "artifact", "probability", "kind"]


@pytest.fixture(scope="module")
def samples():
    """Ten simulated minutes at 4 Hz, with artifacts."""
    recording = frisson.eda.simulate(600, artifacts_per_min=1.5).recording
    return recording.channels[0].values.astype(float).round(4)


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def rows(lines, kind="window", participant=None):
    own = [each for each in lines if participant in (None, each["participant"])]
    return pd.DataFrame([each for each in own if each["type"] == kind])


def assert_verdicts(lines, values, participant=None, rate=4):
    expected = frisson.eda.analyze(values, rate=rate, unit="uS").windows
    assert 0 < expected.artifact.mean() < 1
    streamed = rows(lines, participant=participant)[VERDICT]
    assert streamed.to_csv(float_format="%g") == expected[VERDICT].to_csv(float_format="%g")


@contextmanager
def running(*flags):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*LIVE, *map(str, flags)], text=True, **pipes) as process:
        deadline = threading.Timer(180, process.kill)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.kill()


def read_until(process, **wanted):
    lines = []
    for text in process.stdout:
        lines.append(json.loads(text))
        if wanted.items() <= lines[-1].items():
            return lines
    pytest.fail(process.stderr.read())


def stop(process):
    process.send_signal(signal.SIGINT)
    lines = parsed(process.stdout.read())
    assert process.wait() == 0, process.stderr.read()
    return lines


def test_stdin_gives_the_rows_of_the_batch_tables_and_a_recording(command, samples, tmp_path):
    text = "\n".join(map(str, samples))
    lines = parsed(command("live", "eda", *AT_4_HZ, "--record", tmp_path, input=text).stdout)
    assert_verdicts(lines, samples)
    (recording,) = tmp_path.glob("*.csv")
    batch = frisson.eda.analyze(recording)
    assert_verdicts(lines, frisson.read(recording).channels[0].values)
    assert list(rows(lines).columns[2:]) == list(batch.windows.columns)
    quality = rows(lines, "quality").query("start_s % 300 == 0 and end_s - start_s == 300")
    assert list(quality.columns[2:]) == list(batch.quality.columns)
    assert list(quality.quality) == list(batch.quality.quality)


@pytest.mark.parametrize(
    ("head", "line", "flags"),
    [
        ("\ufeffLab 2, left hand\r\n\r\nEDA\r\n", "{comma}\r\n\r\n", ["--unit", "uS"]),
        ("", "{comma}\r", ["--unit", "uS", "--decimal", "comma"]),
        ("Time (s);GSR (µS)\n", "{time};{comma}\n", []),
        ("millis,battery,eda_nS\nms,%,nS\n", "{ms},97,{nano:.1f}\n", []),
        ("participant time_s eda_uS\n", "P01 {time} {value}\n", []),
        ("", '  {time}  "{value}"\n', ["--columns", "time_s,eda_uS"]),
    ],
)
def test_lines_as_devices_write_them(command, samples, head, line, flags):
    def spelled(index, value):
        comma = str(value).replace(".", ",")
        return line.format(
            time=index / 4, ms=index * 250, value=value, comma=comma, nano=value * 1e3
        )

    text = head + "".join(spelled(*each) for each in enumerate(samples))
    assert_verdicts(parsed(command("live", "eda", "--rate", 4, *flags, input=text).stdout), samples)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("1\n", ["--unit", "uS"], "--rate"),
        ("1\n", ["--rate", "4"], "--unit"),
        ("1,512\n", AT_4_HZ, "--decimal comma"),
        ("a,b\n1,2\n", AT_4_HZ, "--channel"),
        ("", AT_4_HZ, "no sample"),
        ("1\n", [*AT_4_HZ, "--model", "paper"], "cannot judge a stream"),
        ("1\n", [*AT_4_HZ, "--step", "7"], "a multiple of 5 s"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(command, text, flags, cause):
    assert cause in command("live", "eda", *flags, input=text, status=1).stderr


def test_a_recording_can_be_played_again_with_its_gaps(command, samples, tmp_path):
    command("live", "eda", *AT_4_HZ, "--record", tmp_path, input="\n".join(map(str, samples)))
    lines = next(tmp_path.glob("*.csv")).read_text().splitlines()
    del lines[401:601]
    holed = np.where(np.arange(2400) // 200 == 2, np.nan, samples)
    assert_verdicts(
        parsed(command("live", "eda", "--rate", 4, input="\n".join(lines)).stdout), holed
    )


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*LIVE, *AT_4_HZ], input=b"2\n" * 99, stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, b"No space left" in done.stderr) == (1, True)


def test_a_first_sample_that_is_no_number_is_no_header(command, samples):
    text = "\n".join(map(str, ["N/A", *samples]))
    lines = parsed(command("live", "eda", *AT_4_HZ, input=text).stdout)
    assert_verdicts(lines, [np.nan, *samples])


def test_faulty_samples_of_one_participant_move_no_other_sample(command, samples):
    lines, holed = ["participant,time_s,eda_uS"], samples.copy()
    for index, value in enumerate(samples):
        line = f"<b>,{index / 4},{value}"
        faults = {
            10: [],
            20: [line, line],
            30: [line, f"<b>,{index / 4 - 2},{samples[index - 8]}"],
            40: [f"<b>,{index / 4},ERR"],
            50: [line, f"garbled {index},0,1", "\0garbage" * 1000, lines[0]],
        }
        lines += [f"A,{index / 4},{value}", *faults.get(index % 200, [line])]
        if index % 200 in (10, 40):
            holed[index] = np.nan
    lines = parsed(command("live", "eda", "--rate", 4, input="\n".join(lines)).stdout)
    assert_verdicts(lines, samples, "A")
    assert_verdicts(lines, holed, "<b>")
    (end,) = rows(lines, "end", "<b>").itertuples()
    assert (end.samples, end.missing, end.discarded) == (2376, 24, 24)


@pytest.mark.parametrize("vanishes", [False, True])
def test_a_stalled_or_vanished_reader_stops_nothing(samples, tmp_path, vanishes):
    copies = 50 if vanishes else 400
    with running(*AT_4_HZ, "--record", tmp_path) as process:
        if vanishes:
            process.stdout.close()
        process.stdin.write("".join(f"{value}\n" for value in samples) * copies)
        process.stdin.close()
        assert "recording" in process.stderr.readline()
        assert ("has been closed" if vanishes else "not being read") in process.stderr.readline()
        if not vanishes:
            assert 10_000 < len(parsed(process.stdout.read())) < 120 * copies
        assert process.wait() == 0
    (recording,) = tmp_path.glob("*.csv")
    assert recording.read_bytes().count(b"\n") == 1 + len(samples) * copies


def test_a_serial_port_that_is_unplugged_alerts_and_leaves_a_gap(samples, tmp_path):
    def plug_in():
        board, port = pty.openpty()
        tty.setraw(port)
        (tmp_path / "port").unlink(missing_ok=True)
        (tmp_path / "port").symlink_to(os.ttyname(port))
        return board, port

    # The first line on a port may be the end of a longer number, and is dropped.
    def send(board, values):
        os.write(board, "".join(f"{value}\r\n" for value in values).encode())

    board, port = plug_in()
    with running(*AT_4_HZ, "--serial", f"P01={tmp_path / 'port'}") as process:
        read_until(process, alert="silent", participant="P01")
        send(board, ["5", *samples[:240]])
        assert read_until(process, type="alert")[-1]["alert"] is None
        lines = read_until(process, type="window", end_s=50)
        os.close(board), os.close(port)
        lines += read_until(process, alert="silent", participant="P01")
        board, port = plug_in()
        time.sleep(2)
        send(board, ["5"])
        for value in samples[240:260]:
            send(board, [value])
            time.sleep(0.25)
        send(board, samples[260:480])
        lines += read_until(process, type="alert", time_s=60)
        assert lines[-1]["alert"] != "silent"
        lines += read_until(process, type="window", end_s=115) + stop(process)
    assert (lines[-1]["samples"], rows(lines).state[12]) == (480, "gap")
    assert lines[-1]["missing"] >= 4 * 6


def outlet_of(pylsl, name):
    info = pylsl.StreamInfo(name, "GSR", 2, 8, "double64", name + " 1")
    info.set_channel_labels(["PPG", "Ch2"])
    info.set_channel_types(["PPG", "EDA"])
    info.set_channel_units(["mV", "microsiemens"])
    return pylsl.StreamOutlet(info)


def test_streams_go_to_and_from_pylsl_and_survive_a_restart(samples):
    pylsl = pytest.importorskip("pylsl")
    values = np.repeat(samples, 2)
    outlet, start_s = outlet_of(pylsl, "wrist's sensor"), pylsl.local_clock()

    def send(indices):
        assert outlet.wait_for_consumers(20)
        for index in indices:
            outlet.push_sample([7, values[index]], start_s + index / 8)

    with running("--lsl", "P01=wrist's sensor", "--publish") as process:
        (stream,) = pylsl.resolve_byprop("name", "frisson-live", timeout=20)
        inlet = pylsl.StreamInlet(stream)
        inlet.open_stream(timeout=20)
        send(range(2400))
        lines = read_until(process, type="window", end_s=290)
        outlet = None
        outlet = outlet_of(pylsl, "wrist's sensor")
        send([*range(2390, 3000), *range(3080, 4800)])
        lines += read_until(process, type="window", end_s=590)
        lines += stop(process)
        assert [json.loads(inlet.pull_sample(timeout=20)[0][0]) for _ in lines] == lines
    values[3000:3080] = np.nan
    assert_verdicts(lines, values, "P01", rate=8)


def test_python_replays_a_study_and_judges_pieces(exports, samples):
    lines = list(frisson.live.eda(exports / "recordings.csv", speed="max"))
    names = pd.read_csv(exports / "recordings.csv").recording
    assert sorted(rows(lines, "end").participant) == sorted(names)
    batch = frisson.eda.analyze(exports / names[0])
    live = rows(lines, "quality", names[0]).merge(batch.quality, on=["start_s", "end_s", "time"])
    assert len(live) > 1
    assert list(live.movement_x) == list(live.movement_y)
    assert list(live.quality_x) == list(live.quality_y)

    analyzer = frisson.live.Analyzer(rate=4, unit="uS", temperature=True)
    lines = [line for value in samples for line in analyzer.push(value, temperature=33)]
    lines += analyzer.finish()
    assert_verdicts(lines, samples)
    assert rows(lines, "quality").temperature_C.iloc[-1] == 33
    with pytest.raises(frisson.SettingError, match="finished"):
        analyzer.push(1, temperature=33)
