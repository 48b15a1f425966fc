"""The grammar of play."""

from cli.grammar.params import ACTOR, ACTORS, KINDS_OF_DAMAGE, Param, arg, number, option, switch
from cli.grammar.verb import Verb, table


def _roll(purpose: str, help: str = "The 3d6, as faces or a total.") -> Param:
    return option("--roll", "R", help, "die", purpose)


_TARGET = arg("target", "NAME")
_STEP = (arg("step", "start|end"), arg("title", "TITLE", "words", required=False))
_BURN = option("--burn", "R", "The STUN burned, if END runs short.", "die")
_WITH = option("--with", "WEAPON", "Otherwise the first equipped weapon, or the fist.", field="weapon")
_MOD = number("--mod", "A modifier to the skill.")
_DAMAGE = option("--damage", "D", "Faces (a half die last), TOTAL/BODY, or a killing total.", "dice")
_HIT = (
    _DAMAGE,
    option("--location", "LOCATION", "The roll, or the location's name.", "dice"),
    option("--multiplier", "N", "The result of 1d6-1, where locations do not set it.", "dice"),
)
_CAUGHT = (
    switch("--surprise", "The target is surprised."),
    switch("--ambush", "The target is surprised, and takes double STUN."),
    switch("--no-luck", "Combat Luck does not count."),
)
_DEFENDING = (
    switch("--abort", "Give up the next Phase to do it now."),
    option("--with", "WEAPON", "A martial art, whose OCV, DCV and END are added.", field="weapon"),
    _BURN,
)
_SPAN = (option("--days", "N", "Days; one if no time is given."), option("--hours", "H", "Hours."))

