"""What fighters are worth to their sides, and what a wound, a healing or an effect would make of that.

All that `sensible` weighs is in one measure: the share of a side that it removes or saves. A fighter is worth their
share of the harm that their side does in a Turn, and a blow takes the part of that worth that it takes of their STUN.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import assert_never

from ledger.model.effects import Effect, EffectKind
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id, Rules, State
from ledger.model.vocabulary import KO, Hindrance
from ledger.names import key
from ledger.rules import damage, damage_classes, effects, gear, powers
from ledger.rules.current import current, hindered
from ledger.rules.damage import DamageKind
from ledger.rules.dice import parse_dice
from projections.fights import is_standing
from projections.odds.counting import typical
from projections.simulation.appraisal import Form, Forms, attacks_on, ready_weapons, share_taken

_LEAST = 0.01
"""The least threat or harm that is counted, since even the harmless must be beaten."""
_TURNS_AHEAD = 2
"""An effect that lasts this long is as good as permanent."""
_OPPONENTS = 4
"""An effect is judged against this many of the commonest kinds of foe."""
_ROUSED = 0.7
"""What someone just woken is worth, being prone and short of END."""


def part(mean: float, left: int) -> float:
    """The part of what is left that a roll with this mean takes: nearly in proportion when small, and never all."""
    return mean / float((mean * mean + left * left) ** 0.5) if mean > 0 else 0


class Worth:
    """For one encounter. In a Turn, `threat` is the foes that someone drops, and `danger` each foe's STUN to them."""

    def __init__(self, start: State) -> None:
        self.forms, self.rules = Forms(), start.rules
        usual = {who: self.forms.of(each).usual for who, each in start.characters.items()}
        self.threat = dict.fromkeys(usual, _LEAST)
        self.danger: dict[Id, dict[Id, float]] = {who: {} for who in usual}
        self._opponents: dict[str, tuple[Form, ...]] = {}
        for who, actor in usual.items():
            foes = {each: form for each, form in usual.items() if form.sheet.side != actor.sheet.side}
            for each, foe in foes.items():
                ways, speed = attacks_on(actor, foe, self.rules), actor.sheet.SPD
                self.danger[each][who] = speed * max((option.lands * option.stun for option in ways), default=0)
                self.threat[who] += speed * max((share_taken(option, foe) for option in ways), default=0) / len(foes)
            kinds = Counter(foes.values()).most_common(_OPPONENTS)
            self._opponents[actor.sheet.side] = tuple(form for form, _ in kinds)

    def of_power(self, user: Character, power: Weapon, target: Character) -> float:
        """The share by which it would raise or lower someone. Damage is weighed in `appraisal`."""
        match rule := powers.RULES[power.does]:
            case powers.Healing():
                return self._of_healing(rule, user, power, target)
            case powers.Lasting():
                return self._of_effect(rule, power, target) if is_standing(target) else 0
            case powers.Wounding() | powers.Sustained():
                return 0
            case _:
                assert_never(rule)

    def _of_healing(self, rule: powers.Healing, healer: Character, power: Weapon, patient: Character) -> float:
        sheet, source = current(patient), (healer.id, key(power.name))
        best_stun, best_body = next((each[2:] for each in patient.healed if each[:2] == source), (0, 0))
        rolls = typical(parse_dice(power.damage))
        stun = body = 0.0
        for roll, ways in rolls.items():
            more_stun, more_body = rule.gives(roll)
            stun += min(max(0, more_stun - best_stun), sheet.STUN - patient.stun) * ways / sum(rolls.values())
            body += min(max(0, more_body - best_body), sheet.BODY - patient.body) * ways / sum(rolls.values())
        if patient.has(KO):
            return _ROUSED * max(0, patient.stun + stun) / sheet.STUN
        return max(stun / (patient.stun + stun), body / (patient.body - damage.fatal_body(patient) + body))

    def _of_effect(self, rule: powers.Lasting, power: Weapon, target: Character) -> float:
        """It goes by a middling roll."""
        rolls = list(typical(parse_dice(power.damage)))
        effect = rule.leaves(power, rule.working(power, rolls[len(rolls) // 2], target, self.rules), target, self.rules)
        if effect is None:
            return 0
        old = effects.labelled(target, effect.label)
        affected = replace(target, effects=(*(each for each in target.effects if each is not old), effect))
        was, now = self.forms.of(target).at_ease, self.forms.of(affected).at_ease
        if power.drain == "STUN":  # these two can drop someone
            return -part(was.sheet.STUN - now.sheet.STUN, target.stun)
        if power.drain == "BODY":
            return -part(was.sheet.BODY - now.sheet.BODY, target.body + was.spare_body)
        opponents = self._opponents[target.sheet.side]
        change = _might(now, opponents, self.rules) / _might(was, opponents, self.rules) - 1
        return min(1, change) * min(1, _turns_lasting(effect, target, self.rules) / _TURNS_AHEAD)


@lru_cache(maxsize=4096)
def _might(form: Form, opponents: tuple[Form, ...], rules: Rules) -> float:
    """The harm that someone does in a Turn, over the harm that they take."""
    is_held = hindered(form.character, Hindrance.ENTANGLED) is not None
    does = takes = _LEAST
    for foe in opponents:
        ways = (option for option in attacks_on(form, foe, rules) if option.weapon.mental or not is_held)
        does += form.sheet.SPD * max((share_taken(option, foe) for option in ways), default=0)
        takes += foe.sheet.SPD * max((share_taken(option, form) for option in attacks_on(foe, form, rules)), default=0)
    return does / takes


def _turns_lasting(effect: Effect, target: Character, rules: Rules) -> float:
    match effect.kind:
        case EffectKind.POINTS:  # it is at half strength, on average, while it fades
            return (abs(effect.points) / powers.FADES_BY + 1) / 2 * float(Fraction(effect.fade)) / effects.TURN
        case EffectKind.FLASH | EffectKind.SPAN | EffectKind.MIND:
            return float(Fraction(effect.left)) / effects.TURN
        case EffectKind.ENTANGLE:
            through = max((body for body, _ in breakers(target, rules)), default=0) - effect.defence
            return effect.body / max(0.5, through) / max(1, current(target).SPD)


def breakers(character: Character, rules: Rules) -> list[tuple[float, str]]:
    """The mean BODY that each of someone's weapons would do to an Entangle, the greatest first."""
    found = []
    for weapon in ready_weapons(character):
        if not weapon.is_power and DamageKind.of(weapon).does_body:
            levels = gear.dc_levels(character, weapon)
            dice, _ = damage_classes.attack_dice(weapon, current(character).STR, rules, levels=levels)
            mean = (dice.least.total + dice.greatest.total) / 2 if weapon.killing else dice.whole + dice.half / 2
            found.append((mean, weapon.name))
    return sorted(found, reverse=True)
