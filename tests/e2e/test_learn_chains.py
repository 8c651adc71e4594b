"""Values that earlier answers supply are learned in the browser, and fetched anew by each call."""

import email
import gzip
import json
import secrets
import time
from collections import defaultdict
from urllib.parse import parse_qsl

import pytest

import fixture
from harness import NO_BROWSER
from harness.steps import click, fill

IDS = {"heron": 7, "otter": 12, "badger": 31}
OPEN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "authorization"}
PRODUCT_PAGE = """<h1>Product</h1><ul></ul><script>
const json = (url, options) => fetch(url, options).then(answer => answer.json());
(async () => {
  const {product} = await json("/resolve?slug=" + location.pathname.split("/").pop());
  const {token} = await json("API/tokens/" + product.id);
  const {reviews} = await json("API/reviews", {headers: {Authorization: "Bearer " + token}});
  document.querySelector("ul").innerHTML = reviews.map(row => `<li>${row.text}`).join("");
})();
</script>"""


@pytest.fixture
def api(site, other_host):
    """The second host. Each token opens one product's reviews, once."""
    tokens = {}
    site.route("/p/{slug}", PRODUCT_PAGE.replace("API", other_host.url))
    other_host.route("OPTIONS /{any*}", fixture.text("", 204, OPEN))

    @site.route("/resolve")
    def resolve(request):
        found = IDS.get(request.query["slug"])
        return {"product": {"id": found}} if found else fixture.json({"error": "not found"}, 404)

    @other_host.route("GET /tokens/{id}")
    def token(request):
        made = secrets.token_hex(16)
        tokens[made] = request.params["id"]
        return fixture.json({"token": made}, headers=OPEN)

    @other_host.route("GET /reviews")
    def reviews(request):
        product = tokens.pop(request.headers.get("authorization", "").split(" ")[-1], None)
        if not product:
            return fixture.json({"error": "bad token"}, 401, OPEN)
        return fixture.json({"reviews": [{"text": f"Review {number} of {product}"}
                                         for number in (1, 2, 3)]}, headers=OPEN)

    return other_host


def test_a_chain_of_lookups_across_two_hosts_is_learned(sitecall, site, api):
    added = sitecall.ok("add", "shop", "reviews", "--trigger", site.url + "/p/{slug}",
                        "--example", "slug=heron", "--example2", "slug=otter",
                        "--extract", "reviews")
    used = [request.headers["authorization"][7:] for request in api.received("/reviews", "GET")]

    assert added["minTier"] == 1
    assert not any(token in sitecall.spec_path("shop").read_text() for token in used)
    sitecall.ok("call", "shop", "reviews", "slug=badger", *NO_BROWSER)  # Takes the second look.
    for _ in range(2):
        site.requests.clear()
        api.requests.clear()
        answer = sitecall.ok("call", "shop", "reviews", "slug=badger", *NO_BROWSER)

        assert answer["data"] == [{"text": f"Review {number} of 31"} for number in (1, 2, 3)]
        assert [request.target for request in site.requests + api.requests] == [
            "/resolve?slug=badger", "/tokens/31", "/reviews"]

    api.requests.clear()
    assert sitecall.fails("call", "shop", "reviews", "slug=walrus")["class"] == "input"
    assert api.requests == []


def test_a_guess_is_stated_and_a_flag_overrules_it(sitecall, site):
    site.route("/", """<script>fetch("/api" + location.search + "&at=" + Date.now())</script>""")
    site.route("/api", lambda request: {"rows": [{"name": request.query["q"]}]})
    added = sitecall.ok("add", "birds", "find", "--trigger", site.url + "/?q={q}",
                        "--example", "q=heron", "--example2", "q=otter", "--extract", "rows")
    captured = site.received("/api")[0].query["at"]

    called_at = int(time.time() * 1000)
    sitecall.ok("call", "birds", "find", "q=badger")
    assert int(site.requests[-1].query["at"]) >= called_at
    assert "--slot query:at=constant" in added["guesses"][0]

    sitecall.ok("add", "birds", "find", "--from", added["captures"][0], "--extract", "rows",
                "--slot", "query:at=constant")
    sitecall.ok("call", "birds", "find", "q=badger")
    assert site.requests[-1].query == {"q": "badger", "at": captured}


def test_a_compressed_body_and_a_token_in_a_script_are_learned(sitecall, site):
    issued = []

    @site.route("/")
    def page(request):
        issued.append(secrets.token_urlsafe(18) + "/+")
        return """<script>const config = {"apiToken": %s};
            const body = JSON.stringify({method: "find", params: {text: location.hash.slice(1)}});
            new Response(new Blob([body]).stream().pipeThrough(new CompressionStream("gzip")))
              .arrayBuffer().then(body => fetch("/rpc", {method: "POST", body,
                  headers: {"Content-Encoding": "gzip", "X-Auth": config.apiToken}}));
            </script>""" % json.dumps(issued[-1]).replace("/", "\\/")

    @site.route("POST /rpc")
    def find(request):
        body = gzip.decompress(request.body) if "content-encoding" in request.headers \
            else request.body
        if request.headers["x-auth"] != issued[-1]:
            return fixture.json({"error": "stale token"}, 403)
        return {"result": [{"name": json.loads(body)["params"]["text"]}]}

    sitecall.ok("add", "birds", "find", "--trigger", site.url + "/#{q}", "--example", "q=heron",
                "--example2", "q=otter", "--extract", "result")

    answer = sitecall.ok("call", "birds", "find", 'q=a "b"', *NO_BROWSER)
    assert answer["data"] == [{"name": 'a "b"'}]


