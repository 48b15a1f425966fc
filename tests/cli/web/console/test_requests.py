"""The console's addresses, as a script or a page would use them, with no browser."""

import html
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import pytest

from cli.web.access import Keys
from cli.web.console import entry_form
from cli.web.console.routes import MOST_BYTES
from cli.web.watch import Watch
from ledger import Campaign, limits
from tests.serving import PATIENCE, Served, served, settings_in

FORM = "application/x-www-form-urlencoded"
SAMPLES = Path(__file__).parents[4] / "sample_sessions"
_IDS = count()


@pytest.fixture
def site(bare, site):
    """The live pages, which a missing address gives, need a look."""
    site.look()
    return site


def enter(site, line, own_id=None, **headers):
    body = json.dumps({"line": line, "id": own_id or str(next(_IDS))})
    answer = site.post(f"{site.gm}enter", body, **headers)
    return answer.status, json.loads(answer.text)


def head(site):
    return re.search(r'data-head="([^"]*)"', site.get(f"{site.gm}screen").text)[1]


def submit(site, *fields, **more):
    given = dict(fields) | more
    defaults = {"id": f"page-{next(_IDS)}", "head": None if "head" in given else head(site)}
    body = urlencode([*fields, *more.items(), *((name, each) for name, each in defaults.items() if name not in given)])
    return site.post(f"{site.gm}submit", body, Content_Type=FORM)


def hidden_fields(answer):
    form = re.search(r'<form class="asking">.*?</form>', answer.text, re.DOTALL)[0]
    return [(name, html.unescape(each)) for name, each in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', form)]


def rows(hero):
    return len(hero.json("log --record"))


def test_a_script_gets_what_json_prints_and_the_same_again_for_the_same_id(hero, fight, site):
    line = "attack Ann Ogre1 --roll 13 --damage 7 --location 10"
    expected = hero.json(f"{line} --dry-run") | {"dry_run": False}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: enter(site, line, "once"), range(4))) == [(200, expected)] * 4
    assert rows(hero) == 12
    assert enter(site, "status") == (200, hero.json("status"))
    assert enter(site, "a goblin1 13")[1]["result"]["verdict"] == "hit"  # nothing is asked
    assert enter(site, "amend 12 --roll 4")[1]["result"]["verdict"] == "miss"


def test_a_script_can_start_a_campaign(bare, site):
    assert enter(site, "status")[0] == 422
    assert enter(site, "init --rules champions")[0] == 200
    assert bare.json("rules")["preset"] == "champions"


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("", 400, "empty"),
        ("atack Ann", 400, "no command"),
        ('note "open', 400, "never closed"),
        ("attack Ann Nobody", 422, "Nobody"),
        ("attack Ann Ogre1 --ask", 400, "Nobody is there to answer"),
        ("play", 422, "for a terminal"),
        ("open", 422, "running already"),
        ("report --players", 422, "cannot write a file"),
        ("report -o made.html", 422, "cannot write a file"),
        *(
            (line, 422, "cannot name a file")
            for line in (
                *("run script.hero", "run -", "replay script.hero", "backup made.db", "restore campaign.db"),
                *("export --output=made.jsonl", "export -omade.jsonl", "add roster.csv"),
                *("add --file roster.csv", "add --file -", "insert 3 add --file roster.csv"),
                *("amend 2 add --file roster.csv", 'whatif --amend "2 add --file roster.csv"'),
            )
        ),
    ],
)
def test_a_bad_line_gets_its_error_and_hint_and_changes_nothing(hero, fight, site, line, status, words):
    Path("roster.csv").write_text("name,DEX\nCy,12\n")
    before = sorted(Path().iterdir())
    answer = enter(site, line)
    assert (answer[0], sorted(answer[1])) == (status, ["error", "hint"])
    assert words in answer[1]["error"]
    if "--ask" not in line:
        assert words in submit(site, line=line, typed="").words
    assert (rows(hero), sorted(Path().iterdir())) == (11, before)


