"""`whatif`: the same dice in a changed story."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from cli import terminal
from cli.click_ext import INTEGER, command
from cli.context import CommandContext
from cli.results import Result
from ledger import names
from ledger.errors import Malformed
from ledger.rules import switches

if TYPE_CHECKING:
    from ledger.campaign import Amendment
    from ledger.entries import Entry
    from projections.whatif import Revise


def read_rules(typed: Sequence[str]) -> dict[str, str]:
    """A preset stands for all its switches. A single switch overrides it, in whichever order they come."""
    presets: dict[str, str] = {}
    singles: dict[str, str] = {}
    for word in typed:
        switch, sign, value = word.partition("=")
        if switch and value:
            singles |= [switches.read_switch(switch, value)]
        elif not sign and names.key(word) in switches.PRESETS:
            presets = switches.settings(switches.PRESETS[names.key(word)])
        else:
            raise Malformed(
                f"'{word}' is not SWITCH=VALUE or a preset.", "Try --rule piercing=half; `rules` lists them."
            )
    return presets | singles


def _amendment(context: CommandContext, typed: str) -> tuple[str, "Revise"]:
    from cli.commands import revising
    from cli.grammar import words
    from ledger.engine.cup import Cup

    given = words.split(typed.strip().removeprefix("#"))
    if len(given) < 2:
        raise Malformed("--amend needs an entry and what to change.", 'Put both in quotes: --amend "57 --damage 9".')

    def amendment(entry: "Entry") -> "Amendment":
        revision = revising.amendment(entry, given[1:], context.campaign)
        return revision.of(entry, revision.common, Cup(revision.dice, entry.dice))

    return given[0], lambda target: amendment(target.entry).apply(target)


@command("whatif", 'whatif --fight 2 --rule piercing=half --amend "57 --roll 14"')
@click.option(
    "--fight", type=INTEGER, metavar="N", help="Change the rules from this fight's start, and stop at its end."
)
@click.option("--rule", multiple=True, metavar="SWITCH=VALUE", help="Play by this rule, or a whole preset. It repeats.")
@click.option("--without", multiple=True, metavar="REF", help="Leave this entry out. It repeats.")
@click.option(
    "--amend", multiple=True, metavar='"REF OPTION..."', help="Change this entry, as `amend` would. It repeats."
)
def whatif(
    context: CommandContext,
    fight: int | None,
    rule: tuple[str, ...],
    without: tuple[str, ...],
    amend: tuple[str, ...],
    as_json: bool,
) -> Result:
    """Replay the same dice in a changed story.

    It is shown beside what happened. Nothing is written, and no die is rolled.
    """
    from cli.render import whatif as render
    from projections import whatif as stories

    rules, amendments = read_rules(rule), [_amendment(context, typed) for typed in amend]
    campaign = context.campaign
    result = stories.whatif(campaign, fight=fight, rules=rules, without=without, amend=amendments, track=terminal.track)
    asked = [*rule, *(f"without {ref}" for ref in without), *(f"amend {typed}" for typed in amend)]
    return Result(
        as_json, lambda: render.as_json(result, fight, campaign.tip), lambda: render.told(result, fight, asked)
    )
