"""Tokens in paths and under names that say nothing stay out of specs, exports and results."""

import itertools
import json

import pytest

import fixture
from harness import NO_BROWSER, ROOT, operation

TOKEN, NEXT_TOKEN = "b7e1c9d24f6a48e3a5d0917c3e82f4ab", "0c5d1e7f92a34b68c1d0e9f8a7b6c5d4"
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbGljZSJ9.c2lnbmF0dXJlLW9mLWFsaWNl"
SHORT = "k7Qx2mPz9a"
SID = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
APP = """<a href=/logout>Sign out</a><ul id=list></ul><script>const config = {f: "TOKEN"};
const z = "SHORT";
fetch(`/feeds/${config.f}/find${location.search}&z=${z}`).then((answer) => answer.json())
  .then((found) => list.innerHTML = found.hits.map((hit) => `<li>${hit.title}</li>`).join(''))
</script>""".replace("SHORT", SHORT)


def test_tokens_that_only_the_signed_in_page_knew_are_looked_up(sitecall, site):
    tokens = [TOKEN]
    site.route("/search", lambda request: APP.replace("TOKEN", tokens[-1])
               if request.cookies.get("sid") == SID else fixture.html("Sign in", 401))
    for token in (TOKEN, NEXT_TOKEN):
        site.route(f"/feeds/{token}/find", lambda request: {"hits": [
            {"id": number, "title": f"{request.query['q']} {number}"} for number in range(8)]})
    sitecall.ok("login", "shop", "--url", site.url, "--cookies", "-", *NO_BROWSER,
                stdin=f"Cookie: sid={SID}")

    added = sitecall("add", "shop", "find", "--trigger", site.url + "/search?q={q}", "--extract",
                     "hits", "--example", "q=invoice", "--example2", "q=payslip", "-v")
    runs = [added, sitecall("export", "shop"), sitecall("inspect", added.json["captures"][0])]
    tokens.append(NEXT_TOKEN)
    runs.append(sitecall("call", "shop", "find", "q=rent", "-v"))

    assert [run.code for run in runs] == [0] * 4, runs
    assert runs[-1].json["data"][0]["title"] == "rent 0"
    assert site.requests[-1].target == f"/feeds/{NEXT_TOKEN}/find?q=rent&z={SHORT}"
    shown = "".join(run.stdout + run.stderr for run in runs) + repr(sitecall.stored_bytes())
    assert not any(token in shown for token in (TOKEN, NEXT_TOKEN, SHORT))


@pytest.mark.parametrize("address, entry", [
    (f"/forecast?q={{q}}&appid={TOKEN}", "appid"), (f"/v1/{TOKEN}/forecast?q={{q}}", "path:1")])
def test_a_typed_key_is_exported_only_once_it_is_listed(sitecall, site, address, entry):
    site.route(address.split("?")[0], lambda request: {"list": [
        {"day": day, "text": f"Rain in {request.query['q']}"} for day in range(5)]})
    sitecall.ok("add", "shop", "rain", "--trigger", site.url + address, "--extract", "list",
                "--example", "q=Leeds", "--example2", "q=York", *NO_BROWSER)

    call, refusal = sitecall("call", "shop", "rain", "q=Hull", "-v"), sitecall("export", "shop")

    assert call.code == 0 and TOKEN in site.requests[-1].target and TOKEN not in call.stderr
    assert refusal.json["class"] == "refused" and TOKEN not in refusal.stdout + refusal.stderr
    assert f'list "{entry}" in "public"' in refusal.json["reason"]
    spec = sitecall.spec("shop")
    spec["operations"][0]["public"] = [entry]
    sitecall.write_spec(spec)
    assert TOKEN in json.dumps(sitecall.ok("export", "shop"))


@pytest.mark.parametrize("keys", [
    {"trigger": {"url": f"https://shop.test/s/{TOKEN}"}},
    {"trigger": {"url": "https://shop.test/", "steps": [
        {"action": "fill", "selector": "#k", "value": TOKEN}]}},
    {"request": {"method": "GET", "url": "https://shop.test/", "headers": {"x-k": f"a {TOKEN}"}}},
    {"request": {"method": "GET", "url": f"https://shop.test/?{TOKEN}=1"}},
    {"slots": [{"from": {"request": {"method": "GET", "url": f"https://shop.test/{TOKEN}"}},
                "path": "id", "at": ["query:id"]}]},
], ids=["trigger", "step", "header", "key", "lookup"])
def test_a_token_is_found_anywhere_and_may_be_listed_by_its_value(sitecall, keys):
    read = {**operation("read", "https://shop.test/?id=1"), **keys}
    sitecall.install("shop", read)
    reason = sitecall.fails("export", "shop")["reason"]
    assert "random-looking" in reason and TOKEN not in reason

    sitecall.install("shop", {**read, "public": [TOKEN]})
    sitecall.ok("export", "shop")


def test_an_example_that_looks_random_is_no_obstacle(sitecall, site):
    site.route("/commit/{id}", lambda request: {"files": [{"name": request.target[-4:] + ".c"}]})

    sitecall.ok("add", "shop", "files", "--trigger", site.url + "/commit/{id}", *NO_BROWSER,
                "--example", f"id={TOKEN}", "--example2", f"id={NEXT_TOKEN}", "--extract", "files")

    assert TOKEN not in json.dumps(sitecall.ok("export", "shop"))
    assert TOKEN in json.dumps(sitecall.ok("export", "shop", "--keep-examples"))


@pytest.mark.parametrize("status", [200, 500])
def test_a_write_shows_neither_a_looked_up_nor_a_new_token(sitecall, site, status):
    loads = itertools.count()
    record = "3f2b8c1e-9a4d-4c6f-8b1a-2e7d5c9f0a13"
    site.route("GET /notes", lambda request: f"<input name=fkey value={TOKEN}{next(loads):04}>")
    site.route("POST /notes", lambda request: fixture.json(
        {"z": JWT, "id": record, "saved": dict(request.query)}, status))
    post = operation("post", site.url + "/notes?fkey=&text={text}", method="POST", readOnly=False)
    post["slots"].append({"from": {"request": {"method": "GET", "url": site.url + "/notes"}},
                          "css": "[name=fkey]@value", "at": ["query:fkey"]})
    sitecall.install("shop", post)

    run = sitecall("call", "shop", "post", f"text={SID}", "--allow-writes", "-v")

    assert site.requests[-1].query["fkey"] == TOKEN + "0000"
    assert not any(part in run.stdout + run.stderr for part in [TOKEN, *JWT.split(".")]), run
    assert status == 500 or run.json["data"] == {
        "z": "[redacted]", "id": record, "saved": {"fkey": "[redacted]", "text": SID}}


def test_every_bundled_spec_exports(sitecall):
    paths = sorted(ROOT.glob("specs/*/*.json"))
    assert paths
    for path in paths:
        sitecall.ok("import", path)
        sitecall.ok("export", json.loads(path.read_text())["name"])
