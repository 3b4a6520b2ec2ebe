"""The recorder, in a pseudo-terminal, on an Xvfb and a simulated board that the tests start."""

import json
import os
import select
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from lab import wait_until

import frisson

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Xvfb and simavr need Linux")

FIRMWARE = Path(__file__).parents[2] / "firmware"
HEADLESS = {
    name: value
    for name, value in os.environ.items()
    if name not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
}


@contextmanager
def running(line, **options):
    with subprocess.Popen(list(map(str, line)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def desktop():
    """The environment of a desktop of the test's own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    line = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with running(line, stdout=subprocess.PIPE, text=True) as server:
        yield HEADLESS | {"DISPLAY": f":{int(server.stdout.readline())}"}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """Runs the compiled firmware in simavr, behind a port."""
    needed = ["/usr/bin/avr-g++", "/usr/share/arduino/hardware", "/usr/include/simavr"]
    if not all(map(os.path.exists, needed)):
        pytest.skip("gcc-avr, arduino-core-avr and libsimavr-dev are not installed")
    build = tmp_path_factory.mktemp("firmware")
    subprocess.run(["make", "-s", "-C", FIRMWARE, f"BUILD={build}", "simulator"], check=True)

    @contextmanager
    def plug_in(kind, port, seconds=120):
        line = [build / "board", build / "pressure.elf", kind, port, seconds]
        with running(line, stdout=subprocess.PIPE, text=True) as process:
            wait_until(port.exists)
            yield process
        port.unlink(missing_ok=True)

    return plug_in


class Terminal:
    def __init__(self, process, screen):
        self.process, self.screen, self.unread = process, screen, ""

    def expect(self, text):
        def shows():
            while text not in self.unread and select.select([self.screen], [], [], 0)[0]:
                self.unread += os.read(self.screen, 4096).decode()
            assert text in self.unread or self.process.poll() is None, self.unread
            return text in self.unread

        wait_until(shows)
        before, self.unread = self.unread.split(text, 1)
        return before

    def press(self, keys):
        os.write(self.screen, keys)

    def stop(self):
        self.process.terminate()
        self.expect("Stopped recording")
        assert self.process.wait() == 0


@contextmanager
def in_terminal(desktop, *arguments):
    screen, own = os.openpty()
    line = [sys.executable, *arguments]
    with running(line, env=desktop, stdin=own, stdout=own, stderr=own) as process:
        yield Terminal(process, screen)
    os.close(screen)
    os.close(own)


@contextmanager
def recorder(desktop, out, *flags):
    words = ["-m", "frisson", "desk", "record", "--out", out, "--name", "a"]
    with in_terminal(desktop, *words, *flags) as terminal:
        terminal.expect(" RECORDING ")
        yield terminal


def xdotool(desktop, script):
    subprocess.run(["xdotool", *script.split()], env=desktop, check=True)


def test_by_default_no_text_is_stored_and_others_cannot_read_it(desktop, tmp_path):
    out = tmp_path / "desk"
    with recorder(desktop, out) as terminal:
        xdotool(desktop, "type " + "swordfish" * 6)
        terminal.stop()
    [path] = out.iterdir()
    assert (out.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)
    block = json.loads(path.read_text())["block"]
    assert block["keystrokes"] == 54
    assert [list(means) for means in block["features"].values()] == [["overall"]] * 4
    assert frisson.desk.features(out).keystrokes.tolist() == [54]


def test_a_raw_log_has_all_but_the_pause_and_outlives_a_kill(desktop, tmp_path):
    with recorder(desktop, tmp_path, "--raw") as terminal:
        xdotool(desktop, "key a 1 mousemove 10 20 mousemove 40 60 click 1 click 4")
        terminal.press(b"\n")
        terminal.expect(" PAUSED ")
        xdotool(desktop, "key x mousemove 500 500")
        terminal.press(b"\n")
        terminal.expect(" RECORDING ")
        # Held for long enough to repeat.
        xdotool(desktop, "keydown b sleep 1 keyup b key space")
        wait_until(lambda: "up,Space" in (tmp_path / "a.csv").read_text())
        terminal.process.kill()
    log = pd.read_csv(tmp_path / "a.csv")
    assert list(log.key[log.event == "up"]) == ["KeyA", "Digit1", "KeyB", "Space"]
    clicks = log[log.event == "click"]
    assert clicks[["key", "x", "y"]].values.tolist() == [["left", 40, 60]]
    [row] = frisson.desk.features(tmp_path).to_dict("records")
    assert (row["keystrokes"], row["travel_px"]) == (2, 50)
    assert row["paused_s"] > 0


def test_python_records_in_its_terminal_and_says_why_not_elsewhere(desktop, tmp_path, monkeypatch):
    script = "import frisson, sys; frisson.desk.record(sys.argv[1], name='a', block=5, raw=True)"
    with in_terminal(desktop, "-c", script, tmp_path) as terminal:
        terminal.expect(" RECORDING EVERY KEY ")
        xdotool(desktop, "type abc")
        terminal.press(b"\x04")
        terminal.expect(f"Saved {tmp_path / 'a.csv'}")
        assert terminal.process.wait() == 0
    assert frisson.desk.features(tmp_path).keystrokes.tolist() == [3]
    with pytest.raises(frisson.FrissonError, match="shown above"):
        frisson.desk.record(tmp_path)


def test_live_stress_judges_real_keys_and_shows_none_of_them(desktop, tmp_path):
    study = frisson.desk.simulate(tmp_path, participants=5, days=1, writing=30)
    for signals in ["timing", "pressure"]:
        model = frisson.stress.train(study, device="keyboard", signals=signals, permutations=0)
        model.save(tmp_path / signals)
    words = ["-m", "frisson", "live", "stress", "--block=5", "--step=1", "--model"]
    with in_terminal(desktop, *words, tmp_path / "pressure") as terminal:
        terminal.expect("give its board's port with --pressure")
    with in_terminal(desktop, *words, tmp_path / "timing") as terminal:
        terminal.expect("not tested against chance")
        terminal.expect(" RECORDING ")
        xdotool(desktop, "type " + "swordfish" * 12)
        shown = terminal.expect('{"type":"estimate",')
        estimate = json.loads("{" + terminal.expect("}") + "}")
        shown += terminal.expect("fewer than 50 letters")
        terminal.press(b"\n")
        terminal.expect("recording is paused")
        terminal.stop()
    assert estimate["end_s"] - estimate["start_s"] == pytest.approx(5)
    assert 0 <= estimate["probability"] <= 1
    assert abs(pd.Timestamp(estimate["time"]) - pd.Timestamp.now("UTC")) < pd.Timedelta(minutes=2)
    assert "sword" not in shown
    assert "Key" not in shown

    with recorder(desktop, tmp_path / "desk") as terminal:
        xdotool(desktop, "type " + "swordfish" * 6)
        terminal.stop()
    model = frisson.stress.Model.load(tmp_path / "timing")
    [line] = frisson.live.stress(model, tmp_path / "desk", speed="max")
    assert [line["probability"]] == list(model.predict(tmp_path / "desk").probability)


def test_it_ends_with_its_terminal(desktop, tmp_path):
    with recorder(desktop, tmp_path) as terminal:
        terminal.press(b"\x04")
        terminal.expect("Stopped recording")


def test_it_does_not_start_unseen(desktop, command, tmp_path):
    done = command("desk", "record", "--out", tmp_path / "desk", status=1, env=desktop)
    assert "no hidden mode" in done.stderr
    assert not (tmp_path / "desk").exists()


def test_with_no_desktop_it_says_so(command, tmp_path):
    done = command("desk", "record", "--out", tmp_path, status=1, env=HEADLESS)
    assert "no desktop" in done.stderr


def test_the_firmware_samples_steadily_and_a_check_shows_it(board, command, tmp_path):
    with board("keyboard", tmp_path / "port", seconds=6) as process:
        flags = ["--check", "--pressure", tmp_path / "port", "--duration", 2]
        shown = command("desk", "record", *flags, env=HEADLESS).stdout
        shortest_us, longest_us = map(int, process.stdout.read().split()[-2:])
    # 1, 2, 3 and 4 volts of 5, as simavr converts them.
    assert "top_left  204 ( 204)  top_right  409 ( 409)  bottom_left  613 ( 613)" in shown
    assert 9950 < shortest_us <= longest_us < 10050


def test_a_dropped_board_is_announced_marked_and_reconnected(board, desktop, tmp_path):
    port, out = tmp_path / "port", tmp_path / "desk"

    def wait_for_more_readings():
        size = (out / "a.mouse.csv").stat().st_size
        wait_until(lambda: (out / "a.mouse.csv").stat().st_size > size + 3000)

    with (
        board("mouse", port) as first,
        recorder(desktop, out, "--raw", "--pressure", port) as terminal,
    ):
        wait_for_more_readings()
        first.kill()
        port.unlink()
        terminal.expect("mouse's pressure sensors are lost")
        with board("mouse", port):
            terminal.expect("are back")
            wait_for_more_readings()
            xdotool(desktop, "click --repeat 5 1")
            wait_for_more_readings()
            terminal.stop()

    readings = pd.read_csv(out / "a.mouse.csv", index_col="time_s")
    assert readings.index.is_monotonic_increasing
    assert readings.drop_duplicates().values.tolist() == [[204, 409, 613, 818]]
    saved = json.loads((out / "a.blocks.jsonl").read_text())
    assert saved["links"]["mouse"]["delay_s"] > 0
    [row] = frisson.desk.features(out / "a.csv").to_dict("records")
    assert row["mouse_gap_s"] == pytest.approx(saved["block"]["mouse_gap_s"], abs=0.01)
    assert row["mouse_gap_s"] > 0.5
    assert (row["click_force_mean_counts"], row["grip_force_mean_counts"]) == (204, 613 + 818)
