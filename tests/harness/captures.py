"""Reads a stored capture: one line of JSON, then the bodies."""

import json
from html.parser import HTMLParser

from .sealed import unseal_bytes


class Capture:
    def __init__(self, sitecall, name):
        stored = unseal_bytes("captures", (sitecall.home / "captures" / name).read_bytes())
        line, newline, rest = stored.partition(b"\n")
        self.index = json.loads(line)
        self.bodies = newline + rest

    def body(self, place):
        return place and self.bodies[place[0]:place[0] + place[1]]

    @property
    def drawn(self):
        """The page as it was seen, or None."""
        html = self.body(self.index.get("renderedHtml"))
        return html and html.decode()

    def elements(self):
        """The attributes of each drawn element that has an id."""
        found = {}
        parser = HTMLParser()
        parser.handle_starttag = lambda _, pairs: found.update({dict(pairs).get("id"): dict(pairs)})
        parser.feed(self.drawn)
        del found[None]
        return found

    def exchanges(self, part):
        """The exchanges whose address holds `part`."""
        return [each for each in self.index["exchanges"] if part in each["request"]["url"]]


def capture(sitecall, *args):
    return Capture(sitecall, sitecall.ok("capture", *args)["capture"])
