"""A group's line on one screen: a line for each member, then each character's totals once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ledger.campaign import Written
from ledger.engine.groups import PassedOver
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.vocabulary import Cause, Verdict
from projections import outcomes
from projections.narration import entries, phrases, sentences, setbacks
from projections.narration.entries import Declared
from projections.narration.line import Line, Tone, joined, stressed

_CAUTIONS = (ev.Warned, ev.Forced)
_OF_AN_ATTACK = (Cause.ATTACK, Cause.FOLLOW_UP, Cause.IMPACT)
_WORTH_A_WORD = (ev.EffectSet, ev.KnockedBack, ev.Contested, ev.EndSpent, ev.Tied, ev.FollowedUp)


def told(done: Written, declared: Declared) -> list[str]:
    events = [entry.events for entry in done.entries]
    everything = [event for each in events for event in each]
    names = {who: name for entry in done.entries for who, name in entry.names.items()}
    lines = [
        line
        for entry, own in zip(done.entries, events, strict=True)
        for line in entries.numbered(entry.number, [brief(entry, own, declared)])
    ]
    cautions = dict.fromkeys(event for event in everything if isinstance(event, (*_CAUTIONS, ev.Scattered)))
    below = [*sentences.of(list(cautions), names), *passed_over(done.passed_over)]
    if any(isinstance(event, ev.Rolled) and not event.typed for event in everything):
        below.append(Line("(The program rolled some dice: `explain` shows any entry's.)", "generated"))
    below += [*_totals(outcomes.net_changes(everything), names), *entries.marks(done.entries[-1])]
    return lines + [" " * len(f"#{done.number}  ") + line for line in below]


def _totals(net: outcomes.Net, names: dict[str, str]) -> list[str]:
    """Those who only spent END share a line."""
    tired = {who: fields["end"] for who, fields in net.items() if fields.keys() == {"end"}}
    lines = entries.changes({who: fields for who, fields in net.items() if who not in tired}, names)
    runs = entries.alike({who: [f"{old} -> {new}"] for who, (old, new) in tired.items()}, names)
    if runs:
        lines.append(Line("END: " + "; ".join(f"{them} {change}" for them, (change,) in runs), "change"))
    return lines


def passed_over(passed: Sequence[PassedOver]) -> Iterator[str]:
    """Those passed over for the same reason are named together."""
    for reason, run in groupby(passed, lambda each: each.reason.replace(each.name, "\0", 1)):
        them = [each.name for each in run]
        who = phrases.group(them)
        why = reason.replace("\0", f"each of {who}" if len(them) > 1 else who) if "\0" in reason else f"{who}. {reason}"
        yield stressed("Passed over:", Tone.CAUTION, "warning") + f" {why}"


def brief(entry: Entry, events: Sequence[ev.Event], declared: Declared) -> Line:
    attacks = [event for event in events if isinstance(event, ev.Attacked)]
    if not attacks:
        return joined(" ", entries.words(entry, [each for each in events if not isinstance(each, _CAUTIONS)], declared))
    attack, names = attacks[0], entry.names
    targets = phrases.group([names[who] for who in attack.targets])
    roll = "" if attack.roll is None else f"{attack.roll}, "
    reached = "" if attack.declared == "verdict" else f"{roll}DCV {attack.dcv + attack.margin} v {attack.dcv}. "
    hits = [event for event in events if isinstance(event, ev.Struck) and event.cause in _OF_AN_ATTACK]
    place = (
        hits[0].place
        if hits and attack.hits == len(attacks) == len(attack.targets) == 1 and attack.verdict == Verdict.HIT
        else ""
    )
    line = f"{names[attack.who]} at {targets}: {reached}" + phrases.verdict(attack.verdict, place or "")
    if (count := sum(each.hits for each in attacks)) > 1:
        line += f" {count} hits."
    if hits:
        line += f" {sum(hit.stun for hit in hits)} STUN, {sum(hit.body for hit in hits)} BODY."
    rest = [event for event in events if isinstance(event, _WORTH_A_WORD)]
    suffered = (said for hit in hits for said in setbacks.of(hit, events, names))
    return Line(joined(" ", [line, *suffered, *sentences.of(rest, names)]), "attack")
