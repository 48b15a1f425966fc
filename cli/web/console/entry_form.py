"""The form that corrects an entry, with a field for each word of its command, and the `amend` line that it makes."""

from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import ImmutableMultiDict

from cli.commands.revising import is_optional
from cli.grammar import verb_for
from cli.grammar.lines import rolls_of
from cli.grammar.params import Param
from cli.web.console.fields import Fields, as_words
from ledger.engine.command import ONE_PERSON, SEVERAL_PEOPLE
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.entries import Entry
from ledger.model.state import State
from ledger.rules import gear

_EVERY_DAY = ("--with", "--roll", "--damage", "--location")
"""These are shown even if the entry did not use them."""
_ROLES = {"actor": "--actor", "actors": "--actor", "target": "--target", "targets": "--target"}
_PEOPLE = frozenset(_ROLES.values())
"""The options of `amend` that stand for arguments."""
_LABELS = {"NAME": "who", "--with": "weapon", "--as": "manoeuvre"}


class Field(NamedTuple):
    name: str  # for `as_words`
    label: str
    value: str = ""
    help: str = ""
    placeholder: str = ""
    choices: tuple[str, ...] = ()
    is_on: bool | None = None  # for a switch


class EntryForm(NamedTuple):
    fields: list[Field]
    unused: list[Field]
    hidden: list[tuple[str, str]]  # what `amending` needs to know of the entry


def form_for(entry: Entry, state: State) -> EntryForm | None:
    """None if the entry cannot be amended."""
    if entry.kind == "init" or entry.retracted:
        return None
    if entry.kind == "enlist":  # its sheets are stored whole
        return EntryForm([Field("--side", "side")], [], [("was", "")])
    verb, form = verb_for(entry.kind), EntryForm([], [], [("kind", entry.kind)])
    if verb.bare:
        form.fields.append(Field("word", verb.bare, getattr(entry.command, verb.bare) or ""))
    typed = rolls_of(die for die in entry.dice_on_line if die.typed)
    for param, values in verb.words_by_param(entry.command, entry.names, typed):
        rolled = [str(die) for die in entry.dice_on_line if param.is_roll and die.purpose == param.field]
        if param.shape in ("flag", "verdict"):
            fields = [Field("switch", _label(param), param.flag, param.help, is_on=bool(values))]
        else:
            fields = _fields(param, values or [], rolled, _choices(param, entry, state))
        is_used = values or (rolled and param.shape != "verdict")
        (form.fields if is_used or not param.flag or param.flag in _EVERY_DAY else form.unused).extend(fields)
        if values and param.flag and not is_optional(param):
            form.hidden.append(("stays", param.flag))
    forced = Field("switch", "force", "--force", "Override a refusal.", is_on=entry.force)
    (form.fields if entry.force else form.unused).append(forced)
    form.hidden.append(("was", urlencode(sent_by(form))))
    return form


def sent_by(form: EntryForm) -> list[tuple[str, str]]:
    """What a browser sends if nothing is changed, less the empty fields."""
    return [(each.name, each.value) for each in form.fields + form.unused if each.value and each.is_on is not False]


def amending(sent: ImmutableMultiDict[str, str]) -> list[str]:
    """The words after `amend REF`. They are only what changed, unless that takes a whole command to say."""
    fields = [(name, value.strip()) for name, value in sent.multi_items() if value.strip()]
    was, now = _by_option(parse_qsl(sent.get("was", ""))), _by_option(fields)
    if was.get("word") != now.get("word"):
        return [sent.get("kind", ""), *as_words(("word" if name in _PEOPLE else name, each) for name, each in fields)]
    changed = [field for name, own in now.items() if own != was.get(name) for field in own]
    gone = [("--unset", name[2:]) for name in was if name not in (*now, *_PEOPLE, *sent.getlist("stays"))]
    return as_words(changed + gone)


def _by_option(fields: Fields) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for name, value in fields:
        found.setdefault(value if name == "switch" else name, []).append((name, value))
    return found


def _fields(param: Param, values: list[str], rolled: list[str], choices: tuple[str, ...]) -> list[Field]:
    """A die that the program rolled stays as it fell, unless it is typed over. Among several, it holds its place."""
    name = param.flag or (_ROLES.get(param.field) if choices else None) or "word"
    blank, fields = NOT_GIVEN if rolled[1:] else "", []
    for value, fallen in zip_longest(values or [blank], rolled):
        shown = str(value or blank)
        offered = choices and tuple(dict.fromkeys((*[""] * (not param.required), *choices, shown)))
        fields.append(Field(name, _label(param), shown, param.help, f"rolled {fallen}" if fallen else "", offered))
    return fields


def _label(param: Param) -> str:
    word = param.flag or param.metavar
    return _LABELS.get(word, word.lstrip("-").replace("-", " ").lower())


def _choices(param: Param, entry: Entry, state: State) -> tuple[str, ...]:
    if param.field in (*ONE_PERSON, *SEVERAL_PEOPLE) and param.shape in ("text", "names") and not param.written:
        return tuple(each.name for each in state.characters.values())
    actor = state.characters.get(getattr(entry.command, "actor", None) or "")
    return tuple(gear.weapons(actor)) if actor and param.flag == "--with" and entry.kind == "attack" else ()
