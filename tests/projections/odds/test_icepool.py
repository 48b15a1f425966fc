"""The odds of attacks too big for brute force, against icepool and the rules written out a second time."""

from fractions import Fraction

import icepool
from icepool import Die, Vector, d6

from ledger import Campaign
from ledger.commands.attack.options import Attack
from projections.odds import odds

# The last roll of each row: STUNx, and N STUN and BODYx in halves.
ROWS = {5: (5, 4, 4), 6: (1, 1, 1), 8: (2, 1, 1), 11: (3, 2, 2), 12: (4, 3, 2), 13: (4, 3, 4), 14: (2, 2, 2)}
ROWS |= {16: (2, 1, 1), 18: (1, 1, 1)}
LOCATION = (3 @ d6).map(lambda roll: next(row for last, row in ROWS.items() if roll <= last))
NORMAL_DIE = d6.map(lambda face: Vector((face, {1: 0, 6: 2}.get(face, 1))))
NOTHING = Vector((0, 0))
CON, STUN, BODY, PD, ARMOUR = 18, 40, 10, 6, 9


def found(rules, weapon, **options):
    campaign = Campaign.in_memory(rules)
    campaign.enter("add", name="Ann", values={"OCV": 7})
    campaign.enter("add", name="Orc", values={"DCV": 5, "CON": CON, "STUN": STUN, "BODY": BODY, "PD": PD})
    campaign.enter("armour", actors=["Orc"], name="mail", pd=ARMOUR)
    campaign.enter("weapon", actors=["Ann"], item={"name": "arm", "no_str": True} | weapon)
    exact = odds(campaign.state, Attack("Ann", ("Orc",), **options).bind(campaign.state))
    return (
        exact.targets[0].stunned,
        exact.targets[0].ko,
        exact.targets[0].dying,
        exact.targets[0].dead,
        exact.targets[0].mean_stun,
        exact.targets[0].mean_body,
    )


def expected(taken):
    """`taken` is a die of STUN, BODY and, for a burst, whether a hit stunned."""

    def chance(holds):
        return taken.map(holds, star=False).probability(True)

    return (
        chance(lambda t: (t[2] if len(t) > 2 else t[0] > CON) and t[0] < STUN and t[1] < 2 * BODY),
        chance(lambda t: t[0] >= STUN or t[1] >= 2 * BODY),
        chance(lambda t: t[1] >= BODY),
        chance(lambda t: t[1] >= 2 * BODY),
        Fraction(taken.marginals[0].mean()),
        Fraction(taken.marginals[1].mean()),
    )


def with_criticals(hit, critical):
    """OCV 7 against DCV 5 hits on 8 or more."""
    return (3 @ d6).map(lambda roll: critical if roll == 18 else hit if roll >= 8 else NOTHING)


def test_twelve_dice_of_armour_piercing():
    def taken(roll, row):
        defence = max(0, PD + ARMOUR - roll[1])
        body = max(0, roll[1] - defence) * row[2] // 2
        return Vector((max(body, max(0, roll[0] - defence) * row[1] // 2), body))

    hit, critical = (icepool.map(taken, dice, LOCATION, star=False) for dice in (12 @ NORMAL_DIE, Vector((72, 24))))
    assert found("house", {"damage": "12d6", "piercing": 1}) == expected(with_criticals(hit, critical))


def test_a_killing_attack_with_a_half_die():
    def taken(total, row):
        body = max(0, total - ARMOUR) * row[2] // 2
        return Vector((max(body, total * row[0] - PD - ARMOUR), body))

    hit, critical = (icepool.map(taken, dice, LOCATION, star=False) for dice in (3 @ d6 + icepool.d(3), 21))
    assert found("house", {"damage": "3.5d6", "killing": True}) == expected(with_criticals(hit, critical))


def test_a_burst_of_killing_damage_by_the_book():
    def one(total, face):
        body = max(0, total - 5)  # piercing halves the armour to 5, and the whole defence to 8
        return Vector((max(body, total * max(1, face - 1) - 8), body))

    def add(so_far, hit):
        if so_far[1] >= 2 * BODY:
            return so_far
        return Vector((so_far[0] + hit[0], so_far[1] + hit[1], so_far[2] or hit[0] > CON))

    hit, bursts = icepool.map(one, 2 @ d6, d6), [Die([Vector((0, 0, False))])]
    for _ in range(3):
        bursts.append(icepool.map(add, bursts[-1], hit, star=False))
    # By the book the roll is low: 13 or less hits, and every 2 under that hits again.
    taken = (3 @ d6).map(lambda roll: bursts[max(0, min(3, 1 + (13 - roll) // 2))])
    weapon = {"damage": "2d6", "killing": True, "piercing": 1, "autofire": 5}
    assert found("book", weapon, shots=3) == expected(taken)
