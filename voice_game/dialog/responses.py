"""Renders a `Say` effect as text, from its template in the catalog."""

import math
from collections import Counter

from voice_game.core.effects import Say
from voice_game.core.settings import Verbosity
from voice_game.dialog.catalog import Catalog

HINT_LIMITS: dict[Verbosity, float] = {"brief": 0, "normal": 1, "full": math.inf}


class ResponseRenderer:
    """Rotates through each response's variants, and drops hints that have been given."""

    def __init__(self) -> None:
        self._use_counts: Counter[str] = Counter()

    def render_with_hint(self, response: Say, catalog: Catalog, verbosity: Verbosity) -> str:
        text = render_response(response, catalog, self._use_counts[response.key])
        hint = catalog.hints.get(response.key)
        if hint and self._use_counts[hint] < HINT_LIMITS[verbosity]:
            self._use_counts[hint] += 1
            text += " " + _fill_template(hint, response, catalog)
        self._use_counts[response.key] += 1
        return text.strip()


def render_response(response: Say, catalog: Catalog, variant: int = 0) -> str:
    templates = catalog.responses[response.key]
    template = templates if isinstance(templates, str) else templates[variant % len(templates)]
    return _fill_template(template, response, catalog)


def _fill_template(template: str, response: Say, catalog: Catalog) -> str:
    def format_value(value: object) -> str:
        if isinstance(value, Say):
            return render_response(value, catalog)
        if isinstance(value, list):
            *leading, last = [format_value(item) for item in value] or [""]
            return f"{', '.join(leading)} and {last}" if leading else last
        return f"minus {-value}" if isinstance(value, int) and value < 0 else str(value)

    return template.format_map({name: format_value(v) for name, v in response.values.items()})
