import pytest

from cli.grammar.lines import as_declared
from ledger import Campaign
from projections import scope
from projections.audience.views import view
from projections.report.cards import card

MAGE = """
add Ann
add Orc STUN=90 BODY=30 --side foes
add Rat BODY=1 --side foes
reserve Ann mana 20 4
skill Ann magic 14
weapon Ann bolt 6d6 --ranged --end 4 --from mana --requires magic
weapon Ann axe 2d6 --killing
power Ann might 1d6 --aid STR --end 1 --from mana --requires magic
fight start
phase 2
"""


@pytest.mark.parametrize(
    ("lines", "headline"),
    [
        ("attack Ann Orc --with bolt --skill-roll 8 --hit --stun 20 --body 6 --location 10", "Ann attacks Orc"),
        ("attack Ann Orc --with bolt --skill-roll 16", "Ann's bolt does not work"),
        ("use Ann might Ann --skill-roll 8 --roll 4", "Ann uses might on Ann"),
        (
            "attack Ann Orc Rat --with axe --as sweep --hit" + 2 * " --stun 9 --body 9 --location 10",
            "Ann attacks Rat",
        ),
        ("fight end\neffect Ann glow --for 30hours\nrest --days 3", "Everyone rests for 3 days"),
    ],
)
def test_an_entry_is_headed_by_its_deed(hero, lines, headline):
    hero.script(MAGE + lines)
    with Campaign.open("campaign.db") as campaign:
        for players in (False, True):
            *_, last = view(campaign, scope.select(campaign), players=players)
            assert card(last, as_declared).gist.startswith(headline)
    assert headline in hero.ok("undo").splitlines()[1]
