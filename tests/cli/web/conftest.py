from pathlib import Path

import pytest

from tests.serving import served

SAMPLES = Path(__file__).parents[3] / "sample_sessions"
DUEL = """
add Wren DEX=18 SPD=4 STUN=40 BODY=12
weapon Wren bow 1d6 --killing --ranged --ammo 12
add Grusk DEX=11 SPD=4 CON=30 STUN=90 BODY=40 --side raiders
session start Dusk
fight start The ford
phase 1
"""


@pytest.fixture
def duel(hero):
    """Wren is #2.0 and Grusk is #4.0. The next entry is 8."""
    hero.script(DUEL)


@pytest.fixture
def ambush(hero):
    hero.ok("run", SAMPLES / "ambush.hero")


@pytest.fixture
def site(duel):
    with served() as site:
        yield site
