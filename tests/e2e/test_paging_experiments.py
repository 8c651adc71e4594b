"""Pagers that no name or wording gives away, and things that only look like one."""

import json
import re
from urllib.parse import parse_qsl

import pytest

import fixture
from fixture.demo import SURVEYS, surveys_page, titles_of
from harness import NO_BROWSER, titles
from harness.steps import click

ALL_TITLES = titles_of("")
WANT = ("--want", f"title={ALL_TITLES[1]}")


def part(number, size=25):
    """The rows of a page, counted from 0."""
    return SURVEYS[number * size:][:size]


def items(rows):
    return "".join(f'<li><h3>{row["title"]}</h3> <i>{row["place"]}</i></li>' for row in rows)


def plain_page(rows, below):
    return fixture.html(f'<main><ul id="rows">{items(rows)}</ul>{below}</main>')


def assert_whole(sitecall, learned, *flags):
    result = sitecall.ok("call", learned["site"], learned["op"], "--all", *flags)

    assert (titles(result), result["complete"]) == (ALL_TITLES, True)
    return result


def from_zero(request):
    number = int(request.query.get("lap", 0))
    return surveys_page(part(number), "<p>Összesen 60 találat</p>" + " ".join(
        f"<b>{n + 1}</b>" if n == number else f'<a href="?lap={n}">{n + 1}</a>' for n in range(3)))


def form_button(request):
    """The button means nothing without the state that the page before gave."""
    number = int(request.query["state"][1:]) + 1 if "&" in request.target else 0
    button = '<button name="on" value="x">›</button>' if number < 2 else ""
    return surveys_page(
        part(number), f'<form><input type="hidden" name="state" value="s{number}">{button}</form>')


