"""`trait`: what makes a monster unlike a person."""

from typing import Any, Self

from ledger import limits, names, numbers
from ledger.commands.injuries import read_sfx
from ledger.engine import vitals
from ledger.engine.command import SetUp, decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Trait
from ledger.model.state import Id, State
from ledger.model.vocabulary import DamageType, Measure, TraitKind
from ledger.rules import effects, powers, traits

_FORMS = {
    TraitKind.VULNERABLE: ("SFX 1.5|2", ("stun", "body")),
    TraitKind.REDUCTION: ("25|50|75", (*DamageType, "resistant", "stun")),
    TraitKind.REGENERATION: ("N", ("per",)),
    TraitKind.NEGATION: ("N", tuple(DamageType)),
    TraitKind.IMMUNE: ("SFX", ()),
    TraitKind.ABSORBS: ("KEY N", (DamageType.PHYSICAL, DamageType.ENERGY)),
    TraitKind.LEVELS: ("N TEXT", ()),
    TraitKind.NOTE: ("TEXT", ()),
}
"""The words that follow each kind, and the options that it takes. The other kinds take nothing."""
_BODILY = (DamageType.PHYSICAL, DamageType.ENERGY)
_OPTIONS = [option for _, options in _FORMS.values() for option in options]


@record
class GiveTrait(SetUp):
    kind = "trait"
    actors: tuple[Id, ...]
    trait: str
    details: tuple[str, ...] = ()
    stun: bool = False
    body: bool = False
    physical: bool = False
    energy: bool = False
    mental: bool = False
    resistant: bool = False
    per: str | None = None

    @classmethod
    def of(cls, actors: tuple[Id, ...], trait: Trait) -> Self:
        """The command that gives this trait."""
        measures = trait.measures if len(trait.measures) == 1 else ()
        against = () if trait.against == _BODILY else trait.against
        options: dict[str, Any] = {word.lower(): True for word in (*measures, *against)}
        per = next((unit for unit, hours in traits.PER_HOURS.items() if hours == trait.per_hours), None)
        words = (trait.amount, trait.text) if trait.kind == TraitKind.LEVELS else (trait.text, trait.amount)
        details = tuple(filter(None, words))
        return cls(actors, str(trait.kind), details, resistant=trait.resistant, per=per, **options)

    def normalise(self, state: State) -> Self:
        return self.of(self.actors, self.given())

    def given(self) -> Trait:
        kind = TraitKind(names.match(self.trait.replace(" ", "-"), TraitKind, "trait"))
        form, options = _FORMS.get(kind, ("", ()))
        details, words = self.details, len(form.split())
        if form.endswith("TEXT"):
            details = (*details[: words - 1], names.clean_text(" ".join(details[words - 1 :])))
        if len(details) != words or not all(details):
            raise Refused(f"`{kind}` takes {form or 'nothing more'}.", f"Give `trait NAME {f'{kind} {form}'.strip()}`.")
        if stray := [option for option in _OPTIONS if getattr(self, option) and option not in options]:
            raise Refused(f"`{kind}` has no use for --{stray[0]}.", "Leave it out.")
        against = tuple(each for each in DamageType if getattr(self, each)) or _BODILY
        match kind:
            case TraitKind.VULNERABLE:
                both = (Measure.STUN, Measure.BODY)
                measures = tuple(each for each in both if getattr(self, each.lower())) or both
                factor = _one_of(details[1].lower().strip("x×").replace("½", ".5"), traits.VULNERABILITIES, kind)
                return Trait(kind, factor, _one_sfx(details[0], kind), measures)
            case TraitKind.REDUCTION:
                share = _one_of(details[0].removesuffix("%"), traits.REDUCTIONS, kind)
                return Trait(kind, share, "", (Measure.STUN,) * self.stun, against, self.resistant)
            case TraitKind.NEGATION:
                return Trait(kind, _count(details[0], "Negation"), against=against)
            case TraitKind.IMMUNE:
                return Trait(kind, text=_one_sfx(details[0], kind))
            case TraitKind.ABSORBS:
                key = effects.read_key(details[0], powers.KEYS, "Absorption")
                return Trait(kind, _count(details[1], "Absorption"), key, against=against)
            case TraitKind.LEVELS:
                return Trait(kind, _count(details[0], "The number of levels"), details[1])
            case TraitKind.REGENERATION:
                typed = self.per and (self.per.removeprefix("1") if self.per[1:].isalpha() else self.per)
                per = typed and names.match(typed, ("hour", "day", "week"), "period for --per")[0]
                return Trait(kind, _count(details[0], "Regeneration"), per_hours=traits.PER_HOURS[per] if per else 0)
        return Trait(kind, text="".join(details))


def _count(typed: str, what: str) -> str:
    return str(limits.within(what, numbers.whole(typed, what), 1))


def _one_sfx(typed: str, kind: TraitKind) -> str:
    if "," in typed:
        raise Refused(f"`{kind}` takes one special effect.", "Give a `trait` for each.")
    return read_sfx((typed,))[0]


def _one_of(typed: str, allowed: tuple[str, ...], kind: TraitKind) -> str:
    value = numbers.decimal(numbers.amount(typed, f"The amount for `{kind}`"))
    if value not in allowed:
        raise Refused(f"`{kind}` cannot be {typed}.", f"It is {names.listing(allowed, 'or')}.")
    return value


@decides(GiveTrait)
def _give_trait(scene: Scene, command: GiveTrait) -> None:
    new = command.given()
    powers.require_key(new.text if new.kind == TraitKind.ABSORBS else "", scene.rules)
    for who in command.actors:
        held = scene[who].traits
        old = next((each for each in held if each.slot == new.slot and each.kind != TraitKind.NEGATION), None)
        limits.within("The number of someone's traits", len(held) + (old is None), 1, limits.TRAITS)
        scene.emit(ev.TraitSet(who, new, old))
        vitals.follow_the_sheet(scene, who)
