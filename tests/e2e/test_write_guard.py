"""The write guard: while a write is learned, nothing reaches the server by any channel."""

import os
import signal

import pytest

import fixture
from fixture import channels
from harness.browsers import CHROMIUMS
from harness.processes import browser_processes, needs, until, wait_for_browser_to_end
from harness.steps import click, fill

OPEN_CHANNELS = {
    "notes", "xhr", "keepalive", "cross-site", "beacon", "ping", "form", "popup-form", "redirect",
    "read-redirect", "get", "link", "image.gif", "jsonp", "style", "events", "frame",
    "frame-redirect", "worker", "shared-worker", "service-worker", "socket", "early-socket",
    "frame-socket", "worker-socket", "shared-worker-socket", "service-worker-socket"}
# A last step that keeps the page open until the test ends the run.
STAY = {"action": "wait", "ms": 180_000}


@pytest.fixture(params=CHROMIUMS)
def browser(request):
    needs(request.param)
    return {"SITECALL_BROWSER": request.param}


@pytest.mark.slow
def test_the_page_gets_through_every_channel_when_nothing_guards_it(sitecall, site, other_host):
    channels.mount(site, other_host)

    sitecall.start("login", "notes", "--url", site.url, "--steps", [*channels.STEPS, STAY],
                   "--secret", "note=NOTE", env={"NOTE": "gate open"})

    until(lambda: channels.arrived(site, other_host) >= OPEN_CHANNELS, "every channel has sent")


def test_no_channel_leaks_while_a_write_is_learned(sitecall, site, other_host, browser):
    channels.mount(site, other_host)

    learned = sitecall.ok("add", "notes", "create", "--write", "--trigger", site.url + "/",
                          "--steps", channels.STEPS, "--example", "note=gate open",
                          "--example2", "note=fence down", env=browser)
    wait_for_browser_to_end(sitecall)

    assert learned["request"] == f"POST {site.url}/leak/notes"
    assert channels.arrived(site, other_host) == set()
    assert len(site.received("/rpc")) >= 3, "the recognised read passes, in each run"


@pytest.mark.slow
def test_no_channel_leaks_when_the_page_is_left(sitecall, site, other_host, browser):
    channels.mount(site, other_host)
    leave = [{"action": "goto", "value": "/plain"}, {"action": "wait", "ms": 500}]

    sitecall.ok("capture", site.url + "/", "--write", "--example", "note=gate open",
                "--steps", channels.STEPS + leave, env=browser)
    wait_for_browser_to_end(sitecall)

    assert len(site.received("/plain")) == 1
    assert channels.arrived(site, other_host) == set()


def kill_while_writes_are_held(sitecall, site, other_host, browser, ending):
    channels.mount(site, other_host, repeat=True)
    process = sitecall.start("capture", site.url + "/", "--write", "--example", "note=gate open",
                             "--steps", [*channels.STEPS, STAY],
                             env=browser, start_new_session=True)
    site.wait_for("/rpc", count=10)
    assert browser_processes(sitecall.home)

    # A terminal sends its signal to the whole process group.
    os.killpg(process.pid, ending)
    process.wait()
    wait_for_browser_to_end(sitecall)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT],
                         ids=lambda ending: ending.name)
@pytest.mark.slow
def test_no_channel_leaks_when_we_are_killed(sitecall, site, other_host, browser, ending):
    kill_while_writes_are_held(sitecall, site, other_host, browser, ending)

    assert channels.arrived(site, other_host) == set()


@pytest.mark.slow
def test_no_channel_leaks_from_a_browser_behind_a_script(sitecall, site, other_host, tmp_path):
    needs("chromium")
    wrapper = tmp_path / "wrapper"
    wrapper.write_text('#!/bin/sh\nchromium "$@"\nexit\n')
    wrapper.chmod(0o700)

    kill_while_writes_are_held(sitecall, site, other_host, {"SITECALL_BROWSER": wrapper},
                               signal.SIGKILL)

    assert channels.arrived(site, other_host) == set()


def test_a_read_whose_steps_send_a_post_does_not_send_it(sitecall, site):
    site.route("/", """<script>fetch('/visit', {method: 'POST'})</script>
        <div class="g-recaptcha"></div>
        <button onclick="fetch('/order', {method: 'POST', body: 'item=lamp'})">Buy</button>""")
    site.route("/visit", {})

    sitecall("capture", site.url, "--steps", [click("button")])

    assert len(site.received("/visit", "POST")) == len(site.received("/"))
    assert site.received("/order") == []


