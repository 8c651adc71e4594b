"""every output form and every job of many rows, beside a tenth of the input"""

import itertools
import json
from typing import Any, Callable, Iterator

from tests.fixture import Response

from ..measure import Command, Figure, median_times
from ..samples import CSV_RECIPE, JSON_RECIPE, MEGABYTE, XML_RECIPE, Sample, csv_answer, \
    json_answer, product, xml_answer
from ..workbench import Workbench, read_operation

ROUNDS = 5
MOST_GROWTH = 11
ANSWER_BYTES = 5 * MEGABYTE
CALLS = 1000
EQUAL_ROWS = 10_000


def scaled(label: str, whole: Command, tenth: Command) -> Figure:
    ours, smaller = median_times(ROUNDS, whole, tenth)
    return Figure(label, ours, "a tenth of it", smaller, at_most=MOST_GROWTH)


def install_both(bench: Workbench, name: str, make: Callable[[int], Sample],
                 recipe: dict[str, Any]) -> None:
    """Installs the sites NAME and NAME-tenth."""
    bench.serve(name, make(ANSWER_BYTES).response, recipe)
    bench.serve(f"{name}-tenth", make(ANSWER_BYTES // 10).response, recipe)


def both(bench: Workbench, command: str, site: str, *words: str) -> list[Command]:
    """The command for each of the two sites, which {} in a word stands for."""
    return [bench.sitecall(command, name, "rows", *(word.format(name) for word in words))
            for name in (site, f"{site}-tenth")]


def of_one_answer(bench: Workbench) -> Iterator[Figure]:
    install_both(bench, "json", json_answer, JSON_RECIPE)
    install_both(bench, "xml", xml_answer, XML_RECIPE)
    install_both(bench, "csv", csv_answer, CSV_RECIPE)
    for flags in ("-o json", "-o jsonl", "-o csv", "-o tsv", "-o table", "--typed -o jsonl",
                  "--changes -o json"):
        yield scaled(f"5 MB of JSON, {flags}", *both(bench, "call", "json", *flags.split()))
    for kind in ("xml", "csv"):
        yield scaled(f"5 MB of {kind.upper()}", *both(bench, "call", kind, "-o", "jsonl"))
    yield scaled("sync, nothing changed",
                 *both(bench, "sync", "json", "--key=id", f"--into={bench.folder}/{{}}.db"))


def of_changing_answers(bench: Workbench) -> Iterator[Figure]:
    """Each answer has the rows of the one before, with another price in every one."""
    for name, size in (("moving", ANSWER_BYTES), ("moving-tenth", ANSWER_BYTES // 10)):
        bodies = [json_answer(size).body.replace(b'"price":', b'"price":%d' % digit)
                  for digit in (1, 2)]
        turns = itertools.cycle(Response(body, headers={"Content-Type": "application/json"})
                                for body in bodies)
        bench.serve(name, lambda _, turns=turns: next(turns), {**JSON_RECIPE, "key": "id"})
    yield scaled("--changes, every row changed",
                 *both(bench, "call", "moving", "--changes", "-o", "json"))
    yield scaled("sync, every row changed",
                 *both(bench, "sync", "moving", f"--into={bench.folder}/{{}}.db"))


def of_equal_rows(bench: Workbench) -> Iterator[Figure]:
    """No field tells them apart, so each has to be numbered."""
    for name, count in (("alike", EQUAL_ROWS), ("alike-tenth", EQUAL_ROWS // 10)):
        bench.serve(name, [{"title": "Lamp"}] * count, {})
    yield scaled(f"--changes, {EQUAL_ROWS} equal rows",
                 *both(bench, "call", "alike", "--changes", "-o", "json"))


def of_many_calls(bench: Workbench) -> Iterator[Figure]:
    site = bench.site()
    site.route("/list", lambda request: [{"id": number, "url": f"{site.url}/item/{number}"}
                                         for number in range(int(request.query["count"]))])
    site.route("/item/{id}", lambda request: {**product(0), "id": request.params["id"]})
    bench.install_site("shop", site.url, [
        read_operation("list", site.url + "/list?count={count}", "count", "query:count"),
        read_operation("item", site.url + "/item/{id}", "id", "path:1")])

    def each(count: int) -> Command:
        file = bench.folder / f"{count}.jsonl"
        file.write_text("".join(json.dumps({"id": number}) + "\n" for number in range(count)))
        return bench.sitecall("call", "shop", "item", "--each", str(file), "-o", "jsonl",
                              lines=count)

    def follow(count: int) -> Command:
        return bench.sitecall("call", "shop", "list", f"count={count}", "--follow", "item", "-o",
                              "jsonl", lines=count)

    yield scaled(f"--each, {CALLS} rows", each(CALLS), each(CALLS // 10))
    yield scaled(f"--follow, {CALLS} rows", follow(CALLS), follow(CALLS // 10))


def run(bench: Workbench) -> Iterator[Figure]:
    yield from of_one_answer(bench)
    yield from of_changing_answers(bench)
    yield from of_equal_rows(bench)
    yield from of_many_calls(bench)
