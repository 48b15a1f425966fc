"""The GM's notes, and the program's warnings."""

from ledger.model import events as ev
from projections.narration.line import Tone, stressed
from projections.narration.sentences.telling import Said, Telling, tells


@tells(ev.Noted)
def _noted(event: ev.Noted, t: Telling) -> Said:
    return event.text


@tells(ev.Warned, ev.Forced)
def _caution(event: ev.Warned | ev.Forced, t: Telling) -> Said:
    return stressed(f"{event.kind.title()}:", Tone.CAUTION) + f" {event.text}"
