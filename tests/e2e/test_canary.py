"""No command and no file of the home reveals a secret, wherever the site put it."""

import base64
import html
import json
import threading
from contextlib import contextmanager
from urllib.parse import quote, unquote

import pytest

import fixture
from harness import operation
from harness.mcp import McpServer
from harness.processes import command_lines
from harness.serve import Service
from harness.steps import click, fill, press

# Each secret is a core that no escaping changes, between characters that escaping does change.
CORES = {"cookie": "Kq7CanaryCookie4Zx9Lm2", "storage": "Vb3CanaryStorage8Hn5Tw",
         "header": "Jd6CanaryHeader1Ys4Pq", "url": "Wf2CanaryAddress7Gc8Ru",
         "password": "Xe5CanaryPassword3Nk6B"}
SECRETS = {place: f"a+{core}/=" for place, core in CORES.items()}
# Only their look and their origin mark these: one is a path's segment, the other a field called z.
UNNAMED = {"path": "Pt4k9Zq2Xw7Lm3Vb8Nc5Rd", "field": "Fz8y1Hq6Jw3Gm9Tb2Kc7Ds"}
CORES |= UNNAMED

PAGE = """<meta name=csrf-token content="HEADER"><ul id=rows></ul>
<input id=note data-feed=FEED data-z=ZED>
<button onclick="send('/api/notes', {method: 'POST', body: 'note=' + note.value})">
Save</button><script>
const send = (path, options) => fetch(path, {...options, headers: {
  'content-type': 'application/x-www-form-urlencoded',
  authorization: 'Bearer ' + JSON.parse(localStorage.auth).token,
  'x-csrf-token': document.querySelector('meta').content}});
send(`/api/${note.dataset.feed}/find${location.search || '?q=all'}&z=${note.dataset.z}` +
     '&access_token=' + encodeURIComponent(localStorage.ticket))
  .then((answer) => answer.json())
  .then((found) => rows.innerHTML = found.rows.map((row) => `<li>${row.name}</li>`).join(''));
</script>""".replace("HEADER", SECRETS["header"])
PAGE = PAGE.replace("FEED", UNNAMED["path"]).replace("ZED", UNNAMED["field"])
FIND = f"/api/{UNNAMED['path']}/find"
FORM = "<form method=post><input name=password type=password></form>"
WELCOME = f"""<a href=/logout>Leave</a><script>
localStorage.auth = JSON.stringify({{token: '{SECRETS["storage"]}'}});
localStorage.ticket = '{SECRETS["url"]}'</script>"""


def spellings(core):
    """Returns the core as it is, in hex, and in base64 from each of the three offsets."""
    inside_base64 = [base64.b64encode(core[skip:].encode()).decode()[:-4] for skip in range(3)]
    return [core[:14], core[-14:], core.encode().hex(), *inside_base64,
            *(text.replace("+", "-").replace("/", "_") for text in inside_base64)]


def leaked(text):
    """Returns the names of the secrets that the text holds, in any spelling."""
    forms = text + unquote(unquote(text))
    return [place for place, core in CORES.items()
            if any(spelling in forms for spelling in spellings(core))]


def echo(request):
    """Returns the secret that a careless server quotes in an error, in one of several encodings."""
    token = request.headers.get("authorization", "")
    cookie = request.headers.get("cookie", "")
    return {"heron": html.escape(cookie), "otter": quote(token, safe=""),
            "stoat": base64.b64encode(cookie.encode()).decode(),
            "vole": request.headers.get("x-csrf-token", "")}.get(request.query.get("as"),
                                                                 request.target)


def mount(site, other):
    def find(request):
        word = request.query["q"]
        if request.cookies.get("sessionid") != SECRETS["cookie"]:
            return fixture.json({"error": "sign in"}, 401)
        if word.startswith("fail"):
            _, status, manner = word.split("-")
            request.target += f"&as={manner}"
            return fixture.text(f"bad request: {echo(request)}", int(status))
        if word == "away":
            return fixture.redirect(other.url + "/landing", 307)
        if word == "carried":
            return fixture.redirect(other.url + request.target, 302)
        return {"rows": [{"name": f"{word} {number}", "id": number} for number in range(30)]}

    site.route("/", PAGE)
    site.route("/api/find", find)
    site.route(FIND, find)
    site.route("POST /api/notes", lambda request: fixture.text(str(request.headers), 500))
    site.route("GET /login", FORM)
    site.route("POST /login", lambda request: fixture.html(
        WELCOME, headers={"Set-Cookie": f"sessionid={SECRETS['cookie']}; HttpOnly"}))
    site.route("POST /broken", lambda request: fixture.text(request.body, 500))
    site.route("GET /broken", FORM)
    other.route("/{path*}", {"rows": [{"name": "elsewhere", "id": 7}]})


