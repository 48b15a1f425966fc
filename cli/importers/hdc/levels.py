"""Combat Skill Levels, and OCV and DCV that are built into a weapon or a shield."""

import re

from cli.importers.hdc.draft import Attack, Draft
from cli.importers.hdc.items import Item
from ledger import limits, names

KINDS = ("COMBAT_LEVELS", "OCV", "DCV")
POINTS = 5
"""The Active Points of one level."""
_MENTAL = ("MENTAL", "DECV")
_FOR_ANY_ATTACK = ("ALL", "HTH", "RANGED", "HTHRANGED", "HTHMENTAL", "MENTALRANGED")
_FILLER = r"\b(with|all|any|the|a|an|his|her|only|ocv|attacks?|group|(?<!^with )multipower)\b|[+0-9]"
_FAMILIES = ("sword", "axe", "hammer", "spear", "staff", "knife", "gun", "longbow", "shortbow")
"""Words that end the names of their kinds, as in `Broadsword`."""
_CLASSES_OF_A_WEAPON_MASTER = 3


def is_mental(item: Item) -> bool:
    return item.kind == "MENTAL_COMBAT_LEVELS" or (item.kind == "COMBAT_LEVELS" and item.option in _MENTAL)


def _sounds_mental(item: Item) -> bool:
    words = re.search(r"\b(mental|mind|ego|telepathy|psionics?|[od]?ecv)\b", item.wording)
    return is_mental(item) or (words is not None and item.option not in _FOR_ANY_ATTACK)


def is_defensive(item: Item) -> bool:
    if item.kind != "COMBAT_LEVELS":
        return item.kind == "DCV"
    scope = f"{item.option} {item.text('OPTION_ALIAS')}".upper()
    return "DCV" in scope and "OCV" not in scope and not is_mental(item)


def take_built_in(draft: Draft, item: Item, name: str, *, with_dcv: bool) -> tuple[int, int]:
    """The OCV and DCV that were bought as part of this attack. DCV that is left is read as a shield's."""
    ocv, dcv = _typed_ocv(item), 0
    for part in item.parts:
        if part.kind not in KINDS or is_mental(part) or (is_defensive(part) and not with_dcv):
            continue
        if part is not item and part.only_when not in ("", item.only_when):
            continue
        part.take(name)
        if is_defensive(part):
            dcv += part.count()
        else:
            ocv += part.count()
            if part.kind == "COMBAT_LEVELS":
                draft.guess(f"{name}: the levels built into it count as OCV.")
    return limits.within(f"The OCV of {name}", ocv), limits.within(f"The DCV of {name}", dcv)


def _typed_ocv(item: Item) -> int:
    """A custom adder or modifier such as `+1 OCV`, or a Side Effect of `-1 OCV` that always occurs."""
    total = 0
    for each in (*item.adders, *item.modifiers):
        always = each.detail("ALWAYSOCCURS") if each.kind == "SIDEEFFECTS" else None
        pattern = r"(?:^|; )(?:side effects?\W*?)?([+-][0-9]{1,2}) ?ocv\)?(?:;|$)"
        if (always or each.kind in ("ADDER", "MODIFIER")) and (found := re.search(pattern, each.wording)):
            item.apply(each, always)
            total += int(found[1])
    return total


def read(draft: Draft) -> None:
    """Levels that serve only some attacks go on their OCV. Where the rest go is chosen in play."""
    for item in draft.untaken("COMBAT_LEVELS", "MENTAL_COMBAT_LEVELS", "SKILL_LEVELS", "WEAPON_MASTER"):
        count = item.count()
        if count < 1 or "decv" in item.wording or (item.kind == "SKILL_LEVELS" and item.option != "OVERALL"):
            continue
        served = _served(draft, item) if item.is_always_there and item.kind != "SKILL_LEVELS" else []
        scope = item.text("OPTION_ALIAS").removeprefix("with ")[:60] or item.label
        what = f"{count} Combat Skill {'Level' if count == 1 else 'Levels'} ({scope})"
        if served and item.kind == "WEAPON_MASTER":
            draft.item_dc.update(dict.fromkeys(served, _CLASSES_OF_A_WEAPON_MASTER * count))
        elif served:
            draft.item_ocv.update(dict.fromkeys(served, count))
            draft.remind(f"{what}: on the OCV of {names.listing(served)}, until `levels --with` moves them.")
        elif item.kind == "WEAPON_MASTER" or _sounds_mental(item):
            continue
        else:
            draft.suggest(f"{what}, to assign in play", "levels", "--dcv" if is_defensive(item) else "--ocv", count)
        item.take()


def _served(draft: Draft, item: Item) -> list[str]:
    """The attacks that levels are tied to, by their kind or by name."""
    if is_defensive(item) or (item.option in _FOR_ANY_ATTACK and item.kind == "COMBAT_LEVELS"):
        return []
    attacks = [each for each in draft.attacks if _rolls_to_hit(each) and (each.weapon.mental or not is_mental(item))]
    served: set[str] = set()
    for text in (item.text("OPTION_ALIAS"), item.text("INPUT"), item.text("NAME")):
        served = served or _named(text, attacks)
    for adder in item.adders:
        if found := _named(adder.alias, attacks):
            item.apply(adder)
            served |= found
    if not served and (item.option == "MARTIAL" or "martial" in item.wording):
        served = {each.weapon.name for each in attacks if each.weapon.martial}
    all_mental = is_mental(item) and not item.option.startswith(("SINGLE", "TIGHT"))
    if not served and (all_mental or re.search(r"\b(mental|psionic) (powers|attacks)", item.wording)):
        served = {each.weapon.name for each in attacks if each.weapon.mental}
    return [each.weapon.name for each in attacks if {each.weapon.name, each.made_with} & served]


def _rolls_to_hit(attack: Attack) -> bool:
    """Levels with an item count only in an attack, so not in a dodge, a block or an escape."""
    defends = re.search(r"^(dodge|block)|, (dodge|block)", attack.item.text("EFFECT").lower())
    return attack.weapon.is_attack and not (defends or attack.weapon.escape_str)


def _named(text: str, attacks: list[Attack]) -> set[str]:
    """Those that a list such as `with swords and the Long Bow` names: exactly, or else by their kind or framework."""
    found: set[str] = set()
    for phrase in re.split(r"[,/&;()]|\band\b|\bor\b", names.key(text)):
        if wanted := "".join(_words(re.sub(_FILLER, " ", phrase))):
            exact = {each.weapon.name for each in attacks if "".join(_words(each.item.label)) == wanted}
            found |= exact or {each.weapon.name for each in attacks if _is_of_kind(each.item, wanted)}
    return found


def _words(text: str) -> list[str]:
    """In the singular, more or less."""
    return [re.sub(r"ves$", "fe", word).removesuffix("s") for word in re.findall(r"[^\W\d]+", names.key(text))]


def _is_of_kind(item: Item, wanted: str) -> bool:
    for label in (text for each in (item, *item.containers) for text in (each.label, each.alias)):
        words = _words(label)[:12]
        runs = {"".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
        if wanted in runs or any(word.endswith(kind) and kind.endswith(wanted) for word in words for kind in _FAMILIES):
            return True
    return False
