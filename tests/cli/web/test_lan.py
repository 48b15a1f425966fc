"""`--lan` for real: a laptop and a phone, each a network namespace of the test's own, joined by a cable."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.serving import PATIENCE, hero_serve

LAPTOP, PHONE, VIRTUAL = "10.77.0.2", "10.77.0.3", "192.168.122.1"
FETCH = """
import http.client, json, sys, urllib.parse
link = urllib.parse.urlsplit(sys.argv[1])
connection = http.client.HTTPConnection(link.netloc, timeout=int(sys.argv[2]))
try:
    connection.request("GET", f"{link.path}?{link.query}")
except ConnectionRefusedError:
    sys.exit(print(json.dumps(["refused", ""])))
answer = connection.getresponse()
beats_or_changes = (answer.readline() for _ in range(20))
text = next(line for line in beats_or_changes if line.startswith(b"data: ")) if link.query else answer.read()
print(json.dumps([answer.status, text.decode()]))
"""


class Host:
    """A network namespace, which lasts as long as the process that holds it."""

    def __init__(self, stack, *unshare):
        command = [*unshare, "--net", "sh", "-c", "echo ready; exec cat"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        holder = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        if not holder.stdout.readline():
            pytest.skip(f"A network namespace cannot be made here: {holder.stderr.read().strip()}")
        self.pid = holder.pid
        self.within = ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]

    def ip(self, *commands):
        done = subprocess.run(
            [*self.within, "ip", "-batch", "-"], input="\n".join(commands), text=True, capture_output=True
        )
        if "Unknown device type" in done.stderr:
            pytest.skip("This kernel has no veth devices, to join two network namespaces.")
        assert done.returncode == 0, done.stderr

    def fetch(self, link):
        return json.loads(subprocess.check_output([*self.within, sys.executable, "-c", FETCH, link, str(PATIENCE)]))


@pytest.fixture
def room(duel):
    """The laptop also has a virtual adapter, which comes first and has a homely address that the phone cannot reach."""
    if missing := [program for program in ("unshare", "nsenter", "ip") if not shutil.which(program)]:
        pytest.skip(f"Network namespaces need Linux, with {', '.join(missing)} on the PATH.")
    with ExitStack() as stack:
        laptop = Host(stack, "unshare", "--map-root-user")
        phone = Host(stack, *laptop.within, "unshare")
        laptop.ip(
            "link add virbr0 type veth peer name guest",
            f"link add wlan0 type veth peer name wlan0 netns {phone.pid}",
            f"address add {VIRTUAL}/24 dev virbr0",
            f"address add {LAPTOP}/24 dev wlan0",
            *(f"link set {device} up" for device in ("lo", "virbr0", "guest", "wlan0")),
        )
        phone.ip(f"address add {PHONE}/24 dev wlan0", "link set wlan0 up")
        yield laptop, phone


def test_a_phone_gets_the_players_page_and_its_changes_and_never_the_gms(hero, room):
    laptop, phone = room
    with hero_serve("--lan", within=laptop.within) as (_, links):
        assert urlsplit(links["players"]).hostname == LAPTOP
        status, page = phone.fetch(links["players"])
        assert (status, "Wren" in page, "90/90" in page) == (200, True, False)
        digest = page.split('data-digest="')[1].split('"')[0]
        hero.ok("note Heron.")
        assert "Heron." in phone.fetch(f"{links['players']}?since={digest}")[1]
        assert phone.fetch(links["gm"].replace("127.0.0.1", LAPTOP))[0] == 404
        assert laptop.fetch(links["gm"])[0] == 200


def test_without_lan_a_phone_cannot_connect(room):
    laptop, phone = room
    with hero_serve(within=laptop.within) as (_, links):
        assert laptop.fetch(links["players"])[0] == 200
        assert phone.fetch(links["players"].replace("127.0.0.1", LAPTOP))[0] == "refused"


def test_the_default_routes_address_comes_first_whatever_the_adapters_are_called(room):
    laptop, phone = room
    laptop.ip("link set virbr0 down", "link set virbr0 name eth0", "link set eth0 up", f"route add default via {PHONE}")
    with hero_serve("--lan", within=laptop.within) as (_, links):
        assert (urlsplit(links["players"]).hostname, phone.fetch(links["players"])[0]) == (LAPTOP, 200)
