"""Paging that `learn` finds by itself, or that `--paging` asks for."""

from urllib.parse import quote

import pytest

import fixture
from fixture.demo import SURVEYS, surveys_page, titles_of
from harness import NO_BROWSER, titles
from harness.steps import click, press

ALL_TITLES = titles_of("")


def all_titles(sitecall, learned):
    return titles(sitecall.ok("call", learned["site"], learned["op"], "--all", *NO_BROWSER))


def link_header(request):
    page = int(request.query.get("page", 1))
    link = {"Link": f'</list?per=25&page={page + 1}>; rel="next"'} if page < 3 else {}
    return fixture.json(SURVEYS[(page - 1) * 25:page * 25], headers=link)


def next_address(request):
    start = int(request.query.get("token", "0").strip("=/"))
    following = "/list?token=" + quote(f"/{start + 25}==", safe="") if start < 50 else None
    return {"results": SURVEYS[start:start + 25], "next": following}


def bare_cursor(request):
    start = int(request.query.get("cursor", "c0")[1:])
    return {"items": SURVEYS[start:start + 25],
            "meta": {"next_cursor": f"c{start + 25}" if start < 50 else None}}


def offsets(request):
    start = int(request.query["offset"])
    return {"total": 60, "items": SURVEYS[start:start + 25]}


def path_pages(request):
    page = int(request.params.get("page", 1))
    link = f'<a class="next" href="/list/page/{page + 1}">Next</a>' if page < 3 else ""
    return surveys_page(SURVEYS[(page - 1) * 25:page * 25], link)


PAGERS = [(link_header, "?per=25", "page:link"), (next_address, "", "token=next"),
          (bare_cursor, "", "cursor=meta.next_cursor"), (offsets, "?offset=0", "offset"),
          (path_pages, "", "page=a.next@href")]


@pytest.mark.parametrize("asked", [False, True])
@pytest.mark.parametrize("pager, query, rule", PAGERS)
def test_paging_is_learned_from_the_first_page(sitecall, site, pager, query, rule, asked):
    site.route("/list", pager)
    site.route("/list/page/{page}", pager)

    learned = sitecall.ok("learn", f"{site.url}/list{query}", "--want", "title=Otter survey 02",
                          *(("--paging", rule) if asked else ()), *NO_BROWSER)

    assert learned["paging"].get("auto", False) is not asked
    assert all_titles(sitecall, learned) == ALL_TITLES


@pytest.mark.parametrize("key", ["offset", "o"])
def test_a_param_that_counts_rows_is_told_from_a_page_number(sitecall, site, key):
    site.route("/list", lambda request: SURVEYS[int(request.query[key]):][:25])

    added = sitecall.ok("add", "notes", "list", "--trigger", f"{site.url}/list?{key}={{n}}",
                        "--example", "n=25", "--example2", "n=50", "--paging", "n", *NO_BROWSER)

    assert "counts rows" in added["guesses"][-1]
    assert all_titles(sitecall, added) == ALL_TITLES


def test_paging_that_leads_to_the_same_rows_is_not_kept(sitecall, site):
    site.route("/list", {"items": SURVEYS, "next_cursor": "c25"})
    learn = ("learn", site.url + "/list", *NO_BROWSER)

    assert "paging" not in sitecall.ok(*learn)
    assert "second page" in sitecall.fails(*learn, "--paging", "cursor=next_cursor")["reason"]


def test_a_show_more_button_teaches_the_cursor(sitecall, site):
    site.route("/", """<ul></ul><button onclick="load()">Show more</button><script>
        let cursor;
        const load = () => fetch('/list' + (cursor ? '?pos=' + cursor : ''))
          .then(answer => answer.json()).then(page => {
            cursor = page.meta.endCursor;
            for (const row of page.items)
              document.querySelector('ul').innerHTML += `<li>${row.title}</li>`;
          });
        load()</script>""")

    @site.route("/list")
    def listing(request):
        start = int(request.query.get("pos", "mark0")[4:])
        return {"items": SURVEYS[start:start + 25],
                "meta": {"endCursor": f"mark{start + 25}" if start < 50 else None}}

    learned = sitecall.ok("learn", site.url, "--steps", [click("button")])

    assert (titles(learned), learned["nextPage"]) == (ALL_TITLES[:25], "mark25")
    assert learned["preview"]["first"]["title"] == ALL_TITLES[0]
    assert all_titles(sitecall, learned) == ALL_TITLES
    pages = sitecall.ok("inspect", learned["captures"][0])["pages"]
    assert "--paging pos=meta.endCursor" in pages[0]["flags"].replace("'", "")


def test_rows_that_a_step_appends_are_not_taken_for_the_first_page(sitecall, site):
    """The two requests differ in more than the page, so they are not recognised as a pair."""
    site.route("/", """<ul></ul><button onclick="load('/more?after=x')">Show more</button><script>
        const load = url => fetch(url).then(answer => answer.json()).then(page => {
          for (const row of page.items)
            document.querySelector('ul').innerHTML += `<li>${row.title}</li>`;
        });
        load('/list')</script>""")
    site.route("/list", {"items": SURVEYS[:5]})
    site.route("/more", {"items": SURVEYS[5:15]})

    learn = ("learn", site.url, "--steps", [click("button")])

    assert titles(sitecall.ok(*learn)) == ALL_TITLES[:5]
    wanted = sitecall.ok(*learn, "--want", f"title={ALL_TITLES[7]}")
    assert titles(wanted) == ALL_TITLES[:5]


