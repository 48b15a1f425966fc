"""The grammar of setting up."""

from cli.grammar.params import ACTOR, ACTORS, DOSES, EXPLOSION, GROUP, KINDS_OF_HIT, WHILE, arg, number, option, switch
from cli.grammar.verb import Verb, table

_KEYS = (
    "STR DEX CON BODY INT EGO PRE PD ED SPD REC END STUN OCV DCV ECV OMCV DMCV MD running initiative load luck "
    "martial species PowD FlashD KBR xp flight leaping swimming teleport"
)
_COUNT = number("--count", "Make NAME1, NAME2 and so on.")
_SHELVE = switch("--shelve", "Into the bestiary, and not on to the board.")
_ITEM = (GROUP, arg("item", "ITEM"))
_MONSTERS = arg("actors", "MONSTER[:COUNT]", "names")._replace(
    written=lambda fields: [f"{name}:{count}" for name, count in zip(fields["actors"], fields["counts"], strict=True)]
)
_RANGED = switch("--ranged", "It adds no STR, and cannot be blocked.")
_TARGETING = (
    switch("--area", "One roll against DCV 3, for any number of targets."),
    switch("--mental", "ECV against ECV. Its damage is STUN only, against Mental Defence."),
)
_FIGURES = (
    number("--ocv", "Its OCV modifier."),
    number("--range-ocv", "It takes up to this much off the range penalty."),
    number("--dcv", "Its DCV modifier, which lingers."),
    number("--end", "Its own END for each shot or blow."),
)
_AMMO = number("--ammo", "Shots before it needs `reload`.")
_LIMITS = (
    option("--martial", "ACTIVE-POINTS", "It is a slot in the Martial Arts Multipower.", "number"),
    number("--activation", "It works on a 3d6 of this or less."),
    option("--requires", "SKILL", "It needs this check each time."),
    number("--requires-mod", "A modifier to that check."),
    option("--from", "RESERVE", "Its own END comes from this reserve.", field="reserve"),
    option("--ammo-from", "ITEM", "It fires this item's ammunition."),
    number("--clips", "It can be reloaded one time fewer than this between nights' rests."),
    switch("--daily", "A night's rest reloads it."),
    option("--reminder", "TEXT", "Said each time that it is used, such as its Side Effects."),
    switch("--keep", "When it is defined again: shots fired stay fired, and if put away it stays so."),
)
_THEN = option("--then", "WEAPON", "Another of theirs, which lands wherever this hits.")
FOR_ANY_ITEM = (_RANGED, *_TARGETING, *_FIGURES, _AMMO, _THEN, *_LIMITS)

