"""One grammar for the shell, the prompt and session files: from words to typed commands, and back."""

from importlib import import_module

from cli.grammar.verb import Verb


def verb_for(kind: str) -> Verb:
    """The grammar of a stored command."""
    for subject in ("play", "setup", "magic"):
        verbs: dict[str, Verb] = import_module(f"cli.grammar.{subject}").VERBS
        if kind in verbs:
            return verbs[kind]
    raise KeyError(kind)
