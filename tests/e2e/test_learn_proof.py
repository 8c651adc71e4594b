"""A proved read gives the rows that a person sees, from any source, or a question."""

import json

import pytest

import fixture
from fixture.demo import find, survey_row, titles_of
from harness import NO_BROWSER, titles
from harness.steps import click, fill, press

NAMES = ("--site", "notes", "--op", "find")
WORDS = ("--args", {"q": "heron"}, "--args2", {"q": "otter"})
FIRST = find("heron")[0]
WANTS = ("--want", f"title={FIRST['title']}", "--want", f"place={FIRST['place']}")


def learn(sitecall, site, *flags):
    return sitecall.ok("learn", site.url + "/find?q={q}", *NAMES, *WORDS, *flags)


def badgers(sitecall):
    return sitecall.ok("call", "notes", "find", "q=badger", *NO_BROWSER)["data"]


def expected(query):
    return [{"title": row["title"], "place": row["place"]} for row in find(query)]


def typed(body, content_type):
    return fixture.text(body, headers={"content-type": content_type})


def each(template, rows):
    return "".join(template.format(**row) for row in rows)


def spanning_table(rows):
    body = ""
    for index, row in enumerate(rows):
        warden = f"<td rowspan=2>Warden {index}" if index % 2 == 0 else ""
        body += f"<tr>{warden}<td>{row['title']}<td>{row['place']}"
    return ("<table><thead><tr><th rowspan=2>By<th colspan=2>Survey<tr><th>Name<th>Where</thead>"
            f"<tbody>{body}</table>")


def table_with_a_moving_column(rows):
    """The badgers' table has a further column before the others."""
    extra = any("Badger" in row["title"] for row in rows)
    return (f"<table><tr>{'<th>Sett' * extra}<th>Name<th>Where"
            + each(f"<tr>{'<td>{id}' * extra}<td>{{title}}<td>{{place}}", rows) + "</table>")


