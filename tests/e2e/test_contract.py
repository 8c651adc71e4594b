"""A learned read meets an answer outside its contract: at home, and as a copy without examples."""

import itertools
import json

import pytest

import fixture
from harness import NO_BROWSER

WORDS = ("lampe", "vase", "glocke")
CARDS = {"items": "li.karte", "fields": {"name": "a", "url": "a@href", "preis": ".preis"}}
STAND_INS = ["Korb", "Tasse", "Kerze"]


def learn(sitecall, url, first, second, *recipe):
    sitecall.ok("add", "shop", "list", "--trigger", url, "--example", first, "--example2", second,
                *recipe, *NO_BROWSER)


@pytest.fixture(params=["own", "copy"])
def caller(request, sitecall, new_sitecall, tmp_path):
    """Once the read is learned, gives a function that calls it."""
    def make():
        runner = sitecall
        if request.param == "copy":
            runner, path = new_sitecall(), tmp_path / "shop.json"
            path.write_text(json.dumps(sitecall("export", "shop").json))
            runner.ok("import", str(path))
        return lambda *words: runner("call", "shop", "list", *words, *NO_BROWSER).json
    return make


def card(name, kind="karte", folder="artikel"):
    return (f'<li class="{kind}"><a href="/{folder}/{name}">{name}</a> '
            '<span class="preis">12,50 €</span></li>')


def results(q, before=""):
    cards = "".join(card(f"{q} {n}") for n in range(5))
    body = f"<ul>{before}{cards}</ul>" if q in WORDS else '<p class="leer">Keine Treffer</p>'
    return f'<html><body><input value="{q}"><main><h1>Suche</h1>{body}</main></body></html>'


class TestSearchPage:
    @pytest.fixture
    def call(self, sitecall, site, caller):
        site.route("/", lambda request: results(request.query["wort"]))
        learn(sitecall, site.url + "/?wort={wort}", "wort=lampe", "wort=vase", "--html", CARDS)
        site.requests.clear()
        return caller()

    def test_rows_and_the_known_nothing_cost_no_request(self, call, site):
        assert len(call("wort=glocke")["data"]) == 5 and call("wort=klavier")["data"] == []
        assert len(site.requests) == 2

    def test_another_notice_is_neither_empty_nor_bad_input(self, call, site):
        site.route("/", lambda request: results("x").replace("Keine Treffer", "Gestört")
                   if request.query["wort"] == "glocke" else results(request.query["wort"]))

        assert call("wort=glocke")["class"] == "drift"

    def test_a_new_kind_of_row_is_left_out_or_refused(self, call, site):
        site.route("/", results("glocke", card("Kredit", "karte werbung", "klick")))
        assert [row["name"] for row in call("wort=glocke")["data"]] == [
            f"glocke {n}" for n in range(5)]

        site.route("/", results("glocke", card("Kredit", "karte werbung")))
        result = call("wort=glocke")
        assert "data" not in result and result["unverified"][0]["name"] == "Kredit"

    def test_a_redirect_to_the_only_hit_gives_that_hit(self, call, site):
        site.route("/artikel/teppich", '<h1>Roter Teppich</h1><p class="preis">99,00 €</p>'
                   f'<section><ul>{card("vase 1")}{card("vase 2")}</ul></section>')
        site.route("/", lambda request: fixture.redirect("/artikel/teppich")
                   if request.query["wort"] == "teppich" else results(request.query["wort"]))

        assert call("wort=teppich")["data"] == [
            {"name": "Roter Teppich", "url": site.url + "/artikel/teppich", "preis": "99,00 €"}]

    def test_a_page_without_its_ending_fails(self, call, site):
        site.route("/", results("glocke").split("</ul>")[0])

        assert call("wort=glocke")["class"] == "error"


@pytest.mark.parametrize("are_random", [False, True])
def test_stand_ins_are_no_results_under_any_name(sitecall, site, caller, are_random):
    turns = itertools.count()

    def page(request):
        names = [f"Gabe {next(turns)}"] if are_random else STAND_INS
        q = request.query["suche"]
        return results(q) if q in WORDS else f"<main><ul>{''.join(map(card, names))}</ul></main>"

    site.route("/", page)
    learn(sitecall, site.url + "/?suche={was}", "was=lampe", "was=vase", "--html", CARDS)
    call = caller()

    assert len(call("was=glocke")["data"]) == 5
    assert not call("was=klavier").get("data")


def test_a_record_without_its_list_is_empty(sitecall, site):
    site.route("/{shelf}", lambda request: {
        "a": results("lampe"), "b": results("vase"), "c": results("x")}.get(
            request.params["shelf"], fixture.html("<h1>Unbekannt</h1>", 404)))
    learn(sitecall, site.url + "/{shelf}", "shelf=a", "shelf=b", "--html", CARDS)

    assert sitecall.ok("call", "shop", "list", "shelf=c")["data"] == []
    assert sitecall.fails("call", "shop", "list", "shelf=d")["class"] == "input"


ISSUES = {
    "filter": ("open", "closed", "closed", lambda ids, value: [
        n for n in ids if value in (None, "closed" if n % 2 else "open")][:10]),
    "order": ("up", "down", "up", lambda ids, value: sorted(
        ids, key={"up": lambda n: n, "down": lambda n: -n}.get(value, lambda n: n * 7 % 11))[:10]),
    "size": ("25", "40", "70", lambda ids, value: ids[:int(value or 10)]),
}


@pytest.mark.parametrize("kind", ISSUES)
def test_an_ignored_param_is_drift_on_a_list_that_has_moved_on(sitecall, site, caller, kind):
    first, second, asked, choose = ISSUES[kind]

    def serve(key, newest):
        site.route("/api", lambda request: {"rows": [
            {"id": n, "title": f"Bericht {n}"}
            for n in choose(range(newest, 100, -1), request.query.get(key))]})

    serve("x", 200)
    learn(sitecall, site.url + "/api?x={x}", f"x={first}", f"x={second}", "--extract", "rows")
    call = caller()
    serve("y", 260)

    result = call(f"x={asked}")

    assert result["class"] == "drift" and "whatever x is" in result["reason"]
    assert len(site.requests) < 20


def test_prices_in_cents_are_drift(sitecall, site, caller):
    def serve(unit):
        site.route("/api", lambda request: {"rows": [
            {"name": f"{request.query['q']} {n}", "preis": (1999 + 150 * n) / unit}
            for n in range(6)]})

    serve(100)
    learn(sitecall, site.url + "/api?q={q}", "q=lampe", "q=vase", "--extract", "rows")
    call = caller()
    serve(1)

    assert "another unit" in call("q=glocke")["reason"]


def test_confirmed_rows_widen_the_contract(sitecall, site):
    site.route("/api", lambda request: {"rows": [
        {"name": f"{request.query['q']} {n}", "preis": "auf Anfrage" if "glocke" in request.target
         else n + 1} for n in range(6)]})
    learn(sitecall, site.url + "/api?q={q}", "q=lampe", "q=vase", "--extract", "rows")
    site.requests.clear()

    assert all(sitecall.ok("call", "shop", "list", "q=glocke")["data"] for _ in range(2))
    assert [request.query["q"] for request in site.requests] == ["glocke", "lampe", "glocke"]
    contract = sitecall.spec("shop")["operations"][0]["contract"]
    assert contract["columns"]["preis"]["kinds"] == "number text"
    assert "lampe" not in json.dumps(contract)
