"""`record` on a virtual screen, by real mouse and key events; and files of Chrome's Recorder."""

import json
import subprocess

import pytest

from fixture import html, redirect
from fixture.accounts import PASSWORD, USER, Accounts
from harness.browsers import screen
from harness.processes import needs, until

BIRDS = ["Heron", "Egret", "Plover"]
PLACES = ["marsh", "weir", "dunes", "quarry", "meadow", "harbour", "copse"]
SIGHTINGS = [{"title": f"{bird} at the {place}", "count": f"{11 + 7 * row + column} birds"}
             for row, bird in enumerate(BIRDS) for column, place in enumerate(PLACES)]
PAGE_SIZE = 5

# Once the panel lets a page be used, its title tells where on the screen its elements and the
# pointer are. No request could tell that while a write is recorded.
FRAME = """<!doctype html><style>
body { font: 15px sans-serif; margin: 24px; width: 520px } li { margin: 10px 0 }
.count { color: #567; margin-left: 12px } label { display: block; margin: 8px 0 }</style>
<h1>Sightings</h1>%s<script>
let pointer;
addEventListener('mousemove', (event) => pointer = [event.screenX, event.screenY], true);
function tell() {
    const places = {pointer, corner: [screenX + outerWidth, screenY + outerHeight]};
    for (const each of document.querySelectorAll('input, textarea, button, a, span')) {
        const box = each.getBoundingClientRect();
        places[each.name || each.textContent] = [screenX + box.x + box.width / 2,
            screenY + outerHeight - innerHeight + box.y + box.height / 2].map(Math.round);
    }
    const covers = (x, y) => document.elementFromPoint(x, y)?.localName == 'sitecall-overlay';
    const isUsable = covers(innerWidth - 40, innerHeight - 40) && !covers(1, 1);
    document.title = 'Sightings' + JSON.stringify(isUsable ? places : {});
}
addEventListener('mousemove', () => setInterval(tell, 50), {once: true, capture: true});
</script>"""
SEARCH_FORM = "<form action=/find><input type=search name=word aria-label=Search></form>"
NOTE_FORM = """<form method=post action=/notes><label>Title <input name=title></label>
<label>Body <textarea name=body></textarea></label><button>Add note</button></form>"""
SIGN_IN_FORM = """<form method=post action=/login><input name=username>
<input name=password type=password><button>Sign in</button></form>"""
# A modal dialog that is fetched, whose write is tried again and again.
NOTE_APP = """<button onclick="edit()">Write</button><dialog style="margin: 60px"></dialog><script>
const send = (body) => fetch('/api/notes', {method: 'POST', body,
    headers: {'content-type': 'application/json'}}).catch(() => setTimeout(send, 900, body));
async function edit() {
    const dialog = document.querySelector('dialog');
    dialog.innerHTML = await (await fetch('/editor')).text();
    dialog.showModal();
    dialog.querySelector('button').onclick = () => send(JSON.stringify(
        {title: dialog.querySelector('input').value}));
}</script>"""

# From the window's lower right corner.
SAVE, PICK_VALUES, PAUSE, LAST_NAME, OFFER = (-65, -42), (-150, -42), (-325, -42), (-310, -80), \
    (-190, -78)


def listing(rows, request, link):
    page = int(request.query.get("page", 1))
    items = "".join(f"<li><span class=title>{row['title']}</span>"
                    f"<span class=count>{row['count']}</span></li>"
                    for row in rows[(page - 1) * PAGE_SIZE:page * PAGE_SIZE])
    more = f"<a rel=next href='{link}page={page + 1}'>Next</a>" * (page * PAGE_SIZE < len(rows))
    return f"<ul>{items}</ul>{more}"


def found(word):
    return [row for row in SIGHTINGS if word.lower() in row["title"].lower()]


def cells(rows):
    return [list(row.values()) for row in rows]


