"""What is said when something typed does not count, or could not have been rolled."""

import pytest


@pytest.fixture
def table(hero):
    hero.prepare_script("""
        add Ann STR=10 END=90 SPD=3
        add Post DCV=3 CON=90 BODY=90 STUN=900 --side foes
        weapon Ann sword 2d6 --killing --str-min 10
        weapon Ann bomb 1.5d6 --killing --ranged --area --sfx fire
    """)
    return hero


def warnings(hero, line):
    return [event["text"] for event in hero.json(line)["events"] if event["kind"] == "warning"]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("attack Ann Post --roll 12 --damage 7 --location 10 --multiplier 2", "The multiplier 2 was not used"),
        ("attack Ann Post --roll 18 --damage 7 --location 10", "The damage 7 was not used"),
        ("attack Ann Post --with bomb --roll 12 --damage 5 --location 10", "The location 10 was not used"),
        ("attack Ann Post --roll 12 --burn 3", "The burn 3 was not used"),
        ("hurt Post 2d6 --multiplier 2", "The multiplier 2 was not used"),
        ("attack Ann Post --roll 12 --damage 6/2", "was read as 6 BODY"),
        ("attack Ann Post --hits-dcv 7 --roll 9", "hit DCV 2, not 7"),
        ("attack Ann Post --hit --stun 39 --body 13 --location chest", "cannot roll 39 STUN with 13 BODY"),
        ("attack Ann Post --hit --stun 20 --body 5 --location chest", "at x 3 STUN, cannot roll 20 STUN"),
        ("hurt Post 2d6 --stun 12 --body 1", "2d6 cannot roll 12 STUN with 1 BODY"),
        ("hurt Post 1d6 --killing --penetrating --stun 9 --body 3 --normal-body 30 --location 10", "30 normal BODY"),
        ("attack Ann Post --as grab --hit --stun 5", "The stun 5 was not used"),
        ("set Ann xp=+5", "To add that much, give xp+=5."),
    ],
)
def test_it_is_warned_of(table, line, warning):
    (said,) = warnings(table, line)
    assert warning in said


@pytest.mark.parametrize(
    "line",
    [
        "attack Ann Post --roll 4 --damage 7 --location 10 --multiplier 2",
        "attack Ann Post --roll 12 --crit head",
        "attack Ann Post --hits-dcv 5 --roll 12 --stun 15 --body 5 --location chest",
        "attack Ann Post --with bomb --hit --stun 20 --body 5",
        "hurt Post 2d6 --stun-only --stun 12",
        "set Ann xp+=5",
    ],
)
def test_nothing_is_wrong(table, line):
    assert warnings(table, line) == []


def test_a_march_carried_on_without_a_night_is_warned_of(table):
    assert warnings(table, "travel --km 20 --terrain road --days 2") == []
    assert "no night's rest" in warnings(table, "travel --km 20 --terrain road --days 2 --camp")[0]
    assert warnings(table, "travel --route road:20") == []


def test_a_missed_area_attack_scatters_and_its_line_can_be_typed(table):
    assert 'scatters 4", or half the range' in table.ok("attack Ann Post --with bomb --roll 6")
    told = " ".join(table.ok("attack Ann Post --with bomb --roll 6 --range 3").split())
    assert 'scatters 1.5".' in told
    line = told.split("`")[1]
    assert line == "hurt NAME 1.5d6 --general --killing --sfx fire"
    table.ok(line.replace("NAME", "Post"))


def test_the_effects_on_one_character_are_limited(table):
    table.script("\n".join(f"effect Ann e{number} STR+1" for number in range(24)))
    assert "under 24 effects" in table.refused("effect Ann another")
    table.ok("effect Ann e3 STR+2")


def test_playing_someone_shelved_says_to_spawn(table):
    table.ok("shelve Post")
    assert "`spawn Post`" in table.refused("attack Ann Post")
    assert [each["name"] for each in table.json("bestiary")] == ["Post"]
    assert [each["name"] for each in table.json("status")["characters"]] == ["Ann"]
    assert "In the bestiary" in table.ok("sheet Post")


def test_explain_gives_every_step_of_a_declared_hit_on_a_monster(table):
    table.script("trait Post vulnerable fire 2\ntrait Post reduction 25 --resistant\narmour Post hide 2")
    assert "(Vulnerability, Damage Reduction)" in " ".join(
        table.ok("attack Ann Post --with bomb --hits-dcv 4 --stun 10 --body 5").split()
    )
    working = " ".join(table.ok("explain last").split())
    assert "DCV hit: 4 (declared)." in working
    assert "STUN: 10, x 2 for Vulnerability = 20 - 4 leaves 16, x 0.75 for Damage Reduction = 12." in working


def test_a_leg_that_is_too_long_says_how_far_they_can_get(table):
    assert "They can get 86.4 km." in table.refused("travel --km 100 --terrain road")


def test_the_credit_for_a_hurt_goes_to_whoever_is_named(table):
    assert "Ann hurts Post" in table.ok("hurt Post 1d6 --by Ann")


def test_a_correction_that_shelves_someone_leaves_no_play_on_them(table):
    table.ok("hurt Post 1d6")
    assert "--cascade" in table.refused("insert 5 shelve Post")


def test_a_monster_goes_by_its_second_word_and_removing_its_model_is_remarked_on(hero):
    hero.script('add Ann\nadd "Giant Spider" --shelve\nspawn spider:2')
    assert "attacks Giant Spider1" in hero.ok("attack Ann sp1 --miss")
    assert "the bestiary's Giant Spider, and not Giant Spider1" in hero.ok("remove", "Giant Spider")


def test_a_grab_that_outlasts_the_fight_is_remarked_on(hero):
    hero.script("add Ann\nadd Bob --side foes\nfight start\nphase 1\nattack Ann Bob --as grab --hit")
    assert "Ann still holds Bob" in hero.ok("fight end")
