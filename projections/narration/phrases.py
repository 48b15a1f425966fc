"""Small things said the same way everywhere."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby

from msgspec import Struct

from ledger.model.sheet import Armour, DeadlyBlow, Sheet, Weapon
from ledger.model.state import Rules, State, Terms, Working
from ledger.model.vocabulary import DEAD, DYING, KO, HitStep, MindPower, PayloadKind
from ledger.names import in_order_of_name
from ledger.numbers import Exact, decimal
from projections.narration.line import Line, Tone, stressed

_VERDICT_TONES = {
    "critical": Tone.GOOD,
    "hit": Tone.GOOD,
    "success": Tone.GOOD,
    "fumble": Tone.BAD,
    "fizzle": Tone.CAUTION,
}
_CONDITION_TONES = {"dead": Tone.BAD, "dying": Tone.BAD, "ko": Tone.BAD, "stunned": Tone.CAUTION, "broken": Tone.BAD}


class PayloadWords(Struct, frozen=True):
    name: str
    unit: str = "point"  # of what its roll comes to
    units: str = ""

    @property
    def noun(self) -> str:
        return self.name.partition(" to {}")[0].partition(" of {}")[0]


PAYLOADS = {
    PayloadKind.DAMAGE: PayloadWords("damage"),
    PayloadKind.AID: PayloadWords("Aid to {}"),
    PayloadKind.DRAIN: PayloadWords("Drain of {}"),
    PayloadKind.HEALS: PayloadWords("Healing"),
    PayloadKind.HEALS_BODY: PayloadWords("Healing of BODY"),
    PayloadKind.FLASH: PayloadWords("Flash", "Segment"),
    PayloadKind.ENTANGLE: PayloadWords("Entangle", "BODY", "BODY"),
    PayloadKind.MIND: PayloadWords("mental power"),
    PayloadKind.EFFECT_ONLY: PayloadWords("effect"),
    PayloadKind.GIVES: PayloadWords("sustained"),
}
_MIND_POWERS: dict[str, str] = {
    MindPower.CONTROL: "Mind Control",
    MindPower.ILLUSION: "Mental Illusions",
    MindPower.TELEPATHY: "Telepathy",
}


def count(number: int | Fraction, noun: str, plural: str = "") -> str:
    shown = f"{number:,}" if isinstance(number, int) else decimal(number, 1)
    return f"{shown} {noun if shown == '1' else plural or noun + 's'}"


def percent(chance: float) -> str:
    """Only never and always are 0% and 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def side_name(side: str) -> str:
    """`the party`, for use in a sentence."""
    return side if side.startswith("the ") else f"the {side}"


def duration(hours: Fraction | Exact | float) -> str:
    days, over = divmod(Fraction(hours), 24)
    return " ".join(those((days, count(days, "day")), (over or not days, count(over, "hour"))))


def clock(hours: Fraction | Exact | float) -> str:
    """The campaign begins at day 1, 00:00."""
    days, minutes = divmod(round(Fraction(hours) * 60), 24 * 60)
    return f"day {days + 1}, {minutes // 60:02}:{minutes % 60:02}"


def moment(state: State) -> str:
    """Where the open fight has got to; empty if there is none."""
    if not state.turn:
        return f"Fight {state.fights}, before its first `phase`" if state.fight_open else ""
    return f"Fight {state.fights}, {open_segment(state)}"


def segment(turn: int | None, number: int | None, *, by_die: bool) -> str:
    return f"Turn {turn}, {'die' if by_die else 'Segment'} {number}"


def open_segment(state: State) -> str:
    return segment(state.turn, state.segment, by_die=state.rules.turn_order == "die")


def verdict(word: str, detail: str = "") -> Line:
    """`Miss.`, `Critical!`, or with a detail, `Hit, chest.`"""
    tone = _VERDICT_TONES.get(word)
    if word in ("critical", "fumble"):
        return stressed(f"{word.title()}!", tone)
    return stressed(word.title(), tone) + (f", {detail}." if detail else ".")


def condition(name: str) -> Line:
    return stressed(name.upper(), _CONDITION_TONES.get(name), name)


