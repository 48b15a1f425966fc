"""Checking and tidying a weapon or a power as it was typed."""

import attrs

from ledger import limits, names, numbers
from ledger.commands.injuries import read_mark, read_sfx, read_vs, require_falloff
from ledger.engine.command import not_negative
from ledger.errors import Malformed, Refused
from ledger.model.sheet import Weapon
from ledger.model.state import Rules
from ledger.model.vocabulary import Measure, MindPower, PayloadKind, SpanUnit
from ledger.rules import effects, powers
from ledger.rules.dice import damage_dice

_ONLY_FOR_WEAPONS = (
    "killing",
    "hand",
    "str_min",
    "piercing",
    "autofire",
    "inflicts",
    "penetrating",
    "if_body",
    "doses",
    "explosion",
    "does_knockback",
    "double_knockback",
    "vs",
    "reduced_penetration",
    "telekinesis",
    "manoeuvre",
)
_ONLY_FOR_ENTANGLES = ("transparent", "extra_def", "extra_body")


def read_weapon(item: Weapon) -> Weapon:
    not_negative(str_min=item.str_min, end=item.end, piercing=item.piercing, ammo=item.ammo, martial=item.martial)
    not_negative(grab_str=item.grab_str, escape_str=item.escape_str)
    limits.within("--autofire", item.autofire, 0, limits.SHOTS)
    if item.hand and (item.killing or item.ranged or item.no_str or item.mental):
        raise Refused(
            "A --hand weapon adds normal dice to the fist.",
            "Leave out --hand for one that is killing, ranged or mental, or that adds no STR.",
        )
    if item.if_body and not (item.inflicts or item.then):
        raise Refused(
            "--if-body says when a condition is inflicted or a follow-up lands, and there is neither.",
            "Add --inflicts CONDITION or --then OTHER.",
        )
    if item.doses and (item.hand or item.if_body or item.explosion):
        raise Refused(
            "A weapon with --doses does nothing at once, so it takes no --hand, --if-body or --explosion.",
            "Define the blow as another weapon, with --then for this one.",
        )
    if not item.entangle and (extra := [field for field in _ONLY_FOR_ENTANGLES if getattr(item, field)]):
        raise Refused(f"--{extra[0].replace('_', '-')} is for an Entangle.", "Leave it out.")
    not_negative(extra_def=item.extra_def, extra_body=item.extra_body)
    not_negative(telekinesis=item.telekinesis, range_ocv=item.range_ocv, exert_str=item.exert_str)
    if item.exert_str and not item.manoeuvre:
        raise Refused("--exert-str is for a martial disarm or shove.", "Add --as disarm or --as shove.")
    if item.telekinesis and (
        item.hand or item.killing or item.mental or item.doses or item.str_min or item.damage != "0"
    ):
        raise Refused(
            "Telekinesis is a fist that works at range.",
            "Give it 0 for its dice, no other kind of damage, and no --str-min.",
        )
    require_falloff(item.falloff, explosion=item.explosion)
    per_dc = numbers.amount(item.str_per_dc, "--str-per-dc")
    if per_dc < 1:
        raise Refused(f"--str-per-dc cannot be {item.str_per_dc}.", "It is 5 as a rule, and 7.5 with a +½ Advantage.")
    return attrs.evolve(
        _with_limits(item),
        name=names.clean_name(item.name, "An item"),
        damage=str(damage_dice(item.damage)),
        inflicts=item.inflicts and read_mark(item.inflicts),
        sfx=read_sfx(item.sfx),
        area=item.area or item.explosion,
        ranged=item.ranged or bool(item.telekinesis),
        vs=read_vs(item),
        manoeuvre=item.manoeuvre and names.match(item.manoeuvre, ("disarm", "shove"), "manoeuvre for a weapon"),
        reminder=names.clean_text(item.reminder, "The reminder"),
        then=item.then and names.clean_name(item.then, "An item"),
        every=effects.read_doses(item.doses or None, item.every),
        str_per_dc=numbers.decimal(per_dc),
    )


