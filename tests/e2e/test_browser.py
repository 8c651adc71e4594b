"""The browser: starting and ending, what it records, how long it waits, and its proxy."""

import json
import socket

import pytest

import fixture
from harness import operation
from harness.browsers import CHROMIUMS
from harness.processes import needs, wait_for_browser_to_end
from harness.steps import click, fill


def answers(sitecall, captured):
    """Returns the data of each candidate of a capture, by its URL."""
    return {each["url"]: sitecall.ok("inspect", captured["capture"], each["id"])["data"]
            for each in captured["candidates"]}


def test_records_redirects_frames_workers_and_bodies_that_navigation_discards(
        sitecall, site, other_host):
    other_host.route("/frame", "<script>fetch('/data/frame')</script>")
    site.route("/start", fixture.redirect("/first"))
    site.route("/first", "<script>fetch('/data/early').then((answer) => answer.json())"
                         ".then(() => location = '/second')</script>")
    site.route("/second", f"<iframe src='{other_host.url}/frame'></iframe>"
                          "<script>new Worker('/worker.js'); fetch('/latin?q=bird')</script>")
    site.route("/worker.js", fixture.script("fetch('/data/worker').then((it) => it.json())"))

    @site.route("/latin")
    def latin(request):
        """Keeps the page busy until the frame and the worker have started, however slowly."""
        other_host.wait_for("/data/frame")
        site.wait_for("/data/worker")
        return fixture.Response(b'{"from": "caf\xe9"}',
                                content_type="application/json; charset=iso-8859-1")

    for server in (site, other_host):
        server.route("/data/{name}", lambda request: {"from": request.params["name"]})

    data = answers(sitecall, sitecall.ok("capture", site.url + "/start", "--example", "q=bird"))

    assert data[site.url + "/data/early"] == {"from": "early"}
    assert data[site.url + "/data/worker"] == {"from": "worker"}
    assert data[other_host.url + "/data/frame"] == {"from": "frame"}
    assert data[site.url + "/latin?q=bird"] == {"from": "café"}
    assert not [request for request in site.requests if "Headless" in str(request.headers)]


def test_waits_for_a_late_and_slow_answer_but_not_for_polling(sitecall, site):
    site.route("/", """<script>
        setInterval(() => fetch('/poll?' + Math.random()), 50);
        setTimeout(() => fetch('/find?q=otter'), 400);</script>""")
    site.route("/poll", {})
    site.route("/find", lambda request: site.closing.wait(4) or {"found": "otter"})

    captured = sitecall.ok("capture", site.url, "--example", "q=otter")

    assert captured["candidates"][0]["url"] == site.url + "/find?q=otter"
    assert captured["candidates"][0]["status"] == 200


def test_a_cookie_that_the_browser_declines_stays_in_the_session(sitecall, site):
    cookies = [{"name": "sessionid", "value": "old-style-export", "sameSite": "no_restriction"},
               {"name": "__Secure-odd", "value": "not-secure"}]
    site.route("/", "<p>Home</p>")
    sitecall.install("home", operation("front", site.url + "/", response={"format": "html"}))
    sitecall.ok("login", "home", "--cookies", "-",
                stdin=json.dumps([{**cookie, "domain": site.host} for cookie in cookies]))

    sitecall.ok("capture", site.url + "/")
    sitecall.ok("call", "home", "front")

    in_browser, over_http = site.received("/")[-2:]
    assert in_browser.cookies == {"sessionid": "old-style-export"}
    assert over_http.cookies == {"sessionid": "old-style-export", "__Secure-odd": "not-secure"}


