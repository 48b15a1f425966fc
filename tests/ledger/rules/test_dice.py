from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger import HeroError, Refused
from ledger.engine.typed_dice import fit, read_die
from ledger.rules.dice import Dice, parse_dice


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *((same, same) for same in ("6d6", "1d6+1", "2d6-1", "1½d6", "1", "0", "11d6", "1d100")),
        *((half, "1½d6") for half in ("1.5d6", "1 1/2d6", "1,5D6", " 1 ½ d6 ")),
        *((half, "½d6") for half in ("0.5d6", ".5d6", "1/2d6")),
        ("10.5d6", "10½d6"),
        ("d6 – 1", "1d6-1"),
    ],
)
def test_dice_as_written(typed, shown):
    assert str(parse_dice(typed)) == shown


@pytest.mark.parametrize("typed", ["1d6", "0.5d6", "1d6-1", "2.5d6", "3d6+1", "2d6-4"])
def test_a_total_with_its_body_is_accepted_exactly_when_some_throw_gives_it(typed):
    dice = parse_dice(typed)
    possible = {dice.read(faces)[:2] for faces in product(range(1, 7), repeat=dice.size)}
    assert {(total, body) for total in range(-2, 25) for body in range(9) if dice.can_show(total, body)} == possible


@pytest.mark.parametrize(
    ("dice", "total", "face", "body"),
    [("1d6+1", 5, 4, 1), ("0.5d6", 2, 4, 1), ("0.5d6", 1, 2, 0), ("1d6-1", 1, 2, 1), ("1d6-1", 5, 6, 2)],
)
def test_a_lone_number_is_the_total_and_one_die_shows_its_highest_face_for_it(dice, total, face, body):
    assert fit(read_die("damage", 0, str(total)), parse_dice(dice)) == (total, body, (face,))


def test_a_total_is_at_least_one():
    assert Dice(1, flat=-1).read([1]).total == 1
    with pytest.raises(Refused):
        fit(read_die("damage", 0, "0"), Dice(1, flat=-1))


@given(st.text("0123456789d½./, +-–", max_size=14) | st.text(max_size=8), st.text("0123456789/, -head", max_size=12))
def test_any_text_gives_a_possible_roll_or_a_clear_error(written, typed):
    try:
        dice = parse_dice(written)
        assert parse_dice(str(dice))[:3] == dice[:3]
        assert dice.least.total <= fit(read_die("location", 0, typed), dice).total <= dice.greatest.total
    except HeroError as error:
        assert error.hint  # noqa: PT017  # either outcome is right
