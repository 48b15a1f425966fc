"""`expect SUBJECT FIELD=VALUE ...` in a session file."""

from collections.abc import Sequence
from typing import Any

from cli.context import CommandContext
from cli.render import json_forms
from ledger import names
from ledger.errors import Malformed, Refused
from ledger.numbers import plain_signs
from projections import board, outcomes

TOLERANCE = 0.01


def expect(context: CommandContext, words: Sequence[str]) -> None:
    if len(words) < 2 or not all("=" in word for word in words[1:]):
        raise Malformed("`expect` takes a subject, then FIELD=VALUE.", "It goes like `expect Zosia stun=20 body=9`.")
    subject, fields = words[0], _fields(context, words[0])
    for word in words[1:]:
        field, _, wanted = word.partition("=")
        field = field.lower().replace("-", "_")
        if field not in fields:
            raise Refused(f"{subject} has no field '{field}'.", names.suggest(field, fields))
        if not _agrees(fields[field], wanted):
            raise Refused(
                f"Expected {subject} {field}={wanted}, but it is {_shown(fields[field])}.",
                "Mend this line or an earlier one. With the line taken out, `hero replay FILE` shows what happens.",
            )


def _fields(context: CommandContext, subject: str) -> dict[str, Any]:
    campaign = context.campaign
    if subject.lower() == "campaign":
        return dict(board.status(campaign.position.story_state, campaign.tip, [])["campaign"])
    if subject.lower() != "last":
        return board.character_status(campaign.character(subject), campaign.state)
    if context.last is None:
        raise Refused("`expect last` comes before any command.", "Put it after the command that it checks.")
    row = context.last.row
    if row.target or row.moved_to:
        return json_forms.correction_result(context.last)
    return outcomes.result(row.entries[0], row.entries[0].events)


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return ",".join(str(item["name"] if isinstance(item, dict) else item) for item in value) or "none"
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _agrees(actual: Any, wanted: str) -> bool:
    if isinstance(actual, int | float) and not isinstance(actual, bool):
        try:
            return abs(actual - float(plain_signs(wanted))) <= TOLERANCE + 1e-9
        except ValueError:
            return False
    if isinstance(actual, list | dict):
        return sorted(map(names.key, _shown(actual).split(","))) == sorted(map(names.key, wanted.split(",")))
    return names.key(_shown(actual)) == names.key(wanted)
