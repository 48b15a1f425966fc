"""Which attacks a level or a talent is for. The file says so only in free text."""

import re
from functools import lru_cache
from typing import NamedTuple

from cli.importers.hdc.draft import BoughtAttack, SheetDraft
from cli.importers.hdc.items import ITEMS, Item, split_list
from ledger import names

_MENTAL = ("MENTAL", "DECV")
_FOR_ANY_ATTACK = ("ALL", "HTH", "RANGED", "HTHRANGED", "HTHMENTAL", "MENTALRANGED")
_SMALL_WORDS = "with|all|any|the|a|an|his|her|only|ocv"
_FILLER = rf"\b({_SMALL_WORDS}|attacks?|group|(?<!^with )multipower)\b|[+0-9]"
_SCOPE_WORDS = {
    *("single", "one", "two", "three", "specific", "small", "large", "tight", "broad", "of"),
    *("combat", "skill", "level", "weapon", "power", "maneuver", "manoeuvre", "ranged", "hth"),
}
"""These say how wide a level is, as in `with any single attack`, and by themselves name no attack."""
_ALL_MARTIAL = r"\bmartial( (arts?|attacks|combat|levels?|man(eu|oeu)v\w+)\b|\s*([,;/&)]|and\b|$))"
_A_PENALTY = r".*\brange mod\w* (?=with\b)"
_PHRASES_IN_A_NAME = 4
_FAMILIES = ("sword", "axe", "hammer", "spear", "staff", "knife", "gun", "longbow", "shortbow")
"""Kinds of weapon that can end a longer word, as `sword` does in `Broadsword`."""


class _Named(NamedTuple):
    """The names of the attacks that a text points to."""

    exact: set[str]  # by their full names
    partial: set[str]  # by a word of their names, their kind or their framework

    @property
    def all(self) -> set[str]:
        return self.exact | self.partial


def is_mental(item: Item) -> bool:
    return item.kind == "MENTAL_COMBAT_LEVELS" or (item.kind == "COMBAT_LEVELS" and item.option in _MENTAL)


def sounds_mental(item: Item) -> bool:
    words = re.search(r"\b(mental|mind|ego|telepathy|psionics?|[od]?ecv)\b", item.wording)
    return is_mental(item) or (words is not None and item.option not in _FOR_ANY_ATTACK)


def is_defensive(item: Item) -> bool:
    if item.kind != "COMBAT_LEVELS":
        return item.kind == "DCV"
    scope = f"{item.option} {item.text('OPTION_ALIAS')}".upper()
    return "DCV" in scope and "OCV" not in scope and not is_mental(item)


def served(draft: SheetDraft, item: Item) -> list[str]:
    """The attacks that levels are tied to, by their kind or by name."""
    if is_defensive(item) or (item.option in _FOR_ANY_ATTACK and item.kind == "COMBAT_LEVELS"):
        return []
    attacks = [each for each in draft.attacks if _can_serve(item, each)]
    if item.option.startswith("SINGLE"):
        named = _one_attack(draft, item)
    else:
        named = _group(draft, item) or _whole_class(item, attacks)
    if not named and is_mental(item) and len(attacks) == 1:
        named = {attacks[0].weapon.name}
    chosen = [each.weapon.name for each in attacks if {each.weapon.name, each.made_with} & named]
    item.apply(*(adder for adder in item.adders if _named(draft, item, adder.alias).all.intersection(chosen)))
    return chosen


def _one_attack(draft: SheetDraft, item: Item) -> set[str]:
    """A full name counts first, and adders before other texts. Part of a name means the best attack that it fits."""
    by_adder, *by_text = _named_by_each_text(draft, item)
    found = [by_adder] if by_adder.all else by_text
    if exact := next((each.exact for each in found if each.exact), None):
        return exact
    partial = next((each.partial for each in found if each.partial), set())
    # A manoeuvre that is made with a weapon gets that weapon's levels, so the two count as one attack.
    rivals = [each for each in draft.ranked() if each.weapon.name in partial and each.made_with not in partial]
    best = {each.weapon.name for each in rivals if each.item.label == rivals[0].item.label}
    if others := [each.weapon.name for each in rivals if each.weapon.name not in best]:
        draft.guess(f"Levels for one attack are on {rivals[0].weapon.name}, but also fit {names.listing(others)}.")
    return best


