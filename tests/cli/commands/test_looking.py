"""The commands that look and analyse, over random games and where magic changes their answer."""

import json
import random
from pathlib import Path

import pytest

from cli import catalogue
from cli.grammar.words import quote
from ledger import Campaign
from ledger.rules import gear
from projections import log, readmodels
from tests.games import Game

SEEDS = range(2)
NEED_MORE_THAN_A_CAMPAIGN = {"serve", "demo", "simulate"}


def questions(campaign, dice):
    state, ref = campaign.state, dice.choice([entry.number for entry in campaign.story()][1:])
    everyone = [each for each in (state.characters | state.bestiary).values() if each.alive]
    someone, other = (dice.choice(everyone) for _ in range(2))
    who = quote(someone.name)
    yield from ("status", "bestiary", "healing", "log", "sessions", "fights", "replay", "recap", "stats", "table sweep")
    yield from (f"sheet {who}", f"history {who}", f"stats --all --who {who}", f"log --who {who}", f"explain {ref}")
    yield from ("report -o page.html", "export --format csv", "export --format markdown", "sql select 1")
    yield from (f"whatif --without {ref}", "whatif --fight 1 --rule knockback=on --rule aim-called=off")
    yield from (f"odds {who} {quote(other.name)} --with {quote(weapon)}" for weapon in gear.weapons(someone))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_one_answers_or_refuses_cleanly(bare, seed):
    dice, answered = random.Random(seed), set()
    with Campaign.create(Path("campaign.db"), seed=seed) as campaign:
        game = Game(Path(), campaign)
        for _ in range(4):
            game.play(dice, 25, corrections=0.1)
            readmodels.read(campaign, lambda models: models.length)
        assert readmodels.verify(campaign)
        asked = list(questions(campaign, dice))
    for line in asked:
        status, _, said = bare(line)
        assert status == 0 or said.startswith("Error: "), line
        if status == 0:
            assert json.loads(bare(f"{line} --json").out) is not None
            answered.add(line.split()[0])
    assert answered >= {*catalogue.TASKS["Looking"], *catalogue.TASKS["Analysing"]} - NEED_MORE_THAN_A_CAMPAIGN


@pytest.mark.parametrize("seed", range(4))
def test_history_accounts_for_every_point(tmp_path, seed):
    campaign = Game(tmp_path).play(random.Random(seed), 150, corrections=0.05).campaign
    story, state = list(campaign.story()), campaign.state
    for who, character in (state.characters | state.bestiary).items():
        now = dict.fromkeys(log.FIELDS, 0)
        for step in log.history(story, who, list(log.FIELDS)):
            assert step.old == now[step.stat]
            now[step.stat] = step.new
        assert now == {stat: getattr(character, field) for stat, field in log.FIELDS.items()}


def test_history_names_the_aid_the_drain_the_poison_and_regeneration(hero):
    hero.script("""
        add Troll
        trait Troll regeneration 1
        power Troll swell 6 --aid BODY
        power Troll shrivel 8 --drain BODY
        use Troll swell Troll
        attack Troll Troll --with shrivel --hit --force
        effect Troll venom --hurts 2 --killing --for 1turn
        hurt Troll 1 --killing --location 10
        fight start
        phase 1
        fight end --multiplier 1
    """)
    assert [(step["change"], step["cause"]) for step in hero.json("history Troll body")] == [
        (10, "added to the roster"),
        (3, "Troll: effect swell (BODY+3; 6 points, fading in 1 Turn)."),
        (-4, "Troll: effect shrivel (BODY-4; 8 points, fading in 1 Turn)."),
        (-1, "hurt, 1 killing, chest"),
        (1, "Troll: regenerates."),
        (-2, "venom, 2 killing"),
        (-1, "Troll: fading, swell (BODY+0; 1 point, fading in 1 Turn)."),
        (3, "Troll: fading, shrivel (BODY-1; 3 points, fading in 1 Turn)."),
    ]


def test_healing_allows_for_regeneration(hero):
    hero.script("""
        add Troll
        add Newt REC=7
        trait Troll regeneration 2
        trait Newt regeneration 1 --per d
        adjust Troll,Newt --body -5
    """)
    troll, newt = hero.json("healing")["characters"]
    assert (troll["regenerates_each_turn"], troll["hours_to_heal"]) == (2, 3 * 12 / 3600)
    assert (newt["regenerates_each_hour"], newt["hours_to_heal"]) == (1 / 24, 5 * 12)
    told = hero.ok("healing")
    assert "Whole after 3 Turns." in told
    assert "Also regenerates 1 BODY a day, which is counted." in told
