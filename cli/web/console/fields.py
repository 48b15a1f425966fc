"""A form's fields as the words of a command, so that a template can make any line without code of its own."""

from collections.abc import Iterable

from cli.grammar import words

Fields = Iterable[tuple[str, str]]


def as_words(fields: Fields) -> list[str]:
    """A form's fields as the rest of a line. One that is empty is left out.

    `word` is an argument, `switch` is a flag, `--range` is that option, and `Goblin:` or `xp+=` is joined to its value.
    """
    arguments, options = [], []
    for name, value in fields:
        if not (value := value.strip()):
            continue
        if name == "word":
            arguments.append(value)
        elif name.endswith((":", "=")):
            arguments.append(name + value)
        elif name == "switch":
            options.append(value)
        elif name.startswith("--"):
            options += [name, value]
    return words.in_order(arguments, options)
