"""Who is let in. Requests from the room are made up, and handed straight to the guard."""

import pytest
from starlette.requests import Request

from cli.web import access, network, server

KEYS = access.new_keys()
LAPTOP, PHONE, LOOPBACK = "192.168.1.2", "192.168.1.7", network.LOOPBACK


@pytest.mark.parametrize(
    ("client", "own", "host", "key", "expected"),
    [
        (PHONE, LAPTOP, LAPTOP, KEYS.players, "players"),
        (PHONE, LAPTOP, LAPTOP, KEYS.gm, 404),
        (PHONE, LAPTOP, LOOPBACK, KEYS.gm, 400),
        (PHONE, LAPTOP, "localhost", KEYS.gm, 400),
        (PHONE, LOOPBACK, LOOPBACK, KEYS.gm, 404),
        (LOOPBACK, LAPTOP, LAPTOP, KEYS.gm, 404),
        (PHONE, LAPTOP, "elsewhere.example", KEYS.players, 400),
        (LOOPBACK, LOOPBACK, "localhost", KEYS.gm, "gm"),
    ],
    ids=range(8),
)
def test_the_room_gets_only_the_players_page(client, own, host, key, expected):
    scope = {"type": "http", "method": "GET", "path": f"/{key}/", "client": (client, 5000), "server": (own, 4376)}
    found = access.admit(Request(scope | {"headers": [(b"host", f"{host}:4376".encode())]}), KEYS)
    assert (found.status if isinstance(found, access.Refusal) else "players" if found.players else "gm") == expected


def test_without_a_key_there_is_nothing_to_see(site):
    for path in ("/", "/fights", "/%C3%A9/", "/%ff/", site.players[:-2] + "/", "//" + site.gm, "/?since="):
        answer = site.get(path)
        assert (answer.status, answer.text) == (404, "There is nothing here. Ask the GM for the link.")


def test_the_players_key_opens_none_of_the_gms_places(site):
    for place in ("log", "log?search=ford", "sessions", "session/1", "characters", "../log"):
        assert site.get(site.players + place).status == 404


def test_another_host_and_any_method_that_writes_are_refused(site):
    assert site.get(site.gm, Host=f"elsewhere.example:{site.port}").status == 400
    assert {site.get(site.gm, method).status for method in ("POST", "PUT", "PATCH", "DELETE")} == {405}
    assert site.get(site.gm, "HEAD")[::2] == (200, "")


@pytest.mark.parametrize("place", ["nowhere", "fight/x", "fight/-1", f"fight/{'9' * 30}", "character/x", "recap/7"])
def test_an_address_that_leads_nowhere_gets_a_page_with_the_way_back(site, place):
    for root in (site.gm, site.players):
        answer = site.get(root + place)
        assert (answer.status, "Table Fights Recap" in answer.words) == (404, True)


def test_a_slash_too_few_or_too_many_is_put_right(site):
    for asked, meant in ((site.players[:-1], site.players), (f"{site.gm}log/", f"{site.gm}log")):
        assert site.get(asked).headers["location"] == f"http://{LOOPBACK}:{site.port}{meant}"


def test_every_answer_has_a_strict_policy_and_is_not_kept(site):
    for path in ("/", site.players, f"{site.gm}nowhere"):
        headers = site.get(path).headers
        assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'sha256-")
        assert (headers["referrer-policy"], headers["cache-control"]) == ("no-referrer", "no-store")


@pytest.mark.parametrize("limit", ["MOST_CONNECTIONS", "MOST_FROM_ONE_ADDRESS"])
def test_a_connection_past_the_limit_is_closed_and_the_others_carry_on(hero, site, monkeypatch, limit):
    monkeypatch.setattr(server, limit, 3)
    streams = [site.stream(site.players) for _ in range(3)]
    assert all(stream.next() for stream in streams)
    with pytest.raises(ConnectionError):
        site.get(site.players)
    hero.ok("note Heron.")
    site.look()
    assert all("Heron." in stream.next()["content"] for stream in streams)
