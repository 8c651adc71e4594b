"""HAR files, for tests that learn without a browser."""

import base64
import json


def har(url, headers, method="GET", **request):
    """Returns the text of a HAR file with this one request, whose answer is a row for heron."""
    answer = base64.b64encode(b'{"rows":[{"name":"heron"}]}').decode()
    return json.dumps({"log": {"entries": [{
        "startedDateTime": "2026-01-31T09:30:00Z",
        "request": {"method": method, "url": url, **request,
                    "headers": [{"name": name, "value": value} for name, value in headers.items()]},
        "response": {"status": 200, "headers": [], "content": {
            "mimeType": "application/json", "encoding": "base64", "text": answer}}}]}})
