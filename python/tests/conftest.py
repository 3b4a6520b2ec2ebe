import os
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

matplotlib.use("Agg")


@pytest.fixture(scope="session", autouse=True)
def lsl_on_loopback(tmp_path_factory):
    """Keeps Lab Streaming Layer's discovery, and so its traffic, on this machine."""
    settings = tmp_path_factory.mktemp("lsl") / "lsl_api.cfg"
    settings.write_text("[ports]\nIPv6 = disable\n[multicast]\nResolveScope = machine\n")
    os.environ["LSLAPICFG"] = str(settings)


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    if not os.environ.get("FRISSON_DATA"):
        pytest.skip("FRISSON_DATA is not set")
    return Path(os.environ["FRISSON_DATA"]).absolute()


@pytest.fixture(scope="session")
def command():
    """Runs the `frisson` command, and checks its exit status."""

    def run(*arguments, status=0, **options):
        line = [sys.executable, "-m", "frisson", *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def demo(command, tmp_path_factory):
    """The folder that `frisson demo` writes. Tests leave it unchanged."""
    out = tmp_path_factory.mktemp("demo")
    command("demo", "--out", out)
    return out


@pytest.fixture(scope="session")
def exports(demo):
    """The demo's simulated exports, with `recordings.csv` and `phases.csv`."""
    return demo / "simulated-exports"


@pytest.fixture(scope="session")
def pylsl(lsl_on_loopback):
    return pytest.importorskip("pylsl")