@pytest.fixture
def birds(site):
    site.route("/", FRAME % (SEARCH_FORM + "<a href=/all>All</a> <a href=/new>New note</a>"))
    site.route("/all", lambda request: FRAME % listing(SIGHTINGS, request, "/all?"))
    site.route("/find", lambda request: FRAME % (SEARCH_FORM + listing(
        found(request.query["word"]), request, f"/find?word={request.query['word']}&")))
    site.route("/new", FRAME % NOTE_FORM)
    site.route("POST /notes", redirect("/"))
    return site


class Window:
    """A running `record`. Its -v lines say what the panel is showing."""

    def __init__(self, sitecall, *words):
        self.sitecall = sitecall
        self.log = sitecall.folder / "record.log"
        with self.log.open("wb") as log:
            self.process = sitecall.start("record", *words, "-v", stderr=log)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.sitecall.env, check=True)

    def shows(self, state):
        def is_showing():
            assert self.process.poll() is None, self.process.stdout.read()
            return state in self.log.read_text().rpartition("window: ")[2]

        until(is_showing, f"the panel shows {state}")

    def places(self):
        title = subprocess.run(["xdotool", "search", "--name", "Sightings", "getwindowname"],
                               env=self.sitecall.env, capture_output=True, text=True).stdout
        return json.loads(title[title.find("{"):title.rfind("}") + 1] or "{}")

    def point_at(self, name, offset=(0, 0)):
        """Moves the pointer until the page has seen it there. A new page drops its first input."""
        def is_there():
            places = self.places()
            goal = [sum(pair) for pair in zip(places.get(name, (600, 200)), offset)]
            if name in places and places.get("pointer") == goal:
                return True
            x, y = goal if name in places else (600, 200)
            self.do("mousemove", x + 1, y, "mousemove", x, y)

        until(is_there, f"the pointer is on {name}")

    def click(self, name, offset=(0, 0)):
        self.point_at(name, offset)
        self.do("click", 1)

    def press(self, button):
        self.click("corner", button)

    def save(self):
        self.press(SAVE)
        run = self.sitecall.finish(self.process)
        assert run.code == 0, run
        return run.json


@pytest.fixture
def record(sitecall, birds, other_host):
    needs("chromium", "xdotool")
    with screen(sitecall.env) as display:
        sitecall.env.pop("SITECALL_BROWSER", None)
        sitecall.env.update(DISPLAY=display, http_proxy=other_host.url, https_proxy=other_host.url,
                            no_proxy="127.0.0.1")
        yield lambda path, *words: Window(sitecall, birds.url + path, *words)


@pytest.mark.slow
def test_a_search_with_picked_and_named_values(sitecall, record):
    window = record("/", "birds/find")
    window.click("word")
    window.do("type", "heron\n")
    window.shows("steps 2, picks 0, rows 5")
    window.press(PICK_VALUES)
    window.shows("picking")
    window.click("Heron at the weir")
    window.click("12 birds")
    window.shows("picks 2")
    window.press(LAST_NAME)
    window.do("key", "ctrl+a", "type", "flock")
    window.save()

    rows = sitecall.ok("call", "birds/find", "q=plover", "--all", "--max-tier", 1)["data"]
    assert rows == [{"title": row["title"], "flock": row["count"]} for row in found("plover")]


@pytest.mark.slow
def test_a_paged_list_behind_a_sign_in(sitecall, birds, record):
    accounts = Accounts(birds)
    birds.route("GET /login", FRAME % SIGN_IN_FORM)
    birds.route("/", FRAME % "<a href=/all>All</a>")
    birds.route("/all", lambda request: FRAME % listing(SIGHTINGS, request, "/all?")
                if accounts.is_signed_in(request) else redirect("/login"))
    window = record("/login", "birds/all")
    window.click("username")
    window.do("type", f"{USER}\t{PASSWORD}\n")
    window.click("All")
    window.point_at("Next")
    window.shows("rows 5")
    window.click("Next")
    window.point_at("Egret at the marsh")
    report = window.save()

    assert sitecall.operation("birds", "all")["trigger"] == {"url": birds.url + "/all"}
    assert cells(sitecall.ok("call", "birds/all", "--all")["data"]) == cells(SIGHTINGS)
    assert len(birds.received("/login", "POST")) == 1
    assert PASSWORD not in json.dumps(report) + window.log.read_text()
    assert PASSWORD.encode() not in sitecall.stored_bytes()


