import pytest

from tests.serving import served
from tests.tapping import Tapper

TABLE = """
add Ann DEX=20 SPD=6 STUN=60 BODY=20 CON=40 END=200
add Bo DEX=17 SPD=6 STUN=60 BODY=20 CON=40 END=200
weapon party sword 2d6 --killing --no-str
weapon Ann bow 1d6 --killing --ranged
add Goblin DEX=11 SPD=6 STUN=90 BODY=40 CON=60 END=200 --shelve
weapon Goblin spear 1d6 --killing
add Ogre DEX=8 SPD=6 STUN=200 BODY=90 CON=90 --shelve
"""


@pytest.fixture
def table(hero):
    hero.prepare_script(TABLE)


@pytest.fixture
def fight(hero, table):
    """Ann is up, and the next entry is 12."""
    hero.prepare_script("spawn Goblin:3 Ogre\nfight start\nphase 2")


@pytest.fixture
def site(bare):
    with served(console=True) as site:
        yield site


@pytest.fixture
def sit_down(site, opened):
    def open_page(link=f"http://127.0.0.1:{site.port}{site.gm}", **settings):
        return Tapper(opened(link, **{"viewport": {"width": 1280, "height": 720}} | settings))

    return open_page
