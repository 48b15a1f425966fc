"""An attacker's choices, ranked: each weapon that is ready, at each called shot."""

from fractions import Fraction
from typing import NamedTuple

import attrs

from ledger.commands.attack.options import Attack
from ledger.errors import Refused
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Rules, State
from ledger.rules import gear, locations
from ledger.rules.damage import DamageKind
from projections.odds import Odds, odds

MEASURES = {"stun": "mean_stun", "body": "mean_body", "hit": "hit", "stunned": "stunned", "ko": "ko", "dying": "dying"}
"""What choices may be ranked by, and its field in the first target's `Fate`."""


class Choice(NamedTuple):
    attack: Attack
    odds: Odds


class Comparison(NamedTuple):
    measure: str
    choices: list[Choice]  # the best first
    left_out: dict[str, str]  # weapons that cannot make this attack, and why


def compare(state: State, attack: Attack, measure: str = "stun") -> Comparison:
    """A weapon or called shot that the attack names stays fixed. Ties go by mean STUN, then mean BODY."""
    choices: list[Choice] = []
    refusals: dict[str, Refused] = {}
    weapons = {
        weapon: _variants(attack, weapon, state.rules) for weapon in _weapons(state.characters[attack.actor], attack)
    }
    for weapon, variants in weapons.items():
        try:
            if weapon.is_power:
                raise Refused(
                    f"The {weapon.name} is a power, which does no damage to rank.",
                    f"`odds NAME TARGET --with {weapon.name}` says what it would do, without --compare.",
                )
            choices += [Choice(each, odds(state, each, sum(map(len, weapons.values())))) for each in variants]
        except Refused as refusal:
            refusals[weapon.name] = refusal
    if not choices:
        raise next(iter(refusals.values()))

    def worth(choice: Choice) -> tuple[Fraction, ...]:
        first = choice.odds.targets[0]._replace(hit=choice.odds.hit)
        return getattr(first, MEASURES[measure]), first.mean_stun, first.mean_body

    left_out = {weapon: refusal.message for weapon, refusal in refusals.items()}
    return Comparison(measure, sorted(choices, key=worth, reverse=True), left_out)


def _weapons(actor: Character, attack: Attack) -> list[Weapon]:
    weapons = gear.weapons(actor)
    if attack.weapon:
        return [weapons[attack.weapon]]
    return [weapon for name, weapon in weapons.items() if weapon.is_attack and name not in actor.unequipped]


def _variants(attack: Attack, weapon: Weapon, rules: Rules) -> list[Attack]:
    # With several weapons, --shots is the most that each fires.
    shots = attack.shots if attack.weapon or not attack.shots else min(attack.shots, max(1, weapon.autofire))
    calls = [attack.called]
    if attack.called is None and DamageKind.of(weapon).is_located(rules):
        calls += [*locations.SPECIAL_SHOTS, *locations.LOCATIONS]
    return [attrs.evolve(attack, weapon=weapon.name, called=called, shots=shots) for called in calls]