def test_a_step_to_the_next_page_does_not_make_calls_start_there(sitecall, site):
    site.route("/", """<ul></ul><button onclick="load(2)">Next</button><script>
        const load = page => fetch('/list?page=' + page).then(answer => answer.json())
          .then(rows => document.querySelector('ul').innerHTML =
            rows.map(row => `<li>${row.title}</li>`).join(''));
        load(1)</script>""")
    site.route("/list", lambda request: SURVEYS[(int(request.query["page"]) - 1) * 25:][:25])

    learned = sitecall.ok("learn", site.url, "--steps", [click("button")])

    assert all_titles(sitecall, learned) == ALL_TITLES


@pytest.mark.parametrize("query", ["page=2", "cursor=c25"])
def test_calls_start_at_a_first_page_that_came_in_the_html(sitecall, site, query):
    site.route("/", surveys_page(SURVEYS[:25], """<button onclick="
        fetch('/list?%s').then(answer => answer.json()).then(page => document.body.innerHTML =
          page.items.map(row => `<p>${row.title}</p>`).join(''))">Next</button>""" % query))

    @site.route("/list")
    def listing(request):
        if "page" in request.query:
            return {"items": SURVEYS[(int(request.query["page"]) - 1) * 25:][:25]}
        start = int((request.query.get("cursor") or "c0")[1:])
        return {"items": SURVEYS[start:start + 25],
                "next_cursor": f"c{start + 25}" if start < 50 else None}

    learned = sitecall.ok("learn", site.url, "--steps", [click("button")])

    assert learned["preview"]["first"]["title"] == ALL_TITLES[0]
    assert all_titles(sitecall, learned) == ALL_TITLES


def test_the_count_of_a_record_is_no_total_of_its_list(sitecall, site):
    site.route("/visit", {"id": 7, "count": 40, "items": SURVEYS[:5]})
    site.route("/list", {"count": 40, "items": SURVEYS[:5]})

    assert sitecall.ok("learn", site.url + "/visit", *NO_BROWSER)["warnings"] == []
    assert "goes on" in sitecall.ok("learn", site.url + "/list", *NO_BROWSER)["warnings"][0]


def test_a_graphql_cursor_that_the_first_page_leaves_out_is_found(sitecall, site):
    site.route("/", """<ul></ul><script>
        fetch('/graphql', {method: 'POST', headers: {'content-type': 'application/json'},
          body: JSON.stringify({variables: {}, query:
            'query List($after: String) { list(after: $after) { nodes { title } } }'})})
        .then(answer => answer.json()).then(page => document.querySelector('ul').innerHTML =
          page.data.list.nodes.map(row => `<li>${row.title}</li>`).join(''))</script>""")

    @site.route("POST /graphql")
    def connection(request):
        end = int((request.json["variables"].get("after") or "c0")[1:]) + 25
        return {"data": {"list": {"nodes": SURVEYS[end - 25:end], "pageInfo": {
            "endCursor": f"c{end}", "hasNextPage": end < len(SURVEYS)}}}}

    assert all_titles(sitecall, sitecall.ok("learn", site.url)) == ALL_TITLES


def test_a_list_in_a_batch_of_graphql_queries_is_paged(sitecall, site):
    site.route("/", """<ul></ul><script>
        fetch('/graphql', {method: 'POST', headers: {'content-type': 'application/json'},
          body: JSON.stringify([{variables: {}, query: 'query Me { me { name } }'}, {variables: {},
            query: 'query List($after: String) { list(after: $after) { nodes { title } } }'}])})
        .then(answer => answer.json()).then(batch => document.querySelector('ul').innerHTML =
          batch[1].data.list.nodes.map(row => `<li>${row.title}</li>`).join(''))</script>""")

    @site.route("POST /graphql")
    def batch(request):
        end = int((request.json[1]["variables"].get("after") or "c0")[1:]) + 25
        return [{"data": {"me": None}}, {"data": {"list": {
            "nodes": SURVEYS[end - 25:end],
            "pageInfo": {"endCursor": f"c{end}", "hasNextPage": end < len(SURVEYS)}}}}]

    assert all_titles(sitecall, sitecall.ok("learn", site.url)) == ALL_TITLES


def test_an_endless_list_is_paged_by_the_number_that_scrolling_sends(sitecall, site):
    site.route("/", """<ul style="min-height: 3000px"></ul><script>
        const load = query => fetch('/feed' + query).then(answer => answer.json()).then(page => {
          for (const row of page.items)
            document.querySelector('ul').innerHTML += `<li>${row.title}</li>`;
        });
        load('');
        addEventListener('scroll', () => load('?batch=2'), {once: true})</script>""")

    @site.route("/feed")
    def feed(request):
        end = int(request.query.get("batch", 1)) * 25
        return {"items": SURVEYS[end - 25:end], "hasMore": end < len(SURVEYS)}

    assert "End" in sitecall.ok("learn", site.url)["warnings"][0]
    learned = sitecall.ok("learn", site.url, "--steps", [press("End")])

    assert all_titles(sitecall, learned) == ALL_TITLES


def test_an_offset_that_counts_from_one_is_not_rewound(sitecall, site):
    site.route("/", """<button onclick="
        fetch('/list?offset=1').then(answer => answer.json()).then(page => document.body.innerHTML =
          page.map(row => `<p>${row.title}</p>`).join(''))">Show</button>""")

    @site.route("/list")
    def listing(request):
        offset = int(request.query["offset"])
        return [row for number, row in enumerate(SURVEYS, 1) if offset <= number < offset + 25]

    learned = sitecall.ok("learn", site.url, "--steps", [click("button")])

    assert all_titles(sitecall, learned) == ALL_TITLES
