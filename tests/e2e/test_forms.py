"""--search, --fill, login --user and consent banners: the page's controls are found, not named."""

import os
import pty

import pytest

import fixture
from fixture.demo import find, layout, surveys_page, titles_of
from harness import NO_BROWSER, titles

PASSWORD = "correct-horse-42"
SECRET = ("--secret", "password=PASSWORD")
NOTE = ('<form method=post action=/notes><label>Otsikko <input name=t></label>'
        '<label>Teksti <textarea name=b></textarea></label>'
        '<select name=kind aria-label=Laji><option value=a>Havainto<option value=b>Vika</select>'
        '<label><input type=checkbox name=urgent> Kiire</label><button>Valmis</button></form>')
BANNER = ('<div style="position:fixed;inset:0;background:#fff8"><div id=cookie-notice>'
          '<p>Wir verwenden Cookies, um unser Angebot zu verbessern.<form method=post action=/wahl>'
          '<button name=wahl value=ja>Alle annehmen</button>'
          '<button name=wahl value=nein>Ablehnen</button></form></div></div>')


def learn_search(sitecall, site):
    sitecall.ok("learn", site.url, "s/find", "--search", "otter")
    return sitecall.operation("s", "find")


def serve_results(site):
    site.route("/r", lambda request: surveys_page(find({**request.query, **request.form}["w"])))


def test_a_search_that_posts_is_told_from_the_forms_that_act(sitecall, site):
    site.route("/", layout("Kartoitukset", NOTE + '<form method=post action=/r role=search>'
                           '<input name=w></form>'))
    serve_results(site)

    learned = learn_search(sitecall, site)
    called = sitecall.ok("call", "s", "find", "q=badger", *NO_BROWSER)

    assert titles(called) == titles_of("badger")
    assert [step["action"] for step in learned["trigger"]["steps"]] == ["fill", "press"]
    assert {request.path for request in site.received(method="POST")} == {"/r"}


@pytest.mark.slow
def test_a_box_behind_a_wordless_button_in_a_shadow_root(sitecall, site):
    site.route("/", layout("調査", """<button onclick="d.showModal()">◎</button>
        <dialog id=d><div id=h></div></dialog><script>h.attachShadow({mode: 'open'}).innerHTML =
        '<form action=/r><input type=search name=w></form>'</script>"""))
    serve_results(site)

    learn_search(sitecall, site)

    assert titles(sitecall.ok("call", "s", "find", "q=badger", *NO_BROWSER)) == titles_of("badger")


@pytest.mark.slow
def test_fields_become_params_and_options_an_enum(sitecall, site):
    site.route("/", layout("Züge", """<form action=/trips><label>From <input name=a></label>
        <label>To <input name=b></label><label>Day <input type=date name=d></label>
        <fieldset><legend>Class</legend><label><input type=radio name=c value=one>First</label>
        <label><input type=radio name=c value=two>Second</label></fieldset><button>Los</button>
        </form>"""))
    site.route("/trips", lambda request: surveys_page(
        {**survey, "title": "{a} to {b} on {d}, {c}, ".format(**request.query) + survey["title"]}
        for survey in find("kite")))

    sitecall.ok("learn", site.url, "s/trips", "--fill", "From=Oslo", "--fill", "To=Bergen",
                "--fill", "day=2031-05-04", "--fill", "Class=Second")
    sitecall.ok("call", "s", "trips", "from=Bodø", "to=Voss", "day=2031-06-01", "class=one",
                *NO_BROWSER)

    assert site.received("/trips")[-1].query == {"a": "Bodø", "b": "Voss", "d": "2031-06-01",
                                                 "c": "one"}
    params = {param["name"]: param for param in sitecall.operation("s", "trips")["params"]}
    assert params["class"]["enum"] == ["one", "two"]


