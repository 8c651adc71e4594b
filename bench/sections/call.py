"""a cold process prints every row of a 60 KB JSON answer"""

import shutil
import ssl
import subprocess
from pathlib import Path
from typing import Iterator

from tests.fixture import make_certificate

from ..measure import Command, Figure, median_times
from ..samples import JSON_RECIPE, Sample, json_answer
from ..workbench import Workbench

ANSWER_BYTES = 60_000
MEMORY_TARGET_MB = 14
PAGE = """<!doctype html><title>Lamps</title><ul></ul><script>
fetch('/rows').then(answer => answer.json()).then(({items}) => document.querySelector('ul').append(
  ...items.map(({title, price}) =>
    Object.assign(document.createElement('li'), {textContent: `${title} ${price}`}))));
</script>"""


def over_http(bench: Workbench, sample: Sample) -> Iterator[Figure]:
    site = bench.learn("shop", sample)
    site.route("/", PAGE)
    url = site.url + "/rows"
    cookies = bench.folder / "cookies.txt"
    cookies.write_text(f"{site.host}\tFALSE\t/\tFALSE\t0\tsession\t{'5e' * 16}\n")
    bench.sitecall("login", "shop", "--cookies", str(cookies)).run()
    call = bench.sitecall("call", "shop", "rows", "-o", "jsonl", lines=sample.rows)

    ours, curl = median_times(100, call, Command(["curl", "-fsS", url]))
    yield Figure("HTTP, with contract and session", ours, "curl", curl, at_most=1.15)
    yield Figure("HTTP, peak memory", call.peak_megabytes(), "target", MEMORY_TARGET_MB, "MB",
                 at_most=1)
    ours, node, browser = median_times(9, call, bench.node("fetch.js", url, lines=sample.rows),
                                       bench.node("browser.js", site.url, "li", lines=sample.rows))
    yield Figure("HTTP", ours, "Node fetch", node, faster=10)
    yield Figure("HTTP", ours, "a fresh browser", browser, faster=45)


def make_trust_store(folder: Path, certificate: Path) -> tuple[Path, Path]:
    """The system's roots and one more, in the system's two forms: a bundle and a hashed folder."""
    system = ssl.get_default_verify_paths()
    bundle, hashed = folder / "bundle.crt", folder / "hashed"
    bundle.write_bytes(Path(system.cafile).read_bytes() + certificate.read_bytes())
    shutil.copytree(system.capath, hashed, ignore=shutil.ignore_patterns("*.crt", "*.0", "java"))
    shutil.copy(certificate, hashed / "bench.pem")
    subprocess.run(["openssl", "rehash", hashed], check=True, capture_output=True)
    return bundle, hashed


def over_https(bench: Workbench, sample: Sample) -> Iterator[Figure]:
    certificate = make_certificate(bench.folder)
    bundle, hashed = make_trust_store(bench.folder, certificate.path)
    site = bench.site(certificate)
    site.route("/rows", sample.response)
    url = site.url + "/rows"
    bench.install("secure", url, JSON_RECIPE)
    call = bench.sitecall("call", "secure", "rows", "-o", "jsonl", lines=sample.rows)
    call.variables.update(SSL_CERT_DIR=str(hashed), SSL_CERT_FILE="", CURL_CA_BUNDLE="")

    ours, curl = median_times(
        40, call, Command(["curl", "-fsS", "--cacert", str(bundle), "--capath", str(hashed), url]))
    yield Figure("HTTPS, full trust store", ours, "curl", curl, at_most=0.7)


def run(bench: Workbench) -> Iterator[Figure]:
    sample = json_answer(ANSWER_BYTES)
    yield from over_http(bench, sample)
    yield from over_https(bench, sample)
