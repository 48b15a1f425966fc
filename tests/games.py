"""Random games, as the lines that a GM would type. Every new command joins `LINES`."""

import json
from pathlib import Path

import attrs

from cli.context import CommandContext
from cli.grammar import words
from ledger import Campaign, HeroError
from ledger.rules import effects, gear, manoeuvres, mind, powers, switches, ties

OPENING = """
add Ann STR=18 DEX=17 CON=15 SPD=4 luck=2 martial=30 load=40
add "Bo Peep" STR=8 SPD=3 BODY=14 STUN=40
add Orc STR=15 SPD=3 BODY=15 STUN=35 species=orc --side foes --count 2
weapon Ann,Orc1-2 sword 1d6+1 --killing --str-min 12
weapon Bo gun 1d6 --killing --ranged --autofire 3 --ammo 9 --end 1
armour Ann,Orc1 mail 4 --locations 7-14
skill Ann,Bo,Orc1-2 acting 12
skill Ann,Bo anatomy:orc 13
deadly-blow Ann anatomy 1d6 --end 1
weapon Ann,Orc2 bomb 2d6 --area --ranged
reserve Bo mana 20 3
power Bo,Orc2 web 2d6 --entangle --ranged
power Bo wither 3d6 --drain STUN --ranged --end 2 --from mana --requires acting
power Ann,Bo might 2d6 --aid BODY --activation 12
weapon Ann,Orc1 venom 1d6 --no-defence --doses 2 --end 1
weapon Ann,Orc1 fang 1d6 --killing --if-body --then venom
weapon Ann,Orc2 mine 3d6 --ranged --explosion
set Ann,Orc1 flight=8
power Bo,Orc2 sway 7d6 --mind control --end 1
power Ann,Orc1 haste --gives DEX+3,running+2,STUN+4 --end 1
object door 2 9
add Imp SPD=4 PRE=25 --side foes --shelve
fight start
phase 2
""".strip().split("\n")
NAMES = ["Ann", "Zoë", "Orc", "Æsc", "李"]
TEXTS = ['He said "run"', "-3 BODY, #2 on the left", "it's a \\ trap", "=SUM(A1)", "<b>&</b> “so”"]


