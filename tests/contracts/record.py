"""Writes the contracts of the bundled public specs again, from the recorded answers.

    cmake --build build/release --target record_contract
    python3 -m tests.contracts.record build/release/record_contract
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from ..harness import ROOT
from ..harness.recordings import CASES, SPECS, recordings

# A recording shows the currency and the size of one visitor's numbers, not those of the next.
LOCAL_FACTS = ("currency", "leastScale", "mostScale", "whole")
# These take more kinds of value than their recordings have, as in another language.
ANY_KIND = {"airbnb": ("id", "price", "per", "rating"), "amazon": ("asin",),
            "crates-io": ("version",), "steam": ("price", "releaseDate"),
            "x": ("location.location",)}
# In one answer a picture or a title tells the rows apart too, but only these do so for good.
IDENTITIES = ("id", "asin", "bookId", "itemKey")


def spec_path(name):
    return ROOT / "specs/public" / f"{name}.json"


def record(program, case):
    pages = recordings(case)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(index)) for index in range(len(pages))]
        for file, page in zip(files, pages):
            file.write_bytes(page["body"])
        contract = json.loads(subprocess.check_output(
            [program, spec_path(case.site), case.operation["name"], pages[0]["type"], *files]))
    contract.pop("params", None)
    for name, column in contract["columns"].items():
        for fact in LOCAL_FACTS:
            column.pop(fact, None)
        if name in ANY_KIND.get(case.site, ()):
            column["kinds"] = ""
        if name in IDENTITIES and "key" in contract:
            contract["key"] = name
    return contract


def main(program):
    for case in CASES:
        case.operation["contract"] = record(program, case)
    for name in {case.site for case in CASES}:
        spec_path(name).write_text(json.dumps(SPECS[name], indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