@contextmanager
def watching_arguments(lines):
    """Adds the command lines of all running processes to `lines`, five times a second."""
    done = threading.Event()

    def watch():
        while not done.wait(0.2):
            lines.update(command_lines())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def learning_commands(site):
    trigger = site.url + "/?q={q}"
    examples = ["--example", "q=heron", "--example2", "q=otter"]
    secret = ["--secret", "password=CANARY",
              "--steps", [fill("input", "{password}"), press("Enter")]]
    return [
        (False, ["login", "nests", "--url", site.url + "/broken", *secret]),
        (True, ["login", "nests", "--url", site.url + "/login", *secret]),
        (True, ["add", "nests", "find", "--trigger", trigger, *examples, "--extract", "rows"]),
        (True, ["add", "nests", "note", "--write", "--trigger", site.url + "/",
                "--example", "note=heron", "--example2", "note=otter",
                "--steps", [fill("#note", "{note}"), click("button")]]),
        (False, ["add", "nests", "bad", "--trigger", trigger, "--example", "q=fail-500-heron"]),
        (True, ["learn", trigger, "--op", "again", "--args", {"q": "heron"},
                "--args2", {"q": "otter"}]),
        (True, ["save", "nests/list", "--url", site.url + "/?q=heron", "--query", "heron",
                "--items", "li", "--field", "name="]),
    ]


def other_commands(site, capture, curl_file):
    failures = [f"q=fail-{status}-{manner}" for status, manner in [
        (500, "heron"), (400, "otter"), (422, "stoat"), (503, "vole"), (500, "url"), (401, "url")]]
    find = ["nests", "find"]
    return [
        *(["inspect", capture, *rest] for rest in ([], ["--outline"], ["2"], ["3"], ["4"])),
        ["inspect", site.url + "/?q=heron"], ["read", "--url", site.url + "/?q=heron"],
        ["get", site.url + "/?q=heron"], ["record", site.url], ["import", curl_file],
        ["sync", *find, "q=badger", "--into", "mirror.db"],
        *(["call", *find, argument, "--force"] for argument in [*failures, "q=away", "q=carried"]),
        *(["call", *find, "q=badger", "--force", *rest] for rest in (
            ["--dry"], ["--dry", "--curl"], ["--all"], ["-o", "table"], ["--max-chars", "300"])),
        ["call", "nests", "note", "note=x", "--dry"],
        ["call", "nests", "note", "note=x", "--allow-writes", "--force"],
        ["call", "nests", "chained", "--force"],
        ["fetch", "nests/list", "--query", "badger"], ["fetch", "nests/find", failures[0]],
        ["batch"], ["result", "absent"], ["check", *find, failures[0], "--expect", "result"],
        ["readback", "nests", "note", "find", "q={note}"],
        ["link", *find, "--from", "name", "--to", "find.q"], ["verify", "nests"], ["heal", *find],
        ["heals"], ["revert", *find], ["status", "nests"], ["stats"], ["logs"], ["sites"],
        ["ops", "nests"], ["ops", *find, "--schema"], ["list"], ["search", "nests"],
        ["export", "nests"], ["publish", *find], ["pull", "nests"], ["doctor"],
        ["token", "list"], ["completions", "bash"], ["man"], ["help"],
    ]


