"""The prompt without a terminal: short forms, questions, other writers, completion and history."""

import io
import json
import sys
from contextlib import closing
from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from cli import catalogue
from cli.context import CommandContext
from cli.grammar.lines import as_declared
from cli.prompt import screen
from cli.prompt.completer import LineCompleter
from cli.prompt.table import Table
from cli.shorthand import short

FIGHT = """
add Wren DEX=18 SPD=4
weapon Wren rapier 1d6 --killing
weapon Wren "long bow" 1d6 --killing --ranged
skill Wren acting 13
add "Old Tom" STR=30 DEX=14 SPD=3
add Goblin --side raiders --count 3
fight start
phase 2
"""


class GM:
    """Types lines, and has answers ready. An answer may be a function, to act while the question waits."""

    def __init__(self, table, capture):
        self.table, self._capture, self.asked, self._answers = table, capture, [], []
        table.answer = self._answer

    def _answer(self, question):
        self.asked.append(question.text)
        answer = self._answers.pop(0)
        if isinstance(answer, type):
            raise answer
        return answer() if callable(answer) else answer

    def __call__(self, line, *answers):
        self._capture.readouterr()
        self.asked, self._answers = [], list(answers)
        self.table.handle(line)
        assert not self._answers
        return "".join(self._capture.readouterr())

    @property
    def tip(self):
        return self.table.context.campaign.journal.tip

    @property
    def last(self):
        return as_declared(self.table.context.campaign.find("last"))


@pytest.fixture
def gm(hero, capsys):
    hero.prepare_script(FIGHT)
    with closing(CommandContext(Path("campaign.db"), 1)) as context:
        yield GM(Table(context, asks=True), capsys)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("p3", "phase 3"),
        ("hero P 4", "phase 4"),
        ("a g1 13 5 chest", "attack Wren Goblin1 --roll 13 --damage 5 --location chest"),
        ("a old g2 1,2,2", 'attack "Old Tom" Goblin2 --roll 1,2,2'),
        ("a g1 +long @head -2 --range 3 5", 'attack Wren Goblin1 --with "long bow" --roll 5 --called head'),
        ("r", "recover Wren"),
        ("h g1-2 old", 'hold Goblin1 Goblin2 "Old Tom"'),
        ("m3", "move Wren 3"),
        ("m old 4m", 'move "Old Tom" 4m'),
        ("d g3", "dodge Goblin3"),
        ("b g1 12", "block Wren Goblin1 --roll 12"),
        ("c act 9", "check Wren acting --roll 9"),
        ("feint --roll 9", "feint Wren --roll 9"),
        ("aim g2", "aim Wren Goblin2"),
        ("attack g1 --roll 5", "attack Wren Goblin1 --roll 5"),
        ("attack g2 w --roll 5", "attack Goblin2 Wren --roll 5"),
        ("sustain ward --end 1", "sustain Wren ward --end 1"),
        ("recover", "recover Wren"),
    ],
)
def test_short_forms_enter_ordinary_commands(gm, line, meant):
    gm(line)
    assert gm.last.lower().startswith(meant.lower())


def test_short_forms_hide_no_command_and_stay_out_of_session_files(hero):
    assert not any(map(catalogue.known, short.FORMS))
    Path("short.hero").write_text("p3\n")
    assert "no command called 'p3'" in hero.refused("run short.hero")


def test_the_actor_is_shown_before_any_question(gm):
    assert gm.table.cue() == "Wren>"
    assert gm("a g1", "13", "4", "").startswith("= attack Wren Goblin1\n#")
    assert gm.asked == ["To hit, 3d6?", "Hit. Damage, 1½d6?", "Location, 3d6?"]
    assert gm.table.cue() == "Old Tom>"


def test_the_fallen_and_the_holding_are_not_up(gm):
    gm("h")
    gm("adjust old --stun -50")
    assert gm.table.cue() == "Goblin1>"


def test_passing_over_someone_lasts_for_the_segment_and_writes_nothing(gm):
    before = gm.tip
    gm("n")
    assert (gm.table.cue(), gm.tip) == ("Old Tom>", before)
    gm("p2")
    assert gm.table.cue() == "Wren>"


def up_in_status(gm):
    return [line.split("  ")[0][2:] + ">" for line in gm("status").splitlines() if line.startswith(">")]


def test_status_agrees_on_who_is_up_after_passing_and_undoing(gm):
    steps = [("m 1", "Wren"), ("n", "Old Tom"), ("r", "Goblin1"), ("u", "Old Tom"), ("p2", "Wren"), ("u", "Old Tom")]
    for line, up in [*steps, ("u", "Wren")]:
        gm(line)
        assert up_in_status(gm) == [gm.table.cue().replace(" (half)", "")] == [f"{up}>"]
    gm("n")
    assert "To act: Old Tom, Goblin1-3. Passed over: Wren." in gm("status")


