"""Tab completion for bash, zsh and fish, over click's protocol. `offers` works out the words, for the prompt too.

Click's script works for zsh. Its scripts for bash and fish cut a name at spaces or commas, and bash's cuts `KEY=VALUE`
at the sign. Ours send the line up to the cursor in COMP_WORDS, with no COMP_CWORD, and it is split here.
"""

import os
import re
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click
from click.shell_completion import BashComplete, FishComplete, ShellComplete, ZshComplete, add_completion_class

from cli.click_ext import command
from cli.context import DEFAULT_FILE, CommandContext
from cli.results import Outcome, Result, Stream

VARIABLE = "_HERO_COMPLETE"

_BASH = r"""%(complete_func)s() {
    local item
    COMPREPLY=()
    while IFS= read -r item; do
        case $item in
            file,*) compopt -o default 2>/dev/null ;;
            plain,*) COMPREPLY+=("${item#plain,}") ;;
        esac
    done <<< "$(env COMP_WORDS="${COMP_LINE:0:COMP_POINT}" %(complete_var)s=bash_complete %(prog_name)s 2>/dev/null)"
    if [[ ${COMPREPLY[0]-} == *[=:+-] ]]; then compopt -o nospace 2>/dev/null; fi
    return 0
}
complete -o nosort -F %(complete_func)s %(prog_name)s 2>/dev/null || complete -F %(complete_func)s %(prog_name)s
"""
_AFTER_CLICKS_ZSH = r"""
%(complete_func)s_tidily() {  # no space after KEY= or STR+, and what was typed stays until there is more to put
    %(complete_func)s
    if (( compstate[nmatches] == 1 )); then [[ $compstate[unambiguous] == *[=:+-] ]] && compstate[insert]=1
    elif (( $#compstate[unambiguous] < $#PREFIX )) && [[ $compstate[insert] != *menu ]]; then compstate[insert]=
    fi
    (( compstate[nmatches] ))
}
compdef %(complete_func)s_tidily %(prog_name)s
"""
_START_ZSH_COMPLETION = "#compdef %(prog_name)s\n(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }\n"
_FISH = r"""function %(complete_func)s
    set -l line (commandline -cp)
    for item in (env COMP_WORDS="$line" %(complete_var)s=fish_complete %(prog_name)s 2>/dev/null)
        set -l parts (string split -m 1 , -- $item)
        if test "$parts[1]" = file
            __fish_complete_path (commandline -ct)
        else if test "$parts[1]" = plain
            printf '%%s\n' $parts[2]
        end
    end
end
complete --erase --command %(prog_name)s
complete --no-files --keep-order --command %(prog_name)s --arguments '(%(complete_func)s)'
"""


class Typed(NamedTuple):
    words: list[str]  # the last is the one under the cursor, and may be empty
    quote: str  # that is still open
    settled: int  # how much of the last word bash keeps: it replaces only what follows `=`, `:` or an open quote


def split(line: str) -> Typed:
    """A shell's line as far as the cursor."""
    words, quote, settled, opened, begun = [""], "", 0, 0, False
    for piece in re.findall(r"(?s)\\.|.", line):
        if piece.isspace() and not quote:
            if begun:
                words.append("")
            settled, begun = 0, False
            continue
        begun = True
        if piece == quote:
            quote = ""
        elif piece in ("'", '"') and not quote:
            quote, opened = piece, len(words[-1])
        else:
            words[-1] += piece if quote == "'" else piece[-1]
            if piece in ("=", ":") and not quote:
                settled = len(words[-1])
    return Typed(words, quote, opened if quote else settled)


class _Shell(ShellComplete):
    typed = Typed([""], "", 0)

    def source(self) -> str:
        return self.source_template % self.source_vars()

    def get_completion_args(self) -> tuple[list[str], str]:
        if "COMP_CWORD" in os.environ:
            return super().get_completion_args()
        self.typed = split(os.environ["COMP_WORDS"])
        return self.typed.words[1:-1], self.typed.words[-1]

    def get_completions(self, args: list[str], incomplete: str) -> list[Any]:
        from cli.shell.completion import offers
        from ledger.campaign import Campaign

        own_options = click.Command("hero", params=self.cli.params)
        parsed = own_options.make_context("hero", [*args], resilient_parsing=True, allow_interspersed_args=False)
        if not parsed.args:
            return super().get_completions(args, incomplete.lower())
        path = Path(os.path.expandvars(parsed.params["file"] or DEFAULT_FILE)).expanduser()
        with ExitStack() as opened:
            campaign = cache(lambda: opened.enter_context(Campaign.open(path, read_only=True)))
            return offers.after(parsed.args, incomplete, campaign)

    def complete(self) -> str:
        with suppress(Exception):  # an error message would garble the line being typed
            return super().complete()
        return ""


class Bash(_Shell, BashComplete):
    source_template = _BASH

    def format_completion(self, item: Any) -> str:
        """Bash inserts a reply as it stands, so it is quoted here."""
        text = item.value[self.typed.settled :]
        if self.typed.quote == "'":
            text = text.replace("'", r"'\''")
        elif self.typed.quote:
            text = re.sub(r'["$`\\]', r"\\\g<0>", text).replace("!", r'"\!"')
        elif "COMP_CWORD" not in os.environ:
            text = re.sub(r"[^-\w=,.+/\x80-\U0010ffff]", r"\\\g<0>", text)
        return f"{item.type},{text}"


class Zsh(_Shell, ZshComplete):
    source_template = _START_ZSH_COMPLETION + ZshComplete.source_template + _AFTER_CLICKS_ZSH


class Fish(_Shell, FishComplete):
    source_template = _FISH

    def format_completion(self, item: Any) -> str:
        """The form that our script reads. Click's own differs between its versions."""
        return f"{item.type},{item.value}\t{item.help}" if item.help else f"{item.type},{item.value}"


SHELLS: dict[str, type[_Shell]] = {"bash": Bash, "zsh": Zsh, "fish": Fish}
for _shell in SHELLS.values():
    add_completion_class(_shell)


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
