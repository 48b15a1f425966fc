import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli.grammar import words
from cli.shell.hero import run

CLEAN = """# A comment
add "Zoë d'Arc" STR=15   # and another
note Room #2 is 6" wide
weapon Zoë axe "1 1/2d6" --killing --ocv -1
adjust Zoë --stun -3
expect Zoë stun=20
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" ", " \t\xa0").replace("\n", "  \n\n ").encode(),
        CLEAN.replace('"Z', "“Z").replace('c"', "c”").replace(" -3", " –3").replace("--k", "—k").encode("cp1252"),
        CLEAN.replace("adjust Zoë --stun", "hero ADJUST ZOË --STUN").replace("expect", "Expect").encode(),
        CLEAN.replace("ë", "e\u0308").encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_story(bare, saved):
    Path("saved.hero").write_bytes(saved)
    assert [entry["command"] for entry in bare.json("replay saved.hero")] == [
        "init",
        'add "Zoë d\'Arc" STR=15',
        "note Room",
        'weapon "Zoë d\'Arc" axe 1½d6 --killing --ocv -1',
        'adjust "Zoë d\'Arc" --stun -3',
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hurt Bob 1d6", "no character called 'Bob'"),
        ("expect Ann stun=19", "Expected Ann stun=19, but it is 20."),
        ("expect Ann conditions=ko", "but it is none."),
        ("expect Ann stunn=1", "no field 'stunn'"),
        ("expect Ann", "FIELD=VALUE"),
        ("! note Fine", "should have been refused"),
        ("! hurt Ann 3x6", "not a number of dice"),
        ('note "never closed', "never closed"),
        ("status", "cannot stand in a session file"),
        ("export -o stolen.txt", "cannot stand in a session file"),
        ("init", "cannot stand in a session file"),
        ("run bad.hero", "cannot stand in a session file"),
        ("rules", "only shows them"),
        ("note Hello --help", "No such option"),
        ("note " + "x" * 500_000, "500,005 characters"),
        ("note The traitor is guard #3 --secret", "'#3' begins a comment, so --secret would be lost"),
        ("hero NOTE Guard #3, again —secret", "—secret would be lost"),
        ("hurt Ann 1d6 #2 of them --damage=4", "--damage would be lost"),
        ("#3 --secret", "--secret would be lost"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_nothing_is_written(hero, line, cause):
    Path("bad.hero").write_text(f"add Ann\n\n{line}\nnote Never reached\n")
    error = hero.refused("run bad.hero")
    assert error.startswith(f"Error: bad.hero, line 3:\n  {line[:200]}")
    assert cause in error
    assert hero.json("status")["campaign"]["entries"] == 1
    assert {path.name for path in Path().iterdir()} == {"bad.hero", "campaign.db"}


def test_standard_input_a_dry_run_and_a_line_for_each_undo(hero, monkeypatch):
    for options, entries in (("--dry-run", 1), ("", 3)):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"add Ann\nadd Bob\n")))
        assert hero.json(f"run - {options}")["entries"] == 2
        assert hero.json("status")["campaign"]["entries"] == entries
    hero.ok("undo")
    assert [each["name"] for each in hero.json("status")["characters"]] == ["Ann"]


def test_a_character_file_is_found_beside_the_session_file(hero):
    Path("prep").mkdir()
    Path("prep/band.csv").write_text("name,STR\nWolf,12\n")
    Path("prep/night.hero").write_text("add --file band.csv")
    hero.ok("run prep/night.hero")
    assert hero.json("sheet Wolf")["str"] == 12


@given(st.lists(st.text(st.sampled_from("ab #=\"“”'\\-"), max_size=6), max_size=4))
def test_any_words_can_be_written_and_read_back(some):
    assert words.split(words.join(some)) == some


PIECES = [
    "add A",
    "expect",
    "last",
    "campaign",
    "A",
    "stun=",
    "!",
    "\n",
    " ",
    '"',
    "#",
    "hurt A 1d6",
    "undo",
    "=",
    "1e999",
]


@settings(max_examples=150)
@given(
    st.one_of(
        st.binary(max_size=40), st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map(" ".join).map(str.encode)
    )
)
def test_any_bytes_give_a_result_or_a_clear_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "fuzz.hero"
    path.write_bytes(data)
    assert run(["replay", str(path)]) in (0, 1)


def test_an_entry_number_after_undo_is_not_taken_for_a_comment(hero):
    Path("slip.hero").write_text("add Ann\nadd Bob\nundo #2\n")
    assert "`retract 2`" in hero.refused("run slip.hero")


def test_a_number_read_as_a_comment_is_warned_of(hero):
    Path("rooms.hero").write_text(
        '#1 The gate\nnote Room #2 is ill-lit —very\nnote "Room #3" --secret # 4 --force\nnote Hall #x\n',
        encoding="utf-8",
    )
    status, out, err = hero("run rooms.hero --json")
    (warning,) = json.loads(out)["warnings"]
    assert warning.startswith("rooms.hero, line 2: '#2 is ill-lit —very' was read as a comment.")
    assert (status, err) == (0, f"Warning: {warning}\n")
    assert hero("run rooms.hero").err == err