def add_lookup_to_other_origin(sitecall, site, other):
    """Adds an operation whose lookup, on another origin, asks for the site's secrets."""
    spec = sitecall.spec("nests")
    references = [slot["ref"] for slot in sitecall.operation("nests", "find")["slots"]
                  if "ref" in slot]
    lookup = {"request": {"method": "GET", "url": other.url + "/lookup", "headers": {}},
              "slots": [{"ref": reference, "at": [f"header:x-taken-{index}"]}
                        for index, reference in enumerate([*references, "cookie:sessionid"])]}
    spec["operations"].append(operation(
        "chained", site.url + "/api/find?q=0", response={"extract": "rows"},
        slots=[{"from": lookup, "path": "rows[0].id", "at": ["query:q"]}]))
    sitecall.write_spec(spec)


def served_texts(sitecall):
    """Returns all that the HTTP server tells its callers and its operator."""
    service = Service(sitecall, "--allow-writes", "-v")
    texts = {}
    for word in ("badger", "fail-500-heron", "fail-400-otter", "fail-500-url", "carried"):
        arguments = {"args": {"q": word}}
        for form in ("json", "jsonl", "csv"):
            texts[f"{form} {word}"] = service.post(f"/v1/call/nests/find?format={form}", arguments)
        texts[f"/mcp {word}"] = service.tool("call_operation",
                                             {"site": "nests", "op": "find", **arguments})
    texts["write"] = service.post("/v1/write/nests/note", {"args": {"note": "y"}})
    for path in ("/", "/v1/sites", "/v1/sites/nests", "/v1/find?q=nests", "/v1/status",
                 "/v1/activity/nests", "/openapi.json", "/metrics"):
        texts[path] = service.get(path)
        assert texts[path].status == 200
    return {"serve's log": service.stop(),
            **{name: f"{answer.headers}{answer.text}" for name, answer in texts.items()}}


def records(sitecall):
    """Returns the text of every file in the home, and the kept results as `result` gives them."""
    texts = {str(path): path.read_text(errors="replace") for path in sitecall.home.rglob("*")
             if path.is_file()}
    assert any("captures" in path for path in texts) and any("state.db" in path for path in texts)
    texts["kept results"] = repr(sitecall.sql("SELECT unseal(id, data) FROM results"))
    return texts


@pytest.mark.slow
@pytest.mark.parametrize("host", ["127.0.0.2", "127.0.0.1"], ids=["host", "port"])
def test_no_command_lets_a_secret_out(sitecall, site, new_site, host):
    other = new_site(host=host)
    mount(site, other)
    sitecall.env["CANARY"] = SECRETS["password"]
    curl_file = sitecall.folder / "request.txt"
    curl_file.write_text(f"curl '{site.url}/api/find?q=heron&access_token={quote(SECRETS['url'])}'"
                         f" -H 'authorization: Bearer {SECRETS['storage']}'"
                         f" -b 'sessionid={SECRETS['cookie']}'")
    batch = json.dumps({"site": "nests", "op": "find", "args": {"q": "fail-500-otter"}})
    outputs, arguments, commands_run = {}, set(), {"mcp", "serve"}

    def run(*words):
        done = sitecall(*words, "-v", stdin=batch)
        outputs[repr(done)] = done.stdout + done.stderr
        commands_run.add(words[0])
        return done

    with watching_arguments(arguments):
        for succeeds, words in learning_commands(site):
            done = run(*words)
            assert (done.code == 0) == succeeds, done
        capture = run("capture", site.url + "/?q=heron", "--outline").json["capture"]
        add_lookup_to_other_origin(sitecall, site, other)
        for words in other_commands(site, capture, curl_file):
            run(*words)
        server = McpServer(sitecall)
        for word in ("badger", "fail-500-heron"):
            outputs[f"mcp {word}"] = json.dumps(
                server.call("call_operation", site="nests", op="find", args={"q": word}))
        server.close()
        outputs.update(served_texts(sitecall))
    outputs.update(records(sitecall))
    run("logout", "nests")
    run("rm", "nests")

    assert leaked(repr([(each.target, str(each.headers), each.body)
                        for each in site.requests])) == list(CORES), "all were in use"
    assert {where: leaked(text) for where, text in outputs.items() if leaked(text)} == {}
    assert [line for line in arguments if leaked(line)] == []
    assert other.received("/landing") and other.received("/lookup")
    assert [each.target for each in other.requests
            if leaked(f"{each.target} {each.headers} {each.body!r}")] == []
    assert leaked(sitecall.stored_bytes().decode(errors="replace")) == []
    assert commands_run == sitecall.command_names()
