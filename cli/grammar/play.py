"""The grammar of play."""

from cli.grammar.params import (
    ACTOR,
    ACTORS,
    AFFECTS_DESOLID,
    ARMOUR_ROLL,
    AT_TURNS_END,
    BURN,
    DAMAGE,
    DECLARED,
    EXPLOSION,
    HIT,
    KINDS_OF_HIT,
    LIMITS,
    OF_DOSES,
    ONE_OFF,
    TO_HIT,
    arg,
    number,
    option,
    roll,
    switch,
)
from cli.grammar.verb import Verb, table
from ledger.engine.typed_dice import NOT_GIVEN

_TARGET = arg("target", "NAME")
_STEP = (arg("step", "start|end"), arg("title", "TITLE", "words", required=False))
_WITH = option(
    "--with", "WEAPON", "Otherwise the default (see `equip`), the first equipped, or the fist.", field="weapon"
)
_WITH_EACH = _WITH._replace(
    shape="each",
    help=f"{_WITH.help} With --as multiple, one for each blow.",
    reads=lambda weapons: {"weapon": weapons[0], "more_weapons": weapons[1:]},
    written=lambda fields: [fields["weapon"], *fields.get("more_weapons", ())],
)
_ROLL_WITH = option(
    "--roll-with", "R", "The target rolls with the blow: their 3d6, or auto.", "dice", "roll-with"
)._replace(
    reads=lambda rolls: {"rolls_with": len(rolls) if all(each.lower() in (NOT_GIVEN, "?") for each in rolls) else 0},
    written=lambda fields: [NOT_GIVEN] * fields.get("rolls_with", 0),
)
_ABORT = switch("--abort", "Give up the next Phase to do it now.")
_USING = option("--using", "MODE", "flight, leaping, swimming or teleport, in place of running.")
_IN_THE_WAY = (
    option("--at", "DISTANCE,...", "Each target's distance from the centre of an explosion.", "list"),
    option("--behind", "OBJECT", "The hit strikes this first."),
)
_MOD = number("--mod", "A modifier to the skill.")
_CAUGHT = (
    switch("--surprise", "The target is surprised."),
    switch("--ambush", "The target is surprised, and takes double STUN."),
    switch("--no-luck", "Combat Luck does not count."),
)
_DEFENDING = (
    _ABORT,
    option("--with", "WEAPON", "A weapon or martial art, whose OCV, DCV and END count.", field="weapon"),
    BURN,
)
_SPAN = (option("--days", "N", "Days; one if no time is given."), option("--hours", "H", "Hours."), *OF_DOSES)