@pytest.mark.slow
def test_a_write_never_arrives(sitecall, birds, record):
    window = record("/", "birds/note", "--write")
    window.click("New note")
    window.shows("held")
    assert birds.received("/new") == []
    window.press(OFFER)
    window.click("title")
    window.do("type", "Gate open\tAt dawn")
    window.click("Add note")
    window.shows("steps 3, picks 0, rows 0, held")
    window.save()
    assert birds.received("/notes") == []

    sitecall("call", "birds/note", "title=Hide", "body=Roof leaks", "--allow-writes")
    assert [each.form for each in birds.received("/notes")] == [
        {"title": "Hide", "body": "Roof leaks"}]


@pytest.mark.slow
def test_a_dialogs_write_is_not_retried_during_a_pause(sitecall, birds, record):
    birds.route("/app", FRAME % NOTE_APP)
    birds.route("/editor", "<input name=title aria-label=Title><button>Add</button>")
    birds.route("/api/notes", {"id": 1})
    window = record("/app", "birds/note", "--write")
    window.click("Write")
    window.shows("held")
    window.press(OFFER)
    window.click("title")
    window.do("type", "Gate open")
    window.click("Add")
    window.shows("steps 3, picks 0, rows 0, held")
    window.press(PAUSE)
    window.shows("paused")
    birds.wait_for("/app", 2)
    window.point_at("Write")
    window.do("key", "ctrl+w")
    sitecall.finish(window.process)

    assert birds.received("/api/notes") == []


@pytest.mark.slow
def test_an_action_is_held_without_write_and_a_closed_window_saves_nothing(sitecall, birds, record):
    birds.route("/new", html(FRAME % NOTE_FORM, headers={"Set-Cookie": "visit=7c1d90ab34ef"}))
    window = record("/new")
    window.click("title")
    window.do("type", "Gate open\n")
    window.shows("held")
    window.do("key", "ctrl+w")

    assert "closed, so nothing was saved" in sitecall.finish(window.process).json["reason"]
    assert birds.received("/notes") == list(sitecall.home.glob("sites/*")) == []
    assert sitecall.sql("SELECT count(*) FROM sqlite_schema WHERE name = 'cookies'") == [(0,)]


def test_with_no_screen_it_names_the_other_ways(sitecall, birds):
    needs("chromium")
    unset = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "SITECALL_BROWSER"])

    failure = sitecall.fails("record", birds.url, env=unset)

    assert "nothing was recorded: there is no screen" in failure["reason"]
    assert "--search" in failure["next"]
    assert birds.requests == []


@pytest.mark.slow
def test_steps_from_a_file_of_chromes_recorder(sitecall, birds):
    box = [["aria/Search"], ["input"], ["xpath//html/body/form/input"]]
    (sitecall.folder / "find.json").write_text("\ufeff" + json.dumps({"title": "Find", "steps": [
        {"type": "setViewport", "width": 900, "height": 700},
        {"type": "navigate", "url": birds.url},
        {"type": "click", "target": "main", "selectors": box, "offsetX": 9, "offsetY": 9},
        {"type": "change", "target": "main", "selectors": box, "value": "heron"},
        {"type": "keyDown", "target": "main", "key": "Enter"},
        {"type": "keyUp", "target": "main", "key": "Enter"}]}))

    sitecall.ok("learn", birds.url, "birds/find", "--steps", "find.json", "q=heron", "q=egret")

    assert cells(sitecall.ok("call", "birds/find", "q=weir")["data"]) == cells(found("weir"))
