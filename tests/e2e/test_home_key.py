"""The key that encrypts a home: making it, losing it, and what a copy of the home is worth."""

import base64
import shutil
import stat

import pytest

import fixture
from harness import NO_BROWSER, operation

SID = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
OTHER_KEY = {"SITECALL_KEY": "another-key-0123456789"}
BUY = ("call", "shop", "buy", "--allow-writes")


@pytest.fixture
def shop(sitecall, site):
    """A runner that uses the key file, with a shop to sign in to and a site that needs no login."""
    del sitecall.env["SITECALL_KEY"]
    site.route("/me", lambda request: {"cookies": dict(request.cookies)})
    site.route("/renew", lambda request: fixture.json(
        {"renewed": True}, headers={"Set-Cookie": f"sid={SID[::-1]}"}))
    site.route("POST /buy", {"bought": True})
    reads = [operation(name, f"{site.url}/{name}") for name in ("me", "renew")]
    buy = operation("buy", site.url + "/buy", method="POST", readOnly=False)
    for name in ("shop", "open"):
        sitecall.install(name, *reads, buy, pace={"minIntervalMs": 1})
    return sitecall


def key_file(sitecall):
    return sitecall.user_home / ".config/sitecall/key"


def login(sitecall, name="shop"):
    path = sitecall.folder / "cookies.txt"
    path.write_text(f"Cookie: sid={SID}\n")
    return "login", name, "--cookies", path, *NO_BROWSER


def sent_cookies(sitecall, *flags, **options):
    return sitecall.ok("call", "shop", "me", *flags, **options)["data"]["cookies"]


def test_the_key_is_made_for_the_first_secret_and_is_private(shop):
    assert sent_cookies(shop) == {} and shop.ok(*BUY)["write"] == "accepted"
    assert not key_file(shop).parent.exists()

    shop.ok(*login(shop))

    key = key_file(shop).read_text().strip()
    assert [stat.S_IMODE(path.stat().st_mode)
            for path in (key_file(shop), key_file(shop).parent)] == [0o600, 0o700]
    assert SID.encode() not in shop.stored_bytes() and key.encode() not in shop.stored_bytes()
    key_file(shop).write_bytes(f"\ufeff{key}\r\n\r\n".encode())
    assert sent_cookies(shop) == {"sid": SID}
    key_file(shop).unlink()
    assert sent_cookies(shop, env={"SITECALL_KEY": key}) == {"sid": SID}


def test_a_basic_password_is_not_readable_in_the_home(shop, site):
    password = "correct-horse-battery"
    basic = base64.b64encode(f"alice:{password}".encode())
    site.route("/", lambda request: "<h1>Inbox</h1>" if "authorization" in request.headers else
               fixture.text("", 401, headers={"WWW-Authenticate": 'Basic realm="mail"'}))

    shop.ok("login", "shop", "--basic", "alice", "--secret", "password=MAIL", *NO_BROWSER,
            env={"MAIL": password})

    sent_cookies(shop)
    assert site.requests[-1].headers["authorization"] == f"Basic {basic.decode()}"
    assert password.encode() not in shop.stored_bytes() and basic not in shop.stored_bytes()


def test_processes_that_make_the_key_at_once_agree_on_one(shop):
    homes = [shop.folder / f"home{number % 4}" for number in range(12)]
    for home in set(homes):
        shutil.copytree(shop.home, home)

    running = [shop.start("call", "shop", "renew", "--data-dir", home) for home in homes]

    assert [shop.finish(process).json.get("warnings") for process in running] == [None] * 12
    assert [path.name for path in key_file(shop).parent.iterdir()] == ["key"]
    for home in set(homes):
        assert sent_cookies(shop, "--data-dir", home) == {"sid": SID[::-1]}


