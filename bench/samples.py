"""Made-up answers of a chosen size, shaped like those of a shop's search, and recorded ones."""

import csv
import gzip
import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from tests.fixture import Response

RECORDED = Path(__file__).resolve().parents[2] / "shared/recorded"
MEGABYTE = 1024 * 1024
FIELDS = ["id", "title", "url", "price"]
JSON_RECIPE = {"format": "json", "extract": "items", "pick": FIELDS}
XML_RECIPE = {"format": "xml", "extract": "items.item", "pick": FIELDS}
CSV_RECIPE = {"format": "csv", "pick": FIELDS}
HTML_RECIPE = {"format": "html", "html": {
    "items": "li.product", "fields": {"title": ".title", "url": ".title@href", "price": ".price"}}}


@dataclass
class Sample:
    response: Response
    body: bytes
    rows: int
    wanted: dict[str, Any] = field(default_factory=dict)  # one row's values, to learn it by


def product(number: int) -> dict[str, Any]:
    return {"id": 100000 + number, "title": f"Field lamp, model {number}",
            "url": f"/products/{100000 + number}", "price": round(4.5 + number % 997 * 1.25, 2),
            "inStock": number % 7 != 0, "tags": ["outdoor", "lighting", f"series-{number % 40}"],
            "seller": {"id": number % 300, "name": f"Supplier {number % 300}", "rating": 4.5},
            "summary": f"Lamp {number} runs for {8 + number % 30} hours on one charge, shrugs off "
                       "rain, and folds flat enough for a coat pocket. It comes with a hook, a "
                       "cable and a red filter for watching animals at night.",
            "updatedAt": f"2026-{1 + number % 12:02}-{1 + number % 28:02}T09:30:00Z"}


def product_card(number: int) -> str:
    return ('<li class="product"><div class="photo"><img src="data:," alt=""></div>'
            '<div class="text"><h3><a class="title" href="{url}">{title}</a></h3>'
            '<p class="summary">{summary}</p><span class="price">{price}</span> '
            '<time>{updatedAt}</time></div></li>\n').format(**product(number))


def json_answer(size: int) -> Sample:
    rows = size // len(json.dumps(product(size // 1000), separators=(",", ":")))
    body = json.dumps({"total": rows, "items": [product(number) for number in range(rows)]},
                      separators=(",", ":")).encode()
    return Sample(Response(body, headers={"Content-Type": "application/json"}), body, rows,
                  {name: product(3)[name] for name in FIELDS})


def html_page(size: int) -> Sample:
    rows = size // len(product_card(size // 1000))
    body = ('<!doctype html><title>Lamps</title><nav><a href="/">Home</a></nav><main><ul>'
            f'{"".join(map(product_card, range(rows)))}</ul></main>').encode()
    return Sample(Response(body, headers={"Content-Type": "text/html; charset=utf-8"}), body, rows)


def flat_products(size: int) -> list[dict[str, Any]]:
    """As many as take about that size."""
    def flat(number: int) -> dict[str, Any]:
        return {name: product(number)[name] for name in [*FIELDS, "summary", "updatedAt"]}

    return [flat(number) for number in range(size // len(json.dumps(flat(size // 1000))))]


def xml_answer(size: int) -> Sample:
    rows = flat_products(size)
    items = "".join("<item>%s</item>" % "".join(f"<{name}>{value}</{name}>"
                                                for name, value in row.items()) for row in rows)
    body = f'<?xml version="1.0"?><items>{items}</items>'.encode()
    return Sample(Response(body, headers={"Content-Type": "application/xml"}), body, len(rows))


def csv_answer(size: int) -> Sample:
    rows = flat_products(size)
    text = io.StringIO()
    csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
    body = text.getvalue().encode()
    return Sample(Response(body, headers={"Content-Type": "text/csv"}), body, len(rows))


def recorded(host: str, name: str) -> Optional[Sample]:
    """A public site's answer from the outside data, or None where that is absent."""
    if not (RECORDED / host).is_dir():
        print(f"  SKIPPED: {host}'s {name}, since {RECORDED / host} is absent", flush=True)
        return None
    page = json.loads((RECORDED / host / "cases.json").read_text())["pages"][name]
    body = gzip.decompress((RECORDED / host / page["file"]).read_bytes())
    wanted = {key: value for key, value in page["rows"][page["want"]].items() if key[0] != "_"}
    return Sample(Response(body, headers={"Content-Type": page["type"]}), body, len(page["rows"]),
                  wanted)
