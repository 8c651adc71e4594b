"""Whatever its language, classes and surroundings, a page gives the same rows or a refusal."""

import pytest

from fixture.mutations import MUTATIONS, Mutant
from harness import NO_BROWSER

MIN_SHARE_RIGHT = 0.9


def gives_its_rows(sitecall, site, mutant, is_aided, *flags):
    """Returns whether the variant is learned and answers other words. No answer may be wrong."""
    heron, otter = mutant.say("heron"), mutant.say("otter")
    wants = [word for name, value in mutant.rows(heron)[1].items()
             for word in ("--want", f"{name}={value}")]
    learned = sitecall("learn", mutant.mount(site), "--site", "notes", "--op", "find", "--args",
                       {"word": heron}, "--args2", {"word": otter}, *(wants * is_aided), *flags)
    if learned.code:
        assert learned.json["next"], learned
        return False
    for word in map(mutant.say, ("badger", "red kite")):
        result = sitecall("call", "notes", "find", f"word={word}", *flags).json
        if not result["ok"]:
            assert result["next"] and "data" not in result, result
            return False
        rows, expected = result["data"], mutant.rows(word)
        assert len(rows) == len(expected), (mutant, learned, rows)
        for row, own in zip(rows, expected):
            assert row == own if is_aided else {*own.values()} <= {*map(str, row.values())}, (
                mutant, learned, row)
    return True


def assert_most_are_right(new_sitecall, new_site, mutants, *flags):
    refused = [mutant for number, mutant in enumerate(mutants)
               if not gives_its_rows(new_sitecall(), new_site(), mutant, number % 3 > 0, *flags)]

    assert len(refused) <= (1 - MIN_SHARE_RIGHT) * len(mutants), refused


def test_served_pages_from_their_markup(new_sitecall, new_site):
    mutants = [Mutant.of(seed) for seed in range(80)]

    assert_most_are_right(new_sitecall, new_site, mutants, *NO_BROWSER)


@pytest.mark.slow
def test_shown_pages_in_a_browser(new_sitecall, new_site):
    mutants = [Mutant.of(seed, needs_browser=True) for seed in range(100, 114)]

    assert set(MUTATIONS) == {name for mutant in mutants for name in mutant.mutations}
    assert_most_are_right(new_sitecall, new_site, mutants)
