from fractions import Fraction

import icepool
import pytest
from icepool import d6

from ledger import Campaign
from ledger.model.state import Rules
from ledger.rules.switches import PRESETS
from projections import tables

KILLING = [1, icepool.d(3), d6, d6 + 1, d6 + icepool.d(3), 2 @ d6, 2 @ d6 + 1]
STUN_X = dict(zip(range(3, 19), (5, 5, 5, 1, 2, 2, 3, 3, 3, 4, 4, 2, 2, 2, 1, 1), strict=True))


def spread(die):
    return die.min_outcome(), die.mean(), die.max_outcome()


def test_normal_dice_str_and_points_go_up_a_class_at_a_time():
    for dc, row in enumerate(tables.damage_table(Rules()), 1):
        assert (row.dc, row.strength, row.active_points, str(row.normal.dice)) == (dc, 5 * dc, 5 * dc, f"{dc}d6")
        assert row.normal[1:] == ((dc, Fraction(7 * dc, 2), 6 * dc), (0, dc, 2 * dc))


@pytest.mark.parametrize(
    ("rules", "multiplier"),
    [(Rules(), (3 @ d6).map(STUN_X)), (PRESETS["book"], icepool.Die([1, 1, 2, 3, 4, 5])), (Rules(killing_stun=3), 3)],
)
def test_killing_dice_take_the_multiplier_of_the_rules(rules, multiplier):
    for row, dice in zip(tables.damage_table(rules), KILLING, strict=False):
        body = icepool.Die([dice])
        assert row.killing[1:] == (spread(body * multiplier), spread(body))


def test_the_chances_of_the_locations_come_to_one():
    chances = {location.name: chance for location, chance in tables.location_table()}
    assert (chances["head"], chances["chest"], sum(chances.values())) == (Fraction(10, 216), Fraction(1, 4), 1)


def test_the_gms_terrains_join_the_built_in_ones_or_replace_them():
    campaign = Campaign.in_memory()
    campaign.enter("terrain", name="Swamp", km_per_mu=0.5)
    campaign.enter("terrain", name="road", km_per_mu=3)
    assert tables.terrain_table(campaign.state) == [
        ("road", 3, True),
        ("open", 1.5, False),
        ("forest", 0.75, False),
        ("swamp", 0.5, True),
        ("mountains", 0.25, False),
    ]
