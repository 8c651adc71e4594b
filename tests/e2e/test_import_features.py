"""What api-anything's own specs use, in a made-up spec that must import and work."""

import json
from urllib.parse import quote

import pytest

from harness import NO_BROWSER


def read(name, url, slots, params, **keys):
    request = {"method": "POST" if "body" in keys else "GET", "url": url,
               "headers": keys.pop("headers", {})}
    if "body" in keys:
        request["body"] = keys.pop("body")
    return {"name": name, "request": request, "slots": slots, "volatile": [], "readOnly": True,
            "params": [{"type": "string", "required": True, **param} for param in params],
            "trigger": {"url": url}, "match": {}, "minTier": 1, "learnedLoggedIn": False, **keys}


def at(param, *steps, **keys):
    return {"param": param, "at": list(steps), **keys}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def nested(origin, day):
    return "f.req=" + quote(compact([None, compact([None, [[[origin, 0]], day], [day]])])) + "&"


def operations(base):
    return [
        read("people", base + "/find?query=(words:%7Bwords%7D,kinds:List(PEOPLE))&start=0",
             [at("words", "query:query", template="(words:{words},kinds:List(PEOPLE))"),
              {"ref": "cookie:SID", "at": ["header:csrf-token"], "transform": "strip-quotes"}],
             [{"name": "words", "pattern": "^[^(),:]+$"}], headers={"csrf-token": ""}),
        read("user", base + "/graphql/AAAAbbbbCCCCddddEEEEff/User?variables="
             + quote('{"name":"{name}","x":false}'),
             [at("name", "query:variables", "json:/name")], [{"name": "name"}],
             headers={"authorization": "Bearer everyones%3Dtoken"}, public=["authorization"],
             volatile=[{"at": ["path:1"], "shape": {"charset": "base64url", "length": 22},
                        "anchor": "User"}],
             trigger={"url": base + "/{name}", "softFrom": base + "/start"}),
        read("trips", base + "/trips?q=From%20AAA%20to%20BBB%20one%20way&hl=en",
             [at("origin", "query:q", template="From {origin} to {goal} one way")],
             [{"name": "origin", "pattern": r"^(?!(?:XXX|YYY)$)\D{2,60}$"}, {"name": "goal"}],
             response={"format": "embedded", "extract": "[1][0]",
                       "pick": ["by=[0][1]", "via=[1][*][1]"],
                       "embedded": {"regex": r"key: 'd:1', hash: '\d+', data:(\[)"}}),
        read("calendar", base + "/calendar?rt=c",
             [at("origin", "form:f.req", "json:/1", "json:/1/0/0/0"),
              at("day", "form:f.req", "json:/1", "json:/1/1"),
              at("day", "form:f.req", "json:/1", "json:/2/0"),
              at("origin", "header:referer", template=base + "/t?q=From%20{origin}%20on%20{day}"),
              {"ref": "session:x-proof", "at": ["header:x-proof"]}],
             [{"name": "origin"}, {"name": "day"}], body=nested("AAA", "2020-01-01"),
             headers={"content-type": "application/x-www-form-urlencoded;charset=UTF-8",
                      "referer": base + "/t", "x-proof": ""},
             trigger={"url": base, "steps": [{"action": "wait", "selector": "#a", "ms": 5000}]},
             response={"xssiPrefix": ")]}'", "extract": "[0][0][2][1]", "pick": ["day=[0]"],
                       "shape": {"[]": "array", "[][]": "array", "[][][]": "string"}}),
        read("menu", base + "/graphql",
             [at("store", "body", "json:/variables/store"),
              at("after", "body", "json:/variables/after"),
              at("limit", "body", "json:/variables/limit"),
              {"ref": "session:menu/log/7/[Metrics] Paint/agent", "at": ["header:user-agent"]}],
             [{"name": "store", "type": "number"}, {"name": "after", "required": False},
              {"name": "limit", "type": "number", "required": False, "default": 3, "max": 30}],
             body=compact({"variables": {"store": None, "after": None, "limit": 30},
                           "query": "query menu {\n a\n}"}),
             headers={"content-type": "application/json", "user-agent": "", "x-env": ""},
             match={"operationName": "menu"}, paging={"param": "after", "next": "data.next"},
             response={"extract": "data.pages[*].parts[*].items", "pick": ["sizes=sizes[*].code"]}),
        read("clip", base + "/@%7Bname%7D/clip/{id}?sp=Eg%253D",
             [at("name", "path:0", template="@{name}"), at("id", "path:2")],
             [{"name": "name"}, {"name": "id"}],
             response={"format": "embedded", "extract": '__ALL__["web.clip"].@graph',
                       "pick": ["id=url~/c/([^/?]+)"],
                       "embedded": {"regex": r'id="state"[^>]*>\s*([[{])'}}),
        read("places", base + "/maps?pb=%211s%7Bq%7D%217i20",
             [at("q", "query:pb", template="!1s{q}!7i20")], [{"name": "q"}],
             response={"format": "html", "html": {
                 "items": "head", "fields": {"title": 'meta[property="og:title"]@content'}}}),
        {"name": "captions", "local": {"command": "touch ran"}, "readOnly": True,
         "response": {"format": "text"}},
    ]