def test_tier_3_accepts_only_the_learned_question_and_companions(sitecall, site):
    page = """<input id=item><button>Delete</button><script>
        document.querySelector('button').onclick = () => {
          if (!confirm(`Delete ${item.value}?`)) return;
          const body = new FormData();
          body.append('item', item.value);
          fetch('/draft', {method: 'POST'});
          fetch('/delete', {method: 'POST', body});
          // more
        }</script>"""
    site.route("/", page)
    site.route("POST /{anything}", {"ok": True})
    sitecall.ok("add", "shop", "drop", "--write", "--trigger", site.url + "/",
                "--example", "item=lamp", "--example2", "item=vase", "--steps",
                [fill("#item", "{item}"), click("button")])
    sitecall.install("shop", {**sitecall.operation("shop", "drop"), "minTier": 3})

    def call(item, changed_page):
        site.requests.clear()
        site.route("/", changed_page)
        result = sitecall("call", "shop", "drop", f"item={item}", "--allow-writes", "--no-heal")
        return result.json, sorted(request.path for request in site.received(method="POST"))

    result, sent = call("desk", page.replace("// more", "fetch('/account', {method: 'POST'})"))
    assert (result["write"], sent) == ("accepted", ["/delete", "/draft"])

    result, sent = call("chair", page.replace("Delete ${", "Delete your account and ${"))
    assert (result["write"], sent) == ("not_sent", [])
    assert "dismissed" in result["reason"]

    with_file = "body.append('log', new File(['the whole file'], 'log.txt')); fetch('/draft'"
    result, sent = call("stool", page.replace("fetch('/draft'", with_file))
    assert result["write"] == "accepted"
    assert b"the whole file" in site.received("/delete")[0].body


def test_a_step_marked_opens_may_fetch_the_form(sitecall, site):
    site.route("/", """<button onclick="box.src = '/form'">New</button>
        <iframe id=box style="margin: 90px; padding: 40px"></iframe>""")
    site.route("/form", """<input id=note><a href=# onclick="
        fetch('/save?note=' + encodeURIComponent(note.value))">Save</a>""")
    site.route("/save", {"ok": True})
    show, *rest = [click("button"), fill("#note", "{note}"),
                   click("iframe >> text=Save")]
    add = ["add", "notes", "save", "--write", "--trigger", site.url + "/",
           "--example", "note=gate open", "--steps"]

    assert '"opens":true' in sitecall.fails(*add, [show, *rest])["next"]
    assert site.received("/form") == []
    assert "last action" in sitecall.fails(*add, [{**show, "opens": True}])["reason"]
    sitecall.ok(*add, [{**show, "opens": True}, *rest])
    sitecall.ok("call", "notes", "save", "note=a & b", "--allow-writes")

    assert [request.query for request in site.received("/save")] == [{"note": "a & b"}]


@pytest.mark.parametrize("address", ["/vote?id={id}", "/r/{id}", "/?i={id}", "/#/r/{id}"])
def test_an_address_that_may_act_is_not_loaded_as_the_trigger(sitecall, site, address):
    failure = sitecall.fails("add", "notes", "vote", "--write", "--example", "id=101",
                             "--trigger", site.url + address)

    assert "goto" in failure["next"] and site.requests == []


@pytest.mark.parametrize("flags", [("--steps", [{"action": "wait"}]), ("--match", "method=POST")])
def test_a_page_that_posts_as_it_loads_is_learned_with_a_step_or_a_match(sitecall, site, flags):
    site.route("/r", "<script>fetch('/seen', {method: 'POST', body: location.search})</script>")

    learned = sitecall.ok("add", "notes", "see", "--write", "--example", "id=101",
                          "--trigger", site.url + "/r?id={id}", *flags)

    assert learned["request"] == f"POST {site.url}/seen" and site.received("/seen") == []


def test_a_guarded_page_has_no_channel_that_the_guard_cannot_see(sitecall, site):
    site.route("/worker.js", fixture.script("fetch('/worker/' + typeof WebTransport)"))
    site.route("/", """<iframe></iframe><script>new Worker('/worker.js');
        fetch(`/page/${typeof RTCPeerConnection}/${typeof frames[0].WebTransport}`)</script>""")

    sitecall.ok("capture", site.url + "/", "--write")

    assert site.received("/page/undefined/undefined") and site.received("/worker/undefined")
