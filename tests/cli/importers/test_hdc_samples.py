"""Public character files, which are kept outside the repository."""

import json
from pathlib import Path

import pytest

from cli.importers.characters import read_characters
from cli.importers.reading import decode
from ledger.errors import Refused
from tests.cli.importers.hdc_accounts import unaccounted
from tests.cli.importers.hdc_files import HOUSE, SIXTH, enlist, exchange_blows

FOLDER = Path(__file__).resolve().parents[4] / "shared" / "hdc"
if not FOLDER.is_dir():
    pytest.skip("the folder of public .hdc files is not beside the repository", allow_module_level=True)

FILES = sorted(path.name for path in FOLDER.glob("*.hdc"))
VEHICLES = [name for name in FILES if "vehicle" in name]
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name in FILES if name not in VEHICLES])
def test_every_character_can_attack_and_be_hit(name):
    struck, giant = exchange_blows(enlist(read_characters(FOLDER / name, HOUSE)))
    assert struck.stun < struck.sheet.STUN
    assert giant.stun < giant.sheet.STUN


@pytest.mark.parametrize("name", [name for name in FILES if name not in VEHICLES])
def test_every_element_is_applied_or_told(name):
    assert unaccounted(decode((FOLDER / name).read_bytes(), name).content) == []


@pytest.mark.parametrize("name", VEHICLES)
def test_a_vehicle_is_refused(name):
    with pytest.raises(Refused, match="is a vehicle"):
        read_characters(FOLDER / name, HOUSE)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_values_are_those_that_the_sources_state(name):
    (character,) = enlist(read_characters(FOLDER / name, SIXTH), SIXTH).characters.values()
    found = {key: getattr(character.sheet, key.upper()) for key in EXPECTED[name] if key != "running"}
    assert found | {"running": character.sheet.running * (2 if "-6e-" in name else 1)} == EXPECTED[name]


def test_a_skill_penalty_agrees_with_hero_designers_export():
    """The export gives 60 Active Points, at -1 for each 20."""
    (darci,) = read_characters(FOLDER / "roll20-6e-darci-v2.4.hdc", HOUSE).recruits
    assert [each.requires_mod for each in darci.weapons if each.name == "Bile and Acid"] == [-3]
