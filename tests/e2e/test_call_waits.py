"""The waits of a call: its turn under a pace, and the end of an event stream."""

import itertools
import signal
import time

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.processes import until


def call(sitecall, *flags, site="shop", **options):
    return sitecall("call", site, "list", *NO_BROWSER, *flags, **options).json


class TestPace:
    @pytest.fixture
    def proxy(self, sitecall, site):
        """Answers for made-up hosts, so that they are never looked up."""
        site.route("{address*}", [{"n": 1}])
        sitecall.env["http_proxy"] = site.url
        return site

    def test_calls_to_a_remote_host_take_turns_across_processes(self, sitecall, proxy):
        sitecall.install("shop", operation("list", "http://shop.test/list"))
        started = time.monotonic()

        calls = [sitecall.start("call", "shop", "list") for _ in range(3)]

        assert all(sitecall.finish(process).json["ok"] for process in calls)
        assert time.monotonic() - started >= 2 * 0.7
        assert [request.target for request in proxy.requests] == ["http://shop.test/list"] * 3

    def test_a_lookup_a_redirect_and_another_site_do_not_wait(self, sitecall, proxy):
        proxy.route("http://shop.test/list", fixture.redirect("/moved"))
        lookup = {"from": {"request": {"method": "GET", "url": "http://shop.test/token"}},
                  "path": "[0].n", "at": ["query:t"]}
        sitecall.install("shop", operation("list", "http://shop.test/list?t=0", slots=[lookup]))
        sitecall.install("other", operation("list", "http://other.test/list"))

        waits = [sitecall.ok("fetch", name, "--json")["meta"]["politenessWaitMs"]
                 for name in ("shop/list", "other/list")]

        assert waits == [0, 0] and len(proxy.requests) == 4

    def test_a_turn_more_than_five_minutes_off_is_refused_at_once(self, sitecall, site):
        site.route("/list", [{"n": 1}])
        sitecall.install("shop", operation("list", site.url + "/list"),
                         pace={"minIntervalMs": 600_000})
        assert call(sitecall)["ok"]

        first, second = call(sitecall), call(sitecall, "--force")

        assert (first["class"], first["retry"]) == ("rate", "after_wait")
        assert 300_000 < second["retryAfterMs"] <= first["retryAfterMs"] <= 600_000
        assert "cooling" not in call(sitecall) and len(site.requests) == 1

    def test_a_turn_within_five_minutes_is_waited_for_until_an_interrupt(self, sitecall, site):
        site.route("/list", [{"n": 1}])
        sitecall.install("shop", operation("list", site.url + "/list"),
                         pace={"minIntervalMs": 300_000})
        assert call(sitecall)["ok"]
        waiting = sitecall.start("call", "shop", "list")

        until(lambda: sitecall.sql("SELECT 1 FROM pace WHERE next_at - asked_at > 300000"),
              "the second call has taken its turn")
        waiting.send_signal(signal.SIGINT)

        assert waiting.wait(timeout=60) != 0 and len(site.requests) == 1


class TestEventStreams:
    @pytest.fixture
    def stream(self, sitecall, site):
        sitecall.install("shop", operation("list", site.url + "/list",
                                           response={"extract": "[*].data.n"}))
        return lambda events: site.route("/list", lambda request: fixture.Response(
            events(), content_type="text/event-stream"))

    @pytest.mark.parametrize("timeout, tier", [("2s", 1),
                                               pytest.param("3600s", 1, marks=pytest.mark.slow),
                                               pytest.param("3600s", 2, marks=pytest.mark.slow)])
    def test_one_that_never_ends_fails_with_its_whole_events(self, sitecall, site, stream, timeout,
                                                             tier):
        def events():
            yield b'data: {"n":0}\n\ndata: {"n":'
            for number in itertools.count(1):
                if site.closing.wait(0.05):
                    return
                yield b'%d}\n\ndata: {"n":' % number

        stream(events)
        site.route("/", "<p>Shop</p>")
        sitecall.install("shop", {**sitecall.operation("shop", "list"), "minTier": tier,
                                  "trigger": {"url": site.url + "/"}})
        result = sitecall.fails("call", "shop", "list", "--timeout", timeout, "--max-tier", tier)

        assert result["unverified"] == list(range(max(len(result["unverified"]), 1)))
        assert "incomplete" in result["reason"] and len(site.received("/list")) == 1

    @pytest.mark.slow
    def test_one_that_was_learned_to_be_endless_gives_its_first_events(self, sitecall, site,
                                                                       stream):
        def events():
            while not site.closing.wait(0.05):
                yield b'data: {"n":7}\n\n'

        stream(events)
        sitecall.ok("add", "shop", "ticker", "--trigger", site.url + "/list", "--extract",
                    "[*].data.n", "--max-tier", 1, "--timeout", "2s")
        result = sitecall.ok("call", "shop", "ticker", "--timeout", "2s")

        assert (result["data"][0], result["complete"]) == (7, False) and "reason" not in result

    @pytest.mark.slow
    def test_the_wait_for_the_first_event_is_not_quiet(self, sitecall, site, stream):
        def events():
            yield b": connected\n\n"
            site.closing.wait(3.5)
            yield b'data: {"n":1}\n\n'

        stream(events)
        result = call(sitecall)

        assert result["data"] == [1] and "reason" not in result
        assert len(site.requests) == 1

    @pytest.mark.parametrize("opening", [b"", b": connected\n\n"])
    def test_one_with_no_event_is_a_timeout(self, sitecall, site, stream, opening):
        def events():
            yield opening
            site.closing.wait()

        stream(events)
        result = call(sitecall, "--timeout", 1)

        assert (result["class"], result["retry"]) == ("error", "safe")
        assert len(site.requests) == 1
