"""Scripted participants, who go through a study by the requests that its page makes."""

import time
import uuid
from typing import Any

import numpy as np

from bench.harness.server import Server
from bench.inputs import SEED

EVENTS_PER_S = 10


class Participant:
    def __init__(self, server: Server, code: str) -> None:
        server.request("participants", code)
        keys = {each["code"]: each["key"] for each in server.get("overview")["participants"]}
        self.code, self.experimenter, self.server = code, server, server.with_token(keys[code])
        self.random = np.random.default_rng([SEED, *code.encode()])
        self.look()

    def look(self) -> None:
        self.screen = self.server.get("step")
        self.shown_s = time.time()

    @property
    def kind(self) -> str:
        return str(self.screen["view"]["kind"])

    def send(self, kind: str, **content: Any) -> None:
        times = {"shown_s": self.shown_s, "time_s": time.time()}
        entry = {"step": self.screen["step"], **times, "content": {"kind": kind, **content}}
        self.server.post("step", {"id": str(uuid.uuid4()), "entry": entry})

    def type_for(self, seconds: int) -> None:
        """Sends as many key events as that much writing has, in one request."""
        letters = self.random.integers(ord("A"), ord("Z") + 1, seconds * EVENTS_PER_S // 2)
        now_s = time.time()
        events = [
            {"time_s": now_s, "event": event, "key": f"Key{letter:c}", "place": None}
            for letter in letters.tolist()
            for event in ("down", "up")
        ]
        self.send("input", events=events)

    def go_on(self, query: str = "") -> None:
        """Ends the step as its screen asks, and takes up the next."""
        if self.kind == "form":
            scales = [each for each in self.screen["view"]["questions"] if each.get("points")]
            picks = {each["name"]: self.random.integers(each["points"]) + 1 for each in scales}
            self.send("answers", answers={name: str(pick) for name, pick in picks.items()})
        elif self.kind == "abstract":
            self.send("answers", answers={"rating": str(self.random.integers(1, 11))})
        elif self.kind == "query":
            self.send("query", text=query)
        elif self.kind == "day_over":
            self.experimenter.request(f"participants/{self.code}/unlock", "")
        else:
            self.send("done")
        self.look()

    def go_to(self, kind: str) -> None:
        while self.kind != kind:
            self.go_on()
