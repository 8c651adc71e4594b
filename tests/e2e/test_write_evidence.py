"""What a write takes from the pages around it, and what its result gives away."""

from urllib.parse import parse_qsl

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.steps import click, fill

TOKEN = "c5rfT0k3nQ8zX1vB7nM2"
SESSION = "9f8e7d6c5b4a39281706f5e4"
NEW_ID = "0a1b2c3d4e5f60718293a4b5"
FORM = f"""<form method=post><input type=hidden name=token value={TOKEN}>%s
<input name=text value="%s"><button>Save</button></form>"""


def install_save(sitecall, site, looks_up=True, **keys):
    page = site.url + "/note"
    token = {"from": {"request": {"method": "GET", "url": page}},
             "css": "[name=token]@value", "at": ["form:token"]}
    sitecall.install("notes", operation(
        "save", page, method="POST", body="token=x&text=old", readOnly=False,
        headers={"content-type": "application/x-www-form-urlencoded"},
        params=[{"name": "text", "example": "old"}],
        slots=[{"param": "text", "at": ["form:text"]}] + [token] * looks_up,
        trigger={"url": page, "steps": [fill("[name=text]", "{text}"), click("button")]}, **keys))


def save(sitecall):
    return sitecall("call", "notes", "save", "text=Heron", "--allow-writes").json


def sent(site):
    return [dict(parse_qsl(request.body.decode(), keep_blank_values=True))
            for request in site.received(method="POST")]


@pytest.mark.parametrize("tier", [1, 2, 3])
def test_the_result_holds_no_credential_that_was_sent(sitecall, site, tier):
    cookies = [f"notes={SESSION}", "user=alice2024", "mail=Alice.Smith%40example.org"]
    plain = {"id": NEW_ID, "by": "alice2024", "mail": "Alice.Smith@example.org", "count": 3}
    site.route("GET /note", lambda request: fixture.html(
        FORM % ("", ""), headers=[("Set-Cookie", cookie) for cookie in cookies]))
    site.route("POST /note", lambda request: fixture.json(
        {"page": f"<a href='/?token={TOKEN}'>", "of": SESSION, **plain},
        headers=[("Set-Cookie", f"recent={NEW_ID}")]))
    install_save(sitecall, site, minTier=tier)

    result = save(sitecall)

    assert result["data"] == {"page": "<a href='/?token=[redacted]'>", "of": "[redacted]", **plain}
    assert sent(site) == [{"token": TOKEN, "text": "Heron"}]


BANNER = "<div class=alert-danger>The backup failed %d hours ago</div>"
TAKEN = "<div class=alert-danger>That title is taken</div>"
IDLE = "<div class=warning>Your session has expired</div>"


@pytest.mark.parametrize("before, above, inside, write", [
    (BANNER % 9, BANNER % 10, "", "may_have_applied"),
    (IDLE, IDLE, "", "may_have_applied"),
    ("", "<p class=success>Saved</p><p class=error>No mail was sent</p>", "", "may_have_applied"),
    (None, BANNER % 9, "", "may_have_applied"),
    ("", TAKEN, "", "not_applied"),
    ("", IDLE, "", "not_applied"),
    (BANNER % 9, BANNER % 9 + TAKEN, "", "not_applied"),
    (f"<div class=hidden>{TAKEN}</div>", TAKEN, "", "not_applied"),
    ("<p class=success>Last saved at 9</p>", "<p class=success>Last saved at 9</p>" + TAKEN, "",
     "not_applied"),
    (None, "", TAKEN, "not_applied"),
    (None, "<p class=error>The note could not be saved</p>", "", "not_applied"),
])
def test_only_an_alert_about_the_write_is_a_refusal(sitecall, site, before, above, inside, write):
    site.route("GET /note", (before or "") + FORM % ("", "old"))
    site.route("POST /note", above + FORM % (inside, "Heron"))
    install_save(sitecall, site, looks_up=before is not None)

    assert save(sitecall)["write"] == write
    assert len(sent(site)) == 1


BIRDS = {7101: "grey heron", 7102: "night heron", 7103: "otter", 7104: "badger", 7105: "kite"}
SEARCH_PAGES = {
    "css": lambda ids: "".join(
        f"<form method=post action=/delete><input type=hidden name=id value={id}>"
        f"<input type=hidden name=csrf_token value={TOKEN}><button>Delete</button></form>"
        for id in ids),
    "regex": lambda ids: "".join(f"<button onclick='drop({id})'>Drop</button>" for id in ids) + """
        <script>drop = id => fetch("/delete", {method: "POST", body: new URLSearchParams({id})})
        </script>""",
    "path": lambda ids: """<script>fetch("/find" + location.search).then(answer => answer.json())
        .then(({rows}) => document.body.innerHTML = `<form method=post action=/delete>
        <input type=hidden name=id value=${rows[0].id}><button>Delete</button></form>`)</script>""",
}