def test_only_a_small_post_with_the_gms_key_and_our_own_origin_writes(hero, fight, site):
    body, own = json.dumps({"line": "note Heron.", "id": "x"}), f"http://127.0.0.1:{site.port}"
    for place in ("enter", "submit", "upload", "sample", "stop"):
        assert site.post(site.players + place, body).status == 404
        assert site.post(f"/{'0' * 32}/{place}", body).status == 404
        assert site.get(f"{site.gm}{place}?line=note+Heron.&id=x").status == 405
        for origin in ("null", "http://127.0.0.1", f"{own}0", f"http://localhost:{site.port}"):
            assert site.post(site.gm + place, body, Origin=origin).status == 403
    assert site.post(f"{site.gm}enter", body + " " * MOST_BYTES).status == 413
    too_long = {"Content_Length": str(limits.FILE_BYTES + MOST_BYTES + 1), "Content_Type": FORM}
    assert site.post(f"{site.gm}upload", None, **too_long).status == 413
    for unreadable in ("", "[]", '{"line": "note Heron."}', '{"line": 3, "id": "x"}', b'{"line": "\xff", "id": "x"}'):
        assert site.post(f"{site.gm}enter", unreadable).status == 400
    with served() as read_only:
        assert read_only.post(f"{read_only.gm}enter", body).status == 404
    assert rows(hero) == 11
    assert site.post(f"{site.gm}enter", body, Origin=own).status == 200


def test_the_console_does_not_wait_for_the_live_pages_caches(hero, fight):
    with served(console=True) as site:
        assert "Saved hero hold Ann" in submit(site, line="hold Ann").words
        assert not site.watch.has_looked.is_set()
        site.look()
        assert f'href="{site.gm}?entry=12"' in site.get(f"{site.gm}table").text
        assert "Console" not in site.get(site.players).words


def test_what_is_confirmed_is_what_was_previewed_even_after_a_restart(hero, fight):
    hero.ok("roll 30d6")
    with served(console=True) as site:
        preview = submit(site, line="amend 12 roll 40d6", rest="")
        submit(site, line="roll 1d6 --dry-run --auto")
    assert rows(hero) == 12
    with served(console=True) as site:
        submit(site, line="roll 1d6 --dry-run --auto")  # so that this server's next dice are others
        submit(site, *hidden_fields(preview), answer="y")
    (die,) = hero.json("log")[-1]["dice"]
    assert len(die["roll"].split(",")) == 40
    assert die["roll"] in preview.words


@pytest.mark.parametrize(
    ("meanwhile", "line", "goes_on"),
    [
        ("note Heron.", "hold Ann", True),
        ("hold Bo", "hold Ann", True),
        ("note Heron.", "phase 3", True),
        ("note Heron.", "note Owl.", True),
        ("note Heron.", "note Heron.", False),
        ("adjust Ann --stun -1", "hold Ann", False),
        ("hold Ann", "hold Ann", False),
        ("phase 2", "hold Ann", False),
        ("hold Bo", "phase 3", False),
        ("note Heron.", "undo", False),
        ("note Heron.", "retract last --auto", False),
        ("amend 11 phase 3", "hold Ann", False),
    ],
)
def test_a_stale_page_writes_only_if_its_line_means_the_same(hero, fight, site, meanwhile, line, goes_on):
    shown = head(site)
    hero.ok(meanwhile)
    answer = submit(site, line=line, head=shown)
    assert (rows(hero), "The story moved on" in answer.words) == (12 + goes_on, not goes_on)


def test_a_preview_is_not_confirmed_once_the_story_has_moved(hero, fight, site):
    preview = submit(site, line="retract 11")
    hero.ok("note Heron.")
    assert "The story moved on" in submit(site, *hidden_fields(preview), answer="y").words
    assert "not the one that this page showed" in submit(site, line="hold Ann", head="11-0").words
    assert rows(hero) == 12


