"""Every word that the log stores with a fixed meaning. Words may be added, and never renamed or taken away."""

from enum import StrEnum

from msgspec import Struct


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
    FLYING = "flying"
    BROKEN = "broken"  # an object


DEAD, STUNNED, KO, PRONE, RECOVERING, DYING, STABLE, SURPRISED, GRABBED, RESTRAINED, ASLEEP, FLYING, BROKEN = Condition


class PhaseLeft(Word):
    DEALT = "dealt"  # and not yet started
    FULL = "full"
    HALF = "half"
    HELD = "held"
    HELD_HALF = "held-half"


class Action(Word):
    """What takes some of a Phase."""

    ACT = "act"
    AIM = "aim"
    ATTACK = "attack"
    BLOCK = "block"
    DIVE = "dive"
    DODGE = "dodge"
    ESCAPE = "escape"
    FEINT = "feint"
    HEAL = "heal"
    HOLD = "hold"
    MOVE = "move"
    RECOVER = "recover"
    ROLL_WITH = "roll-with"
    STABILISE = "stabilise"
    STAND = "stand"
    SUPPRESS = "suppress"
    USE = "use"
    WINDUP = "windup"


class Update(Word):
    """A change that needs no working."""

    ADJUST = "adjust"
    AIM_LOST = "aim-lost"
    BETWEEN_DOSES = "between-doses"  # they recover
    BLEED = "bleed"
    BLOCKED = "blocked"  # an area attack that goes on to its other targets
    CAPPED = "capped"
    CEASE_FIRE = "cease-fire"
    DRAW = "draw"
    EFFECT = "effect"
    EQUIP = "equip"
    FEINT = "feint"
    FIRED = "fired"
    GRIP = "grip"  # a grab has hit, so its lingering DCV is given back
    INFLICTED = "inflicted"
    IN_THE_WAY = "in-the-way"  # an object stops a hit that does no BODY
    JOIN = "join"
    KEEP_FIRING = "keep-firing"
    LAPSE = "lapse"
    LEAVE = "leave"
    LEVELS = "levels"
    MARK = "mark"
    OFF_BALANCE = "off-balance"  # from rolling with a blow
    REFILL = "refill"
    REGENERATE = "regenerate"
    RELEASE = "release"
    RELOAD = "reload"
    REMINDER = "reminder"
    RESTORED = "restored"
    SHOVED = "shoved"
    SPEND = "spend"
    STABILISED = "stabilised"
    STILL_OUT = "still-out"
    SUSTAIN = "sustain"
    TERRAIN = "terrain"
    UNEQUIP = "unequip"
    UNMARK = "unmark"
    UNTOUCHED = "untouched"  # by a hit that does no damage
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
    FIZZLE = "fizzle"


class Cause(Word):
    """Of a hit."""

    ATTACK = "attack"
    HURT = "hurt"
    FALL = "fall"
    RECOIL = "recoil"
    EFFECT = "effect"
    IMPACT = "impact"  # after knockback
    FOLLOW_UP = "follow-up"
    COVER = "cover"  # an object took it on its way to someone


class Measure(Word):
    STUN = "STUN"
    END = "END"
    BODY = "BODY"


class HitStep(Word):
    """In their order. `rules/losses.py` has those that come before the hit arrives, and `rules/damage.py` the rest."""

    NEGATION = "negation"
    EXPLOSION = "explosion"
    COVER = "cover"
    ENTANGLE = "entangle"
    DESOLID = "desolid"
    IMMUNE = "immune"
    DOUBLED = "doubled"
    VULNERABILITY = "vulnerability"
    DEFENCE = "defence"
    REDUCED_PENETRATION = "reduced-penetration"  # in place of the defence against BODY
    LOCATION = "location"
    DAMAGE_REDUCTION = "damage-reduction"
    ROLLED_WITH = "rolled-with"
    PENETRATING = "penetrating"
    RAISED_TO_BODY = "raised-to-body"
    NO_STUN = "no-stun"
    OBJECT = "object"


class TraitKind(Word):
    VULNERABLE = "vulnerable"
    REDUCTION = "reduction"
    REGENERATION = "regeneration"
    NO_STUN = "no-stun"
    UNSTUNNABLE = "unstunnable"
    NO_BLEEDING = "no-bleeding"
    NOTE = "note"
    DEFLECTION = "deflection"
    NEGATION = "negation"
    IMMUNE = "immune"
    ABSORBS = "absorbs"
    LEVELS = "levels"  # Combat Skill Levels that are theirs to place


class DamageType(Word):
    PHYSICAL = "physical"
    ENERGY = "energy"
    MENTAL = "mental"


class PayloadKind(Word):
    """What a weapon or power does. Each but the first is also a field of `Payload`, and an option of `power`."""

    DAMAGE = "damage"
    AID = "aid"
    DRAIN = "drain"
    HEALS = "heals"
    HEALS_BODY = "heals-body"
    FLASH = "flash"
    ENTANGLE = "entangle"
    MIND = "mind"
    EFFECT_ONLY = "effect-only"
    GIVES = "gives"


class MindPower(Word):
    CONTROL = "control"
    ILLUSION = "illusion"
    TELEPATHY = "telepathy"


