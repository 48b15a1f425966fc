"""A short fight in Firefox and in WebKit. `make test-browsers` runs it, and CONTRIBUTING.md says what it needs.

Playwright's Firefox and WebKit are builds of its own, so this speaks WebDriver to the system's.
"""

import json
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.serving import PATIENCE, hero_open

DRIVERS = {
    "firefox": ("geckodriver", {"moz:firefoxOptions": {"args": ["-headless"]}}),
    "webkit": ("WebKitWebDriver", {}),
}
_LONGER_THAN_A_DOUBLE_TAP = 0.5


class Session:
    def __init__(self, port, capabilities):
        self._port, self._path = port, "/session"
        wanted = capabilities | {"timeouts": {"implicit": 1000 * PATIENCE}}
        self._path += "/" + self.ask("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def ask(self, place, body=None, method="POST"):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=2 * PATIENCE)) as connection:
            connection.request(method, self._path + place, body if body is None else json.dumps(body))
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        assert answer.status == 200, value
        return value

    def find(self, xpath):
        (element,) = self.ask("/element", {"using": "xpath", "value": xpath}).values()
        return f"/element/{element}"

    def tap(self, *labels):
        for label in labels:
            time.sleep(_LONGER_THAN_A_DOUBLE_TAP)
            button = f'//button[normalize-space(text()[1])="{label}" or @data-name="{label}" or @id="{label}"]'
            self.ask(f"{self.find(button)}/click", {})

    def type(self, xpath, text):
        self.ask(f"{self.find(xpath)}/value", {"text": text})


@contextmanager
def driving(program, capabilities):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen([program, f"--port={port}"]) as driver:
        try:
            for _ in range(10 * PATIENCE):
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            session = Session(port, capabilities)
            try:
                yield session
            finally:
                session.ask("", method="DELETE")
        finally:
            driver.terminate()


@pytest.mark.parametrize("engine", DRIVERS)
def test_a_short_fight(bare, engine):
    roster = Path("roster.csv").absolute()
    roster.write_text("name,side,DEX,SPD,weapon,damage,killing\nAnn,party,18,4,axe,2d6,yes\nOrc,foes,9,4,,,\n")
    with hero_open() as (_, links), driving(*DRIVERS[engine]) as gm:
        gm.ask("/window/rect", {"width": 1280, "height": 820})
        gm.ask("/url", {"url": links["gm"]})
        gm.tap("Start the campaign", "Add characters")
        gm.type('//input[@type="file"]', str(roster))
        gm.tap("As the roster says", "Done", "Start a fight")
        gm.find('//h2[.="The fight has started"]')
        gm.type('//input[@id="typed"]', "p2\ue007")
        gm.tap("Orc", "1", "3", "Enter", "4", "Enter", "legs", "entry-5", "Retract", "Yes", "Undo")
        gm.find('//*[@id="said"][contains(., "Undid #6")]')
        bare.ok("note Heron.")
        gm.find('//*[@id="latest"][contains(., "Heron.")]')
    commands = [each["command"] for each in bare.json("log")]
    assert commands[2:5] == ["fight start", "phase 2", "attack Ann Orc --roll 13 --damage 4 --location legs"]
