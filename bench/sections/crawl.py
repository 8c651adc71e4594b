"""100 list pages and their 2,000 detail pages, as JSON lines"""

import statistics
import tempfile
from typing import Iterator

from tests.fixture import Request

from ..measure import Command, Figure
from ..workbench import ROOT, Workbench, read_operation

PAGES = 100
ROWS_PER_PAGE = 20
ROUNDS = 3
MENU = "".join(f'<li><a href="/topic/{number}">Topic {number}</a></li>' for number in range(60))
TEXT = "A brass lamp with a green shade, rewired and polished. " * 40


def framed(content: str) -> str:
    return (f"<!doctype html><html lang=en><title>Lamps</title><nav><ul>{MENU}</ul></nav>"
            f"<main>{content}</main></html>")


def list_page(request: Request) -> str:
    page = int(request.query["page"])
    rows = "".join(f'<li class=item><a href="/item/{number}">Lamp {number}</a><b>${number}.50</b>'
                   for number in range((page - 1) * ROWS_PER_PAGE, page * ROWS_PER_PAGE))
    more = f'<a rel=next href="/list?page={page + 1}">Next</a>' if page < PAGES else ""
    return framed(f"<ul>{rows}</ul>{more}")


def cost(command: Command) -> tuple[float, float]:
    """The median milliseconds of processor time, and megabytes of peak memory."""
    runs = []
    with tempfile.NamedTemporaryFile("r") as report:
        for _ in range(ROUNDS):
            command.run("/usr/bin/time", "-f", "%U %S %M", "-o", report.name)
            report.seek(0)
            runs.append([float(word) for word in report.read().split()])
    return (statistics.median(user + system for user, system, _ in runs) * 1000,
            statistics.median(peak for _, _, peak in runs) / 1024)


def run(bench: Workbench) -> Iterator[Figure]:
    site = bench.site()
    site.route("/list", list_page)
    site.route("/item/{id}",
               lambda request: framed(f"<h1>Lamp {request.params['id']}</h1><p>{TEXT}</p>"))
    bench.install_site("shop", site.url, [
        read_operation("list", site.url + "/list?page={page}", "page", "query:page",
                       paging={"param": "page", "nextLink": "a[rel=next]@href"},
                       response={"html": {"items": "li.item", "fields": {
                           "title": "a", "price": "b", "url": "a@href"}}}),
        read_operation("item", site.url + "/item/{id}", "id", "path:1",
                       response={"html": {"items": "main", "fields": {"name": "h1", "text": "p"}},
                                 "extract": "[0]"})])
    rows = PAGES * ROWS_PER_PAGE

    ours = cost(bench.sitecall("call", "shop", "list", "--all", "--follow", "item", "-o", "jsonl",
                               lines=rows))
    scrapy = cost(Command(["/usr/bin/python3", str(ROOT / "bench/spider.py"),
                           site.url + "/list?page=1"], lines=rows))
    yield Figure("processor time", ours[0], "Scrapy", scrapy[0], at_most=0.2)
    yield Figure("peak memory", ours[1], "Scrapy", scrapy[1], "MB", at_most=0.25)