class Dealer:
    """Lines that are often legal in some state, and sometimes not."""

    def __init__(self, random, state):
        self.random, self.state = random, state
        self.everyone = state.people
        up = [each for each in self.everyone if each.phase]
        self.me = random.choice(up if up and random.random() < 0.9 else self.everyone) if self.everyone else None

    def pick(self, *choices):
        return self.random.choice(choices)

    def n(self, low, high):
        return self.random.randint(low, high)

    def some(self, *options, chance=0.2):
        return " ".join(option for option in options if self.random.random() < chance)

    def __getitem__(self, field):
        """The fields of the templates in `LINES`."""
        me, mine = self.me, words.quote
        if field in ("me", "weapon", "item", "power", "boon") and me is None:
            return "Nobody"
        return {
            "me": lambda: mine(me.name),
            "some": lambda: self.pick("foes", "party") if self.n(0, 3) == 0 else self["other"],
            "other": lambda: self.someone(lambda each: each is not me and each.alive),
            "dying": lambda: self.someone(lambda each: each.has("dying")),
            "fumbler": lambda: self.someone(lambda each: each.fumbles),
            "gunner": lambda: self.someone(lambda each: each.suppress_with),
            "armed": lambda: self.someone(lambda each: "gun" in gear.weapons(each)),
            "mage": lambda: self.someone(lambda each: each.sustained),
            "weapon": lambda: mine(self.pick(*gear.weapons(me))),
            "item": lambda: mine(self.pick(*gear.items(me) or ["sword"])),
            "power": lambda: self.pick("ward", "haste"),
            "new": lambda: self.pick(*NAMES),
            "text": lambda: mine(self.pick(*TEXTS)),
            "dice": lambda: self.pick("1d6", "2d6", "1.5d6", "0.5d6", "1d6-1", "2d6+1", "4d6", "1", "0"),
            "roll": lambda: self.some(f"--roll {self.pick(3, 18, 18, self.n(4, 17), '4,5,6')}", chance=0.6),
            "mark": lambda: self.pick("prone", "surprised", "grabbed", "restrained", "asleep", "cursed"),
            "caught": lambda: self.someone(lambda each: any(effect.body for effect in each.effects)),
            "swayed": lambda: self.someone(mind.breakouts_due),
            "held": lambda: self.someone(lambda each: each.has("grabbed")),
            "thing": lambda: mine(
                self.pick(*[c.name for c in self.state.characters.values() if c.is_object] or ["door"])
            ),
            "holder": lambda: self.someone(ties.victims),
            "affected": lambda: self.pick(
                *[f"{mine(c.name)} {mine(e.label)}" for c in self.everyone for e in c.effects] or ["Ann x"]
            ),
            "boon": lambda: self.pick(*[each.name for each in me.weapons if not each.is_attack] or ["might"]),
            "monster": lambda: mine(self.pick(*[each.name for each in self.state.bestiary.values()] or ["Imp"])),
            "group": lambda: (
                self.pick("foes", "party", f"{self['me']},{self['other']}") if self.n(0, 7) == 0 else self["me"]
            ),
            "key": lambda: self.pick(*powers.KEYS, "STUN", "BODY", "END"),
            "change": lambda: self.pick(
                *effects.TYPED_HINDRANCES, *[f"{self.pick(*effects.KEYS)}{self.n(-9, 9):+}"] * 6
            ),
            "span": lambda: self.pick("3seg", "1phase", "2phases", "fight", "2turns", "5min", "6h", "3d"),
            "called": lambda: f"--stun {self.n(0, 24)} --body {self.n(0, 6)}",
            "n": lambda: self.n(1, 4),
            "signed": lambda: self.n(-12, 12),
        }[field]()

    def someone(self, test):
        fitting = [each.name for each in self.everyone if test(each)] or [each.name for each in self.everyone]
        return words.quote(self.pick(*fitting or ["Nobody"]))

    def line(self, command):
        template, *options = LINES[command](self) if callable(LINES[command]) else LINES[command]
        shared = self.some("--force", "--secret", "--note {text}", "--label spot", chance=0.05)
        return f"{command} {template} {self.some(*options)} {shared}".format_map(self)

    def any_line(self):
        if self.n(0, 9) == 0 and not any(each.phase for each in self.everyone):  # keep the fight moving
            return "phase 2" if self.state.fight_open else "fight start"
        tied = [(each, tie) for each in self.everyone for tie in each.ties if tie.kind != "held"]
        if tied and self.n(0, 2) == 0:  # follow up a wind-up or a grab
            who, tie = self.pick(*tied)
            how = "haymaker" if tie.kind == "windup" else self.pick("squeeze", "throw")
            return words.join(["attack", who.name, self.state.characters[tie.other].name, "--as", how])
        return self.line(self.random.choices(list(LINES), [WEIGHTS.get(command, 1) for command in LINES])[0])


def _rules(dealer):
    if dealer.n(0, 3) == 0:
        return (dealer.pick("knockback=on", "knockback=ground", "edition=6"),)
    switch = dealer.pick(*switches.SWITCHES)
    return (dealer.pick(*switches.PRESETS, *[f"{switch}={dealer.pick(*switches.SWITCHES[switch])}"] * 8),)


