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

    def test_a_row_may_lack_a_field_unless_it_has_it_in_new_markup(self, call, site):
        def serve(price):
            site.route("/", price.join(results("glocke").rsplit('"preis">12,50 €', 1)))

        serve('"aus">Ausverkauft')
        result = call("wort=glocke")
        assert len(result["data"]) == 5 and "reason" not in result and len(site.requests) == 1

        serve('"angebot">9,90 €')
        result = call("wort=glocke")
        assert result["class"] == "drift" and len(result["unverified"]) == 5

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


def test_a_site_that_hangs_up_on_nonsense_still_answers(sitecall, site):
    site.route("/", lambda request: results(request.query["wort"]))
    learn(sitecall, site.url + "/?wort={wort}", "wort=lampe", "wort=vase", "--html", CARDS)
    site.route("/", lambda request: results("glocke") if request.query["wort"] == "klingel" else
               results(request.query["wort"]) if request.query["wort"] in WORDS else None)
    site.requests.clear()

    assert len(sitecall.ok("call", "shop", "list", "wort=klingel", *NO_BROWSER)["data"]) == 5
    assert {request.query["wort"] for request in site.requests} - {"klingel", *WORDS}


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


def serve_goods(site, change=lambda answer: None):
    def goods(request):
        answer = {"data": {"me": None, "rows": [
            {"name": f"{request.query['q']} {n}", "preis": n + 1, "bild": None} for n in range(6)]}}
        change(answer)
        return answer
    site.route("/api", goods)


def learn_goods(sitecall, site):
    learn(sitecall, site.url + "/api?q={q}", "q=lampe", "q=vase", "--extract", "data.rows",
          "--pick", "name,preis")
    site.requests.clear()


@pytest.mark.parametrize("new_key", [None, "kosten"])
def test_some_rows_may_lack_a_key_unless_it_was_renamed(sitecall, site, caller, new_key):
    def change(answer):
        for row in answer["data"]["rows"][4:]:
            price = row.pop("preis")
            row.update({new_key: price} if new_key else {})

    serve_goods(site)
    learn_goods(sitecall, site)
    call = caller()
    serve_goods(site, change)
    result = call("q=glocke")

    if new_key:
        assert result["class"] == "drift" and result["unverified"]
    else:
        assert result["ok"] and "reason" not in result and len(site.requests) == 1


@pytest.mark.parametrize("path, times, was_learned, is_ok, requests", [
    (["me"], 9, False, True, 1), (["rows", 2, "bild"], 9, False, True, 1),
    (["rows", 2, "preis"], 1, False, True, 2), (["rows", 2, "preis"], 9, True, True, 1),
    (["rows", 2, "preis"], 9, False, False, 2), (None, 9, False, False, 2)])
def test_a_graphql_error_counts_if_it_is_about_the_rows(sitecall, site, path, times, was_learned,
                                                        is_ok, requests):
    def change(answer):
        if len(site.requests) <= times:
            answer["errors"] = [{"message": "Zeit abgelaufen", "path": path}]
            if not path or "preis" in path:
                answer["data"]["rows"][2]["preis"] = None

    serve_goods(site, change if was_learned else lambda answer: None)
    learn_goods(sitecall, site)
    serve_goods(site, change)
    result = sitecall("call", "shop", "list", "q=glocke", *NO_BROWSER).json

    assert (result["ok"], "reason" in result, "unverified" in result) == (is_ok, *[not is_ok] * 2)
    assert len(site.requests) == requests


def test_an_example_that_has_run_dry_is_plainly_empty(sitecall, site):
    site.route("/", lambda request: results(request.query["wort"]))
    learn(sitecall, site.url + "/?wort={wort}", "wort=lampe", "wort=vase", "--html", CARDS)
    site.route("/", lambda request: results("-").replace('"-"', f'"{request.query["wort"]}"'))
    site.requests.clear()
    result = sitecall.ok("call", "shop", "list", "wort=lampe", *NO_BROWSER)

    assert result["data"] == [] and "reason" not in result
    assert site.requests[0].query["wort"] == "lampe"


def test_a_query_that_ran_and_found_nothing_is_empty(sitecall, site):
    @site.route("/")
    def console(request):
        query = request.query["sql"]
        ran = '<span class="zeit">(0,1 s)</span> <a class="plan" href="#p">Plan</a>'
        cards = "".join(card(f"Ding {ord(query[-1])}{n}") for n in range(4))
        body = {"id<a": f"<ul>{cards}</ul>{ran}", "id<b": f"<ul>{cards}</ul>{ran}",
                "id<0": f'<p class="info">Keine Zeilen</p>{ran}',
                "id<x": '<p class="aus">Datenbank gesperrt</p>'}.get(
                    query, '<p class="fehler">Syntaxfehler</p>')
        return f'<h1>SQL</h1><input value="{query}"><main>{body}</main>'

    learn(sitecall, site.url + "/?sql={sql}", "sql=id<a", "sql=id<b", "--html", CARDS)
    site.requests.clear()

    assert sitecall.ok("call", "shop", "list", "sql=id<0", *NO_BROWSER)["data"] == []
    assert "id<a" in [request.query["sql"] for request in site.requests]
    assert sitecall.fails("call", "shop", "list", "sql=id<x", *NO_BROWSER)["class"] == "drift"


@pytest.mark.parametrize("rest", [{}, {"rows": None}])
def test_a_lone_list_with_the_same_fields_is_not_taken_for_the_rows(sitecall, site, rest):
    def goods(word, count):
        return [{"name": f"{word} Nummer {n}", "preis": n + 1} for n in range(count)]

    site.route("/api", {"rows": goods("Lampe", 6)})
    sitecall.ok("add", "shop", "list", "--trigger", site.url + "/api", "--extract", "rows",
                "--pick", "name,preis", *NO_BROWSER)
    site.route("/api", {**rest, "tipps": goods("Geschenkkorb", 6 if rest else 4)})
    result = sitecall.fails("call", "shop", "list", *NO_BROWSER)

    assert result["class"] == "drift" and "--extract tipps" in result["next"]
    assert {request.path for request in site.requests} == {"/api"}
