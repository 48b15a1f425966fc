"""The prompt's logic, apart from the screen: it runs each line, asks the questions, and draws the board as text."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from cli import catalogue, results, terminal
from cli.backing_up import hint_for
from cli.context import CommandContext, as_hero_errors
from cli.grammar import words
from cli.grammar.words import scan
from cli.prompt import board, guide, meaning, questions, short
from cli.prompt.questions import Query
from cli.prompt.watch import PromptWatch
from ledger import limits
from ledger.campaign import Written
from ledger.entries import MOVES
from ledger.errors import HeroError, Malformed, Refused
from ledger.model.state import Character, Id
from projections import board_view

_ENTRY_NUMBER = re.compile(r'(?<![^\s=])["“][^"”]*["”]|(?<=\s)(#[0-9]\S*)')
_ABOUT_DICE = re.compile(r"\W{1,2}(ask|auto|leave.unrolled)", re.IGNORECASE)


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
            self._run(_split(line))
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
        if line and line[0].lower() == "hero":
            line = line[1:] or ["help"]
        if not line:
            return
        news = self.watch.news()
        terminal.say(news)
        first = line[0].lower()
        if first in guide.LEAVING:
            self.finished = True
        elif first in guide.HELP:
            self._help(line[1:])
        elif first in guide.PASSING:
            self._pass(together=line[1:] == [short.TOGETHER])
        else:
            line = self._in_full(line)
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

    def _in_full(self, typed: list[str]) -> list[str]:
        """Expand a line to the ordinary grammar, and echo it if it is an action that was typed in short."""
        state, up = self.watch.story_state.state, self.waiting()[:1]
        meant = meaning.as_a_command(typed, state, up)
        parts = short.read(meant, state)
        if parts and up and short.names_only_targets(parts, state, up[0]):
            parts = parts._replace(arguments=[self._up()[0].name, *parts.arguments])
        if parts and parts.form.verb == "attack":
            parts = meaning.by_whoever_is_tied(meant, parts, state, up)
        unnamed = short.expand(parts) if parts else short.signs_spelt_out(meant, state)
        line = short.named(meaning.for_whoever_can(unnamed, state, up), state, self._up, bool(up))
        if not parts and meant == typed and len(line) == len(typed) and short.TOGETHER not in typed:
            return typed
        if parts and parts.form.verb == "attack":
            line = meaning.with_stun_and_body(line, state)
        if short.is_action(line[0]) or meant != typed:
            terminal.say([f"= {words.join(line)}"])
        return line

    def _confirm(self, line: Sequence[str]) -> None:
        """An attack on one's own side is as likely to be a slip as to be meant."""
        if self.asks and (friends := meaning.friends_attacked(line, self.watch.story_state.state)):
            asked = results.Question(f"{friends} Attack all the same? [y/N]", results.Wanted.CHOICE)
            if self._ask_for_command(asked).lower() not in ("y", "yes"):
                raise _Abandoned

    def _up(self) -> list[Character]:
        """Those who are waiting. It refuses if nobody is, or if who is up changed while the GM typed."""
        up, state = self.waiting()[:1], self.watch.story_state.state
        if self._cued not in (None, [each.id for each in up]):
            raise Refused(
                f"Who is up changed as you typed: it is now {up[0].name if up else 'nobody'}.",
                "The Up arrow brings the line back, to give again.",
            )
        if not up:
            then = "`p` opens the next Segment" if state.fight_open else "`fight start` begins a fight"
            raise Refused("Nobody is up.", f"Put the name first, as in `a NAME TARGET` or `r NAME`; {then}.")
        return self.waiting()

    def _pass(self, *, together: bool) -> None:
        them = short.together(self._up()) if together else self._up()[:1]
        self.watch.passes |= {(each.id, self.watch.segment[0]) for each in them}
        who = short.as_one_word(them)
        terminal.say([f"Passed over {who}, who can still act by name in this Segment. Nothing was written."])

    def _help(self, topic: Sequence[str]) -> None:
        word = topic[0].lower() if topic else "help"
        if word in ("short", *guide.PASSING, *short.FORMS):
            terminal.say(guide.short_forms())
        elif word in (*guide.OWN_WORDS, *guide.LEAVING):
            terminal.say(guide.overview())
        else:
            terminal.show(self.context.execute([word, "--help"]))

    def _execute(self, line: Sequence[str]) -> Written | None:
        """Run an ordinary command, and return the entry that it committed."""
        name, context = _command_name(line), self.context
        if name in catalogue.WRITING and not any(map(_ABOUT_DICE.fullmatch, line)):
            if not self.auto:
                context.real_dice = self.asks and not self._is_for_a_group(line)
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

    def _is_for_a_group(self, line: Sequence[str]) -> bool:
        """Whether the line acts for several characters, whose dice are not asked for."""
        name = _command_name(line)
        actors = scan(catalogue.find(name), line[1:]).arguments[:1] if short.is_action(name) else []
        return any(short.is_group(word, self.watch.story_state.state) for word in actors)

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
        hint = guide.ROLLING if asked.wanted is results.Wanted.ROLL else guide.CHOOSING
        answer = self._ask(Query(asked.text, hint, questions.COMPLETED_AS.get(asked.purpose, ())))
        if answer.lower() in ("u", "undo", "cancel"):
            raise _Abandoned
        with suppress(Malformed):  # a line that cannot be split is no command, and is asked for again
            if questions.is_command(typed := _split(answer), asked, self.watch.story_state.state):
                raise _Abandoned(typed)
        return answer

    def _settle_fumbles(self, who: Id) -> bool:
        """Ask about each of someone's open fumbles. Return False if the GM moves on to something else."""
        while (character := self.watch.story_state.state.characters.get(who)) and character.fumbles:
            question, answer = questions.about_fumble(character), ["later"]
            try:
                with suppress(_Abandoned):
                    answer = _split(self._ask(question))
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
        terminal.say([*guide.WELCOME, "This terminal cannot keep the board in view: `status` shows it."], err=True)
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


def _split(line: str) -> list[str]:
    """Split a line, keeping #57 as a word. Read as a comment, it would make `undo #57` undo the wrong entry."""
    return words.split(_ENTRY_NUMBER.sub(lambda found: words.quote(found[1]) if found[1] else found[0], line))


def _command_name(line: Sequence[str]) -> str:
    """The command that a line gives, if it is one that makes sense here."""
    if short.ROLL.fullmatch(line[0]):
        raise Malformed(f"No roll was asked for, so {line[0]} was not used.", "For a phase die, put p first: `p3`.")
    if line[0].startswith("-"):
        raise Malformed(f"A line starts with its command, not {line[0][:40]}.", "For another campaign, `quit` first.")
    name = catalogue.known(line[0])
    if name is None:
        raise catalogue.unknown(line[0], "`help` lists them.", guide.OWN_WORDS)
    if name in guide.NOT_HERE and "--help" not in line:
        raise Refused(*guide.NOT_HERE[name])
    if name in ("run", "replay") and "-" in line:
        raise Refused(
            f"`{name} -` reads standard input, which the prompt is using.", "Name a file, or paste its lines."
        )
    return name