def offset_in_a_name(request):
    start = int("".join(re.findall(r"tol%5B(\d+)", request.target)) or 0)
    button = f'<button name="tol[{start + 25}]" value="1">Régebbiek >></button>' * (start < 50)
    return surveys_page(
        part(start // 25), f'<form><input type="hidden" name="mod" value="mind">{button}</form>')


def no_first_number(request):
    number = int(request.params.get("page", 1))
    if "page" in request.params and not 1 < number <= 3:
        return fixture.text("not found", 404)
    link = f'<a rel="next" href="/list/oldal/{number + 1}">Tovább</a>' if number < 3 else ""
    return surveys_page(part(number - 1), link)


def refuses_past_the_end(request):
    rows = part(int(request.query["oldal"]) - 1, 10)
    return {"sorok": rows, "mind": 60} if rows else fixture.json({"hiba": "oldal"}, 400)


def postback(request):
    number = 1
    if request.method == "POST":
        number = int(request.form["__EVENTARGUMENT"].removeprefix("Page$"))
        if request.form["__VIEWSTATE"] != f"shown-{number - 1}":
            return fixture.text("invalid postback", 500)
    links = " ".join(f"<span>{n}</span>" if n == number else
                     f"<a href=\"javascript:__doPostBack('grid','Page${n}')\">{n}</a>"
                     for n in (1, 2, 3))
    return surveys_page(part(number - 1), f"""<form method="post">{links}
        <input type="hidden" name="__VIEWSTATE" value="shown-{number}"></form>""")


@pytest.mark.parametrize("pager, query", [
    (from_zero, ""), (from_zero, "?lap=1"), (form_button, ""), (no_first_number, ""),
    (refuses_past_the_end, "?oldal=1"), (postback, ""), (offset_in_a_name, "")])
def test_a_pager_is_found_by_trying_it(sitecall, site, pager, query):
    for route in ("/list", "POST /list", "/list/oldal/{page}"):
        site.route(route, pager)
    want = ("--want", f"title={ALL_TITLES[26]}") if query == "?lap=1" else WANT

    learned = sitecall.ok("learn", f"{site.url}/list{query}", *want, *NO_BROWSER)
    first = sitecall.ok("call", learned["site"], learned["op"], *NO_BROWSER)

    assert (titles(first)[0], first["hasMore"]) == (ALL_TITLES[0], True)
    assert first.get("total") == (60 if pager in (from_zero, refuses_past_the_end) else None)
    assert_whole(sitecall, learned, *NO_BROWSER)


def test_a_postback_is_sent_once_for_each_page(sitecall, site):
    site.route("/list", postback)
    site.route("POST /list", postback)
    learned = sitecall.ok("save", "notes/list", "--url", site.url + "/list", *WANT, "--json",
                          *NO_BROWSER)
    before = len(site.received("/list"))

    assert_whole(sitecall, learned, *NO_BROWSER)

    assert [sent.method for sent in site.received("/list")[before:]] == ["GET", "POST", "POST"]
    assert titles(sitecall.ok("call", "notes", "list", "page=3")) == ALL_TITLES[50:]
    assert sitecall.fails("call", "notes", "list", "page=4")["class"] == "input"


def test_an_error_status_ends_a_list_only_if_it_was_learned_to(sitecall, site):
    site.route("/list", lambda request: part(int(request.query["page"]) - 1, 10)
               or fixture.json({"message": "no"}, 400))
    learned = sitecall.ok("add", "notes", "list", "--trigger", site.url + "/list?page=1",
                          *NO_BROWSER)

    assert_whole(sitecall, learned, *NO_BROWSER)

    site.route("/list", lambda request: part(int(request.query["page"]) - 1, 10)
               if int(request.query["page"]) < 3 else fixture.json({"message": "too deep"}, 422))

    assert sitecall.fails("call", "notes", "list", "--all", *NO_BROWSER)["complete"] is False


def test_a_number_that_filters_is_no_page(sitecall, site):
    site.route("/list", lambda request: {"all": 60, "rows": [
        {**row, "owner": int(request.query["owner"])}
        for row in part(int(request.query["owner"]) - 1, 10)]})

    assert "paging" not in sitecall.ok("learn", site.url + "/list?owner=1", *NO_BROWSER)


def test_a_form_that_posts_is_not_tried_unasked(sitecall, site):
    site.route("/list", surveys_page(part(0), """<form method="post"><b>1</b>
        <button name="stars" value="2">2</button></form>"""))

    assert "paging" not in sitecall.ok("learn", site.url + "/list", *WANT, *NO_BROWSER)
    assert {request.method for request in site.requests} == {"GET"}


def app(script):
    return plain_page([], """<button onclick="load()">Több</button><script>
        const draw = list => rows.insertAdjacentHTML('beforeend',
          list.map(row => `<li><h3>${row.title}</h3> <i>${row.place}</i></li>`).join(''));
        %s; load()</script>""" % script)


def test_a_number_inside_a_string_inside_json(sitecall, site):
    site.route("/", app("""let n = 0; const load = () => fetch('/graphql', {method: 'POST',
        headers: {'content-type': 'application/json'}, body: JSON.stringify(
          {query: 'query List { list }', variables: {options: `size=25&lap=${n++}&x=1`}})})
        .then(answer => answer.json()).then(answer => draw(answer.data.list))"""))
    site.route("POST /graphql", lambda request: {"data": {"list": part(
        int(dict(parse_qsl(request.json["variables"]["options"]))["lap"]))}})

    assert_whole(sitecall, sitecall.ok("learn", site.url, *WANT, "--steps", [click("button")]),
                 *NO_BROWSER)


@pytest.mark.parametrize("source", ["answer.headers.get('x-jel')", "list.at(-1).key"])
def test_a_cursor_in_a_header_or_in_the_last_row(sitecall, site, source):
    site.route("/", app("""let mark; const load = async () => {
        const answer = await fetch('/list' + (mark ? '?utan=' + mark : ''));
        const list = await answer.json();
        mark = %s; draw(list) }""" % source))

    @site.route("/list")
    def listing(request):
        start = int(re.sub(r"\D", "", request.query.get("utan", "0"))) // 7
        rows = [{**row, "key": f"k{7 * n}"} for n, row in enumerate(SURVEYS, 1)][start:][:25]
        return fixture.json(rows, headers={"x-jel": f"h{7 * (start + 25)}"} if start < 50 else {})

    assert_whole(sitecall, sitecall.ok("learn", site.url, *WANT, "--steps", [click("button")]),
                 *NO_BROWSER)


@pytest.mark.parametrize("wrapped", [False, True])
def test_later_pages_come_as_pieces_from_another_request(sitecall, site, wrapped):
    site.route("/", plain_page(part(0), """<button onclick="fetch('/more?n=' + ++n)
        .then(answer => answer.text()).then(text => rows.insertAdjacentHTML('beforeend', %s))"
        >Több</button><script>let n = 1</script>"""
                               % ("JSON.parse(text).html" if wrapped else "text")))

    @site.route("/more")
    def more(request):
        piece = items(part(int(request.query["n"]) - 1))
        return {"html": piece} if wrapped else fixture.html(piece)

    learned = sitecall.ok("learn", site.url, *WANT, "--steps", [click("button")])

    assert_whole(sitecall, learned, *NO_BROWSER)


def test_a_list_that_only_the_page_can_turn_is_clicked_through(sitecall, site):
    scrambled = json.dumps(json.dumps([items(part(number)) for number in range(3)])[::-1])
    site.route("/", plain_page([], """<button id="on" onclick="show(++n)">›</button><script>
        let n = 0; const pages = JSON.parse([...%s].reverse().join(''));
        const show = n => { rows.innerHTML = pages[n]; on.hidden = n == 2 }; show(0)</script>"""
                               % scrambled))

    learned = sitecall.ok("learn", site.url, *WANT)

    assert "nextStep" in learned["paging"]
    assert_whole(sitecall, learned)


@pytest.mark.parametrize("tier", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_actions_below_a_list_are_not_tried_as_pagers(sitecall, site, tier):
    site.route("/inbox", plain_page(part(0), """
        <a href="/inbox/seen">Mark all as read »</a> <a href="/leave">Kilépés →</a>
        <a href="?action=logout">Abmelden</a> <a href="?logout=9f86d081884c7d62">Kijelentkezés</a>
        <a href="?action=delete&id=3">›</a> <a href="/wizard?step=2">Next ›</a>
        <form action="/wizard"><input type="hidden" name="step" value="2"><button>→</button></form>
        <form><input type="hidden" name="do" value="purge"><button name="id" value="7">▶</button>
        </form> <button onclick="location = '/wizard?step=2'">❯</button>
        <form action="/order"><input type="hidden" name="do" value="buy">
        <button>Order now ›</button></form>"""))

    assert titles(sitecall.ok("learn", site.url + "/inbox", "--max-tier", tier)) == ALL_TITLES[:25]
    assert {request.target for request in site.requests} - {"/favicon.ico"} == {"/inbox"}


def test_a_cursor_is_told_from_a_token_by_the_other_answers(sitecall, site):
    @site.route("/list")
    def listing(request):
        q, start = request.query["q"], int(request.query.get("jel", "0-").split("-")[0])
        found = [row for row in SURVEYS if q in row["title"].lower()]
        more = f'<a href="?q={q}&jel={start + 10}-x{q}7">Tovább</a>' * (start + 10 < len(found))
        return plain_page(found[start:start + 10], f'<a href="?q={q}&ki=k9zt41">→</a> {more}')

    learned = sitecall.ok("learn", site.url + "/list?q={q}", "--example", "q=heron",
                          "--example2", "q=otter", *NO_BROWSER)
    result = sitecall.ok("call", learned["site"], learned["op"], "q=heron", "--all", *NO_BROWSER)

    assert (result["count"], result["complete"]) == (len(titles_of("heron")), True)
    assert not any("ki" in request.query for request in site.requests)
