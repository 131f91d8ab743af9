"""`keyness open` in a process of its own, and plain requests to it."""

import json
import os
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        assert self.status == 200, self.body
        return json.loads(self.body)

    @property
    def error(self):
        assert 400 <= self.status < 500, self.body
        error = json.loads(self.body)["error"]
        assert "\n" not in error
        return error


class Served:
    def __init__(self, data, *arguments, browser=False, **environment):
        self.data = Path(data)
        command = [sys.executable, "-m", "spacy_keyness", "open", *map(str, arguments)]
        self.process = subprocess.Popen(
            command + ["--no-browser"] * (not browser),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"KEYNESS_DATA_DIR": str(data)} | environment,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.communicate()[1]
        self.address = urlsplit(self.url)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def stop(self, signal=None):
        """Gives what it wrote to standard error."""
        if self.process.poll() is None:
            self.process.send_signal(signal) if signal else self.process.terminate()
            self.said = self.process.communicate(timeout=20)[1]
        return self.said

    def begin(self, method, path, body=None, headers=None, **query):
        """Gives the connection. A path with no slash first is below the key."""
        query = {name: json.dumps(it) if isinstance(it, dict) else it for name, it in query.items()}
        path = path if path.startswith("/") else self.address.path + path
        connection = HTTPConnection(self.address.netloc, timeout=120)
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, f"{path}?{urlencode(query)}", body, headers or {})
        return connection

    def ask(self, method, path, body=None, headers=None, **query):
        connection = self.begin(method, path, body, headers, **query)
        answer = connection.getresponse()
        answer = Answer(answer.status, dict(answer.getheaders()), answer.read())
        connection.close()
        return answer

    def get(self, path, **query):
        return self.ask("GET", path, **query)

    @property
    def start(self):
        """The path of the corpus that the command named."""
        return f"api/corpora/{self.get('api/state').json['start']}"

    def add(self, files, name="dropped"):
        corpus = f"api/corpora/{self.ask('POST', 'api/corpora', {'name': name}).json['id']}"
        for file, data in files.items():
            assert self.ask("PUT", f"{corpus}/file", data, name=file).json == {}
        return corpus

    def settled(self, corpus):
        while (about := self.get(corpus).json)["status"] == "tagging":
            time.sleep(0.05)
        return about
