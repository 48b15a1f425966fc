"""Whatever was played, `export --format session` gives a file that runs back to the same state."""

import random
from pathlib import Path

import pytest

from cli.context import CommandContext
from cli.grammar import words
from cli.grammar.session_lines import session
from cli.importers import session as session_files
from ledger import Campaign, limits
from projections import scope
from tests import games
from tests.games import Game, anonymous

AWKWARD = [
    *("Ann", "Bob", "Ann,Bob", "Ann,", ",", "ann, the Red", "Orc1-2", "Orc1-", "Orc1", "7", "?", "auto", "last"),
    *("–force", "—secret", "STR=5", "a=b", "band.csv", "band.xlsx", "!", "expect", "hero", "No #3 --secret"),
    *('"', '6" nail', "“Q”", "it's", "\\", "Zoë", "Zoe", "ß", "ss", "李", "x" * 110, '"' * 110),
]
TEXTS = [*AWKWARD, "--", "-", "--force", "-h", "-3", "#3 --secret", '"“' * (limits.TEXT // 2), "a " * 500]


def runs_back(campaign, folder):
    """The exported lines, once they have been shown to give the same state, notes and secrets."""
    lines = list(session(scope.select(campaign).frames()))
    path = Path(folder) / "export.hero"
    path.write_text("\n".join(lines), encoding="utf-8")
    again = Campaign.in_memory(seed=99)
    assert session_files.run(CommandContext(Path(), campaign=again), path).warnings == []
    assert anonymous(again.state) == anonymous(campaign.state)
    assert remarks(again) == remarks(campaign)
    return lines


def remarks(campaign):
    played = [entry for entry in campaign.story() if entry.events]
    notes = [(entry.command.text, entry.secret) for entry in played if entry.kind == "note"]
    return notes, {(entry.note, entry.secret) for entry in played if entry.note}


def awkward_line(dice, state):
    def name():
        return f" {dice.choice(AWKWARD)} "

    some = [each.name for each in state.characters.values() if dice.random() < 0.6] or ["Ann"]
    one, group, text = f" {some[0]}", " " + ", ,".join(dice.sample(some, len(some))), " " + dice.choice(TEXTS)
    return dice.choice(
        [
            ["add", name(), "--side", dice.choice(["foes", "Foes", name()])],
            ["add", name(), "--count", "2"],
            ["set", one, f"name={name()}"],
            ["weapon", group, name(), "1d6", "--inflicts", name()],
            ["armour", group, name(), "2", "--while", name()],
            ["skill", group, name(), "11"],
            ["fight", "end"] if state.fight_open else ["fight", "start", text[:100], "--who", group],
            ["mark", *(f" {each}" for each in some), name()],
            ["remove", one, "--side", dice.choice(["foes", "Foes"])],
            ["note", text, "--note", " " + dice.choice(TEXTS), "--secret"],
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_an_awkward_game_runs_back(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(games, "NAMES", [words.quote(f" {name} ") for name in AWKWARD])
    monkeypatch.setattr(games, "TEXTS", [f" {text}" for text in TEXTS])
    game, dice = Game(tmp_path), random.Random(seed)
    written = 0
    for _ in range(50):
        written += bool(game.attempt(words.join(awkward_line(dice, game.campaign.state))))
        game.play(dice, 2, corrections=0.15)
    assert written > 10
    runs_back(game.campaign, tmp_path)


CASES = {
    "more names than one word holds": [
        'add "Skeleton Warrior" --count 120',
        'add "Skeleton Archer" --count 120',
        'armour "Skeleton Warrior1-120,Skeleton Archer1-120" bones 2',
        'fight start --who "Skeleton Warrior2-120,Skeleton Archer1-120"',
    ],
    "more names than a typed line holds": [f"add {'x' * 110} --count 100", f"remove {'x' * 110}1-99"],
    "a side that a correction emptied": ["add A --side foes", "add B", "add C", "remove B --side foes", "retract 2"],
    "a side that a correction spelt twice": [
        *("add A", "add B --side foes", "remove --side foes", "insert 2 add C --side Foes"),
    ],
    "two whose names make a third": ["add Ann", "add Bob", "add Ann,Bob", "levels Ann,,Bob --ocv 1"],
    "a value that is two hyphens": [
        *("add A SPD=6", "weapon A gun 1d6 --ranged --autofire 3", "fight start", "phase 1"),
        "suppress A --shots 2 --area -- --note why",
    ],
    "names from a file": ["add --file odd.csv"],
}


@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_awkward_entry_runs_back(tmp_path, case):
    (tmp_path / "odd.csv").write_text("name,damage\nband.csv,1d6\nSTR=5,1d6\n–force,2d6\n", encoding="utf-8")
    runs_back(Game(tmp_path, opening=CASES[case]).campaign, tmp_path)


def test_what_only_a_program_can_store_runs_back(tmp_path):
    campaign = Campaign.in_memory()
    campaign.enter("rules")
    campaign.enter("note", text="-secret")
    runs_back(campaign, tmp_path)


def test_an_ordinary_group_stays_on_one_line(tmp_path):
    game = Game(tmp_path, opening=['add "Grük, Chief"', "add Orc --count 2", 'levels "Grük, Chief,Orc1-2" --ocv 1'])
    assert runs_back(game.campaign, tmp_path)[-1] == 'levels "Grük, Chief,Orc1,Orc2" --ocv 1'
