"""searching a registry by one to three words, inside its process"""

from typing import Iterator

from ..measure import Command, Figure
from ..workbench import BUILD, Workbench


def run(bench: Workbench) -> Iterator[Figure]:
    driver = Command([str(BUILD / "bench_search"), str(bench.folder / "registry"), "1000", "10000"],
                     {"XDG_CONFIG_HOME": str(bench.folder)})
    smaller, larger = map(float, driver.output().split())
    yield Figure("Searching 10,000 sites", larger, "1,000 sites", smaller, at_most=3)
