"""What Tab offers, and that each shell puts it on the line."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from cli import catalogue
from cli.shell.completion import VARIABLE, offers, split
from cli.shell.hero import run
from ledger.campaign import Campaign

PARTY = """
add "Old Tom" species=dwarf
weapon Old "great axe" 2d6 --killing
armour Old mail 5 --while "iron skin"
skill Old paramedics 11
add Goblin --side raiders --count 3
weapon Goblin1-3 spear 1d6 --killing
add "Éowyn O'Hara"
terrain marsh 0.5
mark Goblin1 cursed
attack Old Goblin2 --roll 5 --label swing
add Ghoul --shelve
weapon Ghoul claw 1d6 --sfx acid
power Old might 2d6 --aid STR
reserve Old mana 20 5
trait Goblin3 vulnerable fire 2
sustain g2 ward --end 1
effect g1 potion STR+5
"""
EVERYONE = ["Old Tom", "Goblin1", "Goblin2", "Goblin3", "Éowyn O'Hara"]


@pytest.fixture
def party(hero):
    hero.prepare_script(PARTY)
    return hero


@pytest.fixture(scope="module")
def lookup(tmp_path_factory):
    from cli.commands.replay import in_memory

    script = tmp_path_factory.mktemp("completion") / "party.hero"
    script.write_text(PARTY, encoding="utf-8")
    campaign = in_memory(script, 1).campaign
    return lambda: campaign


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("att", ["attack"]),
        ("ARMOR", ["armour"]),
        ("attack ", EVERYONE),
        ("attack old g", ["Goblin1", "Goblin2", "Goblin3"]),
        ("attack old g3", ["Goblin3"]),
        ("sheet eo", ["Éowyn O'Hara"]),
        ("attack old g1 --dam", ["--damage"]),
        ("attack old g1 --with ", ["great axe", "might", "fist"]),
        ("attack --roll 9 g1 old --with ", ["spear", "fist"]),
        ("attack old g1 --with=gr", ["--with=great axe"]),
        ("attack old g1 --roll ", []),
        ("attack old g1 --location h", ["head", "hands"]),
        ("attack old g1 --called h", ["head", "hands", "head-shot", "high"]),
        ("attack old g1 --crit m", ["max"]),
        ("attack old g1 --as move", ["move-by", "move-through"]),
        ("unequip old ", ["great axe", "might", "mail"]),
        ("unequip Goblin1-3 ", ["spear"]),
        ("check old p", ["paramedics", "PRE"]),
        ("sustain old ", ["iron skin"]),
        ("armour old helm 3 --locations head,c", ["head,chest"]),
        ("mark old pr", ["prone"]),
        ("unmark g1 c", ["cursed"]),
        ("travel --terrain m", ["mountains", "marsh"]),
        ("spawn ", ["Ghoul"]),
        ("spawn Ghoul:2 g", ["Ghoul"]),
        ("sheet gh", ["Ghoul"]),
        ("attack gh", []),
        ("unequip Ghoul ", ["claw"]),
        ("attack rai", ["raiders"]),
        ("attack old g1 --as sw", ["sweep"]),
        ("attack old g1 --hit", ["--hits-dcv", "--hit"]),
        ("use old ", ["might"]),
        ("use old might ol", ["Old Tom"]),
        ("escape old g3", ["Goblin3"]),
        ("lift g1 po", ["potion"]),
        ("effect old slow DC", ["DCV/2", "DCV=0", "DCV+", "DCV-"]),
        ("effect old slow --for 3t", ["3turns"]),
        ("effect old slow --while ", ["Goblin2:ward"]),
        ("power old x 1d6 --drain ST", ["STR", "STUN"]),
        ("power old x 1d6 --from ", ["mana"]),
        ("trait old no-", ["no-stun", "no-bleeding"]),
        ("hurt old 1d6 --sfx ", ["fire", "acid"]),
        ("discard g3 v", ["vulnerable"]),
        ("travel --route road:5,ma", ["road:5,marsh:"]),
        ("fight ", ["start", "end"]),
        ("fight start --who g1,o", ["g1,Old Tom"]),
        ("rules f", ["fantasy", "free-recovery="]),
        ("rules healing=", ["healing=week", "healing=month"]),
        ("add ", []),
        ("add Zosia st", ["STR=", "STUN="]),
        ("set old side=r", ["side=raiders"]),
        ("export --format m", ["markdown"]),
        ("retract ", ["last", "swing"]),
        ("amend swing --with g", ["great axe"]),
        ("amend swing --targ", ["--target-dcv", "--target"]),
        ("amend 999 --", []),
        ("insert --reason why 3 rel", ["reload", "release"]),
        ("insert 3 equip old ma", ["mail"]),
        ("nonsense ", []),
    ],
)
def test_offers(lookup, line, expected):
    *words, typed = split(line).words
    assert [offer.value for offer in offers.after(words, typed, lookup)] == expected


def test_every_option_of_every_command_is_offered_and_can_be_followed(lookup):
    for name in (name for task in catalogue.TASKS.values() for name in task):
        flags = [offer.value for offer in offers.after([name], "--", lookup)]
        assert "--json" in flags
        assert all(isinstance(offers.after([name, flag], "", lookup), list) for flag in flags)


@pytest.fixture
def tab(monkeypatch, capfd):
    """The replies to one request from a shell."""

    def ask(line, shell="bash", **more):
        with monkeypatch.context() as patch:
            for name, value in {VARIABLE: f"{shell}_complete", "COMP_WORDS": line, **more}.items():
                patch.setenv(name, value)
            with pytest.raises(SystemExit) as stop:
                run([])
        out, err = capfd.readouterr()
        assert (stop.value.code, err) == (0, "")
        return out.split("\n")[:-1]

    return ask


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HERO_FILE", raising=False)
    for file, name in (("campaign.db", "Old Tom"), ("other one.db", "Quill")):
        with Campaign.create(file) as campaign:
            campaign.enter("add", name=name)
    return tmp_path


def test_the_campaign_is_the_one_that_the_command_would_use(folder, tab):
    assert tab("hero sheet ") == [r"plain,Old\ Tom"]
    assert tab("hero sheet ", HERO_FILE="other one.db") == ["plain,Quill"]
    for option in ('-f "other one.db"', r"--seed 3 --file=other\ one.db", "'-fother one.db'"):
        assert tab(f"hero {option} sheet ", HERO_FILE="campaign.db") == ["plain,Quill"]
    assert tab("hero -f ") == ["file,"]
    assert tab("hero --se") == ["plain,--seed"]


def test_a_request_in_clicks_own_form_is_answered(folder, tab):
    assert tab("hero sheet ol", COMP_CWORD="2") == ["plain,Old Tom"]
    assert tab("hero sheet ol", "zsh", COMP_CWORD="2") == ["plain", "Old Tom", "_"]
    assert tab("hero sheet ol", "fish", COMP_CWORD="ol") == ["plain,Old Tom"]


def test_it_makes_no_file_and_shows_no_error(folder, tab):
    Path("junk.db").write_text("not a campaign")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert tab("hero -f missing.db sheet ") == tab("hero -f junk.db sheet ") == [""]
    assert tab("hero -f missing.db mark x pr") == ["plain,prone"]
    assert tab("hero sheet O") == [r"plain,Old\ Tom"]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_command_prints_a_script_and_says_how_to_install_it(bare):
    assert bare.json("completion zsh") == {"shell": "zsh", "script": bare.ok("completion ZSH")}
    assert 'eval "$(hero completion bash)"' in bare.ok("completion --help")
    assert "bash" in bare.refused("completion tcsh", status=2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("shell", "flag"), [("bash", "--norc"), ("zsh", "-f"), ("fish", "--no-config")])
def test_a_real_shell_quotes_what_it_completes(party, hero_command, tmp_path, shell, flag):
    import pexpect

    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    # This `hero` completes as the real one does, but a line that is entered only shows its words.
    stand_in = tmp_path / "hero"
    stand_in.write_text(
        f'#!/bin/sh\n[ -n "${VARIABLE}" ] && exec {shlex.join(hero_command)}\nprintf "<%s>" "$@"; echo "<>"\n'
    )
    stand_in.chmod(0o755)
    Path("script").write_text(party.ok("completion", shell))
    env = {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(sys.path),
        "HOME": str(tmp_path),
        "TERM": "xterm",
        "LANG": "C.UTF-8",
    }
    with pexpect.spawn(shell, [flag, "-i"], env=env, encoding="utf-8", timeout=60) as child:
        child.sendline("source ./script; hero ready")
        child.expect_exact("<ready><>")
        child.sendline("hero att\tol\tÉo\t--with gr\t")
        child.expect("(<attack>.*)<>")
        assert child.match[1] == "<attack><Old Tom><Éowyn O'Hara><--with><great axe>"
        child.sendline("hero set ol\tloa\t5 s\tide=x")
        child.expect("(<set>.*)<>")
        assert child.match[1] == "<set><Old Tom><load=5><side=x>"
        child.sendline("hero fight start --who Goblin1,Ol\t")
        child.expect("(<fight>.*)<>")
        assert child.match[1] == "<fight><start><--who><Goblin1,Old Tom>"
        child.sendline("hero run script.h\t")
        child.expect_exact("<run><script.hero><>")