VERBS = table(
    Verb("init", "Start a new campaign. It never overwrites one.", 'init --rules fantasy --title "The Salt Road"', (
        option("--rules", "PRESET", "house (the default), fantasy, scifi, book, champions, champions6 or heroic6.",
               field="preset"),
        option("--title", "TEXT", "The campaign's name."),
    )),
    Verb("rules", "Show or change the rules.\n\nA change applies from here on.", "rules fantasy criticals=off", (
        arg("values", "PRESET|SWITCH=VALUE", "pairs", required=False),
    ), bare="preset"),
    Verb("add", f"Add a character, typed or from a file.\n\nKeys: {_KEYS}. Those left out are figured.",
         "add Zosia STR=18 DEX=15 CON=15 SPD=4", (
        arg("name", "NAME", required=False),
        arg("values", "KEY=VALUE", "pairs", required=False),
        option("--side", "SIDE", "Their side; if left out, party, or foes with --shelve."),
        _COUNT, _SHELVE,
    )),
    Verb("copy", "Add unhurt copies of someone, with all their gear.", "copy Gobbo Goblin --count 6", (
        ACTOR, arg("name", "NEW"), _COUNT, _SHELVE,
    )),
    Verb("object", "Put a door, a wall or the like on the board.\n\nIt can be attacked, and used with --behind.",
         "object door 4 6", (
        arg("name", "NEW"), arg("defence", "DEF", "number"), arg("body", "BODY", "number"),
        number("--ed", "Its ED, if that is not its DEF."), number("--dcv", "3 if left out."), WHILE,
    )),
    Verb("shelve", "Move characters to the bestiary, unhurt.", "shelve Gobbo", (ACTORS,)),
    Verb("spawn", "Bring on numbered copies of monsters from the bestiary.", "spawn Goblin:6 Ogre", (
        _MONSTERS, option("--side", "SIDE", "Their side, if not the monster's own."),
    )),
    Verb("set", "Change values on a sheet.\n\nIt takes the keys of `add`, and side and name. "
         "KEY+=N adds, and KEY-=N takes away.",
         "set Zosia load=30 xp+=3", (
        GROUP, arg("values", "KEY=VALUE", "pairs", required=False), option("--side", "SIDE", "The same as side=SIDE."),
        switch("--refigure", "Move the figured values too, and raise STUN, END and BODY with their maxima."),
    )),
    Verb("remove", "Take characters off the roster. Their history stays.", "remove Goblin1-6", (
        arg("actors", "NAME", "names", required=False),
        option("--side", "SIDE", "Everyone on this side."),
    )),
    Verb("weapon", "Define an attack: a blade, a spell or a martial art.",
         "weapon Zosia sword 1d6+1 --killing --str-min 12", (
        GROUP, arg("name", "ITEM"), arg("damage", "DICE"),
        *KINDS_OF_HIT, _RANGED,
        switch("--no-str", "It adds no STR."),
        switch("--hand", "Its dice add to the fist."),
        option("--telekinesis", "STR", "It is a ranged fist of this STR. Give 0 for its DICE.", "number"),
        *_TARGETING,
        number("--str-min", "The STR that it takes to wield."),
        option("--str-per-dc", "N", "The STR over its minimum that adds a Damage Class; 5 if left out."),
        *_FIGURES,
        number("--stun-bonus", "Added to a killing attack's STUN multiplier."),
        number("--autofire", "The most shots in one attack."),
        _AMMO,
        option("--inflicts", "CONDITION", "Marked on whoever it hits."),
        _THEN,
        switch("--if-body", "Those two happen only if the target takes BODY."),
        *DOSES, *EXPLOSION,
        switch("--does-knockback", "It does no BODY, but knocks back by its normal BODY."),
        switch("--double-knockback", "Its BODY counts twice toward knockback."),
        number("--grab-str", "A martial grab: added to its owner's STR when someone tries to `escape` them."),
        option("--as", "disarm|shove", "A martial art that is made as this, with its own OCV and DCV.",
            field="manoeuvre"),
        number("--exert-str", "Added to its owner's STR for that."),
        number("--escape-str", "A martial escape: added to its owner's STR to `escape` a grab."),
        *_LIMITS,
    )),
    Verb("armour", "Define armour or a shield.\n\nED is PD if left out. A shield is `0 --dcv N`.",
         "armour Zosia mail 5 --locations 7-14", (
        GROUP, arg("name", "ITEM"), arg("pd", "PD", "number"), arg("ed", "ED", "number", required=False),
        option("--locations", "LOCATIONS", "Such as 3-5,9-14 or head,chest; all if left out."),
        number("--hardened", "Levels of Hardened."),
        switch("--impenetrable", "It stops Penetrating, as Hardened does in the 5th edition."),
        number("--activation", "It counts against a hit only on a 3d6 of this or less."),
        switch("--innate", "Hide, a spell or a field: it stacks with worn armour."),
        option("--while", "POWER", "It counts only while this power is sustained.", field="power"),
        number("--dcv", "A shield's DCV."),
        switch("--keep", "When it is defined again: if it is off, it stays off."),
    )),
    Verb("levels", "Say where Combat Skill Levels now stand.\n\nOne that is left out is 0.", "levels Zosia --ocv 2", (
        GROUP, number("--ocv", "Levels on OCV."), number("--dcv", "Levels on DCV."),
        option("--with", "WEAPON", "They count only with this, on top of the general ones.", field="weapon"),
        number("--dc", "With that: Damage Classes added."),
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
    Verb("equip", "Take up a weapon, or put on armour.", "equip Zosia sword", (
        *_ITEM, switch("--default", "Attack with this weapon when no other is named."),
    )),
    Verb("unequip", "Put a weapon away, or take armour off.", "unequip Zosia mail", _ITEM),
    Verb("reload", "Fill a weapon's ammunition.", "reload Zosia crossbow", _ITEM),
    Verb("discard", "Take an item, skill, reserve or trait off the sheet.", "discard Zosia sword", (
        *_ITEM, number("--nth", "Only this one of that kind of trait, counting from 1 as `sheet` lists them."),
    )),
    Verb("terrain", "Define a terrain, in km for each movement unit.", "terrain marsh 0.5", (
        arg("name", "TERRAIN"), arg("km_per_mu", "KM-PER-MU"),
    )),
)  # fmt: skip
