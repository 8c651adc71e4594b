"""Learning with no browser, from a HAR file or a cURL command, and installing specs and plans."""

import json
import os
import subprocess

import pytest

import fixture
from fixture.demo import find, titles_of
from harness import NO_BROWSER, operation, shared_data, titles
from harness.har import har

COOKIE = "c9Xk29fJq7Lm41Zp8RtW"
TOKEN = "Pd73hGs1Nc58Yb2QwE6u"


@pytest.fixture
def shop(site):
    @site.route("/api")
    def search(request):
        if (request.cookies.get("sid"), request.headers.get("authorization")) != (
                COOKIE, f"Bearer {TOKEN}"):
            return fixture.json({"error": "sign in"}, 401)
        return {"rows": [{"name": request.query["q"]}]}

    return site


def add_flags(sitecall, text):
    """Imports the text, and returns the command that learns from its capture."""
    imported = sitecall("import", "-", "--example", "q=heron", stdin=text)
    assert imported.json["candidates"][0]["carries"] == ["q"]
    assert COOKIE not in imported.stdout and TOKEN not in imported.stdout
    return ("add", "shop", "find", "--from", imported.json["capture"], "--example", "q=heron",
            "--extract", "rows", *NO_BROWSER)


@pytest.mark.parametrize("write", [
    lambda url: "\ufeff" + har(url, {":authority": "x", "Cookie": f"sid={COOKIE}",
                                     "Authorization": f"Bearer {TOKEN}"}),
    lambda url: har(url, {"Cookie": f"sid={COOKIE}", "Authorization": f"Bearer {TOKEN}"}).replace(
        '"status": 200', '"status": "200"'),
    lambda url: f"curl '{url}' \\\r\n -b 'sid={COOKIE}' \\\r\n -H 'Authorization: Bearer {TOKEN}'",
    lambda url: f'curl ^"{url}^" ^\n -b ^"sid={COOKIE}^" ^\n -H ^"Authorization: Bearer {TOKEN}^"',
    lambda url: f"```sh\ncurl '{url}' -b sid={COOKIE} --oauth2-bearer {TOKEN}\n```\n",
], ids=["har", "har-status-as-text", "bash", "cmd", "fenced"])
def test_the_credentials_move_into_the_session(sitecall, shop, write):
    sitecall.ok(*add_flags(sitecall, write(shop.url + "/api?q=heron")))

    assert sitecall.ok("call", "shop", "find", "q=red kite")["data"] == [{"name": "red kite"}]
    spec = sitecall.spec_path("shop").read_text()
    assert COOKIE not in spec and TOKEN not in spec and ":authority" not in spec


def test_a_curl_command_has_no_answer_so_its_replay_shows_the_rows(sitecall, site):
    site.route("/api", lambda request: {"hits": find(request.query["q"])}
               if request.cookies.get("sid") == COOKIE else fixture.text("sign in", 401))
    command = f"curl '{site.url}/api?q=heron' -H 'Cookie: sid={COOKIE}'"

    added = sitecall.ok("add", "shop", "find", "--example", "q=heron",
                        "--from", sitecall.ok("import", "-", stdin=command)["capture"])

    assert added["preview"]["count"] == 24
    assert COOKIE not in sitecall.spec_path("shop").read_text()
    assert titles(sitecall.ok("call", "shop", "find", "q=badger")) == titles_of("badger")


def test_a_har_without_credentials_is_named_as_the_cause(sitecall, shop):
    failure = sitecall.fails(*add_flags(sitecall, har(shop.url + "/api?q=heron", {})))

    assert failure["class"] == "auth" and "exported without its cookies" in failure["next"]


@pytest.mark.parametrize("write", [
    lambda url: har(url, {}, "POST", postData={"mimeType": "application/x-www-form-urlencoded",
                                               "params": [{"name": "q", "value": "heron"}]}),
    lambda url: har(url, {}, "POST", postData={"mimeType": "application/json",
                                               "text": '{"q":"heron"}'}),
    lambda url: f"curl {url} -d q=heron",
], ids=["har-form", "har-json", "curl"])
def test_an_imported_post_is_sent_only_when_pinned(sitecall, site, write):
    site.route("POST /order", lambda request: {"rows": [
        {"name": (request.json if request.body.startswith(b"{") else request.form)["q"]}]})
    flags = add_flags(sitecall, write(site.url + "/order"))

    assert "--write" in sitecall.fails(*flags)["next"]
    sitecall.ok("add", "shop", "order", *flags[3:], "--write")
    assert site.requests == []

    sitecall.ok(*flags, "--match", "path=/order")
    assert sitecall.ok("call", "shop", "find", "q=a&b")["data"] == [{"name": "a&b"}]


def test_the_printed_curl_command_sends_the_same_request(sitecall, shop):
    awkward = "it's $HOME `id` {a,b} é"
    sitecall.ok(*add_flags(sitecall, f"curl '{shop.url}/api?q=heron' -b sid={COOKIE} "
                                     f"--oauth2-bearer {TOKEN}"))
    printed = sitecall("call", "shop", "find", f"q={awkward}", "--dry", "--curl").stdout
    variables = {"COOKIE_SID": COOKIE, "SESSION_FIND_AUTHORIZATION": TOKEN}

    assert COOKIE not in printed and TOKEN not in printed
    sent = subprocess.run(["bash", "-c", printed], capture_output=True, check=True,
                          env={"PATH": os.environ["PATH"], **variables})
    assert json.loads(sent.stdout) == {"rows": [{"name": awkward}]}


