"""A natural guess is refused with the hint that leads to what was meant."""

import pytest


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("sleep", "`rest 8h`"),
        ("cast bless", "`use NAME POWER TARGET`"),
        ("spell", "`weapon` defines"),
        ("sweep Ann Bo", "--as sweep"),
        ("grab Ann Bo", "--as grab"),
        ("break Ann", "`escape NAME`"),
        ("xp Ann 3", "xp+=3"),
        ("attack Ann Bo --haymaker", "`--as haymaker`"),
        ("amend 4 --Move-By", "`--as move-by`"),
        ("attack Ann Bo --nnd", "`weapon NAME ITEM DICE --no-defence`"),
        ("weapon Ann gas 2d6 --nnd", "`--no-defence`"),
        ("weapon Ann axe 2d6 --hka", "`--killing`"),
        ("weapon Ann bow 2d6 --rka", "`--killing --ranged`"),
        ("hurt Ann 2d6 --rka", "`--killing`"),
        ("power Ann bolt 2d6 --killing", "is a `weapon`"),
        ("heal Ann full", "`adjust NAME"),
        ("heal Ann --full", "`adjust NAME"),
        ("rest overnight", "`rest 8h`"),
        ("amend 4 arm", "`amend 4 --location arm`"),
        ("armour Ann shield --dcv 2", "shield 0 --dcv 2"),
    ],
)
def test_the_hint(hero, line, hint):
    hero.script("add Ann\nadd Bo\nattack Ann Bo --roll 5")
    refused = hero(line)
    assert hint in " ".join(refused.err.split())
    assert "Did you mean" not in refused.err
    assert (refused.status, len(hero.json("log"))) == (2, 4)


def test_someone_may_be_called_by_a_guessed_word(hero):
    hero.script("add Full\nheal full 1d6")
    assert hero.json("log")[-1]["command"] == "heal Full 1d6"
