"""A running `frisson study`, as its pages reach it."""

import json
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Study:
    def __init__(self, url):
        self.origin, self.token = url.strip().split("/?")

    def call(self, path, body=None, *, caller=None, method=None):
        """A request by the experimenter, or by the participant whose code is `caller`."""
        token = f"token={self.keys[caller]}" if caller else self.token
        headers = {"Content-Type": "application/json"}
        address = f"{self.origin}/api/{path}?{token}"
        request = Request(address, body and body.encode(), headers, method=method)
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.read()

    def overview(self):
        return json.loads(self.call("overview"))

    def enrol(self, code):
        self.call("participants", code)
        self.keys = {person["code"]: person["key"] for person in self.overview()["participants"]}

    def screen(self, code):
        return json.loads(self.call("step", caller=code))

    def post(self, code, content, step=None, id=None, age_s=0):
        time_s = float(self.call("clock")) - age_s
        step = self.screen(code)["step"] if step is None else step
        entry = {"step": step, "shown_s": time_s - 1, "time_s": time_s, "content": content}
        self.call("step", json.dumps({"id": id or str(uuid.uuid4()), "entry": entry}), caller=code)

    def reach_first_abstract(self, code):
        self.enrol(code)
        for content in [{"kind": "done"}, {"kind": "done"}, {"kind": "query", "text": "bees"}]:
            self.post(code, content)


@contextmanager
def serving(*arguments):
    line = [sys.executable, "-m", "frisson", "study", *map(str, arguments), "--port=0", "--no-open"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Study(server.stdout.readline())
        finally:
            server.kill()


def rating(value):
    return {"kind": "answers", "answers": {"rating": str(value)}}
