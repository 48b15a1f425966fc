"""The service behind every face: a command prints nothing, and gives back a result or a question."""

import ast
import re
from contextlib import closing
from pathlib import Path

import pytest

import cli
import ledger
import projections
from cli.context import CommandContext
from cli.results import Question, Result, Wanted
from ledger.errors import Malformed

LOOKING = [
    *("status", "sheet Ann", "healing", "log", "log --record", "explain", "history Ann", "sessions", "fights", "flags"),
    *("replay", "replay --step", "demo duel", "table locations", "stats", "odds Ann Orc", "whatif", "receipt"),
    *("verify", "rebuild", "export", "export -o out.jsonl", "report -o out.html", "backup b.db", "completion bash"),
]


@pytest.fixture
def context(hero):
    hero.prepare_script("add Ann\nadd Orc --side foes\nfight start\nphase 2\n")
    with closing(CommandContext(Path("campaign.db"))) as made:
        yield made


@pytest.mark.parametrize("line", [*LOOKING, "note Rain", "undo", "retract 4 --dry-run", "rules", "note --help"])
def test_a_running_command_prints_nothing(context, capsys, line):
    capsys.readouterr()
    reply = context.start(line.split())
    assert list(reply.lines()) if isinstance(reply, Result) else reply.write_to
    assert capsys.readouterr() == ("", "")


def test_a_missing_roll_comes_back_as_a_question(context):
    before = context.campaign.tip
    asked = context.start(["attack", "Ann", "Orc", "--roll", "12", "--ask"])
    assert (asked.wanted, asked.purpose) == (Wanted.ROLL, "damage")
    again = context.answer("99")
    assert (again.purpose, bool(again.problem)) == ("damage", True)
    assert context.answer("3,4").purpose == "location"
    assert context.campaign.tip == before
    assert context.answer("chest").written.number == context.campaign.tip == before + 1


def test_the_next_command_abandons_an_open_question(context):
    before = context.campaign.tip
    assert isinstance(context.start(["attack", "Ann", "Orc", "--ask"]), Question)
    assert context.start(["note", "Rain"]).written.number == before + 1


def test_a_question_that_nobody_can_answer_is_an_error(context):
    with pytest.raises(Malformed, match="Nobody is there to answer"):
        context.execute(["attack", "Ann", "Orc", "--ask"])


def nodes(*packages):
    paths = (path for package in packages for path in Path(package.__file__).parent.rglob("*.py"))
    return [(path, ast.parse(path.read_text(encoding="utf-8"))) for path in paths]


def test_the_command_line_never_reaches_for_the_journal():
    """import-linter sees imports, and this is an attribute."""
    reaching = [
        path.name
        for path, tree in nodes(cli)
        if any(isinstance(node, ast.Attribute) and node.attr == "journal" for node in ast.walk(tree))
    ]
    assert reaching == []


def test_no_words_to_be_typed_hold_an_entry_number_with_its_sign():
    """A shell would take the `#` for the start of a comment."""
    offending = []
    for path, tree in nodes(cli, projections, ledger):
        parts = list(ast.walk(tree))
        docstrings = {node.value for node in parts if isinstance(node, ast.Expr)}
        texts = [node for node in parts if isinstance(node, ast.Constant) and "`" in str(node.value)]
        texts += [node for node in parts if isinstance(node, ast.JoinedStr)]
        for text in (ast.unparse(node) for node in texts if node not in docstrings):
            quoted = text.split("`")[1:-1:2]
            offending += [(path.name, each) for each in quoted if re.search(r"#[0-9{]", each)]
    assert offending == []


@pytest.mark.parametrize(
    "line",
    [
        "attack Ann Orc --ocv 1 --ocv 2",
        "attack Ann Orc --with fist --with=sword",
        "adjust Ann --stun -1 --stun -2",
        "note Rain --label a --label b",
        "log --last 1 --last 2",
        "amend 3 --side a --side b",
        "amend --reason a 3 --reason b --secret",
        "insert 3 adjust Ann --end 1 --end 2",
        "--seed 1 --seed 2 status",
    ],
)
def test_an_option_given_two_values_is_refused(context, hero, line):
    assert "is given twice" in hero.refused(line, status=2)
    assert hero.json("status")["campaign"]["entries"] == 5


def test_an_option_given_the_same_value_twice_loses_nothing(context, hero):
    hero.ok("adjust Ann --stun -1 --stun -1")
    assert hero.character("Ann")["stun"] == 19


@pytest.mark.parametrize("words", [["note"], ["add"], ["note", "x", "--note"], ["insert", "2", "note"]])
def test_an_argument_that_is_not_text_is_refused(context, hero, words):
    assert "'Zo?' is not valid text" in hero.refused("", *words, "Zo\udceb", status=2)
