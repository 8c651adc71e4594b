"""Finding rows, wanted values and next links, and repairing recipes, on real saved pages."""

import json
import subprocess
import sys

import pytest

from harness import shared_data

FLOORS = {
    "rows": {"first": 0.93, "top3": 1.0},
    "want": {"right": 0.98},
    "next": {"right": 0.90},
    "repair": {"recovered": 0.80},
    "refuse": {"refused": 1.0},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FLOORS)
def test_each_score_reaches_its_floor(sitecall, name):
    scorer = subprocess.run(
        [sys.executable, shared_data("corpus/score"), sitecall.program, name, "--json", "-v"],
        check=True, stdout=subprocess.PIPE)
    score = json.loads(scorer.stdout)[name]

    assert score["crash"] == 0, score
    if name in ("repair", "want"):
        assert score["WRONG"] == 0, score
    for outcome, floor in FLOORS[name].items():
        assert score[outcome] >= floor * score["cases"], score


# One label of `want` takes a button's heading for a book's number, so right rows count as wrong.
@pytest.mark.slow
@pytest.mark.parametrize("name, right, wrong", [("want", 0.95, 1), ("bare", 0.92, 0)])
def test_recorded_answers_reach_their_floor(sitecall, name, right, wrong):
    scorer = subprocess.run(
        [sys.executable, shared_data("recorded/score"), sitecall.program, name, "--json", "-v"],
        stdout=subprocess.PIPE)
    scores = json.loads(scorer.stdout).values()
    total = {key: sum(score[key] for score in scores)
             for key in ("cases", "right", "WRONG", "crash")}

    assert total["crash"] == 0 and total["WRONG"] <= wrong, scores
    assert total["right"] >= right * total["cases"], scores
