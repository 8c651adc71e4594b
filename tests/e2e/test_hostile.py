"""A broken or hostile server gets a classified failure or a right answer, within caps."""

import gzip
import itertools
import json

import pytest

import fixture
from fixture.hostile import BOMBS, MIB, PAGE, ROWS, TITLES, endless, head, then_close, whole
from harness import operation, titles

HALF = PAGE[:len(PAGE) // 2]
JSON = json.dumps({"items": [{"title": title} for title in TITLES]}).encode()
AS_JSON = {"content_type": "application/json"}
RECIPE = {"format": "html", "html": {"items": "li.row", "fields": {"title": ".title"}}}


@pytest.fixture
def commands(sitecall, site):
    """The commands that read the site's /list, by name."""
    url = site.url + "/list"
    sitecall.install("s", operation("page", url, response=RECIPE),
                     operation("json", url, response={"format": "json"}))
    return {
        "call": ("call", "s", "page"),
        "call-json": ("call", "s", "json"),
        "fetch": ("fetch", "s/page", "--json"),
        "read": ("read", "--url", url, "--format", "json"),
        "inspect": ("inspect", url),
        "save": ("save", "saved/list", "--url", url, "--want", "title=Otter 1", "--json"),
        "learn": ("learn", url, "--want", "title=Otter 1"),
    }


def assert_error(run, cause):
    result = run.json
    assert run.code == 1 and not {"data", "items", "text", "candidates"} & set(result), run
    assert result["class"] == "error" and cause in result["reason"] and result["next"], run


BROKEN = {
    "cut by length": (then_close(head(f"Content-Length: {len(PAGE)}") + b"\r\n" + HALF),
                      "cut its answer short"),
    "cut between chunks": (then_close(head("Transfer-Encoding: chunked")
                                      + b"\r\n%x\r\n%s\r\n" % (len(HALF), HALF)),
                           "cut its answer short"),
    "cut gzip": (whole(gzip.compress(PAGE)[:-20], "Content-Encoding: gzip"), "cut short"),
    "cut by closing": (then_close(head() + b"\r\n" + HALF), "cut short"),
    "cut headers": (then_close(head() + b"Content-Le"), "cut its answer short"),
    "a range": (whole(HALF, f"Content-Range: bytes 0-{len(HALF) - 1}/{len(PAGE)}",
                      status="206 Partial Content"), "only a range"),
    "two lengths": (whole(PAGE, f"Content-Length: {len(HALF)}"), "length"),
    "false gzip": (whole(PAGE, "Content-Encoding: gzip"), "damaged"),
    "no HTTP": (then_close(b"\0\1\2SSH-2.0\r\n"), "broken answer"),
    "no answer": (then_close(b""), "hung up"),
    "NUL in a header": (whole(PAGE, "X-Note: a\0b"), "broken answer"),
    "a huge header": (whole(PAGE, "X-Note: " + "a" * 150_000), "100 KiB"),
    "endless headers": (endless(head(), b"X-Note: more\r\n" * 100), "256 KiB"),
    "endless interim answers": (endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n" * 100), "256 KiB"),
    "a huge length": (endless(head("Content-Length: 9000000000") + b"\r\n", b"a", 0.1), "64"),
    "a redirect loop": (fixture.redirect("/list"), "more than 20 times"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_answer_is_an_error_for_every_command(sitecall, site, commands, name):
    answer, cause = BROKEN[name]
    site.route("/list", answer)

    for words in commands.values():
        assert_error(sitecall.capped(*words), cause)
    assert [path.name for path in (sitecall.home / "sites").iterdir()] == ["s.json"]


@pytest.mark.parametrize("name", ["cut between chunks", "cut by closing"])
def test_what_a_browser_draws_of_a_cut_page_is_no_answer(sitecall, site, name):
    site.route("/list", BROKEN[name][0])
    sitecall.install("s", operation("drawn", site.url + "/list", minTier=3,
                                    response={**RECIPE, "rendered": True}))

    assert_error(sitecall("call", "s", "drawn"), "did not arrive whole")


@pytest.mark.slow
def test_a_page_that_opens_dialogs_for_ever_is_a_timeout(sitecall, site, commands):
    site.route("/list", whole(PAGE + b"<script>for (;;) alert(1)</script>"))

    run = sitecall(*commands["inspect"], "--timeout", 2)

    # The page may be between two dialogs when its time runs out, and then answers once more.
    assert_error(run, "stopped responding" if "stopped" in run.json["reason"] else "within 2 s")


@pytest.mark.slow
def test_a_page_that_never_goes_quiet_is_read_when_the_time_is_up(sitecall, site, commands):
    site.route("/list", whole(PAGE + b"""<script>
        setInterval(() => fetch("/news/" + Math.random().toString(36)), 200)</script>"""))

    survey = sitecall.ok(*commands["inspect"])

    assert survey["candidates"][0]["count"] == len(TITLES)


def test_cut_json_is_the_servers_fault_and_starts_no_heal(sitecall, site, commands):
    site.route("/list", then_close(head(**AS_JSON) + b"\r\n" + JSON[:-30]))

    for name in ("call-json", "read", "learn"):
        assert_error(sitecall.capped(*commands[name]), "cut short")
    assert len(site.received("/list")) == 3


@pytest.mark.parametrize("encoding", BOMBS)
def test_a_compression_bomb_is_refused(sitecall, site, commands, encoding):
    site.route("/list", whole(BOMBS[encoding], f"Content-Encoding: {encoding}"))

    assert_error(sitecall.capped(*commands["call"]), "larger than the limit")


@pytest.mark.parametrize("name, answer", [
    ("read", endless(head() + b"\r\n" + HALF, b" " * MIB)),
    ("call-json", fixture.Response(itertools.repeat(b" " * MIB)))], ids=["plain", "chunked"])
def test_an_endless_body_is_refused(sitecall, site, commands, name, answer):
    site.route("/list", answer)

    assert_error(sitecall.capped(*commands[name]), "larger than the limit of 64")


@pytest.mark.parametrize("start", [head() + b"X-Note: ", head() + b"\r\n" + HALF])
def test_a_dripping_answer_is_a_timeout(sitecall, site, commands, start):
    site.route("/list", endless(start, b"a", 0.05))

    assert_error(sitecall.capped(*commands["call"], "--timeout", "300ms"), "within 300 ms")


ODD = {
    "ended by closing": then_close(head() + b"\r\n" + PAGE),
    "ended by closing, no end tags": then_close(head() + f"\r\n<body><ul>{ROWS}</ul>".encode()),
    "a folded header": whole(PAGE, "X-Note: a", " Content-Encoding: gzip"),
    "a long header": whole(PAGE, "Content-Security-Policy: " + "a" * 90_000),
    "bad bytes in headers": whole(PAGE, "Set-Cookie: \xff=\xfe",
                                  content_type="text/html;charset=\xff"),
    "CDATA that aborts gumbo": whole(PAGE + b"<table><svg><title><![CDATA[x]]>x"),
    "many errors, deep down": whole(PAGE + b"<div>" * 500 + b"</x>" * 10_000),
}


@pytest.mark.parametrize("name", ODD)
def test_an_odd_but_whole_answer_gives_every_row(sitecall, site, commands, name):
    site.route("/list", ODD[name])

    assert titles(sitecall.capped(*commands["call"]).json) == TITLES
    assert sitecall.capped(*commands["inspect"]).json["candidates"][0]["count"] == len(TITLES)


def test_bad_utf8_and_nul_bytes_lose_no_row(sitecall, site, commands):
    site.route("/list", whole(PAGE.replace(b"Otter 0", b"O\xfft\0ter")))
    assert titles(sitecall.capped(*commands["call"]).json) == ["O\ufffdt\ufffdter", *TITLES[1:]]
    for name in ("fetch", "read", "inspect", "save", "learn"):
        assert sitecall.capped(*commands[name]).json["ok"]

    site.route("/list", whole(b'[{"title":"\xff\\u0000a"},{"title":"b"}]', **AS_JSON))
    assert titles(sitecall.capped(*commands["call-json"]).json) == ["\ufffd\0a", "b"]

    site.route("/list", whole(b"data: a\0b\n\ndata: c\n\n", content_type="text/event-stream"))
    events = sitecall.capped(*commands["call-json"]).json["data"]
    assert [event["data"] for event in events] == ["a\ufffdb", "c"]


def test_a_flood_of_cookies_leaves_the_newest(sitecall, site, commands):
    names = [f"c{number}" for number in range(10_000)]
    site.route("/list", whole(PAGE, *(f"Set-Cookie: {name}=1" for name in names)))

    for _ in range(2):
        assert titles(sitecall.capped(*commands["call"]).json) == TITLES
    assert list(site.requests[1].cookies) == names[-180:]


def numbered(pattern, count):
    return "".join(pattern.format(number) for number in range(count))


@pytest.mark.slow
@pytest.mark.parametrize("tail", [
    pytest.param(lambda: "<div>" * 50_000, id="nested"),
    pytest.param(lambda: numbered("<b id={}>", 20_000), id="unclosed"),
    pytest.param(lambda: numbered("<p><b id={}>", 3_000), id="reopened"),
])
def test_markup_that_makes_the_parser_quadratic_is_refused(sitecall, site, commands, tail):
    site.route("/list", whole(PAGE + tail().encode()))

    assert_error(sitecall.capped(*commands["call"]), "too much")


@pytest.mark.parametrize("count, items, field", [
    (20_000, "span", ".title"), (4_000, "span", ""), (4_000, "body", "all:span")])
def test_rows_that_hold_one_another_are_refused(sitecall, site, count, items, field):
    site.route("/list", whole(b"<span>some twenty letters " * count))
    sitecall.install("s", operation("page", site.url + "/list", response={
        "format": "html", "html": {"items": items, "fields": {"text": field}}}))

    assert_error(sitecall.capped("call", "s", "page"), "overlap")


# Quadratic work on any of these takes minutes, and is killed.
@pytest.mark.slow
@pytest.mark.parametrize("page", [
    pytest.param(lambda: PAGE + numbered("<p class=k{0}x>{0}", 100_000).encode(), id="siblings"),
    pytest.param(lambda: PAGE + b"<span>" * 100_000, id="depth"),
    pytest.param(lambda: PAGE.replace(b"row", b"row" + numbered(" c{}x", 50_000).encode(), 2),
                 id="classes"),
    pytest.param(lambda: PAGE + b"<script>" + b"var v=[1];" * 200_000 + b"</script>",
                 id="variables"),
])
def test_work_on_a_vast_page_is_linear(sitecall, site, commands, page):
    site.route("/list", whole(page()))

    assert sitecall.capped(*commands["save"]).code == 0
    assert titles(sitecall.capped("call", "saved", "list").json) == TITLES


@pytest.mark.slow
def test_work_on_vast_json_is_linear(sitecall, site, commands):
    record = {f"k{number}": number for number in range(200_000)}
    site.route("/list", record)
    assert sitecall.capped(*commands["call-json"]).json["truncated"]
    header, cells = sitecall.capped(*commands["call-json"], "-o", "csv").stdout.split()
    assert dict(zip(header.split(","), map(int, cells.split(",")))) == record

    site.route("/list", [{f"k{number}": number} for number in range(8_000)])
    assert "no room for k200, " in sitecall.capped(*commands["call-json"], "-o", "table").stdout
    run = sitecall.capped(*commands["call-json"], "-o", "csv")
    assert (run.code, run.stdout) == (1, "") and "50 million cells" in run.stderr
