"""The buttons for one character: the engine's own list of actions, less those that it would refuse."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cli.grammar import verb_for, words
from cli.shorthand import naming
from cli.web.console.selection import Selection
from ledger.commands.actions import Aim, Block, Dive, Dodge, Move
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import plan
from ledger.commands.choices import plain_actions
from ledger.commands.effects import Escape
from ledger.commands.injuries import Stabilise
from ledger.commands.powers import Release, Sustain, Use
from ledger.commands.ties import LetGo, Windup
from ledger.engine import Cup, decide, is_legal
from ledger.engine.command import Command
from ledger.errors import Refused
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import Due, TieKind
from ledger.rules import gear, ties
from ledger.rules.damage_classes import FIST
from ledger.rules.manoeuvres import HAYMAKER
from projections import board
from projections.board_view import Board
from projections.narration import phrases

LABELS = {
    "recover": "Recover",
    "hold": "Hold",
    "dodge": "Dodge",
    "stand": "Stand",
    "move": "Move",
    "dive": "Dive for cover",
    "block": "Block",
    "aim": "Aim",
    "windup": "Wind up a haymaker",
    "stabilise": "Stabilise",
    "feint": "Feint",
    "escape": "Escape",
    "free": "Free someone",
    "suppress": "Suppression fire",
    "breakout": "Breakout roll",
}
_QUICK = ("recover", "hold", "dodge", "stand", "move")
"""These have the big buttons, and a group can do them together."""


class Offer(NamedTuple):
    """A button, which either enters a line or leads on to a selection."""

    label: str
    detail: str = ""
    line: str = ""
    selection: Selection = Selection()


class Offers(NamedTuple):
    items: list[Offer]  # weapons, and powers that need a target
    quick: list[Offer]
    others: list[Offer]
    why_no_attack: str = ""


def line_of(command: Command, state: State) -> str:
    names = {who: state.characters[who].name for who in command.people()}
    return words.join(verb_for(command.kind).words(command, names, {}))


def purpose(command: Command) -> tuple[str, str]:
    """A selection's `do` and `item`: what a command is, whoever it is aimed at."""
    if isinstance(command, Attack):
        return command.manoeuvre or command.kind, command.targets[0] if command.manoeuvre else command.weapon or ""
    if isinstance(command, Use | Sustain | Release):
        return command.kind, command.power
    if isinstance(command, LetGo):
        return command.kind, command.target or ""
    return "free" if isinstance(command, Escape) and command.helper else command.kind, ""


def aimed_at(command: Command) -> Id | None:
    """The target, if it is one that the GM chooses on the board."""
    if isinstance(command, Use) or (isinstance(command, Attack) and not command.manoeuvre):
        return command.targets[0]
    if isinstance(command, Aim | Block | Stabilise | Windup):
        return command.target
    return command.actor if isinstance(command, Escape) and command.helper else None


def allowed(state: State, command: Command) -> Command | None:
    """The command, or else the same as an abort, if the engine would take it."""
    if is_legal(state, command):
        return command
    if isinstance(command, Dodge | Block | Dive) and is_legal(state, aborting := replace(command, abort=True)):
        return aborting
    return None


def for_actors(state: State, actors: Sequence[Character]) -> Offers:
    """A group is offered what the first of them is."""
    actor, found = actors[0], dict[tuple[str, str], Command]()
    releases = (Release(actor.id, power) for power, _ in actor.sustained)
    for command in (*plain_actions(state, actor.id), *releases):
        if purpose(command) not in found and (legal := allowed(state, command)):
            found[purpose(command)] = legal
    offers = Offers([], [], [])
    for (do, _), command in found.items():
        offer = _offer(state, actors, command)
        if do in ("attack", "use") and not (actors[1:] and do == "use"):
            offers.items.append(offer)
        elif do in _QUICK:
            offers.quick.append(offer)
        elif not (actors[1:] or do in tuple(Due)):
            offers.others.append(offer)
    usual = gear.default_weapon(actor)  # a bare fist comes after a power that attacks
    offers.items.sort(key=lambda offer: (offer.selection.item != usual.name or usual is FIST, offer.selection.do))
    offers.others.extend(() if actors[1:] else _reloads(actor))
    return offers if offers.items else offers._replace(why_no_attack=why_no_attack(state, actor))


def why_no_attack(state: State, actor: Character) -> str:
    """The engine's own words."""
    try:
        for other in [each for each in state.people if each.alive and each.id != actor.id][:1]:
            decide(state, Attack(actor.id, (other.id,)), Cup())
    except Refused as refusal:
        return refusal.message
    return ""


def _offer(state: State, actors: Sequence[Character], command: Command) -> Offer:
    (do, item), actor = purpose(command), actors[0]
    selection = Selection(who=tuple(each.id for each in actors), do=do, item=item)
    if do in ("attack", "use"):
        return Offer(item, _described(state, command, gear.weapons(actor)[item]), selection=selection)
    if isinstance(command, Attack):
        selection = selection._replace(do="attack", item=command.weapon or "", at=(item,), options=(("--as", do),))
        return Offer(f"{do.title()} {state.characters[item].name}", selection=selection)
    label = LABELS.get(do) or f"{do.title()} {item}"
    if isinstance(command, LetGo):
        label = f"Let {state.characters[item].name} go"
    aborts = getattr(command, "abort", False)
    label = f"Abort to {label.lower()}" if aborts else label
    if isinstance(command, Move | Dive):
        return Offer(label, selection=selection._replace(pane="distance", options=(("switch", "--abort"),) * aborts))
    if aimed_at(command):
        return Offer(label, selection=selection)
    line = words.join([do, naming.as_one_word(actors)]) if actors[1:] else line_of(command, state)
    return Offer(label, line=line)


def _described(state: State, command: Command, weapon: Weapon) -> str:
    """A weapon is shown with the dice that its owner would roll."""
    if isinstance(command, Attack) and not weapon.is_power:
        planned = plan(command, state.characters[command.actor], [state.characters[command.targets[0]]], state.rules)
        weapon = replace(planned.payload, hand=False)
    return phrases.weapon(weapon)


def _reloads(actor: Character) -> Iterator[Offer]:
    for item in board.ammunition(actor):
        if gear.lookup(actor.fired, item):
            yield Offer(f"Reload {item}", line=words.join(["reload", *words.in_order([actor.name, item], [])]))


def due(view: Board) -> list[Offer]:
    """What waits to be entered or settled, for anyone."""
    state, offers = view.state, []
    by_name = {each.name: each for each in state.characters.values()}
    for name, what in view.due:
        who = by_name[name]
        if what == Due.HAYMAKER and (tie := ties.windup(who)):
            selection = Selection("", (who.id,), "attack", tie.weapon or "", (tie.other,), (("--as", HAYMAKER),))
            offers.append(Offer(f"{name}’s haymaker", selection=selection))
        else:
            offers.append(Offer(f"{name}’s {what} roll", line=words.join([what, *words.in_order([name], [])])))
    grabbers = (each for each in state.people if any(tie.ready for tie in ties.of_kind(each, TieKind.HOLDS)))
    offers += [Offer(f"{each.name} may squeeze or throw", selection=Selection(who=(each.id,))) for each in grabbers]
    offers += [
        Offer(f"{name}’s fumble", selection=Selection("fumble", (by_name[name].id,))) for name in dict(view.fumbles)
    ]
    offers += [
        Offer(f"#{number} is flagged", selection=Selection("entry", entry=str(number))) for number in view.flags[:3]
    ]
    return offers
