"""Peak memory on large inputs. These are `slow` since a sanitizer's memory says nothing."""

import json
import subprocess
import sys

import pytest

from harness import operation

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="counts in KiB")]

# A child's peak starts from its parent's, so a small parent measures it.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"""


def peak_bytes(sitecall, *words):
    command = [sys.executable, "-c", MEASURE, sitecall.program, *words]
    return int(subprocess.check_output(command, env=sitecall.env))


def rows(count):
    return [{"id": n, "title": f"Brass lamp {n}", "url": f"https://shop.example/{n}",
             "seller": {"name": "Acme", "city": "Leeds"}} for n in range(count)]


@pytest.mark.parametrize("pick", [{}, {"pick": ["id", "absent", "title", "url"]}])
def test_tables_need_at_most_twice_the_memory_of_tsv(sitecall, site, pick):
    site.route("/lamps", {"items": rows(60_000)})
    sitecall.install("shop", operation(
        "list", site.url + "/lamps", response={"extract": "items", **pick}))

    tsv = peak_bytes(sitecall, "call", "shop", "list", "-o", "tsv")

    assert peak_bytes(sitecall, "call", "shop", "list", "-o", "table") <= 2 * tsv
    assert peak_bytes(sitecall, "fetch", "shop/list") <= 2 * tsv


def test_a_har_file_takes_little_more_than_its_size(sitecall, tmp_path):
    content = {"mimeType": "application/json", "text": json.dumps(rows(800))}

    def imported(count):
        entries = [{"request": {"method": "GET", "url": f"https://shop.example/{n}"},
                    "response": {"status": 200, "content": content}} for n in range(count)]
        path = tmp_path / "traffic.har"
        size = path.write_text(json.dumps({"log": {"entries": entries}}))
        return size, peak_bytes(sitecall, "import", path)

    (small, little), (large, much) = imported(20), imported(300)

    assert much - little <= 1.5 * (large - small)
