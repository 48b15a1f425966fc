"""The "previously on": a stretch of the story in a few lines, to read aloud.

It is made only of what its audience was shown, so the players' recap holds nothing that their filter withholds.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import IntEnum
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from ledger import names
from ledger.campaign import Campaign
from ledger.model import events as ev
from ledger.model.sheet import PARTY
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import BROKEN, DEAD, PRONE, Verdict
from ledger.numbers import decimal
from ledger.progress import Track, untracked
from projections import fights, readmodels, scope
from projections.audience.entry_view import Shown
from projections.audience.knowledge import band
from projections.audience.views import view
from projections.narration import layout, phrases, sentences
from projections.scope import Frame
from projections.stats.fight_records import FightRecord, FightRecords

MOST_LINES = 25
_LINES_A_PASSAGE = 3
_EVENTFUL = ("fight", "phase", "attack", "hurt", "fall", "check", "travel", "rest", "wait", "note")


class Topic(IntEnum):
    """When there is too much, the last of these is the first to be left out."""

    HEADING, STANDING, FIGHT, JOURNEY, DEATH, NOTE, TURNING_POINT, FUMBLE, BREAKAGE = range(9)

    @property
    def noun(self) -> str:
        return self.name.lower().replace("_", " ")


class Passage(NamedTuple):
    topic: Topic
    text: str
    entry: int | None = None


class _Leg(NamedTuple):
    km: Fraction
    terrain: str
    entry: int


class Recap(NamedTuple):
    session: int | None  # None if the campaign has no sessions, and this is all of it
    passages: list[Passage]  # all that there is to tell, in order. `fitted` makes it short enough


def recap(campaign: Campaign, session: int | None, track: Track = untracked, *, players: bool) -> Recap:
    """The recap for the terminal and the web.

    By default it is of the last session with more than setting up in it, because tonight's may already be open.
    """
    if session is None:
        last = readmodels.read(
            campaign, lambda models: models.last_session_with(_EVENTFUL, secret_too=not players), track
        )
        session = last or campaign.state.sessions or None
    stretch, story = scope.select(campaign, session, track=track), _Story()
    if stretch.start.fight_open:  # it began on an earlier evening
        earlier = scope.select(campaign, fight=stretch.start.fights, last=stretch.places[0].number, track=track)
        for shown in view(campaign, earlier._replace(places=earlier.places[:-1]), track, players=players):
            story.see_fight(shown)
    for shown in view(campaign, stretch, track, players=players):
        story.see(shown)
    if story.end is None:
        return Recap(session, [Passage(Topic.HEADING, "There is nothing to tell.")])
    if session and story.end.fight_open and not story.end.session_open:
        rest = scope.select(campaign, first=stretch.places[-1].number, track=track)
        for shown in _until_it_ends(view(campaign, rest, track, players=players), stretch.places[-1].number):
            story.see_fight(shown)
    title = ": ".join(filter(None, (f"session {session}" if session else "the campaign", story.titles.get(session))))
    heading = Passage(Topic.HEADING, f"Previously, in {title}")
    return Recap(session, [heading, *story.passages(), *_standing(story.end)])


def _until_it_ends(later: Iterator[Shown], session_end: int) -> list[Shown]:
    """The rest of a fight that outlasted its session, if it ends before another session begins."""
    rest = []
    for shown in (each for each in later if each.frame.entry.number != session_end):
        if shown.frame.after.session_open:
            break
        rest.append(shown)
        if not shown.frame.after.fight_open:
            return rest
    return []


def fitted(passages: list[Passage], columns: int) -> list[str]:
    """At most `MOST_LINES` lines of this width. The least important passages are dropped and counted."""
    wrapped = [_wrapped(each, columns) for each in passages]
    size = sum(map(len, wrapped))
    omitted = Counter[Topic]()
    for index in sorted(range(len(passages)), key=lambda index: -passages[index].topic):
        if size + len(_omissions(omitted, columns)) <= MOST_LINES:
            break
        size -= len(wrapped[index])
        wrapped[index] = []
        omitted[passages[index].topic] += 1
    return [line for lines in wrapped for line in lines] + _omissions(omitted, columns)


def _wrapped(passage: Passage, columns: int) -> list[str]:
    indent = "  " if passage.topic in (Topic.TURNING_POINT, Topic.FUMBLE) else ""
    lines = layout.wrap(indent + passage.text, columns)
    most = _LINES_A_PASSAGE * (2 if passage.topic == Topic.STANDING else 1)
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1][:-3] + "..."]


def _omissions(omitted: Counter[Topic], columns: int) -> list[str]:
    counts = [phrases.count(times, topic.noun) for topic, times in sorted(omitted.items())]
    return layout.wrap(f"(Left out: {names.listing(counts)}.)", columns) if counts else []


class _Story:
    def __init__(self) -> None:
        self.end: State | None = None
        self.titles: dict[int | None, str] = {}
        self._told: list[Passage | FightRecord | _Leg] = []
        self._records = FightRecords()
        self._summaries: dict[int, str] = {}  # what happened in each entry that might prove a turning point
        self._unresolved: dict[Id, list[int]] = {}  # the places in `_told` of each one's open fumbles

    def see_fight(self, shown: Shown) -> bool:
        """Record an entry if it is part of a fight, and return whether it is."""
        known = len(self._records.by_number)
        record = self._records.see(shown.frame)
        if record and len(self._records.by_number) > known:
            self._told.append(record)
        if record:
            self._summaries[shown.frame.entry.number] = _summary(shown)
        return record is not None

    def see(self, shown: Shown) -> None:
        frame = shown.frame
        entry, self.end = frame.entry, frame.after
        if not self.see_fight(shown):
            for fall in fights.falls(frame.events, frame.before, frame.after):
                if fall.fate == DEAD:
                    self._tell(Topic.DEATH, f"{fall.name} died.", frame)
        for who, what in shown.highlights:
            if what == Verdict.FUMBLE and who in entry.names:
                self._unresolved.setdefault(who, []).append(len(self._told))
                self._tell(Topic.FUMBLE, f"{entry.names[who]} fumbled.", frame)
        if broken := [name for who, name in entry.names.items() if _breaks(frame, who)]:
            self._tell(Topic.BREAKAGE, f"Broken: {_people(broken)}.", frame)
        for event in frame.events:
            self._see_event(event, frame)
        if entry.note:
            about = _people(list(entry.names.values()))
            self._tell(Topic.NOTE, f"{about}: {entry.note}" if about else entry.note, frame)

    def _see_event(self, event: ev.Event, frame: Frame) -> None:
        entry = frame.entry
        match event:
            case ev.SessionMarked(begins=True):
                self.titles[event.number] = event.title
            case ev.Travelled():
                self._told.append(_Leg(Fraction(event.km), event.terrain, entry.number))
            case ev.DaysRepeated() if self._told and isinstance(leg := self._told[-1], _Leg):
                self._told.append(leg._replace(km=Fraction(event.km)))
            case ev.Noted() if event.text and entry.kind in ("note", "travel"):  # players may get a journey as a note
                self._tell(Topic.NOTE if entry.kind == "note" else Topic.JOURNEY, event.text, frame)
            case ev.FumbleResolved():
                said = f"{entry.names[event.who]} fumbled: {event.text}" if event.text else ""
                self._tell(Topic.FUMBLE, said or " ".join(sentences.of([event], entry.names)), frame)
                if self._unresolved.get(event.who):
                    self._told[self._unresolved[event.who].pop(0)] = self._told.pop()

    def _tell(self, topic: Topic, text: str, frame: Frame) -> None:
        self._told.append(Passage(topic, f"(Secret) {text}" if frame.entry.secret else text, frame.entry.number))

    def passages(self) -> Iterator[Passage]:
        for _, run in groupby(self._told, type):
            told = list(run)
            if legs := [each for each in told if isinstance(each, _Leg)]:
                yield _journey(legs)
            for each in told:
                if isinstance(each, FightRecord):
                    yield from self._fight(each)
                elif isinstance(each, Passage):
                    yield each

    def _fight(self, record: FightRecord) -> Iterator[Passage]:
        turns = phrases.count(record.turns, "Turn")
        if record.winner:
            outcome = f"{phrases.side_name(record.winner)} won" + (f" in {turns}" if record.turns else "")
        else:
            outcome = f"it ended undecided after {turns}" if record.is_over else "it is still going on"
        fallen = phrases.fallen((fall.name, fall.fate) for fall in fights.worst(record.falls))
        title = record.title or f"Fight {record.number}"
        yield Passage(Topic.FIGHT, f"{title}: {outcome}. " + (f"Fell: {fallen}." if fallen else "Nobody fell."))
        point = record.turning_point if record.winner else None
        if point and (summary := self._summaries[point.entry.number]):
            when = f"in Turn {point.turn}, " if point.turn else ""
            secret = "(Secret) " if point.entry.secret else ""
            yield Passage(Topic.TURNING_POINT, f"{secret}It turned {when}when {summary}.", point.entry.number)


def _breaks(frame: Frame, who: Id) -> bool:
    was, now = (state.characters.get(who) for state in (frame.before, frame.after))
    return bool(now and now.is_object and now.has(BROKEN)) and not (was and was.has(BROKEN))


def _summary(shown: Shown) -> str:
    """What happened in an entry, such as `Wren felled Grusk`."""
    entry, events, before, after = shown.frame
    called, fell = entry.names, list(dict.fromkeys(fall.who for fall in fights.falls(events, before, after)))
    hits = [hit for hit in shown.hits if hit.to in called]
    by = next((called[hit.by] for hit in hits if hit.by in called), None)
    people = _people([called[who] for who in fell or dict.fromkeys(hit.to for hit in hits) if who in called])
    if by:
        return f"{by} {'felled' if fell else 'struck'} {people}"
    if people:
        return f"{people} {'fell' if fell else 'took a blow'}"
    changed = (after.characters[who] for who in called if who in after.characters)
    revived = [now.name for now in changed if now.stun > before.characters.get(now.id, now).stun]
    return f"{names.listing(revived)} rallied" if revived else ""


def _people(called: list[str]) -> str:
    return " and ".join(phrases.group(called).rsplit(", ", 1))


def _journey(legs: list[_Leg]) -> Passage:
    runs = ((terrain, sum(leg.km for leg in run)) for terrain, run in groupby(legs, lambda leg: leg.terrain))
    route = names.listing(f"{decimal(Fraction(km), 1)} km ({terrain})" for terrain, km in runs)
    return Passage(Topic.JOURNEY, f"They travelled {route}.", legs[0].entry)


def _standing(state: State) -> Iterator[Passage]:
    """The party in full, and then everyone else briefly."""
    everyone = state.people
    party = [each for each in everyone if each.sheet.side == PARTY]
    yield Passage(Topic.STANDING, f"It is now {phrases.clock(state.hours)}. {_alike(party, _state_of)}".strip())
    if others := [each for each in everyone if each.sheet.side != PARTY]:
        heading = "Of the others, as last seen" if any(map(band, others)) else "Of the others"
        yield Passage(Topic.STANDING, f"{heading}: {_alike(others, _look_of)}")


def _alike(people: list[Character], describe: Callable[[Character], str]) -> str:
    groups = names.gathered(people, describe)
    return " ".join(
        f"{_people([each.name for each in them])} {'is' if len(them) == 1 else 'are'} {describe(them[0])}."
        for them in groups
    )


def _look_of(character: Character) -> str:
    fate = next((word for fate, word in phrases.FATE_WORDS.items() if character.has(fate)), None)
    is_hurt = character.stun < character.sheet.STUN or character.body < character.sheet.BODY
    return fate or band(character) or ("hurt" if is_hurt else "unhurt")


def _state_of(character: Character) -> str:
    if band(character) or not character.alive:
        return _look_of(character)
    sheet = character.sheet
    gauges = (
        ("BODY", character.body, sheet.BODY),
        ("STUN", character.stun, sheet.STUN),
        ("END", character.end, sheet.END),
    )
    low = names.listing(f"{value} of {most} {name}" for name, value, most in gauges if value < most)
    said = [phrases.FATE_WORDS.get(each, each) for each in character.conditions if each != PRONE]
    said += phrases.those((character.effects, f"under {names.listing(each.label for each in character.effects)}"))
    return ", ".join([*said, f"on {low}"] if low else said) or "unhurt"