def _group(draft: SheetDraft, item: Item) -> set[str]:
    """The level's own name is only a label, so it counts when nothing else names an attack."""
    by_adder, by_option, by_input, by_name = (each.all for each in _named_by_each_text(draft, item))
    return (by_adder | (by_option or by_input)) or by_name


def _named_by_each_text(draft: SheetDraft, item: Item) -> list[_Named]:
    adders = "; ".join(adder.alias for adder in item.adders)
    texts = (adders, *map(item.text, ("OPTION_ALIAS", "INPUT", "NAME")))
    return [_named(draft, item, re.sub(_A_PENALTY, "", text.lower())) for text in texts]


def _whole_class(item: Item, attacks: list[BoughtAttack]) -> set[str]:
    """All martial arts, mental attacks or weapons. `Martial Dodge` is one manoeuvre, and does not mean them all."""
    if item.option in ("ANYHTH", "ANYRANGED"):
        arms = [each for each in attacks if not (each.weapon.is_power or each.weapon.mental or each.weapon.martial)]
        arms = [each for each in arms if each.item.is_gear] or [each for each in arms if each.weapon.killing]
        return {each.weapon.name for each in arms if each.weapon.ranged == (item.option == "ANYRANGED")}
    martial = {each.weapon.name for each in attacks if each.weapon.martial}
    if martial and (item.option == "MARTIAL" or re.search(_ALL_MARTIAL, item.wording)):
        return martial
    all_mental = is_mental(item) and not item.option.startswith("TIGHT")
    if all_mental or re.search(r"\b(mental|psionic) (powers|attacks)", item.wording):
        return {each.weapon.name for each in attacks if each.weapon.mental}
    return set()


def _can_serve(item: Item, attack: BoughtAttack) -> bool:
    return _rolls_to_hit(attack) and (attack.weapon.mental or not is_mental(item))


def _rolls_to_hit(attack: BoughtAttack) -> bool:
    """Levels with an item count only in an attack, so not in a dodge, a block or an escape."""
    defends = re.search(r"^(dodge|block)|, (dodge|block)", attack.item.text("EFFECT").lower())
    return attack.weapon.is_attack and not (defends or attack.weapon.escape_str)


def _named(draft: SheetDraft, item: Item, text: str) -> _Named:
    """The attacks that a list such as `with swords and the Long Bow` names."""
    known: dict[str, set[str]] = {}
    for each in draft.attacks:
        for name in (each.item.label, each.weapon.name):
            known.setdefault(_spelling(name), set()).add(each.weapon.name)
    known.pop("", None)
    found = _Named(set(), set())
    phrases = split_list(text)
    while phrases:
        # A name such as `Fire and Ice` runs over several phrases, so the longest reading is tried first.
        sizes = range(min(len(phrases), _PHRASES_IN_A_NAME), 0, -1)
        size = next((size for size in sizes if _spelling(" ".join(phrases[:size])) in known), 1)
        phrase, phrases = " ".join(phrases[:size]), phrases[size:]
        words = _words(re.sub(_FILLER, " ", phrase))
        wanted = "" if set(words) <= _SCOPE_WORDS else "".join(words)
        if exact := known.get(_spelling(phrase)) or known.get(wanted):
            found.exact.update(exact)
        elif wanted:
            fitting = (each for each in draft.attacks if _can_serve(item, each) and _is_of_kind(each.item, wanted))
            found.partial.update(each.weapon.name for each in fitting)
    return found


@lru_cache(maxsize=ITEMS * 2)
def _spelling(name: str) -> str:
    """A full name, to compare with another: without a bonus such as `+2`, small words, spaces or plurals."""
    text = re.sub(rf"\+[0-9]+|\b({_SMALL_WORDS}|and|or)\b", " ", names.key(name))
    return "".join(_words(text) + re.findall(r"[0-9]+", text))


def _words(text: str) -> list[str]:
    """Its words, with simple plural endings removed."""
    return [re.sub(r"ves$", "fe", word).removesuffix("s") for word in re.findall(r"[^\W\d]+", names.key(text))]


def _is_of_kind(item: Item, wanted: str) -> bool:
    for label in (text for each in (item, *item.containers) for text in (each.label, each.alias)):
        words = _words(label)[:12]
        runs = {"".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
        if wanted in runs or any(word.endswith(kind) and kind.endswith(wanted) for word in words for kind in _FAMILIES):
            return True
    return False
