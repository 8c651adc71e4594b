"""The trial's lightest application, and its judge. `scripts/trial` runs all the applications."""

import pytest

from harness.program import PROGRAM

from .application import started_in_folder
from .trial.attempt import attempt, tasks_of
from .trial.judge import judge_read, judge_write


@pytest.fixture(scope="module")
def server():
    with started_in_folder("fossil") as running:
        yield running


@pytest.mark.parametrize("task", tasks_of("fossil", "want"), ids=lambda task: task["name"])
def test_a_task_on_fossil_is_right_at_the_first_attempt(server, task):
    result = attempt(str(PROGRAM), task, *server, "want")
    assert result["outcome"] == "right", result["why"]


@pytest.mark.parametrize("result, outcome", [
    ({"ok": True, "data": [{"n": 1}, {"n": "2"}]}, "right"),
    ({"ok": True, "data": [{"n": 2}, {"n": 1}]}, "WRONG"),
    ({"ok": True, "data": [{"n": 1}]}, "WRONG"),
    ({"ok": True, "data": [{"n": 1}], "complete": False}, "refused"),
    ({"ok": False, "class": "input"}, "refused")])
def test_only_the_exact_rows_are_right(result, outcome):
    assert judge_read(result, {"all": True, "rows": [{"n": "1"}, {"n": "2"}]}, "want")[0] == outcome


@pytest.mark.parametrize("said, count, outcome", [
    ("applied", 1, "right"), ("applied", 0, "WRONG"), ("applied", 2, "WRONG"),
    ("not_sent", 1, "WRONG"), ("not_sent", 0, "refused")])
def test_a_write_is_judged_by_what_arrived(said, count, outcome):
    assert judge_write({"write": said}, {}, count)[0] == outcome
