"""The live view on loopback, in this process or as a real `hero serve`, and a client that keeps every byte."""

import html
import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from cli.web import access, network, server
from cli.web.console.desk import Desk
from cli.web.watch import Watch

PATIENCE = 30
"""Seconds after which a test gives up. None measures a time."""


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def raw(self):
        return f"{self.status} {self.headers} {self.text}"

    @property
    def digest(self):
        return re.search(r'data-digest="(\w+)"', self.text)[1]

    @property
    def words(self):
        markup = re.sub(r"<(style|script).*?</\1>", "", self.text, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Stream:
    def __init__(self, response):
        self._response, self.digest = response, None

    def next(self):
        """The data of the next event that is not a heartbeat."""
        while not (line := self._response.readline().decode()).startswith("data: "):
            assert line, "the stream has ended"
        event = json.loads(line.removeprefix("data: "))
        self.digest = event["digest"]
        return event

    def until_it_has(self, answer):
        """All that was sent on the way to that page, and the page itself."""
        sent = [answer.raw]
        while self.digest != answer.digest:
            sent += self.next().values()
        return sent


class Served:
    """The test itself says when the server looks at the campaign."""

    def __init__(self, stack, watch, held, port):
        self._stack, self.watch, self.port = stack, watch, port
        self.gm, self.players = f"/{held.gm}/", f"/{held.players}/"
        self.look = watch.look

    def _connect(self):
        return closing(HTTPConnection(network.LOOPBACK, self.port, timeout=PATIENCE))

    def get(self, path, method="GET", **headers):
        with self._connect() as connection:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            kept = {name: value for name, value in response.getheaders() if name != "content-length"}
            return Answer(response.status, kept, response.read().decode())

    def post(self, path, body, **headers):
        with self._connect() as connection:
            connection.request("POST", path, body, {name.replace("_", "-"): each for name, each in headers.items()})
            response = connection.getresponse()
            return Answer(response.status, dict(response.getheaders()), response.read().decode())

    def stream(self, path, since=""):
        connection = self._stack.enter_context(self._connect())
        connection.request("GET", f"{path}?since={since}")
        return Stream(self._stack.enter_context(connection.getresponse()))

    def crawl(self, root, also=()):
        """Every page that links lead to, from the first and from these other places."""
        found, waiting = {}, [root + place for place in ("", *also)]
        while waiting:
            if (path := waiting.pop()) not in found:
                found[path] = self.get(path)
                waiting += map(html.unescape, re.findall(r'href="(/[^"#]*)', found[path].text))
        return found


@contextmanager
def served(path="campaign.db", *, console=False):
    """With a `console`, the live pages wait for the test's first `look`."""
    watch, held = Watch(Path(path), at_once=not console), access.new_keys()
    desk = Desk(Path(path), seed=1) if console else None
    with ExitStack() as stack:
        listener = stack.enter_context(network.listen(0, lan=False))
        if desk:
            stack.callback(desk.close)
        stack.enter_context(server.running(watch, held, listener, desk))
        yield Served(stack, watch, held, listener.getsockname()[1])


def settings_in(folder):
    """The environment in which a user's settings, and so the keys of their links, are in this folder."""
    return dict.fromkeys(("XDG_CONFIG_HOME", "APPDATA", "HOME"), str(folder))


@contextmanager
def hero_serve(*options, within=(), command=("serve",)):
    """The real program, in this folder, and the links that it prints. `within` is a command to run it under."""
    root = str(Path(__file__).parent.parent)
    with subprocess.Popen(
        [*within, sys.executable, "-m", "cli", *command, "--json", *map(str, options or ("--port", 0))],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | settings_in(Path.cwd()) | {"PYTHONPATH": root},
    ) as process:
        try:
            yield process, json.loads(process.stdout.readline() or process.stderr.read())
        finally:
            process.kill()


def hero_open(*options):
    """The program's own dice are the same each time."""
    return hero_serve(*options, command=("--seed", "1", "open"))
