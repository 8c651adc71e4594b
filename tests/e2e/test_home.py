"""The home with many processes, kills, a full disk, damage, and an earlier release's files."""

import random
import resource
import shutil
import signal
import tempfile
import time
from pathlib import Path

import pytest

import fixture
from harness import NO_BROWSER, ROOT, Sitecall, operation
from harness.processes import UNPRIVILEGED


def install_shop(sitecall, site):
    """Installs `set`, which leaves a named cookie, `get`, which lists the cookies, and a write."""
    site.route("/set", lambda request: fixture.json(
        {"set": True}, headers={"Set-Cookie": f"{request.query['name']}=1"}))
    site.route("/get", lambda request: {"cookies": sorted(request.cookies)})
    site.route("POST /buy", {"bought": True})
    return sitecall.install("shop", operation("set", site.url + "/set?name={name}"),
                            operation("get", site.url + "/get"),
                            operation("buy", site.url + "/buy", method="POST", readOnly=False))


def cookies(sitecall):
    return set(sitecall.ok("call", "shop", "get")["data"]["cookies"])


def link_from(field):
    return "link", "shop", "get", "--from", field, "--to", "set.name"


@pytest.mark.slow
def test_fifty_processes_and_kills_lose_nothing_that_was_acknowledged(sitecall, site):
    install_shop(sitecall, site)
    chance = random.Random(1)
    names = [f"n{number}" for number in range(50)]
    calls, edits = names[::2], names[1::2]
    running = {name: sitecall.start(*(("call", "shop", "set", f"name={name}") if name in calls
                                      else link_from(name))) for name in names}
    doomed = chance.sample(names, 20)
    for name in doomed:
        time.sleep(chance.random() / 100)
        running[name].kill()
    for name in set(names) - set(doomed):
        assert sitecall.finish(running[name]).code == 0
    done = {name for name in names if running[name].wait() == 0}

    assert cookies(sitecall) >= done & set(calls)
    assert {link["from"] for link in sitecall.operation("shop", "get")["links"]} >= \
        done & set(edits)
    assert sitecall.sql("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.slow
def test_fifty_writers_and_kills_send_no_write_twice(sitecall, site):
    site.route("POST /buy", {"bought": True})
    sitecall.install("shop", operation("buy", site.url + "/buy?item={item}", method="POST",
                                       readOnly=False))
    chance = random.Random(1)
    buys = [("call", "shop", "buy", f"item={number}", "--allow-writes") for number in range(25)]
    running = [sitecall.start(*buy) for buy in buys for _ in range(2)]
    for count, process in enumerate(chance.sample(running, 20)):
        site.wait_for("/buy", count // 4 + 1)
        time.sleep(chance.random() / 100)
        process.kill()
    for process in running:
        process.wait()

    bought = [int(request.query["item"]) for request in site.requests]
    assert len(bought) == len(set(bought))
    assert {sitecall.fails(*buys[item])["class"] for item in bought} == {"duplicate"}
    assert len(site.requests) == len(bought)


def test_a_full_disk_tears_nothing_and_holds_back_a_write(sitecall, site):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    def run(*words):
        return sitecall.finish(sitecall.start(*words, preexec_fn=fill_disk)).json

    spec = install_shop(sitecall, site)
    before = spec.read_text()
    sitecall.ok("call", "shop", "set", "name=kept")

    assert "cannot write" in run(*link_from("a"))["reason"]
    write = run("call", "shop", "buy", "--allow-writes")
    assert not write["ok"] and "room" in write["next"] and not site.received("/buy")
    assert spec.read_text() == before and list(spec.parent.iterdir()) == [spec]
    assert cookies(sitecall) == {"kept"}
    home = run("doctor", *NO_BROWSER)["checks"][0]
    assert not home["ok"] and "room" in home["next"]


@pytest.fixture
def unprivileged():
    """A runner whose program and home a user other than root can reach."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sitecall = Sitecall(folder)
        sitecall.program = shutil.copy(sitecall.program, folder)
        folder.chmod(0o755)
        yield sitecall


@pytest.mark.parametrize("used", [True, False])
def test_a_read_only_home_still_reads_and_never_writes(unprivileged, site, used):
    sitecall = unprivileged
    install_shop(sitecall, site)
    if used:
        sitecall.ok("call", "shop", "set", "name=kept")
    for path in [sitecall.home, *sitecall.home.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)

    def run(*words):
        return sitecall.finish(sitecall.start(*words, **UNPRIVILEGED)).json

    assert run("call", "shop", "get")["data"] == {"cookies": ["kept"] if used else []}
    assert "writable" in run(*link_from("a"))["next"]
    assert run("call", "shop", "buy", "--allow-writes")["write"] == "not_sent"
    assert not site.received("/buy")


def test_a_damaged_state_file_is_reported_with_the_way_out(sitecall, site):
    install_shop(sitecall, site)
    sitecall.ok("call", "shop", "set", "name=lost")
    state = sitecall.home / "state.db"
    state.write_bytes(b"no database" * 1000)

    failure = sitecall.fails("call", "shop", "get")
    assert "damaged" in failure["reason"] and f"mv {state}" in failure["next"]
    assert state.read_bytes() == b"no database" * 1000
    state.rename(state.with_suffix(".damaged"))
    assert cookies(sitecall) == set()


@pytest.mark.parametrize("version", [1, 3])
def test_a_home_of_each_format_opens_whole(sitecall, site, version):
    """The home's site is http://shop.test, which the fixture site stands in for as a proxy.

    From version 3 on, its key is the harness's TEST_KEY.
    """
    shutil.copytree(ROOT / f"tests/data/home-v{version}", sitecall.home)
    sitecall.env["http_proxy"] = site.url
    site.route("http://shop.test/api", lambda request: {"moved": [
        {"title": request.query["q"], "price": 1, "cookies": request.cookies}]})

    listing = sitecall.ok("ops", "shop")
    assert (listing["notes"], listing["operations"][0]["returns"]) == (
        "Prices are in cents.", ["title", "price"])
    assert sitecall.ok("call", "shop", "search", "q=rug")["data"] == [{"title": "rug", "price": 1}]
    assert site.requests[0].cookies == {"sid": "made-up-1a2b3c4d"}
    assert sitecall.ok("search", "shop")["matches"][0]["operations"][0]["local"]["status"] == "pass"
    assert "reverted" not in sitecall("status", "-o", "table").stdout
    sitecall.ok("revert", "shop", "search")
    assert "recipe (reverted)" in sitecall("status", "-o", "table").stdout
    assert sitecall.operation("shop", "search")["response"]["extract"] == "items"
    assert b"made-up-" not in sitecall.stored_bytes()


@pytest.mark.parametrize("version", [1, 3])
def test_a_home_of_each_format_keeps_its_token_and_its_writes(sitecall, site, version):
    """The ledger holds the write of a lamp. A record lasts a day, so the test moves it to now."""
    def buy(item, *flags):
        return sitecall("call", "shop", "buy", f"item={item}", "--allow-writes", *flags).json

    shutil.copytree(ROOT / f"tests/data/home-v{version}", sitecall.home)
    assert len(sitecall.sql("UPDATE writes SET at = ? RETURNING at", int(time.time() * 1000))) == 1
    sitecall.env["http_proxy"] = site.url
    site.route("POST http://shop.test/buy", {"bought": True})

    assert buy("lamp")["class"] == "duplicate"
    repeat = buy("lamp", "--idempotency-key", "order-1")
    assert (repeat["ok"], repeat["write"], site.requests) == (True, "accepted", [])
    assert buy("rug")["write"] == "accepted"
    assert [request.headers["authorization"] for request in site.requests] == [
        "Bearer made-up-5e6f7a8b9c0d"]
