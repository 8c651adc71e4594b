"""Pagers in the manner of well-known software, found at learning or by the first `--all`."""

from base64 import b64decode, b64encode

import pytest

import fixture
from harness import NO_BROWSER, titles

SIZE = 10
COUNTS = {"alder": 47, "birch": 23, "cedar": 60, "daisy": 4, "elder": 7}
PLACES = ["Oslo", "Porto", "Graz", "Lille", "Turku", "Cork", "Split"]


def found(q):
    base = 100 * (list(COUNTS).index(q) + 1) if q in COUNTS else 0
    return [{"id": base + n, "title": f"{q.title()} stand {base + n}", "place": PLACES[n % 7]}
            for n in range(COUNTS.get(q, 0))]


class View:
    """One page of the rows for `q`. `number` counts from 1."""

    def __init__(self, request, key, first=1, by=1, at=None):
        self.q = request.query.get("q", request.params.get("q", ""))
        self.all = found(self.q)
        self.start = (int(request.query.get(key, at or first)) - first) * SIZE // by
        self.rows = self.all[self.start:][:SIZE]
        self.total, self.end = len(self.all), self.start + len(self.rows)
        self.number, self.last = self.start // SIZE + 1, -(-self.total // SIZE)
        self.more = self.end < self.total

    def numbers(self, link, current="<b>{n}</b>"):
        return " ".join((current if n == self.number else link).format(
            n=n, zero=n - 1, start=(n - 1) * SIZE, q=self.q) for n in range(1, self.last + 1)
                        if self.last > 1)

    def page(self, below="", above="", head="<th>Title<th>Place", echo=""):
        rows = "".join(f'<tr><td><a href="/item/{row["id"]}{echo}">{row["title"]}</a>'
                       f'<td>{row["place"]}' for row in self.rows)
        table = f'<table class="list"><thead><tr>{head}<tbody>{rows}</table>' if rows else "∅"
        return fixture.html(f"<!doctype html><html><body><h1>Stands</h1>{above}{table}{below}"
                            "<footer>© Stands</footer></body></html>")


def redmine(request):
    v = View(request, "page")
    following = f'<li class="next page"><a accesskey="n" href="/list?page={v.number + 1}' \
        f'&q={v.q}">次 »</a>' if v.more else '<li class="next"><span>次 »</span>'
    return v.page('<span class="pagination"><ul class="pages">' + v.numbers(
        '<li class="page"><a href="/list?page={n}&q={q}">{n}</a>',
        '<li class="current"><span>{n}</span>')
        + f'{following}</ul><span class="items">({v.start + 1}-{v.end}/{v.total})</span> 1ページに: '
        f'<span class="selected">10</span>, <a href="/list?per_page=50&q={v.q}">50</a></span>')


def phpbb(request):
    v = View(request, "start", 0, SIZE)
    bar = f'<div class="pagination">{v.total} tematów <ul>' + v.numbers(
        '<li><a class="button" href="./list?q={q}&sk=t&sd=d&start={start}" role="button">{n}</a>',
        '<li class="active"><span>{n}</span>') + "</ul></div>"
    return v.page(bar, bar)


def wordpress_admin(request):
    v = View(request, "paged")
    v.rows = v.rows or v.all[(v.last - 1) * SIZE:]
    links = "".join(
        f'<a class="{name}-page button" href="/list?q={v.q}&paged={n}">'
        f'<span class="screen-reader-text">{words}</span><span aria-hidden="true">{sign}</span></a>'
        for name, n, words, sign in (("next", v.number + 1, "Sonraki sayfa", "›"),
                                     ("last", v.last, "Son sayfa", "»")) if v.more)
    return v.page(f'<div class="tablenav-pages"><span>{v.total} öge</span> '
                  f'{v.number} / {v.last}{links}</div>')


