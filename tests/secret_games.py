"""Random games in which every secret, and every sheet of another side, holds a word or number found nowhere else.

Any command in `tests/games.py` is played here too, both openly and in secret. `PLANTED` has secrets that come out in
the course of play. Those that a command names outright are derived from the grammar, in `test_named_secrets.py`.
"""

import re

from tests.games import Dealer

PLANTED = [
    # A line that hides {word} or {number}, then open lines that could bring it out.
    ("note {word} --secret",),
    ("session start {word} --secret", "session end"),
    ("fight end --secret", "fight start {word} --secret", "phase 1"),
    ("add {word} STUN={number} --side {word}side --secret", "phase 1"),
    ("add Spy{n} BODY={number} --side {word} --secret", "attack Spy{n} {me} --force", "copy Spy{n} Twin{n}"),
    ("set {me} name={word} --secret", "check {word} DEX", "set {word} name=Renamed{n}"),
    ("set {me} side={word} species={word}kin --secret", "copy {me} Copy{n}", "set {me} species=elf side=foes"),
    ("set {me} STUN={number} --secret", "copy {me} Copy{n}", "heal {me} 2d6", "set {me} STUN=25"),
    ("set {me} END={number} --secret", "fight end", "rest", "spend {me} --end 1"),
    ("set {me} OCV={number} --secret", "attack {me} {other} --force", "block {me} {other} --force"),
    ("set {me} DCV={number} --secret", "attack {other} {me} --force"),
    ("set {me} PD={number} --secret", "hurt {me} 2d6", "set {me} PD=3"),
    ("set {me} REC={number} --secret", "recover {me} --force"),
    ("levels {me} --ocv {number} --secret", "attack {me} {other} --force", "levels {me} --ocv 1"),
    ("skill {me} {word} {number} --secret", "check {me} {word}", "discard {me} {word}"),
    ("skill {me} acting {number} --secret", "feint {me} --force", "skill {me} acting 12"),
    ("mark {me} {word} --secret", "mark {me} prone", "unmark {me} {word}"),
    ("weapon {me} {word} 1d6 --inflicts {word}ed --secret", "attack {me} {other} --with {word} --roll 17 --force"),
    (
        "weapon {me} {word} 1d6 --secret",
        "attack {me} {other} --with {word} --roll 3 --force",
        "fumble {me} --drop {word}",
    ),
    (
        "weapon {me} {word} 1d6 --killing --secret",
        "deadly-blow {me} skill 1d6 --end 1 --with {word}",
        "discard {me} {word}",
    ),
    ("weapon {me} {word} 1d6 --ranged --autofire 3 --secret", "suppress {me} --with {word} --shots 2 --force", "phase"),
    ("weapon {me} sling 1d6 --ammo {number} --secret", "reload {me} sling", "weapon {me} sling 1d6"),
    ("weapon {me} {word} 1d6 --dcv {number} --secret", "dodge {me} --with {word} --force", "unequip {me} {word}"),
    ("armour {me} {word} {number} --secret", "hurt {me} 3d6", "copy {me} Copy{n}", "discard {me} {word}"),
    ("armour {me} {word} 2 --innate --secret", "hurt {me} 3d6", "equip {me} {word}"),
    ("sustain {me} {word} --end 1 --force --secret", "phase 1", "phase 1", "release {me} {word}"),
    ("terrain {word} {number} --secret", "fight end", "travel --km 5 --terrain {word} --force"),
    ("terrain bog {number} --secret", "terrain bog 1"),
    ("set {me} STUN={number} --secret", "set {me} STUN+=10"),
    ("levels {me} --with fist --ocv {number} --secret", "attack {me} {other} --with fist --force"),
    ("weapon {me} {word} 1d6 --secret", "levels {me} --with {word} --ocv 1", "attack {me} {other} --with {word} --hit"),
    ("effect {me} {word} OCV+{number} --for 9turns --secret", "attack {me} {other} --force", "lift {me} {word}"),
    ("effect {me} {word} OCV/2 --for 1phase --secret", "attack {me} {other} --force", "phase 1", "phase 1"),
    ("effect {me} {word} --hurts 1d6 --secret", "phase 1", "fight end", "rest --force"),
    ("effect {me} hex --for 9d", "effect {me} hex PRE+{number} --for {number}h --secret", "fight end", "rest"),
    ("sustain {me} {word} --end 1 --force --secret", "effect {me} glow --while {me}:{word}", "release {me} {word}"),
    ("power {me} {word} 2d6 --aid STR --secret", "use {me} {word} {me} --force", "fight end", "rest"),
    ("power {me} {word} 2d6 --heals --activation 3 --secret", "use {me} {word} {me} --force"),
    (
        "power {other} {word} 9d6 --entangle --secret",
        "attack {other} {me} --with {word} --hit --force",
        "escape {me} --force",
    ),
    (
        "weapon {me} {word} 1d6 --requires DEX --requires-mod 2 --secret",
        "attack {me} {other} --with {word} --force",
    ),
    ("reserve {me} {word} {number} 1 --secret", "weapon {me} wand 1d6 --end 1 --from {word}", "discard {me} {word}"),
    ("reserve {me} well 9 1", "reserve {me} well {number} 1 --secret", "power {me} zap 1d6 --heals --from well"),
    ("trait {me} vulnerable {word} 2 --secret", "hurt {me} 2d6 --sfx {word}", "discard {me} vulnerable"),
    ("trait {me} note {word} --secret", "copy {me} Copy{n}", "discard {me} note"),
    ("note Rain. --label {word}",),
    ("note {word}", "undo --reason {word}why"),
    ("note {word}", "retract last --reason {word}why"),
    ("note {word}", "amend last note Reeds."),
    ("note {word}", "amend last --secret"),
    (
        "weapon {me} {word} 1d6 --secret",
        "windup {me} {other} --with {word} --force",
        "phase 1",
        "attack {me} {other} --as haymaker --hit",
    ),
    (
        "weapon {me} {word} 1d6 --hand --secret",
        "attack {me} {other} --as grab --with {word} --hit --force",
        "let-go {me}",
    ),
    (
        "weapon {me} {word} 1d6 --doses 2 --secret",
        "weapon {me} sting 1d6 --then {word}",
        "attack {me} {other} --with sting --hit --force",
        "phase 1",
        "fight end",
        "wait 1min --force",
    ),
    ("sustain {me} {word} --end 1 --force --secret", "object wall{n} 3 0 --while {me}:{word}", "release {me} {word}"),
    ("object gate{n} {number} {number}", "hurt gate{n} 2d6 --by {me}", "hurt {me} 2d6 --behind gate{n}"),
    ("object {word} 1 1 --secret", "hurt {me} 1d6", "phase 1"),
    ("set {me} flight={number} --secret", "move {me} 3 --using flight --force"),
    ("add Foe{n} STR={number} --side foes", "attack Foe{n} {me} --as shove --hit --force"),
    ("add Foe{n} OCV={number} --side foes", "attack Foe{n} {me} --hit --roll-with 9 --force"),
    (
        "add Foe{n} --side foes",
        "weapon Foe{n} bile 1d6 --doses 2 --piercing {number}",
        "attack Foe{n} {me} --hit --force",
    ),
    (
        "power {other} {word} 20d6 --mind control --secret",
        "attack {other} {me} --with {word} --hit --force",
        "phase 1",
        "breakout {me} --roll 17 --force",
        "fight end",
        "wait 5min --force",
    ),
    (
        "power {me} {word} --gives PRE+{number} --invisible --secret",
        "sustain {me} {word} --force",
        "release {me} {word}",
    ),
    ("power {me} {word} 2d6 --effect-only --secret", "attack {me} {other} --with {word} --hit --force"),
    (
        "weapon {me} wand 1d6",
        "weapon {me} wand 1d6 --reminder {word} --secret",
        "attack {me} {other} --with wand --force",
    ),
    ("armour {me} {word} 9 --activation 11 --innate --secret", "hurt {me} 2d6", "hurt {me} 2d6"),
    ("trait {me} immune {word} --secret", "hurt {me} 2d6 --sfx {word}"),
    ("trait {me} absorbs PRE {number} --secret", "hurt {me} 2d6", "discard {me} absorbs"),
    ("trait {me} levels {number} {word} --secret", "levels {me} --ocv 1", "discard {me} levels"),
    ("set {me} OMCV={number} --secret", "set {me} ECV+=1", "set {me} ECV=3"),
    ("weapon {me} tk 0 --telekinesis {number} --secret", "attack {me} {other} --as grab --with tk --hit --force"),
    # The bestiary.
    ("add {word} STUN={number} --shelve", "weapon {word} bite 1d6 --note {word}", "set {word} PD=3", "remove {word}"),
    (
        "fight end",
        "add {word} --side foes",
        "shelve {word}",
        "copy {word} {word}kin --shelve",
        "trait {word} unstunnable",
    ),
    ("add Beast{n}x STUN={number} --side foes --shelve", "spawn Beast{n}x:2", "hurt Beast{n}x1 2d6"),
    ("add Beast{n}x --shelve", "set Beast{n}x STUN={number} side={word} --secret", "spawn Beast{n}x"),
    # The sheets of another side.
    ("add Foe{n} STUN={number} species={word} --side foes", "hurt Foe{n} 2d6", "heal Foe{n} 1d6", "copy Foe{n} Cub{n}"),
    ("add Foe{n} OCV={number} --side foes", "attack Foe{n} {me} --force", "block {me} Foe{n} --force"),
    ("add Foe{n} DCV={number} --side foes", "attack {me} Foe{n} --force", "set Foe{n} DCV=3"),
    ("add Foe{n} REC={number} --side foes", "recover Foe{n} --force", "sustain Foe{n} {word} --end 1 --force"),
    ("add Foe{n} --side foes", "armour Foe{n} {word} {number} --innate", "hurt Foe{n} 2d6 --by {me}"),
    ("add Foe{n} --side foes", "skill Foe{n} stealth {number}", "check Foe{n} stealth"),
    ("add Foe{n} --side foes", "weapon Foe{n} bow 1d6 --ammo {number}", "reload Foe{n} bow"),
    ("add Foe{n} --side foes", "trait Foe{n} vulnerable {word} 2", "hurt Foe{n} 2d6 --sfx {word} --by {me}"),
    ("add Foe{n} --side foes", "hurt Foe{n} 1d6", "trait Foe{n} note {word}", "reserve Foe{n} {word}s {number} 1"),
    ("add Foe{n} --side foes", "hurt Foe{n} 1d6", "effect Foe{n} rage STR+{number} --for 2d", "fight end", "rest"),
    ("add Foe{n} PowD={number} --side foes", "power {me} sap 2d6 --drain STR", "attack {me} Foe{n} --with sap --hit"),
    ("add Foe{n} EGO={number} --side foes", "presence {me} Foe{n} --force"),
    (
        "add Foe{n} EGO={number} --side foes",
        "power {me} sway 2d6 --mind control",
        "attack {me} Foe{n} --with sway --hit",
    ),
    ("add Foe{n} --side foes", "armour Foe{n} {word} 2 --activation 11", "hurt Foe{n} 2d6 --by {me}"),
]
_MARKER = re.compile(r"zq[0-9]{4}|(?<![\w.])[5-9][0-9]{2}7(?![0-9a-z])", re.IGNORECASE)


