"""`batch`, `call --json -`, and views with their kept answers."""

import json
import threading

import fixture
import pytest

from harness import operation

ITEMS = [{"id": number, "details": {"title": f"Lamp «{number}»"}, "text": "x" * 80}
         for number in range(400)]


def lines(*items):
    return "".join((item if isinstance(item, str) else json.dumps(item)) + "\n" for item in items)


def echo(site_name, q, **keys):
    return {"site": site_name, "op": "echo", "args": {"q": q}, **keys}


@pytest.fixture
def shop(sitecall, site):
    site.route("/echo", lambda request: {"q": request.query["q"]})
    site.route("/all", ITEMS)
    site.route("/one", {"text": "é\"" * 3000})
    sitecall.install("shop", operation("echo", site.url + "/echo?q={q}", {"q": "otter"}),
                     operation("all", site.url + "/all"), operation("one", site.url + "/one"),
                     operation("order", site.url + "/order", method="POST", readOnly=False))
    return site


def test_arguments_come_from_standard_input_under_those_on_the_line(sitecall, shop):
    piped = ["call", "shop", "echo", "--json", "-"]

    assert sitecall.ok(*piped, stdin='\ufeff{"q": "a"}\r\n')["data"] == {"q": "a"}
    assert sitecall.ok(*piped, "q=b", stdin='{"q": "a"}')["data"] == {"q": "b"}
    assert sitecall.ok(*piped, stdin='{"q": "é"}'.encode("utf-16"))["data"] == {"q": "é"}
    assert "not UTF-8" in sitecall.fails(*piped, stdin='{"q": "é"}'.encode("latin-1"))["reason"]
    assert "larger than" in sitecall.fails(*piped, stdin=" " * (4 << 20) + "{}")["reason"]


@pytest.mark.parametrize("concurrency", [1, 3])
def test_each_line_gets_its_own_result_in_order(sitecall, shop, concurrency):
    run = sitecall("batch", "--concurrency", concurrency, stdin=lines(
        echo("shop", "a", id="first"), "", '{"token": "hunter2"', echo("SHOP", "b", id=7.5),
        {"site": "shop", "op": "order"}, echo("shop", "c", args="hunter2"), echo("nowhere", "d")))

    results = run.json_lines
    assert run.code == 1 and "hunter2" not in run.stdout + run.stderr
    assert [(result["id"], result["class"]) for result in results] == [
        ("first", "ok"), (2, "input"), (3, "input"), (7.5, "ok"), (5, "input"), (6, "input"),
        (7, "input")]
    assert (results[4]["reason"], results[4]["write"]) == ("writes are not batched", "not_sent")
    assert [request.target for request in shop.requests] == ["/echo?q=a", "/echo?q=b"]


def test_a_file_is_read_as_people_save_it(sitecall, shop, tmp_path):
    path = tmp_path / "reads.jsonl"
    path.write_text(lines(echo("shop", "a"), echo("shop", "b")), "utf-8-sig", newline="\r\n")

    for words in ([path], ["--input", path]):
        run = sitecall("batch", *words)
        assert (run.code, [result["data"]["q"] for result in run.json_lines]) == (0, ["a", "b"])
    text = json.dumps(echo("shop", "café"), ensure_ascii=False) + "\n" + lines(echo("shop", "b"))
    wide = sitecall("batch", stdin=text.encode("utf-16"))
    assert [result["data"]["q"] for result in wide.json_lines] == ["café", "b"]
    bad, good = sitecall("batch", stdin=text.encode("latin-1")).json_lines
    assert "not UTF-8" in bad["reason"] and good["ok"]
    empty = sitecall("batch", "-")
    assert (empty.code, empty.stdout) == (0, "")


def test_too_many_lines_fail_before_any_call(sitecall, shop):
    assert "200" in sitecall.fails("batch", stdin=lines(*[echo("shop", "a")] * 201))["reason"]
    assert sitecall.fails("batch", "--limit", 1, stdin=lines("{}", "{}"))["class"] == "input"
    assert not shop.requests


def test_sites_run_together_and_each_site_in_turn(sitecall, shop, new_site):
    other = new_site()
    sitecall.install("other", operation("echo", other.url + "/echo?q={q}", {"q": "otter"}))
    meeting = threading.Barrier(2, timeout=60)
    arrived = []

    def meet(request):
        meeting.wait()
        arrived.append(len(shop.requests))
        return {"q": request.query["q"]}

    shop.route("/echo", lambda request: meet(request) if request.query["q"] == "a" else {"q": "b"})
    other.route("/echo", meet)

    run = sitecall("batch", "--concurrency", 4,
                   stdin=lines(echo("shop", "a"), echo("Shop", "b"), echo("other", "c")))

    assert [result["data"]["q"] for result in run.json_lines] == ["a", "b", "c"]
    assert min(arrived) == 1


def test_a_limit_quiets_only_its_own_site(sitecall, shop, new_site):
    busy = new_site()
    busy.route("/echo", fixture.text("slow down", 429))
    sitecall.install("busy", operation("echo", busy.url + "/echo?q={q}", {"q": "otter"}))

    run = sitecall("batch", stdin=lines(echo("busy", "a"), echo("busy", "b"), echo("shop", "c")))

    assert [result["class"] for result in run.json_lines] == ["rate", "rate", "ok"]
    assert len(busy.requests) == 1


def test_only_the_json_of_a_call_is_cut_by_default(sitecall, shop):
    answer = sitecall.ok("call", "shop", "all")

    assert answer["truncated"] and answer["data"] == ITEMS[:answer["more"]["offset"]]
    assert len(json.dumps(answer["data"], separators=(",", ":"), ensure_ascii=False)) <= 20_000
    assert sitecall("call", "shop", "all", "-o", "jsonl").json_lines == ITEMS
    assert sitecall("batch", stdin=lines({"site": "shop", "op": "all"})).json["data"] == ITEMS


def test_the_next_step_reads_a_view_to_its_end(sitecall, shop):
    answer = sitecall.ok("call", "shop", "all", "--fields", "id,name=details.title",
                         "--max-chars", 4000)
    result_id, seen = answer["resultId"], answer["data"]
    while "more" in answer:
        answer = sitecall.ok(*answer["next"].split("`")[1].replace("'", "").split()[1:])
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


def test_a_bad_view_or_id_fails_here_with_nothing_sent(sitecall, shop):
    assert sitecall.fails("call", "shop", "all", "--fields", "id~(x)")["class"] == "input"
    assert sitecall.fails("result", "r0")["nextCall"] == {"action": "fix_args"}
    assert not shop.requests
