"""The grammar of setting up."""

from cli.grammar.params import ACTOR, GROUP, KINDS_OF_DAMAGE, arg, number, option, switch
from cli.grammar.verb import Verb, table

_KEYS = (
    "STR DEX CON BODY INT EGO PRE PD ED SPD REC END STUN OCV DCV ECV MD running initiative load luck martial species"
)
_COUNT = number("--count", "Make NAME1, NAME2 and so on.")
_ITEM = (GROUP, arg("item", "ITEM"))

VERBS = table(
    Verb("init", "Start a new campaign. It never overwrites one.", 'init --rules fantasy --title "The Salt Road"', (
        option("--rules", "PRESET", "house (the default), fantasy, scifi or book.", field="preset"),
        option("--title", "TEXT", "The campaign's name."),
    )),
    Verb("rules", "Show or change the rules.\n\nA change applies from here on.", "rules fantasy criticals=off", (
        arg("values", "PRESET|SWITCH=VALUE", "pairs", required=False),
    ), bare="preset"),
    Verb("add", f"Add a character, typed or from a file.\n\nKeys: {_KEYS}. Those left out are figured.",
         "add Zosia STR=18 DEX=15 CON=15 SPD=4", (
        arg("name", "NAME", required=False),
        arg("values", "KEY=VALUE", "pairs", required=False),
        option("--side", "SIDE", "Their side; party if left out."),
        _COUNT,
    )),
    Verb("copy", "Add unhurt copies of someone, with all their gear.", "copy Gobbo Goblin --count 6", (
        ACTOR, arg("name", "NEW"), _COUNT,
    )),
    Verb("set", "Change values on a sheet.\n\nIt takes the keys of `add`, and side and name.", "set Zosia load=30", (
        GROUP, arg("values", "KEY=VALUE", "pairs", required=False), option("--side", "SIDE", "The same as side=SIDE."),
    )),
    Verb("remove", "Take characters off the roster. Their history stays.", "remove Goblin1-6", (
        arg("actors", "NAME", "names", required=False),
        option("--side", "SIDE", "Everyone on this side."),
    )),
    Verb("weapon", "Define an attack: a blade, a spell or a martial art.",
         "weapon Zosia sword 1d6+1 --killing --str-min 12", (
        GROUP, arg("name", "ITEM"), arg("damage", "DICE"),
        *KINDS_OF_DAMAGE,
        switch("--ranged", "It adds no STR, and cannot be blocked."),
        switch("--no-str", "It adds no STR."),
        switch("--hand", "Its dice add to the fist."),
        switch("--area", "One roll against DCV 3, for any number of targets."),
        switch("--mental", "ECV against ECV; STUN only, against Mental Defence."),
        number("--str-min", "The STR that it takes to wield."),
        number("--ocv", "Its OCV modifier."),
        number("--dcv", "Its DCV modifier, which lingers."),
        number("--end", "Its own END for each shot or blow."),
        number("--stun-bonus", "Added to a killing attack's STUN multiplier."),
        number("--autofire", "The most shots in one attack."),
        number("--ammo", "Shots before it needs `reload`."),
        option("--inflicts", "CONDITION", "Marked on whoever it hits."),
        option("--martial", "ACTIVE-POINTS", "It is a slot in the Martial Arts Multipower.", "number"),
    )),
    Verb("armour", "Define armour or a shield.\n\nED is PD if left out. A shield is `0 --dcv N`.",
         "armour Zosia mail 5 --locations 7-14", (
        GROUP, arg("name", "ITEM"), arg("pd", "PD", "number"), arg("ed", "ED", "number", required=False),
        option("--locations", "LOCATIONS", "Such as 3-5,9-14 or head,chest; all if left out."),
        number("--hardened", "Levels of Hardened."),
        switch("--innate", "Hide, a spell or a field: it stacks with worn armour."),
        option("--while", "POWER", "It counts only while this power is sustained.", field="power"),
        number("--dcv", "A shield's DCV."),
    )),
    Verb("levels", "Say where Combat Skill Levels now stand.\n\nOne that is left out is 0.", "levels Zosia --ocv 2", (
        GROUP, number("--ocv", "Levels on OCV."), number("--dcv", "Levels on DCV."),
    )),
    Verb("skill", "Give someone a skill, with its roll.", "skill Zosia acting 12", (
        GROUP, arg("skill", "SKILL"), arg("roll", "ROLL", "number"),
    )),
    Verb("deadly-blow", "Define a Deadly Blow, by magic, skill or anatomy.", "deadly-blow Zosia skill 1d6 --end 1", (
        GROUP, arg("form", "magic|skill|anatomy"), arg("damage", "DICE"),
        number("--end", "Its END, paid whenever it is declared.", required=True),
        number("--uses", "By magic: uses between nights' rests."),
        option("--versus", "SPECIES,...", "By magic: the only species that it works on.", "list"),
        option("--with", "WEAPON", "The one weapon that it serves.", field="weapon"),
    )),
    Verb("equip", "Take up a weapon, or put on armour.", "equip Zosia sword", _ITEM),
    Verb("unequip", "Put a weapon away, or take armour off.", "unequip Zosia mail", _ITEM),
    Verb("reload", "Fill a weapon's ammunition.", "reload Zosia crossbow", _ITEM),
    Verb("discard", "Take an item or a skill off the sheet.", "discard Zosia sword", _ITEM),
    Verb("terrain", "Define a terrain, in km for each movement unit.", "terrain marsh 0.5", (
        arg("name", "TERRAIN"), arg("km_per_mu", "KM-PER-MU"),
    )),
)  # fmt: skip