VERBS = table(
    Verb("session", "Start or end an evening's play.", "session start The ford", (
        *_STEP, option("--date", "YYYY-MM-DD", "When it was played, for an evening typed up later."),
    )),
    Verb("fight", "Start or end a fight.", "fight start Ambush at the ford", (
        *_STEP, option("--who", "NAME,...", "Who is in it; otherwise everyone alive.", "group", "actors"),
        option("--won", "SIDE", "With `end`: who won, if more than one side is still up."), *AT_TURNS_END,
    )),
    Verb("join", "Bring characters into the fight.", "join Gobbo", (ACTORS,)),
    Verb("leave", "Take characters out of the fight.", "leave Gobbo", (ACTORS,)),
    Verb("phase", "Open the next Segment, and say who acts.\n\nFACE is the phase die; the SPD chart needs none.",
         "phase 3", (
        arg("phase", "FACE", "die", required=False), *AT_TURNS_END,
    )),
    Verb("attack", "Roll to hit, and deal the damage.\n\nNAME may be a group: a range, a list with commas, or a side. "
         "The dice options repeat, for each hit of autofire, blow of a Sweep or member of a group.",
         "attack Zosia Gobbo --roll 13 --damage 5,4 --location 11", (
        ACTOR, arg("targets", "TARGET", "names"), _WITH_EACH, *TO_HIT, *HIT,
        option("--called", "CALLED", "A location, or head-shot, high, body, low or leg-shot."),
        option("--crit", "max|LOCATION", "A critical's choice; max if left out.", "dice"),
        option("--range", "DISTANCE", "As 6in or 12m. With no unit it is inches, or metres in the 6th edition."),
        number("--ocv", "A modifier to OCV."),
        number("--dcv", "A modifier to the attacker's DCV, which lingers."),
        number("--target-dcv", "A modifier to the target's DCV."),
        number("--str", "Use only this much STR.", "strength"),
        *_CAUGHT, BURN,
        option("--as", "MANOEUVRE", "haymaker, grab, squeeze, throw, trip, shove, disarm, move-by, move-through, "
               "sweep or multiple.", field="manoeuvre"),
        number("--blows", "For a Sweep or Rapid Fire: the blows at each target."),
        switch("--thrown", "Throw a melee weapon."),
        option("--velocity", "DISTANCE", "For a move-by or move-through."),
        option("--moved", "DISTANCE", "With those: how far the attacker went, which costs END."), _USING,
        switch("--stopped", "A move through did not budge its target, so the attacker takes it all."),
        number("--shots", "Shots of autofire. With several targets, each gets one roll."),
        option("--width", "DISTANCE", "Of a burst across several targets; an inch for each if left out."),
        *ONE_OFF,
        number("--push", "From 1 to 10: that much END, and a Damage Class for each 5."),
        number("--spread", "Give up Damage Classes for as much OCV, or for as many more targets."),
        switch("--coordinated", "Its STUN adds to that of others in this Segment, for Stunning."),
        number("--weakness", "Find Weakness: the times that defence is halved."),
        *_IN_THE_WAY, _ROLL_WITH,
        option("--level", "0|10|20|30", "How far above their EGO a mental power must reach.", "number"),
        switch("--seen", "Whichever of them is invisible has been seen."), AFFECTS_DESOLID,
        switch("--suppression", "The target has entered the attacker's suppression fire."),
        switch("--deadly", "Declare a Deadly Blow."),
        option("--deadly-roll", "D", "The Deadly Blow's dice.", "dice", "deadly"),
        option("--anatomy", "SPECIES", "The anatomy skill to use; otherwise the target's."),
        number("--anatomy-mod", "A modifier for a related species."),
        option("--anatomy-roll", "R", "The anatomy check.", "dice", "anatomy"),
        *LIMITS,
        option("--knockback", "R", "The dice against knockback, for each target in turn.", "dice"),
        option("--impact", "ground|none|N", "What they are knocked into; N is its DEF + BODY."),
        option("--impact-damage", "D", "The dice of that impact, for each target in turn.", "dice", "impact"),
    )),
    Verb("windup", "Wind up a haymaker.\n\nIt lands in the next Segment, as `attack NAME TARGET --as haymaker`.",
         "windup Zosia Gobbo", (ACTOR, arg("target", "TARGET"), _WITH)),
    Verb("let-go", "End a grab, of VICTIM or of all.", "let-go Zosia", (
        ACTOR, arg("target", "VICTIM", required=False),
    )),
    Verb("hurt", "Deal a hit that needs no attack roll.\n\nNAME may be a group. "
         "With --stun and --body it needs no DICE.",
         "hurt Zosia 2d6 --killing --damage 7 --location chest", (
        _TARGET, arg("dice", "DICE", required=False), *HIT, *KINDS_OF_HIT,
        switch("--general", "It has no hit location."),
        switch("--mental", "It is STUN only, against Mental Defence."),
        number("--stun-bonus", "Added to a killing attack's STUN multiplier."),
        *_CAUGHT, *EXPLOSION, *_IN_THE_WAY,
        option("--by", "NAME", "Who gets the credit.", field="actor"),
    )),
    Verb("fall", "Fall from a height.", "fall Zosia 12m --damage 21/6", (
        _TARGET, arg("height", "HEIGHT"), DAMAGE, *DECLARED, ARMOUR_ROLL,
    )),
    Verb("recover", "Take a Recovery, or shake off being stunned.", "recover Zosia", (ACTORS,)),
    Verb("hold", "Hold a Phase, to use in a later Segment.", "hold Zosia", (ACTORS,)),
    Verb("stand", "Get up, for half a Phase.", "stand Zosia", (ACTORS,)),
    Verb("move", "Move, in inches or metres.", "move Zosia 3", (ACTOR, arg("distance", "DISTANCE"), _USING, BURN)),
    Verb("dive", "Dive for cover, with a DEX check.\n\nLeave a diver who succeeds out of the attack.",
         "dive Zosia 2 --abort --roll 9", (
        ACTOR, arg("distance", "DISTANCE"), roll("check", repeats=True), _ABORT, BURN,
    )),
    Verb("aim", "Aim for a full Phase, for +1 OCV.", "aim Zosia Gobbo", (ACTOR, arg("target", "TARGET"))),
    Verb("feint", "Feint with Acting, for half a Phase.", "feint Zosia --roll 8", (ACTOR, roll("check"))),
    Verb("dodge", "Dodge, for +3 DCV.", "dodge Zosia --abort", (ACTOR, *_DEFENDING)),
    Verb("block", "Block someone's next melee attack.", "block Zosia Gobbo --roll 12", (
        ACTOR, arg("target", "ATTACKER"), roll("block"), number("--ocv", "A modifier to OCV."),
        option("--versus", "WEAPON", "The attacker's weapon, if it is not their default one."), *_DEFENDING,
    )),
    Verb("contest", "Settle who goes first, DEX against DEX.", "contest Zosia Gobbo --roll 9 --roll 12", (
        ACTOR, _TARGET, option("--roll", "R", "Each one's 3d6, in turn.", "dice", "contest"),
    )),
    Verb("suppress", "Lay down suppression fire over an area.", 'suppress Zosia --shots 3 --area "the door"', (
        ACTOR, _WITH, number("--shots", "Shots in each Segment.", required=True),
        option("--area", "TEXT", "Where."), *LIMITS, BURN,
    )),
    Verb("act", "Spend a Phase on anything else.", "act Zosia bars the door --half", (
        ACTOR, arg("text", "TEXT", "words"), switch("--half", "It takes half a Phase, and leaves the rest."),
        number("--end", "What it costs."), _ABORT, BURN,
    )),
    Verb("sustain", "Begin a power that costs END each Phase.", "sustain Zosia ward --end 2", (
        ACTOR, arg("power", "POWER"), number("--end", "Its END, now and in each Phase, if not the power's own."),
        *LIMITS, BURN,
    )),
    Verb("release", "Let a sustained power go.", "release Zosia ward", (ACTOR, arg("power", "POWER"))),
    Verb("spend", "Spend END or Long Term END.", "spend Zosia --end 4", (
        ACTOR, number("--end", "END."), number("--lte", "Long Term END."), BURN,
    )),
    Verb("check", "Check a skill or a characteristic.", "check Zosia DEX --roll 9", (
        ACTOR, arg("skill", "SKILL"), roll("check", repeats=True), _MOD,
    )),
    Verb("roll", "Log any other roll.", "roll 2d6", (arg("dice", "DICE"), roll("roll", "Its faces or total."))),
    Verb("fumble", "Say what came of a fumble, or draw from the table.", "fumble Zosia slips in the mud --prone", (
        ACTOR, arg("text", "TEXT", "words", required=False),
        switch("--prone", "They fall."),
        option("--drop", "ITEM", "A weapon or piece of armour, lost until `equip`."),
        roll("fumble", "The 2d6 for the table."),
    )),
    Verb("stabilise", "Stop someone dying, with Paramedics.", "stabilise Zosia Gobbo --roll 8", (
        ACTOR, arg("target", "PATIENT"), roll("check"), _MOD,
    )),
    Verb("heal", "Restore STUN and BODY by magic or medicine.", "heal Zosia 3d6 --roll 6,4,1", (
        _TARGET, arg("dice", "DICE"), roll("heal", "Faces, or TOTAL/BODY.", repeats=True),
        option("--by", "NAME", "The healer, whose half Phase it takes.", field="actor"),
        number("--end", "What it costs the healer."), BURN,
    )),
    Verb("mark", "Mark a condition.\n\nprone, surprised, grabbed, restrained, asleep and flying have effects; "
         "any other word is a reminder. stunned needs --force.",
         "mark Zosia prone", (arg("targets", "NAME", "names"), arg("condition", "CONDITION"))),
    Verb("unmark", "Clear a marked condition.", "unmark Zosia prone", (
        arg("targets", "NAME", "names"), arg("condition", "CONDITION"),
    )),
    Verb("adjust", "Change numbers by the GM's word.", "adjust Zosia --stun -5", (
        _TARGET, number("--stun", "Added to STUN."), number("--end", "Added to END."),
        number("--body", "Added to BODY."), number("--lte-lost", "Added to the Long Term END lost."),
    )),
    Verb("rest", "Rest: wounds heal and Long Term END returns.", "rest --days 3", _SPAN),
    Verb("wait", "Let time pass without rest.", "wait --hours 2", _SPAN),
    Verb("travel", "Travel overland.\n\nWithout names, the living of the side `party` go.",
         "travel --km 40 --terrain road", (
        arg("actors", "NAME", "names", required=False),
        option("--km", "N", "The distance."),
        option("--terrain", "TERRAIN", "road, open, forest, mountains, or one of your own."),
        option("--route", "TERRAIN:KM,...", "In place of those: stretches to walk in order, with the nights between."),
        option("--hours-a-day", "H", "The hours walked each day of a route; 10 if left out."),
        switch("--camp", "Rest for the remainder of the last day too."),
        option("--weather", "F", "A factor on the pace, above 0 and up to 1."),
        number("--days", "Split it into this many daily legs, with rests between."), *OF_DOSES,
    )),
    Verb("note", "Write a note in the log.", "note The bridge is down", (arg("text", "TEXT", "words"),)),
)  # fmt: skip
