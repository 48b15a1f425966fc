"""What has been chosen so far on a page, before there is a line to enter. It lives in the query of an address."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from ledger.model.state import Id


class Selection(NamedTuple):
    pane: str = ""  # if it is not that of the actor
    who: tuple[Id, ...] = ()  # if it is not whoever is up
    do: str = ""  # the kind of command, if it is not an attack with the usual weapon
    item: str = ""
    at: tuple[str, ...] = ()  # the targets, or a side
    options: tuple[tuple[str, str], ...] = ()  # fields of a form, for `as_words`
    entry: str = ""

    @classmethod
    def read(cls, query: str) -> "Selection":
        asked = QueryParams(query)
        options = [(name, value) for name, value in asked.multi_items() if name == "switch" or name.startswith("--")]
        return cls(
            asked.get("pane", "entry" if "entry" in asked else ""),
            tuple(asked.getlist("who")),
            asked.get("do", ""),
            asked.get("item", ""),
            tuple(asked.getlist("at")),
            tuple(each for each in options if each[1].strip()),
            asked.get("entry", ""),
        )

    @property
    def fields(self) -> list[tuple[str, str]]:
        """All but the options."""
        single = (("pane", self.pane), ("do", self.do), ("item", self.item), ("entry", self.entry))
        several = [*(("who", each) for each in self.who), *(("at", each) for each in self.at)]
        return [each for each in single if each[1]] + several

    def query(self, **changes: Any) -> str:
        changed = self._replace(**changes)
        return urlencode([*changed.fields, *changed.options])

    def option(self, name: str) -> str:
        return dict(self.options).get(name, "")
