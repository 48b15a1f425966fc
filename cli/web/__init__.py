"""`hero serve` and `hero open`. `hero --help` imports this module, so the rest loads only when one of them runs."""

import click

from cli.click_ext import INTEGER, Function, command
from cli.context import CommandContext
from cli.results import Result

PORT = 4376


def server_options(function: Function) -> Function:
    for option in (
        click.option("--new-keys", is_flag=True, help="Make new links. The old ones stop working."),
        click.option("--lan", is_flag=True, help="Open the players' page to this network, and print its QR code."),
        click.option(
            "--port", type=INTEGER, default=PORT, metavar="N", help=f"{PORT} unless given; 0 takes any that is free."
        ),
    ):
        function = option(function)
    return function


@command("serve", "serve --lan")
@server_options
def serve(context: CommandContext, port: int, lan: bool, new_keys: bool, as_json: bool) -> Result:
    """Show the game in a browser, as it is played.

    There is one page for you, and one for the players that holds only what they know. Both only read: go on typing
    in another terminal. Ctrl-C stops it.
    """
    from cli.web import serving

    return serving.until_stopped(context, port, lan=lan, new_keys=new_keys, as_json=as_json, with_console=False)


@command("open", "open --lan")
@server_options
def open_console(context: CommandContext, port: int, lan: bool, new_keys: bool, as_json: bool) -> Result:
    """Run the game from a browser, by taps.

    It is `serve`, with a console on your page. With no campaign here, its first page makes one. It opens the browser,
    unless --json is given. Ctrl-C stops it.
    """
    from cli.web import serving

    return serving.until_stopped(context, port, lan=lan, new_keys=new_keys, as_json=as_json, with_console=True)
