"""The manual's pages, read as examples, mentions of commands, and links."""

import re
import shlex
from dataclasses import dataclass, field

from .program import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^(?:<!-- not run: ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
HERE_DOCUMENT = re.compile(r"<<'(\w+)'\n")
PROMPT = "$ "


@dataclass
class Example:
    """One command, the reason why it is not run, and the lines that the page shows below it."""

    command: str
    not_run: str
    shown: list = field(default_factory=list)


def is_whole(command):
    """Returns whether a shell would run the command without waiting for another line."""
    if marker := HERE_DOCUMENT.search(command):
        return command.endswith(f"\n{marker[1]}\n")
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return False
    return not command.endswith("\\\n")


def examples(page):
    """Returns the commands of a page's `sh` and `console` blocks, in order."""
    found = []
    for not_run, language, text in FENCE.findall(page.read_text()):
        for line in text.splitlines(keepends=True) if language in ("sh", "console") else ():
            if found and not is_whole(found[-1].command):
                found[-1].command += line
            elif language == "sh" or line.startswith(PROMPT):
                found.append(Example(line.removeprefix(PROMPT), not_run))
            else:
                found[-1].shown.append(line.strip())
    return found


def prose(page):
    return FENCE.sub("", page.read_text())


def mentions(page):
    """Returns the commands that a page's sentences and tables quote."""
    return [span for span in re.findall(r"`([^`]+)`", prose(page))
            if re.match(r"sitecall(-registry)?\s|scripts/", span)]


def links(page):
    """Returns the targets of a page's links to other files of the project, as (path, anchor)."""
    text = re.sub(r"`[^`]+`", "code", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text)]


def anchors(page):
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)]
