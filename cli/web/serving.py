"""Starting the server, giving out its links, and following the campaign until Ctrl-C."""

import sys
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress

from cli import terminal
from cli.backing_up import BackedUp, back_up
from cli.context import CommandContext
from cli.results import Result
from cli.web import access, network, qr_code, server
from cli.web.console.desk import Desk
from cli.web.watch import Watch
from ledger import limits


def until_stopped(
    context: CommandContext, port: int, *, lan: bool, new_keys: bool, as_json: bool, with_console: bool
) -> Result:
    limits.within("--port", port, 0, 65535)
    room = network.own_addresses() if lan else []
    with suppress(KeyboardInterrupt), network.listen(port, lan=lan) as listener, ExitStack() as stack:
        desk = stack.enter_context(closing(Desk(context.path, context.seed))) if with_console else None
        if desk:
            context.track = desk.right_of_way.track
        watch = Watch(context.path, context.track, at_once=not desk)
        held, warnings = access.saved_keys(context.path, renew=new_keys)
        links = network.Links(held, listener.getsockname()[1], room, with_console)
        if desk:
            desk.players_link, desk.on_move = links.players[0], watch.move_to
        with server.running(watch, held, listener, desk):
            terminal.show(Result(as_json, links.as_json, links.lines, warnings=warnings))
            if lan and not as_json:  # `show` would fold the lines and take out their colours
                code = qr_code.lines(links.players[0], in_colour=terminal.takes_colour(sys.stdout))
                print("", *code, sep="\n", flush=True)
            if desk and not as_json:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(links.gm,), daemon=True).start()
            if desk:
                terminal.warn(_back_up(context).warnings)
            for notice in watch.follow(desk.right_of_way.give) if desk else watch.follow():
                terminal.say([notice], err=True)
    result = (_back_up(context) if with_console else BackedUp()).added_to(Result(False, dict, list))
    return result._replace(lines=list) if as_json else result


def _back_up(context: CommandContext) -> BackedUp:
    """As the prompt does, at its start and its end."""
    with closing(context):
        return back_up(context, only_if_due=True) if context.path.exists() else BackedUp()
