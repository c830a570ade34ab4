"""Renders one team's word sheet, for a printer or a braille embosser."""

import html
import textwrap
import unicodedata

from voice_game.decks.sheets import SheetSet

# A braille line has 40 cells, and signs for numbers and capitals take some of them.
_BRAILLE_WIDTH = 32
_INSTRUCTIONS = (
    "Only the clue-giver looks. The speaker calls a number: describe the word beside it."
)

_HTML_TEMPLATE = """\
<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
@page {{
  margin: 14mm 14mm 18mm;
  @bottom-center {{ content: "{title}, page " counter(page); font: {size}pt Arial, sans-serif }}
}}
body {{ font: {size}pt/1.2 Arial, Helvetica, sans-serif; color: #000; background: #fff; margin: 0 }}
@media screen {{ body {{ max-width: 182mm; margin: auto; padding: 1rem }} }}
h1 {{ font-size: 1.5em; margin: 0 }}
p {{ margin: .4em 0 .8em }}
ol {{ columns: 11em {columns}; gap: 1em; list-style: none; margin: 0; padding: 0 }}
li {{ padding: .06em 0 .06em 2.3em; text-indent: -2.3em; border-bottom: 1px solid #999;
  break-inside: avoid; overflow-wrap: anywhere }}
b {{ display: inline-block; width: 1.8em; margin-right: .22em; text-align: right; text-indent: 0 }}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
<p>{how}</p>
<ol role="list">
{items}
</ol>
</main>
</body>
</html>
"""


def render_html(sheet_set: SheetSet, team: int, large: bool) -> str:
    items = "\n".join(
        f"<li><b>{number}</b> {html.escape(card.word)}</li>"
        for number, card in enumerate(sheet_set.teams[team], 1)
    )
    size, columns = (20, 2) if large else (11, 3)
    title = _format_title(sheet_set, team)
    return _HTML_TEMPLATE.format(
        title=title, how=_INSTRUCTIONS, items=items, size=size, columns=columns
    )


def render_text(sheet_set: SheetSet, team: int) -> str:
    """Return short lines without accents, with the CRLF endings that embossers expect."""
    lines = [_format_title(sheet_set, team), *textwrap.wrap(_INSTRUCTIONS, _BRAILLE_WIDTH), ""]
    for number, card in enumerate(sheet_set.teams[team], 1):
        letters = unicodedata.normalize("NFKD", card.word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
        lines += textwrap.wrap(f"{number}. {word}", _BRAILLE_WIDTH, subsequent_indent="  ")
    return "".join(f"{line}\r\n" for line in lines)


def _format_title(sheet_set: SheetSet, team: int) -> str:
    return f"Team {team + 1}, sheet set {sheet_set.number}"
