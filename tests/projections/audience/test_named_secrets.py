"""Every argument and option that can name something, given a secret thing in an open line. The grammar lists them."""

import re
from pathlib import Path

import pytest

from cli.grammar import verb_for, words
from ledger.commands import SUBJECT_OF
from projections.audience.knowledge import own_sheets
from projections.audience.players import Players
from tests.games import Game

SECRET = "zqsecret"
TABLE = """
add Zosia STR=18 DEX=15 SPD=4 END=99 martial=20
add Gobbo BODY=40 STUN=99 species=goblin --side foes
add Goblin --side foes --shelve
add Ogre --side foes --shelve
weapon Zosia,Gobbo sword 1d6+1 --killing --autofire 3 --ammo 9
weapon Zosia crossbow 1d6 --ranged --ammo 1
armour Zosia mail 4
power Zosia might 2d6 --aid STR
skill Zosia acting 12
object door 1 1
fight start
phase 1
sustain Zosia ward --end 1
effect Zosia potion STR+1
mark Zosia prone
""".strip().split("\n")
# For each kind of name: ways to make a secret one, and how a line then names it.
_PEOPLE = [([f"set {who} name={SECRET}"], SECRET) for who in ("Zosia", "Gobbo")]
_WEAPONS = [([f"weapon Zosia,Gobbo {SECRET} 2d6 --killing --autofire 3 --ammo 9 --ocv 1"], SECRET)]
_SUSTAINED = [f"sustain Zosia {SECRET} --end 1"]
_SWAYED = [f"power Gobbo {SECRET} 9d6 --mind control", f"attack Gobbo Zosia --with {SECRET} --hit --force"]
_TERRAIN = [f"terrain {SECRET} 1"]
NAMES = {
    **dict.fromkeys(("NAME", "NAME,...", "TARGET", "ATTACKER", "PATIENT", "HOLDER", "VICTIM"), _PEOPLE),
    "OBJECT": [([f"set door name={SECRET}"], SECRET)],
    "MONSTER[:COUNT]": [([f"set Goblin name={SECRET}"], f"{SECRET}:2")],
    "WEAPON": _WEAPONS,
    "ITEM": [*_WEAPONS, ([f"armour Zosia {SECRET} 3"], SECRET)],
    "SKILL": [([f"skill Zosia {SECRET} 12"], SECRET)],
    "POWER": [(_SUSTAINED, SECRET), ([f"power Zosia {SECRET} 2d6 --heals"], SECRET)],
    "NAME:POWER": [(_SUSTAINED, f"Zosia:{SECRET}"), ([f"set Zosia name={SECRET}"], f"{SECRET}:ward")],
    "RESERVE": [([f"reserve Zosia {SECRET} 20 2"], SECRET)],
    "LABEL": [([f"effect Zosia {SECRET} STR+1"], SECRET), (_SWAYED, SECRET)],
    "CONDITION": [([f"mark Zosia {SECRET}"], SECRET)],
    "TERRAIN": [(_TERRAIN, SECRET)],
    "TERRAIN:KM,...": [(_TERRAIN, f"{SECRET}:9")],
    "SIDE": [([f"set Gobbo side={SECRET}"], SECRET)],
    "SPECIES": [([f"skill Zosia anatomy:{SECRET} 13", "deadly-blow Zosia anatomy 1d6 --end 1"], SECRET)],
    "SFX,...": [([f"trait Zosia,Gobbo vulnerable {SECRET} 2"], SECRET)],
    "SPECIES,...": [([f"set Gobbo species={SECRET}"], SECRET)],
}
NAMES_NOTHING = {
    *("", "N", "R", "D", "H", "F", "FACE", "DICE", "ROLL", "PD", "ED", "END", "REC", "ACTIVE-POINTS", "KM-PER-MU"),
    *("TEXT", "TITLE", "NEW", "DETAIL", "YYYY-MM-DD", "DISTANCE", "HEIGHT", "SPAN", "KEY", "KEY=VALUE", "CHANGE"),
    *("KIND", "CALLED", "MANOEUVRE", "LOCATION", "LOCATIONS", "max|LOCATION", "PRESET", "PRESET|SWITCH=VALUE"),
    *("start|end", "h|d|w", "MODE", "DISTANCE,...", "ground|none|N", "DEF", "BODY", "magic|skill|anatomy"),
    *("DEFENCE", "STR", "0|10|20|30", "control|illusion|telepathy", "CHANGE,...", "disarm|shove"),
}
INTRODUCES = {
    *("add name", "add side", "set side", "spawn side", "weapon name", "power name", "armour name", "reserve name"),
    *("skill skill", "terrain name", "sustain power", "effect name", "mark condition", "weapon inflicts"),
    *("weapon sfx", "power sfx", "effect sfx", "deadly-blow versus"),
}
"""These refer to nothing: the word is new, and the GM says it openly whether or not a secret thing shares it."""
SET_UP = {
    "travel": ["fight end"],
    "fight": ["fight end"],
    "stabilise": ["adjust Zosia,Gobbo --body -41 --force", "adjust Zosia --body 30"],
    "escape": ["mark Zosia,Gobbo grabbed", "power Gobbo web 2d6 --entangle", "attack Gobbo Zosia --with web --hit"],
    "breakout": ["power Gobbo charm 9d6 --mind control", "attack Gobbo Zosia --with charm --hit --damage 30"],
    "let-go": ["attack Zosia Gobbo --as grab --hit"],
    "fumble": ["check Zosia,Gobbo DEX --roll 18 --roll 18"],
}
LINES = {
    "fight won": ([], "fight end"),
    "travel route": (SET_UP["travel"], "travel"),
    "attack anatomy": ([], "attack Zosia Gobbo --deadly --surprise --hit --damage 6,6"),
    "effect sfx": ([], "effect Zosia burning --hurts 1d6"),
    "power then": ([], "power Zosia sap 2d6 --drain STR"),
    "escape target": (SET_UP["escape"], "escape Zosia"),
    "escape actor": (SET_UP["escape"], "escape Zosia"),
    "escape helper": (SET_UP["escape"], "escape Zosia"),
    "escape weapon": (SET_UP["escape"], "escape Zosia"),
    "remove side": ([], "remove"),
    "remove actors": ([], "remove"),
}
"""Where a command's own example will not do: what must come first, and the line."""
PARAMS = [(verb_for(kind), param) for kind in SUBJECT_OF if kind != "enlist" for param in verb_for(kind).params]
NAMING = [
    pytest.param(verb, param, id=f"{verb.name} {param.flag or param.metavar}")
    for verb, param in PARAMS
    if param.metavar in NAMES and f"{verb.name} {param.field}" not in INTRODUCES
]


