import compileall
import gc
import json
import os
import re
import shlex
import shutil
import signal
import sys
from functools import cache
from pathlib import Path
from typing import ClassVar, NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from cli.shell import hero as shell
from ledger.model import frozen
from ledger.store import connection
from projections.report import page

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C, and so would its children
gc.set_threshold(50_000)  # much as `hero` itself does
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def _updated_strictly(original, values, quickly=frozen.updated):
    assert values.keys() <= vars(original).keys(), (
        f"{type(original).__name__} has no {values.keys() - vars(original).keys()}"
    )
    return quickly(original, values)


frozen.updated = _updated_strictly  # `replace` then refuses a misspelt field
page.environment = cache(page.environment)  # or every report would compile the same templates again


def pytest_sessionstart(session):
    """Under PYTHONDONTWRITEBYTECODE, every real `hero` that a test starts would otherwise compile the program anew."""
    if not hasattr(session.config, "workerinput"):
        for package in ("benchmarks", "cli", "ledger", "projections"):
            compileall.compile_dir(session.config.rootpath / package, quiet=2)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def _files_here():
    return frozenset((path, path.read_bytes()) for path in Path().rglob("*") if path.is_file())


class Hero:
    """The `hero` command, run in this process, in an empty folder."""

    _prepared: ClassVar = {}

    def __init__(self, capture):
        self._capture = capture

    def __call__(self, line, *more):
        self._capture.readouterr()
        status = shell.run([*shlex.split(line), *map(str, more)])
        return Outcome(status, *self._capture.readouterr())

    def ok(self, line, *more):
        outcome = self(line, *more)
        assert (outcome.status, outcome.err) == (0, "")
        return outcome.out

    def json(self, line, *more):
        return json.loads(self.ok(line, *more, "--json"))

    def refused(self, line, *more, status=1):
        """The error of a command that must fail cleanly."""
        outcome = self(line, *more)
        assert (outcome.status, outcome.out) == (status, "")
        assert outcome.err.startswith("Error: ")
        return outcome.err

    def script(self, text):
        """Run the lines of a session file."""
        Path("script.hero").write_text(text, encoding="utf-8")
        return self.ok("run script.hero")

    def prepare(self, line, *more):
        """`ok`, for a fixture. Once a line has run on the same files, the files that it wrote are only copied."""
        key = (before := _files_here(), line, more)
        if key in self._prepared:
            for path, data in self._prepared[key]:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        else:
            self.ok(line, *more)
            self._prepared[key] = _files_here() - before

    def prepare_script(self, text):
        Path("script.hero").write_text(text, encoding="utf-8")
        self.prepare("run script.hero")

    def character(self, name):
        return self.json("status", name)["characters"][0]


@pytest.fixture
def durable():
    """Whether this process's commits wait for the disk. The tests of storage say that they do."""
    return False


@pytest.fixture
def bare(tmp_path, monkeypatch, capsys, durable):
    """`hero` with no campaign yet."""
    if not durable:
        monkeypatch.setattr(connection, "_WRITING", (*connection._WRITING, "synchronous=OFF"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HERO_FILE", raising=False)
    monkeypatch.setenv("HERO_USER", "gm")
    return Hero(capsys)


@pytest.fixture
def hero(bare):
    """`hero` with a new campaign under the house rules."""
    bare.prepare("init")
    return bare


@pytest.fixture(scope="session")
def hero_command():
    """The start of an argument list that runs the real program."""
    return [sys.executable, "-m", "cli"]


@pytest.fixture(scope="session")
def chromium():
    """How to launch it. `HERO_CHROMIUM` names one that is not on the PATH.

    It is spared an emulated GPU, and the hidden pages that it would load beside each of ours. Only the last
    `--disable-features` counts, so ours repeats Playwright's.
    """
    from playwright.sync_api import sync_playwright

    names = filter(None, (os.environ.get("HERO_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"))
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("HERO_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("No browser: install Chromium, or set HERO_CHROMIUM to one, to test the pages.")
    no_gpu = ["--disable-gpu", "--disable-software-rasterizer"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=no_gpu) as plain:
        line = plain.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    unwanted = re.findall(r"--disable-features=([\w,]+)", line)
    unwanted += ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"]
    return {"executable_path": path, "args": [*no_gpu, f"--disable-features={','.join(unwanted)}"]}


@pytest.fixture(scope="module")
def browser(chromium):
    """A real one. It lasts only for a module, as Playwright holds this thread's event loop."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(**chromium) as browser:
        yield browser
