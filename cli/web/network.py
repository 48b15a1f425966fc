"""Where the server listens, and the links that lead to it."""

import errno
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple

import ifaddr

from cli.web.access import Keys
from ledger.errors import Refused

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
_FAR_AWAY = ("203.0.113.1", 9)  # reserved for examples, so only a default route leads there
_VIRTUAL = re.compile(r"^(br-|bridge|docker|tap|u?tun|veth|virbr|wg|zt)|tailscale|vbox|virtual|vmnet|vpn", re.I)
"""The usual names of adapters that belong to containers, virtual machines and VPNs."""


def listen(port: int, *, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server((EVERY_ADDRESS if lan else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            hint = "`hero serve` or `hero open` may be running in another terminal. Stop that, or give another --port."
            raise Refused(f"Port {port} is in use.", hint) from None
        raise Refused(f"Port {port} cannot be used: {error.strerror}.", "Give another --port, above 1024.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def own_addresses() -> list[str]:
    """This machine's network addresses, with the one that a phone is likeliest to reach first.

    That is the default route's. Then come real adapters before virtual ones, and 192.168, which is usual in homes.
    """
    adapters = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    }
    if not adapters:
        raise Refused("This machine is on no network.", "Join the players' Wi-Fi, or leave out --lan.")
    default = _on_the_default_route()

    def rank(address: str) -> tuple[bool, bool, bool]:
        return address != default, bool(_VIRTUAL.search(adapters[address])), not address.startswith("192.168.")

    return sorted(adapters, key=rank)


def _on_the_default_route() -> str | None:
    """Connecting a UDP socket only looks up the route. Nothing is sent."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as handle:
        handle.connect(_FAR_AWAY)
        return str(handle.getsockname()[0])
    return None


class Links(NamedTuple):
    keys: Keys
    port: int
    room: list[str]  # this machine's addresses, with --lan
    has_console: bool = False

    @property
    def gm(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.keys.gm}/"

    @property
    def players(self) -> list[str]:
        return [f"http://{address}:{self.port}/{self.keys.players}/" for address in self.room or [LOOPBACK]]

    def as_json(self) -> dict[str, str]:
        return {"gm": self.gm, "players": self.players[0]}

    def lines(self) -> list[str]:
        first, *others = self.players
        lines = [f"GM:       {self.gm}", f"Players:  {first}", *(f"     or:  {other}" for other in others), ""]
        if self.room:
            lines.append("The code below is the players' link. It is plain HTTP: use it on a network that you trust.")
        else:
            lines.append("Both work on this machine only. --lan opens the players' page to their phones.")
        if self.has_console:
            return [*lines, "Your link opens in the browser. Leave this running as you play; Ctrl-C stops it."]
        return [*lines, "Go on playing in another terminal. Ctrl-C stops this."]
