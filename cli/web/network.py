"""Where the server listens, and the links that lead to it."""

import errno
import io
import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple

from cli.web.access import Keys
from ledger.errors import Refused

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
_GET_ADDRESS = 0x8915  # Linux calls it SIOCGIFADDR


def listen(port: int, *, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server((EVERY_ADDRESS if lan else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            hint = "`hero serve` may be running in another terminal. Stop that, or give another --port."
            raise Refused(f"Port {port} is in use.", hint) from None
        raise Refused(f"Port {port} cannot be used: {error.strerror}.", "Give another --port, above 1024.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def own_addresses() -> list[str]:
    """This machine's network addresses. Those in 192.168 come first, as they are usual in homes."""
    found = [each for each in map(IPv4Address, _addresses()) if not (each.is_loopback or each.is_link_local)]
    if not found:
        raise Refused("This machine is on no network.", "Join the players' Wi-Fi, or leave out --lan.")
    return sorted(map(str, found), key=lambda address: not address.startswith("192.168."))


def _addresses() -> list[str]:
    found: list[str] = []
    if sys.platform == "linux":  # where the machine's own name often stands for loopback alone
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # it has none
                    found.append(
                        socket.inet_ntoa(fcntl.ioctl(handle, _GET_ADDRESS, name.encode().ljust(40, b"\0"))[20:24])
                    )
    else:
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return found


class Links(NamedTuple):
    keys: Keys
    port: int
    room: list[str]  # this machine's addresses, with --lan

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
            lines += [
                *_qr_code(first),
                "That is the players' link. It is plain HTTP: use it on a network that you trust.",
            ]
        else:
            lines.append("Both work on this machine only. --lan opens the players' page to their phones.")
        return [*lines, "Go on playing in another terminal. Ctrl-C stops this."]


def _qr_code(link: str) -> list[str]:
    import segno

    segno.make_qr(link).terminal(out=(text := io.StringIO()), compact=True, border=2)
    return text.getvalue().splitlines()
