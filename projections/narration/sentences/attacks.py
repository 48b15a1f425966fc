"""Attacks, and the damage that comes of them or of anything else."""

from fractions import Fraction
from itertools import dropwhile

from ledger.model import events as ev
from ledger.model.sheet import Weapon
from ledger.model.vocabulary import Cause, HitStep, Purpose, TieChange, TieKind, Verdict
from ledger.names import listing
from ledger.numbers import distance
from projections.narration import phrases
from projections.narration.sentences.telling import Said, Telling, tells

_GO_WITHOUT_SAYING = (
    HitStep.DOUBLED,
    HitStep.DEFENCE,
    HitStep.LOCATION,
    HitStep.RAISED_TO_BODY,
    HitStep.NO_STUN,
    HitStep.OBJECT,
)
_ONE_OFF = {
    "dc": "{:+} DC",
    "push": "pushed {}",
    "spread": "spread {}",
    "weakness": "weakness {}",
    "coordinated": "coordinated",
    "burst": "in a burst of {}",
}


@tells(ev.Attacked)
def _attacked(event: ev.Attacked, t: Telling) -> Said:
    how = phrases.those(
        (event.manoeuvre, event.manoeuvre or ""),
        (event.thrown, "thrown"),
        *((True, _ONE_OFF[what].format(amount)) for what, amount in event.one_off),
        (event.called, f"called {event.called}"),
        (event.shots > 1, f"{event.shots} shots"),
    )
    manner = f" ({', '.join(how)})" if how else ""
    following = dropwhile(lambda each: each is not event, t.events)
    hit = next((each for each in following if isinstance(each, ev.Struck) and each.cause == Cause.ATTACK), None)
    place = hit.place if hit and event.verdict == Verdict.HIT and event.hits == 1 else None
    verdict = phrases.verdict(event.verdict, place or "")
    if event.hits > 1:
        verdict += f" {event.hits} hits."
    targets = listing(t.names[who] for who in event.targets)
    return f"{t.names[event.who]} attacks {targets} with {event.weapon}{manner}: {_to_hit(event)}. " + verdict


def _to_hit(event: ev.Attacked) -> str:
    if event.free:
        return "free with the grab"
    if event.declared == Purpose.VERDICT:
        return "by the GM's word"
    ocv, dcv = phrases.combat_values(mental=event.mental, split=event.split_ecv)
    roll = phrases.roll_with(event.roll, f"{ocv} {sum(term for _, term in event.ocv)}", low=event.low)
    reached = event.dcv + event.margin - event.added
    hit, against = (f"{value} ({value + 10})" if event.plus_ten else value for value in (reached, event.dcv))
    if event.declared:
        besides = phrases.those(
            (event.roll, f" on a roll of {event.roll}"),
            (event.left_to_player, f" (the player counts the {listing(event.left_to_player)})"),
            (event.added, f", GM {event.added:+}"),
        )
        return f"declared to hit {dcv} {hit}{''.join(besides)}, against {against}"
    return f"{roll} hits {dcv} {hit}, against {against}"


@tells(ev.Struck)
def _struck(event: ev.Struck, t: Telling) -> Said:
    alike = _hit_alike(event, t)
    if event is not alike[0]:
        return None
    who, by = phrases.group([t.names[each.who] for each in alike]), t.names.get(event.by or "")
    dice = " ".join([event.dice, *phrases.those((event.killing, "killing"), (event.maximum, "at its maximum"))])
    if event.declared:
        dice = "declared killing damage" if event.killing else "declared damage"
        dice = dice.capitalize() if event.cause in (Cause.ATTACK, Cause.COVER) else dice
    where = f" to the {event.place}" if event.place else ""
    source = {
        "attack": f"{dice}{where}",
        "hurt": f"{by + ' hurts ' + who if by else who + ' is hurt'}, {dice}{where}",
        "fall": f"{who} falls, {dice}",
        "effect": f"{who} suffers {event.effect}, {dice}",
        "recoil": f"The impact, {dice}",
        "impact": f"The impact, {dice}",
        "follow-up": f"{dice}{where}",
        "cover": f"{dice} into the cover",
    }[event.cause]
    doubled = "".join(f" doubled to {step.result}" for step in event.steps if step.label == HitStep.DOUBLED)
    doubled = doubled if event.steps[0].label == HitStep.DOUBLED else doubled and ", doubled"
    rolled = f"{event.rolled_stun} STUN{doubled}, {event.rolled_body} BODY"
    takes, unharmed = ("each take", "are unharmed") if len(alike) > 1 else ("takes", "is unharmed")
    taken = f"{takes} {event.stun} STUN, {event.body} BODY" if event.stun or event.body else unharmed
    if event.body and event.steps[-1].label == HitStep.OBJECT:
        taken = f"{takes} {event.body} BODY"
    why = f" ({', '.join(notable)})" if (notable := _notable_steps(event)) else ""
    return f"{source}: {rolled}. {who} {taken}{why}."


