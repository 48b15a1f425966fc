"""The form that corrects an entry: a field for each of its command's words, filled in as it was declared."""

from itertools import zip_longest
from typing import NamedTuple

from cli.grammar import verb_for
from cli.grammar.lines import rolls_of
from cli.grammar.params import Param
from ledger.engine.command import ONE_PERSON, SEVERAL_PEOPLE
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.entries import Entry
from ledger.model.state import State
from ledger.rules import gear

_EVERY_DAY = ("--with", "--roll", "--damage", "--location")
"""These are shown even if the entry did not use them."""
_LABELS = {"NAME": "who", "--with": "weapon", "--as": "manoeuvre"}


class Field(NamedTuple):
    name: str  # for `as_words`
    label: str
    value: str = ""
    help: str = ""
    placeholder: str = ""
    choices: tuple[str, ...] = ()
    is_switch: bool = False


class Form(NamedTuple):
    line: str  # to which the fields are added
    fields: list[Field]
    unused: list[Field]


def form_for(entry: Entry, state: State) -> Form | None:
    """None if the entry cannot be amended."""
    if entry.kind == "init" or entry.retracted:
        return None
    if entry.kind == "enlist":
        return Form(f"amend {entry.number}", [Field("--side", "side")], [])
    verb, form = verb_for(entry.kind), Form(f"amend {entry.number} {entry.kind}", [], [])
    typed = rolls_of(die for die in entry.dice_on_line if die.typed)
    for param, values in verb.words_by_param(entry.command, entry.names, typed):
        rolled = [str(die) for die in entry.dice_on_line if die.purpose == param.field and not die.typed]
        if param.shape in ("flag", "verdict"):
            fields = [Field(param.flag, _label(param), "on" * (values is not None), param.help, is_switch=True)]
        else:
            fields = _fields(param, values or [], rolled if param.is_roll else [], _choices(param, entry, state))
        is_shown = values is not None or (rolled and param.is_roll) or not param.flag or param.flag in _EVERY_DAY
        (form.fields if is_shown else form.unused).extend(fields)
    forced = Field("--force", "force", "on" * entry.force, "Override a refusal.", is_switch=True)
    (form.fields if entry.force else form.unused).append(forced)
    return form


def _fields(param: Param, values: list[str], rolled: list[str], choices: tuple[str, ...]) -> list[Field]:
    """A die that the program rolled stays as it fell, unless it is typed over. Among several, it holds its place."""
    label, name = _label(param), param.flag or "word"
    count = max(1, len([each for each in values if each != NOT_GIVEN]) + len(rolled), len(values))
    fallen, fields = iter(rolled), []
    for _, value in zip_longest(range(count), values, fillvalue=NOT_GIVEN if count > 1 else ""):
        own = next(fallen, "") if value in ("", NOT_GIVEN) else ""
        offered = choices and tuple(dict.fromkeys((*[""] * (not param.required), *choices, str(value))))
        fields.append(Field(name, label, str(value), param.help, own and f"program: {own}", offered))
    return fields


def _label(param: Param) -> str:
    word = param.flag or param.metavar
    return _LABELS.get(word, word.lstrip("-").replace("-", " ").lower())


def _choices(param: Param, entry: Entry, state: State) -> tuple[str, ...]:
    if param.field in (*ONE_PERSON, *SEVERAL_PEOPLE) and param.shape in ("text", "names") and not param.written:
        return tuple(each.name for each in state.characters.values())
    actor = state.characters.get(getattr(entry.command, "actor", None) or "")
    return tuple(gear.weapons(actor)) if actor and param.flag == "--with" and entry.kind == "attack" else ()
