import pytest

from ledger import Campaign, Refused
from ledger.commands.attack.options import Attack
from projections.odds.compare import compare


@pytest.fixture
def campaign():
    campaign = Campaign.in_memory()
    campaign.enter("add", name="Ann", values={"OCV": 12})
    campaign.enter("add", name="Orc")
    campaign.enter("armour", actors=["Orc"], name="mail", pd=8, locations="6-18")
    for item in (
        {"name": "sword", "damage": "1d6", "killing": True},
        {"name": "gun", "damage": "2d6", "ranged": True, "autofire": 3},
        {"name": "glare", "damage": "1d6", "mental": True},
        {"name": "lance", "damage": "9d6"},
    ):
        campaign.enter("weapon", actors=["Ann"], item=item)
    campaign.enter("unequip", actors=["Ann"], item="lance")
    return campaign


def ranked(campaign, measure="stun", **options):
    return compare(campaign.state, Attack("Ann", ("Orc",), **options).bind(campaign.state), measure)


def test_every_weapon_to_hand_is_tried_at_every_called_shot(campaign):
    choices = ranked(campaign).choices
    tried = [choice.attack.weapon for choice in choices]
    assert {weapon: tried.count(weapon) for weapon in tried} == {"sword": 16, "gun": 16, "fist": 16, "glare": 1}
    means = [choice.odds.targets[0].mean_stun for choice in choices]
    assert means == sorted(means, reverse=True)
    assert (choices[0].attack.weapon, choices[0].attack.called) == ("sword", "head")


def test_the_measure_decides_the_order(campaign):
    assert ranked(campaign, "hit", ocv=-6, weapon="sword").choices[0].attack.called is None


def test_a_named_called_shot_stays_and_a_weapon_that_cannot_make_it_is_left_out(campaign):
    found = ranked(campaign, called="head")
    assert {choice.attack.called for choice in found.choices} == {"head"}
    assert found.left_out == {"glare": "A called shot is no use here: this attack does general damage."}


def test_each_weapon_fires_as_many_of_the_shots_as_it_can(campaign):
    choices = ranked(campaign, shots=5, called="chest").choices
    assert {choice.attack.weapon: choice.attack.shots for choice in choices} == {"gun": 3, "sword": 1, "fist": 1}


def test_an_attack_that_no_weapon_can_make_is_refused(campaign):
    with pytest.raises(Refused, match="no Deadly Blow"):
        ranked(campaign, deadly=True)
