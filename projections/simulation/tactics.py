"""How a side chooses what to do. A tactic only proposes: whatever `decide` refuses is passed over.

`sensible` weighs all that someone could do with this Phase, and looks no further ahead.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from operator import itemgetter
from random import Random
from typing import NamedTuple

from ledger.commands.actions import Recover, Stand
from ledger.commands.attack.options import Attack
from ledger.commands.effects import Escape
from ledger.commands.gear import Reload
from ledger.commands.powers import Use
from ledger.commands.ties import Windup
from ledger.engine.command import Command
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import ASLEEP, GRABBED, PRONE, STUNNED, Hindrance
from ledger.rules import endurance, gear, hitting, phases, ties
from ledger.rules.current import current, hindered
from ledger.rules.manoeuvres import HAYMAKER
from projections.fights import is_standing
from projections.simulation.appraisal import Appraised, attacks_on, chance_it_works, ready_weapons
from projections.simulation.worth import Worth, breakers, part

AREA_TARGETS = 3
"""With no map, an area is taken to hold this many of those it is meant for, and nobody else."""
_BURN_PER_END = 1.75
_PER_DCV = 0.06
"""What a point of DCV is weighed at, as a share of the harm that is coming. It was tuned by play against `plain`."""
_UNSPOILED = 0.5
"""The chance that a Recovery's STUN is kept."""
_STILL_THERE = {"chart": 0.8, "die": 0.5}
"""What is left of a haymaker's worth for its landing a Segment late. It too was tuned by play against `plain`."""
_FREED = 0.3
"""The share of a friend's worth that breaking their Entangle gives back."""


class Option(NamedTuple):
    gain: float
    command: Command
    targets: tuple[Id, ...] = ()  # for an attack, whose command is still to be given its people
    end: int = 0
    last_resort: bool = False


def choose(worth: Worth, state: State, actor: Character, dice: Random) -> Iterator[Command]:
    if STUNNED in actor.conditions:
        return iter([Recover((actor.id,))])
    return _Moment(worth, state, actor).choices()


