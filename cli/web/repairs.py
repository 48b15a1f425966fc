"""The command lines that correct an entry, for the GM to copy."""

import re

from cli.grammar import words
from cli.grammar.lines import as_declared
from ledger.entries import Entry

_PLAIN = re.compile(r"[\w.,:/=+-]+")
_UNQUOTABLE = re.compile(r'[$`\\!%"“”„‟]')
"""Within double quotes, a shell or the prompt still reads something into these."""


def repairs(entry: Entry) -> list[str]:
    """Each means the same in a shell and at the prompt. A command that would not is left for the GM to add."""
    if entry.kind == "init":
        return []
    amend, given = f"hero amend {entry.number}", words.split_with_comment(as_declared(entry), 1 << 30)[0]
    if entry.kind != "enlist" and not _UNQUOTABLE.search("".join(given)):
        amend = " ".join([amend, *(word if _PLAIN.fullmatch(word) else f'"{word}"' for word in given)])
    return [amend, f"hero retract {entry.number}"]
