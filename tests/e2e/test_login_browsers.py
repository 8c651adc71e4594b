"""Logins from real browsers: their profiles, a real keyring, and a window."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

import fixture
from fixture.accounts import FORM, PASSWORD, USER, Accounts
from harness import NO_BROWSER, operation
from harness.browsers import everyday_chromium, everyday_firefox, keyring, screen
from harness.processes import needs, until

pytestmark = pytest.mark.slow

CALL = ["call", "nests", "find", "q=badger", *NO_BROWSER]
# Chromium saves its cookies every 30 s, or as soon as 512 changes are waiting.
HURRY = """<script>setInterval(() => {
    for (let i = 0; i < 300; i++) document.cookie = `filler=${Math.random()}; max-age=600`;
}, 500)</script>"""


@pytest.fixture
def accounts(sitecall, site):
    accounts = Accounts(site)
    site.route("/enter", lambda request: fixture.html(
        HURRY, headers=accounts.set_cookie(accounts.new_session())))
    sitecall.env.update(DISPLAY="", WAYLAND_DISPLAY="")
    sitecall.install("nests", operation(
        "find", site.url + "/api/nests?q={q}", {"q": "heron"}, response={"extract": "nests"},
        learnedLoggedIn=True, signedIn={"by": "rows", "signedOutStatus": 200}))
    return accounts


@pytest.fixture
def proxy(new_site):
    return new_site()


def saved_login(database):
    """Returns the login cookie as the browser has saved it so far, or None.

    While the journal holds anything, what was read may yet be rolled back.
    """
    with suppress(sqlite3.Error, FileNotFoundError), closing(
            sqlite3.connect(f"file:{database}?immutable=1", uri=True)) as connection:
        row = connection.execute(
            "SELECT encrypted_value FROM cookies WHERE name = 'sessionid'").fetchone()
        journal = database.with_name("Cookies-journal")
        return row[0] if row and not (journal.exists() and journal.stat().st_size) else None
    return None


def sign_in_with_chromium(sitecall, accounts, proxy, folder, env=None, store="basic"):
    """Returns the saved cookie once the browser has written a new one and is gone."""
    database = folder / "Default/Cookies"
    earlier = saved_login(database)
    with everyday_chromium({**sitecall.env, **(env or {})}, folder, accounts.url + "/enter", proxy,
                           store):
        return until(lambda: (saved := saved_login(database)) != earlier and saved,
                     "Chromium has saved the cookie")


def digest_of_files(folder):
    return {path: hashlib.sha256(path.read_bytes()).hexdigest()
            for path in folder.rglob("*") if path.is_file()}


def test_imports_from_a_running_chromium_and_again_when_the_login_ends(sitecall, accounts, proxy):
    folder = sitecall.user_home / ".config/chromium"
    with everyday_chromium(sitecall.env, folder, accounts.url + "/enter", proxy):
        until(lambda: saved_login(folder / "Default/Cookies"), "Chromium has saved the cookie")
        imported = sitecall.ok("login", "nests")

    assert (imported["profile"], imported["loggedIn"]) == ("Chromium/Default", True)
    assert len(sitecall.ok(*CALL)["data"]) == 3

    accounts.live.clear()
    ended = sitecall.fails(*CALL)
    assert ended["class"] == "auth" and "Chromium/Default" in ended["next"]

    sign_in_with_chromium(sitecall, accounts, proxy, folder)
    assert len(sitecall.ok(*CALL)["data"]) == 3
    assert sitecall.browser_profiles() == []


def test_several_signed_in_profiles_are_listed_and_none_is_guessed(sitecall, accounts, proxy):
    first = sitecall.user_home / ".config/google-chrome"
    sign_in_with_chromium(sitecall, accounts, proxy, first)
    for folder in ("snap/chromium/common/chromium",
                   ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser"):
        (sitecall.user_home / folder / "Profile 1").mkdir(parents=True)
        for path in (first / "Default").glob("Cookies*"):
            shutil.copy(path, sitecall.user_home / folder / "Profile 1")
    (first / "Local State").write_text(
        '{"profile": {"info_cache": {"Default": {"name": "Work", "user_name": "a@work.test"}}}}')
    before = digest_of_files(sitecall.user_home)

    assert sitecall.fails("login", "nests")["candidates"] == [
        {"profile": "Brave Flatpak/Profile 1"},
        {"profile": "Chrome/Default", "name": "Work", "email": "a@work.test"},
        {"profile": "Chromium Snap/Profile 1"}]
    assert sitecall.fails(*CALL)["class"] == "auth"
    assert sitecall.ok("login", "nests", "--profile", "work")["profile"] == "Chrome/Default"
    assert len(sitecall.ok(*CALL)["data"]) == 3
    assert digest_of_files(sitecall.user_home) == before


def test_imports_with_an_open_keyring_and_names_a_locked_one(sitecall, accounts, proxy, tmp_path):
    with keyring(sitecall.env, tmp_path / "run") as bus:
        env = {**sitecall.env, **bus}
        saved = sign_in_with_chromium(sitecall, accounts, proxy,
                                      sitecall.user_home / ".config/chromium", bus,
                                      "gnome-libsecret")
        subprocess.run(["secret-tool", "store", "--label=Another", "application", "another",
                        "xdg:schema", "chrome_libsecret_os_crypt_password_v2"],
                       input=b"another key", env=env, check=True)
        assert saved.startswith(b"v11")
        assert sitecall.ok("login", "nests", env=bus)["loggedIn"] is True

        subprocess.run(["dbus-send", "--print-reply", "--dest=org.freedesktop.secrets",
                        "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock",
                        "array:objpath:/org/freedesktop/secrets/collection/login"],
                       env=env, check=True, capture_output=True)
        locked = sitecall.fails("login", "nests", env=bus)

    assert "locked" in locked["reason"] and "unlock" in locked["next"]
    assert len(sitecall.ok(*CALL)["data"]) == 3


@pytest.mark.parametrize("lifetime", ["; Max-Age=86400", ""], ids=["lasting", "session"])
def test_imports_from_a_running_firefox(sitecall, accounts, proxy, lifetime):
    header = {"Set-Cookie": f"sessionid={accounts.new_session()}; HttpOnly{lifetime}"}
    accounts.site.route("/enter", fixture.html("<h1>Welcome</h1>", headers=header))
    folder = sitecall.user_home / ".mozilla/firefox/x1.default-esr"

    with everyday_firefox(sitecall.env, folder, accounts.url + "/enter", proxy):
        accounts.site.wait_for("/enter", timeout=120)
        until(lambda: sitecall("login", "nests").code == 0, "Firefox has saved the cookie")

    assert sitecall.ok("login", "nests")["profile"] == "Firefox/x1.default-esr"
    assert len(sitecall.ok(*CALL)["data"]) == 3


class TestWindow:
    @pytest.fixture
    def desktop(self, sitecall, accounts, proxy):
        needs("chromium", "xdotool")
        accounts.site.route("GET /login", FORM + """<script>
            onkeyup = ({key, target}) => { if (key == 'Shift' && target.name) fetch('/focused') }
            </script>""")
        with screen(sitecall.env) as display:
            sitecall.env.update(DISPLAY=display, http_proxy=proxy.url, https_proxy=proxy.url,
                                no_proxy="127.0.0.1")
            yield lambda *words: subprocess.run(["xdotool", *words], env=sitecall.env, check=True)

    def open_window(self, sitecall, accounts, desktop, **options):
        def takes_keys():
            desktop("mousemove", "400", "400", "key", "shift")
            return accounts.site.received("/focused")

        process = sitecall.start("login", "nests", "--window", "--url", accounts.url + "/login",
                                 **options)
        until(takes_keys, "the window takes keys")
        return process

    def type_password(self, accounts, desktop):
        desktop("type", f"{USER}\t{PASSWORD}")
        desktop("key", "Return")
        accounts.site.wait_for("/")

    def test_closing_it_stores_the_login(self, sitecall, accounts, desktop, proxy):
        process = self.open_window(sitecall, accounts, desktop)
        self.type_password(accounts, desktop)
        desktop("key", "ctrl+w")

        assert sitecall.finish(process).json["cookies"] == ["sessionid"]
        assert len(sitecall.ok(*CALL)["data"]) == 3
        assert [request.target for request in proxy.requests] == []

    def test_enter_in_the_terminal_stores_the_login(self, sitecall, accounts, desktop):
        terminal, its_input = os.openpty()
        process = self.open_window(sitecall, accounts, desktop, stdin=its_input)
        self.type_password(accounts, desktop)
        os.write(terminal, b"\n")

        assert sitecall.finish(process).json["loggedIn"] is True
        os.close(terminal)
        os.close(its_input)

    def test_closing_it_too_soon_keeps_the_session(self, sitecall, accounts, desktop):
        sitecall.ok("login", "nests", "--cookies", "-", stdin=f"sessionid={accounts.new_session()}")
        process = self.open_window(sitecall, accounts, desktop)
        desktop("key", "ctrl+w")

        assert "closed before" in sitecall.finish(process).json["reason"]
        assert len(sitecall.ok(*CALL)["data"]) == 3


def test_with_no_screen_and_no_browser_profile_it_names_the_other_ways(sitecall, accounts):
    needs("chromium")

    assert "--cookies" in sitecall.fails("login", "nests")["next"]
    assert "no screen" in sitecall.fails("login", "nests", "--window")["reason"]