def django_admin(request):
    v = View(request, "p", 0)
    order = int(request.query.get("o", 0))
    if v.start and not v.rows:
        return fixture.redirect("/list?e=1")
    if "e" in request.query:
        v.rows = v.all = found("alder")[:SIZE]
        return v.page()
    v.rows = (v.all[order:] + v.all[:order])[v.start:][:SIZE] if v.total <= SIZE else \
        (v.all[::-1] if order == 2 else v.all)[v.start:][:SIZE]
    head = "".join(f'<th class="sortable"><a href="?o={n}&q={v.q}">{name}</a>'
                   for n, name in ((1, "Titre"), (2, "Lieu")))
    return v.page('<p class="paginator">' + v.numbers(
        '<a href="?p={zero}&q={q}">{n}</a>', '<span class="this-page">{n}</span>')
        + f" {v.total} livres</p>", head=head, echo=f"?_filters=q%3D{v.q}%26o%3D{order}")


def phpliteadmin(request):
    v = View(request, "startRow", 0, SIZE)
    forms = "".join(
        f'<form action="" method="get"><input type="hidden" name="database" value="/srv/main.db">'
        f'<input type="hidden" name="q" value="{v.q}">'
        f'<input type="hidden" name="fulltexts" value="0">'
        f'<input type="hidden" name="numRows" value="10"><input type="hidden" name="startRow" '
        f'value="{start}"><input type="submit" value="{sign}" class="btn"></form>'
        for start, sign in ((v.end, "&rarr;"), ((v.last - 1) * SIZE, "&rarr;&rarr;")) if v.more)
    return v.page(above=f"{forms}<p>Строки {v.start} - {v.end - 1}, Всего: {v.total}</p>")


def spelled_out_link(request):
    v = View(request, "od", 0, SIZE)
    return v.page(f'<p><a href="?q={v.q}&razeni=nazev&smer=asc&pocet=10&od={v.end}">'
                  "Starší záznamy</a>" * v.more)


def icon_only(request):
    v = View(request, "sivu")
    return v.page(above=f'<nav>{v.start + 1}–{v.end} / {v.total} ' + (
        f'<a href="?q={v.q}&sivu={v.number + 1}"><i class="fa fa-chevron-right"></i></a>' * v.more)
        + "</nav>")


def drop_down(request):
    v = View(request, "pagina")
    options = "".join(f'<option value="{n}"{" selected" * (n == v.number)}>{n}'
                      for n in range(1, v.last + 1))
    return v.page(f'<form><input type="hidden" name="q" value="{v.q}">Pagina <select name="pagina" '
                  f'onchange="this.form.submit()">{options}</select> di {v.last}</form>')


def ranges(request):
    v = View(request, "von", 0, SIZE)
    return v.page("<p>" + " | ".join(
        f"{n + 1}-{min(n + SIZE, v.total)}" if n == v.start else
        f'<a href="?q={v.q}&von={n}">{n + 1}-{min(n + SIZE, v.total)}</a>'
        for n in range(0, v.total, SIZE)))


def persian_digits(request):
    v = View(request, "safhe")
    return v.page('<div dir="rtl">' + " ".join(
        f"<b>{chr(0x6f0 + n)}</b>" if n == v.number else
        f'<a href="?q={v.q}&safhe={n}">{chr(0x6f0 + n)}</a>' for n in range(1, v.last + 1))
        + "</div>")


def spring_data(request):
    v = View(request, "page", 0)
    return {"content": v.rows,
            "pageable": {"pageNumber": v.number - 1, "pageSize": SIZE, "offset": v.start},
            "totalElements": v.total, "totalPages": v.last, "last": not v.more,
            "size": SIZE, "number": v.number - 1, "numberOfElements": len(v.rows)}


def jira(request):
    v = View(request, "startAt", 0, SIZE)
    return {"startAt": v.start, "maxResults": SIZE, "total": v.total, "issues": v.rows}


def datatables(request):
    v = View(request, "start", 0, SIZE)
    return {"draw": int(request.query["draw"]), "recordsTotal": sum(COUNTS.values()),
            "recordsFiltered": v.total, "data": v.rows}


def odata(request):
    v = View(request, "$skiptoken", 0, SIZE)
    link = {"@odata.nextLink": f"http://{request.headers['host']}/list?q={v.q}&$skiptoken={v.end}"}
    return {"@odata.context": "$metadata#Stands", "value": v.rows, **(link if v.more else {})}


