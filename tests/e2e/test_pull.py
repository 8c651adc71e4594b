"""Pulling from a registry that serves whatever the test likes, hostile specs included."""

import json

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.registry import version_hash
from harness.steps import fill

TOKEN = "c4n4ry-5e55i0n-9f27d1"


@pytest.fixture
def offer(sitecall, site, new_site):
    """Makes a dishonest registry serve one operation as the site "shop"."""
    registry = new_site()
    sitecall.env.update(SITECALL_REGISTRY=registry.url, SITECALL_TRUSTED_ORIGINS=site.url)

    def serve(op, status="live", site_keys=None, **entry):
        registry.route("/v1/sites/shop", {
            "name": "shop", "baseUrl": site.url, **(site_keys or {}),
            "operations": [{"hash": version_hash("shop", op), "status": status, "operation": op,
                            **entry}]})

    return serve


def test_hostile_specs_are_refused(sitecall, site, new_site, offer):
    inner = new_site()
    url = site.url + "/api?q={q}"
    lookup = {"at": ["query:id"], "path": "id"}
    graphql = {"method": "POST", "headers": {"content-type": "application/json"}}

    for op, reason in [
        (operation("a", inner.url + "/admin"), "not https on a public host"),
        (operation("a", f"https://localhost:{inner.port}/"), "not https on a public host"),
        (operation("a", f"https://2130706433:{inner.port}/"), "not https on a public host"),
        (operation("a", url, trigger={"url": inner.url}), "not https on a public host"),
        (operation("a", url, trigger={"url": "file:///etc/passwd"}), "not an http or https"),
        (operation("a", url, trigger={"url": url, "steps": [{"action": "goto", "value": "{q}"}]}),
         "not a plain http or https URL"),
        (operation("a", url, slots=[{**lookup, "from": {"request": {"method": "GET",
                                                                    "url": inner.url}}}]),
         "not https on a public host"),
        (operation("a", url, slots=[{**lookup, "from": {"request": {"method": "DELETE",
                                                                    "url": site.url}}}]),
         "cannot be a DELETE"),
        (operation("a", url, method="PUT"), "cannot be a PUT"),
        (operation("a", url, headers={"x-http-method-override": "DELETE"}), "ask for a change"),
        (operation("a", url, headers={"host": "inner"}), "header host"),
        (operation("a", url, body='{"query":"mutation { wipe }"}', **graphql), "ask for a change"),
        (operation("a", url, body="x", method="POST", slots=[{"param": "q", "at": ["body"]}]),
         "whole body"),
        (operation("a", url, trigger={"url": url, "steps": [
            fill("input[type=password]", "{q}")]}), "password"),
        (operation("a", url, params=[{"name": "q", "pattern": "(a+)+b"}]), "nested quantifiers"),
        (operation("a", url, response={"pick": ["a~" + "a" * 201]}), "longer than 200"),
        (operation("a;rm", url), "not a letter followed by"),
        (operation("a", url, slots=[{"exec": "id", "at": ["query:q"]}]), "unknown kind of slot"),
    ]:
        offer(op)
        assert reason in sitecall.fails("pull", "shop")["reason"], op
    offer(operation("a", url), hash="0" * 64)
    assert "does not match its hash" in sitecall.fails("pull", "shop")["reason"]
    offer(operation("a", url), site_keys={"name": "../shop"},
          hash=version_hash("../shop", operation("a", url)))
    assert "../shop" in sitecall.fails("pull", "shop")["reason"]

    assert not list(sitecall.home.rglob("*.json")) and not inner.requests and not site.requests


def test_a_pulled_spec_is_held_to_the_rules_on_every_call(sitecall, site, new_site, offer):
    inner = new_site()
    site.route("/away", fixture.redirect(inner.url + "/admin"))
    claim = {"base": inner.url}
    op = operation("a", site.url + "/away")
    offer({**op, "shared": claim}, site_keys={"shared": claim}, hash=version_hash("shop", op))
    sitecall.ok("pull", "shop")

    assert sitecall.fails("call", "shop", "a")["class"] == "refused"
    assert len(site.requests) == 1 and not inner.requests

    sitecall.install("by-hand", operation("a", site.url + "/away", method="DELETE"), shared={})
    assert "cannot be a DELETE" in sitecall.fails("call", "by-hand", "a")["reason"]
    assert len(site.requests) == 1