def _notable_steps(hit: ev.Struck) -> list[str]:
    labels = (phrases.step_name(step.label) for step in hit.steps if step.label not in _GO_WITHOUT_SAYING)
    return [*dict.fromkeys(labels), *phrases.those((hit.together, f"{hit.together} STUN in all, coordinated"))]


def _hit_alike(hit: ev.Struck, t: Telling) -> list[ev.Struck]:
    """The hits of an area attack that share this one's line."""
    is_area = any(isinstance(each, ev.Attacked) and len(each.targets) > 1 and each.hits == 1 for each in t.events)
    if hit.cause != Cause.ATTACK or not is_area:
        return [hit]

    def told(each: ev.Struck) -> object:
        rolled = (each.cause, each.rolled_stun, each.rolled_body, each.doubled, each.place)
        return rolled, each.stun, each.body, _notable_steps(each)

    line = told(hit)
    return [each for each in t.events if isinstance(each, ev.Struck) and each.stun == hit.stun and told(each) == line]


@tells(ev.DeadlyBlowTried)
def _deadly(event: ev.DeadlyBlowTried, t: Telling) -> Said:
    return f"No Deadly Blow: {event.failure}." if event.failure else f"Deadly Blow by {event.form}: +{event.dice}."


@tells(ev.Scattered)
def _scattered(event: ev.Scattered, t: Telling) -> Said:
    limit = "" if event.range_known else ", or half the range if that is less"
    scatter = f"It scatters {distance(Fraction(event.inches), metric=event.metric)}{limit}."
    return (
        scatter
        if event.weapon.is_power or event.weapon.doses
        else f"{scatter} For whoever is there: `{_hurt_line(event.weapon)}`"
    )


def _hurt_line(weapon: Weapon) -> str:
    flags = ("killing", "energy", "stun_only", "no_defence", "penetrating", "mental", "explosion")
    more = ("does_body", "reduced_penetration", "affects_desolid")
    sfx = ",".join(weapon.sfx)
    options = phrases.those(
        *((getattr(weapon, flag), f"--{flag.replace('_', '-')}") for flag in (*flags, *more)),
        (weapon.vs, f"--vs {weapon.vs}"),
        (weapon.piercing, f"--piercing {weapon.piercing}"),
        (weapon.stun_bonus, f"--stun-bonus {weapon.stun_bonus}"),
        (weapon.falloff, f"--falloff {weapon.falloff}"),
        (weapon.explosion, "--at DISTANCE"),
        (sfx, f'--sfx "{sfx}"' if " " in sfx else f"--sfx {sfx}"),
    )
    return " ".join(["hurt NAME", weapon.damage.replace("½", ".5"), "--general", *options])


@tells(ev.KnockedBack)
def _knocked_back(event: ev.KnockedBack, t: Telling) -> Said:
    who, far = t.names[event.who], distance(event.inches, metric=event.metric)
    if event.inches <= 0:
        return f"{who} is not knocked back." if event.inches else f"{who} is knocked down, and back {far}."
    if event.into is None:
        return f"{who} is knocked back {far}. If they hit something: `amend last --impact N`, with its DEF + BODY."
    into = {"none": "", "ground": ", along the ground"}.get(event.into, f", into something of DEF + BODY {event.into}")
    return f"{who} is knocked back {far}{into}."


@tells(ev.ArmourTried)
def _armour_tried(event: ev.ArmourTried, t: Telling) -> Said:
    outcome = "It holds" if event.works else "No protection"
    return f"{t.names[event.who]}'s {event.item}: {event.roll}, needing {event.needs} or less. {outcome}."


@tells(ev.FollowedUp)
def _followed_up(event: ev.FollowedUp, t: Telling) -> Said:
    return f"Then {t.names[event.who]}'s {event.weapon} lands on {t.names[event.target]}."


_LOST = {
    TieChange.TOO_LATE: "it was not entered in time",
    TieChange.LEFT: "they are no longer in the fight",
    TieChange.UPSET: "they are in no state to land it",
    TieChange.ABORTED: "they have aborted",
    TieChange.MOVED: "{other} has moved",
    TieChange.GONE: "{other} is gone",
}


@tells(ev.Tied)
def _tied(event: ev.Tied, t: Telling) -> Said:
    """A grab is told from its holder's side, and a wind-up begins with its action."""
    who, other = t.names[event.who], t.names.get(event.tie.other, "the target")
    if event.tie.kind == TieKind.WINDUP and event.why in _LOST:
        return f"{who}'s haymaker is lost: {_LOST[event.why].format(other=other)}."
    if event.tie.kind != TieKind.HOLDS or event.why == TieChange.SETTLED:
        return None
    if event.new is None:
        return f"{who} no longer holds {other}."
    return f"{who} holds {other}{', and may squeeze or throw them at once, for free' if event.new.ready else ''}."
