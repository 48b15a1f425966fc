"""The prompt's logic, apart from the screen: it runs each line, asks the questions, and draws the board as text."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from cli import catalogue, results, terminal
from cli.backing_up import hint_for
from cli.context import CommandContext, as_hero_errors
from cli.grammar import words
from cli.prompt import board, hints
from cli.prompt.watch import PromptWatch
from cli.shorthand import guide, lines, passing, questions
from cli.shorthand.questions import Query
from ledger import limits
from ledger.campaign import Written
from ledger.entries import MOVES
from ledger.errors import HeroError, Malformed, Refused
from ledger.model.state import Character, Id
from projections import board_view


class _Abandoned(HeroError):
    """The GM cancelled a command at one of its questions, perhaps by typing another command `instead`."""

    def __init__(self, instead: Sequence[str] = ()) -> None:
        super().__init__(
            "That is a new command. The one that asked is abandoned, and wrote nothing."
            if instead
            else "Abandoned: nothing was written."
        )
        self.instead = list(instead)


class Table:
    """`asks` means that someone is there to answer questions. With `auto`, the program rolls without asking."""

    def __init__(self, context: CommandContext, *, asks: bool = False, auto: bool = False) -> None:
        self.context, self.asks, self.auto = context, asks, auto
        self.watch = PromptWatch(context)
        self.answer: Callable[[Query], str] = lambda question: terminal.read_line(question.text)
        self.finished, self.failures = False, 0
        self._cued: list[Id] | None = None  # who was shown as up when the line was begun

    def _view(self) -> board_view.Board:
        story_state = self.watch.story_state
        return board_view.for_the_gm(story_state.state, story_state.flags, self.watch.passed_over)

    def waiting(self) -> list[Character]:
        """Those who can still use this Segment, in order. The first is up."""
        return self._view().waiting

    def board(self, columns: int, rows: int) -> list[str]:
        """The board for a window of this size, as plain text."""
        return board.draw(self._view(), columns, board.room(rows), self.watch.trouble)

    def cue(self) -> str:
        """What to show before a new line: the name that a short form will act for."""
        up = self.waiting()[:1]
        self._cued = [each.id for each in up]
        return f"{board.with_phase(up[0]) if up else 'hero'}>"

    def handle(self, line: str) -> bool:
        """Run one line and print its result. Return whether it succeeded."""
        try:
            self._run(lines.split(line))
        except _Abandoned as stop:
            terminal.say([stop.message])
        except HeroError as error:
            self._complain(error)
        except OSError:  # the terminal has gone, so the prompt must stop
            raise
        except KeyboardInterrupt:
            terminal.say(["Stopped. Nothing unfinished was written."])
        except Exception as error:  # a bug in one command must not close the prompt
            hint = "This is a fault in the program. `log --last 3` shows what was written."
            terminal.complain(HeroError(f"That went wrong ({type(error).__name__}: {error}).", hint))
        else:
            return True
        finally:
            self._cued = None
        self.failures += 1
        return False

    def _complain(self, error: HeroError) -> None:
        terminal.complain(HeroError(error.message, hint_for(error, self.context.path, at_prompt=True)))

    def _run(self, line: list[str]) -> None:
        line = lines.without_hero(line)
        if not line:
            return
        news = self.watch.news()
        terminal.say(news)
        first = line[0].lower()
        if first in guide.LEAVING:
            self.finished = True
        elif first in guide.HELP:
            terminal.show(guide.help_on(line[1:], self.context, hints.NOT_HERE))
        elif first in guide.PASSING:
            passes, said = passing.pass_over(self._cue().up(), line[1:], self.watch.segment)
            self.watch.passes |= passes
            terminal.say([said])
        else:
            line, is_worth_showing = lines.in_full(line, self._cue())
            if is_worth_showing:
                terminal.say([f"= {words.join(line)}"])
            if news and catalogue.known(line[0]) in MOVES:
                raise Refused(
                    "That arrived as you typed, so nothing was stepped over.", "Give it again if you mean to."
                )
            try:
                self._confirm(line)
                written = self._execute(line)
            except _Abandoned as stop:
                if not stop.instead:
                    raise
                terminal.say([stop.message])
                self._run(stop.instead)
                return
            for who in questions.new_fumbles(written) if written and self.asks else ():
                if not self._settle_fumbles(who):
                    break

    def _cue(self) -> lines.Cue:
        again = "The Up arrow brings the line back, to give again."
        return lines.Cue(self.watch.story_state.state, self.waiting(), self._cued, again)

    def _confirm(self, line: Sequence[str]) -> None:
        doubt = self.asks and questions.about_friends(line, self.watch.story_state.state)
        if doubt and not results.is_yes(self._ask_for_command(doubt)):
            raise _Abandoned

    def _execute(self, line: Sequence[str]) -> Written | None:
        """Run an ordinary command, and return the entry that it committed."""
        name, context = lines.command_name(line, hints.NOT_HERE), self.context
        if name in ("run", "replay") and "-" in line:
            raise Refused(
                f"`{name} -` reads standard input, which the prompt is using.", "Name a file, or paste its lines."
            )
        if name in catalogue.WRITING and not lines.says_who_rolls(line):
            if not self.auto:
                context.real_dice = self.asks and not lines.is_for_a_group(line, self.watch.story_state.state)
            elif name not in catalogue.TASKS["Fixing mistakes"]:  # where --auto would also skip a warning
                line = [name, "--auto", *line[1:]]
        context.last, context.passed_over = None, self.watch.passed_over
        try:
            with self.watch.during_command(), as_hero_errors():
                terminal.show(context.execute(line, self._ask_for_command))
            context.mark_shown()
            last: Written | None = context.last
            if last and name == "run" and self._is_committed(last):
                self.watch.skip_to(last.number)  # all of a file's entries are our own
        finally:
            context.real_dice = False
            terminal.say(self.watch.news(context.last))
        return last if last and name != "run" and self._is_committed(last) else None

    def _is_committed(self, written: Written) -> bool:
        return self.context.campaign.has_row(written.number, written.row.hash)

    def _ask(self, question: Query) -> str:
        try:
            answer = self.answer(question).strip()
        except (KeyboardInterrupt, EOFError, click.Abort) as stop:
            self.finished = not isinstance(stop, KeyboardInterrupt)
        else:
            self.finished = answer.lower() in guide.LEAVING
            if not self.finished:
                return answer
        raise _Abandoned

    def _ask_for_command(self, asked: results.Question) -> str:
        terminal.introduce(asked)
        hint = hints.ROLLING if asked.wanted is results.Wanted.ROLL else hints.CHOOSING
        answer = self._ask(Query(asked.text, hint, questions.COMPLETED_AS.get(asked.purpose, ())))
        if answer.lower() in ("u", "undo", "cancel"):
            raise _Abandoned
        with suppress(Malformed):  # a line that cannot be split is no command, and is asked for again
            if questions.is_command(typed := lines.split(answer), asked, self.watch.story_state.state):
                raise _Abandoned(typed)
        return answer

    def _settle_fumbles(self, who: Id) -> bool:
        """Ask about each of someone's open fumbles. Return False if the GM moves on to something else."""
        while (character := self.watch.story_state.state.characters.get(who)) and character.fumbles:
            question, answer = questions.about_fumble(character), ["later"]
            try:
                with suppress(_Abandoned):
                    answer = lines.split(self._ask(question))
                moved_on = questions.is_next_line(answer, self.watch.story_state.state)
                if not (moved_on or questions.is_put_off(answer)):
                    self._execute(questions.fumble_command(character, answer))
                    continue
            except HeroError as error:
                self._complain(error)
                continue
            terminal.say([f"Left open: `{words.join(question.follows)}` settles it later."])
            if moved_on:
                self._cued = None
                self._run(answer)
            return not (moved_on or self.finished)
        return True


def run_without_a_board(table: Table) -> None:
    """The prompt for a pipe, or for a terminal that cannot move its cursor."""
    if table.asks:
        terminal.say([*hints.WELCOME, "This terminal cannot keep the board in view: `status` shows it."], err=True)
    while not table.finished and sys.stdin:
        try:
            if table.asks:
                terminal.say(table.watch.news())
                print(table.cue(), end=" ", file=sys.stderr, flush=True)
            line = sys.stdin.readline(limits.LINE + 2)
            if not line:
                return
            rest = line
            while len(rest) > limits.LINE and not rest.endswith("\n"):  # discard the rest of an overlong line
                rest = sys.stdin.readline(limits.LINE + 2)
            table.handle(line.rstrip("\r\n").removeprefix("\ufeff"))
        except KeyboardInterrupt:
            if not table.asks:
                raise
            terminal.say([""], err=True)