def test_a_spec_is_installed_with_its_notes(sitecall, site):
    site.route("/api", lambda request: [request.query["q"]])
    spec = {"name": "Birds", "baseUrl": site.url,
            "operations": [operation("find", site.url + "/api?q={q}")]}
    (sitecall.folder / "birds.json").write_text(json.dumps(spec))
    (sitecall.folder / "birds.md").write_text("Names are in English.")

    assert sitecall.ok("import", "birds.json")["operations"] == ["find"]
    assert sitecall.ok("call", "birds", "find", "q=otter")["data"] == ["otter"]
    assert "Names are in English." in sitecall("ops", "birds").stdout

    (sitecall.home / "sites/birds.md").write_text("My own notes.")
    sitecall.ok("import", "birds.json")
    assert sitecall.ok("ops", "birds")["notes"] == "My own notes."


def test_a_webrecipe_plan_is_installed_under_its_own_name(sitecall, site):
    site.route("/robots.txt", fixture.text(""))
    site.route("/r/{id*}", lambda request: f"<ul><li><b>{request.target}</b></li></ul>")
    path = sitecall.folder / "plans/news/detail.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"origin": site.url, "urlTemplate": "/r/{{id}}?q=is:{{query}}",
                                "itemSelector": "ul li", "fields": {"asked": "b"}}))

    sitecall.ok("import", path)
    fetched = sitecall.ok("fetch", "news/detail", "--id", "a/b", "--query", "c d", "--json",
                          *NO_BROWSER)

    assert fetched["items"] == [{"asked": "/r/a/b?q=is:c%20d"}]


@pytest.mark.parametrize("text, cause", [
    ("", "empty"),
    ('{"log": {"entries": [\n{"request": {"url"', "line 2, column"),
    ('{"swagger": "2.0"}', "no log, baseUrl or urlTemplate"),
    ("<html></html>", "neither JSON nor a curl command"),
    ("PK\x03\x04\x00\x00", "not text"),
    ("Invoke-WebRequest -Uri 'http://a.test/'", "PowerShell"),
    ("curl 'http://a.test/' \\\n -H 'a: b", "line 2, column 5"),
    (json.dumps({"name": "s", "baseUrl": "http://a.test", "operations": [
        operation("x", "http://a.test/{q}", slots=[{"param": "q", "at": ["path:4"]}])]}), "path:4"),
])
def test_a_cut_or_foreign_file_names_the_cause(sitecall, text, cause):
    failure = sitecall.fails("import", "-", stdin=text)

    assert failure["class"] == "input" and cause in failure["reason"]
    assert not sitecall.spec_path("s").exists()


def test_files_that_real_browsers_and_tools_exported_are_read(sitecall):
    for path in shared_data("corpus/har").glob("*.har"):
        entries = json.loads(path.read_text("utf-8-sig"))["log"]["entries"]
        requests = [entry for entry in entries if entry["request"]["url"].startswith("http")]
        assert sitecall.ok("import", path)["requests"] == len(requests), path
    for path in shared_data("corpus/curl").glob("*.sh"):
        assert sitecall.ok("import", path)["requests"] == 1, path
    for path in shared_data("reference/specs").glob("*.json"):
        assert sitecall.ok("import", path)["operations"], path


def test_import_refuses_bytes_that_it_would_have_to_replace(sitecall, site):
    spec = {"name": "shop", "baseUrl": site.url, "operations": [
        operation("a", site.url + "/find", method="POST", body="q=café")]}

    for text in (json.dumps(spec, ensure_ascii=False), f"curl {site.url} -d q=café"):
        refusal = sitecall.fails("import", "-", stdin=f"\n{text}".encode("latin-1"))
        assert "line 2 is not UTF-8" in refusal["reason"]
        sitecall.ok("import", "-", stdin=text.encode("utf-16"))
    assert sitecall.operation("shop", "a")["request"]["body"] == "q=café"


def test_large_answers_out_of_order_come_through_whole(sitecall):
    """Each entry's memory is given back once it is read, and a capture is sealed in blocks."""
    def entry(number):
        text = json.dumps({"first": number, "filling": "x" * 150_000, "last": number})
        return {"startedDateTime": f"2026-01-0{number}T00:00:00Z",
                "request": {"method": "GET", "url": f"https://shop.example/{number}"},
                "response": {"status": 200,
                             "content": {"mimeType": "application/json", "text": text}}}

    file = json.dumps({"log": {"entries": [entry(2), entry(1), entry(3)]}})
    capture = sitecall("import", "-", stdin=file).json["capture"]

    for number in (1, 2, 3):
        shown = sitecall("inspect", capture, str(number), "--extract", ".", "--pick", "first,last")
        assert shown.json["data"] == {"first": number, "last": number}
