"""`make reference`: the command reference, made from each command's own `--help`."""

import click

from cli import catalogue
from cli.click_ext import SETTINGS
from cli.shell.hero import hero

_OPENING = """\
# Commands

This page is made from each command's `--help` by `make reference`. [Typing commands](typing.md) says how names,
dice and session files are written, and [JSON](json.md) says what `--json` gives.
"""


def _help(command: click.Command, name: str) -> str:
    return f"```text\n{command.get_help(click.Context(command, info_name=name, terminal_width=100, **SETTINGS))}\n```\n"


def reference() -> str:
    parts = [_OPENING, _help(hero, "hero")]
    for task, names in catalogue.TASKS.items():
        parts.append(f"## {task}\n")
        parts += [f"### {name}\n\n{_help(catalogue.find(name), f'hero {name}')}" for name in names]
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
