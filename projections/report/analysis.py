"""The figures of the page's tables and charts. The players get only what they could count for themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ledger.model.state import Id
from ledger.model.vocabulary import KO, Verdict
from ledger.names import gathered
from projections.audience.entry_view import HitTaken
from projections.narration import phrases
from projections.report.cards import Card
from projections.report.chronicle import Chronicle, Scores
from projections.scope import Frame
from projections.stats import DiceCheck, Figures, Shift, special_counts, statistics
from projections.stats.figures import left_out_of_luck

_FAIR_ROLL = 10.5
_MOST_MOMENTS = 6
_WEIGHTS = {"dead": 4, "critical": 3, "fumble": 2, "ko": 2}


class Scoreline(NamedTuple):
    """None is a figure that is withheld. Criticals and fumbles are those of attacks and of checks."""

    name: str
    side: str
    attacks: int
    hits: int
    criticals: int
    fumbles: int
    dealt: tuple[int, int] | None  # STUN and BODY
    taken: tuple[int, int] | None
    knocked_out: int


class Pairing(NamedTuple):
    """All that one character did to another."""

    by: str | None
    to: str
    hits: int
    harm: tuple[int, int] | None


class LuckLine(NamedTuple):
    name: str
    gain: float  # above or below what was to be expected
    detail: str


class Moment(NamedTuple):
    card: Card
    shifts: tuple[Shift, ...]


class Analysis(NamedTuple):
    scorelines: list[Scoreline]
    pairings: list[Pairing]
    luck: list[LuckLine]
    luck_leaves_out: list[str]
    dice: list[DiceCheck]
    moments: list[Moment]
    magic: list[list[list[str]]]  # tables, each with its headings first


def for_the_gm(frames: Iterable[Frame], chronicle: Chronicle) -> Analysis:
    found, scores = statistics(frames), chronicle.scores
    active = (each for each in found.characters if each.phases_dealt or each.ids[0] in scores.took_part)
    everyone = [each for side in gathered(active, lambda each: each.side) for each in side]
    names = found.names
    return Analysis(
        [_in_full(each, scores) for each in everyone],
        [Pairing(by and names[by], names[to], hits, (stun, body)) for by, to, hits, stun, body in found.hurts],
        [_against_the_odds(each) for each in everyone if each.rolled_attacks],
        left_out_of_luck(
            sum(each.declared_attacks for each in everyone), sum(each.unrated_attacks for each in everyone)
        ),
        [check for check in found.dice if check.rolls],
        [Moment(chronicle.cards[point.entry.number], point.shifts) for point in found.turning_points],
        special_counts.tables([(each.name, each) for each in found.characters]),
    )


def for_the_players(chronicle: Chronicle) -> Analysis:
    """It leaves out damage dealt, expected hits, turning points and magic, which would reveal the enemy's sheets."""
    scores = chronicle.scores
    active = (each for who, each in scores.cast.items() if who in scores.took_part)
    everyone = [each.id for side in gathered(active, lambda each: each.sheet.side) for each in side]
    taken, between = defaultdict(list), defaultdict(list)
    for hit in scores.hits:
        taken[hit.to].append(hit)
        between[hit.by, hit.to].append(hit)
    pairings = (
        Pairing(by and scores.cast[by].name, scores.cast[to].name, len(hits), _harm(to, hits, scores))
        for (by, to), hits in between.items()
    )
    notable = sorted((card for card in chronicle.cards.values() if card.highlights), key=_weight)[:_MOST_MOMENTS]
    chosen = {card.number for card in notable}
    return Analysis(
        [_as_counted(who, _harm(who, taken[who], scores), scores) for who in everyone],
        sorted(pairings, key=lambda pairing: (-pairing.hits, pairing.by or "", pairing.to)),
        [_by_the_dice(who, scores) for who in everyone if any(each.roll for each in scores.attacks[who])],
        left_out_of_luck(sum(each.roll is None for who in everyone for each in scores.attacks[who])),
        [check for check in scores.open_dice.checks() if check.rolls],
        [Moment(card, ()) for number, card in chronicle.cards.items() if number in chosen],
        [],
    )


def _weight(card: Card) -> int:
    return -sum(_WEIGHTS[what] for what in card.highlights)


def _harm(to: Id, hits: Sequence[HitTaken], scores: Scores) -> tuple[int, int] | None:
    if to in scores.withheld:
        return None
    told = [hit.harm for hit in hits if hit.harm]
    return sum(stun for stun, _ in told), sum(body for _, body in told)


def _as_counted(who: Id, taken: tuple[int, int] | None, scores: Scores) -> Scoreline:
    sheet, attacks = scores.cast[who].sheet, scores.attacks[who]
    verdicts, knocked_out = Counter(attack.verdict for attack in attacks), scores.highlights[who, KO]
    criticals, fumbles = verdicts[Verdict.CRITICAL], verdicts[Verdict.FUMBLE]
    hits = sum(attack.landed for attack in attacks)
    return Scoreline(sheet.name, sheet.side, len(attacks), hits, criticals, fumbles, None, taken, knocked_out)


def _in_full(figures: Figures, scores: Scores) -> Scoreline:
    counted = _as_counted(figures.ids[0], (figures.stun_taken, figures.body_taken), scores)
    return counted._replace(dealt=(figures.stun_dealt, figures.body_dealt), knocked_out=figures.knocked_out)


def _against_the_odds(figures: Figures) -> LuckLine:
    detail = f"{figures.rolled_hits} of {figures.rolled_attacks} hit ({figures.expected_hits:.1f})"
    if figures.unrated_attacks < figures.rolled_attacks:
        detail += f", {figures.attack_stun} STUN ({figures.expected_stun:.0f})"
    return LuckLine(figures.name, figures.rolled_hits - figures.expected_hits, detail)


def _by_the_dice(who: Id, scores: Scores) -> LuckLine:
    rolls = [attack.roll for attack in scores.attacks[who] if attack.roll]
    detail = f"over {phrases.count(len(rolls), 'roll')} to hit"
    return LuckLine(scores.cast[who].name, sum(rolls) / len(rolls) - _FAIR_ROLL, detail)
