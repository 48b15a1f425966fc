"""The commands that move the campaign's clock."""

from bisect import bisect_left
from collections.abc import Collection
from fractions import Fraction

from ledger import limits, names, numbers
from ledger.commands.time import PassTime, Rest, Travel, Wait
from ledger.engine import vitals
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import Character, Id
from ledger.model.vocabulary import DYING, KO, PRONE, STUNNED, SURPRISED, Update
from ledger.rules import endurance, healing, travel

DAY = 24


def _require_peace(scene: Scene) -> None:
    if scene.state.fight_open:
        raise Refused("Time does not pass by the hour during a fight.", "`fight end` closes it.")
    for character in scene.living():
        if character.has(DYING):
            message = f"{character.name} is dying, and would not live through it."
            scene.waivable(message, f"`stabilise MEDIC {character.name}` or `heal` first")
            vitals.change(scene, character.id, body=-character.sheet.BODY - character.body)
            scene.emit(ev.Updated(character.id, Update.BLEED))


def _pass_time(scene: Scene, hours: Fraction, resting: Collection[Id], *, night: bool = False) -> None:
    scene.set(ev.CAMPAIGN, hours=str(Fraction(scene.state.hours) + hours))
    for character in scene.living():
        who, sheet = character.id, character.sheet
        wounds, every = sheet.BODY - character.body, healing.period(scene.rules)
        body, progress = healing.mend(wounds, Fraction(character.body_progress), sheet.REC, hours, every)
        scene.set(who, body_progress=str(progress))
        if who in resting:
            lte = Fraction(character.lte_progress)
            regained, lte = healing.mend(character.lte_lost, lte, sheet.REC, hours, healing.LTE_PERIOD)
            scene.set(who, lte_lost=character.lte_lost - regained, lte_progress=str(lte))
            if night:
                scene.set(who, march_mu="0", march_load="0", march_far="0", blows_used=())
        vitals.change(scene, who, stun=sheet.STUN - character.stun, body=body)
        vitals.mark(scene, who, remove=[STUNNED, PRONE, SURPRISED])
        scene.set(who, end=endurance.ceiling(scene[who]), sustained=())


def _rest(scene: Scene, hours: Fraction) -> None:
    days, over = divmod(hours, DAY)
    for span in [Fraction(DAY)] * days + [over] * bool(over):
        _pass_time(scene, span, scene.state.characters.keys(), night=hours >= healing.NIGHT)
        scene.emit(ev.Rested(str(span), healing.period(scene.rules)))


def _length(command: PassTime) -> Fraction:
    if command.days is None and command.hours is None:
        return Fraction(DAY)
    hours = DAY * numbers.amount(command.days or 0, "--days") + numbers.amount(command.hours or 0, "--hours")
    if not 0 < hours <= DAY * limits.DAYS:
        raise Refused(
            f"Time cannot pass by {numbers.decimal(hours)} hours.",
            f"Give more than none, and at most {limits.DAYS:,} days.",
        )
    return hours


@decides(Rest)
def _take_rest(scene: Scene, command: Rest) -> None:
    hours = _length(command)
    _require_peace(scene)
    _rest(scene, hours)


@decides(Wait)
def _wait(scene: Scene, command: Wait) -> None:
    hours = _length(command)
    _require_peace(scene)
    _pass_time(scene, hours, resting=())
    scene.emit(ev.Waited(str(hours), healing.period(scene.rules)))


@decides(Travel)
def _travel(scene: Scene, command: Travel) -> None:
    for who in command.actors:
        vitals.require_alive(scene, who)
    if command.terrain not in travel.terrains(scene.state):
        raise Refused(f"There is no terrain called '{command.terrain}'.", "`terrain` defines one.")
    _require_peace(scene)
    party = [
        each.id
        for each in scene.living()
        if (each.id in command.actors if command.actors else each.sheet.side == "party")
    ]
    if not party:
        raise Refused("Nobody is travelling: no one alive is on the side 'party'.", "Name the travellers.")
    for who in party:
        if scene[who].has(KO):
            scene.warn(f"{scene[who].name} is knocked out, and is counted as walking. Name the others to spare them.")
    legs = command.days or 1
    for leg in range(1, legs + 1):
        hours = _leg(scene, command, party, numbers.amount(command.km, "--km") / legs, leg)
        if leg < legs and hours < DAY:
            _rest(scene, DAY - hours)


def _leg(scene: Scene, command: Travel, party: list[Id], km: Fraction, leg: int) -> Fraction:
    ground, weather = (
        travel.terrains(scene.state)[command.terrain],
        numbers.amount(command.weather or 1, "--weather"),
    )
    km_per_mu = Fraction(ground) * weather
    mu = km / km_per_mu
    pace = _pace(scene, [scene[who] for who in party], mu, km_per_mu, f"On day {leg}, t" if command.days else "T")
    hours, marchers = travel.hours(mu, pace), []
    for who in party:
        before = travel.March.of(scene[who])
        march = before.extended(scene[who].sheet, mu)
        scene.set(who, march_mu=str(march.mu), march_load=str(march.load), march_far=str(march.far))
        cost = march.cost_since(before)
        vitals.change_lte(scene, who, sum(cost))
        marchers.append((who, travel.bomr(scene[who].sheet), *cost))
    _pass_time(scene, hours, scene.state.characters.keys() - set(party), night=hours >= healing.NIGHT)
    every = healing.period(scene.rules)
    scene.emit(
        ev.Travelled(str(km), command.terrain, ground, str(weather), str(mu), pace, str(hours), every, tuple(marchers))
    )
    return hours


def _pace(scene: Scene, party: list[Character], mu: Fraction, km_per_mu: Fraction, opening: str) -> int:
    """The party's BOMR, if the leg can be made. Forced along, those with no move left go at the others' pace."""
    rates = [travel.bomr(character.sheet) for character in party]
    for character, rate in zip(party, rates, strict=True):
        if not rate:
            scene.waivable(
                f"{character.name} has no move left, carrying {character.sheet.load} kg at STR {character.sheet.STR}.",
                f"`set {character.name} load=KG` lightens it",
            )
    pace = min(filter(None, rates), default=1)

    def problem(length: Fraction) -> str:
        if travel.hours(length, pace) > travel.LONGEST_LEG:
            return (
                f"take {numbers.decimal(travel.hours(length, pace), 1)} hours, and a leg may take {travel.LONGEST_LEG}"
            )
        spent = [character.name for character in party if travel.exhausts(character, length)]
        return f"cost {names.listing(spent)} all their END" if spent else ""

    if reason := problem(mu):
        tenths = range(1, int(mu * km_per_mu * 10) + 1)
        reach = Fraction(bisect_left(tenths, True, key=lambda n: bool(problem(Fraction(n, 10) / km_per_mu))), 10)
        scene.waivable(
            f"{opening}his leg would {reason}. They can get {numbers.decimal(reach)} km.",
            "Rest on the way, or spread it over more days with --days N",
        )
    return pace