def _attack(dealer):
    special = dealer.pick(
        *[""] * 8,
        f"--as {dealer.pick(*manoeuvres.MANOEUVRES)} --velocity 7",
        f"--called {dealer.pick('head', 'low', 'body', '12')}",
        f"--crit {dealer.pick('max', 'vitals')}",
        "--deadly --surprise",
        "--deadly --surprise {called}",
        "--with gun --shots 3",
        "--location 12",
        "--ambush --range 9m",
        "{other}",
        dealer.pick("--hit", "--miss", "--hits-dcv {n}", "--hits-dcv 9 {called} --normal-body 1", "--hit {called}"),
        dealer.pick("--thrown", "--as sweep --blows 2", "{other} --as sweep"),
        *[f"--with {dealer.pick('web', 'wither', 'bomb', 'fang', 'sway')}"] * 3,
        dealer.pick("--with sway --level 10", "--seen", "--affects-desolid"),
        f"--as {dealer.pick('grab', 'grab', 'trip', 'shove', 'throw')}",
        f"--as move-through --velocity 6 --moved {{n}} {dealer.some('--using flight', '--stopped')}",
        dealer.pick("--as multiple --with fist --with {weapon}", "{other} --as multiple --with fang --with fist"),
        dealer.pick("--push 1{n}", "--push 10", "--dc {signed} --end {n}", "--weakness {n}", "--coordinated"),
        dealer.pick(
            "--with gun --spread {n}", "{other} --with gun --spread 1", "{other} --with gun --shots 3 --width 2"
        ),
        dealer.pick("{other} --with mine --at {n},1", "--behind {thing}", "{thing} --with bomb"),
        dealer.pick("--impact {n}{n}", "--impact ground", "--roll-with auto", "--roll-with 9"),
    )
    who = "{gunner} {other} --suppression" if dealer.n(0, 9) == 0 else "{group} {some}"
    return (f"{who} {special} {{roll}}", "--with {weapon}", "--ocv {n}", "--dcv -{n}")


def _power(dealer):
    does = dealer.pick(
        "--aid {key}",
        "--drain {key} --fade 1h",
        "--drain {key}",
        "--heals",
        "--heals-body",
        "--flash",
        "--entangle",
        "--entangle --transparent --extra-def 1 --extra-body {n}",
        dealer.pick("--mind illusion", "--effect-only", "--aid STUN --restores"),
    )
    if dealer.n(0, 5) == 0:
        return ("{me} ward --gives {change},{change}", "--desolid", "--invisible", "--end {n}", "--activation 11")
    return (f"{{me}} p{{n}} {{dice}} {does}", "--area", "--mental", "--end {n}", dealer.pick(*_LIMITS))


def _trait(dealer):
    return (
        "{me} "
        + dealer.pick(
            f"vulnerable fire {dealer.pick(1.5, 2)} {dealer.some('--stun')}",
            f"reduction {dealer.pick(25, 50, 75)} {dealer.some('--resistant', '--energy', '--mental', chance=0.4)}",
            f"regeneration {{n}} {dealer.some('--per d')}",
            dealer.pick("no-stun", "unstunnable", "no-bleeding", "deflection", "note {text}"),
            dealer.pick("negation {n}", "immune fire", "absorbs {key} {n}", "levels {n} {text}"),
        ),
    )


def _travel(dealer):
    if dealer.n(0, 2) == 0:
        return ("--route road:{n}{n},forest:{n}", "--hours-a-day {n}", "--camp")
    return (
        dealer.pick(*["--km {n}{n} --terrain road"] * 3, "--km 400 --terrain road --days 400"),
        "--weather 0.7",
        "--days 2",
        "{me}",
    )


