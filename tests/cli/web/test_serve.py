"""The command itself. Nothing here listens beyond loopback: `test_lan.py` does that."""

import json
import signal
import socket
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import ifaddr
import pyte
import pytest
import segno

from cli.web import network, qr_code
from cli.web.watch import Watch
from tests.serving import PATIENCE, hero_serve, settings_in


@pytest.fixture
def briefly(hero, monkeypatch):
    """`hero serve` stops as soon as it has printed its links."""
    monkeypatch.setattr(Watch, "follow", lambda _: [])
    for name, value in settings_in(Path.cwd() / "settings").items():
        monkeypatch.setenv(name, value)
    return lambda options="": hero(f"serve --port 0 {options}")


def pretend_to_have(monkeypatch, addresses, default=None):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 1), 64, name), ifaddr.IP(address, 24, name)])
        for name, address in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(network, "_on_the_default_route", lambda: default)


def keys_of(outcome):
    return {who: link.split("/")[3] for who, link in json.loads(outcome.out).items()}


def test_the_keys_survive_a_restart_unless_new_ones_are_asked_for(hero, briefly):
    first, again, renewed, after = (keys_of(briefly(f"--json {more}")) for more in ("", "", "--new-keys", ""))
    assert (first, renewed) == (again, after)
    hero.ok("-f other.db init")
    other = keys_of(hero("-f other.db serve --port 0 --json"))
    assert len({key for each in (first, renewed, other) for key in each.values() if len(key) == 32}) == 6


def test_keys_that_are_damaged_or_cannot_be_kept_are_made_anew(briefly):
    first = keys_of(briefly("--json"))
    (file,) = Path("settings").rglob("links/*")
    file.write_bytes(b"\xff\n")
    assert keys_of(briefly("--json")) != first
    file.unlink()
    file.mkdir()
    assert "last only until the server stops" in briefly().err


@pytest.mark.parametrize(("options", "address"), [("", "127.0.0.1"), ("--lan", "0.0.0.0")])
def test_only_lan_asks_to_listen_beyond_loopback_and_prints_a_qr_code(briefly, monkeypatch, options, address):
    asked, coded, create, code = [], [], socket.create_server, segno.make_qr
    monkeypatch.setattr(socket, "create_server", lambda where: asked.append(where) or create((network.LOOPBACK, 0)))
    monkeypatch.setattr(segno, "make_qr", lambda link: coded.append(link) or code(link))
    pretend_to_have(monkeypatch, {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.2"})
    gm, players, *rest = briefly(options).out.splitlines()
    assert (asked, "http://127.0.0.1:" in gm) == ([(address, 0)], True)
    if options:
        assert ("http://192.168.1.2:" in players, "http://172.17.0.1:" in rest[0]) == (True, True)
        assert (coded, "▀" in "".join(rest)) == ([players.split()[1]], True)
    else:
        assert ("http://127.0.0.1:" in players, coded) == (True, [])


@pytest.mark.parametrize("virtual", ["bridge100", "vboxnet0", "VirtualBox Host-Only Ethernet Adapter", "utun3"])
def test_a_virtual_adapter_comes_last_unless_it_has_the_default_route(monkeypatch, virtual):
    addresses = {virtual: "192.168.56.1", "en0": "10.0.0.5"}
    for default, first in ((None, "10.0.0.5"), ("10.0.0.5", "10.0.0.5"), ("192.168.56.1", "192.168.56.1")):
        pretend_to_have(monkeypatch, addresses, default)
        assert network.own_addresses()[0] == first


@pytest.mark.parametrize("light_screen", [False, True])
@pytest.mark.parametrize("in_colour", [False, True])
def test_the_qr_code_is_dark_on_light_on_any_terminal(light_screen, in_colour):
    link, screen = f"http://192.168.100.200:4376/{'f' * 32}/", pyte.Screen(80, 24)
    pyte.Stream(screen).feed("\r\n".join(qr_code.lines(link, in_colour=in_colour)))
    wanted = [list(map(bool, row)) for row in segno.make_qr(link).matrix_iter(border=2)]

    def is_dark(x, y):
        cell = screen.buffer[y // 2][x]
        if cell.data in ("█", "▀▄"[y % 2]):
            return {"000000": True, "default": light_screen}[cell.fg]
        return {"ffffff": False, "default": not light_screen}[cell.bg]

    size = len(wanted)
    left = size + 2 if light_screen and not in_colour else 0
    assert [[is_dark(left + x, y) for x in range(size)] for y in range(size)] == wanted


def test_what_stops_it_starting_is_said_clearly(hero, briefly, monkeypatch):
    with network.listen(0, lan=False) as taken:
        assert "is in use" in hero.refused("serve --port", taken.getsockname()[1])
    assert "--port" in hero("serve --port 70000").err
    assert "There is no campaign at none.db" in hero.refused("-f none.db serve --port 0")
    pretend_to_have(monkeypatch, {"lo": network.LOOPBACK, "eth0": "169.254.3.4"})
    assert "on no network" in hero.refused("serve --port 0 --lan")
    assert not Path("settings").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_stops_it_quietly_with_a_page_open(hero):
    direct = build_opener(ProxyHandler({}))
    with hero_serve() as (process, links), direct.open(f"{links['gm']}fights?since=", timeout=PATIENCE) as stream:
        assert stream.readline().startswith(b"data: ")
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(timeout=PATIENCE), process.returncode) == ("", "", 0)
