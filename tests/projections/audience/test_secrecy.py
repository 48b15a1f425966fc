"""The filter's promises, over random games."""

import random
import re
from pathlib import Path

import attrs
import pytest

from ledger import Campaign, codec
from ledger.engine import to_act
from projections import scope
from projections.audience import checkpoints
from projections.audience.knowledge import Knowledge, as_shown, band, own_sheets
from projections.audience.players import Players, tell
from projections.audience.views import view
from tests.games import Dealer, Game
from tests.secret_games import PLANTED, Planter, markers
from tests.serving import served

GAMES = 3


def scopes(campaign):
    state = campaign.state
    return [{}, *({"fight": n + 1} for n in range(state.fights)), *({"session": n + 1} for n in range(state.sessions))]


def views(hero, options):
    """All that each command gives the players. A new view of theirs joins this."""
    hero.ok(f"report -o report.html {options}")
    yield re.sub(
        r"<style>.*?</style>|<script>.*?</script>", "", Path("report.html").read_text("utf-8"), flags=re.DOTALL
    )
    for command in ("export", "export --format csv", "export --format markdown", "replay", "replay --json"):
        yield hero.ok(f"{command} {options}")
    if "--fight" not in options:
        yield hero.ok(f"recap --json {options}")


@pytest.mark.parametrize("seed", range(2))  # each plants half of the kinds
def test_no_secret_and_no_hidden_sheet_is_in_any_view_at_any_scope(bare, seed):
    with Campaign.create("campaign.db", seed=seed) as campaign, campaign.batch():
        planter, rows = Planter(Game(Path(), campaign), random.Random(seed)), PLANTED[seed % 2 :: 2]
        planter.play(planter.random.sample(rows, len(rows)), lines_between=5)
        secrets, bounds = planter.secrets(), scopes(campaign)
    assert len(planter.rows_played) > 0.8 * len(rows)
    assert markers(bare.ok("log --record --json") + bare.ok("export")) >= secrets
    for each in bounds:
        options = " ".join(f"--{part} {number}" for part, number in each.items())
        for text in views(bare, f"--players {options}"):
            assert markers(text) & secrets == set()


@pytest.mark.parametrize("seed", range(2))
def test_no_secret_is_in_any_byte_that_the_players_page_is_sent(bare, seed):
    """A stream stays open as the game is played, and then every link is followed, and every address tried."""
    with Campaign.create("campaign.db", seed=seed) as campaign, served() as site:
        planter, rows = Planter(Game(Path(), campaign), random.Random(seed)), PLANTED[seed % 2 :: 2]
        stream, sent = site.stream(site.players), []
        for row in planter.random.sample(rows, len(rows)):
            with campaign.batch():
                planter.play([row], lines_between=2)
            site.look()
            sent += [site.get(f"{site.players}character/{who[1:]}").raw for who in site.watch.scene.players.sheets][-2:]
            sent += stream.until_it_has(site.get(site.players))
        state, secrets = campaign.state, planter.secrets()
        places = ["log", "log?search=zq", "sessions", "session/1", "characters"]
        places += [f"fight/{n + 1}" for n in range(state.fights)] + [f"character/{who[1:]}" for who in state.characters]
        sent += [answer.raw for answer in site.crawl(site.players, places).values()]
        assert len(markers(site.get(f"{site.gm}log").raw + site.get(site.gm).raw) & secrets) > 3
    assert len(secrets) > 15
    assert markers("".join(sent)) & secrets == set()


@pytest.mark.parametrize(
    "row", PLANTED, ids=lambda row: row[0].format(word="W", number="N", n="", me="Ann", other="Bo")
)
def test_each_kind_of_secret_is_planted_and_kept(tmp_path, row):
    planter = Planter(Game(tmp_path), random.Random(0))
    planter.play([row], lines_between=0)
    assert (planter.refused, bool(planter.secrets())) == ([], True)
    players = Players()
    shown = list(players.follow(planter.game.campaign.story()))
    sheets = own_sheets(players.knowledge)
    assert (
        markers(repr([sheets, *((each, bytes(each.frame.entry.outcome)) for each in shown)])) & planter.secrets()
        == set()
    )


