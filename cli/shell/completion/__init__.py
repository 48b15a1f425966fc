"""Completion: `offers` knows what may come next, for the prompt and the shells alike, and `shells` tells a shell."""

import sys

import click

from cli import terminal
from cli.click_ext import command
from cli.context import CommandContext
from cli.shell.completion.shells import SHELLS, VARIABLE


@command("completion", "completion bash")
@click.argument("shell", type=click.Choice(list(SHELLS), case_sensitive=False), metavar="|".join(SHELLS))
def completion(context: CommandContext, shell: str, as_json: bool) -> None:
    """Print the script that makes Tab work in your shell.

    Tab then completes commands, options, characters and their gear. Add one line to your shell's start-up file, and
    open a new terminal:

    \b
      ~/.bashrc                   eval "$(hero completion bash)"
      ~/.zshrc                    eval "$(hero completion zsh)"
      ~/.config/fish/config.fish  hero completion fish | source
    """
    script = SHELLS[shell](completion, {}, "hero", VARIABLE).source()
    if as_json:
        terminal.say_json({"shell": shell, "script": script})
    else:
        sys.stdout.write(script)  # as it is: folding a long line would break it
