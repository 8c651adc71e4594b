"""Values that a request needs from earlier answers: lookups, handshakes and cookies."""

import secrets

import pytest

import fixture
from harness import NO_BROWSER, operation

ROWS = [{"text": "Sturdy"}]


def lookup(url, *slots, method="GET"):
    return {"request": {"method": method, "url": url}, "slots": list(slots)}


@pytest.fixture
def chain(sitecall, site, other_host):
    """Installs a read that looks up an id on `site`, and then a token on the host it returns."""
    tokens = {}
    site.route("/resolve", lambda request: {"id": 77} if request.query["slug"] == "lamp"
               else fixture.text("no such product", 404))

    @other_host.route("/token/{id}")
    def token(request):
        tokens[request.params["id"]] = secrets.token_hex(16)
        return f'<meta name="token" content="{tokens[request.params["id"]]}">'

    other_host.route("/reviews/{id}", lambda request: ROWS
                     if request.headers["x-token"] == tokens.pop(request.params["id"], None)
                     else fixture.text("stale", 400))

    resolve = lookup(site.url + "/resolve?slug=x", {"param": "slug", "at": ["query:slug"]})
    product = {"from": resolve, "path": "id", "at": ["path:1"]}
    sitecall.install("shop", operation(
        "reviews", other_host.url + "/reviews/1", headers={"x-token": "x"},
        params=[{"name": "slug"}],
        slots=[product, {"from": lookup(other_host.url + "/token/1", product),
                         "css": "meta[name=token]@content", "at": ["header:x-token"]}]))
    return other_host


def test_a_chain_is_made_afresh_on_each_call(sitecall, site, chain):
    for _ in range(2):
        assert sitecall.ok("call", "shop", "reviews", "slug=lamp")["data"] == ROWS

    assert len(site.requests) == 2
    assert [request.path for request in chain.requests] == ["/token/77", "/reviews/77"] * 2


def test_a_failed_lookup_fails_the_call(sitecall, chain):
    result = sitecall.fails("call", "shop", "reviews", "slug=nothing")

    assert result["class"] == "input" and "no such product" in result["reason"]
    assert chain.requests == []


def test_a_lookup_that_finds_no_record_is_the_arguments_fault(sitecall, site):
    site.route("/resolve", lambda request: {"id": 77} if request.query["slug"] == "lamp" else {})
    site.route("/reviews/77", ROWS)
    resolve = lookup(site.url + "/resolve?slug=x", {"param": "slug", "at": ["query:slug"]})
    sitecall.install("shop", operation(
        "reviews", site.url + "/reviews/1", params=[{"name": "slug", "example": "lamp"}],
        slots=[{"from": resolve, "path": "id", "at": ["path:1"]}]))

    assert sitecall.fails("call", "shop", "reviews", "slug=nothing")["class"] == "input"
    assert [request.query.get("slug") for request in site.requests] == ["nothing", "lamp"]


def test_a_limit_on_a_lookup_cools_the_site_down(sitecall, site, chain):
    site.route("/resolve", fixture.text("", 429, {"Retry-After": "90"}))

    assert sitecall.fails("call", "shop", "reviews", "slug=lamp")["retryAfterMs"] == 90_000
    assert sitecall.fails("call", "shop", "reviews", "slug=lamp")["cooling"] is True


def test_dry_lists_the_lookups_and_sends_none(sitecall, site, chain):
    result = sitecall.ok("call", "shop", "reviews", "slug=lamp", "--dry")

    assert len(result["lookups"]) == 2
    assert result["lookups"][0]["url"] == site.url + "/resolve?slug=lamp"
    assert site.requests == chain.requests == []


def test_a_lookup_at_another_port_does_not_get_the_session(sitecall, site, new_site):
    other = new_site()
    other.route("/token", fixture.redirect("/issued", headers={"Set-Cookie": "own=1"}))
    other.route("/issued", {"token": "abc"})
    site.route("/rows", fixture.json(ROWS, headers={"Set-Cookie": "sid=Zk93hfQ0aa81LmXv7Tq2"}))
    sitecall.install("shop", operation("rows", site.url + "/rows", slots=[
        {"from": lookup(other.url + "/token"), "path": "token", "at": ["query:token"]}]))

    for _ in range(2):
        sitecall.ok("call", "shop", "rows")

    assert "sid" in site.requests[-1].cookies
    assert [request.cookies for request in other.requests] == [{}, {"own": "1"}] * 2


def test_a_handshake_is_answered_and_remembered(sitecall, site):
    current = ["first-session-0001"]
    site.route("POST /rpc", lambda request: ROWS if request.headers["x-session"] == current[0]
               else fixture.text("conflict", 409, {"X-Session": current[0]}))
    sitecall.install("shop", operation(
        "list", site.url + "/rpc", method="POST", body="{}", headers={"x-session": "x"},
        slots=[{"handshake": {"status": 409}, "header": "x-session", "at": ["header:x-session"]}]))

    sitecall.ok("call", "shop", "list")
    sitecall.ok("call", "shop", "list")
    current[0] = "second-session-002"
    assert sitecall.ok("call", "shop", "list")["data"] == ROWS

    assert [request.headers["x-session"] for request in site.requests] == [
        None, *["first-session-0001"] * 3, "second-session-002"]


def test_a_cookie_that_a_token_must_equal_is_fetched_once(sitecall, site):
    site.route("/form", fixture.html("<form></form>", headers={"Set-Cookie": "csrf=c0ffee1234"}))
    site.route("POST /search", lambda request: ROWS
               if request.form["token"] == request.cookies.get("csrf") else fixture.text("", 403))
    sitecall.install("shop", operation(
        "find", site.url + "/search", method="POST", body="token=x",
        headers={"content-type": "application/x-www-form-urlencoded"},
        slots=[{"ref": "cookie:csrf", "at": ["form:token"]}], trigger={"url": site.url + "/form"}))

    for _ in range(2):
        assert sitecall.ok("call", "shop", "find", *NO_BROWSER)["data"] == ROWS

    assert [request.path for request in site.requests] == ["/form", "/search", "/search"]
