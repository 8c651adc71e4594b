"""The limits of docs/limits.md: input at one is taken, and input just past it is refused."""

import gzip
import json

import pytest

import fixture
from fixture.hostile import MIB, PAGE, whole
from harness import operation, titles
from harness.program import is_sanitized

KIB = 1024
AS_JSON = {"content_type": "application/json"}
WHOLE_JSON = {"format": "json"}


def rows_at(items):
    return {"format": "html", "html": {"items": items, "fields": {"title": ".title"}}}


def padded(start, size):
    return start + b" " * (size - len(start))


class Trial:
    """Each method tries one limit with a size, and returns the finished command."""

    def __init__(self, sitecall, site):
        self.sitecall, self.site = sitecall, site
        self.url = site.url + "/list"
        site.route("/list", whole(PAGE))

    def install(self, **keys):
        return self.sitecall.install("s", operation("get", self.url,
                                                    **{"response": rows_at("li"), **keys}))

    def call(self, answer=None, **keys):
        if answer:
            self.site.route("/list", answer)
        self.install(**keys)
        return self.sitecall.capped("call", "s", "get")

    def answer_bytes(self, size):
        return self.call(whole(padded(b"[1]", size), **AS_JSON), response=WHOLE_JSON)

    def inflated_bytes(self, size):
        body = gzip.compress(padded(b"[1]", size), 1)
        return self.call(whole(body, "Content-Encoding: gzip", **AS_JSON), response=WHOLE_JSON)

    def page_bytes(self, size):
        return self.call(whole(padded(PAGE, size)))

    def encodings(self, count):
        body = PAGE
        for _ in range(count):
            body = gzip.compress(body)
        return self.call(whole(body, "Content-Encoding: " + ",".join(["gzip"] * count)))

    def header_kibibytes(self, count):
        # One KiB is left for the status line and the usual headers.
        return self.call(whole(PAGE, *["X: " + "a" * (KIB - len("X: \r\n"))] * (count - 1)))

    def redirects(self, count):
        self.site.route("/hop/{left}", lambda request: fixture.redirect(f"/hop/{left - 1}")
                        if (left := int(request.params["left"])) else fixture.html(PAGE))
        return self.call(fixture.redirect(f"/hop/{count - 1}"))

    def json_depth(self, depth):
        return self.call(whole(b"[" * depth + b"]" * depth, **AS_JSON), response=WHOLE_JSON)

    def argument_bytes(self, size):
        self.install()
        return self.sitecall.capped("call", "s", "get", "--json", "-", stdin=padded(b"{}", size))

    def batch_calls(self, count):
        self.install()
        return self.sitecall.capped("batch", stdin='{"site":"s","op":"get"}\n' * count)

    def spec_bytes(self, size):
        path = self.install()
        path.write_bytes(padded(path.read_bytes(), size))
        return self.sitecall.capped("call", "s", "get")

    def name_length(self, length):
        return self.sitecall.capped("save", "s/" + "a" * length, "--url", self.url, "--json")

    def lookup_depth(self, depth):
        self.site.route("/id", {"id": 1})
        slots = []
        for _ in range(depth):
            request = {"method": "GET", "url": self.site.url + "/id?id=0", "headers": {}}
            slots = [{"from": {"request": request, "slots": slots}, "path": "id",
                      "at": ["query:id"]}]
        self.url += "?id=0"
        return self.call(slots=slots)

    def wait_ms(self, milliseconds):
        steps = [{"action": "wait", "ms": milliseconds}]
        return self.call(trigger={"url": self.url, "steps": steps})

    def selector_bytes(self, size):
        return self.call(response=rows_at("li, ." + "a" * (size - len("li, ."))))

    def selector_steps(self, count):
        return self.call(response=rows_at("li, " + " ".join(["p"] * count)))

    def selector_depth(self, depth):
        return self.call(response=rows_at(":is(" * depth + "li" + ")" * depth))


def limit(trial, size, failure_class, named, slow=False):
    return pytest.param(trial, size, failure_class, named, id=trial.__name__,
                        marks=[pytest.mark.slow] if slow else [])


@pytest.mark.parametrize("trial, size, failure_class, named", [
    limit(Trial.answer_bytes, 64 * MIB, "error", "64.0", slow=True),
    limit(Trial.inflated_bytes, 64 * MIB, "error", "64.0", slow=True),
    limit(Trial.page_bytes, 16 * MIB, "error", "16 MiB", slow=True),
    limit(Trial.encodings, 4, "error", "4 times"),
    limit(Trial.header_kibibytes, 256, "error", "256 KiB"),
    limit(Trial.redirects, 20, "error", "20 times"),
    limit(Trial.json_depth, 512, "error", "512 deep"),
    limit(Trial.argument_bytes, 4 * MIB, "input", "4.0"),
    limit(Trial.batch_calls, 200, "input", "200", slow=True),
    limit(Trial.spec_bytes, 8 * MIB, "input", "8.0"),
    limit(Trial.name_length, 100, "input", "100"),
    limit(Trial.lookup_depth, 4, "input", "4 deep"),
    limit(Trial.wait_ms, 600_000, "input", "600000"),
    limit(Trial.selector_bytes, 8192, "input", "8192 bytes"),
    limit(Trial.selector_steps, 62, "input", "62 steps"),
    limit(Trial.selector_depth, 16, "input", "16 deep"),
])
def test_input_at_a_limit_is_taken_and_not_past_it(sitecall, site, trial, size, failure_class,
                                                   named):
    at_limit = trial(Trial(sitecall, site), size)
    assert at_limit.code == 0, at_limit
    site.requests.clear()

    past = trial(Trial(sitecall, site), size + 1)
    assert past.code == 1 and past.json["class"] == failure_class, past
    assert named in past.json["reason"] + past.json["next"], past
    assert failure_class != "input" or not site.requests