@pytest.mark.parametrize("last", ["login", "write", "new cookie"])
def test_a_copy_of_the_specs_and_the_state_file_keeps_the_login_and_the_ledger(shop, site, last):
    steps = {"login": [BUY, login(shop)], "write": [login(shop), BUY],
             "new cookie": [BUY, login(shop), ("call", "shop", "renew")]}
    for words in steps[last]:
        shop.ok(*words)
    copy = shop.folder / "copy"
    shutil.copytree(shop.home / "sites", copy / "sites")
    shutil.copy(shop.home / "state.db", copy)

    assert (shop.home / "state.db-wal").read_bytes() == b""
    assert sent_cookies(shop, "--data-dir", copy) == {
        "sid": SID[::-1] if last == "new cookie" else SID}
    assert shop.fails(*BUY, "--data-dir", copy)["class"] == "duplicate"
    assert len(site.received("/buy")) == 1


@pytest.mark.parametrize("fault, env, cause", [
    ("missing", {}, "is missing"), ("wrong", OTHER_KEY, "another key"),
    ("short", {"SITECALL_KEY": "hunter2"}, "shorter than 16")])
def test_without_its_key_a_home_says_so_and_loses_nothing(shop, site, fault, env, cause):
    shop.ok(*login(shop))
    shop.ok("call", "open", "buy", "--allow-writes")
    key, rows = key_file(shop).read_text(), shop.sql("SELECT * FROM cookies, logins")
    if fault == "missing":
        key_file(shop).unlink()
    site.requests.clear()

    for words in [("call", "shop", "me"), BUY, login(shop), login(shop, "open")]:
        failure = shop.fails(*words, env=env)
        assert failure["class"] == "auth" and cause in failure["reason"]
    assert fault == "short" or "`sitecall logout SITE` for shop" in failure["next"]
    assert shop.fails("call", "open", "buy", "--allow-writes", env=env)["class"] == "duplicate"
    assert site.requests == []
    assert cause in shop.ok("call", "open", "renew", env=env)["warnings"][0]
    assert cause in shop.fails("doctor", *NO_BROWSER, env=env)["checks"][-1]["detail"]
    for words in (["sites"], ["ops", "shop"], ["stats"], ["status"], ["logs"], ["export", "shop"]):
        shop.ok(*words, env=env)

    assert key_file(shop).exists() == (fault != "missing")
    assert shop.sql("SELECT * FROM cookies, logins") == rows
    key_file(shop).write_text(key)
    assert sent_cookies(shop) == {"sid": SID}


def test_after_a_logout_a_home_takes_a_new_key(shop):
    shop.ok(*login(shop))
    key_file(shop).unlink()

    assert shop.ok("logout", "shop")["cleared"] is True
    shop.ok(*login(shop))

    assert sent_cookies(shop) == {"sid": SID}


def test_a_cookie_that_was_moved_to_another_domain_is_not_sent(shop, site):
    shop.ok(*login(shop))
    shop.sql("UPDATE cookies SET domain = 'elsewhere.test'")
    site.requests.clear()

    failure = shop.fails("call", "shop", "me")

    assert (failure["class"], site.requests) == ("auth", []) and "altered" in failure["reason"]


def test_with_nowhere_to_keep_a_key_the_way_out_is_named(shop):
    (shop.user_home / ".config").write_text("not a folder")

    failure = shop.fails(*login(shop))

    assert failure["class"] == "auth"
    assert "SITECALL_KEY" in failure["next"] and "XDG_CONFIG_HOME" in failure["next"]
    assert sent_cookies(shop) == {}
    shop.ok(*login(shop), env=OTHER_KEY)
    assert sent_cookies(shop, env=OTHER_KEY) == {"sid": SID}


def test_doctor_wants_the_key_private_and_outside_the_home(shop):
    def check(*flags):
        return shop("doctor", *NO_BROWSER, *flags).json["checks"][-1]

    assert check() == {"check": "key", "ok": True, "detail": str(key_file(shop))}
    assert "lies in the home" in check("--data-dir", shop.user_home)["detail"]
    key_file(shop).chmod(0o644)
    assert "chmod 600" in check()["next"]