def test_an_action_is_sent_only_by_a_call_of_a_write(sitecall, site):
    site.route("/new", layout("Uusi", NOTE))
    site.route("POST /notes", fixture.redirect("/done", 303))
    site.route("/done", layout("Valmis", ""))
    command = ("learn", site.url + "/new", "s/note", "--fill", "Otsikko=Portti auki",
               "--fill", "Teksti=Aamulla", "--fill", "Laji=Vika", "--fill", "Kiire=yes")

    assert "--write" in sitecall.fails(*command)["next"]
    sitecall.ok(*command, "--write")
    assert not site.received("/notes")
    sitecall.ok("call", "s", "note", "otsikko=Aita", "teksti=Illalla", "laji=a", "--allow-writes")
    sitecall.ok("call", "s", "note", "otsikko=Ovi", "teksti=Nyt", "laji=b", "kiire=false",
                "--allow-writes")

    assert [request.form for request in site.received("/notes")] == [
        {"t": "Aita", "b": "Illalla", "kind": "a", "urgent": "on"},
        {"t": "Ovi", "b": "Nyt", "kind": "b"}]


def test_a_box_becomes_a_boolean_param_and_get_fills_a_form(sitecall, site):
    site.route("/", layout("Suche", """<form action=/r role=search><input name=w aria-label=Art>
        <label><input type=checkbox name=alt value=1> Nur ungerade</label><button>Los</button>
        </form>"""))

    def found(word, only_odd):
        return [survey for survey in find(word) if survey["id"] % 2 or not only_odd][:10]

    site.route("/r", lambda request: surveys_page(found(request.query["w"],
                                                        "alt" in request.query)))
    form = ("--search", "badger", "--fill", "Nur ungerade=no")

    assert titles(sitecall.ok("get", site.url, *form)) == titles_of("badger")[:10]
    assert not sitecall.spec_path("s").exists()
    sitecall.ok("learn", site.url, "s/find", *form)
    for words, query in [((), {}), (("nur_ungerade=true",), {"alt": "1"})]:
        site.requests.clear()
        called = sitecall.ok("call", "s", "find", "q=heron", *words, *NO_BROWSER)
        assert site.received("/r")[0].query == {"w": "heron", **query}
        assert titles(called) == [survey["title"] for survey in found("heron", bool(query))]


PLACES = {"Nye Voss": "4101", "Voss": "4108", "Bergen": "4115", "Bodø": "4122", "Oslo": "4129"}
SUGGESTING = """<div style=position:relative><label>Sted <input id=i autocomplete=off></label>
    <input type=hidden name=place id=h><ul id=u style="position:absolute;margin:0"></ul></div>
    <script>i.oninput = async () => {
      fetch('/draft', {method: 'POST', body: i.value});
      const places = await (await fetch('/places?t=' + i.value)).json();
      u.replaceChildren(...places.map((place) => Object.assign(document.createElement('li'), {
        textContent: place.name, onclick() { h.value = place.id; u.replaceChildren() }})));
    }</script>"""


@pytest.mark.slow
def test_a_write_in_a_frame_picks_the_suggestion_that_was_typed(sitecall, site):
    site.route("/", layout("Ny", "<iframe src=/form width=600 height=400></iframe>"))
    site.route("/form", "<form method=post action=/notes><label>Tittel <input name=t "
               "onchange=\"fetch('/keep?t=' + value)\"></label>"
               f"{SUGGESTING}<button>Lagre</button></form>")
    site.route("/places", lambda request: [{"id": number, "name": name} for name, number
                                           in PLACES.items() if request.query["t"] in name])
    site.route("POST /notes", fixture.redirect("/", 303))
    command = ("learn", site.url, "s/note", "--write", "--fill", "Tittel=Hei",
               "--fill", "Sted=Bergen")

    assert "--example2" in sitecall.fails(*command)["next"]
    sitecall.ok(*command, "--example2", "sted=Oslo")
    assert not site.received(method="POST") and not site.received("/keep")
    sitecall.ok("call", "s", "note", "tittel=Snø", "sted=Voss", "--allow-writes")

    assert [request.form for request in site.received("/notes")] == [{"t": "Snø", "place": "4108"}]


def test_a_page_with_no_search_box_is_listed(sitecall, site):
    site.route("/", layout("Uusi", NOTE))

    failure = sitecall.fails("learn", site.url, "--search", "otter")

    assert failure["class"] == "input" and '"Otsikko" (text' in failure["reason"]
    assert not site.received("/notes")


