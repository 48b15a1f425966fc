import random

import pytest

from benchmarks.campaigns import generate
from ledger import Campaign
from ledger.store.database import Database
from projections import scope
from projections.audience.entry_view import to_the_gm
from projections.audience.knowledge import own_sheets
from projections.audience.players import Players
from projections.live import following
from projections.live.following import LATEST, Follower
from tests.games import Game


@pytest.mark.parametrize(("seed", "reach"), [(0, 150), (1, 150), (2, 5)])
def test_however_the_story_is_corrected_it_has_what_a_replay_from_the_start_has(tmp_path, monkeypatch, seed, reach):
    monkeypatch.setattr(following, "REACH", reach)
    with Campaign.create(tmp_path / "game.db", seed=seed) as campaign:
        game, dice, follower = Game(tmp_path, campaign), random.Random(seed), Follower()
        for _ in range(25):
            with campaign.batch():
                game.play(dice, dice.randint(1, 7), corrections=0.3)
            if news := follower.look(campaign):
                players = Players()
                heard = tuple(players.follow(campaign.story()))
                seen = tuple(map(to_the_gm, scope.select(campaign).frames()))
                assert (news.gm.state, news.players.state) == (campaign.state, players.knowledge.table)
                assert news.players.sheets == own_sheets(players.knowledge)
                for table, whole in ((news.gm, seen), (news.players, heard)):
                    assert table.latest == whole[len(whole) - len(table.latest) :]
                    assert reach < LATEST or table.latest == whole[-LATEST:]
            assert follower.look(campaign) is None


def test_a_new_entry_or_an_undo_costs_a_few_rows_and_no_write(tmp_path, monkeypatch):
    generate(path := tmp_path / "long.db", 400)
    follower, rows, read = Follower(), [], Database.read
    with Campaign.open(path) as campaign:
        follower.look(campaign)
    for write in (lambda campaign: campaign.enter("note", text="Rain."), Campaign.undo):
        with Campaign.open(path) as campaign:
            write(campaign)
        before = path.read_bytes()
        with monkeypatch.context() as patch, Campaign.open(path) as campaign:
            patch.setattr(Database, "read", lambda *asked: rows.extend(found := read(*asked)) or found)
            assert follower.look(campaign).only_added == (write is not Campaign.undo)
        assert path.read_bytes() == before
    assert 0 < len(rows) < 200
