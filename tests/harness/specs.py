"""Hand-written operations, for tests in which learning is not the point."""

import re
from urllib.parse import quote, urlsplit

HOLE = re.compile(r"\{(\w+)\}")


def operation(name, url, examples=None, method="GET", headers=None, body=None, **keys):
    """Returns a read of `url`, with a slot for each `{param}` that is a whole segment or value.

    `examples` maps params to their examples. Other keys are the spec's own, and replace the
    defaults: operation("find", site.url + "/api?q={q}", {"q": "otter"}, response={...}).
    """
    examples = examples or {}
    parts = urlsplit(url)
    places = [(f"path:{index}", segment) for index, segment in enumerate(parts.path.split("/")[1:])]
    places += [(f"query:{key}", value)
               for key, _, value in (pair.partition("=") for pair in parts.query.split("&"))]
    slots = [{"param": hole[1], "at": [place]}
             for place, value in places if (hole := HOLE.fullmatch(value))]
    params = [{"name": param, **({"example": examples[param]} if param in examples else {})}
              for param in dict.fromkeys([*(slot["param"] for slot in slots), *examples])]

    stored_url = HOLE.sub(lambda hole: quote(str(examples.get(hole[1], "x")), safe=""), url)
    request = {"method": method, "url": stored_url, "headers": headers or {}}
    if body is not None:
        request["body"] = body
    return {"name": name, "readOnly": True, "request": request, "slots": slots, "params": params,
            "trigger": {"url": url}, "match": {"method": method, "path": HOLE.sub("*", parts.path)},
            **keys}