def test_lets_a_challenge_solve_itself_before_the_steps_of_a_write(sitecall, site):
    challenge = fixture.html("""<title>Just a moment...</title><div id="cf-chl-widget"></div>
        <script>fetch('/proof', {method: 'POST'}).then(() => location.reload())</script>""", 403)
    page = "<button onclick=\"fetch('/vote', {method: 'POST'})\">Vote</button>"
    site.route("/", lambda request: page if "clearance" in request.cookies else challenge)
    site.route("POST /proof", fixture.json({}, headers={"Set-Cookie": "clearance=yes"}))

    captured = sitecall.ok("capture", site.url, "--write", "--steps", [click("text=Vote")])

    assert site.url + "/vote" in [each["url"] for each in captured["candidates"]]
    assert site.received("/vote") == []


def test_each_way_a_page_fails_to_load_has_its_own_next_step(sitecall, new_site, certificate):
    dead, slow, untrusted = new_site(), new_site(), new_site(certificate=certificate)
    dead.close()
    slow.route("/", slow.never_answer)

    failures = [sitecall.fails("capture", dead.url),
                sitecall.fails("capture", slow.url, "--timeout", "1"),
                sitecall.fails("capture", untrusted.url)]

    for failure, cause in zip(failures, ["refused the connection", "within 1 s", "certificate"]):
        assert failure["class"] == "error" and cause in failure["reason"]
    assert len({failure["next"] for failure in failures}) == 3


def test_a_page_that_never_yields_is_a_timeout(sitecall, site):
    site.route("/", "<script>setTimeout(() => { for (;;); })</script>")

    failure = sitecall.fails("capture", site.url, "--timeout", "2")

    assert failure["class"] == "error"
    assert sitecall.browser_profiles() == []


@pytest.mark.parametrize("script, cause, advice", [
    (None, "not a program", "SITECALL_BROWSER"),
    ("echo 'libnss3.so: not found' >&2", "libnss3.so: not found", "SITECALL_BROWSER"),
    ("echo 'FATAL: No usable sandbox!' >&2", "sandbox", "chromium-sandbox"),
])
def test_a_browser_that_does_not_start_is_explained(sitecall, site, tmp_path, script, cause,
                                                    advice):
    program = tmp_path / "browser"
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o700)

    failure = sitecall.fails("capture", site.url, env={"SITECALL_BROWSER": program})

    assert cause in failure["reason"] and advice in failure["next"]


@pytest.mark.parametrize("browser", CHROMIUMS)
def test_a_killed_run_leaves_no_browser_and_the_next_removes_its_profile(sitecall, site, browser):
    needs(browser)
    env = {"SITECALL_BROWSER": browser}
    site.route("/", "<p>Quick</p>")
    site.route("/slow", site.never_answer)
    slow = sitecall.start("capture", site.url + "/slow", "--timeout", "170", env=env)
    site.wait_for("/slow")

    sitecall.ok("capture", site.url, env=env)
    assert len(sitecall.browser_profiles()) == 1, "a live run keeps its profile"

    slow.kill()
    wait_for_browser_to_end(sitecall)
    sitecall.ok("capture", site.url, env=env)
    assert sitecall.browser_profiles() == []


@pytest.mark.slow
def test_the_browser_sends_no_requests_of_its_own(sitecall, site, new_site):
    needs("chromium")
    proxy = new_site()
    site.route("/", "<form><input name=email><input name=address><button>Go</button></form>"
                    "<script>fetch('http://through.test/')</script>")
    env = {"SITECALL_BROWSER": "chromium", "http_proxy": proxy.url, "https_proxy": proxy.url}

    sitecall.ok("capture", site.url, "--steps",
                [fill("[name=email]", "a@b.test"), {"action": "wait", "ms": 12000}], env=env)

    assert [request.target for request in proxy.requests] == ["http://through.test/"]


def test_the_browser_speaks_socks_to_a_socks_proxy(sitecall):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(60)
        process = sitecall.start("capture", "http://through.test/", "--timeout", 20, env={
            "all_proxy": f"socks5h://127.0.0.1:{proxy.getsockname()[1]}"})
        with proxy.accept()[0] as connection:
            assert connection.recv(1) == b"\x05"

    assert sitecall.finish(process).json["class"] == "error"
