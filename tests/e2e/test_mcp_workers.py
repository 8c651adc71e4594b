"""Slow calls over MCP: jobs, cancellation, and the life of the worker processes."""

import os
import signal
import sys
import threading

import pytest

from harness import operation
from harness.processes import descendants, memory_kilobytes, until


@pytest.fixture
def gate():
    """An event that the slow routes of the shop wait for."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def shop(sitecall, site, gate):
    def slowly(request):
        gate.wait()
        return {"done": True}

    site.route("/item/{id}", lambda request: {"id": int(request.params["id"])})
    site.route("/slow", slowly)
    site.route("POST /slow-order", slowly)
    sitecall.install(
        "shop", operation("item", site.url + "/item/{id}"), operation("slow", site.url + "/slow"),
        operation("slowOrder", site.url + "/slow-order", method="POST", body="{}", readOnly=False))
    return site


def start_slow(server):
    return server.start("call_operation", site="shop", op="slow")


def wait_until_gone(pids):
    until(lambda: not set(pids) & set(descendants(0)), f"the processes {pids} have ended")


def test_a_slow_call_becomes_a_job_that_others_join(mcp, shop, gate):
    server = mcp("--job-after", 1)

    pending = server.finish(start_slow(server))
    assert pending["class"] == "pending"
    assert server.finish(start_slow(server))["job"] == pending["job"]
    assert server.call("call_operation", site="shop", op="item", args={"id": "3"})["ok"]
    assert server.finish(server.start("get_job", job=pending["job"]))["class"] == "pending"
    gate.set()

    for _ in range(2):
        assert server.call("get_job", **pending["nextCall"]["args"])["data"] == {"done": True}
    assert len(shop.received("/slow")) == 1
    assert server.call("get_job", job="j0")["class"] == "input"


def test_a_cancelled_call_stops_and_gets_no_answer(mcp, shop):
    server = mcp()
    cancelled = start_slow(server)
    shop.wait_for("/slow")
    workers = descendants(server.process.pid)

    server.notify("notifications/cancelled", {"requestId": cancelled})

    wait_until_gone(workers)
    assert server.call("call_operation", site="shop", op="item", args={"id": "3"})["ok"]
    assert not server.has_answered(cancelled)


def test_a_worker_that_dies_fails_only_its_own_call(mcp, shop, gate):
    server = mcp("--allow-writes", "--job-after", 600)
    doomed = server.start("call_write_operation", site="shop", op="slowOrder")
    shop.wait_for("/slow-order")
    [worker] = descendants(server.process.pid)
    spared = start_slow(server)
    shop.wait_for("/slow")

    os.kill(worker, signal.SIGKILL)

    lost = server.finish(doomed)
    assert (lost["class"], lost["write"], lost["retry"]) == ("error", "may_have_applied", "no")
    gate.set()
    assert server.finish(spared)["ok"]
    assert server.call("call_write_operation", site="shop", op="slowOrder")["class"] == "duplicate"


@pytest.mark.parametrize("ending", ["end of input", "SIGKILL"])
def test_no_worker_or_browser_outlives_the_server(mcp, shop, ending):
    server = mcp("--allow-private")
    start_slow(server)
    server.start("learn_site", url=shop.url + "/slow")
    shop.wait_for("/slow", 2)
    processes = descendants(server.process.pid)
    assert len(processes) > 2

    if ending == "SIGKILL":
        server.process.kill()
        server.process.wait()
    else:
        server.close()

    wait_until_gone(processes)


def footprint(pids):
    """Returns the resident kilobytes and the open descriptors of these processes together."""
    return sum(map(memory_kilobytes, pids)), sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_ten_thousand_calls_leave_memory_and_descriptors_flat(mcp, shop):
    shop.recording = False
    server = mcp(validating=False)

    def make_calls(count):
        for number in range(count):
            answer = server.call("call_operation", site="shop", op="item", args={"id": str(number)})
            assert answer["data"]["id"] == number
        return footprint([server.process.pid, *descendants(server.process.pid)])

    warm_kilobytes, warm_descriptors = make_calls(1000)
    kilobytes, descriptors = make_calls(9000)

    assert descriptors == warm_descriptors
    # SQLite's page cache fills, up to its own 2 MB.
    assert kilobytes < warm_kilobytes + 2500
