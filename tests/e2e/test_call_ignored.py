"""A site goes on answering 200, with rows that do not depend on what was asked."""

import itertools

import pytest

import fixture
from harness import NO_BROWSER, operation

SPECIES = ["otter", "heron", "badger"]
PLACES = ["Alder Marsh", "Birch Weir", "Cold Fen", "Dove Holt", "Elm Reach", "Fox Ditch"]
SURVEYS = [{"id": 100 + n, "title": f"Count {n} at {PLACES[n // 3 % 6]}"} for n in range(36)]


def learn(sitecall, site, param):
    sitecall.ok("add", "shop", "list", "--trigger", f"{site.url}/api?{param}={{{param}}}",
                "--example", f"{param}=otter", "--example2", f"{param}=heron", "--extract", "rows",
                *NO_BROWSER)
    site.requests.clear()


def call(sitecall, *arguments):
    return sitecall("call", "shop", "list", *arguments, *NO_BROWSER).json


class TestFilterThatTheRowsDoNotShow:
    @staticmethod
    def serve(site, param):
        def rows(request):
            species = request.query.get(param)
            return {"rows": [row for n, row in enumerate(SURVEYS)
                             if species in (None, "any", SPECIES[n % 3])][:8]}

        site.route("/api", rows)

    @pytest.fixture(autouse=True)
    def learned(self, sitecall, site):
        self.serve(site, "species")
        learn(sitecall, site, "species")

    def test_costs_one_request_in_a_while_as_long_as_it_works(self, sitecall, site):
        assert all(call(sitecall, f"species={species}")["ok"] for species in SPECIES * 3)
        assert len(site.requests) == 9 + 1

    def test_may_have_a_value_that_takes_everything(self, sitecall):
        assert call(sitecall, "species=any")["data"] == SURVEYS[:8]

    @pytest.mark.parametrize("species", SPECIES)
    def test_is_drift_once_it_is_ignored(self, sitecall, site, species):
        self.serve(site, "kind")

        result = call(sitecall, f"species={species}")

        assert result["class"] == "drift" and "whatever species is" in result["reason"]


class TestStandIns:
    @staticmethod
    def serve(site, results, stand_ins):
        turns = itertools.count()
        site.route("/api", lambda request: {"rows": results(request.query["q"])
                                            if request.query["q"] in SPECIES
                                            else stand_ins(next(turns))})

    @staticmethod
    def showing(q):
        return [{**row, "title": f"{q} at {place}"} for row, place in zip(SURVEYS, PLACES)]

    @staticmethod
    def not_showing(q):
        return SURVEYS[SPECIES.index(q)::3]

    @staticmethod
    def shuffled(turn):
        return SURVEYS[turn % 6:6] + SURVEYS[:turn % 6]

    @staticmethod
    def drawn(turn):
        return SURVEYS[turn * 5 % 30:][:6]

    @pytest.mark.parametrize("results", ["showing", "not_showing"])
    @pytest.mark.parametrize("stand_ins", ["shuffled", "drawn"])
    def test_that_change_on_each_request_are_no_results(self, sitecall, site, results, stand_ins):
        self.serve(site, getattr(self, results), getattr(self, stand_ins))
        learn(sitecall, site, "q")

        assert call(sitecall, "q=walrus")["class"] == "input"
        assert call(sitecall, "q=badger")["data"] == getattr(self, results)("badger")

    @pytest.mark.parametrize("change", [
        lambda rows, turn: rows[turn % 12:] + rows[:turn % 12],
        lambda rows, turn: [{"id": turn, "title": f"News {turn}"}] * (turn % 2) + rows,
        lambda rows, turn: [{**row, **{key: f"{key}{turn}-{row['id']}" for key in "abc"}}
                            for row in rows],
    ], ids=["order", "a new row", "tracking codes"])
    def test_are_not_suspected_in_results_that_change(self, sitecall, site, change):
        turns = itertools.count()
        self.serve(site, lambda q: change(self.not_showing(q), next(turns)),
                   lambda turn: [{"id": n, "title": f"Pick {n}"} for n in (1000, 1001)])
        learn(sitecall, site, "q")

        found = [row["id"] for row in call(sitecall, "q=badger")["data"]]

        assert {row["id"] for row in self.not_showing("badger")} <= set(found)

    def test_are_not_suspected_in_a_search_that_only_ranks(self, sitecall, site):
        site.route("/api",
                   lambda request: {"rows": self.shuffled(sum(request.query["q"].encode()))})
        learn(sitecall, site, "q")

        assert call(sitecall, "q=badger")["data"] == self.shuffled(sum(b"badger"))


