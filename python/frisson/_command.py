"""Running the command, for the jobs that must show themselves in a terminal."""

import subprocess
import sys
from collections.abc import Generator, Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any

from frisson._bridge import listed
from frisson.errors import FrissonError


def lines_of(
    words: Sequence[str], flags: Mapping[str, Any], *, in_terminal: bool = True
) -> Generator[str, None, None]:
    """What the command prints, as it comes. It is stopped when the generator is closed.

    A flag that is `None` or `False` is left out, and one that is a list is repeated.
    """
    line = [sys.executable, "-m", "frisson", *words]
    for name, value in flags.items():
        if value is True:
            line.append(f"--{name}")
        elif value is not None and value is not False:
            line += [f"--{name}={each}" for each in listed(value)]
    with TemporaryFile("w+", encoding="utf-8") as said:
        stderr = None if in_terminal else said
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=stderr, encoding="utf-8") as run:
            assert run.stdout is not None
            try:
                yield from iter(run.stdout.readline, "")
            except KeyboardInterrupt:
                # It reaches the command too, which must be let save its last block.
                print(run.communicate()[0], end="")
            except GeneratorExit:
                run.terminate()
                raise
        if run.returncode:
            said.seek(0)
            cause = said.read().rpartition("error: ")[2].strip()
            raise FrissonError(cause or "frisson stopped with the error shown above")