class _Moment:
    """One fighter, about to act."""

    def __init__(self, worth: Worth, state: State, actor: Character) -> None:
        self.worth, self.state, self.actor = worth, state, actor
        self.form = worth.forms.of(actor).at_ease
        up = [each for each in state.characters.values() if is_standing(each)]
        self.friends = [each for each in up if each.sheet.side == actor.sheet.side]
        self.foes = [each for each in up if each.sheet.side != actor.sheet.side]
        self.our_threat = sum([worth.threat[each.id] for each in self.friends])
        self.their_threat = sum([worth.threat[each.id] for each in self.foes])
        self.own_worth = worth.threat[actor.id] / self.our_threat
        danger = worth.danger[actor.id]
        stun_a_turn = sum([danger[foe.id] for foe in self.foes if STUNNED not in foe.conditions]) / len(self.friends)
        self.per_dcv = self.own_worth * _PER_DCV * part(stun_a_turn / max(1, self.form.sheet.SPD), actor.stun)

    def choices(self) -> Iterator[Command]:
        actor = self.actor
        options = [*self._attacks(), *self._help()]
        options.sort(key=lambda option: (option.last_resort, -option.gain))
        yield from self._escapes()
        if not options or self._recovery(options[0].end) > options[0].gain:
            yield Recover((actor.id,))
        if PRONE in actor.conditions:
            yield Stand((actor.id,))
        for option in options:
            yield replace(option.command, actor=actor.id, targets=option.targets) if option.targets else option.command
        yield Recover((actor.id,))

    def _escapes(self) -> Iterator[Command]:
        """Someone who is only marked `grabbed` is taken to be held by the strongest foe."""
        actor = self.actor
        if hindered(actor, Hindrance.ENTANGLED) and not any(each.mental for each in ready_weapons(actor)):
            yield from (Escape(actor.id, weapon=weapon) for _, weapon in breakers(actor, self.state.rules))
        if GRABBED in actor.conditions:
            holder = self.state.characters.get(ties.holder(actor) or "") or max(
                self.foes, key=lambda foe: current(foe).STR
            )
            if current(holder).STR <= self.form.sheet.STR:
                yield Escape(actor.id, holder.id)

    def _attacks(self) -> Iterator[Option]:
        """Each way to attack, on whoever it would do most to."""
        worth = self.worth
        ways: dict[str, list[tuple[float, Id, Appraised]]] = {}
        for foe in self.foes:
            form, threat = worth.forms.of(foe), worth.threat[foe.id]
            foes_worth, life = threat / self.their_threat, foe.body + form.spare_body
            their_phase = 0 if STUNNED in foe.conditions else threat / max(1, form.sheet.SPD) / len(self.friends)
            for appraised in attacks_on(self.form, form, worth.rules):
                if appraised.weapon.is_power:
                    felled = -worth.of_power(self.actor, appraised.weapon, foe)
                elif appraised.weapon.inflicts == ASLEEP:
                    felled = 1
                else:
                    felled = max(part(appraised.stun, foe.stun), part(appraised.body, life))
                gain = appraised.lands * (foes_worth * felled + their_phase * appraised.stuns * (1 - felled))
                ways.setdefault(appraised.way, []).append((gain, foe.id, appraised))
        for found in ways.values():
            appraised = found[0][2]
            gain, targets = _best(appraised.weapon, [each[:2] for each in found])
            if gain > 0 and (command := self._loaded(appraised)):
                gain -= self._cost(appraised.end, appraised.dcv)
                if isinstance(command, Attack) and command.manoeuvre == HAYMAKER:
                    windup = Windup(self.actor.id, targets[0], command.weapon)
                    yield Option(gain * self._for_the_wait(), windup, (), appraised.end, appraised.last_resort)
                elif isinstance(command, Attack):
                    yield Option(gain, command, targets, appraised.end, appraised.last_resort)
                else:
                    yield Option(gain / 2, command)

    def _for_the_wait(self) -> float:
        """What a haymaker is worth for each Phase that it takes: none is dealt in the Segment in which it lands."""
        spd, rules = self.form.sheet.SPD, self.state.rules
        lost: float = min(1, spd / rules.phase_die)
        if rules.turn_order == "chart":
            lost = phases.is_dealt(spd, (self.state.segment or 0) % phases.LAST_SEGMENT + 1, rules)
        return _STILL_THERE[rules.turn_order] / (1 + lost)

    def _loaded(self, appraised: Appraised) -> Command | None:
        """The attack with the shots that are left, or else reloading. Only guns, bows and the like are reloaded."""
        weapon = appraised.weapon
        left = gear.shots_left(self.actor, weapon)
        if left is None or left >= (appraised.attack.shots or 1):
            return appraised.attack
        if left:
            return replace(appraised.attack, shots=left)
        if weapon.clips or (weapon.ranged and not (weapon.area or weapon.daily or weapon.is_power)):
            return Reload((self.actor.id,), weapon.name)
        return None

    def _help(self) -> Iterator[Option]:
        """Healing, Aid, and cutting a friend free."""
        actor, worth = self.actor, self.worth
        for power in actor.weapons:
            if not power.is_attack:
                yield from self._use(power)
        for friend in self.friends:
            if friend.effects and friend is not actor and (entangle := hindered(friend, Hindrance.ENTANGLED)):
                for body, weapon in breakers(actor, self.state.rules)[:1]:
                    gain = _FREED * part(body - entangle.defence, entangle.body) * worth.threat[friend.id]
                    if gain:
                        yield Option(gain / self.our_threat, Escape(friend.id, helper=actor.id, weapon=weapon))

    def _use(self, power: Weapon) -> Iterator[Option]:
        actor, worth = self.actor, self.worth
        side = (each for each in self.state.characters.values() if each.sheet.side == actor.sheet.side)
        shares = [(worth.of_power(actor, power, each), each.id) for each in side if each.alive]
        gain, targets = _best(power, [(share * worth.threat[who] / self.our_threat, who) for share, who in shares])
        if gain > 0:
            end = 0 if endurance.is_tireless(actor) else hitting.total(endurance.for_attack(power, 0, 1, worth.rules))
            gain = gain * chance_it_works(actor, power) - self._cost(end, power.dcv)
            yield Option(gain, Use(actor.id, power.name, targets), end=end)

    def _cost(self, end: int, dcv: int) -> float:
        """Of the DCV that an action gives up, and the STUN that it would burn."""
        cost = self.per_dcv * min(-dcv, self.form.dcv)
        if end > self.actor.end:
            cost += self.own_worth * part(_BURN_PER_END * (end - self.actor.end + 1), self.actor.stun)
        return cost

    def _recovery(self, end_a_phase: int) -> float:
        """The STUN that it gives, and what its END saves burning in the next two Phases, for half their DCV."""
        actor, sheet = self.actor, self.form.sheet
        lacking = min(2 * end_a_phase, endurance.ceiling(actor)) - actor.end
        stun = _UNSPOILED * min(sheet.REC, sheet.STUN - actor.stun) + _BURN_PER_END * max(0, min(sheet.REC, lacking))
        return self.own_worth * _UNSPOILED * stun / (actor.stun + stun) - self.per_dcv * self.form.dcv / 2


def _best(weapon: Weapon, gains: list[tuple[float, Id]]) -> tuple[float, tuple[Id, ...]]:
    """Whom to use it on, and the gain from them all. On a tie it is the first in the roster."""
    if not weapon.area:
        gain, who = max(gains, key=itemgetter(0))
        return gain, (who,)
    caught = [each for each in sorted(gains, key=itemgetter(0), reverse=True)[:AREA_TARGETS] if each[0] > 0]
    return sum(gain for gain, _ in caught), tuple(who for _, who in caught)


PLAIN, SENSIBLE = NAMES = ("plain", "sensible")
Tactic = Callable[[State, Character, Random], Iterable[Command]]
"""What someone would do with their Phase, the best first. It may draw on the trial's dice, and on no other chance."""


def plain(state: State, actor: Character, dice: Random) -> Iterator[Command]:
    """Attack a random foe who is up, with the default weapon. The Segment's close clears being stunned."""
    if STUNNED not in actor.conditions:
        side = actor.sheet.side
        foes = [each.id for each in state.characters.values() if each.sheet.side != side and is_standing(each)]
        yield _plain_attack(actor.id, dice.choice(foes))


@lru_cache(maxsize=4096)
def _plain_attack(who: Id, foe: Id) -> Attack:
    return Attack(who, (foe,))


def tactic(name: str, start: State) -> Tactic:
    """One that is ready for any number of trials from this state."""
    if name == PLAIN:
        return plain
    return partial(choose, Worth(start))
