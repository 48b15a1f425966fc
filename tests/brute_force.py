"""The oracle for the odds: the real `decide`, played once for every way that its dice can fall."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from ledger.commands.attack.options import Attack
from ledger.engine import decide
from ledger.engine.cup import Cup
from ledger.model import events as ev
from ledger.model.evolve import fold
from ledger.rules.current import current
from projections.odds import expected_damage, odds, odds_of_use
from projections.outcomes import gain


def merged(rolls, with_body):
    return Counter(roll._replace(faces=(), body=roll.body if with_body else None) for roll in rolls)


@cache
def fair(dice, *, with_body=False):
    return merged(map(dice.read, product(range(1, 7), repeat=dice.size)), with_body)


class Explorer(Cup):
    """Follows a path of throws. Past its end, it takes one throw and leaves the others as paths to try."""

    def __init__(self, path, waiting, throws):
        super().__init__()
        self.path, self.waiting, self.throws, self.at, self.chance = path, waiting, throws, 0, Fraction(1)

    def roll(self, question):
        if self.at == len(self.path):
            first, *others = self.throws(question.dice, with_body=question.needs_body).items()
            self.waiting += [(*self.path, other) for other in others]
            self.path = (*self.path, first)
        roll, ways = self.path[self.at]
        self.at += 1
        self.chance *= Fraction(ways, 6**question.dice.size)
        return roll, True


def play(state, command, cup):
    """It goes ahead without a Phase. A `use` is never forced, as that would lift the limit on Healing."""
    return decide(state, command, cup, force=isinstance(command, Attack), played=True)


def plays(state, command, throws=fair):
    waiting = [()]
    while waiting:
        cup = Explorer(waiting.pop(), waiting, throws)
        yield play(state, command, cup), cup.chance


def of_kind(kind, events, who=None):
    return [each for each in events if isinstance(each, kind) and (who is None or each.who == who)]


def _of_the_attack(attack, after, events):
    blows, dealt = of_kind(ev.Attacked, events), [each for each in of_kind(ev.Struck, events) if each.cause == "attack"]
    seen = {"mean_hits": sum(blow.hits for blow in blows)}
    if blows:
        first = blows[0]
        seen |= {"hit": first.hits > 0, "critical": first.verdict == "critical", "fumble": first.verdict == "fumble"}
        until = next((at for at, event in enumerate(events) if len(blows) > 1 and event is blows[1]), None)
        hits = [each for each in of_kind(ev.Struck, events[:until]) if each.cause == "attack"]
        seen |= {"first_stun": sum(each.stun for each in hits), "first_body": sum(each.body for each in hits)}
    for who in attack.targets:
        seen[who, "hit"] = any(blow.hits and who in blow.targets for blow in blows)
        seen[who, "mean_stun"] = sum(each.stun for each in dealt if each.who == who)
        seen[who, "mean_body"] = sum(each.body for each in dealt if each.who == who)
        seen[who, "stunned"] = after.characters[who].has("stunned")
        seen |= {(who, word): after.characters[who].has(word, "dead") for word in ("ko", "dying", "dead")}
        for knocked in of_kind(ev.KnockedBack, events, who):
            inches = knocked.inches
            seen |= {(who, "knockback"): inches >= 0, (who, "mean_inches"): max(0, inches)}
    return seen


def _of_the_power(state, command, events):
    """Each amount of each thing that a power did to someone."""
    for healed in of_kind(ev.Healed, events):
        yield from ((healed.who, "STUN", healed.stun), (healed.who, "BODY", healed.body))
    for affected in of_kind(ev.Affected, events):
        who, unit = affected.who, {"flash": "Segments", "entangle": "BODY"}.get(affected.does, "points")
        yield who, unit, sum(term for _, term in affected.terms)
        power = next(each for each in state.characters[command.actor].weapons if each.name == affected.power)
        if key := power.aid or power.drain:
            begun = [each for each in of_kind(ev.EffectSet, events, who) if each.why == "begun"]
            was, now = state.characters[who], fold(state, begun).characters[who]
            moved = getattr(current(now), key) - getattr(current(was), key)
            yield who, key, 2 * moved if key == "running" and state.rules.metric else moved
            for restored in of_kind(ev.Updated, events, who) if power.restores else ():
                if restored.what == "restored":
                    yield who, key, gain(restored, who, key.lower())
    for swayed in (each for each in of_kind(ev.Swayed, events) if each.held):
        yield swayed.who, "held", 1
        reached = range(10, swayed.level + 1, 10) if command.level is None else ()
        yield from ((swayed.who, f"held at +{level}", 1) for level in reached)


def check(state, command, outcomes=None):
    """The odds of a bound `attack` or `use`, once every figure has been found equal to what play gives."""
    is_attack = isinstance(command, Attack)
    exact, played = (odds if is_attack else odds_of_use)(state, command), Counter()
    for (after, events, *_), chance in outcomes or plays(state, command):
        seen = {"fizzle": bool(of_kind(ev.Fizzled, events))}
        seen |= {(who, of, amount): 1 for who, of, amount in _of_the_power(state, command, events) if amount}
        seen |= _of_the_attack(command, after, events) if is_attack else {}
        played.update({name: value * chance for name, value in seen.items() if value})

    found = {(each.who, each.of, n): chance for each in exact.spreads for n, chance in each.chances.items() if n}
    assert all(sum(each.chances.values()) == 1 for each in exact.spreads)
    found["fizzle"] = exact.fizzle
    if is_attack:
        found |= {name: getattr(exact, name) for name in ("hit", "critical", "fumble", "mean_hits")}
        found |= {(fate.who, name): getattr(fate, name) for fate in exact.targets for name in fate._fields[1:]}
        stun, body = expected_damage(state, command)
        found |= {"first_stun": stun * (1 - exact.fizzle), "first_body": body * (1 - exact.fizzle)}
    assert {name: value for name, value in found.items() if value} == dict(played), command
    return exact