EDIT_FORM = """<form method=post enctype="{encoding}" id=note_{id}><input name=title value=Old>
<input type=checkbox name=tag value=a {a}><input type=checkbox name=tag value=b {b}>
<input type=hidden name=pin value=0><input type=checkbox name=pin value=1 {pin}>
<textarea name=text>{text}</textarea><select name=state><option>open<option {shut}>shut</select>
<input type=radio name=size value=s><input type=radio name=size value=l {large}>
<button>Save</button></form>"""
NOTES = {"1": {"a": "checked"}, "2": {"a": "checked"},
         "3": {"b": "checked", "pin": "checked", "text": "Keep\nme &amp; mine", "shut": "selected",
               "large": "checked"}}


def sent_fields(request):
    if request.headers.get_content_maintype() != "multipart":
        return parse_qsl(request.body.decode(), keep_blank_values=True)
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    return [(part.get_param("name", header="content-disposition"), part.get_payload())
            for part in email.message_from_bytes(head + request.body).get_payload()]


@pytest.mark.parametrize("encoding", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_an_edit_keeps_the_fields_that_the_examples_had_empty(sitecall, site, encoding):
    site.route("POST /notes/{id}", "Saved")
    site.route("GET /notes/{id}", lambda request: EDIT_FORM.format_map(
        defaultdict(str, NOTES[request.params["id"]], encoding=encoding, **request.params)))
    steps = [fill("[name=title]", "{title}"), click("button")]
    sitecall.ok("add", "notes", "rename", "--write", "--trigger", site.url + "/notes/{id}",
                "--example", "id=1", "--example", "title=Heron", "--example2", "id=2",
                "--example2", "title=Otter", "--steps", steps)

    sitecall.ok("call", "notes", "rename", "id=3", "title=Badger", "--allow-writes")

    [request] = site.received(method="POST")
    assert sorted(sent_fields(request)) == [
        ("pin", "0"), ("pin", "1"), ("size", "l"), ("state", "shut"), ("tag", "b"),
        ("text", "Keep\r\nme & mine"), ("title", "Badger")]


def test_an_edit_sends_a_hidden_field_as_each_record_has_it(sitecall, site):
    form = """<form method=post><input type=hidden name=date value="%s">
    <input type=hidden name=page_id value="%s"><input name=text><button>Save</button></form>"""
    pages = {"heron": form % (11, 71), "otter": form % (12, 72), "new": form % ("", 73),
             "unsaved": form % (14, "")}
    site.route("POST /wiki/{name}", "Saved")
    site.route("GET /wiki/{name}", lambda request: pages.get(request.params["name"], "<p>Locked"))
    sitecall.ok("add", "wiki", "edit", "--write", "--trigger", site.url + "/wiki/{name}",
                "--example", "name=heron", "--example", "text=Grey",
                "--example2", "name=otter", "--example2", "text=Brown",
                "--steps", [fill("[name=text]", "{text}"), click("button")])
    edit = ["call", "wiki", "edit", "text=Red", "--allow-writes", *NO_BROWSER]

    refusals = [sitecall.fails(*edit, f"name={name}") for name in ("locked", "unsaved")]
    sitecall.ok(*edit, "name=new")
    pages["heron"] = "<p>Locked"
    changed = sitecall.fails(*edit, "name=locked")

    assert [(result["class"], result["write"]) for result in (*refusals, changed)] == [
        ("input", "not_sent"), ("input", "not_sent"), ("drift", "not_sent")]
    [request] = site.received(method="POST")
    assert sent_fields(request) == [("date", ""), ("page_id", "73"), ("text", "Red")]


@pytest.mark.parametrize("name", ["title", "heading"])
def test_an_edit_keeps_a_field_that_its_form_has_gained(sitecall, site, name):
    def deploy(name, more):
        site.route("GET /notes/{id}/edit", lambda request: f"""<form method=post>
            <input id=t name={name}><input name=place value="{places[request.params['id']]}">
            {more}<button>Save</button></form>""")

    places = {"1": "Fen", "2": "Wood", "3": ""}
    site.route("POST /notes/{id}/edit", "Saved")
    deploy("title", "")
    sitecall.ok("add", "notes", "rename", "--write", "--trigger", site.url + "/notes/{id}/edit",
                "--example", "id=1", "--example", "title=Heron", "--example2", "id=2",
                "--example2", "title=Otter", "--steps", [fill("#t", "{title}"), click("button")])
    deploy(name, "<textarea name=remark>Keep me</textarea>")

    result = sitecall.ok("call", "notes", "rename", "id=3", "title=Badger", "--allow-writes")

    [request] = site.received(method="POST")
    assert sent_fields(request) == [(name, "Badger"), ("place", ""), ("remark", "Keep me")]
    assert result.get("healed", False) == (name != "title")


def test_a_form_may_be_repeated_on_its_page_if_the_copies_agree(sitecall, site):
    form = """<form method=post><input type=hidden name=board value=%s>%s
    <textarea name=text></textarea><button>Post</button></form>"""
    reply = "<input type=hidden name=parent value=5>"
    others = {"busy": form % ("birds", reply), "mixed": form % ("fish", "")}
    site.route("POST /posts/{name}", "Saved")
    site.route("GET /posts/{name}",
               lambda request: others.get(request.params["name"], "") + form % ("birds", ""))
    sitecall.ok("add", "blog", "comment", "--write", "--trigger", site.url + "/posts/{name}",
                "--example", "name=heron", "--example", "text=Grey",
                "--steps", [fill("[name=text]", "{text}"), click("button")])
    comment = ["call", "blog", "comment", "text=Red", "--allow-writes", *NO_BROWSER]

    sitecall.ok(*comment, "name=busy")

    assert sitecall.fails(*comment, "name=mixed")["write"] == "not_sent"
    [request] = site.received(method="POST")
    assert sent_fields(request) == [("board", "birds"), ("text", "Red")]
