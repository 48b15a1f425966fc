"""The worked examples of the rules, a short file for each rule that they leave out, and the samples."""

from pathlib import Path

import pytest

from cli.importers import session

HERE = Path(__file__).parent
FILES = sorted([*HERE.glob("acceptance/*.hero"), *HERE.glob("sessions/*.hero"), *session.samples().values()])


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_runs_verifies_and_survives_export(hero, path):
    assert hero.json("run", path)["checks"] > 0
    assert hero.json("verify")["rules_changed"] == []
    hero.ok("export --format session -o again.hero")
    hero.ok("-f again.db init")
    hero.ok("-f again.db run again.hero")
    assert hero.json("-f again.db status")["characters"] == hero.json("status")["characters"]


@pytest.mark.parametrize(
    "path", [path for path in FILES if path.parent.name != "acceptance"], ids=lambda path: path.stem
)
def test_all_its_dice_are_given(bare, path):
    rolls = [event for entry in bare.json("replay", path) for event in entry["events"] if event["kind"] == "roll"]
    assert [roll for roll in rolls if not roll["typed"]] == []