@pytest.fixture
def two_screens(site):
    """Every answer to a password sets a cookie, and neither says in English how it went."""
    def check(request):
        is_right = request.form == {"wer": "alice", "pw": PASSWORD}
        return fixture.redirect("/" if is_right else "/nein", 303,
                                {"Set-Cookie": f"sid={'k7' * 9 if is_right else 'x3' * 9}"})

    site.route("/", lambda request: "<a href=/konto>Konto</a>" if request.cookies.get("sid")
               == "k7" * 9 else '<form method=post action=/brief><input type=email name=m>'
               '<button>Los</button></form><a href=/eins>Anmelden</a>')
    site.route("/eins", "<form method=post action=/zwei><input name=wer></form>")
    site.route("/zwei", lambda request: '<form method=post action=/drei><input type=hidden name=wer'
               f' value={request.form["wer"]}><input type=password name=pw></form>')
    site.route("/drei", check)
    site.route("/nein", "<p>Das war nichts. <a href=/eins>Anmelden</a>")
    return site


def test_a_sign_in_on_two_screens_is_found_and_judged_by_its_outcome(sitecall, two_screens):
    command = ("login", "s", "--url", two_screens.url, "--user", "alice", *SECRET)

    assert sitecall.fails(*command, env={"PASSWORD": "not-the-one"})["class"] == "auth"
    assert sitecall.ok(*command, env={"PASSWORD": PASSWORD})["loggedIn"]
    assert len(two_screens.received("/drei")) == 2 and not two_screens.received("/brief")
    assert PASSWORD.encode() not in sitecall.stored_bytes()


def test_a_password_is_asked_for_at_a_terminal_and_basic_is_noticed(sitecall, site):
    basic = "Basic YWxpY2U6cHc="
    site.route("/", lambda request: "Hei" if request.headers["authorization"] == basic
               else fixture.text("", 401, {"WWW-Authenticate": 'Basic realm="x"'}))
    command = ("login", site.url, "--user", "alice", "-o", "json")
    assert "--secret" in sitecall.fails(*command)["reason"]

    child, terminal = pty.fork()
    if child == 0:
        os.execve(sitecall.program, [str(sitecall.program), *command], sitecall.env)
    assert b"Password" in os.read(terminal, 100)
    os.write(terminal, b"pw\n")

    assert os.waitpid(child, 0)[1] == 0
    assert b'"loggedIn":true' in os.read(terminal, 4000).replace(b" ", b"")
    os.close(terminal)


def test_a_banner_that_posts_is_declined(sitecall, site):
    site.route("/", lambda request: surveys_page(find("kite")) if request.cookies
               else layout("Kartierungen", BANNER))
    site.route("/wahl", fixture.redirect("/", 303, {"Set-Cookie": "wahl=1"}))

    assert titles(sitecall.ok("get", site.url)) == titles_of("kite")
    assert {request.form["wahl"] for request in site.received("/wahl")} == {"nein"}


@pytest.mark.slow
def test_a_banner_in_another_origins_frame_is_declined(sitecall, site, other_host):
    other_host.route("/", """<p>Nous utilisons des cookies pour mesurer l'audience.
        <button>Accepter</button>
        <button onclick="parent.postMessage('non', '*')">Refuser</button>""")
    site.route("/", lambda request: surveys_page(find("kite")) if request.cookies else layout(
        "Relevés", f"""<iframe src={other_host.url} style="position:fixed;inset:0;width:100%;
        height:100%"></iframe><script>onmessage = (event) => {{
        document.cookie = `choix=${{event.data}}`; location.reload() }}</script>"""))

    assert titles(sitecall.ok("get", site.url)) == titles_of("kite")
    assert site.received("/")[-1].cookies == {"choix": "non"}


def test_a_banner_that_comes_between_steps_is_hidden_and_sends_nothing(sitecall, site):
    site.route("/", layout("Suche", f"""<template id=t>{BANNER}</template><form action=/r>
        <input name=w oninput="document.body.append(t.content)">
        <button id=go>Los</button></form>"""))
    serve_results(site)

    sitecall.ok("capture", site.url, "--steps", [
        {"action": "fill", "selector": "[name=w]", "value": "otter"},
        {"action": "click", "selector": "#go"}])

    assert [request.query for request in site.received("/r")] == [{"w": "otter"}]
    assert not site.received("/wahl")