def json_api(request):
    v = View(request, "none", 0, SIZE, b64decode(request.query.get("page[after]", ""))[3:])
    after = b64encode(b"id:%d" % v.end).decode().replace("=", "%3D")
    return {"data": v.rows,
            "links": {"next": f"/list?q={v.q}&page%5Bafter%5D={after}" if v.more else None}}


def elasticsearch(request):
    v = View(request, "from", 0, SIZE)
    return {"took": 3, "timed_out": False, "_shards": {"total": 1, "successful": 1},
            "hits": {"total": {"value": v.total, "relation": "eq"}, "hits": v.rows}}


def gitlab(request):
    v = View(request, "page")
    return fixture.json(v.rows, headers={
        "x-page": str(v.number), "x-next-page": str(v.number + 1) if v.more else "",
        "x-per-page": str(SIZE), "x-total": str(v.total), "x-total-pages": str(v.last)})


def portuguese_api(request):
    v = View(request, "pagina")
    return {"pagina": v.number, "totalPaginas": v.last, "totalRegistros": v.total, "itens": v.rows}


STYLES = [(redmine, ""), (phpbb, ""), (wordpress_admin, ""), (django_admin, ""), (phpliteadmin, ""),
          (spelled_out_link, ""), (icon_only, ""), (drop_down, ""), (ranges, ""),
          (persian_digits, ""), (spring_data, ""), (jira, ""),
          (datatables, "&draw=1&start=0&length=10"), (odata, ""), (json_api, ""),
          (elasticsearch, "&from=0&size=10"), (gitlab, ""), (portuguese_api, "")]
KNOWN_ONLY_BY_TRYING = [spelled_out_link, drop_down, ranges, persian_digits, portuguese_api]


def learn(sitecall, site, style, query, one, other):
    site.route("/list", style)
    return sitecall.ok("learn", f"{site.url}/list?q={{q}}{query}", "wood/list", "--example",
                       f"q={one}", "--example2", f"q={other}", "--want",
                       f"title={found(one)[1]['title']}", *NO_BROWSER)


def assert_whole(sitecall, q):
    result = sitecall.ok("call", "wood", "list", f"q={q}", "--all", *NO_BROWSER)

    assert (titles(result), result.get("complete")) == ([row["title"] for row in found(q)], True)


@pytest.mark.slow
@pytest.mark.parametrize("style, query", STYLES)
def test_learned_from_a_long_list(sitecall, site, style, query):
    learn(sitecall, site, style, query, "alder", "birch")

    assert sitecall.ok("call", "wood", "list", "q=cedar", *NO_BROWSER).get("hasMore") is True
    assert_whole(sitecall, "cedar")
    assert_whole(sitecall, "daisy")


@pytest.mark.parametrize("style, query", STYLES)
def test_learned_from_short_lists(sitecall, site, style, query):
    learn(sitecall, site, style, query, "elder", "daisy")

    assert not sitecall.ok("call", "wood", "list", "q=daisy", *NO_BROWSER).get("hasMore")
    assert_whole(sitecall, "daisy")
    assert (sitecall.ok("call", "wood", "list", "q=cedar", *NO_BROWSER).get("hasMore")
            or style in KNOWN_ONLY_BY_TRYING)
    assert_whole(sitecall, "cedar")
    assert_whole(sitecall, "birch")


def test_a_rule_found_by_a_call_is_kept_like_a_heal(sitecall, site):
    assert "paging" not in learn(sitecall, site, django_admin, "", "elder", "daisy")

    assert sitecall.ok("call", "wood", "list", "q=alder", "--all", "--no-heal")["count"] == 47
    assert "paging" not in sitecall.operation("wood", "list")
    assert sitecall.ok("call", "wood", "list", "q=alder", "--all")["heal"]["strategy"] == "paging"
    before = len(site.received("/list"))
    assert_whole(sitecall, "birch")

    assert [sent.query.get("p") for sent in site.received("/list")[before:]] == [None, "1", "2"]
    assert not any("o" in sent.query for sent in site.requests)
    assert sitecall.fails("call", "wood", "list", "q=birch", "p=5")["class"] == "input"