@pytest.fixture
def imported(sitecall, site):
    spec = {"name": "other", "baseUrl": site.url, "operations": operations(site.url)}
    return sitecall.ok("import", "-", stdin=json.dumps(spec))


def test_a_shell_command_is_left_out_and_the_rest_is_kept(sitecall, imported):
    assert (len(imported["operations"]), imported["leftOut"]) == (7, ["captions"])
    assert "touch ran" not in sitecall.spec_path("other").read_text()


def test_each_builds_its_request(sitecall, site, imported):
    def dry(*words):
        request = sitecall.ok("call", "other", *words, "--dry")["request"]
        return request["url"].removeprefix(site.url), request["headers"], request.get("body")

    url, headers, _ = dry("people", "words=ada löw")
    assert url == "/find?query=(words:ada%20l%C3%B6w,kinds:List(PEOPLE))&start=0"
    assert headers["csrf-token"] == "[cookie:SID]"
    url, headers, _ = dry("user", "name=owl")
    assert url.endswith("/User?variables=" + quote('{"name":"owl","x":false}'))
    assert headers["authorization"] == "Bearer everyones%3Dtoken"
    assert dry("trips", "origin=New York", "goal=Paris")[0] == (
        "/trips?q=From%20New%20York%20to%20Paris%20one%20way&hl=en")
    _, headers, body = dry("calendar", "origin=A B", "day=2027-04-01")
    assert body == nested("A B", "2027-04-01")
    assert headers["referer"] == site.url + "/t?q=From%20A%20B%20on%202027-04-01"
    assert json.loads(dry("menu", "store=98")[2])["variables"] == {
        "store": 98, "after": None, "limit": 3}
    assert dry("clip", "name=owl", "id=7679483952507276558")[0] == (
        "/@owl/clip/7679483952507276558?sp=Eg%253D")
    assert dry("places", "q=tea, cake")[0] == "/maps?pb=%211stea%2C%20cake%217i20"
    assert site.requests == []


def test_each_reads_its_answer(sitecall, site, imported):
    def data(*words):
        return sitecall.ok("call", "other", *words, *NO_BROWSER)["data"]

    chunk = compact([["fr", None, compact([0, [["2027-04-01"]]])]])
    site.route("/trips", "<script>f({key: 'd:1', hash: '2', data:"
                         '[0,[[[[0,"Owl Air"],[[0,"CCC"]]]]]], more: {}})</script>')
    site.route("/calendar", f")]}}'\n\n{len(chunk)}\n{chunk}\n9\n[[\"e\",4]]\n")
    site.route("/graphql",
               {"data": {"pages": [{"parts": [{"items": [{"sizes": [{"code": 1}]}]}]}]}})
    site.route("/@owl/clip/7", '<script id="state" type="application/json">'
                               '{"__ALL__":{"web.clip":{"@graph":[{"url":"/c/9?x"}]}}}</script>')
    site.route("/maps", '<head><meta property="og:title" content="Tea"></head><p>Tea')

    assert data("trips", "origin=AAA", "goal=BBB") == [{"by": "Owl Air", "via": ["CCC"]}]
    assert data("calendar", "origin=AAA", "day=2027-04-01") == [{"day": "2027-04-01"}]
    assert data("menu", "store=98") == [{"sizes": [1]}]
    assert data("clip", "name=owl", "id=7") == [{"id": "9"}]
    assert data("places", "q=tea") == [{"title": "Tea"}]
    headers = site.received("/graphql")[0].headers
    assert (headers["user-agent"][:9], headers["x-env"]) == ("sitecall/", "")
