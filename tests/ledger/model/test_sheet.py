"""Weapons and powers as they are stored."""

import attrs
import pytest

from ledger.model.sheet import Weapon


@pytest.mark.parametrize("field", [field.name for field in attrs.fields(Weapon)])
def test_the_quick_test_for_a_power_agrees_with_the_list_of_its_powers(field):
    item = attrs.evolve(Weapon("thing", "1d6"), **{field: True})
    assert item.is_power == bool(item.powers)
