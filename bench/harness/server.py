"""The local web app, spoken to as its pages do."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any
from urllib.parse import SplitResult, urlsplit

from bench.harness.case import Run, Runner, call
from bench.harness.measure import memory_mb
from bench.project import FRISSON


@dataclass(frozen=True)
class Server:
    address: SplitResult
    process: int

    def request(self, path: str, body: str | None = None) -> bytes:
        """Posts a body to the API, or with none gets from it."""
        method, headers = "GET" if body is None else "POST", {"Content-Type": "application/json"}
        with closing(HTTPConnection(self.address.netloc)) as connection:
            connection.request(method, f"/api/{path}?{self.address.query}", body, headers)
            response = connection.getresponse()
            content = response.read()
        if response.status != HTTPStatus.OK:
            raise RuntimeError(f"{method} {path}: {content.decode()}")
        return content

    def get(self, path: str) -> Any:
        return json.loads(self.request(path))

    def post(self, path: str, body: object) -> None:
        self.request(path, json.dumps(body))

    def with_token(self, token: str) -> "Server":
        return replace(self, address=self.address._replace(query=f"token={token}"))

    def peak_mb(self) -> float:
        return memory_mb("VmHWM", self.process)

    def timing(self, requests: Callable[[], object]) -> dict[str, Runner]:
        """A job's interface. The memory is the server's peak so far."""

        def run() -> Run:
            return call(requests)()._replace(peak_mb=self.peak_mb())

        return {"request": run}


@contextmanager
def serving(*arguments: object) -> Iterator[Server]:
    line = [str(FRISSON), *map(str, arguments), "--port=0", "--no-open"]
    pipe = subprocess.PIPE
    with subprocess.Popen(line, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdout is not None
        try:
            if not (address := process.stdout.readline().strip()):
                raise RuntimeError(process.communicate()[1])
            yield Server(urlsplit(address), process.pid)
        finally:
            process.kill()
