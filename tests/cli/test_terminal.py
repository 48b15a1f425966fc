"""The three streams: closed, piped, or a Windows console."""

import ctypes
import io
import itertools
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from cli import terminal


@pytest.mark.skipif(sys.platform == "win32", reason="only a POSIX shell closes a stream")
@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&-", ">&- 2>&- <&-"])
def test_a_closed_stream_is_no_error(hero, hero_command, closed):
    done = subprocess.run(
        ["/bin/sh", "-c", f'"$@" note x {closed}', "sh", *hero_command], capture_output=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert hero.json("log")[-1]["command"] == "note x"


def piped(hero_command, data):
    """In a locale that is not UTF-8, as on Windows."""
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    return subprocess.run([*hero_command, "play"], input=data, capture_output=True, env=env, check=False)


def test_pipes_are_utf8_both_ways(hero, hero_command):
    done = piped(hero_command, "note Zoë meets Łucja\n".encode())
    assert "Zoë meets Łucja" in done.stdout.decode()
    assert hero.json("log")[-1]["command"] == 'note "Zoë meets Łucja"'


def test_a_piped_line_that_is_not_utf8_is_refused(hero, hero_command):
    done = piped(hero_command, "note Zoë\n".encode("cp1252"))
    assert (done.returncode, b"is not valid text" in done.stderr) == (1, True)
    assert len(hero.json("log")) == 1


@pytest.mark.parametrize("is_modern", [True, False])
def test_a_windows_console_gets_colour_only_if_it_agrees_to_obey(monkeypatch, is_modern):
    modes = []
    kernel = SimpleNamespace(
        GetConsoleMode=lambda *_: 1, SetConsoleMode=lambda _, mode: modes.append(mode) or is_modern
    )
    console = SimpleNamespace(isatty=lambda: True, fileno=lambda: 1)
    with monkeypatch.context() as windows:
        windows.delenv("NO_COLOR", raising=False)
        windows.delenv("TERM", raising=False)
        windows.setattr(sys, "platform", "win32")
        windows.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        windows.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=lambda _: 7))
        assert terminal.takes_colour(console) is is_modern
        assert not terminal.takes_colour(io.StringIO())
    assert modes == [4]


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("total", [640, 0])
def test_slow_work_has_a_progress_bar_that_is_erased_afterwards(monkeypatch, total):
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setattr(terminal, "time", SimpleNamespace(monotonic=itertools.count(step=2).__next__))
    assert list(terminal.track((n for n in range(640)), total, "Counting " * 20)) == list(range(640))
    _, *bars, erased, rest = screen.getvalue().split("\r")
    assert bars[0].startswith("Counting")
    assert ("50%" in "".join(bars)) is bool(total)
    assert all(bar.isprintable() and len(bar) <= len(erased) for bar in bars)
    assert (erased.strip(), rest) == ("", "")