def markers(text):
    """All in some text that has the shape of a planted word or number."""
    return {found.lower() for found in _MARKER.findall(text)}


class Planter:
    def __init__(self, game, random):
        self.game, self.random = game, random
        self.count = 0
        self.planted = set()
        self.rows_played, self.refused = set(), []

    def play(self, rows, lines_between):
        for row in rows:
            self._plant(row)
            for _ in range(lines_between):
                self._any_line()

    def _fresh(self):
        self.count += 1
        return {"word": f"zq{self.count:04}", "number": 5007 + 10 * self.count, "n": self.count}

    def _plant(self, row):
        dealer, fresh = Dealer(self.random, self.game.campaign.state), self._fresh()
        party = dealer.someone(lambda each: each.alive and each.sheet.side == "party")
        people = {"me": party, "other": dealer.someone(lambda each: each.alive and each.name != party)}
        for template in row:
            line = template.format(**fresh, **people)
            if not self.game.attempt(line):
                self.refused.append(line)
            elif found := markers(line):
                self.planted |= found
                self.rows_played.add(row)

    def _any_line(self):
        line = Dealer(self.random, self.game.campaign.state).any_line()
        if self.random.random() < 0.2 or "side=party" in line:  # done openly, that would hand over a sheet
            word = self._fresh()["word"]
            if self.game.attempt(f"{line} --secret --note {word}"):
                self.planted.add(word)
        else:
            self.game.attempt(line)

    def secrets(self):
        """Less the name of anyone added in secret whom the GM has since named in an open command, or has spawned."""
        added_in_secret, named = set(), set()
        for entry in self.game.campaign.story():
            if entry.secret:
                added_in_secret.update(who for who in entry.names if who.startswith(f"#{entry.number}."))
                continue
            if entry.kind == "spawn":
                named |= markers(" ".join(entry.names.values()))
            for who in added_in_secret.intersection(entry.names):
                if f'"{who}"'.encode() in bytes(entry.args):
                    named |= markers(entry.names[who])
        return self.planted - named
