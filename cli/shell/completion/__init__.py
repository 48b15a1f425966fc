"""Completion: `offers` knows what may come next, for the prompt and the shells alike, and `shells` tells a shell."""

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Outcome, Result, Stream
from cli.shell.completion.shells import SHELLS, VARIABLE


@command("completion", "completion bash")
@click.argument("shell", type=click.Choice(list(SHELLS), case_sensitive=False), metavar="|".join(SHELLS))
def completion(context: CommandContext, shell: str, as_json: bool) -> Outcome:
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
        return Result(as_json, lambda: {"shell": shell, "script": script}, list)
    return Stream(lambda file: file.write(script.encode()))  # as it is: folding a long line would break it
