"""A page that changes after learning, along with its rows, gives the right rows or a failure."""

import dataclasses

import pytest

from fixture.mutations import Mutant
from harness import NO_BROWSER

SEEDS = range(40)


def redesigned(before, seed):
    """Returns another variant, in the same language and with the same param."""
    other = Mutant.of(1000 + seed + seed // 3)
    kept = {"translated", "renamed"}
    return dataclasses.replace(other, seed=before.seed + 12 * ("renamed" not in before.mutations),
                               mutations=other.mutations - kept | before.mutations & kept)


def learn(sitecall, site, mutant):
    heron, otter = mutant.say("heron"), mutant.say("otter")
    wants = [word for name, value in mutant.rows(heron)[1].items()
             for word in ("--want", f"{name}={value}")]
    return not sitecall("learn", mutant.mount(site), "--site", "notes", "--op", "find", "--args",
                        {"word": heron}, "--args2", {"word": otter}, *wants, *NO_BROWSER).code


# An export has no examples, so a copy goes by the contract's looks alone.
@pytest.mark.parametrize("is_copy, least_right", [(False, 34), (True, 21)], ids=["author", "copy"])
def test_a_redesign_gives_its_rows_or_fails(new_sitecall, new_site, tmp_path, is_copy, least_right):
    right, wrong = 0, []
    for seed in SEEDS:
        sitecall, site, before = new_sitecall(), new_site(), Mutant.of(seed)
        if not learn(sitecall, site, before):
            continue
        if is_copy:
            (tmp_path / "notes.json").write_text(sitecall("export", "notes").stdout)
            sitecall = new_sitecall()
            sitecall.ok("import", tmp_path / "notes.json")
        after = redesigned(before, seed)
        after.mount(site)
        word = after.say("badger")
        run = sitecall("call", "notes", "find", f"word={word}", *NO_BROWSER)
        if run.code:
            assert run.json["next"] and "data" not in run.json, run
        elif run.json["data"] == after.rows(word):
            right += 1
        else:
            wrong.append((seed, before, after, run.json))

    assert wrong == []
    assert right >= least_right