SOURCES = {
    "columns": lambda rows: {"titles": [row["title"] for row in rows],
                             "places": [row["place"] for row in rows]},
    "keyed": lambda rows: {"found": {f"s{row['id']}": row for row in rows}},
    "csv": lambda rows: typed("\ufeffName;Where\r\n" + each("{title};{place}\r\n", rows),
                              "text/csv"),
    "rss": lambda rows: typed("<rss><channel><title>Notes</title>" + each(
        "<item><title>{title}</title><category>{place}</category></item>", rows)
        + "</channel></rss>", "application/rss+xml"),
    "html in json": lambda rows: {"ok": True, "html": f"<ul>{''.join(map(survey_row, rows))}</ul>"},
    "spans": spanning_table,
    "moving column": table_with_a_moving_column,
    "offers below": lambda rows: (
        f"<main><ul>{''.join(map(survey_row, rows))}</ul><h2>Siehe auch</h2>"
        f"<ul>{''.join(map(survey_row, find('kite')))}</ul></main>"),
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_source_gives_a_table(sitecall, site, source):
    site.route("/find", lambda request: SOURCES[source](find(request.query["q"])))

    assert learn(sitecall, site, *WANTS, *NO_BROWSER)["proof"] == "markup"
    assert badgers(sitecall) == expected("badger")


def test_a_lone_object_stands_for_a_list_of_one(sitecall, site):
    site.route("/find", lambda request: {
        "found": rows[0] if len(rows := find(request.query["q"])) == 1 else rows})
    learn(sitecall, site, *WANTS, *NO_BROWSER)

    assert sitecall.ok("call", "notes", "find", "q=survey 03")["data"] == expected("survey 03")


def test_a_heading_above_a_group_is_a_column(sitecall, site):
    places = sorted({row["place"] for row in find("heron")})
    groups = {place: [row for row in find("heron") if row["place"] == place] for place in places}
    site.route("/", "".join(f"<h2>{place}</h2><ul>{each('<li><b>{title}</b> <i>{date}</i>', rows)}"
                            "</ul>" for place, rows in groups.items()))

    learned = sitecall.ok("learn", site.url, *WANTS, *NO_BROWSER)

    assert learned["data"] == sorted(expected("heron"), key=lambda row: row["place"])


def test_what_the_browser_hid_stays_hidden_at_tier_1(sitecall, site):
    site.route("/find", lambda request: (
        "<style>.a { display: none } .b { text-decoration: line-through }</style><ul>" + each(
            "<li class='row a'><h3>Decoy</h3><p><span class=cost>$1</span></li>"
            "<li class=row><h3>{title}<i class=a> (draft)</i></h3>"
            "<p><span class='cost b'>$999</span> <span class=cost>${counted}</span></li>",
            find(request.query["q"])) + "</ul>"))

    learned = learn(sitecall, site, *WANTS[:2], "--want", f"cost=${FIRST['counted']}")

    assert (learned["proof"], learned["minTier"]) == ("browser", 1)
    assert badgers(sitecall) == [{"title": row["title"], "cost": f"${row['counted']}"}
                                 for row in find("badger")]


def drawn_from(address, rows):
    return ("<ul></ul><script>const q = new URLSearchParams(location.search).get('q');"
            f"fetch({address}).then(answer => answer.json()).then(all =>"
            f" document.querySelector('ul').innerHTML = {rows}.map(row =>"
            " `<li><h3>${row.title}</h3><p>${row.place}</p></li>`).join(''))</script>")


def test_rows_that_the_script_drops_are_dropped(sitecall, site):
    site.route("/data", lambda request: [
        entry for row in find(request.query["q"])
        for entry in ({**row, "live": True}, {**row, "title": row["title"] + "x", "live": False})])
    site.route("/find", drawn_from("'/data?q=' + q", "all.filter(row => row.live)"))

    learn(sitecall, site, *WANTS)

    assert badgers(sitecall) == expected("badger")


def test_a_held_out_value_shows_that_the_page_rewrites_it(sitecall, site):
    site.route("/data", lambda request: find(request.query["q"].replace("_", " ")))
    site.route("/find", drawn_from("'/data?q=' + q.replaceAll(' ', '_')", "all"))
    learn(sitecall, site, *WANTS)

    result = sitecall.ok("call", "notes", "find", "q=red kite", *NO_BROWSER)

    assert titles(result) == titles_of("red kite")
    assert site.received("/data")[-1].query == {"q": "red_kite"}


def test_two_equal_tables_are_a_question_that_one_flag_answers(sitecall, site):
    site.route("/", "".join(
        f"<table id={name}><tr><th>{name}<th>At{each('<tr><td>{title}<td>{place}', rows)}</table>"
        for name, rows in (("badgers", find("badger")), ("otters", find("otter")))))
    command = ("learn", site.url, *NAMES, *NO_BROWSER)

    choices = sitecall.fails(*command)["choices"]
    assert not sitecall.spec_path("notes").exists()
    (choice,) = (entry for entry in choices if "Badger" in json.dumps(entry["rows"]))
    sitecall.ok(*command, "--choose", choice["choice"])

    assert sorted(entry["count"] for entry in choices) == [12, 18]
    rows = sitecall.ok("call", "notes", "find")["data"]
    assert [row[choice["columns"][0]] for row in rows] == titles_of("badger")


def test_a_users_recipe_is_kept_and_compared_with_the_page(sitecall, site):
    site.route("/", "<ul>" + "".join(map(survey_row, find("badger"))) + "</ul>")

    added = sitecall.ok("add", "notes", "find", "--trigger", site.url, *NO_BROWSER, "--html",
                        {"items": "li:nth-child(odd)", "fields": {"title": ".title"}})

    assert "it reads 6 rows, and the page shows 12" in added["warnings"][0]


def test_a_shell_whose_script_was_turned_away_names_that(sitecall, site):
    site.route("/", "<title>Notes</title><script src=/app.js></script>")
    site.route("/app.js", fixture.text("Too many connections", 429))

    assert sitecall.fails("learn", site.url)["class"] == "rate"


def test_what_a_results_page_reports_is_not_blamed_on_the_step(sitecall, site):
    site.route("/", "<form action=/find><input name=q></form>")
    site.route("/find", lambda request: (
        f"<ul>{''.join(map(survey_row, find(request.query['q'])))}</ul>"
        "<script>fetch('/visits', {method: 'POST', body: location.href})</script>"))

    sitecall.ok("learn", site.url, *NAMES, *WORDS, *WANTS,
                "--steps", [fill("input", "{q}"), press("Enter")])

    assert badgers(sitecall) == expected("badger")
    assert not site.received("/visits")


def test_a_lone_row_under_headings_is_a_list(sitecall, site):
    site.route("/find", lambda request: "<h1>Counts</h1><table><tr><th>Name<th>Where" + each(
        "<tr><td>{title}<td>{place}", find(request.query["q"])[:1 + len(request.query["q"]) % 5]))

    learn(sitecall, site, *NO_BROWSER)

    assert [row["name"] for row in badgers(sitecall)] == titles_of("badger")[:2]


def test_a_whole_value_in_data_beats_a_mention_on_the_page(sitecall, site):
    @site.route("/find")
    def package(request):
        name = request.query["q"]
        version = "1.5.0" if name == "heron" else "2.0.1"
        return (f"<script>window.state = {json.dumps({'latest': {'version': version}})}</script>"
                + "".join(f"<li><b>{tool}</b> <i>{tool} add {name}@{version}</i>"
                          for tool in ("npm", "yarn", "pnpm")))

    learned = learn(sitecall, site, "--want", "version=1.5.0", *NO_BROWSER)

    assert learned["data"] == {"version": "1.5.0"}


def test_a_filter_that_a_step_chose_is_no_later_page(sitecall, site):
    site.route("/data", lambda request: find(request.query.get("only", ""))[
        10 * int(request.query["page"]) - 10:][:10])
    site.route("/", """<button onclick="load('&only=kite')">Kites</button><ul></ul><script>
      const load = more => fetch('/data?page=1' + more).then(answer => answer.json()).then(rows =>
        document.querySelector('ul').innerHTML = rows.map(row => `<li>${row.title}`).join(''));
      load('')</script>""")

    sitecall.ok("learn", site.url, *NAMES, "--steps", [click("button")],
                "--want", "title=Red kite survey 20")

    assert titles(sitecall.ok("call", "notes", "find", *NO_BROWSER)) == titles_of("kite")


def test_ages_that_move_on_do_not_make_a_list_the_answer(sitecall, site):
    loads = iter(range(1, 100))
    script = "<script>fetch('/api' + location.search)</script>"

    def page(request):
        row = f"<li><a href=/s/{{id}}>{{title}}</a> <i>vor {next(loads)} Minuten</i>"
        return f"<ul>{each(row, find('kite') + find('badger'))}</ul>{script}"

    site.route("/find", page)
    site.route("/api", lambda request: find(request.query["q"]))
    assert learn(sitecall, site)["request"].endswith("/api")
    assert [row["title"] for row in badgers(sitecall)] == titles_of("badger")
