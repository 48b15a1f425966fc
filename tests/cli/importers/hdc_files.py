"""Small character files for the tests, and a way to play what is read from them."""

from xml.sax.saxutils import quoteattr

from cli.importers import hdc
from cli.importers.reading import Reading
from ledger.commands.attack.options import Attack
from ledger.commands.enlist import Enlist
from ledger.commands.recruits import Recruit
from ledger.commands.roster import Add
from ledger.engine import Cup, Decision, decide
from ledger.engine.command import Command
from ledger.model.state import Character, Rules, State

HOUSE, SIXTH = Rules(), Rules(edition=6)


def tag(element: str, /, *children: str, **attributes: object) -> str:
    written = "".join(f" {key.upper()}={quoteattr(str(value))}" for key, value in attributes.items())
    return f"<{element}{written}>{''.join(children)}</{element}>"


def power(kind: str, name: str = "", /, *children: str, **attributes: object) -> str:
    return tag("POWER", *children, xmlid=kind, name=name, **attributes)


def modifier(kind: str, /, *children: str, **attributes: object) -> str:
    return tag("MODIFIER", *children, xmlid=kind, **attributes)


def adder(kind: str, /, **attributes: object) -> str:
    return tag("ADDER", xmlid=kind, **attributes)


def skill(kind: str, /, **attributes: object) -> str:
    return tag("SKILL", xmlid=kind, **attributes)


def manoeuvre(name: str, effect: str, /, **attributes: object) -> str:
    return tag("MANEUVER", xmlid="MANEUVER", alias=name, effect=effect, **attributes)


def character(name: str = "Zosia", template: str = "builtIn.Heroic.hdt", **parts: int | str) -> str:
    """A number is the levels bought in a characteristic, and text is the contents of a section."""
    bought = [tag(key, levels=value) for key, value in parts.items() if isinstance(value, int)]
    sections = [tag(key.upper(), value) for key, value in parts.items() if isinstance(value, str)]
    info = tag("CHARACTER_INFO", character_name=name)
    return tag("CHARACTER", info, tag("CHARACTERISTICS", *bought), *sections, template=template)


def read(text: str, name: str | None = None, rules: Rules = HOUSE) -> Reading:
    """What a file comes to, having checked that the ledger accepts it."""
    reading = hdc.read(text, "zosia.hdc", name, rules)
    enlist(reading, rules)
    return reading


def fifth(**parts: int | str) -> Reading:
    return read(character("Zosia", "builtIn.Heroic.hdt", **parts))


def sixth(**parts: int | str) -> Reading:
    return read(character("Zosia", "builtIn.Heroic6E.hdt", **parts), rules=SIXTH)


def only(reading: Reading) -> Recruit:
    (recruit,) = reading.recruits
    return recruit


def levels_to_place(reading: Reading) -> dict[str, int]:
    return {trait.text: int(trait.amount) for trait in only(reading).traits if trait.kind == "levels"}


def play(state: State, command: Command, number: int = 2) -> Decision:
    return decide(state, command.bind(state), Cup(throw=lambda sides: min(4, sides)), number)


def enlist(reading: Reading, rules: Rules = HOUSE) -> State:
    return play(State(rules=rules), Enlist(reading.recruits)).state


def exchange_blows(state: State) -> tuple[Character, Character]:
    """The first character and a giant each land a default attack on the other, from the same start."""
    who = next(iter(state.characters))
    state = play(state, Add("Practice Giant", {"STR": 500, "BODY": 500, "PD": 0, "ED": 0, "ECV": 0}), 3).state
    giant = list(state.characters)[-1]
    struck = play(state, Attack(giant, (who,), ocv=100), 4).state.characters[who]
    return struck, play(state, Attack(who, (giant,), ocv=100), 4).state.characters[giant]