class TermKind(Word):
    """Where a term of an OCV, a DCV or a check comes from, which settles whether the players may see it."""

    OPEN = "open"  # the line itself, or what anyone at the table saw
    SHEET = "sheet"  # the sheet or gear of whoever rolls, or is rolled against
    EFFECT = "effect"  # an effect that they are under
    PATIENT = "patient"  # the state of someone whom they tend


OPEN, SHEET, EFFECT, PATIENT = TermKind


class Hindrance(Word):
    """What an effect does, other than add to a number."""

    HALF_OCV = "OCV/2"
    HALF_DCV = "DCV/2"
    NO_DCV = "DCV=0"
    BLIND = "blind"
    ENTANGLED = "entangled"
    HALF_PHASE = "half-phase"
    NO_ACTION = "no-action"
    DESOLID = "desolid"
    INVISIBLE = "invisible"


class SpanUnit(Word):
    SEGMENTS = "segments"
    PHASES = "phases"
    FIGHT = "fight"
    SECONDS = "seconds"


class EffectChange(Word):
    BEGUN = "begun"
    COUNTED = "counted"  # some of its span has gone by
    FADED = "faded"
    DAMAGED = "damaged"
    BROKEN = "broken"
    RAN_OUT = "ran-out"
    LIFTED = "lifted"
    LAPSED = "lapsed"  # its power is no longer sustained
    DIED = "died"  # its owner did


class TieKind(Word):
    """What someone is to the other, whom the tie names."""

    WINDUP = "windup"  # a haymaker at them
    HOLDS = "holds"
    HELD = "held"


class TieChange(Word):
    BEGUN = "begun"
    DUE = "due"  # a haymaker's Segment has opened
    SETTLED = "settled"  # a grab's free squeeze or throw has been made, or its Segment has closed
    LANDED = "landed"
    TOO_LATE = "too-late"  # a haymaker's Segment has closed
    LEFT = "left"  # its owner is no longer in a fight
    UPSET = "upset"  # its owner is in no state to go on with it
    ABORTED = "aborted"
    MOVED = "moved"  # the other has
    GONE = "gone"  # the other is dead, or is not there
    RELEASED = "released"


class Due(Word):
    """What must be entered, though it needs no Phase."""

    HAYMAKER = "haymaker"
    BREAKOUT = "breakout"


class Impression(Word):
    """What a Presence attack comes to."""

    UNMOVED = "unmoved"
    IMPRESSED = "impressed"
    HESITANT = "hesitant"
    AWED = "awed"
    COWED = "cowed"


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
    LEFT_OUT = "left-out"


class Purpose(Word):
    """What a roll is for. The last five are results that a player calls out in place of dice."""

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
    ACTIVATION = "activation"
    SKILL = "skill"
    POWER = "power"
    PRESENCE = "presence"
    KNOCKBACK = "knockback"
    IMPACT = "impact"
    ROLL_WITH = "roll-with"
    ARMOUR = "armour"
    HITS_DCV = "hits-dcv"
    VERDICT = "verdict"
    STUN = "stun"
    BODY = "body"
    NORMAL_BODY = "normal-body"


class AboutPurpose(Struct, frozen=True):
    asked_as: str
    per_hit: bool = False  # there is one for each hit of an attack
    repeats: bool = False  # one entry may use several
    has_body: bool = False  # its normal BODY is kept
    is_amount: bool = False  # it measures something, so three dice of it are not a 3d6 test
    in_the_open: bool = False  # its dice are the same whoever throws them, so they say nothing of a sheet
    declared_by: tuple[Purpose, ...] = ()  # the results that may be called out in its place


_STUN_AND_BODY = (Purpose.STUN, Purpose.BODY)
PURPOSES = {
    Purpose.PHASE: AboutPurpose("Phase die", in_the_open=True),
    Purpose.ATTACK: AboutPurpose(
        "To hit", repeats=True, in_the_open=True, declared_by=(Purpose.HITS_DCV, Purpose.VERDICT)
    ),
    Purpose.CRIT: AboutPurpose("Maximum damage, or a location", repeats=True),
    Purpose.DAMAGE: AboutPurpose(
        "Damage", per_hit=True, repeats=True, has_body=True, is_amount=True, declared_by=_STUN_AND_BODY
    ),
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
    Purpose.ACTIVATION: AboutPurpose("Activation", in_the_open=True),
    Purpose.SKILL: AboutPurpose("Skill roll", in_the_open=True),
    Purpose.POWER: AboutPurpose("Power", has_body=True, is_amount=True, declared_by=_STUN_AND_BODY),
    Purpose.PRESENCE: AboutPurpose("Presence", is_amount=True),
    Purpose.KNOCKBACK: AboutPurpose("Knockback", repeats=True, is_amount=True),
    Purpose.IMPACT: AboutPurpose("Impact", repeats=True, has_body=True, is_amount=True),
    Purpose.ROLL_WITH: AboutPurpose("Rolling with it", repeats=True, in_the_open=True),
    Purpose.ARMOUR: AboutPurpose("Armour's activation", repeats=True),
    Purpose.HITS_DCV: AboutPurpose("DCV hit", repeats=True),
    Purpose.VERDICT: AboutPurpose("Hit or miss"),
    Purpose.STUN: AboutPurpose("STUN", per_hit=True, repeats=True),
    Purpose.BODY: AboutPurpose("BODY", per_hit=True, repeats=True),
    Purpose.NORMAL_BODY: AboutPurpose("Normal BODY of those dice", per_hit=True, repeats=True),
}
