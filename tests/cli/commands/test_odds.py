import subprocess
import sys

import pytest


@pytest.fixture
def duel(hero):
    hero.prepare_script("""
        add Ann OCV=5
        add Orc DCV=5 PD=2 CON=3 STUN=4
        weapon Ann club 1d6 --no-str
        weapon Ann bomb 2d6 --ranged --area
        rules hit-locations=off
    """)
    return hero


def test_the_odds_as_the_gm_reads_them(duel):
    assert duel.ok("odds ann orc") == (
        "Ann against Orc with club: 1d6 normal.\n"
        "OCV 5 against DCV 5.\n"
        "Hits on 10 to 18: 62.5%, critical 0.5%, fumble 0.5%.\n"
        "\n"
        "     stunned     ko  dying  dead  STUN  BODY\n"
        "Orc       0%  10.8%     0%    0%   1.1   0.0\n"
        "\n"
        "Per attack made, misses included. STUN and BODY are the mean taken. A kill\n"
        "counts as ko and dying too.\n"
    )


def test_json_has_numbers_and_the_exact_fractions(duel):
    found = duel.json("odds Ann Orc")
    # 134 plain hits do 0, 0, 1, 2, 3 or 4 STUN, and the critical does 4.
    expected = {"hit": 135, "critical": 1, "fumble": 1, "stunned": 0, "dying": 0, "mean_body": 0}
    expected |= {"ko": 134 / 6 + 1, "mean_stun": 134 * 10 / 6 + 4}
    assert {name: found[name] * 216 for name in expected} == pytest.approx(expected)
    assert (found["exact"]["hit"], found["targets"][0]["name"]) == ("5/8", "Orc")


def test_it_ignores_whose_phase_it_is_and_writes_nothing(duel):
    duel.script("fight start\nphase 6")
    before = duel.json("status")
    assert duel.json("odds Ann Orc --ocv 1 --range 5 --target-dcv -1")["hit"] == 0.625
    assert duel.json("status") == before


def test_an_area_attack_has_a_row_for_each_target_and_long_names_are_cut_to_fit(duel):
    duel.ok("add", "The Dread " * 9 + "Ogre1")
    lines = duel.ok("odds Ann Orc The --with bomb").splitlines()
    orc, ogre = (line for line in lines if line.count("%") == 4)
    assert (orc[:4], ogre[:9]) == ("Orc ", "The Dread")
    assert "..re1 " in ogre
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("before", "options", "said"),
    [
        ("adjust Orc --stun -9", "", "Orc is already knocked out"),
        ("fight start\nphase 2\nblock Orc Ann --roll 15", "", "It is blocked"),
        ("note none", "--as grab", "A hit leaves the target grabbed."),
        ("note none", "--ocv -9", "No roll hits"),
        (
            "weapon Ann club 1d6 --killing\ndeadly-blow Ann skill 1d6 --end 1",
            "--deadly --ocv -4",
            "needs a margin of 5",
        ),
    ],
)
def test_what_the_numbers_would_hide_is_said(duel, before, options, said):
    duel.script(before)
    assert said in duel.ok(f"odds Ann Orc {options}")


def test_compare_ranks_the_weapons(duel):
    assert [choice["weapon"] for choice in duel.json("odds Ann Orc --compare")["choices"]] == ["bomb", "fist", "club"]
    duel.ok("rules hit-locations=on")
    lines = duel.ok("odds Ann Orc --compare --rank hit").splitlines()
    assert lines[0] == "Ann against Orc, best first by the chance to hit:"
    assert lines[3].split()[:4] == ["1", "bomb", "-", "83.8%"]
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("line", "cause", "status"),
    [
        ("odds Ann", "Missing argument", 2),
        ("odds Ann Orc --roll 12", "so it takes no --roll.", 2),
        ("odds Ann Orc --hit --stun 9", "so it takes no --hit or --stun.", 2),
        ("odds Ann Orc --rank ko", "--rank goes with --compare", 2),
        ("odds Ann Orc --compare --rank luck", "no measure called 'luck'", 1),
        ("odds Ann Elf", "no character called 'Elf'", 1),
        ("odds Ann Orc --called head", "needs hit locations", 1),
        ("odds Ann Orc --shots 2", "fires one shot at a time", 1),
    ],
)
def test_bad_questions_are_refused(duel, line, cause, status):
    assert cause in duel.refused(line, status=status)


def test_a_monster_in_the_bestiary_goes_by_its_full_name(duel):
    duel.script("add Ogre DCV=1 --side foes --shelve\nspawn Ogre\nmark Ogre1 asleep")
    assert [duel.json("odds Ann", name)["dcv"] for name in ("ogre", "og")] == [1, 0]
    assert duel.json("odds Ogre Ann")["name"] == "Ogre"


def test_what_a_power_would_do_as_the_gm_reads_it(duel):
    duel.ok("power Ann wither 2d6 --drain STUN --activation 10")
    assert duel.ok("odds Ann Orc --with wither").splitlines()[:10] == [
        "Ann against Orc with wither: 2d6 Drain of STUN.",
        "It fizzles 50.0% of the time, and every figure allows for that.",
        "OCV 5 against DCV 5.",
        "Hits on 10 to 18: 31.2%, critical 0.2%, fumble 0.2%.",
        "",
        "               any  mean  least  middle  most",
        "Orc  points  31.2%   2.2      2       7    12",
        "Orc  STUN    31.2%  -0.9     -2      -3    -3",
        "",
        "It leaves Orc out 28.7% of the time.",
    ]


def test_an_aid_needs_no_roll_to_hit_and_takes_no_options_for_one(duel):
    duel.ok("power Ann might 1d6 --aid DEX")
    found = duel.json("odds Ann Ann Orc --with might")
    assert (found["power"], found["fizzle"], len(found["targets"])) == ("aid", 0, 2)
    assert found["targets"][1]["does"]["dex"]["exact"] == {"0": "1/3", "1": "1/2", "2": "1/6"}
    assert "Ann  DEX     66.7%   0.8      1       1     2" in duel.ok("odds Ann Ann --with might")
    assert "so it takes no --range." in duel.refused("odds Ann Orc --with might --range 3")
    assert "no damage to rank" in duel.refused("odds Ann Orc --with might --compare")


def test_a_sweep_with_knockback_fits_the_page(duel):
    duel.script("rules knockback=on\nadd Troll\nweapon Ann maul 5d6 --no-str")
    lines = duel.ok("odds Ann Orc Troll --as sweep --with maul").splitlines()
    assert lines[1] == "The first blow: OCV 3 (OCV 5, sweep -2) against DCV 5."
    assert lines[3] == "Each blow in turn hits: 37.5%, 23.4%."
    assert lines[5].split() == ["hit", "stunned", "ko", "dying", "dead", "STUN", "BODY", "prone", "inches"]
    assert max(map(len, lines)) <= 80


def test_the_dead_have_no_odds(duel):
    duel.ok("adjust Orc --body -20")
    assert "Orc is dead" in duel.refused("odds Ann Orc")


def test_it_starts_without_the_heavy_libraries(duel):
    code = "import sys; from cli.shell.hero import run; run(['odds', 'Ann', 'Orc']); "
    code += "print({'rich', 'sqlite_utils'} & set(sys.modules))"
    lines = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.splitlines()
    assert (lines[0], lines[-1]) == ("Ann against Orc with club: 1d6 normal.", "set()")
