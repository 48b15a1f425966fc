"""A new kind of payload, or a new field of a character, fails here by name until every reader is taught of it."""

import importlib
import pkgutil

import attrs
import pytest

from cli.grammar import verb_for
from ledger.model import state
from ledger.model.effects import EffectKind
from ledger.model.sheet import Delivery, Limits, Named, Payload, Weapon
from ledger.model.vocabulary import PayloadKind
from projections.audience import knowledge, learning
from projections.simulation import appraisal


def tables_by(kinds):
    """Every dictionary in the source that has these as its keys."""
    for package in map(importlib.import_module, ("ledger", "projections", "cli")):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not found.name.endswith("__main__"):
                for name, value in vars(importlib.import_module(found.name)).items():
                    if isinstance(value, dict) and value and all(isinstance(key, kinds) for key in value):
                        yield f"{found.name}.{name}", value


@pytest.mark.parametrize(("kinds", "least"), [(PayloadKind, 5), (EffectKind, 1)])
def test_each_table_by_kind_has_every_kind(kinds, least):
    tables = dict(tables_by(kinds))
    assert len(tables) >= least
    lacking = [f"{name} lacks {kind.name}" for name, table in tables.items() for kind in kinds if kind not in table]
    assert not lacking, "\n".join(lacking)


def test_each_kind_of_power_can_be_typed():
    options = {param.flag for param in verb_for("power").params}
    assert {f"--{kind}" for kind in PayloadKind} - options == {"--damage"}


def test_each_field_of_a_weapon_is_in_one_of_its_three_parts():
    parts = [field for part in (Named, Payload, Delivery, Limits) for field in part.__annotations__]
    assert sorted(parts) == sorted(attrs.fields_dict(Weapon))


IDENTITY = "id sheet stun end body"
SUPPLIES = "fired blows_used drawn reloads healed"
OVER_DAYS = "lte_lost body_progress lte_progress march_mu march_load march_far"
OF_THE_TURN = "fighting phase owes_phase ko_turns"
OF_THE_SEGMENT = "acted took_stun spent_end regained_stun regained_end blocking coordinated_stun absorbed"
OF_THE_NEXT_ATTACK = "aim aim_at feint blocks suppress_with suppress_shots"

READERS = {
    # The fields that its source lists, and those that it has been decided that it leaves, or reads by other means.
    "a copy of a character (state.BELONGINGS)": (
        state.BELONGINGS,
        f"{IDENTITY} {SUPPLIES} {OVER_DAYS} {OF_THE_TURN} {OF_THE_SEGMENT} {OF_THE_NEXT_ATTACK} "
        "conditions fumbles effects ties sustained lingering swept",
    ),
    "the end of a fight (state.COMPOSURE, state.FRESH_SEGMENT)": (
        (*state.COMPOSURE, *state.FRESH_SEGMENT),
        f"{IDENTITY} {SUPPLIES} {OVER_DAYS} {OF_THE_TURN} {' '.join(state.BELONGINGS)} conditions fumbles effects ties",
    ),
    "the simulator (appraisal.WEIGHED)": (
        appraisal.WEIGHED,
        f"{IDENTITY} {SUPPLIES} {OVER_DAYS} {OF_THE_TURN} {OF_THE_SEGMENT} {OF_THE_NEXT_ATTACK} fumbles ties",
    ),
    "what the players learn (audience.learning)": (
        (*learning.TAKEN_AS_THEY_ARE, *learning.GEAR.values()),
        f"id sheet {OF_THE_SEGMENT} {OF_THE_NEXT_ATTACK} fighting owes_phase ko_turns {SUPPLIES} march_mu march_load "
        "march_far conditions fumbles effects ties is_object sustained lingering swept unequipped preferred "
        "item_ocv item_dc",
    ),
    "the players' own sheets (knowledge.ON_THEIR_SHEETS)": (
        knowledge.ON_THEIR_SHEETS,
        f"{IDENTITY} {OF_THE_TURN} {OF_THE_SEGMENT} {OF_THE_NEXT_ATTACK} blows_used healed lte_lost march_mu "
        "march_load march_far conditions fumbles effects ties is_object traits lingering swept preferred",
    ),
}


@pytest.mark.parametrize("reader", READERS)
def test_each_reader_has_been_taught_every_field_of_a_character(reader):
    listed, left = READERS[reader]
    assert {*listed, *left.split()} ^ attrs.fields_dict(state.Character).keys() == set()