@pytest.mark.parametrize("seed", range(GAMES))
def test_a_part_agrees_with_the_whole_however_the_story_is_corrected(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(checkpoints, "EVERY", 7)
    with Campaign.create(tmp_path / "game.db", seed=seed) as campaign:
        game, dice = Game(tmp_path, campaign), random.Random(seed)
        for _ in range(5):
            with campaign.batch():
                game.play(dice, 35, corrections=0.15)
            players = Players(checkpoints.at_the_start(campaign))
            whole = {each.frame.entry.number: each for each in players.follow(campaign.story())}
            assert checkpoints.knowledge_before(campaign, None) == players.knowledge
            for bounds in scopes(campaign)[1:]:
                stretch = scope.select(campaign, **bounds)
                expected = [whole[place.number] for place in stretch.places if place.number in whole]
                assert list(view(campaign, stretch, players=True)) == expected


@pytest.mark.parametrize("seed", range(GAMES))
def test_with_no_secrets_the_players_board_is_true_and_can_be_stored_at_every_entry(tmp_path, seed):
    game, dice = Game(tmp_path), random.Random(seed)
    for _ in range(200):
        game.attempt(Dealer(dice, game.campaign.state).any_line().replace("--secret", ""))
    known = Knowledge()
    for entry, _, _, state in scope.select(game.campaign).frames():
        known, _ = tell(known, entry)
        assert codec.decode(codec.encode(known), Knowledge) == known
        assert (known.table.hours, known.table.turn, known.table.rules) == (state.hours, state.turn, state.rules)
        assert list(known.to_act) == [each.id for each in to_act(state)]
        assert known.table.characters.keys() <= state.characters.keys()
        for who, true in state.characters.items():
            shown = known.table.characters.get(who)
            if true.sheet.side == "party" and not known.people[who].side_assumed:
                assert shown.sheet == true.sheet
                assert not true.alive or (shown.stun, shown.end, shown.body) == (true.stun, true.end, true.body)
                own = own_sheets(known)[who]
                assert (own.traits, own.reserves, set(own.drawn)) == (true.traits, true.reserves, set(true.drawn))
                assert [attrs.evolve(each, sustained_by=None, power="") for each in own.effects] == [
                    attrs.evolve(each, sustained_by=None, power="") for each in true.effects
                ]
                assert own.weapons == tuple(as_shown(each, true) for each in true.weapons)
                assert (own.fired, own.body_progress) == (true.fired, true.body_progress)
            elif known.has_lost_sight_of(who):
                assert band(shown)
                assert not true.fighting
                continue
            elif shown:
                assert band(shown)
                assert [each.label for each in shown.effects] == [each.label for each in true.effects]
            assert shown.conditions == true.conditions if shown else not true.fighting


@pytest.mark.parametrize("seed", range(12))
def test_with_no_secrets_the_players_are_told_rightly_who_is_up(tmp_path, seed):
    """These games are rich in what moves someone in the order, or takes them out of it."""
    game, dice = Game(tmp_path), random.Random(seed)
    moving = ("effect {other} e{n} DEX{signed:+}", "effect {other} s SPD+{n}", "presence {me} {other} --dice 9")
    for _ in range(120):
        dealer = Dealer(dice, game.campaign.state)
        line = dealer.pick(*moving).format_map(dealer) if dice.random() < 0.2 else dealer.any_line()
        game.attempt(line.replace("--secret", ""))
    frames = list(scope.select(game.campaign).frames())
    assert sum(bool(to_act(frame.after)) for frame in frames) > 10
    known = Knowledge()
    for entry, _, _, state in frames:
        known, _ = tell(known, entry)
        assert list(known.to_act) == [each.id for each in to_act(state)], entry.number