@pytest.mark.parametrize("words, mebibytes", [
    (("import",), 512),
    (("login", "s", "--cookies"), 16),
])
def test_a_file_past_its_limit_is_refused_unread(sitecall, site, tmp_path, words, mebibytes):
    Trial(sitecall, site).install()
    with open(tmp_path / "large", "wb") as sparse:
        sparse.truncate(mebibytes * MIB + 1)

    failure = sitecall.capped(*words, tmp_path / "large", mebibytes=256).json

    assert failure["class"] == "input" and f"limit of {mebibytes}" in failure["reason"]


def test_a_line_of_mcp_past_its_limit_is_refused_and_the_next_is_read(mcp):
    server = mcp()
    ping = b'{"jsonrpc":"2.0","id":"long","method":"ping"}'

    server.write(padded(ping, 8 * MIB + 1))
    assert "8 MiB" in server.read()["error"]["message"]
    server.write(padded(ping, 8 * MIB))
    assert server.read() == {"jsonrpc": "2.0", "id": "long", "result": {}}


def test_a_cookie_past_its_limit_is_ignored(sitecall, site):
    cookies = [f"Set-Cookie: {name}=" + "v" * (size - len(name))
               for name, size in (("at", 4096), ("past", 4097))]

    for _ in range(2):
        assert Trial(sitecall, site).call(whole(PAGE, *cookies)).code == 0

    assert site.requests[1].cookies == {"at": "v" * 4094}


@pytest.mark.slow
def test_web_storage_past_its_limit_is_not_kept(sitecall, site):
    site.route("/list", """<ul><li><span class=title></span></ul><script>
        document.querySelector(".title").textContent = localStorage.length;
        for (let key = 0; key <= 5000; key++) localStorage[key] = 1</script>""")
    sitecall.install("s", operation("get", site.url + "/list", minTier=3,
                                    response={**rows_at("li"), "rendered": True}))

    assert [titles(sitecall.ok("call", "s", "get")) for _ in range(2)] == [["0"], ["5000"]]


def test_a_literal_nested_past_its_limit_is_not_data(sitecall, site):
    def read(depth):
        # The bare key makes it JavaScript and not JSON. The innermost value counts as a level.
        literal = b"{a:" * (depth - 1) + b"7" + b"}" * (depth - 1)
        return Trial(sitecall, site).call(
            whole(b"<script>window.state = %s</script>" % literal),
            response={"format": "embedded", "embedded": {"source": "window"},
                      "extract": "state" + ".a" * (depth - 1)}).json

    assert read(128)["data"] == 7
    assert "no embedded window data" in read(129)["reason"]


@pytest.mark.parametrize("size, is_obeyed", [(512 * KIB, True), (512 * KIB + 1, False)])
def test_a_robots_rule_that_ends_past_the_limit_is_ignored(sitecall, site, size, is_obeyed):
    rule = b"\nDisallow: /list"
    site.route("/robots.txt", whole(padded(b"User-agent: *\n#", size - len(rule)) + rule + b"\n",
                                    content_type="text/plain"))

    result = Trial(sitecall, site).call(obeysRobots=True).json

    assert result["class"] == ("refused" if is_obeyed else "ok")
    assert bool(site.received("/list")) != is_obeyed


@pytest.mark.slow
def test_a_regex_that_runs_away_is_stopped(sitecall, site):
    answer = whole(json.dumps([{"title": "a" * 60 + "!"}]).encode(), **AS_JSON)

    failure = Trial(sitecall, site).call(
        answer, response={"format": "json", "pick": ["x=title~^(a+)+$"]}).json

    assert failure["class"] == "error" and "2000 ms" in failure["reason"]


@pytest.mark.skipif(is_sanitized(), reason="the sanitizers cannot run under a cap on memory")
def test_running_out_of_memory_is_a_failure_like_any_other(sitecall, site):
    trial = Trial(sitecall, site)
    site.route("/list", whole(padded(b"[1]", 60 * MIB), **AS_JSON))
    trial.install(response=WHOLE_JSON)

    run = sitecall.capped("call", "s", "get", mebibytes=72)

    assert (run.code, run.json["class"], run.json["reason"]) == (1, "error", "out of memory")


@pytest.mark.slow
@pytest.mark.parametrize("form, header_lines", [("jsonl", 0), ("csv", 1)])
def test_a_million_small_rows_are_printed_in_little_memory(sitecall, site, form, header_lines):
    count = 1_000_000
    Trial(sitecall, site).install(response={"format": "json", "pick": ["n"]})
    site.route("/list", whole(json.dumps([{"n": n} for n in range(count)]).encode(), **AS_JSON))

    run = sitecall.capped("call", "s", "get", "-o", form, mebibytes=192)

    assert run.code == 0 and run.stdout.count("\n") == count + header_lines
