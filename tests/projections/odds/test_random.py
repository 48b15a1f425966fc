"""The odds against brute force, for whatever attacks and powers the random games come up with.

To keep it quick, both count with the same loaded dice, which fall in only two or three ways. The odds must come out
right for any dice; `test_odds.py` has the fair ones.
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice

import attrs
import pytest

from cli.grammar import verb_for, words
from ledger import HeroError
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import plan
from ledger.engine.cup import Cup
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.vocabulary import HitStep, PayloadKind
from ledger.rules import gear, phases
from ledger.rules.dice import THREE_DICE
from ledger.rules.manoeuvres import MANOEUVRES
from projections.odds.counting import throws
from projections.odds.sampling import changes_the_hits, changes_what_follows
from tests import brute_force
from tests.games import OPENING, Dealer, Game

SEEDS = range(16)
MOST_PLAYS = 200
MORE_OPENING = [
    "weapon Ann,Orc2 torch 0.5d6+1 --killing --no-str --sfx fire --penetrating --autofire 2",
    "trait Orc1 vulnerable fire 1.5",
    "set Orc1-2 PD=14",
    "armour Orc2 hide 1",
    "weapon Ann,Orc2 claws 1d6 --killing --no-str --reduced-penetration",
    "power Ann,Orc1 stone 1d6 --effect-only",
    "suppress Bo --with gun --shots 2",
    "attack Orc2 Orc1 --as grab --hit --force",
    "attack Ann Orc2 --as grab --hit --force",
]
WORDS = {"manoeuvre": MANOEUVRES, "called": ("head", "low"), "range": ("9",), "velocity": ("7",), "anatomy": ("orc",)}
WORDS |= {"more_weapons": [()], "at": [("0",)], "behind": [None], "width": [None], "moved": ["2"], "using": ["flight"]}
WORDS |= {"impact": ["none"], "level": [0, 10]}
SAMPLED = {
    "more_weapons",
    "behind",
    "width",
    "coordinated",
    "rolls_with",
    "at",
    "explosion",
    "cover",
    "entangle",
    "rolled-with",
    "object",
    "negation",
    "desolid",
    "immune",
    "gives",
}
"""These never have exact odds. `test_sampled.py` has them."""
DRESSING = ("trait", "trait", "trait", "weapon", "weapon", "power", "power", "armour", "sustain", "effect", "levels")


def counting_modules():
    return [module for name, module in sys.modules.items() if name.startswith("projections.odds")]


def forget_what_was_counted():
    for module in counting_modules():
        for each in vars(module).values():
            if hasattr(each, "cache_clear"):
                each.cache_clear()


@pytest.fixture
def loaded(monkeypatch):
    @cache
    def falls(dice, *, with_body=False):
        if not dice.size:
            return brute_force.fair(dice, with_body=with_body)
        low, high = ([face] * dice.size for face in (1, 6))
        middling = [(4, 5, 3)[nth % 3] for nth in range(dice.size)]
        faces = [low, middling, middling, middling, high, high] if dice == THREE_DICE else [low] * 2 + [middling] * 4
        sixths = brute_force.merged(map(dice.read, faces), with_body)
        return Counter({roll: ways * 6 ** (dice.size - 1) for roll, ways in sixths.items()})

    forget_what_was_counted()
    for module in counting_modules():
        if vars(module).get("throws") is throws:
            monkeypatch.setattr(module, "throws", falls)
    yield falls
    forget_what_was_counted()


def dealt(dealer, name):
    """The command of one of the generator's lines, without its dice."""
    verb = verb_for(name)
    return verb.build(verb.fields(verb.parse(words.split(dealer.line(name))[1:])))


def varied(attack, dealer):
    """With any weapon, and any option that the command has: a new one is tried without being named here."""
    options = {"weapon": dealer.pick(*gear.weapons(dealer.me))}
    for field in dealer.random.sample(attrs.fields(Attack)[3:], dealer.n(0, 2)):
        options[field.name] = dealer.pick(*WORDS.get(field.name, [True] if field.type is bool else [2]))
    if "manoeuvre" in options:
        options["velocity"] = "7"
    if dealer.n(0, 5) == 0:
        options = {"manoeuvre": dealer.pick(*MANOEUVRES), "weapon": "fist", "velocity": "7"}
    if options.keys() & {"moved", "using", "stopped"}:
        options |= {"manoeuvre": "move-through", "velocity": "7", "moved": "2"}
    if options.get("manoeuvre") in ("sweep", "multiple") or "blows" in options:
        options |= {"manoeuvre": dealer.pick("sweep", "multiple"), "blows": 2}
    return replace(
        attack,
        actor=dealer.me.id,
        targets=tuple(dealer["other"].strip("'\"") for _ in range(dealer.n(1, 2))),
        **options,
    )


