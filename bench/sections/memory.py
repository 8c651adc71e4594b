"""the peak memory of large inputs"""

import json
from pathlib import Path
from typing import Iterator

from ..measure import Figure
from ..samples import JSON_RECIPE, MEGABYTE, html_page, json_answer
from ..workbench import Workbench

HAR_BYTES = 180 * MEGABYTE
BODY_BYTES = 200_000


def of_forms(bench: Workbench) -> Iterator[Figure]:
    bench.serve("shop", json_answer(10 * MEGABYTE).response, JSON_RECIPE)
    tsv = bench.sitecall("call", "shop", "rows", "-o", "tsv").peak_megabytes()
    for label, words in (("-o table", "call shop rows -o table"), ("fetch", "fetch shop/rows")):
        yield Figure(f"10 MB of JSON, {label}", bench.sitecall(*words.split()).peak_megabytes(),
                     "-o tsv", tsv, "MB", at_most=2)


def write_har(path: Path) -> None:
    """Pages and JSON answers in turn."""
    samples = [html_page(BODY_BYTES), json_answer(BODY_BYTES)]
    with path.open("w") as file:
        file.write('{"log":{"entries":[')
        number = 0
        while file.tell() < HAR_BYTES:
            sample = samples[number % 2]
            content = {"mimeType": "application/json" if number % 2 else "text/html",
                       "size": len(sample.body), "text": sample.body.decode()}
            file.write("," * bool(number) + json.dumps({
                "request": {"method": "GET", "url": f"http://shop.example/{number}"},
                "response": {"status": 200, "content": content}}))
            number += 1
        file.write("]}}")


def run(bench: Workbench) -> Iterator[Figure]:
    yield from of_forms(bench)
    har = bench.folder / "shop.har"
    write_har(har)
    yield Figure("importing a HAR file", bench.sitecall("import", str(har)).peak_megabytes(),
                 "the file", har.stat().st_size / MEGABYTE, "MB", at_most=2)
