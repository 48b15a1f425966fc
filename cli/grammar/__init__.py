"""One grammar for the shell, the prompt and session files: from words to typed commands, and back."""

from importlib import import_module

from cli.grammar.verb import Verb


def verb_for(kind: str) -> Verb:
    """The grammar of a stored command."""
    verbs: dict[str, Verb] = import_module("cli.grammar.play").VERBS
    if kind not in verbs:
        verbs = import_module("cli.grammar.setup").VERBS
    return verbs[kind]