VERBS = table(
    Verb("session", "Start or end an evening's play.", "session start The ford", _STEP),
    Verb("fight", "Start or end a fight.", "fight start Ambush at the ford", (
        *_STEP, option("--who", "NAME,...", "Who is in it; otherwise everyone alive.", "group", "actors"),
    )),
    Verb("join", "Bring characters into the fight.", "join Gobbo", (ACTORS,)),
    Verb("leave", "Take characters out of the fight.", "leave Gobbo", (ACTORS,)),
    Verb("phase", "Open the next Segment, and say who acts.\n\nFACE is the phase die; the SPD chart needs none.",
         "phase 3", (
        arg("phase", "FACE", "die", required=False),
    )),
    Verb("attack", "Roll to hit, and deal the damage.\n\nWith autofire, repeat --damage and --location.",
         "attack Zosia Gobbo --roll 13 --damage 5,4 --location 11", (
        ACTOR, arg("targets", "TARGET", "names"), _WITH, _roll("attack"), *_HIT,
        option("--called", "CALLED", "A location, or head-shot, high, body, low or leg-shot."),
        option("--crit", "max|LOCATION", "A critical's choice; max if left out.", "die"),
        option("--range", "DISTANCE", "In inches, or metres as 12m."),
        number("--ocv", "A modifier to OCV."),
        number("--dcv", "A modifier to the attacker's DCV, which lingers."),
        number("--target-dcv", "A modifier to the target's DCV."),
        number("--str", "Use only this much STR.", "strength"),
        *_CAUGHT, _BURN,
        option("--as", "MANOEUVRE", "haymaker, grab, disarm, move-by or move-through.", field="manoeuvre"),
        option("--velocity", "DISTANCE", "For a move-by or move-through."),
        number("--shots", "Shots of autofire."),
        switch("--suppression", "The target has entered the attacker's suppression fire."),
        switch("--deadly", "Declare a Deadly Blow."),
        option("--deadly-roll", "D", "The Deadly Blow's dice.", "die", "deadly"),
        option("--anatomy", "SPECIES", "The anatomy skill to use; otherwise the target's."),
        number("--anatomy-mod", "A modifier for a related species."),
        option("--anatomy-roll", "R", "The anatomy check.", "die", "anatomy"),
    )),
    Verb("hurt", "Deal a hit that needs no attack roll.", "hurt Zosia 2d6 --killing --damage 7 --location chest", (
        _TARGET, arg("dice", "DICE"), *_HIT, *KINDS_OF_DAMAGE,
        switch("--general", "It has no hit location."),
        *_CAUGHT,
        option("--by", "NAME", "Who gets the credit.", field="actor"),
    )),
    Verb("fall", "Fall from a height.", "fall Zosia 12m --damage 21/6", (_TARGET, arg("height", "HEIGHT"), _DAMAGE)),
    Verb("recover", "Take a Recovery, or shake off being stunned.", "recover Zosia", (ACTORS,)),
    Verb("hold", "Hold a Phase, to use in a later Segment.", "hold Zosia", (ACTORS,)),
    Verb("stand", "Get up, for half a Phase.", "stand Zosia", (ACTORS,)),
    Verb("move", "Move, in inches or metres.", "move Zosia 3", (ACTOR, arg("distance", "DISTANCE"), _BURN)),
    Verb("aim", "Aim for a full Phase, for +1 OCV.", "aim Zosia Gobbo", (ACTOR, arg("target", "TARGET"))),
    Verb("feint", "Feint with Acting, for half a Phase.", "feint Zosia --roll 8", (ACTOR, _roll("check"))),
    Verb("dodge", "Dodge, for +3 DCV.", "dodge Zosia --abort", (ACTOR, *_DEFENDING)),
    Verb("block", "Block someone's next melee attack.", "block Zosia Gobbo --roll 12", (
        ACTOR, arg("target", "ATTACKER"), _roll("block"), number("--ocv", "A modifier to OCV."), *_DEFENDING,
    )),
    Verb("contest", "Settle who goes first, DEX against DEX.", "contest Zosia Gobbo --roll 9 --roll 12", (
        ACTOR, _TARGET, option("--roll", "R", "Each one's 3d6, in turn.", "dice", "contest"),
    )),
    Verb("suppress", "Lay down suppression fire over an area.", 'suppress Zosia --shots 3 --area "the door"', (
        ACTOR, _WITH, number("--shots", "Shots in each Segment.", required=True),
        option("--area", "TEXT", "Where."), _BURN,
    )),
    Verb("sustain", "Begin a power that costs END each Phase.", "sustain Zosia ward --end 2", (
        ACTOR, arg("power", "POWER"), number("--end", "Its END, now and in each Phase.", required=True), _BURN,
    )),
    Verb("release", "Let a sustained power go.", "release Zosia ward", (ACTOR, arg("power", "POWER"))),
    Verb("spend", "Spend END or Long Term END.", "spend Zosia --end 4", (
        ACTOR, number("--end", "END."), number("--lte", "Long Term END."), _BURN,
    )),
    Verb("check", "Check a skill or a characteristic.", "check Zosia DEX --roll 9", (
        ACTOR, arg("skill", "SKILL"), _roll("check"), _MOD,
    )),
    Verb("roll", "Log any other roll.", "roll 2d6", (arg("dice", "DICE"), _roll("roll", "Its faces or total."))),
    Verb("fumble", "Say what came of a fumble, or draw from the table.", "fumble Zosia slips in the mud --prone", (
        ACTOR, arg("text", "TEXT", "words", required=False),
        switch("--prone", "They fall."),
        option("--drop", "ITEM", "A weapon or piece of armour, lost until `equip`."),
        _roll("fumble", "The 2d6 for the table."),
    )),
    Verb("stabilise", "Stop someone dying, with Paramedics.", "stabilise Zosia Gobbo --roll 8", (
        ACTOR, arg("target", "PATIENT"), _roll("check"), _MOD,
    )),
    Verb("heal", "Restore STUN and BODY by magic or medicine.", "heal Zosia 3d6 --roll 6,4,1", (
        _TARGET, arg("dice", "DICE"), _roll("heal", "Faces, or TOTAL/BODY."),
        option("--by", "NAME", "The healer, whose half Phase it takes.", field="actor"),
        number("--end", "What it costs the healer."), _BURN,
    )),
    Verb("mark", "Mark a condition.\n\nprone, surprised, grabbed, restrained and asleep have effects; "
         "any other word is a reminder.",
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
        option("--km", "N", "The distance.", required=True),
        option("--terrain", "TERRAIN", "road, open, forest, mountains, or one of your own.", required=True),
        option("--weather", "F", "A factor on the pace, above 0 and up to 1."),
        number("--days", "Split it into this many daily legs, with rests between."),
    )),
    Verb("note", "Write a note in the log.", "note The bridge is down", (arg("text", "TEXT", "words"),)),
)  # fmt: skip
