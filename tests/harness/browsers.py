"""Real browsers and desktop services for tests. None can reach anything but loopback."""

import subprocess
from contextlib import contextmanager

from .processes import needs, running

CHROMIUMS = ["chromium", "chromium-headless-shell"]
FIREFOX_PREFERENCES = """
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", PROXY);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", PROXY);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.sessionstore.interval", 200);
user_pref("browser.sessionstore.interval.idle", 200);
"""


def everyday_chromium(env, folder, url, proxy, store="basic"):
    """Runs Chromium as a user does. What is not for loopback goes to `proxy`, a fixture site."""
    needs("chromium")
    return running(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
                    "--remote-debugging-port=0", f"--user-data-dir={folder}",
                    f"--password-store={store}", f"--proxy-server={proxy.url}",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", url],
                   env)


def everyday_firefox(env, folder, url, proxy):
    needs("firefox-esr")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "user.js").write_text(FIREFOX_PREFERENCES.replace("PROXY", str(proxy.port)))
    return running(["firefox-esr", "--headless", "--no-remote", "--profile", folder, url], env)


@contextmanager
def screen(env):
    """Runs an X server, and yields the value of DISPLAY."""
    needs("Xvfb")
    # By default the server resets when its last client leaves, and drops one that is connecting.
    with running(["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp",
                  "-screen", "0", "1000x800x24"], env, stdout=subprocess.PIPE) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()
        server.wait()


@contextmanager
def keyring(env, runtime_folder):
    """Runs a D-Bus session with an unlocked keyring, and yields the variables that lead to it."""
    needs("dbus-run-session", "gnome-keyring-daemon", "secret-tool")
    runtime_folder.mkdir(mode=0o700)
    variables = {"XDG_RUNTIME_DIR": str(runtime_folder)}
    script = ("printf test | gnome-keyring-daemon --foreground --unlock --components=secrets "
              '>/dev/null & until dbus-send --print-reply --dest=org.freedesktop.DBus / '
              "org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null; "
              'do sleep 0.1; done; echo "$DBUS_SESSION_BUS_ADDRESS"; wait')
    with running(["dbus-run-session", "sh", "-c", script], {**env, **variables},
                 stdout=subprocess.PIPE) as session:
        yield {**variables, "DBUS_SESSION_BUS_ADDRESS": session.stdout.readline().decode().strip()}
