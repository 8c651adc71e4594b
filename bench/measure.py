"""Timing whole processes, and printing a figure beside its baseline."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Optional

MEMORY_RUNS = 3


@dataclass
class Command:
    """A process to measure. With `lines`, a run that prints another number of lines is an error."""

    words: list[str]
    variables: dict[str, str] = field(default_factory=dict)
    lines: Optional[int] = None

    def run(self, *wrapper: str) -> float:
        """Runs it once and returns the milliseconds from its start to its exit."""
        environment = {**os.environ, **self.variables}
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            done = subprocess.run([*wrapper, *self.words], env=environment, stdout=output,
                                  stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
            elapsed = time.perf_counter() - started
            output.seek(0)
            printed = output.read()
        lines = len(printed.splitlines())
        if done.returncode != 0 or self.lines not in (None, lines):
            raise RuntimeError(f"{self.words} exited {done.returncode} after {lines} lines:\n"
                               f"{(done.stderr + printed)[:2000].decode(errors='replace')}")
        return elapsed * 1000

    def output(self) -> str:
        """Runs it once, unmeasured, for what it prints."""
        return subprocess.run(self.words, env={**os.environ, **self.variables}, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def peak_megabytes(self) -> float:
        """Through time(1): a child of this interpreter would be charged with its memory."""
        peaks = []
        with tempfile.NamedTemporaryFile("r") as report:
            for _ in range(MEMORY_RUNS):
                self.run("/usr/bin/time", "-f", "%M", "-o", report.name)
                report.seek(0)
                peaks.append(int(report.read()) / 1024)
        return statistics.median(peaks)


def process_tree(pid: int) -> list[int]:
    """The process, and then all below it."""
    children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return [pid, *(below for child in children for below in process_tree(child))]


def tree_megabytes(pid: int) -> float:
    """Of a process and all below it, with shared pages divided among their users (PSS)."""
    return sum(int(line.split()[1]) for each in process_tree(pid)
               for line in Path(f"/proc/{each}/smaps_rollup").read_text().splitlines()
               if line.startswith("Pss:")) / 1024


def median_times(rounds: int, *commands: Command) -> list[float]:
    """Each command's median milliseconds. They take turns, so noise falls on all alike."""
    for command in commands:
        command.run()
    samples = [[command.run() for command in commands] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*samples)]


def medians_of(rounds: int, *ways: Callable[[], object]) -> list[float]:
    """The same for functions."""
    def milliseconds(way: Callable[[], object]) -> float:
        started = time.perf_counter()
        way()
        return (time.perf_counter() - started) * 1000

    samples = [[milliseconds(way) for way in ways] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*samples)]


@dataclass
class Figure:
    """Ours beside a baseline. `faster` bounds baseline/ours, and the others ours/baseline."""

    label: str
    ours: float
    baseline_label: str
    baseline: float
    unit: str = "ms"
    at_most: Optional[float] = None
    faster: Optional[float] = None
    at_least: Optional[float] = None

    def verdict(self) -> str:
        ratio = self.ours / self.baseline
        if self.faster:
            return (f"{1 / ratio:.1f} times faster; target {self.faster:g}: "
                    f"{'met' if 1 / ratio >= self.faster else 'MISSED'}")
        if self.at_least:
            return (f"{ratio:.2f} times; target at least {self.at_least:g}: "
                    f"{'met' if ratio >= self.at_least else 'MISSED'}")
        if self.at_most:
            return (f"{ratio:.2f} times; target at most {self.at_most:.3g}: "
                    f"{'met' if ratio <= self.at_most else 'MISSED'}")
        return f"{ratio:.2f} times"

    def __str__(self) -> str:
        return (f"{self.label:<34}{self.ours:>9.1f} {self.unit:<3} "
                f"{self.baseline_label:<20}{self.baseline:>9.1f} {self.unit:<3} {self.verdict()}")
