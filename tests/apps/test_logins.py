"""Reads behind a login, on real applications, and what becomes of them when the session ends."""

import urllib

from harness.steps import click, fill, press

from .application import USER
from .learner import SECRET, Learner
from .tasks import GITEA_ROWS_OR_NONE, GITEA_SIGN_IN

SEARCHES = {"q": "heron"}, {"q": "otter"}


def test_gitea_after_a_sign_out_is_auth_until_the_password_is_at_hand(sitecall, gitea):
    forge = Learner(sitecall, "gitea", gitea)
    assert "refused the user name or password" in forge.try_wrong_password(*GITEA_SIGN_IN)["reason"]
    assert forge.sign_in(*GITEA_SIGN_IN)["loggedIn"] is True
    forge.add("private", "/alice/nest-sites/issues?q={q}", *SEARCHES, *GITEA_ROWS_OR_NONE)
    forge.add("repos", "/", *SEARCHES, "--steps", [fill(".repos-search input[type=search]", "{q}")],
              "--extract", "data[*].repository.full_name")

    assert forge.rows("private", "q=badger") == [{"title": "Secret badger nest"}]
    assert forge.rows("repos", "q=badger") == ["alice/badger-setts"]

    cookies = dict(sitecall.sql("SELECT name, unseal(domain, value) FROM cookies"))
    urllib.request.urlopen(urllib.request.Request(gitea + "/user/logout", b"", {
        "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "X-Csrf-Token": cookies["_csrf"]})).close()

    for name in ("private", "repos"):
        assert forge.failure_class(name, "q=badger") == "auth"
    assert forge.rows("private", "q=badger", env=SECRET) == [{"title": "Secret badger nest"}]


def test_verdaccio_with_a_dead_token_is_auth_until_the_password_is_at_hand(sitecall, verdaccio):
    npm = Learner(sitecall, "npm", verdaccio)
    login = ("/", "--steps", [click("[data-testid=header--button-login]"),
                              fill("input[name=username]", USER),
                              fill("input[name=password]", "{password}"), press("Enter")])
    assert npm.try_wrong_password(*login)["class"] == "auth"
    assert "token" in npm.sign_in(*login)["storage"]
    npm.add("package", "/-/web/detail/{name}", {"name": "@secret/heron-nests"},
            {"name": "@secret/otter-nests"}, "--extract", "latest.version")
    npm.add("all", "/", {}, {}, "--extract", "[*].name")
    npm.add("search", "/", *SEARCHES, "--extract", "[*].name",
            "--steps", [fill("header input", "{q}")])
    calls = [["package", "name=@secret/badger-nests"], ["all"], ["search", "q=badger"]]

    version, names, found = [npm.rows(*call) for call in calls]
    assert (version, len(names)) == ("1.10.0", 10)
    assert sorted(found) == ["@secret/badger-nests", "badger-setts"]

    # Verdaccio cannot end a session, so the test spoils the token.
    sitecall.sql("UPDATE secrets SET value = unseal(origin, value) || 'x' "
                 "WHERE unseal(origin, name) = 'token'")

    for call in calls:
        assert npm.failure_class(*call) == "auth"
    assert len(npm.rows("all", env=SECRET)) == 10


def test_mailpit_is_read_with_http_basic_until_logout(sitecall, private_mailpit):
    mail = Learner(sitecall, "mail", private_mailpit)
    assert mail.try_wrong_password("/", "--basic", USER)["class"] == "auth"
    mail.sign_in("/", "--basic", USER)
    mail.add("search", "/search?q={q}", {"q": "otter"}, {"q": "badger"},
             "--extract", "messages", "--pick", "ID,Subject")
    mail.add("pages", "/?start={start}&limit=25", {"start": 0}, {"start": 25},
             "--extract", "messages[*].Subject")
    ids = [mail.rows("search", f'q=subject:"survey {number}"')[0]["ID"] for number in (11, 22, 33)]
    mail.add("message", "/view/{id}", {"id": ids[0]}, {"id": ids[1]}, "--extract", "Text")

    found = mail.rows("search", "q=red kite")
    last_page = mail.rows("pages", "start=50")
    assert (len(found), found[0]["Subject"]) == (6, "Red kite survey 60")
    assert (len(last_page), last_page[0]) == (10, "Red kite survey 10")
    assert mail.rows("message", f"id={ids[2]}") == "Counted 231.\r\n"

    sitecall.ok("logout", "mail")
    assert mail.failure_class("search", "q=otter") == "auth"