_LIMITS = (
    "--activation 11",
    "--requires DEX",
    "--from mana",
    "--ammo-from gun",
    "--ammo 2 --clips 2",
    "--ammo 1 --daily",
)
_HARM = ("--killing", "--energy", "--piercing {n}", "--stun-only", "--sfx fire", "--penetrating")
_STRANGE = ("--vs PowD", "--vs resistant --does-body", "--reduced-penetration", "--affects-desolid")
LINES = {
    "rules": _rules,
    "add": lambda dealer: (
        ("--file roster.csv --update",)
        if dealer.n(0, 3) == 0
        else ("{new}", "STR=2{n}", "SPD={n}", "--count 2", "--side party")
    ),
    "copy": ("{me} {new}", "--count 2"),
    "set": (
        "{me} load={n}{n}",
        "STUN=1{n}",
        "BODY=1{n}",
        "name={new}",
        "side=party",
        "DEX=1{n}",
        "REC={n}",
        "STR+={n}",
        "PowD={n}",
        "KBR={signed}",
        "ECV+=1 running={n}{n}m",
        "--refigure",
    ),
    "remove": ("{other}",),
    "weapon": lambda dealer: (
        (
            *("{me} w{n} {dice}", *_HARM, "--ranged", "--area", "--hand", "--end {n}", "--inflicts {mark}", "--dcv 1"),
            dealer.pick(*_LIMITS, "--str-per-dc 7.5", "--inflicts cursed --if-body"),
            dealer.pick("--then {weapon}", "--doses {n} --every 1h", "--explosion --falloff 2", "--double-knockback"),
            dealer.pick("--does-knockback", "--range-ocv 2", "--reminder {text}", "--as disarm --exert-str {n}"),
            dealer.pick(*_STRANGE),
        )
        if dealer.n(0, 9)
        else ("{me} w{n} 0 --telekinesis {n}5",)
    ),
    "power": _power,
    "reserve": ("{me} mana {n}{n} {n}",),
    "trait": _trait,
    "object": ("o{n} {n} {n}", "--ed {n}", "--dcv 1", "--while {mage}:{power}"),
    "windup": ("{me} {other}", "--with {weapon}"),
    "let-go": ("{holder}",),
    "dive": ("{me} {n} {roll}", "--abort", "--abort"),
    "shelve": ("{other}",),
    "spawn": ("{monster}:{n}", "--side party"),
    "effect": (
        "{some} e{n}",
        "{change}",
        "{change}",
        "{change}",
        "--blind",
        "--invisible",
        "--hurts {dice}",
        "--for {span}",
        "--for 2phases",
        "--doses {n} --every 6h",
        "--while {mage}:{power}",
    ),
    "lift": ("{affected}",),
    "breakout": ("{swayed} {roll}",),
    "use": ("{me} {boon} {other}", "{me}", "{called}", "--dc {n} --end 1"),
    "escape": lambda dealer: dealer.pick(
        ("{caught}", "--by {me}", "--with sword"), ("{held} {other}", "--str-bonus {n}"), ("{held}",)
    ),
    "presence": ("{me} {some}", "--dice {n}", "{other}", "--dice 6"),
    "act": ("{group} {text}", "--half", "--end {n}", "--abort"),
    "armour": (
        "{me} a{n} {n}",
        "--hardened 1",
        "--innate",
        "--while {power}",
        "--dcv 1",
        "--locations head,9-11",
        "--activation 11",
        "--impenetrable",
    ),
    "levels": lambda dealer: ("{me}", "--ocv {n}", dealer.pick("--dcv {n}", "--with {weapon} --dc {n}")),
    "skill": ("{me} paramedics 1{n}",),
    "deadly-blow": lambda dealer: (f"{{me}} {dealer.pick('magic --uses 1', 'skill')} 1d6 --end 1", "--with {weapon}"),
    **dict.fromkeys(("unequip", "reload", "discard"), ("{me} {item}",)),
    "equip": ("{me} {item}", "--default"),
    "terrain": ("bog 0.{n}",),
    "session": lambda dealer: (dealer.pick("start {text}", "start --date 2031-03-04", "end"),),
    "fight": lambda dealer: ("end", "--won foes") if dealer.state.fight_open else ("start", "--who {me},{other}"),
    **dict.fromkeys(("join", "leave", "recover", "hold", "stand"), ("{me}",)),
    "phase": lambda dealer: (dealer.pick("", "{n}"),),
    "attack": _attack,
    "hurt": lambda dealer: (
        dealer.pick(*["{other} {dice}"] * 3, "{group} {dice}", "{other} {called}", "{thing} {dice}"),
        *_HARM,
        "--general",
        "--by {me}",
        "--location head",
        dealer.pick("--explosion --at {n}", "--behind {thing}", *_STRANGE),
    ),
    "fall": ("{other} {n}m",),
    "move": ("{group} {n}", "--using flight"),
    "aim": ("{me} {other}",),
    "feint": ("{me} {roll}",),
    "dodge": ("{group} --abort", "--with {weapon}"),
    "block": ("{me} {other} --abort {roll}", "--versus fist"),
    "contest": ("{me} {other} {roll}",),
    "suppress": ("{armed} --with gun --shots 2 --area {text}",),
    "sustain": lambda dealer: (dealer.pick("{me} haste", *["{me} {power} --end {n}"] * 3),),
    "release": ("{mage} {power}",),
    "spend": ("{me} --end {n}{n}", "--lte {n}"),
    "check": ("{group} DEX {roll}", "--mod {signed}"),
    "roll": ("{n}d20",),
    "fumble": ("{fumbler}", "{text}", "--prone"),
    "stabilise": ("{me} {dying} {roll}",),
    "heal": ("{other} {dice}", "--by {me} --end 2"),
    **dict.fromkeys(("mark", "unmark"), ("{some} {mark}",)),
    "adjust": ("{other} --stun {signed}", "--body {signed}", "--end {signed}", "--lte-lost {signed}"),
    **dict.fromkeys(
        ("rest", "wait"), lambda dealer: dealer.pick(("{n}min",), *[("", "--hours {n}.5", "--days {n}")] * 2)
    ),
    "travel": _travel,
    "note": ("{text}",),
}
WEIGHTS = {"attack": 14, "phase": 10, "hurt": 3, "recover": 3, "fight": 2, "rest": 2, "travel": 2, "heal": 2}
WEIGHTS |= dict.fromkeys(("suppress", "reload", "unmark", "stabilise", "fumble", "release"), 2)
WEIGHTS |= {"attack": 20, "effect": 3, "use": 3, "escape": 3, "power": 2, "trait": 2, "windup": 2}


