"""`explain`, `history`, `sessions`, `fights` and `recap`: how things came to be."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

import click

from cli import terminal
from cli.click_ext import INTEGER, command
from cli.context import CommandContext
from cli.grammar.lines import as_declared
from cli.render import json_forms
from cli.render import rows as render
from cli.results import Result
from ledger import names
from ledger.campaign import Campaign
from ledger.entries import Entry, Row, number_in
from ledger.errors import Refused
from projections import log
from projections.narration import consequences, entries, layout, phrases, sentences
from projections.narration.line import Tone, label
from projections.narration.working import working


@command("explain", "explain last")
@click.argument("ref", default="last", metavar="[REF]")
@click.option("--full", is_flag=True, help="For a correction: every entry that it changed, old against new.")
def explain(context: CommandContext, ref: str, full: bool, as_json: bool) -> Result:
    """Walk through an entry's arithmetic, and its earlier forms."""
    campaign = context.campaign
    if full:
        return _in_full(campaign, ref, as_json)
    try:
        entry = campaign.find(ref)
    except Refused:
        number = number_in(ref)
        if number is None or not 1 <= number <= campaign.tip:
            raise
        later = log.fates_of_rows(campaign)[number]  # first, so that two long rows are never held at once
        row = campaign.row(number)  # an undone entry, a correction or a move
        return Result(as_json, lambda: render.as_json(row, later), lambda: render.told(row, later))
    entered, earlier = log.past_of(campaign, entry)
    steps = working(entry.events, entry.names)
    return Result(
        as_json,
        lambda: (
            json_forms.logged(entry)
            | {"steps": steps, "earlier": [json_forms.logged(form) | {"changed_by": by.number} for form, by in earlier]}
        ),
        lambda: _explanation(entry, entered, steps, earlier),
    )


def _in_full(campaign: Campaign, ref: str, as_json: bool) -> Result:
    number = number_in(ref)
    if number is None:
        number = campaign.position.head if names.key(ref) == "last" else campaign.find(ref).number
    if not (1 <= number <= campaign.tip and campaign.row(number).target):
        raise Refused(f"--full is for a correction, and entry {number} is not one.", "`hero log --record` lists them.")
    row = campaign.row(number)
    later = log.restated_by(campaign, row)

    def value() -> dict[str, Any]:
        return {
            "entry": row.number,
            "restated": [terminal.packed(json_forms.restated(each.old, each.new)) for each in later],
        }

    def lines() -> list[str]:
        changes = list(consequences.old_against_new(later, as_declared)) or ["No later entry changed."]
        return entries.numbered(row.number, [consequences.headline(row), *changes])

    return Result(as_json, value, lines)


def _explanation(entry: Entry, first: Row, steps: list[str], earlier: list[tuple[Entry, Row]]) -> list[str]:
    lines = [as_declared(entry), f"Entered {phrases.when(first.at)} by {first.by}."]
    if entry.retracted:
        lines.append("RETRACTED: none of this counts now.")
    lines += steps + entries.marks(entry)
    for form, by in reversed(earlier):
        lines.append(f"Until #{by.number} ({consequences.headline(by).rstrip('.')}), it was:")
        was = ["(retracted)"] if form.retracted else [as_declared(form), *entries.body(form, form.events, as_declared)]
        lines += ["  " + line for line in was]
    return entries.numbered(entry.number, lines)


@command("history", "history Zosia stun")
@click.argument("name")
@click.argument("stat", required=False, metavar="[stun|end|body|lte]")
def history(context: CommandContext, name: str, stat: str | None, as_json: bool) -> Result:
    """Account for every point that someone has lost and regained."""
    stats = [names.match(stat, log.FIELDS, "number to follow")] if stat else list(log.FIELDS)
    who = context.people(name)[-1]
    steps = log.history(context.stretch(None, None).entries(), who, stats)

    def fields(step: log.NumberChange) -> dict[str, Any]:
        values = {"stat": step.stat, "old": step.old, "new": step.new, "change": step.new - step.old}
        return {"entry": step.entry.number, **values, "kind": step.cause.kind, "cause": _cause(step)}

    def line(step: log.NumberChange) -> str:
        change = f"{step.stat.upper():4} {step.old:>3} -> {step.new:<3} {step.new - step.old:>+4}"
        return label(f"#{step.entry.number:<5} ", Tone.NUMBER) + f"{change}  " + _cause(step)

    return Result(as_json, lambda: map(fields, steps), lambda: [*map(line, steps)] or ["It has never changed."])


