"""The prompt without its screen: a line goes in, the desk runs it, and the board can be had at any size."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import click

from cli import catalogue, terminal
from cli.desk import Desk
from cli.grammar import words
from cli.prompt import board, guide, short
from cli.prompt.watch import Watch
from cli.render.board import to_act
from ledger import names
from ledger.campaign import Written
from ledger.errors import HeroError, Malformed, Refused
from ledger.state import Character, Id
from ledger.store.rows import MOVES

_LEAVING = ("quit", "exit", "q")
_ABOUT_DICE = re.compile(r"\W{1,2}(ask|auto|leave.unrolled)", re.IGNORECASE)


class Question(NamedTuple):
    text: str
    hint: str = ""
    follows: Sequence[str] = ()  # the words that the answer would follow on a line, so that it can be completed


class _Abandoned(HeroError):
    """The GM thought better of it, which is no error."""


class Table:
    """With `asks`, someone is there to answer questions. `auto` has the program roll all the same."""

    def __init__(self, desk: Desk, *, asks: bool = False, auto: bool = False) -> None:
        self.desk, self.asks, self.auto = desk, asks, auto
        self.watch = Watch(desk)
        self.answer: Callable[[Question], str] = lambda question: terminal.read_line(question.text)
        self.finished, self.failures = False, 0
        self._passed: set[Id] = set()  # by `n`, in the Segment that is open
        self._cued: list[Id] | None = None  # who was shown as up when the line was begun
        desk.read_line = self._ask_for_command

    def waiting(self) -> list[Character]:
        """Those who can still use this Segment, in order. The first is up."""
        able = [each for each in to_act(self.watch.standing.state) if not each.has("ko", "asleep", "dead")]
        return [each for each in able if each.id not in self._passed]

    def board(self, columns: int, rows: int) -> list[str]:
        """The board for a window of this size, as plain text."""
        return board.draw(self.watch.standing, self.waiting(), columns, board.room(rows), self.watch.trouble)

    def cue(self) -> str:
        """What to show before a new line: the name that a short form will act for."""
        up = self.waiting()[:1]
        self._cued = [each.id for each in up]
        return f"{board.with_phase(up[0]) if up else 'hero'}>"

    def handle(self, line: str) -> bool:
        """Run one line and print what came of it. Nothing is raised: the result says whether all went well."""
        try:
            self._run(words.split(line))
        except _Abandoned as stop:
            terminal.say([stop.message])
        except HeroError as error:
            terminal.complain(error)
        except KeyboardInterrupt:
            terminal.say(["Stopped. Nothing unfinished was written."])
        except Exception as error:  # even a fault of our own must not end the evening
            hint = "This is a fault in the program. `log --last 3` shows what was written."
            terminal.complain(HeroError(f"That went wrong ({type(error).__name__}: {error}).", hint))
        else:
            return True
        finally:
            self._cued = None
        self.failures += 1
        return False

    def _run(self, line: list[str]) -> None:
        if line and line[0].lower() == "hero":
            line = line[1:] or ["help"]
        if not line:
            return
        news = self.news()
        terminal.say(news)
        first = line[0].lower()
        if first in _LEAVING:
            self.finished = True
        elif first in ("help", "?", "--help", "-h"):
            self._help(line[1:])
        elif first in ("n", "next"):
            self._pass()
        else:
            if parts := short.read(line):
                line = short.expand(parts, self.watch.standing.state, lambda: self._up().name)
                if parts.form.after_name is not None:
                    terminal.say([f"= {words.join(line)}"])
            if news and catalogue.known(line[0]) in MOVES:
                raise Refused(
                    "That arrived as you typed, so nothing was stepped over.", "Give it again if you mean to."
                )
            if written := self._execute(line):
                self._ask_about_fumbles(written)

    def news(self, own: Written | None = None) -> list[str]:
        """Catch up with the campaign, and return what other terminals have written."""
        before = self.watch.standing.state
        told = self.watch.news(own.row if own else None)
        after = self.watch.standing.state
        if self._passed and after is not before:  # a new Segment, or a change of mind, gives them their place again
            same = (before.turn, before.segment) == (after.turn, after.segment)
            had = {each.id: each.phase for each in to_act(before)}
            now = {each.id: each.phase for each in to_act(after)}
            dealt = any(phase == "dealt" != had.get(who) for who, phase in now.items())
            if dealt or not same or (own and any(entry.kind == "phase" for entry in own.row.entries)):
                self._passed.clear()
        return told

    def _up(self) -> Character:
        up, state = self.waiting()[:1], self.watch.standing.state
        if self._cued not in (None, [each.id for each in up]):
            raise Refused(
                f"Who is up changed as you typed: it is now {up[0].name if up else 'nobody'}.",
                "The Up arrow brings the line back, to give again.",
            )
        if not up:
            then = "`p` opens the next Segment" if state.fight_open else "`fight start` begins a fight"
            raise Refused("Nobody is up.", f"Put the name first, as in `a NAME TARGET` or `r NAME`; {then}.")
        return up[0]

    def _pass(self) -> None:
        up = self._up()
        self._passed.add(up.id)
        terminal.say([f"Passed over {up.name}, who can still act by name in this Segment. Nothing was written."])

    def _help(self, topic: Sequence[str]) -> None:
        word = topic[0].lower() if topic else "help"
        if word in ("short", "n", "next", *short.FORMS):
            terminal.say(guide.short_forms())
        elif word in (*guide.OWN_WORDS, *_LEAVING):
            terminal.say(guide.overview())
        else:
            self.desk.execute([word, "--help"])

    def _execute(self, line: Sequence[str]) -> Written | None:
        """Run an ordinary command, and return the entry that it committed."""
        name, desk = _command_name(line), self.desk
        if name in catalogue.WRITING and not any(map(_ABOUT_DICE.fullmatch, line)):
            if not self.auto:
                line = [name, *["--ask"] * self.asks, *line[1:]]
            elif name not in catalogue.TASKS["Fixing mistakes"]:  # where --auto would also skip a warning
                line = [name, "--auto", *line[1:]]
        desk.last = None
        try:
            with self.watch.during_command():
                desk.execute(line)
            last: Written | None = desk.last
            if last and name == "run" and self._is_committed(last):
                self.watch.seen, last = last.number, None
        finally:
            terminal.say(self.news(desk.last))
        return last if last and name != "run" and self._is_committed(last) else None

    def _is_committed(self, written: Written) -> bool:
        journal = self.desk.campaign.journal
        return written.number <= journal.tip and journal.row(written.number).hash == written.row.hash

    def _ask(self, question: Question) -> str:
        try:
            answer = self.answer(question).strip()
        except (KeyboardInterrupt, EOFError, click.Abort) as stop:
            self.finished = not isinstance(stop, KeyboardInterrupt)
        else:
            self.finished = answer.lower() in ("quit", "exit")
            if not self.finished:
                return answer
        raise _Abandoned("Abandoned: nothing was written.")

    def _ask_for_command(self, text: str) -> str:
        flag = "--crit" if text.endswith("[max]") else "--location" if "Location" in text else ""
        hint = guide.CHOOSING if text.endswith("]") else guide.ROLLING
        answer = self._ask(Question(text, hint, ("attack", flag) if flag else ()))
        if self.watch.replaced:
            raise Refused("The campaign's file was replaced meanwhile. Nothing was written.", "Give the command again.")
        return answer

    def _ask_about_fumbles(self, written: Written) -> None:
        if not self.asks or written.row.kind in MOVES:
            return
        for who, after in written.after.characters.items():
            before = written.before.characters.get(who)
            if len(after.fumbles) > len(before.fumbles if before else ()):
                while (now := self.watch.standing.state.characters.get(who)) and now.fumbles and self._settle(now):
                    pass

    def _settle(self, who: Character) -> bool:
        """Ask what came of someone's oldest open fumble. False if it is left open."""
        start, said = ["fumble", who.name], ["later"]
        earlier = "earlier " * (len(who.fumbles) > 1)
        question = Question(f"{who.name}'s {earlier}fumble ({who.fumbles[0][1]}). What happens?", guide.FUMBLING, start)
        try:
            with suppress(_Abandoned):
                said = words.split(self._ask(question))
            moved_on = self._is_command(said)
            if not moved_on and [word.lower() for word in said] not in (["later"], ["l"], ["open"]):
                rolled = len(said) == 1 and short.ROLL.fullmatch(said[0])
                self._execute([*start, "--auto", *["--roll"] * bool(rolled), *said])
                return True
        except HeroError as error:
            terminal.complain(error)
            return not self.watch.trouble
        terminal.say([f"Left open: `{words.join(start)}` settles it later."])
        if moved_on:
            self._cued = None
            self._run(said)
        return False

    def _is_command(self, said: Sequence[str]) -> bool:
        """Whether an answer is the GM's next line, like `p3` or `a g2 13`, and no story, like `a loose stone`."""
        if not said:
            return False
        roster = [each.name for each in self.watch.standing.state.characters.values()]
        parts = short.read(said)
        if not (parts or catalogue.known(said[0])):
            return False
        named = [word[:1].isdigit() or bool(names.candidates(word, roster)) for word in said[1:]]
        if parts:
            return all(word[:1].isdigit() or names.candidates(word, roster) for word in parts.arguments)
        return all(named[:1])


def _command_name(line: Sequence[str]) -> str:
    """The command that a line gives, if it is one that makes sense here."""
    if short.ROLL.fullmatch(line[0]):
        raise Malformed(f"No roll was asked for, so {line[0]} was not used.", "For a phase die, put p first: `p3`.")
    if line[0].startswith("-"):
        raise Malformed(f"A line starts with its command, not {line[0][:40]}.", "For another campaign, `quit` first.")
    if not catalogue.known(line[0]):
        near = names.suggest(line[0], [*guide.OWN_WORDS, *(name for task in catalogue.TASKS.values() for name in task)])
        raise Malformed(
            f"There is no command called '{line[0][:80]}'.", near if near.startswith("Did") else "`help` lists them."
        )
    name = catalogue.known(line[0]) or ""
    if name in guide.NOT_HERE and "--help" not in line:
        raise Refused(*guide.NOT_HERE[name])
    if name in ("run", "replay") and "-" in line:
        raise Refused(
            f"`{name} -` reads standard input, which the prompt is using.", "Name a file, or paste its lines."
        )
    return name