def test_every_kind_of_argument_is_known_to_name_something_or_nothing():
    assert {param.metavar for _, param in PARAMS} == NAMES.keys() | NAMES_NOTHING


def with_the_secret(verb, param, example, named):
    """The example's words, with `named` for this argument or option, and no typed dice."""
    fields = verb.fields(verb.parse(words.split(example)[1:]))
    fields[param.field] = (named,) if param.shape in ("names", "group", "list") else named
    fields.pop("more_weapons", None)
    line = [verb.name]
    for each in (each for each in verb.params if each.field in fields and not each.is_roll):
        value = fields[each.field]
        if isinstance(value, dict):
            line += [f"{key}={held}" for key, held in value.items()]
        else:
            line += [each.flag] * bool(each.flag)
            line += [] if value is True else map(str, value) if isinstance(value, tuple) else [str(value)]
    dice = re.findall(r"--hit\b|--damage 6,6", example)
    return " ".join([words.join(line), *dice, "--force"])


@pytest.mark.parametrize(("verb", "param"), NAMING)
def test_naming_a_secret_thing_in_an_open_line_does_not_give_its_name_away(tmp_path, verb, param):
    first, example = LINES.get(f"{verb.name} {param.field}", (SET_UP.get(verb.name, []), verb.example))
    played = 0
    for hiding, named in NAMES[param.metavar]:
        game = Game(Path(tmp_path), opening=[*TABLE, *first, *(f"{line} --secret" for line in hiding)])
        if not game.attempt(with_the_secret(verb, param, example, named)):
            continue
        played += 1
        for line in ("phase 1", "phase 1", "fight end", "rest --force"):
            game.attempt(line)
        players, seen = Players(), []
        for shown in players.follow(game.campaign.story()):
            seen += [shown, bytes(shown.frame.entry.outcome), own_sheets(players.knowledge)]
        assert SECRET not in repr(seen)
    assert played
