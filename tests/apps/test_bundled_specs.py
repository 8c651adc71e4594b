"""The bundled specs for software, on installations other than those they were learned on."""

import json
import urllib

import pytest

import fixture
from harness import NO_BROWSER, ROOT

from .application import USER
from .learner import Learner

NOTES = {"owner": "alice", "repo": "field-notes"}
SURVEYS = {"database": "field", "table": "surveys"}

# For each operation: its arguments, how many rows all its pages hold, and text that is in them.
CALLS = {
    "mediawiki": {
        "about": ({}, None, "MediaWiki 1."),
        "search": ({"query": "counted"}, 60, "Badger survey 03"),
        "suggest": ({"prefix": "Red kite"}, 6, "Red kite survey 10"),
        "text": ({"title": "Café & C++"}, 1, "A page with an awkward title."),
        "source": ({"title": "Badger survey 33"}, None, "[[Category:Badger]]"),
        "history": ({"title": "Badger survey 33"}, 1, '"size"'),
        "pages": ({}, 62, "Red kite survey 60"),
        "recentChanges": ({}, None, "Main Page"),
    },
    "gitea": {
        "about": ({}, None, '"1.'),
        "searchRepositories": ({"query": "badger"}, 1, "badger-setts"),
        "repository": (NOTES, None, "field-notes.git"),
        "issues": (NOTES, 60, "Heron survey 01"),
        "issue": ({**NOTES, "number": 33}, None, "Counted 231."),
        "comments": ({**NOTES, "number": 11}, 1, "Recounted 11."),
        "searchIssues": ({"query": "badger"}, 12, "Badger survey 57"),
        "user": ({"name": "alice"}, None, '"alice"'),
        "repositories": ({"owner": "alice"}, 4, "badger-setts"),
    },
    "datasette": {
        "databases": ({}, 1, '"field"'),
        "tables": ({"database": "field"}, None, '"species"'),
        "rows": (SURVEYS, 60, "Red kite survey 60"),
        "search": ({**SURVEYS, "query": "heron"}, 24, "Heron survey 01"),
        "row": ({**SURVEYS, "key": "33"}, None, "Badger survey 33"),
        "sql": ({"database": "field", "sql": "select count(*) + 1 as n from surveys"}, None, "61"),
    },
    "prometheus": {
        "about": ({}, None, '"2.'),
        "query": ({"expression": 'animals{species="red kite"}'}, 1, '"6"'),
        "history": ({"expression": "vector(7)", "range": "5m"}, 1, '"7"'),
        "metrics": ({}, None, "survey_clock"),
        "labels": ({}, None, "species"),
        "labelValues": ({"label": "species"}, 4, "red kite"),
    },
    "verdaccio": {
        "packages": ({}, 7, "otter-cam"),
        "search": ({"query": "badger"}, 1, "badger-setts"),
        "package": ({"name": "@field/red-kite"}, None, "1.7.0"),
    },
    "mailpit": {
        "about": ({}, None, '"messages": 60'),
        "messages": ({}, 60, "Heron survey 01"),
        "search": ({"query": "red kite"}, 6, "Red kite survey 60"),
    },
    "transmission": {
        "about": ({}, None, '"folder"'),
        "torrents": ({}, 20, "Badger survey 03"),
    },
}


def test_every_bundled_spec_is_tried():
    assert {path.stem for path in (ROOT / "specs/software").glob("*.json")} == set(CALLS)


@pytest.mark.parametrize("name", CALLS)
def test_the_spec_verifies_and_gives_the_seeded_data(name, sitecall, request):
    url = request.getfixturevalue(name)
    pulled = sitecall.ok("pull", name, "--base", url, "--as", "mine")
    assert bool(pulled.get("warnings")) == (name == "mailpit")
    if name == "mailpit":
        Learner(sitecall, "mine", url).sign_in("/", "--basic", USER)

    sitecall.ok("verify", "mine", "--strict", *NO_BROWSER)
    listing = sitecall.ok("ops", "mine")
    assert listing["notes"]
    for op in listing["operations"]:
        arguments, count, text = CALLS[name][op["name"]]
        result = sitecall.ok("call", "mine", op["name"], "--json", arguments, *NO_BROWSER,
                             *(["--all"] if "paging" in op else []))
        assert text in json.dumps(result["data"]), op["name"]
        assert count in (None, len(result["data"])), (op["name"], len(result["data"]))
        assert not result.get("healed")


def test_a_wiki_is_found_under_its_own_path(sitecall, mediawiki, site):
    @site.route("/w/{rest*}")
    def forward(request):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(mediawiki + request.target.removeprefix("/w")) as answer:
            return fixture.Response(answer.read(), content_type=answer.headers["content-type"])

    for given in (site.url, site.url + "/wiki/Main_Page"):
        assert sitecall.ok("pull", "mediawiki", "--base", given)["baseUrl"] == site.url + "/w"
    assert len(sitecall.ok("call", "mediawiki", "search", "query=badger")["data"]) == 12
