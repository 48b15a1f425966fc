"""The manual's examples run, and say what the program says."""

import re
from pathlib import Path

import pytest

from cli.reference import reference
from ledger.rules import switches

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/tutorial.md",
        "docs/mistakes.md",
        "docs/simulation.md",
        "docs/table.md",
        "docs/magic.md",
        "docs/combat.md",
        "docs/champions.md",
    ],
)
def test_the_walks(bare, page):
    """Where a command's output is shown, it is the whole of it."""
    steps = re.findall(r"^\$ hero (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert len(steps) >= 5
    for line, shown in steps:
        status, out, err = bare(line)
        assert status == shown.startswith("Error:"), err
        assert TIME.sub("", shown) in ("", TIME.sub("", out + err))


def test_the_python_example(bare):
    (example,) = blocks("docs/python.md", "python")
    exec(example, {})
    assert bare.character("Gobbo")["body"] == 3


def test_the_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == reference(), "run `make reference`"


def test_the_rules_page_has_the_presets_right():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    for switch in switches.SWITCHES:
        values = " | ".join(switches.settings(rules)[switch] for rules in switches.PRESETS.values())
        assert re.search(rf"^\| `{switch}` \|[^|]*\| {values} \|$", page, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    assert page.name == "README.md" or f"{page.name})" in PAGES[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "until"), [("magic", "## Effects"), ("champions", "### What is not played")])
def test_the_recipes_can_be_typed(hero, name, until):
    page = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    recipes = re.findall(
        r"`((?:weapon|power|armour|reserve|trait|sustain|effect) (?:NAME|Ann|party) [^`]+)`",
        page.split(until)[0],
    )
    assert len(recipes) > 20
    hero.script("\n".join(["add NAME END=90", "add Ann", *recipes]))


def test_every_line_of_the_page_to_print_is_understood(hero):
    page = (ROOT / "docs/what-to-type.md").read_text(encoding="utf-8")
    hero.script("""
        add Ann SPD=3
        add Bo
        add Goblin --side foes --shelve
        add Ogre --side foes --shelve
        spawn Goblin:6 Ogre
    """)
    lines = re.findall(r"`([^`]+)`", page.split("|---|---|")[1])
    assert len(lines) > 30
    for line in lines:
        outcome = hero(f"attack Ann Ogre1 {line}" if line.startswith("--") else line)
        assert outcome.status != 2, outcome.err
