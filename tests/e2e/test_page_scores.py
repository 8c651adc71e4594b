"""Finding rows, wanted values and next links, and repairing recipes, on real saved pages."""

import json
import subprocess
import sys

import pytest

from harness import shared_data

FLOORS = {
    "rows": {"first": 0.80, "top3": 0.95},
    "want": {"right": 0.95},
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
