"""`hero serve`: the live view. `hero --help` imports this module, so the rest loads only when it runs."""

import sys
from contextlib import suppress

import click

from cli import terminal
from cli.click_ext import INTEGER, command
from cli.context import CommandContext
from cli.results import Result
from ledger import limits

PORT = 4376


@command("serve", "serve --lan")
@click.option("--port", type=INTEGER, default=PORT, metavar="N", help=f"{PORT} unless given; 0 takes any that is free.")
@click.option("--lan", is_flag=True, help="Open the players' page to this network, and print its QR code.")
@click.option("--new-keys", is_flag=True, help="Make new links. The old ones stop working.")
def serve(context: CommandContext, port: int, lan: bool, new_keys: bool, as_json: bool) -> Result:
    """Show the game in a browser, as it is played.

    There is one page for you, and one for the players that holds only what they know. Both only read: go on typing
    in another terminal. Ctrl-C stops it.
    """
    from cli.web import access, network, qr_code, server
    from cli.web.watch import Watch

    limits.within("--port", port, 0, 65535)
    room = network.own_addresses() if lan else []
    with suppress(KeyboardInterrupt), network.listen(port, lan=lan) as listener:
        watch = Watch(context.path, terminal.track)
        held, warnings = access.saved_keys(context.path, renew=new_keys)
        links = network.Links(held, listener.getsockname()[1], room)
        with server.running(watch, held, listener):
            terminal.show(Result(as_json, links.as_json, links.lines, warnings=warnings))
            if lan and not as_json:  # `show` would fold the lines and take out their colours
                code = qr_code.lines(links.players[0], in_colour=terminal.takes_colour(sys.stdout))
                print("", *code, sep="\n", flush=True)
            for notice in watch.follow():
                terminal.say([notice], err=True)
    return Result(False, dict, list)
