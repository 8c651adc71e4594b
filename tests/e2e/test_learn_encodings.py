"""Arguments reach a site as the text that was given, however its page encodes them."""

from urllib.parse import unquote

import pytest

from harness import NO_BROWSER
from harness.har import har

NAMES = ["heron", "otter", "C++ & 100%25"]


def learn_search(sitecall, site):
    imported = sitecall("import", "-",
                        stdin=har(site.url + "/api?q=heron", {"sec-fetch-dest": "empty"}))
    return sitecall("add", "shop", "find", "--from", imported.json["capture"],
                    "--example", "q=heron", "--extract", "rows", *NO_BROWSER)


@pytest.mark.parametrize("decodes_twice", [True, False])
def test_plain_examples_learn_how_often_the_site_decodes(sitecall, site, decodes_twice):
    @site.route("/api")
    def search(request):
        term = unquote(request.query["q"]) if decodes_twice else request.query["q"]
        return {"rows": [{"name": name} for name in NAMES if name == term]}

    learned = learn_search(sitecall, site)
    called = sitecall("call", "shop", "find", f"q={NAMES[2]}")

    assert ("encoded twice" in learned.stdout) == decodes_twice
    assert called.json["data"] == [{"name": NAMES[2]}]


def test_a_site_that_drops_escapes_is_not_taken_to_decode_them(sitecall, site):
    @site.route("/api")
    def search(request):
        term = request.query["q"]
        return {"rows": [{"name": "heron"}] if term == "heron" or "%" in term else []}

    assert "encoded twice" not in learn_search(sitecall, site).stdout
    sitecall("call", "shop", "find", "q=red kite")
    assert "red kite" in [request.query["q"] for request in site.requests]