def step_name(label: HitStep) -> str:
    return label.replace("-", " ").title()


def sum_of(terms: Terms | Working) -> str:
    """`OCV 5, aim +2, range -4`."""
    return ", ".join(
        f"{name} {value:+}" if index else f"{name} {value}" for index, (name, value, *_) in enumerate(terms)
    )


def group(names: Sequence[str]) -> str:
    """Names in a list, with `Goblin1-6` for a run of three or more."""

    def run_of(place: tuple[int, str]) -> object:
        found = re.fullmatch(r"(.*\D)([1-9][0-9]{0,5})", place[1])
        return (found[1], int(found[2]) - place[0]) if found else place

    runs = ([name for _, name in run] for _, run in groupby(enumerate(names), run_of))
    return ", ".join(f"{run[0]}-{re.split(r'[^0-9]', run[-1])[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def those(*parts: tuple[object, str]) -> list[str]:
    """The words of each pair whose first part is true."""
    return [words for present, words in parts if present]


def power(item: Weapon) -> str:
    name = _MIND_POWERS[item.mind] if item.mind else PAYLOADS[item.does].name.format(item.characteristic)
    if item.is_sustained:
        gives = [*item.gives, *those((item.desolid, "desolid"), (item.invisible, "invisible"))]
        return f"{name} to give {' '.join(gives)}" if gives else name
    return f"{item.damage} {name}{', for the GM to judge' if item.effect_only else ''}"


def unit_of_distance(rules: Rules) -> tuple[str, int]:
    """Its name, and how many make an inch."""
    return ("metres", 2) if rules.metric else ("inches", 1)


def roll_with(roll: int | None, value: str, *, low: bool) -> str:
    """A roll that is better low is not added to the OCV."""
    return f"{roll} {'at' if low else '+'} {value}"


def combat_values(*, mental: bool, split: bool) -> tuple[str, str]:
    """The names of the attacker's and the target's."""
    return (("OMCV", "DMCV") if split else ("ECV", "ECV")) if mental else ("OCV", "DCV")


def charges(item: Weapon, number: int) -> str:
    return count(number, "use" if item.is_power else "shot")


def _clips(item: Weapon, reloads_left: int | None) -> str:
    if reloads_left in (None, (item.clips or 0) - 1):
        return count(item.clips or 0, "clip")
    return f"{reloads_left or 'no'} more clip{'' if reloads_left == 1 else 's'} to load"


def weapon(item: Weapon, reloads_left: int | None = None) -> str:
    flags = (
        "energy",
        "ranged",
        "no_str",
        "area",
        "mental",
        "stun_only",
        "no_defence",
        "transparent",
        "does_knockback",
        "double_knockback",
        "does_body",
        "reduced_penetration",
        "affects_desolid",
    )
    damage = power(item) if item.is_power else f"{item.damage} {'killing' if item.killing else 'normal'}"
    is_effortless = (item.is_power or item.ranged or item.mental) and item.ammo is None and not item.ammo_from
    if item.telekinesis:
        damage = f"Telekinesis of STR {item.telekinesis}"
    elif item.damage == "0" and not (item.is_power or item.hand):
        damage = "no damage"
    return ", ".join(
        those(
            (True, f"+{damage} to the fist" if item.hand else damage),
            (item.killing and (item.no_defence or item.vs) and not item.does_body, "no BODY"),
            (item.restores, "only up to the sheet's"),
            (item.vs, f"against {item.vs} only"),
            (item.fade, f"fading each {item.fade}"),
            (item.sfx, "/".join(item.sfx)),
            (item.penetrating, "Penetrating"),
            *(
                (
                    getattr(item, flag),
                    flag.replace("_", " ").replace("str", "STR").replace("stun", "STUN").replace("body", "BODY"),
                )
                for flag in flags
                if not (flag == "mental" and item.mind)
            ),
            (item.explosion, f"explosion{f', a DC less each {item.falloff}' if item.falloff else ''}"),
            (item.doses, f"{count(item.doses, 'dose')}, one each {item.every or 'Turn'}"),
            (item.extra_def, f"{item.extra_def:+} DEF"),
            (item.extra_body, f"{item.extra_body:+} BODY"),
            (item.str_min, f"STR min {item.str_min}"),
            (item.ocv, f"{item.ocv:+} OCV"),
            (item.range_ocv, f"{item.range_ocv:+} against range"),
            (item.dcv, f"{item.dcv:+} DCV"),
            (
                item.end or item.reserve or is_effortless,
                f"{item.end} END{f' from {item.reserve}' if item.reserve else ''}",
            ),
            (item.piercing, f"piercing {item.piercing}"),
            (item.stun_bonus, f"{item.stun_bonus:+} STUNx"),
            (item.autofire, f"autofire {item.autofire}"),
            (item.ammo is not None, charges(item, item.ammo or 0)),
            (item.inflicts, f"inflicts {item.inflicts}{' if it does BODY' if item.if_body else ''}"),
            (item.then, f"then {item.then}{' if it does BODY' if item.if_body else ''}"),
            (item.manoeuvre, f"to {item.manoeuvre}{f', with {item.exert_str:+} STR' if item.exert_str else ''}"),
            (item.martial, f"a martial art of {item.martial} Active Points"),
            (item.str_per_dc != "5", f"a DC for each {item.str_per_dc} STR"),
            (item.grab_str, f"+{item.grab_str} STR to hold"),
            (item.escape_str, f"+{item.escape_str} STR to escape"),
            (item.ammo_from, f"{'uses' if item.is_power else 'shots'} from {item.ammo_from}"),
            (item.clips, _clips(item, reloads_left)),
            (item.daily, "daily"),
            (item.activation, f"activation {item.activation}-"),
            (item.requires, f"requires {item.requires}{f' {item.requires_mod:+}' if item.requires_mod else ''}"),
            (item.reminder, item.reminder),
        )
    )


def defence_of(thing: Sheet) -> str:
    return f"DEF {thing.PD}" if thing.PD == thing.ED else f"PD {thing.PD}, ED {thing.ED}"


def due(owed: Iterable[tuple[str, str]]) -> str:
    """From each name and what is due from them."""
    return ", ".join(f"{name}'s {what}" for name, what in owed)


def coverage(locations: Sequence[int]) -> str:
    from ledger.rules.locations import show_coverage

    return show_coverage(tuple(locations))


def armour(item: Armour) -> str:
    return ", ".join(
        those(
            (item.pd or item.ed or not item.dcv, f"{item.pd} PD, {item.ed} ED"),
            (item.locations, f"on {coverage(item.locations)}"),
            (item.dcv, f"{item.dcv:+} DCV"),
            (item.hardened, f"Hardened {item.hardened}"),
            (item.impenetrable, "Impenetrable"),
            (item.activation, f"activation {item.activation}-"),
            (item.innate, "innate"),
            (item.power, f"while {item.power} is sustained"),
        )
    )


def deadly_blow(blow: DeadlyBlow) -> str:
    return ", ".join(
        those(
            (True, f"+{blow.damage} by {blow.form}, {blow.end} END"),
            (blow.uses, f"{count(blow.uses or 0, 'use')} between rests"),
            (blow.versus, f"against {' or '.join(blow.versus)}"),
            (blow.weapon, f"with {blow.weapon}"),
        )
    )


def when(at: str) -> str:
    """A stored time, in the reader's own zone."""
    from datetime import datetime

    try:
        return datetime.fromisoformat(at).astimezone().strftime("%Y-%m-%d %H:%M:%S")
    except (ValueError, OverflowError):
        return at


FATE_WORDS: dict[str, str] = {DEAD: "dead", DYING: "dying", KO: "knocked out"}


def fallen(fates: Iterable[tuple[str, str]]) -> str:
    """From each name and its fate: `Grusk (dead); Goblin1-4, Odo (dying)`."""
    fates = sorted(fates, key=lambda each: in_order_of_name(each[0]))
    groups = ((word, [name for name, met in fates if met == fate]) for fate, word in FATE_WORDS.items())
    return "; ".join(f"{group(them)} ({word})" for word, them in groups if them)
