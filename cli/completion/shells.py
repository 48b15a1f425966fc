"""Completion for bash, zsh and fish, over click's protocol.

Click's own scripts split a name at its spaces or commas, and `KEY=VALUE` at its sign. Ours send the line up to the
cursor in COMP_WORDS, with no COMP_CWORD, and it is split here. A request in click's own form is answered too.
"""

import os
import re
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
    add_completion_class,
)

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
    if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
    return 0
}
complete -o nosort -F %(complete_func)s %(prog_name)s 2>/dev/null || complete -F %(complete_func)s %(prog_name)s
"""
_ZSH = r"""#compdef %(prog_name)s
%(complete_func)s() {
    local kind word about line="${(j: :)words[1,CURRENT]}"
    local -a response whole keys matching
    response=("${(@f)$(env COMP_WORDS="$line" %(complete_var)s=zsh_complete %(prog_name)s 2>/dev/null)}")
    for kind word about in $response; do
        if [[ $kind == file ]]; then _files
        elif [[ $word == *= ]]; then keys+=("$word")
        elif [[ $about == _ ]]; then whole+=("${word//:/\\:}")
        else whole+=("$word:$about")
        fi
    done
    matching=(-M 'm:{[:lower:][:upper:]}={[:upper:][:lower:]}')
    (( $#whole + $#keys == 1 )) && matching=(-U)
    (( $#whole )) && _describe -V %(prog_name)s whole $matching
    (( $#keys )) && compadd $matching -S '' -a keys
    (( compstate[nmatches] ))
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    %(complete_func)s "$@"
else
    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
    compdef %(complete_func)s %(prog_name)s
fi
"""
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
            words += [""] * begun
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
        from cli.completion import offers

        path, at = os.environ.get("HERO_FILE") or "campaign.db", 0
        while at < len(args) and args[at].startswith("-"):
            flag, joined, value = re.sub("^-f(?=.)", "-f=", args[at]).partition("=")
            if flag in ("-f", "--file", "--seed") and not joined:
                at += 1
                value = "".join(args[at : at + 1])
            if flag in ("-f", "--file"):
                path = os.path.expandvars(value)
            at += 1
        with closing(offers.Lookup(lambda: _opened(path))) as lookup:
            if at > len(args) or (at == len(args) and incomplete.startswith("-")):
                found = offers.within(self.cli, args, incomplete, lookup)
            else:
                found = offers.after(args[at:], incomplete, lookup)
        return [
            CompletionItem(incomplete, "file") if each is offers.FILES else CompletionItem(each.word, help=each.about)
            for each in found
        ]

    def complete(self) -> str:
        try:
            return super().complete()
        except Exception:  # whatever the trouble, the middle of a half-typed line is no place to report it
            return ""


def _opened(path: str) -> Any:
    from ledger.campaign import Campaign

    return Campaign.open(Path(path).expanduser(), read_only=True)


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
    source_template = _ZSH

    def format_completion(self, item: Any) -> str:
        return "file\n_\n_" if item.type == "file" else super().format_completion(item)


class Fish(_Shell, FishComplete):
    source_template = _FISH


SHELLS: dict[str, type[_Shell]] = {"bash": Bash, "zsh": Zsh, "fish": Fish}
for _shell in SHELLS.values():
    add_completion_class(_shell)