def test_a_bad_answer_is_asked_again_and_an_attack_on_a_friend_is_checked(hero, fight, site):
    asked = submit(site, line="attack Ann Bo")
    assert "Bo is on Ann's own side" in asked.words
    asked = submit(site, *hidden_fields(asked), answer="y")
    asked = submit(site, *hidden_fields(asked), answer="19")
    assert "it cannot total 19" in asked.words
    assert "Saved hero attack Ann Bo --roll 4" in submit(site, *hidden_fields(asked), answer="4").words


def test_a_flag_and_a_correction_that_takes_others_with_it_have_their_buttons(hero, fight, site):
    hero.script("attack Ann Ogre1 --roll 4\ninsert 11 mark Ann asleep")
    assert "#12 is flagged" in site.get(f"{site.gm}screen").words
    assert "Let it stand" in site.get(f"{site.gm}screen?entry=12").words
    assert "Retract those too" in submit(site, line="retract 9").words
    assert "Allow it anyway" not in submit(site, line="attack Ann Nobody").words


@pytest.mark.parametrize(
    ("entered", "changes", "line"),
    [
        ("attack Ann Ogre1 --roll 13 --damage 7 --location 10", {"--damage": "9"}, "--damage 9"),
        ("attack Ann Ogre1 --roll 4 --ocv 1", {"--target": "Goblin2", "--ocv": ""}, "--target Goblin2 --unset ocv"),
        ("attack Ann Ogre1 --roll 4", {"--roll": "", "--hits-dcv": "-3"}, "--hits-dcv -3"),
        ("attack Ann Ogre1 --hit --surprise", {"switch": "--miss"}, "--miss --unset hit --unset surprise"),
        ("move Ann 50 --force", {"word": "40", "--reason": "A slip"}, 'move Ann 40 --force --reason "A slip"'),
        ("rules fantasy", {"word": "scifi"}, "rules scifi"),
    ],
)
def test_an_entrys_form_amends_only_what_was_changed_in_it(hero, fight, site, entered, changes, line):
    hero.ok(entered)
    with Campaign.open("campaign.db") as campaign:
        form = entry_form.form_for(campaign.find(12), campaign.state)
    fields = (dict(entry_form.sent_by(form)) | changes).items()
    preview = submit(site, ("line", "amend 12"), *form.hidden, *fields)
    assert "Would amend #12" in preview.words
    assert dict(hidden_fields(preview))["line"] == f"amend 12 {line}"


@pytest.mark.parametrize("sample", ["barrow", "heist"])
def test_every_kind_of_entry_and_every_pane_can_be_drawn(hero, site, sample):
    hero.ok("run", SAMPLES / f"{sample}.hero")
    with Campaign.open("campaign.db") as campaign:
        state, entries = campaign.state, {each.kind: each for each in campaign.story()}
    for entry in entries.values():
        assert f"Entry #{entry.number}" in site.get(f"{site.gm}screen?entry={entry.number}").words
    panes = [path.stem for path in Path(entry_form.__file__).parents[1].glob("templates/console/panes/*")]
    for pane in (*panes, "nowhere"):
        for rest in ({}, {"who": next(iter(state.characters)), "at": "party", "do": "x", "--ocv": "y", "entry": "0"}):
            assert site.get(f"{site.gm}screen?{urlencode({'pane': pane} | rest)}").status == 200


def test_the_stunned_are_told_why_they_cannot_attack_and_are_grouped_apart(hero, fight, site):
    hero.script("hold party\nmark Goblin1,Goblin3 stunned --force")
    screen = site.get(f"{site.gm}screen")
    assert "Goblin1 is stunned and cannot attack." in screen.words
    together = html.unescape(re.search(r'class="together" data-go="([^"]*)"', screen.text)[1])
    assert 'data-line="recover Goblin1,Goblin3"' in site.get(f"{site.gm}screen?{together}").text


def test_a_haymaker_that_is_due_and_a_free_squeeze_are_buttons(hero, fight, site):
    hero.script("windup Ann Ogre1\nphase 2\nattack Bo Goblin1 --as grab --hit")
    screen = site.get(f"{site.gm}screen")
    assert "Bo may squeeze or throw" in screen.words
    haymaker = html.unescape(re.search(r'data-go="([^"]*)">Ann’s haymaker', screen.text)[1])
    assert dict(hidden_fields(site.get(f"{site.gm}screen?{haymaker}")))["line"] == "attack Ann Ogre1 --as haymaker"


