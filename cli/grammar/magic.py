"""The grammar of effects, powers and traits."""

from cli.grammar.params import (
    ACTOR,
    AFFECTS_DESOLID,
    BURN,
    DAMAGE,
    DECLARED,
    DOSES,
    GROUP,
    KINDS_OF_DAMAGE,
    LIMITS,
    ONE_OFF,
    SFX,
    UNEARTHLY,
    WHILE,
    arg,
    number,
    option,
    roll,
    switch,
)
from cli.grammar.setup import FOR_ANY_ITEM
from cli.grammar.verb import Verb, table

_TARGETS = arg("targets", "TARGET", "names")

VERBS = table(
    Verb("power", "Define a power that does something other than damage.\n\nKEY is a characteristic, or running. "
         "A power with --gives, --desolid, --invisible or --sustained has no DICE, and is begun with `sustain`.",
         "power Zosia might 2d6 --aid STR --end 2", (
        GROUP, arg("name", "ITEM"), arg("damage", "DICE", required=False),
        option("--aid", "KEY", "With `use`, it raises this."),
        switch("--restores", "That Aid gives back only the STUN, END or BODY that is missing, and for good."),
        option("--drain", "KEY", "With `attack`, it lowers this."),
        option("--fade", "SPAN", "How often an Aid or a Drain fades by 5 points; 1turn if left out."),
        switch("--heals", "With `use`, it gives back STUN and BODY."),
        switch("--heals-body", "With `use`, it gives back half its total as BODY."),
        switch("--flash", "With `attack`, it blinds."),
        switch("--entangle", "With `attack`, it entangles."),
        switch("--transparent", "The Entangle takes none of a hit on its victim."),
        number("--extra-def", "Added to the Entangle's DEF."), number("--extra-body", "And to its BODY."),
        option("--mind", "control|illusion|telepathy", "With `attack`, it takes hold of a mind until `breakout`."),
        switch("--effect-only", "With `attack`, it gives a total for the GM to judge, as a Transform does."),
        option("--gives", "CHANGE,...", "While it is sustained, its owner is under these, as with `effect`.", "list"),
        switch("--sustained", "It is only kept up, for a Force Field's `armour --while`."),
        *UNEARTHLY, SFX, AFFECTS_DESOLID, *FOR_ANY_ITEM,
    )),
    Verb("reserve", "Define an END Reserve, full.", "reserve Zosia mana 40 5", (
        GROUP, arg("name", "RESERVE"), arg("end", "END", "number"), arg("rec", "REC", "number"),
        switch("--keep", "When it is defined again: the END drawn stays drawn."),
    )),
    Verb("trait", "Give someone a trait.\n\nKIND is `vulnerable SFX 1.5|2`, `reduction 25|50|75`, `regeneration N`, "
         "`negation N`, `immune SFX`, `absorbs KEY N`, `levels N TEXT`, `no-stun`, `unstunnable`, `no-bleeding`, "
         "`deflection` or `note TEXT`. `discard NAME KIND` takes it away.",
         "trait Gobbo vulnerable fire 2", (
        GROUP, arg("trait", "KIND"), arg("details", "DETAIL", "names", required=False),
        switch("--stun", "A Vulnerability or a Damage Reduction is for STUN only."),
        switch("--body", "A Vulnerability multiplies only BODY."),
        switch("--physical", "Reduction, Negation or Absorption is against physical damage."),
        switch("--energy", "Against energy. If none is named, it is against these two."),
        switch("--mental", "Against mental attacks."),
        switch("--resistant", "Damage Reduction counts against killing damage too."),
        option("--per", "h|d|w", "Regeneration is by the hour, day or week, not each Turn."),
    )),
    Verb("effect", "Put someone under an effect.\n\nA CHANGE is like STR+10, OCV-2, OCV/2, DCV/2 or DCV=0. "
         "A SPAN is like 3seg, 2phases, 2turns, 5min, 6h, 3d or fight.",
         "effect Zosia potion STR+10 --for 1h", (
        arg("targets", "NAME", "group"), arg("name", "LABEL"), arg("changes", "CHANGE", "names", required=False),
        switch("--blind", "OCV and DCV are halved, and OCV at range is at most 0."), *UNEARTHLY,
        option("--hurts", "DICE", "A hit of general damage at each Turn's end."),
        *KINDS_OF_DAMAGE, switch("--does-body", "With --no-defence: it does BODY too, as a deadly poison does."), SFX,
        option("--for", "SPAN", "How long it lasts; otherwise until `lift`.", field="span"),
        *DOSES, WHILE,
    )),
    Verb("lift", "End an effect.", "lift Zosia potion", (arg("targets", "NAME", "names"), arg("name", "LABEL"))),
    Verb("use", "Use an Aid or a Healing, which needs no roll to hit.", "use Zosia might Gobbo --roll 4,4", (
        ACTOR, arg("power", "POWER"), _TARGETS,
        roll("power", "The power's dice: faces, a total, or TOTAL/BODY."),
        DECLARED[0]._replace(help="In place of the dice: their total."),
        DECLARED[1]._replace(help="And their normal BODY."),
        switch("--excess-only", "With --force, a repeated Healing still gives only what beats its best."),
        *ONE_OFF, *LIMITS, BURN,
    )),
    Verb("escape", "Break out of an Entangle, or else out of a grab.\n\n"
         "For a grab, give --damage twice, NAME's first.",
         "escape Zosia --damage 6,5,2", (
        ACTOR, arg("target", "HOLDER", required=False),
        option("--by", "NAME", "Someone else attacks the Entangle.", field="helper"),
        option("--with", "WEAPON", "Otherwise the fist.", field="weapon"),
        number("--str-bonus", "Added to NAME's STR against a grab."),
        DAMAGE, *DECLARED, BURN,
    )),
    Verb("breakout", "Roll EGO to break out of a mental power, which takes no Phase.", "breakout Zosia --roll 9", (
        ACTOR, arg("name", "LABEL", required=False), roll("check", repeats=True),
    )),
    Verb("presence", "Make a Presence attack, which takes no Phase.", "presence Zosia Gobbo --dice 1 --roll 17", (
        ACTOR, _TARGETS, number("--dice", "More dice than PRE gives, or fewer."),
        roll("presence", "The faces, or the total."),
    )),
)  # fmt: skip
