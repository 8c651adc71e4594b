"""The registry's server, spoken to directly."""

import json
import subprocess

import pytest

from harness import operation
from harness.registry import REGISTRY_PROGRAM, Key, version_hash
from harness.steps import click, press

SHOP = "https://www.shop.test"
MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


@pytest.fixture
def key(tmp_path):
    return Key(tmp_path / "key.pem")


def upload(name="search", site=None, **keys):
    return {"site": {"name": "shop-test", "domain": "shop.test", "baseUrl": SHOP, **(site or {})},
            "operation": operation(name, SHOP + "/api?q={q}", **keys),
            "evidence": {"clientVersion": "1", "learnedLoggedIn": False, "cleanReplay": "ok"}}


def test_what_was_acknowledged_survives_a_kill(new_registry, key):
    registry = new_registry()
    sent = upload(description="Café lamps")
    body = json.dumps(sent).encode()
    headers = key.headers("POST", "/v1/versions", body)

    assert registry.send("POST", "/v1/versions", body, headers).json == {
        "hash": version_hash("shop-test", sent["operation"]), "status": "candidate",
        "duplicate": False}
    registry.kill()
    registry.start()

    assert registry.get("/v1/sites/shop-test").json["operations"][0]["operation"] == \
        sent["operation"]
    assert "replay" in registry.send("POST", "/v1/versions", body, headers).json["error"]


def test_bad_signatures_are_refused(new_registry, key):
    registry = new_registry()
    body = json.dumps(upload()).encode()

    for headers, reason in [
        ({}, "needs a signature"),
        (key.headers("POST", "/v1/versions", b"{}"), "does not match"),
        (key.headers("POST", "/v1/reports", body), "does not match"),
        ({**key.headers("POST", "/v1/versions", body), "x-aa-key": "short"}, "does not match"),
        (key.headers("POST", "/v1/versions", body, age_seconds=600), "5 minutes"),
    ]:
        reply = registry.send("POST", "/v1/versions", body, headers)
        assert reply.status == 401 and reason in reply.json["error"]
    assert registry.get("/v1/index").json == {"sites": []}


def test_bad_uploads_are_refused_with_reasons(new_registry, key):
    registry = new_registry()

    for sent, status, reason in [
        ([], 400, "JSON object"),
        (upload(readOnly="yes"), 400, "operation: readOnly"),
        (upload(description="x" * 2_000_000), 413, "256 KiB"),
        (upload(headers={"authorization": "Bearer abc123def456"}), 422, "literal credential"),
        (upload(site={"notes": "use ghp_" + "a1" * 18}), 422, "GitHub token"),
        (upload(site={"name": "amazon"}), 422, "--as shop-test"),
        (upload(site={"domain": "bank.test"}), 422, "its domain is shop.test"),
    ]:
        reply = registry.post(key, "/v1/versions", sent)
        assert reply.status == status and reason in reply.text
    assert registry.get("/v1/versions").status == 405
    assert registry.get("/v1/search?q=" + "a" * 201).status == 400
    assert registry.get("/v1/sites/shop-test").status == 404


def test_a_flood_is_told_to_wait(new_registry, key):
    registry = new_registry("--writes-per-minute", 1)
    first, second = (registry.post(key, "/v1/versions", upload(name)) for name in "ab")

    assert (first.status, second.status) == (200, 429)
    assert 0 < int(second.headers["retry-after"]) <= 61
    assert registry.get("/v1/index").status == 200
    assert any(registry.get("/v1/index").status == 429 for _ in range(1000))


def test_reads_carry_etags(new_registry, key):
    registry = new_registry("--team")
    registry.post(key, "/v1/versions", upload("search"))
    targets = ["/v1/sites/shop-test", "/v1/search?q=searching", "/v1/index", "/"]
    held = {target: {"if-none-match": registry.get(target).headers["etag"]} for target in targets}

    assert [registry.get(target, held[target]).status for target in targets] == [304] * 4
    registry.post(key, "/v1/versions", upload("list"))
    assert [registry.get(target, held[target]).status for target in targets] == [200] * 4


def test_only_members_upload_and_only_maintainers_decide(new_registry, key, tmp_path):
    maintainer, stranger = Key(tmp_path / "maintainer.pem"), Key(tmp_path / "stranger.pem")
    (tmp_path / "members").write_text(f"\ufeff# the team\r\n\r\n{key.public} a laptop\r\n")
    (tmp_path / "maintainers").write_text(maintainer.public)
    registry = new_registry("--team", "--members", tmp_path / "members",
                            "--maintainers", tmp_path / "maintainers")

    assert registry.post(stranger, "/v1/versions", upload()).status == 403
    write = registry.post(key, "/v1/versions", upload("buy", readOnly=False)).json
    assert (write["status"], write["reasons"]) == ("review", ["it is a write"])

    site, decision = "/v1/sites/shop-test", "/v1/admin/versions/" + write["hash"]
    assert registry.get(site).status == 404
    assert registry.get(site, key.headers("GET", site, b"")).status == 200
    assert registry.post(key, decision, {"status": "live"}).status == 403
    queue = subprocess.run([*registry.command, "--review"], check=True, stdout=subprocess.PIPE)
    assert [version["hash"] for version in json.loads(queue.stdout)] == [write["hash"]]

    assert registry.post(maintainer, decision, {"status": "live"}).status == 200
    assert registry.get(site).json["operations"][0]["status"] == "live"
    subprocess.run([*registry.command, "--set", write["hash"] + "=blocked"], check=True)
    again = registry.post(key, "/v1/versions", upload("buy", readOnly=False)).json
    assert (again["status"], registry.get(site).status) == ("blocked", 404)


def test_a_team_that_others_can_reach_needs_its_members(tmp_path):
    run = subprocess.run([REGISTRY_PROGRAM, "--data", tmp_path, "--team", "--listen", "0.0.0.0:0"],
                         capture_output=True, text=True, timeout=60)

    assert run.returncode == 1 and "--members" in run.stderr


def test_spec_text_stays_text_in_the_browser(new_registry, key, sitecall):
    registry = new_registry("--team")
    registry.post(key, "/v1/versions", upload(
        site={"description": MARKUP, "displayName": MARKUP, "notes": MARKUP}, description=MARKUP))
    steps = [{"action": "fill", "selector": "input[name=q]", "value": "shops '" + MARKUP},
             press("Enter"),
             {"action": "wait", "selector": "input[value^=shops]"},
             click("text=shop-test"),
             {"action": "wait", "selector": "h1"}]
    fields = {"about": "h1 + p", "pull": "pre", "notes": "article pre", "operation": "h2 code",
              "injected": "img@src", "title": "title"}

    sitecall.ok("add", "registry", "page", "--trigger", registry.url + "/", "--steps", steps,
                "--rendered", "--html", {"items": "html", "fields": fields})
    [row] = sitecall.ok("call", "registry", "page")["data"]

    assert row == {"about": MARKUP, "pull": "sitecall pull shop-test", "notes": MARKUP,
                   "operation": "search(q: string)", "title": "shop-test"}