def test_a_name_stays_text(hero, fight, site):
    hero.ok("set Ann", "name=A\"'><img src=x>")
    hero.ok("set Goblin1", "name=G<img src=y>, the 1-3")
    screen = site.get(f"{site.gm}screen")
    assert "<img" not in screen.text
    aimed = html.unescape(re.search(r'data-go="([^"]*at=[^"]*)"', screen.text)[1])
    action = site.get(f"{site.gm}screen?{aimed}")
    assert "<img" not in action.text
    assert "attacks G<img src=y>, the 1-3" in submit(site, *hidden_fields(action), answer="4").words


def test_a_campaign_that_cannot_be_read_is_said_to_be(hero, fight, site):
    shown = head(site)
    Path("campaign.db").write_text("not a campaign")
    assert "The campaign cannot be read" in submit(site, line="hold Ann", head=shown).words


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_open_starts_the_browser_and_ctrl_c_stops_it_during_a_simulation(hero, fight, hero_command):
    browser = f"{shlex.quote(sys.executable)} -c 'import sys; print(\"opened\", sys.argv[1])' %s"
    env = os.environ | settings_in(Path.cwd()) | {"BROWSER": browser, "PYTHONPATH": str(SAMPLES.parent)}
    with subprocess.Popen(
        [*hero_command, "open", "--port", "0"], stdout=subprocess.PIPE, text=True, env=env
    ) as process:
        try:
            link = urlsplit(next(line for line in process.stdout if line.startswith("opened")).split()[1])
            site = Served(None, Watch(Path("campaign.db")), Keys(link.path.strip("/"), ""), link.port)
            with closing(HTTPConnection(link.netloc)) as slow:
                slow.request("POST", f"{link.path}enter", json.dumps({"line": "simulate --trials 100000", "id": "s"}))
                deadline = time.monotonic() + PATIENCE
                while json.loads(site.get(f"{site.gm}progress?id=s").text)["done"] < 50:
                    assert time.monotonic() < deadline, "the simulation reports no progress"
                    time.sleep(0.05)
                assert enter(site, "hold Ann")[0] == 200
                process.send_signal(signal.SIGINT)
                assert "Backed up to" in process.communicate(timeout=PATIENCE)[0]
        finally:
            process.kill()
    assert process.returncode == 0


MINDS = """
rules champions
add Vesper EGO=23 DEX=30 SPD=12
power Vesper command 12d6 --mind control
add Thug --count 2 --side foes
fight start
phase
"""


@pytest.fixture
def thugs(hero):
    """Their ids, as an address has them."""
    hero.prepare_script(MINDS)
    with Campaign.open("campaign.db") as campaign:
        return [quote(who) for who in campaign.state.characters][1:]


def test_someone_with_only_powers_attacks_with_one_and_is_asked_for_its_effect(thugs, site):
    assert "attack Vesper Thug1 --with command" in html.unescape(site.get(f"{site.gm}screen?at={thugs[0]}").text)
    asked = submit(site, line="attack Vesper Thug1 --with command --roll 12 --ask")
    assert "Effect of the command, 12d6" in asked.words


def test_an_ally_is_a_target_only_for_someone_under_a_mental_power(hero, thugs, site):
    screen, aimed = f"{site.gm}screen?who={thugs[0]}", f"at={thugs[1]}"
    assert aimed not in site.get(screen).text
    hero.script("attack Vesper Thug1 --with command --roll 12 --damage 60 --level 10")
    assert aimed in site.get(screen).text


def test_resistant_defence_as_an_effect_is_told_how_to_make_a_force_field(hero, fight, site):
    status, answer = enter(site, "effect Ann field rPD+10")
    assert status == 422
    assert "--innate --while field" in str(answer)
