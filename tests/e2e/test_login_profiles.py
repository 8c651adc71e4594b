"""Logins from made-up browser profiles, for the keyrings and attributes that need a desktop."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.browsers import keyring

# Both were encrypted with Node's crypto: under the secret bytes(range(64)), and "wallet-key".
PORTAL_COOKIE = bytes.fromhex(
    "763132070707070707070707070707fb8a3659150f049cd3f4ad4f48a5591b1b6f42b9d147267033e7c5ff")
WALLET_COOKIE = bytes.fromhex("7631310d3067dfca20a3787dc3a6812ac05a32")


@pytest.fixture
def login(sitecall, site):
    """Imports from the one profile, and returns the cookies that a call then sends."""
    site.route("/", lambda request: [1] if request.cookies else fixture.json({}, 401))
    sitecall.install("shop", operation("list", site.url + "/"), loginCookies=["sessionid"])

    def run(**env):
        sitecall.ok("login", "shop", env={"DISPLAY": "", "WAYLAND_DISPLAY": "", **env})
        sitecall.ok("call", "shop", "list", *NO_BROWSER)
        return site.requests[-1].cookies

    return run


def write_table(path, table, rows):
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE {table}")
        database.executemany(f"INSERT INTO {table.partition('(')[0]} VALUES(?, ?, ?, ?, ?)", rows)


def write_chromium_cookie(folder, encrypted):
    write_table(folder / "Default/Cookies",
                "cookies(host_key, path, name, encrypted_value, is_httponly)",
                [("127.0.0.1", "/", "sessionid", encrypted, 1)])


@pytest.mark.slow
def test_a_flatpaks_cookie_opens_with_the_portals_secret(sitecall, login, tmp_path):
    write_chromium_cookie(sitecall.user_home / ".var/app/org.chromium.Chromium/config/chromium",
                          PORTAL_COOKIE)
    with keyring(sitecall.env, tmp_path / "runtime") as variables:
        subprocess.run(["secret-tool", "store", "--label=Key", "app_id", "org.chromium.Chromium"],
                       input=bytes(range(64)), env={**sitecall.env, **variables}, check=True)

        assert login(**variables) == {"sessionid": "portal-value"}


def test_edges_key_is_asked_of_the_network_wallet_under_chromiums_name(sitecall, login, tmp_path):
    write_chromium_cookie(sitecall.user_home / ".config/microsoft-edge", WALLET_COOKIE)
    asked = "--read-password Chromium Safe Storage --folder Chromium Keys work"
    for name, script in [("dbus-send", "echo '   work'"),
                         ("kwallet-query", f'[ "$*" = "{asked}" ] && echo wallet-key')]:
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    assert login(PATH=tmp_path) == {"sessionid": "wallet-value"}


def test_firefox_gives_only_the_cookies_of_the_sites_own_partition(sitecall, login):
    own = "partitionKey=%28http%2C127.0.0.1%29"
    write_table(sitecall.user_home / ".mozilla/firefox/a.default/cookies.sqlite",
                "moz_cookies(host, name, value, expiry, originAttributes)",
                [("127.0.0.1", name, "a1b2c3d4e5f6", 2 ** 32, attributes) for name, attributes in [
                    ("sessionid", ""), ("clearance", f"^{own}"),
                    ("embedded", "^partitionKey=%28https%2Cother.test%29"),
                    ("contained", f"^{own}&userContextId=2")]])

    assert set(login()) == {"sessionid", "clearance"}
