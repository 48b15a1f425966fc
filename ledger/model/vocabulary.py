"""Every word that the log stores with a fixed meaning. Words may be added, and never renamed or taken away."""

from enum import StrEnum
from typing import NamedTuple


class Word(StrEnum):
    """It equals its text, and is stored and shown as that."""

    __repr__ = str.__repr__


class Condition(Word):
    """Those that the rules know. Any other word among someone's conditions is a mark of the GM's, with no effect."""

    DEAD = "dead"
    STUNNED = "stunned"
    KO = "ko"
    PRONE = "prone"
    RECOVERING = "recovering"
    DYING = "dying"
    STABLE = "stable"
    SURPRISED = "surprised"
    GRABBED = "grabbed"
    RESTRAINED = "restrained"
    ASLEEP = "asleep"


DEAD, STUNNED, KO, PRONE, RECOVERING, DYING, STABLE, SURPRISED, GRABBED, RESTRAINED, ASLEEP = Condition


class PhaseLeft(Word):
    DEALT = "dealt"  # and not yet started
    FULL = "full"
    HALF = "half"
    HELD = "held"
    HELD_HALF = "held-half"


class Action(Word):
    """What takes some of a Phase."""

    AIM = "aim"
    ATTACK = "attack"
    BLOCK = "block"
    DODGE = "dodge"
    FEINT = "feint"
    HEAL = "heal"
    HOLD = "hold"
    MOVE = "move"
    RECOVER = "recover"
    STABILISE = "stabilise"
    STAND = "stand"
    SUPPRESS = "suppress"


class Update(Word):
    """A change that needs no working."""

    ADJUST = "adjust"
    AIM_LOST = "aim-lost"
    BLEED = "bleed"
    CAPPED = "capped"
    CEASE_FIRE = "cease-fire"
    EQUIP = "equip"
    FEINT = "feint"
    INFLICTED = "inflicted"
    JOIN = "join"
    KEEP_FIRING = "keep-firing"
    LAPSE = "lapse"
    LEAVE = "leave"
    LEVELS = "levels"
    MARK = "mark"
    RELEASE = "release"
    RELOAD = "reload"
    SPEND = "spend"
    STABILISED = "stabilised"
    STILL_OUT = "still-out"
    SUSTAIN = "sustain"
    TERRAIN = "terrain"
    UNEQUIP = "unequip"
    UNMARK = "unmark"
    UNSTUNNED = "unstunned"
    WOKEN = "woken"


class Verdict(Word):
    HIT = "hit"
    MISS = "miss"
    BLOCKED = "blocked"
    SUCCESS = "success"
    FAILURE = "failure"
    CRITICAL = "critical"
    FUMBLE = "fumble"


class Cause(Word):
    """Of a hit."""

    ATTACK = "attack"
    HURT = "hurt"
    FALL = "fall"
    RECOIL = "recoil"


class Measure(Word):
    STUN = "STUN"
    END = "END"
    BODY = "BODY"


class HitStep(Word):
    """`rules/damage.py` takes these in order."""

    DOUBLED = "doubled"
    DEFENCE = "defence"
    LOCATION = "location"
    RAISED_TO_BODY = "raised-to-body"


class RecoveryCause(Word):
    ACTION = "action"
    FREE = "free"
    KO = "ko"


class ContestOf(Word):
    DEX = "DEX"
    DISARM = "disarm"


class FumbleOf(Word):
    MELEE = "melee"
    RANGED = "ranged"
    SKILL = "skill"


class DeadlyForm(Word):
    MAGIC = "magic"
    SKILL = "skill"
    ANATOMY = "anatomy"


class FlagKind(Word):
    FORCED = "forced"
    NO_EFFECT = "no-effect"
    NEEDS_DICE = "needs-dice"
    RULES_CHANGED = "rules-changed"


class Purpose(Word):
    """What a roll is for."""

    PHASE = "phase"
    ATTACK = "attack"
    CRIT = "crit"
    DAMAGE = "damage"
    LOCATION = "location"
    MULTIPLIER = "multiplier"
    DEADLY = "deadly"
    ANATOMY = "anatomy"
    BURN = "burn"
    CHECK = "check"
    BLOCK = "block"
    CONTEST = "contest"
    HEAL = "heal"
    FUMBLE = "fumble"
    ROLL = "roll"


class AboutPurpose(NamedTuple):
    asked_as: str
    per_hit: bool = False  # there is one for each hit of an attack
    repeats: bool = False  # one entry may use several
    has_body: bool = False  # its normal BODY is kept
    is_amount: bool = False  # it measures something, so three dice of it are not a 3d6 test
    in_the_open: bool = False  # its dice are the same whoever throws them, so they say nothing of a sheet


PURPOSES = {
    Purpose.PHASE: AboutPurpose("Phase die", in_the_open=True),
    Purpose.ATTACK: AboutPurpose("To hit", in_the_open=True),
    Purpose.CRIT: AboutPurpose("Maximum damage, or a location"),
    Purpose.DAMAGE: AboutPurpose("Damage", per_hit=True, repeats=True, has_body=True, is_amount=True),
    Purpose.LOCATION: AboutPurpose("Location", per_hit=True, repeats=True, in_the_open=True),
    Purpose.MULTIPLIER: AboutPurpose("STUN multiplier", per_hit=True, repeats=True),
    Purpose.DEADLY: AboutPurpose("Deadly Blow", has_body=True, is_amount=True),
    Purpose.ANATOMY: AboutPurpose("Anatomy check"),
    Purpose.BURN: AboutPurpose("Out of END. STUN burned", is_amount=True),
    Purpose.CHECK: AboutPurpose("Check", in_the_open=True),
    Purpose.BLOCK: AboutPurpose("Block", in_the_open=True),
    Purpose.CONTEST: AboutPurpose("Contest", repeats=True, in_the_open=True),
    Purpose.HEAL: AboutPurpose("Healing", has_body=True, is_amount=True),
    Purpose.FUMBLE: AboutPurpose("Fumble table", in_the_open=True),
    Purpose.ROLL: AboutPurpose("Roll", in_the_open=True),
}
