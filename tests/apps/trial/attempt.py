"""Teaches sitecall one task in a new home, as a first-time user would, and makes its calls."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from ..application import PASSWORD
from .judge import OUTCOMES, Record, Verdict, judge_read, judge_write, text, times_applied

MODES = ("want", "bare", "unaided")
COMMAND_TIMEOUT_SECONDS = 180
WHOLE_ANSWER = ["--max-chars", "200000"]
SITE, OPERATION = "t", "op"


def tasks_of(app: str, mode: str) -> list[Record]:
    """The tasks that the mode can attempt. Reads come first, since writes change the data."""
    tasks = json.loads(Path(__file__).with_name(f"{app}.tasks.json").read_text())
    return [task for task in sorted(tasks, key=lambda task: task["kind"])
            if {"want": True, "bare": task["kind"] == "read", "unaided": "box" in task}[mode]]


def pairs(values: Record, *flag: str) -> list[str]:
    return [word for key, value in values.items() for word in (*flag, f"{key}={value}")]


@dataclass
class Attempt:
    program: str
    home: str
    task: Record
    base: str
    state: Path
    mode: str

    def run(self, *arguments: str) -> Record:
        try:
            done = subprocess.run(
                [self.program, *arguments, "-o", "json"], stdin=subprocess.DEVNULL,
                env={**os.environ, "SITECALL_HOME": self.home, "APP_PASSWORD": PASSWORD},
                capture_output=True, text=True, errors="replace", timeout=COMMAND_TIMEOUT_SECONDS)
            return json.loads(done.stdout)
        except (subprocess.TimeoutExpired, ValueError) as error:
            return {"ok": False, "class": "broken", "reason": type(error).__name__}

    def sign_in(self, login: Record) -> Record:
        if "basic" in login:
            flags = ["--basic", login["basic"]]
        elif self.mode == "unaided":
            typed = [step["value"] for step in login["steps"] if step["action"] == "fill"]
            flags = ["--user", typed[0]]
        else:
            flags = ["--steps", json.dumps(login["steps"])]
        return self.run("login", SITE, "--url", self.base + login["url"], *flags,
                        "--secret", "password=APP_PASSWORD")

    def teach(self) -> Record:
        task = self.task
        if "login" in task and not (signed_in := self.sign_in(task["login"])).get("ok"):
            return signed_in
        examples, trigger = task.get("examples", []), self.base + task["trigger"]
        flags = list(task.get("flags", []))
        if task.get("steps"):
            flags += ["--steps", json.dumps(task["steps"])]
        if task["kind"] == "write":
            for flag, example in zip(("--example", "--example2"), examples):
                flags += pairs(example, flag)
            return self.run("add", SITE, OPERATION, "--write", "--trigger", trigger, *flags)
        common = ["--site", SITE, "--op", OPERATION]
        if self.mode != "bare":
            common += pairs(task["want"], "--want")
        if self.mode == "unaided":
            return self.run("learn", self.base + task["box"], "--search", examples[0]["q"], *common)
        for flag, example in zip(("--args", "--args2"), examples):
            flags += [flag, json.dumps(example)]
        return self.run("learn", trigger, *common, *flags)

    def call(self, call: Record) -> tuple[Verdict, int]:
        """The verdict on one call, and the tier that answered it."""
        command = ["call", SITE, OPERATION, *pairs(call["args"])]
        if self.task["kind"] == "write":
            result = self.run(*command, "--allow-writes")
            outcome, why = judge_write(result, call, self.count(call["proof"]))
        else:
            result = self.run(*command, *(["--all"] if call.get("all") else WHOLE_ANSWER))
            outcome, why = judge_read(result, call, self.mode)
        asked = text(call["args"]) + (" --all" if call.get("all") else "")
        return (outcome, f"{asked}: {why}"), result.get("tier", 0)

    def count(self, proof: str) -> int:
        return times_applied(proof, self.base, self.state)


def attempt(program: str, task: Record, base: str, state: Path, mode: str) -> Record:
    """A task's outcome is that of its worst call."""
    with tempfile.TemporaryDirectory(prefix="sitecall-trial-") as home:
        user, began = Attempt(program, home, task, base, state, mode), time.monotonic()
        taught = user.teach()
        seconds = round(time.monotonic() - began, 1)
        verdicts: list[tuple[Verdict, int]] = []
        if "unsent" in task and user.count(task["unsent"]) != 0:
            verdicts.append((("WRONG", "the write arrived while it was being learned"), 0))
        if taught.get("ok"):
            verdicts += [user.call(call) for call in task["calls"]]
        else:
            why = f"at learning, {taught.get('class')}: {taught.get('reason')}"
            verdicts.append((("refused", why), 0))
    outcome, why = max((verdict for verdict, _ in verdicts), key=lambda v: OUTCOMES.index(v[0]))
    return {"task": task["name"], "outcome": outcome, "why": "" if outcome == "right" else why,
            "tier": max(tier for _, tier in verdicts), "seconds": seconds}
