"""A record behaves as a frozen attrs class, whichever way it is first used."""

import attrs
import msgspec
import pytest

from ledger.model.frozen import record


def unpickled(cls):
    made = object.__new__(cls)
    made.__dict__.update(who="Ann", stun=0)
    return made


@pytest.mark.parametrize(
    "first_use",
    [
        lambda cls: cls("Ann"),
        lambda cls: cls(*[field.default or 0 for field in attrs.fields(cls)]),
        lambda cls: msgspec.json.decode('{"who": "Ann"}', type=cls),
        unpickled,
    ],
)
def test_the_first_use_finishes_a_record_and_its_base(first_use):
    @record
    class About:
        who: str = "Ann"

    @record
    class Hurt(About):
        stun: int = 0

    made = first_use(Hurt)
    assert hash(made) == hash(Hurt("Ann"))
    assert made == Hurt("Ann", 0) != Hurt("Ann", 1)
    assert (repr(Hurt("Bo")), attrs.asdict(About())) == ("Hurt(who='Bo')", {"who": "Ann"})
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        made.stun = 1


@record
class Load:
    who: str
    kg: int = 0
    items: list = attrs.Factory(list)
    why: str = attrs.field(default="", kw_only=True)


def test_a_record_takes_values_in_order_or_by_name_and_has_its_own_defaults():
    assert attrs.astuple(Load("Ann", 3, why="loot")) == ("Ann", 3, [], "loot")
    assert Load(kg=3, who="Ann") == attrs.evolve(Load("Ann"), kg=3) == Load("Ann", 3)
    assert Load("Ann").items is not Load("Ann").items


@pytest.mark.parametrize(
    ("listed", "named", "complaint"),
    [
        ((), {"kg": 3}, r"missing=\['who'\]"),
        (("Ann",), {"kilos": 3}, r"unknown=\['kilos'\]"),
        (("Ann",), {"who": "Bo"}, "twice"),
        (("Ann", 3, [], "loot"), {}, "too many"),
    ],
)
def test_a_record_refuses_the_wrong_values(listed, named, complaint):
    with pytest.raises(TypeError, match=complaint):
        Load(*listed, **named)
