"""The arguments and options of writing commands, as plain data. A command's click form is built when it runs."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import click

from cli.click_ext import INTEGER

Shape = Literal["text", "number", "flag", "group", "names", "words", "pairs", "list", "each", "die", "dice", "verdict"]
"""`group` is one word for one or more characters, and `names` a word each. `words` is text that needs no quotes,
`pairs` is KEY=VALUE, and `list` has commas. An option that is `each` may be repeated.
 A `die` is one roll, and `dice` one for each hit, contestant
or member of a group. A `verdict` is a flag that declares its own name as the result."""


class Param(NamedTuple):
    flag: str  # empty for an argument
    field: str  # of the command; for a roll, its purpose
    metavar: str  # also tells completion what to offer
    shape: Shape = "text"
    help: str = ""
    required: bool = False
    written: Callable[[Mapping[str, Any]], list[str]] | None = None  # its words, if they take several fields to give
    reads: Callable[[Any], dict[str, Any]] | None = None  # the other way round

    @property
    def is_roll(self) -> bool:
        return self.shape in ("die", "dice", "verdict")

    @property
    def key(self) -> str:
        """Its name among click's values."""
        if self.shape == "verdict":
            return self.flag[2:]
        return f"{self.field.replace('-', '_')}_roll" if self.is_roll else self.field

    def for_click(self, *, required: bool = True) -> click.Parameter:
        settings: dict[str, Any] = {"required": self.required and required, "metavar": self.metavar}
        if self.shape == "number":
            settings["type"] = INTEGER
        if self.shape in ("flag", "verdict"):
            return click.Option([self.flag, self.key], is_flag=True, help=self.help)
        if self.flag:
            return click.Option(
                [self.flag, self.key], multiple=self.shape in ("dice", "each"), help=self.help, **settings
            )
        many = self.shape in ("names", "words", "pairs")
        shown = f"{self.metavar}..." if many and self.shape != "words" else self.metavar
        settings["metavar"] = shown if self.required else f"[{shown}]"
        return click.Argument([self.key], nargs=-1 if many else 1, **settings)


def arg(field: str, metavar: str, shape: Shape = "text", *, required: bool = True) -> Param:
    return Param("", field, metavar, shape, required=required)


def option(
    flag: str, metavar: str, help: str, shape: Shape = "text", field: str = "", *, required: bool = False
) -> Param:
    return Param(flag, field or flag[2:].replace("-", "_"), metavar, shape, help, required)


def number(flag: str, help: str, field: str = "", *, required: bool = False) -> Param:
    return option(flag, "N", help, "number", field, required=required)


def switch(flag: str, help: str) -> Param:
    return option(flag, "", help, "flag")


ACTOR = arg("actor", "NAME")
ACTORS = arg("actors", "NAME", "names")
GROUP = arg("actors", "NAME", "group")
SFX = option("--sfx", "SFX,...", "Its special effects, such as fire, for Vulnerabilities and immunity.", "list")
PENETRATING = switch("--penetrating", "It does at least its normal BODY, unless it meets a Hardened defence.")
KINDS_OF_DAMAGE = (
    switch("--killing", "Killing damage, not normal."),
    switch("--energy", "It meets ED, not PD."),
    switch("--stun-only", "It does no BODY."),
    switch("--no-defence", "General STUN that meets no defence."),
)


AFFECTS_DESOLID = switch("--affects-desolid", "It touches the desolid.")
KINDS_OF_HIT = (
    *KINDS_OF_DAMAGE,
    number("--piercing", "Levels of Armour Piercing."),
    PENETRATING,
    SFX,
    option("--vs", "DEFENCE", "General STUN that meets only MD, PowD, FlashD or resistant defence."),
    switch("--does-body", "With --vs or --no-defence: it does BODY too."),
    switch("--reduced-penetration", "Its BODY meets defence as two halves."),
    AFFECTS_DESOLID,
)
UNEARTHLY = (
    switch("--desolid", "They are untouched by most attacks, and can make none."),
    switch("--invisible", "Whoever fights them is as good as blind."),
)


def roll(purpose: str, help: str = "The 3d6, as faces or a total.", *, repeats: bool = False) -> Param:
    return option("--roll", "R", help, "dice" if repeats else "die", purpose)


BURN = option("--burn", "R", "The STUN burned, if END runs short.", "dice")
DAMAGE = option("--damage", "D", "Faces (a half die last), TOTAL/BODY, or a killing total.", "dice")
MULTIPLIER = option("--multiplier", "N", "The STUN multiplier, where locations do not set it.", "dice")
ARMOUR_ROLL = option(
    "--armour-roll", "R", "The 3d6 for armour that must activate, each piece and hit.", "dice", "armour"
)
DECLARED = (
    option("--stun", "N", "In place of the dice: the STUN as counted, before defences.", "dice"),
    option("--body", "N", "And the BODY. One of the two that is left out is 0.", "dice"),
)
HIT = (
    DAMAGE,
    *DECLARED,
    option("--normal-body", "N", "With those, for a killing attack that pierces or Penetrates.", "dice", "normal-body"),
    option("--location", "LOCATION", "The roll, or the location's name.", "dice"),
    MULTIPLIER,
    ARMOUR_ROLL,
)
TO_HIT = (
    roll("attack", repeats=True),
    option("--hits-dcv", "N", "In place of the roll: the DCV that the player says they hit.", "dice", "hits-dcv"),
    option("--hit", "", "It hits, by the GM's word.", "verdict", "verdict"),
    option("--miss", "", "It misses, by the GM's word.", "verdict", "verdict"),
)
LIMITS = (
    option("--activation-roll", "R", "The 3d6, if it has an activation roll.", "dice", "activation"),
    option("--skill-roll", "R", "The 3d6, if it requires a skill roll.", "dice", "skill"),
)
OF_DOSES = (DAMAGE._replace(help="For each dose that falls meanwhile, in order of time."), MULTIPLIER, ARMOUR_ROLL)
DOSES = (
    number("--doses", "It hurts this many times, as poison does."),
    option("--every", "SPAN", "The time between doses; 1turn if left out."),
)
EXPLOSION = (
    switch("--explosion", "An area that loses a Damage Class for each --falloff from its centre."),
    option("--falloff", "DISTANCE", "One inch if left out."),
)
WHILE = option("--while", "NAME:POWER", "It ends when they stop sustaining that power.", field="power")._replace(
    written=lambda fields: [f"{fields['actor']}:{fields['power']}"]
)
ONE_OFF = (number("--dc", "More Damage Classes, or fewer, this once."), number("--end", "More END, this once."))
AT_TURNS_END = (
    DAMAGE._replace(help="For each effect that hurts as a Turn ends, in roster order."),
    MULTIPLIER,
    ARMOUR_ROLL,
)
