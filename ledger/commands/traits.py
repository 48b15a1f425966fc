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
from ledger.rules import traits

_FORMS = {
    TraitKind.VULNERABLE: ("SFX 1.5|2", ("stun", "body")),
    TraitKind.REDUCTION: ("25|50|75", (*DamageType, "resistant")),
    TraitKind.REGENERATION: ("N", ("per",)),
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
        details = tuple(filter(None, (trait.text, trait.amount)))
        return cls(actors, str(trait.kind), details, resistant=trait.resistant, per=per, **options)

    def normalise(self, state: State) -> Self:
        return self.of(self.actors, self.given())

    def given(self) -> Trait:
        kind = TraitKind(names.match(self.trait.replace(" ", "-"), TraitKind, "trait"))
        form, options = _FORMS.get(kind, ("", ()))
        details = (names.clean_text(" ".join(self.details)),) if kind == TraitKind.NOTE else self.details
        if len(details) != len(form.split()) or not all(details):
            raise Refused(f"`{kind}` takes {form or 'nothing more'}.", f"Give `trait NAME {f'{kind} {form}'.strip()}`.")
        if stray := [option for option in _OPTIONS if getattr(self, option) and option not in options]:
            raise Refused(f"`{kind}` has no use for --{stray[0]}.", "Leave it out.")
        match kind:
            case TraitKind.VULNERABLE:
                both = (Measure.STUN, Measure.BODY)
                measures = tuple(each for each in both if getattr(self, each.lower())) or both
                factor = _one_of(details[1].lower().strip("x×").replace("½", ".5"), traits.VULNERABILITIES, kind)
                if "," in details[0]:
                    raise Refused("A Vulnerability is to one special effect.", "Give a `trait` for each.")
                return Trait(kind, factor, read_sfx(details[:1])[0], measures)
            case TraitKind.REDUCTION:
                against = tuple(each for each in DamageType if getattr(self, each))
                share = _one_of(details[0].removesuffix("%"), traits.REDUCTIONS, kind)
                return Trait(kind, share, against=against or _BODILY, resistant=self.resistant)
            case TraitKind.REGENERATION:
                body = limits.within("Regeneration", numbers.whole(details[0], "Regeneration"), 1)
                per = (
                    self.per
                    and names.match(
                        self.per.removeprefix("1") if self.per[1:].isalpha() else self.per,
                        ("hour", "day"),
                        "period for --per",
                    )[0]
                )
                return Trait(kind, str(body), per_hours=traits.PER_HOURS[per] if per else 0)
        return Trait(kind, text="".join(details))


def _one_of(typed: str, allowed: tuple[str, ...], kind: TraitKind) -> str:
    value = numbers.decimal(numbers.amount(typed, f"The amount for `{kind}`"))
    if value not in allowed:
        raise Refused(f"`{kind}` cannot be {typed}.", f"It is {names.listing(allowed, 'or')}.")
    return value


@decides(GiveTrait)
def _give_trait(scene: Scene, command: GiveTrait) -> None:
    new = command.given()
    for who in command.actors:
        held = scene[who].traits
        old = next((each for each in held if each == new or each.kind == new.kind == TraitKind.REGENERATION), None)
        limits.within("The number of someone's traits", len(held) + (old is None), 1, limits.TRAITS)
        scene.emit(ev.TraitSet(who, new, old))
        vitals.follow_the_sheet(scene, who)
