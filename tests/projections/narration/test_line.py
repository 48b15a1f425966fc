import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.render import board
from ledger import Campaign
from projections.narration import entries, layout
from projections.narration.line import Line, Tone, joined, label, pieces, stressed


def standing_out(lines):
    return [(text, tone) for line in lines for text, tone in pieces(line) if tone]


def told(written):
    return entries.told(written.row.entries[0], str)


def test_adding_and_joining_keep_the_kind_and_what_stands_out():
    line = "a " + stressed("b", Tone.BAD, "attack") + " " + joined(", ", ["c", stressed("d", Tone.GOOD)])
    assert (line, line.kind) == ("a b c, d", "attack")
    assert list(pieces(line)) == [("a ", None), ("b", Tone.BAD), (" c, ", None), ("d", Tone.GOOD)]


@pytest.mark.parametrize("text", ["DEAD", "Hit.", "Warning: KO", "Fumble!", "████░░", "#3 was STUNNED"])
def test_the_words_of_a_note_never_stand_out(text):
    assert standing_out(told(Campaign.in_memory().enter("note", text=text))) == [("#2", Tone.NUMBER)]


def test_a_verdict_and_a_condition_stand_out_but_not_a_name_that_looks_like_one():
    campaign = Campaign.in_memory()
    campaign.enter("add", name="DEAD", values={"STR": 30})
    campaign.enter("add", name="KO")
    rolls = {"attack": 13, "damage": "24/6", "location": "chest"}
    lines = told(campaign.enter("attack", actor="DEAD", targets=["KO"], rolls=rolls))
    assert [line.kind for line in lines] == ["attack", "damage", "change", "change"]
    assert standing_out(lines) == [("#4", Tone.NUMBER), ("Hit", Tone.GOOD), ("KO", Tone.BAD)]
    words = [text for text, _ in standing_out(board.board(campaign.state)) if text.isalpha()]
    assert words == ["KO"]


def test_a_line_folds_past_its_label_and_not_past_words_that_look_like_one():
    assert layout.wrap(label("Hint: ") + "one two three", 14) == ["Hint: one two", "      three"]
    assert layout.wrap("  " + label("was  ") + "one two three", 14) == ["  was  one two", "       three"]
    assert layout.wrap(Line("Hint: one two three"), 14) == ["Hint: one two", "three"]


@given(
    st.lists(st.tuples(st.text("ab 界\t\xa0\u3000é", max_size=25), st.none() | st.sampled_from(Tone))),
    st.integers(8, 30),
)
def test_folding_leaves_every_letter_its_tone(parts, columns):
    def letters(lines):
        return [(letter, tone) for line in lines for text, tone in pieces(line) for letter in text if letter.strip()]

    line = joined("", (stressed(*part) for part in parts))
    assert letters(layout.wrap(line, columns)) == letters([line])