def _with_limits(item: Weapon) -> Weapon:
    if item.activation is not None:
        limits.within("--activation", item.activation, 3, 18)
    if item.clips is not None:
        limits.within("--clips", item.clips, 1)
    if item.requires_mod and not item.requires:
        raise Refused("--requires-mod modifies a skill roll, and there is none.", "Add --requires SKILL.")
    if item.ammo_from and (item.ammo is not None or item.clips or item.daily):
        raise Refused("An item with --ammo-from has no ammunition of its own.", f"Give it to {item.ammo_from}.")
    if (item.clips or item.daily) and item.ammo is None:
        raise Refused("--clips and --daily say how ammunition comes back, and there is none.", "Add --ammo N.")
    return attrs.evolve(
        item,
        requires=item.requires and names.clean_name(item.requires, "A skill"),
        reserve=item.reserve and names.clean_name(item.reserve, "A reserve"),
        ammo_from=item.ammo_from and names.clean_name(item.ammo_from, "An item"),
    )


def read_power(item: Weapon) -> Weapon:
    if len(item.powers) != 1:
        options = names.listing((f"--{kind}" for kind in PayloadKind if kind != PayloadKind.DAMAGE), "or")
        raise Refused(f"A power does exactly one thing: {options}.", "One that does damage is a `weapon`.")
    if extra := [field for field in _ONLY_FOR_WEAPONS if getattr(item, field)]:
        raise Refused(f"A power cannot have {extra[0].replace('_', '-')}.", "That is for a `weapon`.")
    if item.then and not item.is_attack:
        raise Refused("--then follows a hit, and this power makes no roll to hit.", "Leave out --then.")
    if item.is_sustained:
        _check_sustained(item)
    elif not item.damage:
        raise Malformed("The power needs its DICE.", "Try `power Zosia might 2d6 --aid STR`.")
    if item.restores and (item.fade or (item.aid or "").upper() not in tuple(Measure)):
        raise Refused("--restores is for an Aid to STUN, END or BODY, which then does not fade.", "Leave it out.")
    fade = effects.read_span(item.fade) if item.fade else None
    if fade and not item.characteristic:
        raise Refused("Only an Aid or a Drain fades.", "Leave out --fade.")
    if fade and fade.unit != SpanUnit.SECONDS:
        raise Refused(
            f"A power cannot fade by {fade.text}.", "Give Turns, minutes, hours or days, as in 1turn or 5min."
        )
    return attrs.evolve(
        read_weapon(attrs.evolve(item, damage=item.damage or "0")),
        mind=item.mind and names.match(item.mind, MindPower, "mental power"),
        mental=item.mental or bool(item.mind),
        gives=tuple(map(effects.tidy_change, item.gives)),
        aid=item.aid and effects.read_key(item.aid, powers.KEYS, "An Aid"),
        drain=item.drain and effects.read_key(item.drain, powers.KEYS, "A Drain"),
        fade=fade and fade.text,
    )


def _check_sustained(power: Weapon) -> None:
    limits.within("The number of changes", len(power.gives), 0, limits.COUNT)
    if power.damage not in ("", "0"):
        raise Refused("A power that is sustained to give an effect has no dice.", f"Leave out {power.damage}.")
    if power.area or power.ranged or power.mental or power.ocv or power.range_ocv:
        raise Refused(
            "A sustained power works on its owner, with no roll to hit.", "`effect --while` puts it on others."
        )
    if power.reserve:
        raise Refused("A sustained power cannot draw on a reserve.", "Give it --end 0, or its END without --from.")


def in_units(item: Weapon, rules: Rules) -> Weapon:
    falloff = item.falloff and (numbers.in_metres(item.falloff) if rules.metric else item.falloff)
    return attrs.evolve(item, falloff=falloff, gives=effects.changes_in_units(item.gives, rules))
