"""Views of a result, cut answers, and `result`, which reads on in them."""

import json

import pytest

from harness import operation, suggested_command

ITEMS = [{"id": number, "details": {"title": f"Lamp «{number}»"}, "text": "x" * 80}
         for number in range(400)]


@pytest.fixture
def shop(sitecall, site):
    site.route("/all", ITEMS)
    site.route("/one", {"text": "é\"" * 3000})
    sitecall.install("shop", operation("all", site.url + "/all"),
                     operation("one", site.url + "/one"))
    return site


def test_only_the_json_of_a_call_is_cut_by_default(sitecall, shop):
    answer = sitecall.ok("call", "shop", "all")

    assert answer["truncated"] and answer["data"] == ITEMS[:answer["more"]["offset"]]
    assert len(json.dumps(answer["data"], separators=(",", ":"), ensure_ascii=False)) <= 20_000
    assert sitecall("call", "shop", "all", "-o", "jsonl").json_lines == ITEMS
    assert sitecall("batch", stdin='{"site":"shop","op":"all"}').json["data"] == ITEMS


def test_the_next_step_reads_a_view_to_its_end(sitecall, shop):
    answer = sitecall.ok("call", "shop", "all", "--fields", "id,name=details.title",
                         "--max-chars", 4000)
    result_id, seen = answer["resultId"], answer["data"]
    while "more" in answer:
        answer = sitecall.ok(*suggested_command(answer))
        seen += answer["data"]

    assert seen == [{"id": item["id"], "name": item["details"]["title"]} for item in ITEMS]
    reshaped = sitecall.ok("result", result_id, "--offset", 399, "--fields", "text")
    assert reshaped["data"] == [{"text": "x" * 80}] and len(shop.requests) == 1


def test_one_large_value_comes_in_fragments(sitecall, shop):
    more = sitecall.ok("call", "shop", "one", "--max-chars", 4000)["more"]
    assert (more["format"], more["offset"]) == ("json", 0)
    text = ""
    while more:
        piece = sitecall.ok("result", more["resultId"], "--format", "json", "--max-chars", 4000,
                            "--offset", more["offset"])
        assert piece["encoding"] == "json"
        text, more = text + piece["data"], piece.get("more")

    assert json.loads(text) == {"text": "é\"" * 3000}


def test_fields_shape_streamed_rows_and_a_misspelt_one_is_named(sitecall, shop):
    run = sitecall("call", "shop", "all", "--fields", "id,txet", "-o", "jsonl")

    assert run.json_lines == [{"id": item["id"]} for item in ITEMS]
    assert 'no row has the field txet; did you mean "text"?' in run.stderr


def test_a_bad_view_or_id_fails_with_nothing_sent(sitecall, shop):
    assert sitecall.fails("call", "shop", "all", "--fields", "id~(x)")["class"] == "input"
    assert sitecall.fails("result", "r0")["nextCall"] == {"action": "fix_args"}
    assert not shop.requests