def test_like_mooks_who_are_up_act_together(gm):
    gm("h *")
    assert gm.last == "hold Wren"
    gm("n")
    assert gm("r *").startswith("= recover Goblin1-3\n")
    gm("u")
    assert "Passed over Goblin1-3" in gm("n *")
    assert gm.table.cue() == "hero>"


def test_a_slip_in_a_name_is_not_taken_for_something_else(gm):
    for line in ("feint Wrne", "attack Wrne g1", "recover Wrne", "move Wrne 3"):
        assert "no character called 'Wrne'" in gm(line)


@pytest.mark.parametrize(("typed", "last"), [("p4", "phase 4"), ("r", "recover Wren"), ("note Rain", "note Rain")])
def test_a_command_at_a_question_abandons_it_and_says_so(gm, typed, last):
    before = gm.tip
    assert "The one that asked is abandoned" in gm("a g1 13", typed)
    assert (gm.tip, gm.last) == (before + 1, last)


def test_a_word_that_could_be_an_answer_is_one(gm):
    assert "chest" in gm("a g1 13", "?", "c")
    assert "abandoned" not in gm("a g2 13", '"4', "21/6", "h", "head")


def test_with_nobody_up_a_name_is_needed(gm):
    gm("h")
    gm("p6")
    assert "Nobody is up" in gm("a g1 5")
    assert "Wren attacks Goblin1" in gm("a wren g1 5")


def test_a_short_form_is_refused_if_who_is_up_changed_as_it_was_typed(gm, hero):
    gm.table.cue()
    hero.ok("hold Wren")
    said = gm("a g1 5")
    assert "Wren holds" in said
    assert "it is now Old Tom" in said
    assert gm.last == "hold Wren"


def test_undo_does_not_take_an_entry_that_has_not_been_seen(gm, hero):
    hero.ok("note From the next room")
    assert "arrived as you typed" in gm("u")
    assert "Undid" in gm("u")


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("5", "No roll was asked for"),
        ("a", "goes like"),
        ("a g1 g2 g3", "commas"),
        ("a wren", "cannot attack themselves"),
        ("atack", "Did you mean attack"),
        ('note "open', "never closed"),
        ("play", "prompt already"),
        ("init", "already started"),
        ("import x.jsonl", "new campaign"),
        ("run -", "standard input"),
        ("hero -f other.db status", "another campaign"),
        ("help nothing", "no command"),
    ],
)
def test_a_bad_line_says_why_and_writes_nothing(gm, line, word):
    before = gm.tip
    assert word in gm(line)
    assert (gm.tip, gm.table.finished) == (before, False)


def test_even_a_fault_does_not_end_the_prompt(gm, monkeypatch):
    monkeypatch.setattr(gm.table.context, "execute", lambda _, ask: 1 / 0)
    assert gm("status").startswith("Error: That went wrong (ZeroDivisionError")


def test_an_entry_number_is_no_comment(gm):
    assert "takes no entry" in gm("undo #3")
    gm('note see #3, "and #4 too" # but not this')
    assert gm.last == 'note "see #3, and #4 too"'


def test_help(gm):
    assert "Playing: session fight" in gm("help")
    assert "a [NAME] TARGET" in gm("help short")
    assert "--damage" in gm("help attack") == gm("attack --help")


@pytest.mark.parametrize(
    ("answer", "leaves"), [(KeyboardInterrupt, False), ("u", False), (EOFError, True), ("q", True)]
)
def test_abandoning_a_question_writes_nothing(gm, answer, leaves):
    before = gm.tip
    assert "Abandoned" in gm("a g1 13", "4", answer)
    assert (gm.tip, gm.table.finished) == (before, leaves)


def test_a_critical_asks_for_its_choice(gm):
    assert "vitals" in gm("a g1 18", "vitals", "3")
    assert gm.asked[0].startswith("Critical.")


def test_auto_asks_nothing(gm):
    assert "The program rolled" in gm("a g1 13 --auto")
    gm.table.auto = True
    assert "The program rolled" in gm("a g2 13")


