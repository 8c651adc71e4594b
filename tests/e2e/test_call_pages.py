"""`call` on lists that come in pages, and `call --all`."""

import sys

import pytest

import fixture
from harness import NO_BROWSER, operation, suggested_command
from harness.processes import memory_kilobytes

NUMBERS = list(range(1, 11))


def numbers(rows):
    return [row["n"] for row in rows]


def rows_from(start):
    return [{"n": number} for number in NUMBERS[start:start + 4]]


def install(sitecall, site, paging, **response):
    op = operation("list", site.url + "/list?at={at}", paging={"param": "at", **paging},
                   response={"extract": "rows", **response})
    op["params"] = [{"name": "at", "required": False}]
    if "next" not in paging and "nextHeader" not in paging:
        op["params"] = [{"name": "at", "type": "number", "default": 0 if paging else 1}]
    sitecall.install("shop", op)


def by_cursor(request):
    start = int(request.query["at"].removeprefix("c ") or 0)
    return {"rows": rows_from(start), "next": f"c {start + 4}" if start < 8 else None}


def by_link_header(request):
    start = int(request.query["at"] or 0)
    link = {"Link": f'</list?at={start + 4}>; rel="next"'} if start < 8 else {}
    return fixture.json({"rows": rows_from(start)}, headers=link)


def page_of(request):
    return int(request.query["at"])


# For each style: the paging rule, the site, and the most requests that the whole list may take.
STYLES = {
    "cursor": ({"next": "next"}, by_cursor, 3),
    "link header": ({"nextHeader": True}, by_link_header, 3),
    "offset": ({"offset": True}, lambda request: {"rows": rows_from(page_of(request))}, 6),
    "ends empty": ({}, lambda request: {"rows": rows_from(4 * page_of(request) - 4)}, 6),
    "repeats its last page": (
        {}, lambda request: {"rows": rows_from(4 * min(page_of(request), 3) - 4)}, 6),
    "ends in 404": ({}, lambda request: {"rows": rows_from(4 * page_of(request) - 4)}
                    if page_of(request) <= 3 else fixture.text("not found", 404), 8),
}


@pytest.fixture
def cursor_list(sitecall, site):
    site.route("/list", by_cursor)
    install(sitecall, site, {"next": "next"})


@pytest.mark.parametrize("style", STYLES)
def test_all_returns_each_row_once(sitecall, site, style):
    paging, answer, most_requests = STYLES[style]
    site.route("/list", answer)
    install(sitecall, site, paging)

    result = sitecall.ok("call", "shop", "list", "--all")

    assert numbers(result["data"]) == NUMBERS
    assert (result["complete"], result["count"]) == (True, 10)
    assert len(site.received("/list")) <= most_requests


def test_one_call_names_the_next_page(sitecall, cursor_list):
    first = sitecall.ok("call", "shop", "list")
    last = sitecall.ok("call", "shop", "list", "at=c 8")

    assert (first["nextPage"], first["hasMore"]) == ("c 4", True)
    assert last["hasMore"] is False and "nextPage" not in last


def test_a_cap_says_how_to_resume(sitecall, cursor_list):
    capped = sitecall.ok("call", "shop", "list", "--all", "--max-pages", 2)
    rest = sitecall.ok(*suggested_command(capped))

    assert capped["complete"] is False and "incomplete" in capped["reason"]
    assert numbers(capped["data"] + rest["data"]) == NUMBERS


def test_a_limit_inside_a_page_says_what_to_skip(sitecall, site, cursor_list):
    result = sitecall.ok("call", "shop", "list", "--all", "--limit", 6)

    assert numbers(result["data"]) == NUMBERS[:6]
    assert result["nextPage"] == "c 4" and "first 2 rows" in result["next"]
    assert len(site.received("/list")) == 2


def test_a_limit_that_the_list_just_fits_is_complete(sitecall, cursor_list):
    assert sitecall.ok("call", "shop", "list", "--all", "--limit", 10)["complete"] is True


def test_a_failed_page_keeps_the_rows_so_far(sitecall, site, cursor_list):
    site.route("/list", lambda request: fixture.text("down", 500) if request.query["at"] == "c 8"
               else by_cursor(request))

    result = sitecall.fails("call", "shop", "list", "--all")
    streamed = sitecall("call", "shop", "list", "--all", "-o", "csv")

    assert numbers(result["data"]) == NUMBERS[:8]
    assert suggested_command(result) == ["call", "shop", "list", "at=c 8", "--all"]
    assert "--all -o csv`" in streamed.stderr
    assert streamed.stdout.split() == ["n", *map(str, NUMBERS[:8])]
    assert streamed.code == 1 and "incomplete" in streamed.stderr


