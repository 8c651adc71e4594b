"""Arguments from standard input: `batch`, and `call --json -`."""

import json
import threading

import pytest

import fixture
from harness import operation


def lines(*items):
    return "".join((item if isinstance(item, str) else json.dumps(item)) + "\n" for item in items)


def echo(site_name, q, **keys):
    return {"site": site_name, "op": "echo", "args": {"q": q}, **keys}


@pytest.fixture
def shop(sitecall, site):
    site.route("/echo", lambda request: {"q": request.query["q"]})
    sitecall.install("shop", operation("echo", site.url + "/echo?q={q}", {"q": "otter"}),
                     operation("order", site.url + "/order", method="POST", readOnly=False))
    return site


def test_arguments_on_the_line_override_those_from_standard_input(sitecall, shop):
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
        ("first", "ok"), (3, "input"), (7.5, "ok"), (5, "input"), (6, "input"),
        (7, "input")]
    assert (results[3]["reason"], results[3]["write"]) == ("writes are not batched", "not_sent")
    assert [request.target for request in shop.requests] == ["/echo?q=a", "/echo?q=b"]


def test_blank_lines_are_skipped_and_csv_has_a_column_for_each_field(sitecall, shop):
    run = sitecall("batch", "-o", "csv", stdin=lines(" ", echo("shop", "a"), "", "\r"))

    header, row = [line.split(",") for line in run.stdout.splitlines()]
    assert run.code == 0 and {("id", "2"), ("data.q", "a")} < set(zip(header, row))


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


def test_a_rate_limit_holds_back_only_its_own_site(sitecall, shop, new_site):
    busy = new_site()
    busy.route("/echo", fixture.text("slow down", 429))
    sitecall.install("busy", operation("echo", busy.url + "/echo?q={q}", {"q": "otter"}))

    run = sitecall("batch", stdin=lines(echo("busy", "a"), echo("busy", "b"), echo("shop", "c")))

    assert [result["class"] for result in run.json_lines] == ["rate", "rate", "ok"]
    assert len(busy.requests) == 1


def test_the_args_of_an_item_may_be_json_text(sitecall, shop):
    run = sitecall("batch", stdin=lines(echo("shop", "", args='{"q": "lamp"}')))

    assert run.code == 0, run
    assert [request.target for request in shop.requests] == ["/echo?q=lamp"]