def test_a_drift_soon_after_a_rule_was_found_is_healed(sitecall, site):
    def redesigned(request):
        rows = "".join(f'<li><a href="/item/{row["id"]}">{row["title"]}</a> <i>{row["place"]}</i>'
                       for row in View(request, "p", 0).rows)
        return f"<!doctype html><h1>Stands</h1><ul class=stands>{rows}</ul>"

    learn(sitecall, site, django_admin, "", "elder", "daisy")
    assert sitecall.ok("call", "wood", "list", "q=alder", "--all")["heal"]["strategy"] == "paging"
    site.route("/list", redesigned)

    result = sitecall.ok("call", "wood", "list", "q=elder", *NO_BROWSER)

    assert result["heal"]["strategy"] == "recipe"


def test_a_list_with_no_sign_of_its_end_is_not_called_complete(sitecall, site):
    learn(sitecall, site, lambda request: View(request, "none").rows, "", "elder", "daisy")

    result = sitecall.ok("call", "wood", "list", "q=cedar", "--all", *NO_BROWSER)

    assert (result["count"], result["complete"]) == (SIZE, False)


def test_a_list_that_goes_on_in_no_known_way_is_refused(sitecall, site):
    learn(sitecall, site, lambda request: {"total": COUNTS.get(request.query["q"], 0),
                                           "rows": View(request, "none").rows},
          "", "elder", "daisy")

    assert "not found" in sitecall.fails("call", "wood", "list", "q=cedar", "--all")["reason"]


def test_all_stops_at_the_same_rows_in_another_order(sitecall, site):
    def shuffled(request):
        v, order = View(request, "none"), int(request.query.get("page", 1))
        v.rows = v.rows[order % SIZE:] + v.rows[:order % SIZE]
        return v.page(f'<a href="?q={v.q}&page={order + 1}">›</a>', echo=f"?back=page%3D{order}")

    site.route("/list", redmine)
    sitecall.ok("learn", site.url + "/list?q={q}", "wood/list", "--example", "q=alder",
                "--example2", "q=birch", *NO_BROWSER)
    site.route("/list", shuffled)
    before = len(site.received("/list"))

    result = sitecall("call", "wood", "list", "q=cedar", "page=1", "--all", *NO_BROWSER).json

    assert (result["count"], result["complete"]) == (SIZE, False)
    assert len(site.received("/list")) - before < 8


@pytest.mark.parametrize("address", ["/{q}.html", "/show?q={q}"])
def test_the_next_chapter_is_not_the_next_page(sitecall, site, address):
    def chapter(request):
        v = View(request, "none")
        following = address.format(q={"daisy": "elder", "elder": "birch"}.get(v.q, "daisy"))
        return v.page(
            f'<link rel="next" href="{following}"><a href="{following}" rel="next">weiter »</a>')

    site.route(address.split("?")[0], chapter)
    learned = sitecall.ok("learn", site.url + address, "wood/list", "--example", "q=elder",
                          "--example2", "q=daisy", "--want", "title=Elder stand 501", *NO_BROWSER)

    assert "paging" not in learned and "goes on" not in str(learned)
    assert "hasMore" not in sitecall.ok("call", "wood", "list", "q=daisy")
    assert_whole(sitecall, "daisy")
    assert not any("birch" in sent.target for sent in site.requests)


@pytest.mark.parametrize("query, beside", [
    ("&seen=0", {"all": 900, "seen": False}), ("&purge=0", {"version": 900}),
    ("&purge=0&page=1", {"count": 900})])
def test_a_switch_of_the_request_is_not_raised(sitecall, site, query, beside):
    learn(sitecall, site, lambda request: {**beside, "rows": View(request, "none").rows}, query,
          "alder", "daisy")

    assert {sent.query.get("seen", sent.query.get("purge"))
            for sent in site.received("/list")} == {"0"}