class TestRecordThatDoesNotExist:
    RECORDS = {"11": "<h1>Otter count</h1><p>At dawn</p>", "22": "<h1>Heron count</h1><p>Wet</p>",
               "33": "<h1>Badger count</h1>", "44": "<h1>Den not found</h1><p>Look again</p>"}
    MISSES = {
        "front page": lambda key: fixture.redirect("/"),
        "notice": lambda key: "<h1>This topic does not exist</h1><p>Create it</p>",
        "notice with the id": lambda key: f"<h1>Nichts unter {key}</h1>",
    }

    @pytest.fixture(autouse=True, params=MISSES)
    def learned(self, request, sitecall, site):
        def record(asked):
            key = asked.query["id"]
            page = self.RECORDS.get(key) or self.MISSES[request.param](key)
            return "<h1>Zählung</h1>" if key == "33" and asked.query["lang"] == "de" else page

        site.route("/", "<h1>Welcome</h1>")
        site.route("/record", record)
        sitecall.ok("add", "shop", "list", "--trigger", site.url + "/record?id={id}&lang={lang}",
                    "--example", "id=11", "--example", "lang=de", "--example2", "id=22", "--html",
                    {"items": "body", "fields": {"title": "h1", "note": "p"}}, *NO_BROWSER)

    def test_is_no_answer(self, sitecall):
        result = call(sitecall, "id=99", "lang=de")

        assert result["class"] == "input" and "nothing for that id" in result["reason"]

    def test_is_told_from_one_that_lacks_a_field_or_speaks_of_a_loss(self, sitecall):
        assert call(sitecall, "id=33", "lang=en")["data"] == [{"title": "Badger count"}]
        assert call(sitecall, "id=44", "lang=en")["data"][0]["title"] == "Den not found"


class TestRecordThatExists:
    ARTICLE = "The den was not found that day. " + "They walked on. " * 80

    @pytest.fixture(autouse=True)
    def learned(self, sitecall, site):
        site.route("/record", lambda asked: f"<h1>Count {asked.query['id']}</h1>" + (
            f"<p>{self.ARTICLE}</p>" if asked.query["view"] == "full" else ""))
        sitecall.ok("add", "shop", "list", "--trigger", site.url + "/record?id={id}&view={view}",
                    "--example", "id=11", "--example", "view=full", "--example2", "id=22", "--html",
                    {"items": "body", "fields": {"title": "h1", "note": "p"}}, *NO_BROWSER)
        site.requests.clear()

    def test_may_lose_a_field_to_an_option(self, sitecall):
        assert call(sitecall, "id=33", "view=short")["data"] == [{"title": "Count 33"}]

    def test_costs_no_request_for_the_words_of_its_article(self, sitecall, site):
        assert call(sitecall, "id=33", "view=full")["ok"]
        assert len(site.requests) == 1


def rows_of(page):
    return SURVEYS[4 * page - 4:4 * page]


PAGERS = {
    "a link": ({"nextHeader": True}, lambda page, name: fixture.json(
        {"rows": rows_of(page)}, headers={"Link": f'</api?{name}={page + 1}>; rel="next"'})),
    "a cursor": ({"next": "next"}, lambda page, name: {"rows": rows_of(page), "next": page + 1}),
    "its own number": ({}, lambda page, name: {"rows": rows_of(page), "page": page, "total": 36}),
}


class TestPageNumber:
    @staticmethod
    def install(sitecall, site, paging):
        sitecall.install("shop", operation(
            "list", site.url + "/api?page={page}", paging={"param": "page", **paging},
            params=[{"name": "page", "type": "number", "default": 1}],
            response={"extract": "rows"}))

    @pytest.mark.parametrize("pager", PAGERS)
    @pytest.mark.parametrize("page", [2, 5])
    def test_that_is_ignored_is_drift(self, sitecall, site, pager, page):
        paging, answer = PAGERS[pager]
        self.install(sitecall, site, paging)
        site.route("/api", lambda request: answer(int(request.query["page"]), "page"))
        assert call(sitecall, f"page={page}")["data"] == rows_of(page)
        assert len(site.requests) == 1
        site.route("/api", lambda request: answer(1, "p"))

        result = call(sitecall, f"page={page}")

        assert result["class"] == "drift" and "first page" in result["reason"]
        assert "data" not in result and "--paging" in result["next"]

    def test_that_gives_the_rows_known_from_the_first_page_fails(self, sitecall, site):
        self.install(sitecall, site, {})
        site.route("/api", {"rows": rows_of(1)})
        assert call(sitecall)["ok"]

        assert call(sitecall, "page=2")["class"] == "input"

    def test_is_compared_with_the_first_page_only_now_and_then(self, sitecall, site):
        self.install(sitecall, site, {})
        site.route("/api", lambda request: {
            "rows": SURVEYS[-1:] + rows_of(int(request.query["page"]))})

        assert call(sitecall)["ok"] and call(sitecall, "page=2")["ok"]
        assert call(sitecall, "page=3")["ok"]
        assert [request.query["page"] for request in site.requests] == ["1", "2", "1", "3"]

    def test_that_is_ignored_is_drift_though_no_answer_shows_it(self, sitecall, site):
        self.install(sitecall, site, {})
        site.route("/api", {"rows": rows_of(1), "hasMore": True})

        assert call(sitecall, "page=3", "--no-heal")["class"] == "drift"

    def test_of_a_last_page_that_points_at_itself_is_ok(self, sitecall, site):
        self.install(sitecall, site, {"next": "next"})
        site.route("/api", lambda request: {"rows": rows_of(int(request.query["page"])), "next": 2})

        result = call(sitecall, "page=2")

        assert (result["data"], result["hasMore"]) == (rows_of(2), False)
