"""Realistic campaigns of any length: a party of six, groups, magic, manoeuvres, journeys, undos and corrections."""

import random
from contextlib import suppress
from pathlib import Path

from cli.context import CommandContext
from cli.grammar import words
from ledger import Campaign, HeroError
from ledger.model.state import Character
from ledger.rules import mind, phases

PARTY = ("Brannoch", "Wren", "Ysolde", "Odo", "Kestrel", "Tull")
MONSTERS = 100
ENDING = 80
"""Every campaign ends with this many entries of the same kind of fight, still open, for commands to act on."""
ATTACK = "attack Wren Orc1 --roll 12 --damage 4 --location 10 --force"
_TRICKS = {
    "Brannoch": "windup Brannoch {}",
    "Wren": "attack Wren {} --with needle --push 5",
    "Ysolde": "attack Ysolde {} --with charm",
    "Odo": "attack Odo {} --as grab",
    "Kestrel": "attack Kestrel {} --with flask --at 1",
    "Tull": "sustain Tull bulk",
}


class _Full(Exception):
    pass


class _Writer:
    def __init__(self, campaign: Campaign, path: Path, size: int) -> None:
        self.campaign, self.size, self.random = campaign, size, random.Random(1)
        self.context = CommandContext(path, campaign=campaign)
        self.context.script = path  # nothing is printed
        self.attacks: list[int] = []

    def type(self, line: str) -> bool:
        if self.campaign.journal.tip >= self.size:
            raise _Full
        try:
            self.context.execute(words.split(line))
        except HeroError:
            return False
        return True

    def muster(self) -> None:
        for n, name in enumerate(PARTY):
            self.type(f"add {name} STR={13 + n} DEX={19 - n} CON=18 BODY=16 PD=6 SPD={3 + n % 2} load={10 + 4 * n}")
        party = ",".join(PARTY)
        self.type(f"weapon {party} sword 1d6+1 --killing --str-min 12")
        self.type(f"weapon {party} bow 1.5d6 --killing --ranged")
        self.type(f"armour {party} mail 5 --locations 7-14")
        self.type(f"armour {party} helm 6 --locations head")
        self.type(f"skill {party} paramedics 13")
        self.type("reserve Ysolde mana 40 6")
        self.type("power Ysolde wither 3d6 --drain STR --ranged --end 4 --from mana --requires INT")
        self.type("power Odo blessing 2d6 --aid STR --end 2")
        self.type("power Odo mending 3d6 --heals --end 2")
        self.type(f"add Beast STR=20 BODY=14 SPD=3 --side foes --shelve --count {MONSTERS - 1}")
        self.type("add Orc STR=13 DEX=12 CON=13 SPD=3 --side foes --shelve")
        self.type(f"weapon Orc,Beast1-{MONSTERS - 1} axe 1d6 --killing --str-min 10")
        self.type(f"armour Orc,Beast1-{MONSTERS - 1} hides 2")
        self.type("trait Orc vulnerable fire 1.5")
        self.type("weapon Kestrel flask 4d6 --ranged --explosion --sfx fire")
        self.type("weapon Wren venom 1d6 --no-defence --doses 2")
        self.type("weapon Wren needle 1d6 --killing --ranged --if-body --then venom")
        self.type("power Ysolde charm 6d6 --mind control --end 3")
        self.type("power Tull bulk --gives STR+10,DCV-1 --end 1")
        self.type("armour Tull charm 2 --innate --activation 11")

    def evening(self) -> None:
        self.type("session start")
        self.type(f"rules knockback={self.random.choice(('off', 'ground'))}")
        for _ in range(3):
            self.type(f"travel --km {self.random.randint(10, 30)} --terrain open")
            self.type("note Tracks by the stream, a day old and heading north")
            self.type(f"check {self.random.choice(PARTY)} INT")
            self.open_fight()
            self.fight(self.random.randint(40, 80), mistakes=True)
            self.clear_up()
        self.type("session end")

    def open_fight(self, body: int = 10) -> None:
        self.type(f"set Orc BODY={body}")
        self.type("spawn Orc:6")
        self.type("fight start")
        self.type(f"effect {self.random.choice(PARTY)} venom DEX-2 --hurts 1d6 --no-defence --for 2turns")
        self.attacks = []

    def fight(self, length: int, *, mistakes: bool) -> None:
        end = self.campaign.journal.tip + length
        while self.campaign.journal.tip < end:
            if not self.step():
                return
            if mistakes:
                self.blunder()

    def step(self) -> bool:
        """One entry of a fight, or False if a side has fallen."""
        able = [each for each in phases.in_order(self.campaign.state.people) if not each.has("ko", "dead")]
        if len({each.sheet.side for each in able}) < 2:
            return False
        actor = next((each for each in able if each.phase), None)
        if self.settle_what_is_due(able):
            return True
        if actor is None:
            self.type(f"phase {self.random.randint(1, 6)}")
        elif actor.fumbles:
            self.type(f"fumble {actor.name} loses the thread")
        elif actor.has("stunned") or actor.end < 6 or self.random.random() < 0.05:
            self.type(f"recover {actor.name} --force")
        else:
            target = self.random.choice([each for each in able if each.sheet.side != actor.sheet.side]).name
            roll = sum(self.random.randint(1, 6) for _ in range(3))
            if not (self.random.random() < 0.3 and self.something_else(actor.name, target, roll)):
                self.type(f"attack {actor.name} {target} --roll {roll}")
                self.attacks.append(self.campaign.journal.tip)
        return True

    def settle_what_is_due(self, able: list[Character]) -> bool:
        for each in able:
            if mind.breakouts_due(each):
                return self.type(f"breakout {each.name}")
            for tie in (tie for tie in each.ties if tie.ready):
                how, target = "haymaker" if tie.kind == "windup" else "throw", self.campaign.state.characters[tie.other]
                return self.type(f"attack {each.name} {target.name} --as {how}")
        return False

    def something_else(self, actor: str, target: str, roll: int) -> bool:
        """Each has a trick, the casters cast, the orcs attack together, and the rest call out their results."""
        if actor in _TRICKS and self.random.random() < 0.4:
            return self.type(_TRICKS[actor].format(target))
        if actor == "Ysolde":
            return self.type(f"attack Ysolde {target} --with wither --roll {roll}")
        if actor == "Odo":
            return self.type(f"use Odo {self.random.choice(('blessing', 'mending'))} {self.random.choice(PARTY)}")
        if actor in PARTY:
            return self.type(f"attack {actor} {target} --hits-dcv {roll - 5} --stun 12 --body 4 --location chest")
        return self.campaign.journal.tip + 6 <= self.size and self.type("attack foes party")

    def blunder(self) -> None:
        """About one entry in thirty is undone, and one in a hundred corrected."""
        chance = self.random.random()
        if chance < 0.03 and self.attacks[-1:] == [self.campaign.journal.tip]:
            self.type("undo")
            self.attacks.pop()
        elif chance < 0.04 and self.attacks:
            ref = self.random.choice(self.attacks[-15:])
            self.type(self.random.choice((f"retract {ref}", f"amend {ref} --location 10", f"insert {ref} note Rain")))
            for flagged in self.campaign.position.story_state.flags:
                self.type(f"accept {flagged}")

    def clear_up(self) -> None:
        self.type("fight end")
        self.type("remove --side foes")
        for each in self.campaign.state.characters.values():
            for effect in each.effects:
                self.type(f"lift {each.name} {effect.label}")
            if each.body <= 0:
                self.type(f"adjust {each.name} --body {1 - each.body}")
        self.type(f"rest --days {self.random.randint(2, 9)}")


def generate(path: Path, size: int) -> None:
    """A campaign of exactly `size` entries."""
    with Campaign.create(path, title="The long road", seed=1) as campaign:
        writer = _Writer(campaign, path, size)
        writer.muster()
        writer.size = size - ENDING
        while campaign.journal.tip < writer.size:
            with campaign.batch(), suppress(_Full):
                writer.evening()
        writer.size, writer.random = size, random.Random(2)
        with campaign.batch(), suppress(_Full):
            writer.clear_up()
            writer.type("rest --days 60")
            writer.type("rules knockback=off")
            writer.open_fight(body=60)
            while True:
                writer.fight(ENDING, mistakes=False)
                writer.type("note They circle")
