"""The templates, styles and script of the report, which the live view shares."""

from base64 import b64encode
from hashlib import sha256
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from projections.narration import phrases
from projections.report import lanes, winning
from projections.report.fight import FightReplay
from projections.simulation import wording

STYLES = ("page.css", "replay.css", "charts.css")
SCRIPTS = ("replay.js",)


class Inline(NamedTuple):
    text: Markup
    source: Markup  # what lets it through a content security policy


def environment(*packages: str) -> jinja2.Environment:
    """It also finds what is in the `templates` folders of these packages."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(each) for each in (*packages, "projections.report")]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    made.filters |= {"count": phrases.count, "arrows": lambda text: text.replace(" -> ", " → ")}
    made.tests["fight"] = lambda chapter: isinstance(chapter, FightReplay)
    made.globals |= {"lanes": lanes, "winning": winning, "chance_words": wording}
    made.globals |= {"chances": {}, "corrected": {}, "repairs": None}
    return made


def inline(templates: jinja2.Environment, *names: str) -> Inline:
    """Styles or scripts, joined to stand within a page."""
    assert templates.loader is not None
    text = "".join(templates.loader.get_source(templates, name)[0] for name in names)
    return Inline(Markup(text), Markup(f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"))