def fresh(state, who):
    """The odds ignore END and the start of a Phase, so the actor has plenty of the one and is past the other."""
    actor = replace(state.characters[who], end=10_000, regained_end=0, phase=phases.left(state.characters[who]))
    return replace(state, characters=state.characters | {who: actor})


def candidates(folder, seed):
    dice, game = random.Random(seed), Game(folder, opening=[*OPENING, *MORE_OPENING])
    game.attempt(f"rules knockback={'on' if seed % 2 else 'off'}")
    for _ in range(5):
        state = game.campaign.state
        yield state, Attack("Ann", ("Orc2",), manoeuvre="squeeze")
        yield state, Attack("Bo", ("Ann",), suppression=True, shots=1)
        game.play(dice, 5)
        for name in dice.sample(DRESSING, 8):
            game.attempt(Dealer(dice, game.campaign.state).line(name))
        state = game.campaign.state
        dealers = [Dealer(dice, replace(state, characters=resting(state))) for _ in range(40)]
        with suppress(HeroError):
            attack = dealt(dealers[0], "attack")
            yield from ((state, command) for command in (attack, *(varied(attack, each) for each in dealers)))
        for dealer in dealers[:4]:
            yield state, dealt(dealer, "use")


def resting(state):
    """So that anyone may be dealt the line, and not just whoever is up."""
    return {who: replace(each, phase=None) for who, each in state.characters.items()}


def features(state, command):
    """What a case has in it. One is checked only if it has something that none before it had."""

    def set_in(record):
        return [field.name for field in attrs.fields(type(record)) if getattr(record, field.name) != field.default]

    actor = state.characters[command.actor]
    weapon = gear.weapons(actor).get(getattr(command, "power", None) or command.weapon) or gear.default_weapon(actor)
    found = {*set_in(command), getattr(command, "manoeuvre", None), *(("weapon", each) for each in set_in(weapon))}
    found |= {("rule", switch) for switch in set_in(state.rules)} | {("actor", each) for each in set_in(actor)}
    for target in (state.characters[who] for who in command.targets):
        found |= {("target", each) for each in (*set_in(target), *target.conditions)}
        found |= {(trait.kind, weapon.killing, trait.text in weapon.sfx) for trait in target.traits}
        found.add((weapon.killing, weapon.penetrating, target.id))
    return found


def is_sampled(state, attack):
    targets = [state.characters[who] for who in attack.targets]
    planned = plan(attack, state.characters[attack.actor], targets, state.rules)
    return changes_the_hits(attack, planned, targets) or changes_what_follows(state, attack, planned, targets)


def cases(folder):
    seen = set()
    for state, typed in (each for seed in SEEDS for each in candidates(folder, seed)):
        with suppress(HeroError):
            command = typed.bind(state)
            has, ready = features(state, command), fresh(state, command.actor)
            if has <= seen:
                continue
            brute_force.play(ready, command, Cup())
            if isinstance(command, Attack) and is_sampled(ready, command):
                continue
            seen.update(has)
            yield ready, command


def test_the_odds_are_those_of_play_in_random_games(tmp_path, loaded):
    met = set()
    for state, command in cases(tmp_path):
        outcomes = list(islice(brute_force.plays(state, command, loaded), MOST_PLAYS))
        if len(outcomes) == MOST_PLAYS:
            continue
        found = brute_force.check(state, command, outcomes)
        events = [event for decision, _ in outcomes for event in decision.events]
        met.update(event.kind for event in events)
        met.update(step.label for hit in brute_force.of_kind(ev.Struck, events) for step in hit.steps)
        met.update(event.manoeuvre for event in brute_force.of_kind(ev.Attacked, events))
        met.add(found.plan.weapon.does if isinstance(command, Attack) else found.power.does)
        met.update(field.name for field in attrs.fields(type(command)) if getattr(command, field.name))

    options = (field.name for field in attrs.fields(Attack))
    assert {
        *HitStep,
        *PayloadKind,
        *MANOEUVRES,
        ev.Fizzled.kind,
        ev.KnockedBack.kind,
        *options,
    } - met - SAMPLED == set()