@pytest.mark.parametrize("kind", SEARCH_PAGES)
def test_a_delete_does_not_choose_among_several_results(sitecall, site, kind):
    def found(request):
        return [id for id, name in BIRDS.items() if request.query["q"] in name]

    site.route("GET /search", lambda request: "<h1>Found</h1>" + SEARCH_PAGES[kind](found(request)))
    site.route("GET /find", lambda request: {"rows": [{"id": id} for id in found(request)]})
    site.route("POST /delete", "Gone")
    sitecall.ok("add", "birds", "delete", "--write", "--trigger", site.url + "/search?q={name}",
                "--example", "name=otter", "--example2", "name=badger",
                "--steps", [click("button")])
    delete = ["call", "birds", "delete", "--allow-writes", *NO_BROWSER]

    several = sitecall.fails(*delete, "name=heron")
    sitecall.ok(*delete, "name=kite")

    assert (several["class"], several["write"]) == ("input", "not_sent")
    assert [fields["id"] for fields in sent(site)] == ["7105"]
    assert any(kind in slot for slot in sitecall.spec("birds")["operations"][0]["slots"])


def test_a_healed_delete_still_does_not_choose_and_minds_no_other_form(sitecall, site):
    page = {"action": "/delete?v=old", "extra": ""}

    def search(request):
        return "".join(
            f"<form method=post action={page['action']}><input type=hidden name=item value={id}>"
            "<input type=hidden name=do value=delete><button>Delete</button></form>"
            for id, name in BIRDS.items() if request.query["q"] in name) + page["extra"]

    site.route("GET /search", search)
    site.route("POST /delete",
               lambda request: fixture.text("", 200 if request.query["v"] == "new" else 404))
    sitecall.ok("add", "birds", "delete", "--write", "--trigger", site.url + "/search?q={name}",
                "--example", "name=otter", "--example2", "name=badger",
                "--steps", [click("button")])
    page.update(action="/delete?v=new",
                extra="<form><input type=hidden name=do value=export></form>")
    delete = ["call", "birds", "delete", "--allow-writes"]

    assert sitecall.ok(*delete, "name=kite")["healed"]
    several = sitecall.fails(*delete, "name=heron")

    assert (several["class"], several["write"]) == ("input", "not_sent")
    assert [request.form for request in site.received(method="POST")
            if request.query["v"] == "new"] == [{"item": "7105", "do": "delete"}]


def test_a_note_is_sent_whatever_history_its_page_has(sitecall, site):
    """A page may gain forms with their own token and action, or have no latest change."""
    form = """<form method=post><input type=hidden name=csrf_token value=%s>
    <input type=hidden name=issue_id value=%d>%s</form>"""
    note = """<input type=hidden name=last_journal_id value="%s"><input name=text>
    <button id=save>Save</button>"""
    pages = {"heron": form % (TOKEN, 71, note % 11), "otter": form % (TOKEN, 72, note % 12),
             "new": form % (TOKEN, 73, note % ""),
             "busy": form % (TOKEN, 74, note % 14) + form % (TOKEN[::-1], 74, "")}
    site.route("GET /issues/{name}", lambda request: pages[request.params["name"]])
    site.route("POST /issues/{name}", "Saved")
    sitecall.ok("add", "bugs", "note", "--write", "--trigger", site.url + "/issues/{name}",
                "--example", "name=heron", "--example", "text=Grey",
                "--example2", "name=otter", "--example2", "text=Brown",
                "--steps", [fill("[name=text]", "{text}"), click("#save")])

    for name in ("new", "busy"):
        sitecall.ok("call", "bugs", "note", f"name={name}", "text=Red", "--allow-writes")

    assert [(fields["issue_id"], fields["last_journal_id"], fields["csrf_token"])
            for fields in sent(site)] == [("73", "", TOKEN), ("74", "14", TOKEN)]


def test_a_form_that_guests_do_not_get_shows_that_the_login_is_alive(sitecall, site, tmp_path):
    cookies = tmp_path / "cookies.txt"
    cookies.write_text(f"Cookie: sid={SESSION}\n")
    live = {SESSION}
    site.route("GET /", "<p>Notes")
    site.route("GET /note", lambda request: FORM % ("", "") if any(
        value in request.headers.get("cookie", "") for value in live) else "<p>Nichts")
    site.route("POST /note", fixture.redirect("/", 303))
    sitecall.ok("login", "notes", "--url", site.url, "--cookies", cookies)
    sitecall.ok("add", "notes", "save", "--write", "--trigger", site.url + "/note?new",
                "--example", "text=Otter",
                "--steps", [fill("[name=text]", "{text}"), click("button")])

    assert save(sitecall)["write"] == "accepted"
    live.clear()
    lost = sitecall.fails("call", "notes", "save", "text=Kite", "--allow-writes", *NO_BROWSER)

    assert (lost["class"], lost["write"], len(sent(site))) == ("auth", "not_sent", 1)


def test_a_stored_copy_of_single_controls_still_reads_them_afresh(sitecall, site):
    page = {"request": {"method": "GET", "url": site.url + "/note"}}
    copy = {"from": page, "css": "[name=pin]", "copy": True, "at": ["form:pin"],
            "unless": "input:not([name=pin], [name=text], [name=token])"}
    install_save(sitecall, site)
    write = sitecall.operation("notes", "save")
    sitecall.install("notes", {**write, "slots": [*write["slots"], copy]})
    site.route("POST /note", "Saved")

    site.route("GET /note", FORM % ("<input name=pin><input name=more value=1>", ""))
    refused = sitecall.fails("call", "notes", "save", "text=Kite", "--allow-writes", *NO_BROWSER)
    site.route("GET /note", FORM % ("<input type=checkbox name=pin checked>", ""))
    save(sitecall)

    assert refused["write"] == "not_sent"
    assert sent(site) == [{"token": TOKEN, "text": "Heron", "pin": "on"}]
