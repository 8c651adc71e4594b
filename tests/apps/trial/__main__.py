"""Gives sitecall one attempt at each task of real applications, and counts what it gets right."""

import argparse
import json
import os
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Iterator

from ..application import started_in_folder
from .attempt import MODES, attempt, tasks_of
from .judge import Record

APPS = sorted(path.name.split(".")[0] for path in Path(__file__).parent.glob("*.tasks.json"))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/trial", description=__doc__)
    parser.add_argument("apps", metavar="APP", nargs="*", help=f"of {', '.join(APPS)}")
    parser.add_argument("--mode", choices=MODES, default="want")
    parser.add_argument("--only", metavar="TASK")
    parser.add_argument("--base", metavar="URL", help="one application that is already running")
    parser.add_argument("--state", type=Path, metavar="DIR", help="the folder it was started in")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_intermixed_args()
    if unknown := set(options.apps) - set(APPS):
        parser.error(f"no such application: {', '.join(sorted(unknown))}")
    if options.base and not (options.state and len(options.apps) == 1):
        parser.error("--base needs --state and one APP")
    return options


def try_app(app: str, options: argparse.Namespace) -> Iterator[Record]:
    tasks = [task for task in tasks_of(app, options.mode) if options.only in (None, task["name"])]
    if not tasks:
        return
    running = nullcontext((options.base, options.state)) if options.base else started_in_folder(app)
    with running as (base, state):
        for task in tasks:
            yield {"app": app, **attempt(os.environ["SITECALL"], task, base, state, options.mode)}


def summary(results: list[Record]) -> str:
    counts = Counter(result["outcome"] for result in results)
    browserless = sum(result["outcome"] == "right" and result["tier"] == 1 for result in results)
    return (f"{len(results)} tasks: {counts['right']} right ({browserless} with no browser), "
            f"{counts['refused']} refused, {counts['WRONG']} WRONG")


def main() -> None:
    options, results = read_options(), []
    for app in options.apps or APPS:
        for result in try_app(app, options):
            results.append(result)
            if not options.json:
                line = "{app} / {task}: {outcome} (tier {tier}, {seconds} s) {why:.240}"
                print(line.format(**result), flush=True)
    print(json.dumps(results) if options.json else summary(results))


if __name__ == "__main__":
    main()
