"""The registry program, and a client that speaks its protocol without sitecall's help."""

import base64
import hashlib
import http.client
import json
import subprocess
import time
from dataclasses import dataclass

from .program import FAULT_REPORT, PROGRAM

REGISTRY_PROGRAM = PROGRAM.with_name("sitecall-registry")
PUBLIC_KEY_BYTES = 32


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def version_hash(site, operation):
    text = json.dumps(operation, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(f"{site}\n{text}".encode()).hexdigest()


class Key:
    """An Ed25519 key that the openssl program makes and signs with."""

    def __init__(self, path):
        self.path = path
        self._openssl("genpkey", "-algorithm", "ed25519", "-out", path)
        der = self._openssl("pkey", "-in", path, "-pubout", "-outform", "DER")
        self.public = base64url(der[-PUBLIC_KEY_BYTES:])

    def headers(self, method, target, body, age_seconds=0):
        stamp = str(int((time.time() - age_seconds) * 1000))
        text = self.path.with_suffix(".signed")
        text.write_text(f"{method}\n{target}\n{stamp}\n{hashlib.sha256(body).hexdigest()}")
        signature = self._openssl("pkeyutl", "-sign", "-rawin", "-inkey", self.path, "-in", text)
        return {"x-aa-key": self.public, "x-aa-ts": stamp, "x-aa-sig": base64url(signature)}

    @staticmethod
    def _openssl(*words):
        return subprocess.run(["openssl", *words], check=True, stdout=subprocess.PIPE).stdout


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Registry:
    """A running sitecall-registry on a free port, with its catalog in `folder`."""

    def __init__(self, folder, *flags):
        self.command = [REGISTRY_PROGRAM, "--data", folder, *map(str, flags)]
        self.start()

    def start(self):
        self.process = subprocess.Popen([*self.command, "--listen", "127.0.0.1:0"], text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        line = self.process.stdout.readline()
        assert line.startswith("listening on "), self.process.communicate()
        self.url = line.split()[-1]

    def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            _, errors = self.process.communicate()
            assert self.process.returncode == 0 and not FAULT_REPORT.search(errors), errors

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def send(self, method, target, body=None, headers=None):
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=60)
        try:
            connection.request(method, target, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, target, headers=None):
        return self.send("GET", target, headers=headers)

    def post(self, key, target, value):
        body = json.dumps(value).encode()
        return self.send("POST", target, body, key.headers("POST", target, body))