@pytest.mark.parametrize(
    ("answers", "last", "still_open"),
    [
        (["a loose stone --prone"], 'fumble Wren "a loose stone" --prone', 0),
        (["oops --drop hat", "oops --drop rap"], "fumble Wren oops --drop rapier", 0),
        ([""], "fumble Wren", 0),
        (["7"], "fumble Wren --roll 7", 0),
        (["later"], "attack Wren Goblin1 --roll 3", 1),
        ([KeyboardInterrupt], "attack Wren Goblin1 --roll 3", 1),
        (["p4"], "phase 4", 1),
        (["a g2 5"], 'attack "Old Tom" Goblin2 --roll 5', 1),
    ],
)
def test_a_fumble_asks_for_its_outcome(gm, answers, last, still_open):
    gm("a g1 3", *answers)
    assert gm.asked[0] == "Wren's fumble (rapier). What happens?"
    assert (gm.last, len(gm.table.context.campaign.character("Wren").fumbles)) == (last, still_open)


def test_a_dry_run_opens_no_fumble(gm):
    assert "Dry run" in gm("a g1 3 --dry-run")
    assert gm.asked == []


def test_an_entry_that_arrives_during_a_question_is_told_once_and_both_are_kept(gm, hero):
    told = []

    def meanwhile():
        hero.ok("mark Goblin3 asleep")
        told.extend([*gm.table.watch.news(), *gm.table.board(80, 24)])
        return "4"

    assert "another terminal" not in gm("a g1 13", meanwhile, "11")
    assert told[0] == "From another terminal (gm):"
    assert any(line.startswith("  Goblin3") and "ASLEEP" in line for line in told)
    assert [entry["command"].split()[0] for entry in hero.json("log --last 2")] == ["mark", "attack"]


def test_our_own_session_file_is_not_news(gm):
    Path("more.hero").write_text("note one\nnote two\n")
    assert "another terminal" not in gm("run more.hero")


def test_play_goes_on_in_a_restored_campaign(gm, hero):
    gm("backup early.db")
    gm("h")
    assert "Play goes on" in gm("restore early.db")
    assert gm.table.cue() == "Wren>"
    assert "Wren" in gm("r")
    assert [entry["command"] for entry in hero.json("log --last 2")] == ["phase 2", "recover Wren"]


def test_from_a_pipe_it_goes_line_by_line(hero, monkeypatch):
    hero.script(FIGHT)
    monkeypatch.setattr(sys, "stdin", io.StringIO("a g1 13\nnonsense\n\nh\nquit\nh\n"))
    outcome = hero("play")
    assert (outcome.status, "1 of the lines failed" in outcome.err) == (1, True)
    assert "was stored" not in outcome.err
    assert [entry["command"].split()[0] for entry in hero.json("log --last 2")] == ["attack", "hold"]


def test_with_json_the_talk_goes_to_stderr(hero, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("note hello\n"))
    status, out, err = hero("play --json")
    assert (status, json.loads(out)["entries"], err) == (0, 2, "#2  hello\n")


def test_it_needs_a_campaign(bare):
    assert "hero init" in bare.refused("play")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("qu", ["quit "]),
        ("help atta", ["help attack "]),
        ("hero sheet ol", ['hero sheet "Old Tom" ']),
        ('sheet "old t', ['sheet "Old Tom" ']),
        ('check "Old Tom" de', ['check "Old Tom" DEX ']),
        ("a ol", ['a "Old Tom" ']),
        ("a g1 +l", ['a g1 "+long bow" ']),
        ("a g1 --with r", ["a g1 --with rapier "]),
        ("a old g1 --with ", ["a old g1 --with fist "]),
        ("a g1 @vi", ["a g1 @vitals "]),
        ("a g1 13 5 ch", ["a g1 13 5 chest "]),
        ("c ac", ["c acting "]),
        ("check ac", ["check acting "]),
        ("attack g1 --with r", ["attack g1 --with rapier "]),
        ("a * g1 +r", ["a * g1 +rapier "]),
        ("c old de", ["c old DEX "]),
        ("set wren loa", ["set wren load="]),
        ("run scr", ["run script.hero "]),
    ],
)
def test_completion(gm, line, expected):
    found = LineCompleter(gm.table).get_completions(Document(line), CompleteEvent())
    assert [(line[: len(line) + each.start_position] + each.text).lower() for each in found] == [
        each.lower() for each in expected
    ]


def test_history_is_kept_short_and_need_not_be_writable(tmp_path, monkeypatch):
    monkeypatch.setenv("HERO_HISTORY", str(tmp_path / "new" / "history"))
    for number in range(2 * screen.HISTORY_LINES + 1):
        screen.LineHistory().store_string(f"note {number}")
    assert next(iter(screen.LineHistory().load_history_strings())) == f"note {2 * screen.HISTORY_LINES}"
    assert len(screen.LineHistory().path.read_text().splitlines()) == screen.HISTORY_LINES

    monkeypatch.setenv("HERO_HISTORY", str(tmp_path / "new" / "history" / "under a file"))
    screen.LineHistory().store_string("p3")
    assert list(screen.LineHistory().load_history_strings()) == []
