"""What a section works with: a scratch folder, loopback sites, and the programs to compare."""

import json
import os
import shutil
from pathlib import Path
from typing import Any, Optional

from packages.python.sitecall import Sitecall
from tests.fixture import Certificate, Site

from .measure import Command
from .samples import Sample

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/release"
BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")


class Workbench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sites: list[Site] = []

    def close(self) -> None:
        for site in self._sites:
            site.close()

    def site(self, certificate: Optional[Certificate] = None) -> Site:
        """An empty site, which lasts as long as the section."""
        site = Site(certificate=certificate)
        site.recording = False
        self._sites.append(site)
        return site

    def sitecall(self, *words: str, home: str = "home", lines: Optional[int] = None) -> Command:
        variables = {"SITECALL_HOME": str(self.folder / home), "SITECALL_BROWSER": browser(),
                     "XDG_CONFIG_HOME": str(self.folder / "config")}
        return Command([str(BUILD / "sitecall"), *words], variables, lines)

    def node(self, script: str, *words: str, lines: Optional[int] = None) -> Command:
        """One of the scripts in bench/node."""
        return Command(["node", str(ROOT / "bench/node" / script), *words],
                       {"BROWSER": browser()}, lines)

    def install(self, name: str, url: str, recipe: dict[str, Any], home: str = "home",
                **keys: Any) -> None:
        """Writes a spec whose one operation, `rows`, reads `url` and has these further keys."""
        operation = {"name": "rows", "readOnly": True, "request": {"method": "GET", "url": url},
                     "trigger": {"url": url}, "response": recipe, **keys}
        self.install_site(name, url, [operation], home)

    def install_site(self, name: str, url: str, operations: list[dict[str, Any]],
                     home: str = "home") -> None:
        sites = self.folder / home / "sites"
        sites.mkdir(parents=True, exist_ok=True)
        (sites / f"{name}.json").write_text(
            json.dumps({"name": name, "baseUrl": url, "operations": operations}))

    def serve(self, name: str, answer: Any, recipe: dict[str, Any]) -> str:
        """Installs NAME/rows for a new site that gives this answer, and returns its address."""
        site = self.site()
        site.route("/", answer)
        self.install(name, site.url + "/", recipe)
        return site.url + "/"

    def learn(self, name: str, sample: Sample) -> Site:
        """Learns NAME/rows, and so its contract, from /rows of a new site. No browser starts."""
        site = self.site()
        site.route("/rows", sample.response)
        self.sitecall("learn", site.url + "/rows", f"{name}/rows", "--max-tier=1",
                      *(f"--want={key}={value}" for key, value in sample.wanted.items())).run()
        return site

    def python_client(self) -> Sitecall:
        """With a server of its own."""
        os.environ["XDG_CONFIG_HOME"] = str(self.folder / "config")
        return Sitecall(program=str(BUILD / "sitecall"), flags=[f"--data-dir={self.folder}/home"])


def read_operation(name: str, url: str, param: str, place: str, **keys: Any) -> dict[str, Any]:
    """An operation of a spec, with one param that `url` has a hole for."""
    return {"name": name, "readOnly": True, "trigger": {"url": url},
            "request": {"method": "GET", "url": url.format(**{param: 1})},
            "params": [{"name": param, "default": "1"}],
            "slots": [{"param": param, "at": [place]}], **keys}


def browser() -> str:
    """The one browser that both sides of a comparison use."""
    installed = (path for name in BROWSERS if (path := shutil.which(name)))
    found = os.environ.get("SITECALL_BROWSER") or next(installed, None)
    if not found:
        raise RuntimeError("no browser was found; name one in SITECALL_BROWSER")
    return found