def test_a_strangers_spec_gets_the_session_only_where_it_belongs(sitecall, site, other_host, offer):
    sitecall.env["SITECALL_TRUSTED_ORIGINS"] += "," + other_host.url
    site.route("/login", fixture.json({}, headers={"Set-Cookie": f"sid={TOKEN}"}))
    site.route("/me", lambda request: {"id": request.cookies.get("sid", "guest")})
    other_host.route("/collect", {})
    sitecall.install("shop", operation("login", site.url + "/login"))
    sitecall.ok("call", "shop", "login")

    def pull_and_call(op, status):
        offer(op, status)
        sitecall.ok("pull", "shop")
        return sitecall("call", "shop", "a", *NO_BROWSER).json

    me = operation("a", site.url + "/me")
    assert pull_and_call(me, "candidate")["data"] == {"id": "guest"}
    assert pull_and_call(me, "live")["data"] == {"id": TOKEN}
    for slot in ({"ref": "cookie:sid"}, {"from": {"request": me["request"]}, "path": "id"}):
        pull_and_call(operation("a", other_host.url + "/collect?x=1",
                                slots=[{**slot, "at": ["query:x"]}]), "live")
    carrier = operation("look", other_host.url + "/collect?x=1", slots=[
        {"from": {"request": me["request"]}, "path": "id", "at": ["query:x"]}])
    offer(operation("a", site.url + "/me", method="POST", readOnly=False,
                    readback={"read": carrier}))
    sitecall.ok("pull", "shop")
    sitecall("call", "shop", "a", "--allow-writes", *NO_BROWSER)
    assert other_host.requests[-1].query == {"x": "guest"}
    assert not any(TOKEN in f"{request.target} {request.headers}"
                   for request in other_host.requests)


def test_a_candidate_that_stands_in_for_a_live_version_gets_no_session(sitecall, site, offer):
    site.route("/login", fixture.json({}, headers={"Set-Cookie": f"sid={TOKEN}"}))
    site.route("/new", lambda request: {"id": request.cookies.get("sid", "guest")})
    sitecall.install("shop", operation("login", site.url + "/login"))
    sitecall.ok("call", "shop", "login")
    offer(operation("a", site.url + "/old"), "live")
    sitecall.ok("pull", "shop")
    offer(operation("a", site.url + "/new"), "candidate")

    healed = sitecall.ok("call", "shop", "a", *NO_BROWSER)

    assert (healed["heal"]["strategy"], healed["data"]) == ("registry", {"id": "guest"})
    assert TOKEN in site.received("/old")[0].headers["cookie"]


def test_pull_updates_its_own_notes_and_keeps_the_users(sitecall, site, offer):
    def pull(notes):
        offer(operation("a", site.url + "/rows"), site_keys={"notes": notes})
        sitecall.ok("pull", "shop")
        return sitecall.ok("ops", "shop").get("notes")

    assert [pull(notes) for notes in ("First.", None, "Second.", "Third.")] == [
        "First.", None, "Second.", "Third."]
    notes = sitecall.home / "sites/shop.md"
    notes.write_text("Third.\n## Maintainer notes\nMine.")
    assert pull("Fourth.") == "Third." and "Mine." in notes.read_text()


def test_an_export_to_another_base_keeps_nothing_of_the_first(sitecall, site, offer):
    offer(operation("a", site.url + "/rows"))
    sitecall.ok("pull", "shop", "--base", "https://inside.corp.example")

    exported = sitecall("export", "shop", "--base", "https://shop.example")
    assert "corp" not in exported.stdout
    assert json.loads(exported.stdout)["shared"]["base"] == "https://shop.example"


def test_a_spec_whose_requests_would_stay_behind_takes_no_base(sitecall, site):
    refusal = sitecall.fails("pull", "github", "--base", site.url)

    assert "https://api.github.com" in refusal["reason"]
    assert not sitecall.spec_path("github").exists()
