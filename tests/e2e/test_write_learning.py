"""Teaching a write: steps as people write them, and the proof that sends nothing."""

import pytest

from harness.steps import click, fill

TEXTS = ["--example", "text=Seen at dawn", "--example2", "text=Tracks only"]
STEPS = [fill("#text", "{text}"), click("#send")]
POSTER = """<input id=text><button id=send>Send</button><script>
const post = (path, body) => fetch(path, {method: 'POST', body: JSON.stringify(body)});
%s</script>"""


def add(sitecall, site, path, steps, *flags):
    return sitecall("add", "notes", "save", "--write", "--trigger", site.url + path,
                    "--steps", steps, *flags).json


def save(sitecall, *arguments):
    return sitecall("call", "notes", "save", "--allow-writes", *arguments).json


def test_an_edit_sets_what_the_user_set_and_waits_for_what_they_waited_for(sitecall, site):
    links = {"13": "/recipes/13", "26": "/recipes/26", "30": "/notes/bread"}
    form = """<form method=post><input id=text name=title><input name=url value="%s">
    <select name=shelf><option value=1>Soups<option value=2>Cakes<option value=3>Breads</select>
    <button id=send>Save</button></form>"""
    site.route("GET /edit/{id}", lambda request: form % links[request.params["id"]])
    site.route("POST /edit/{id}", lambda request:
               "<p class=saved>Fertig" if request.form["title"] == "Rye" else "<p>Nein")
    steps = [{"action": "select", "selector": "select", "value": "{shelf}"}, *STEPS,
             {"action": "wait", "selector": ".saved"}]

    learned = add(sitecall, site, "/edit/{id}", steps, *TEXTS, "--example", "id=13", "--example2",
                  "id=26", "--example", "shelf=Soups", "--example2", "shelf=Cakes")

    assert (learned["success"], learned["minTier"]) == ("css:.saved", 1)
    assert site.received(method="POST") == []
    assert "recipes" not in str(sitecall.spec("notes"))
    assert save(sitecall, "id=30", "text=Rye", "shelf=Pies")["write"] == "not_sent"
    assert save(sitecall, "id=30", "text=Rye", "shelf=Breads")["write"] == "accepted"
    assert [request.form for request in site.received(method="POST")] == [
        {"title": "Rye", "url": "/notes/bread", "shelf": "3"}]
    assert save(sitecall, "id=30", "text=Oat", "shelf=3")["write"] == "may_have_applied"


def test_a_template_that_differs_for_held_out_values_is_not_saved(sitecall, site):
    site.route("/", POSTER % "send.onclick = () => post('/save', {t: text.value.normalize('NFD')})")

    failure = add(sitecall, site, "/", STEPS, *TEXTS)

    assert "nothing was saved" in failure["reason"] and "json:/t" in failure["reason"]
    assert not sitecall("call", "notes", "save", "text=x", "--dry").json["ok"]
    assert site.received(method="POST") == []


def test_a_value_that_the_page_computes_is_left_to_the_page(sitecall, site):
    site.route("/", POSTER % """send.onclick = () =>
        post('/save', {t: text.value, plain: /^[ -~]*$/.test(text.value)})""")
    site.route("POST /save", {"id": 1})

    assert add(sitecall, site, "/", STEPS, *TEXTS)["minTier"] == 3
    assert save(sitecall, "text=Möwe")["write"] == "accepted"
    assert [request.json for request in site.received("/save")] == [{"t": "Möwe", "plain": False}]


def test_what_an_editor_sends_by_itself_passes_and_is_listed(sitecall, site):
    site.route("/", POSTER % """const poll = () => fetch('/state?at=' + Date.now());
        post('/session', {}).then(poll).then(() => send.onclick = () => {
          post('/draft', {t: text.value}).catch(() => {});
          poll().then(() => post('/save', {note: text.value}));
        })""")
    site.route("/{anything}", {"id": 1})

    learned = add(sitecall, site, "/", STEPS, *TEXTS, "--match", "path=/save")

    assert learned["sent"] == [f"POST {site.url}/session"]
    assert {request.path for request in site.received(method="POST")} == {"/session"}


def test_a_page_may_go_on_loading_until_its_first_element_is_there(sitecall, site):
    site.route("/", """<script>setTimeout(async () => {
        document.body.innerHTML = await (await fetch('/editor')).text() }, 1500)</script><p>Wait""")
    site.route("/editor", "<form method=post action=/save><input id=text name=t><button id=send>")

    assert add(sitecall, site, "/", STEPS, *TEXTS[:2])["request"] == f"POST {site.url}/save"
    assert site.received("/save") == []


def test_a_preview_is_named_and_then_let_out(sitecall, site):
    site.route("GET /", "<form method=post action=/preview><input id=text name=t><button id=send>")
    site.route("POST /preview", lambda request: f"""<form method=post action=/save>
        <input type=hidden name=draft value={len(request.form["t"])}><button id=yes>Yes</form>""")
    site.route("POST /save", "Saved")

    failure = add(sitecall, site, "/", [*STEPS, click("#yes")], *TEXTS)
    assert "step 2's POST" in failure["next"] and '"opens":true' in failure["next"]
    assert site.received(method="POST") == []

    add(sitecall, site, "/", [STEPS[0], {**STEPS[1], "opens": True}, click("#yes")], *TEXTS)
    assert save(sitecall, "text=Owl")["write"] == "accepted"
    assert [request.form for request in site.received("/save")] == [{"draft": "3"}]


@pytest.mark.parametrize("script", [
    "fetch('/leave' + location.search)",
    "location = '/leave' + location.search",
    "fetch('/leave', {method: 'POST', body: location.search})"])
def test_a_load_that_is_the_write_is_held_though_its_page_has_a_captcha(sitecall, site, script):
    site.route("/list", f"<div class=g-recaptcha></div><script>{script}</script>")

    learned = add(sitecall, site, "/list?name={name}", [{"action": "wait"}],
                  "--example", "name=herons")

    assert learned["request"].endswith("/leave") and site.received("/leave") == []


def test_a_last_goto_is_held_though_a_wait_follows_it(sitecall, site):
    site.route("/", "<p>Birds")
    steps = [{"action": "goto", "value": "/vote?id={id}"}, {"action": "wait", "selector": ".done"}]

    assert add(sitecall, site, "/", steps, "--example", "id=101")["ok"]
    assert site.received("/vote") == []