def test_a_refusal_of_deep_pages_is_not_the_end_of_the_list(sitecall, site):
    site.route("/list", lambda request: {"rows": rows_from(0)} if page_of(request) == 1
               else fixture.json({"message": "at: only the first page is available"}, 422))
    install(sitecall, site, {})

    assert sitecall.fails("call", "shop", "list", "--all", *NO_BROWSER)["complete"] is False


def test_a_cursor_that_goes_in_a_circle_stops(sitecall, site, cursor_list):
    site.route("/list", {"rows": rows_from(0), "next": "again"})

    result = sitecall.ok("call", "shop", "list", "--all")

    assert numbers(result["data"]) == NUMBERS[:4]
    assert result["complete"] is False and "repeated" in result["reason"]


def test_a_renamed_cursor_is_not_the_end_of_the_list(sitecall, site, cursor_list):
    site.route("/list", {"rows": rows_from(0), "next_cursor": "c 4"})

    one = sitecall.ok("call", "shop", "list")
    every = sitecall.fails("call", "shop", "list", "--all")

    assert one["hasMore"] is True and "nextPage" not in one and "paging rule" in one["reason"]
    assert (every["class"], every["complete"]) == ("drift", False)
    assert numbers(every["data"]) == NUMBERS[:4]


def test_a_cursor_moves_with_its_rows(sitecall, site, cursor_list):
    def named(request):
        page = by_cursor(request)
        return {**page, "rows": [{**row, "name": f"Plot {row['n']}"} for row in page["rows"]]}

    site.route("/list", named)
    sitecall.ok("call", "shop", "list")
    site.route("/list", lambda request: {"data": named(request)})

    result = sitecall.ok("call", "shop", "list", "--all")

    assert numbers(result["data"]) == NUMBERS
    assert "paging: next -> data.next" in result["heal"]["changes"]


@pytest.mark.parametrize("total, complete", [(10, False), (4, True)])
def test_an_ignored_page_number_is_not_the_end_of_the_list(sitecall, site, total, complete):
    site.route("/list", {"rows": rows_from(0), "total": total})
    install(sitecall, site, {})

    assert sitecall.ok("call", "shop", "list", "--all")["complete"] is complete


def test_a_filter_says_when_it_saw_one_page_and_all_filters_every_page(sitecall, site):
    site.route("/list", by_cursor)
    op = operation("list", site.url + "/list?at={at}", paging={"param": "at", "next": "next"},
                   response={"extract": "rows", "where": ["n={n}"]},
                   params=[{"name": "at", "required": False}, {"name": "n"}])
    sitecall.install("shop", op)

    assert "incomplete" in sitecall.ok("call", "shop", "list", "n=9")["reason"]
    assert numbers(sitecall.ok("call", "shop", "list", "n=9", "--all")["data"]) == [9]


def test_the_command_to_resume_keeps_the_fields(sitecall, cursor_list):
    capped = sitecall.ok("call", "shop", "list", "--all", "--max-pages", 1, "--fields", "m=n")

    assert sitecall.ok(*suggested_command(capped))["data"] == [{"m": n} for n in NUMBERS[4:]]


def test_a_list_that_ends_before_its_total_is_incomplete(sitecall, site):
    site.route("/list", lambda request: {"rows": rows_from(4 * page_of(request) - 4), "total": 74})
    install(sitecall, site, {})

    result = sitecall.ok("call", "shop", "list", "--all")

    assert numbers(result["data"]) == NUMBERS
    assert (result["complete"], result["total"]) == (False, 74)


def test_an_empty_page_in_the_middle_is_asked_for_again(sitecall, site):
    mishaps = {2}

    @site.route("/list")
    def listing(request):
        if page_of(request) in mishaps:
            mishaps.clear()
            return {"rows": []}
        return {"rows": rows_from(4 * page_of(request) - 4)}

    install(sitecall, site, {})
    result = sitecall.ok("call", "shop", "list", "--all")

    assert (numbers(result["data"]), result["complete"]) == (NUMBERS, True)