def correction(dealer, numbers):
    """A line that corrects one of these entries, most often a recent one."""
    ref = dealer.pick(*numbers[-12:], *numbers[-3:], dealer.pick(*numbers), "last", "spot")
    patch = dealer.pick(
        "--roll 17", "--roll 4", "--target {other}", "--actor {me}", "--location 3", "DEX=2{n}", "--side foes"
    )
    cascade = dealer.some("--cascade", chance=0.5)
    return dealer.pick(
        f"retract {cascade} {ref}",
        f"reinstate {cascade} {dealer.pick(ref, 'last')}",
        f"amend {cascade} {ref} {patch.format_map(dealer)}",
        f"amend {cascade} {ref} {dealer.any_line()}",
        f"insert {cascade} {ref} {dealer.any_line()}",
        f"accept {ref}",
    )


class Game:
    """A campaign, and a GM who types at it and is told nothing."""

    def __init__(self, folder, campaign=None, opening=OPENING):
        self.campaign = campaign or Campaign.in_memory(seed=1)
        self.context = CommandContext(Path(folder) / "game.db", campaign=self.campaign)
        self.context.script = Path(folder) / "game.hero"
        (Path(folder) / "roster.csv").write_text(
            "name,STR,BODY,weapon,damage,armour\nAnn,20,13,club,4d6,2\nRat,3,4,,,\n"
        )
        for line in opening:
            self.context.execute(words.split(line))

    def attempt(self, line):
        """What was written, or None if the line was turned down, in which case nothing may have changed."""
        tip, state = self.campaign.journal.tip, self.campaign.state
        try:
            self.context.execute(words.split(line))
        except HeroError:
            assert (self.campaign.journal.tip, self.campaign.state) == (tip, state)
            return None
        return self.context.last

    def play(self, random, steps, corrections=0.0):
        for _ in range(steps):
            dealer = Dealer(random, self.campaign.state)
            if random.random() >= corrections:
                self.attempt(dealer.any_line())
            elif random.random() < 0.3:
                self.attempt(f"{dealer.pick('undo', 'undo', 'redo')} --steps {dealer.n(1, 3)}")
            else:
                self.attempt(correction(dealer, range(2, self.campaign.journal.tip + 1)))
        return self


def anonymous(state):
    """A state with names in place of ids, to compare campaigns whose entries are numbered differently."""
    text = json.dumps(attrs.asdict(attrs.evolve(state, title="")))
    for who, character in (state.characters | state.bestiary).items():
        text = text.replace(f'"{who}"', json.dumps(character.name))
    plain = json.loads(text)
    for character in plain["characters"].values():  # an attacker who has been removed has no name
        character["blocking"] = [name for name in character["blocking"] if not name.startswith("#")]
        character["healed"] = [each for each in character["healed"] if not each[0].startswith("#")]
    return plain
