"""Reads on the real applications: what to learn from two values, and the answer for a third."""

from dataclasses import dataclass, field
from typing import Optional

from harness.steps import click, fill, press

from .application import USER

SPECIES = ("heron", "otter", "badger")


@dataclass(frozen=True)
class Task:
    app: str
    name: str
    page: str  # This path, or else the steps, has one {hole}.
    values: tuple  # The first two are the examples, and the third is the test.
    recipe: tuple  # These flags of `add` are empty where another module tests them.
    count: int  # The third value must give this many rows,
    first: str  # and this value in the first of them.
    want: Optional[str] = None  # The page for the first example shows this value.
    steps: list = field(default_factory=list)
    param: str = "q"
    is_search: bool = False
    unaided_tier: int = 1  # 3 where only the drawn page has the shown columns.

    def __str__(self):
        return f"{self.app}-{self.name}"

    @property
    def step_flags(self):
        return ("--steps", self.steps) if self.steps else ()

    def check(self, result, tier=1):
        rows = result["data"] if isinstance(result["data"], list) else [result["data"]]
        first = list(rows[0].values()) if isinstance(rows[0], dict) else [rows[0]]
        assert (result["tier"], len(rows)) == (tier, self.count), result
        assert self.first in first, result


def html(items, **fields):
    return "--html", {"items": items, "fields": fields}


def type_into(selector):
    return [click(selector), fill(selector, "{q}")]


WIKI_ROWS = html("li.mw-search-result", title=".mw-search-result-heading a")
GITEA_ROWS = html("#issue-list .flex-item", title=".issue-title", url=".issue-title@href")
GITEA_ROWS_OR_NONE = ("--html", {**GITEA_ROWS[1], "fields": {"title": ".issue-title"},
                                 "empty": "#issue-list > .tw-text-center h3"})
GITEA_SIGN_IN = ("/user/login", "--steps",
                 [fill("#user_name", USER), fill("#password", "{password}"), press("Enter")])
DATASETTE_ROWS = html("table.rows-and-columns tbody tr", title="td.col-title")
DATASETTE_FILTER = [
    {"action": "select", "selector": "select[name=_filter_column]", "value": "species"},
    fill("input[name=_filter_value]", "{q}"),
    press("Enter")]

TASKS = [
    Task("mediawiki", "search", "/index.php?search={q}", SPECIES, WIKI_ROWS,
         24, "Badger survey 03", want="Heron survey 04", is_search=True),
    Task("mediawiki", "pages", "/index.php?search=survey&fulltext=1&limit=20&offset={n}",
         ("0", "20", "40"), WIKI_ROWS, 20, "Otter survey 15", param="n"),
    Task("mediawiki", "article", "/index.php?title={title}",
         ("Heron survey 01", "Badger survey 03", "Café & C++"),
         html(".mw-parser-output p", text=""),
         1, "A page with an awkward title.", want="Counted 7 of the heron at station 01.",
         param="title"),
    Task("mediawiki", "suggest", "/index.php/Main_Page", ("Otter", "Badger", "Red kite"),
         ("--extract", "[1]"), 6, "Red kite survey 10", want="Otter survey 05",
         steps=type_into("#searchInput"), is_search=True),
    Task("gitea", "search", "/alice/field-notes/issues?q={q}", SPECIES, GITEA_ROWS,
         12, "Badger survey 57", want="Heron survey 56", is_search=True),
    Task("gitea", "pages", "/alice/field-notes/issues?page={n}", ("1", "2", "3"), GITEA_ROWS,
         20, "Red kite survey 20", param="n"),
    Task("gitea", "issue", "/alice/field-notes/issues/{n}", ("11", "22", "33"),
         html("body", title="#issue-title-display h1", text=".comment.first .render-content"),
         1, "Counted 231.", want="Counted 77.", param="n"),
    Task("datasette", "search", "/field/surveys?_search={q}", SPECIES, DATASETTE_ROWS,
         12, "Badger survey 03", want="Heron survey 04", is_search=True),
    Task("datasette", "filter", "/field/surveys", ("otter", "badger", "red kite"), DATASETTE_ROWS,
         6, "Red kite survey 10", want="Otter survey 05", steps=DATASETTE_FILTER, is_search=True),
    Task("datasette", "row", "/field/surveys/{id}", ("11", "22", "33"), DATASETTE_ROWS,
         1, "Badger survey 33", want="Heron survey 11", param="id"),
    Task("verdaccio", "search", "/", SPECIES, ("--extract", "[*].name"),
         1, "badger-setts", want="heron-maps", steps=type_into("header input"), is_search=True),
    Task("verdaccio", "package", "/-/web/detail/{name}",
         ("heron-maps", "otter-cam", "@field/red-kite"), ("--extract", "latest.version"),
         1, "1.7.0", want="1.1.0", param="name"),
    Task("transmission", "search", "/transmission/web/", ("heron", "badger", "otter"), (),
         6, "Otter survey 02", want="Heron survey 04", steps=type_into("#torrent_search"),
         is_search=True),
    Task("prometheus", "instant",
         "/classic/graph?g0.tab=1&g0.expr=animals%7Bspecies%3D%22{s}%22%7D",
         ("heron", "otter", "red kite"), (), 1, "6", want="24", param="s", is_search=True,
         unaided_tier=3),
]