def _cause(step: log.NumberChange) -> str:
    event: Any = step.cause
    called = step.entry.names
    if event.kind == "damage":
        by = f" by {called[event.by]}" if event.by else ""
        dice = f"{event.dice} killing" if event.killing else event.dice
        dice = "as called out" if event.declared else dice
        return ", ".join(filter(None, [event.effect or f"{event.cause}{by}", dice, event.place]))
    if event.kind == "end":
        return f"{'burned for' if step.stat == 'stun' else 'spent:'} {', '.join(what for what, _ in event.terms)}"
    if event.kind == "recovery":
        return "the free Recovery" if event.cause == "free" else "a Recovery"
    if event.kind == "added":
        return "added to the roster"
    if event.kind == "shelved":
        return "put in the bestiary, unhurt"
    return next(iter(sentences.of([event], called)), step.entry.kind)


def _listed(
    what: str, spans: list[dict[str, Any]], columns: dict[str, Callable[[dict[str, Any]], object]]
) -> list[str]:
    """A heading, then a line for each. The first of the `columns` is a count."""
    rows = [
        (
            span["number"],
            span["date"] or phrases.when(span["at"])[:10],
            f"#{span['first_entry']}-{span['last_entry'] or 'now'}",
            *(cell(span) for cell in columns.values()),
            span["title"],
        )
        for span in spans
    ]
    if not rows:
        return [f"No {what}s yet: `hero {what} start` begins one."]
    return layout.columns([(what.title(), "Played", "Entries", *columns, "Title"), *rows], right=(0, 3))


@command("sessions", "sessions")
def sessions(context: CommandContext, as_json: bool) -> Result:
    """List the game sessions."""
    spans = context.look_up(lambda models: models.spans("session"))
    return Result(as_json, lambda: spans, lambda: _listed("session", spans, {"Fights": itemgetter("fights")}))


@command("fights", "fights")
def fights(context: CommandContext, as_json: bool) -> Result:
    """List the fights: who won, how long it took, and who fell."""
    spans = context.look_up(lambda models: models.fights())

    def winner(span: dict[str, Any]) -> str:
        return str(span["winner"] or ("(undecided)" if span["last_entry"] else "(going on)"))

    def lines() -> Iterator[str]:
        heading, *rows = _listed("fight", spans, {"Turns": itemgetter("turns"), "Won by": winner})
        yield heading
        for row, span in zip(rows, spans, strict=True):
            yield row
            if span["fell"]:
                yield f"       Fell: {phrases.fallen((each['name'], each['fate']) for each in span['fell'])}."

    return Result(as_json, lambda: spans, lines)


@command("recap", "recap --session 3 --players")
@click.option("--session", type=INTEGER, metavar="N", help="This game session, and not the last.")
@click.option("--players", is_flag=True, help="Tell only what the players know.")
def recap(context: CommandContext, session: int | None, players: bool, as_json: bool) -> Result:
    """Tell what happened last time, in at most 25 lines.

    It is of the last session in which anything happened. Without --players it holds secrets, and marks them.
    """
    from projections import recap as telling

    session, passages = telling.recap(context.campaign, session, terminal.track, players=players)
    return Result(
        as_json,
        lambda: {
            "session": session,
            "players": players,
            "lines": telling.fitted(passages, 80),
            "passages": [{"topic": each.topic.noun, "text": each.text, "entry": each.entry} for each in passages],
        },
        lambda: telling.fitted(passages, terminal.width()),
    )
