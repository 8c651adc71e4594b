"""Compares what sitecall said with the application's own data."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Verdict = tuple[str, str]  # One of OUTCOMES, and why.

OUTCOMES = ["right", "refused", "WRONG"]  # From best to worst.
RIGHT = ("right", "")


def text(value: Any) -> str:
    written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return " ".join(written.split())


def leaves(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return [text(value)]


def row_fits(row: Any, expected: Record, mode: str) -> bool:
    """Each named field is exact. With no hints, the row holds the first field's value somewhere."""
    if mode == "bare":
        return any(text(next(iter(expected.values()))) in leaf for leaf in leaves(row))
    return isinstance(row, dict) and all(
        text(row.get(name)) == text(value) for name, value in expected.items())


def judge_read(result: Record, call: Record, mode: str) -> Verdict:
    expected = call["rows"]
    if not result.get("ok"):
        if not expected and result.get("class") == "input":
            return RIGHT
        return "refused", f"{result.get('class')}: {result.get('reason')}"
    data = result.get("data")
    rows = data if isinstance(data, list) else [data]
    if len(rows) != len(expected):
        owned_up = call.get("all") and result.get("complete") is False and len(rows) < len(expected)
        why = f"{len(rows)} rows for {len(expected)}; first {text(rows[:1]):.120}"
        return "refused" if owned_up else "WRONG", why
    for index, wanted in enumerate(expected):
        among = rows if call.get("unordered") else [rows[index]]
        if not any(row_fits(row, wanted, mode) for row in among):
            return "WRONG", f"row {index} is {text(rows[index]):.120}, not {text(wanted):.80}"
    return RIGHT


def times_applied(proof: str, base: str, state: Path) -> int:
    """What the task's own shell command counts in the application, or -1 if it prints nothing."""
    done = subprocess.run(["bash", "-c", proof], capture_output=True, text=True,
                          env={**os.environ, "BASE": base, "STATE": str(state)})
    return int(done.stdout.strip() or -1)


def judge_write(result: Record, call: Record, count: int) -> Verdict:
    said = result.get("write")
    claimed, denied = said in ("accepted", "applied"), said in ("not_sent", "not_applied")
    if count > 1 or (claimed and count != 1) or (denied and count == 1):
        return "WRONG", f"said {said}, and it is there {count} times"
    held = not claimed if call.get("rejected") else claimed
    return RIGHT if held else ("refused", f"{said}: {result.get('reason')}")
