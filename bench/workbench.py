"""What a section works with: a scratch folder, loopback sites, and the programs to compare."""

import json
import os
import shutil
from pathlib import Path
from typing import Any, Optional

from tests.fixture import Certificate, Site

from .measure import Command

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
        sites = self.folder / home / "sites"
        sites.mkdir(parents=True, exist_ok=True)
        (sites / f"{name}.json").write_text(
            json.dumps({"name": name, "baseUrl": url, "operations": [operation]}))


def browser() -> str:
    """The one browser that both sides of a comparison use."""
    installed = (path for name in BROWSERS if (path := shutil.which(name)))
    found = os.environ.get("SITECALL_BROWSER") or next(installed, None)
    if not found:
        raise RuntimeError("no browser was found; name one in SITECALL_BROWSER")
    return found