@pytest.mark.parametrize("moved", [[-1, 0] + NUMBERS, [-3, -2, -1, 0] + NUMBERS, NUMBERS[2:]])
def test_a_list_that_moves_gives_each_row_once(sitecall, site, moved):
    @site.route("/list")
    def listing(request):
        rows = moved if len(site.received("/list")) > 1 else NUMBERS
        return {"rows": [{"n": n} for n in rows[page_of(request):][:4]], "total": len(rows)}

    install(sitecall, site, {"offset": True})
    result = sitecall.ok("call", "shop", "list", "--all")

    assert (numbers(result["data"]), result["complete"]) == (NUMBERS, True)


@pytest.mark.parametrize("deleted, before_page", [(2, 2), (6, 3), (1, 3)])
def test_a_deletion_is_caught_up_where_there_is_no_total(sitecall, site, deleted, before_page):
    @site.route("/list")
    def listing(request):
        is_gone = any(page_of(sent) == before_page for sent in site.received("/list"))
        rows = [{"n": n} for n in NUMBERS if not (is_gone and n == deleted)]
        return {"rows": rows[4 * page_of(request) - 4:][:4]}

    install(sitecall, site, {})
    result = sitecall.ok("call", "shop", "list", "--all")

    assert (numbers(result["data"]), result["complete"]) == (NUMBERS, True)
    assert [page_of(sent) for sent in site.received("/list")] == [1, 2, 1, 3, 2, 4]


@pytest.mark.parametrize("deletes", [False, True])
def test_a_long_list_that_holds_still_is_checked_seldom(sitecall, site, deletes):
    @site.route("/list")
    def listing(request):
        first = deletes and any(page_of(sent) == 45 for sent in site.received("/list"))
        return {"rows": [{"n": n} for n in range(first, 199)[4 * page_of(request) - 4:][:4]]}

    install(sitecall, site, {})

    assert sitecall.ok("call", "shop", "list", "--all")["complete"] is not deletes
    assert len(site.received("/list")) < 80


def test_a_smaller_page_with_no_sign_of_more_is_not_the_end(sitecall, site):
    site.route("/list", lambda request: {"rows": rows_from(4 * page_of(request) - 4)})
    op = operation("list", site.url + "/list?at={at}", response={"extract": "rows"},
                   paging={"param": "at", "size": 8, "more": "json:on", "end": "empty"},
                   params=[{"name": "at", "type": "number", "default": 1}])
    sitecall.install("shop", op)

    assert numbers(sitecall.ok("call", "shop", "list", "--all")["data"]) == NUMBERS


def test_rows_that_only_look_alike_are_all_kept(sitecall, site):
    site.route("/list", lambda request: {"rows": [
        {**row, "name": f"Plot {row['n'] // 2}"} for row in rows_from(page_of(request))]})
    install(sitecall, site, {"offset": True}, pick=["name"])

    assert sitecall.ok("call", "shop", "list", "--all")["count"] == len(NUMBERS)


def test_a_call_with_no_paging_rule_says_that_there_is_more(sitecall, site):
    site.route("/list", {"rows": rows_from(0), "total": 10})
    sitecall.install("shop", operation("list", site.url + "/list", response={"extract": "rows"}))

    result = sitecall.ok("call", "shop", "list")

    assert (result["hasMore"], result["total"]) == (True, 10)


def test_all_obeys_robots_txt(sitecall, site, cursor_list):
    site.route("/robots.txt", fixture.text("User-agent: *\nDisallow: /list\n"))

    assert sitecall.fails("call", "shop", "list", "--all")["class"] == "refused"
    assert site.received("/list") == []
    assert sitecall.ok("call", "shop", "list")["hasMore"] is True


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_memory_stays_flat_over_ten_thousand_pages(sitecall, site, tmp_path):
    """Memory is read while the program runs: its peak would include that of this process."""
    kilobytes = []

    @site.route("/list")
    def page(request):
        if page_of(request) in (1000, 10_000):
            kilobytes.append(memory_kilobytes(process.pid))
        return {"rows": [{"n": 20 * page_of(request) + row, "text": "survey " * 10}
                         for row in range(20)]}

    site.recording = False
    install(sitecall, site, {})
    output = tmp_path / "rows.jsonl"

    with output.open("wb") as rows:
        process = sitecall.start("call", "shop", "list", "--all", "--max-pages", 10_000,
                                 "-o", "jsonl", stdout=rows)
        assert sitecall.finish(process).code == 0

    assert output.read_bytes().count(b"\n") == 200_000
    assert kilobytes[1] < 1.15 * kilobytes[0]
