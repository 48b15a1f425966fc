"""The one filter between the story and the players. `docs/players.md` says what passes it.

`players.tell` takes what the players know and one entry, and gives what they then know and what they are shown. It
never reads the true state of the game, and of a secret entry only whose Phase it ended and whom it spawned. `learning`
folds each event into the `Knowledge`, and `retelling` words it. Both work from lists of what is allowed, so a new kind
of event is left out until it joins them.
"""
