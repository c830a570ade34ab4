"""Normalizes text to the words that would be spoken. It does not use the dictionary."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from voice_game.core.errors import UserError

MAX_TEXT_LENGTH = 10_000  # characters: about ten minutes of talk
MAX_CARD_LENGTH = 200

# Letters and marks that Unicode does not decompose.
_ASCII_EQUIVALENTS = str.maketrans(
    dict.fromkeys("’‘ʼ`´", "'")
    | dict(zip("øØłŁđĐðı", "oOlLdDdi", strict=True))
    | {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)
_WORD = re.compile(
    r"""(?P<number>[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]+)
        (?:\.(?P<decimals>[0-9]+))?(?P<ending>(?:st|nd|rd|th|'?s)\b)?
      | [^\W\d_]+(?:'[^\W\d_]+)* | [&+%@]""",
    re.VERBOSE | re.IGNORECASE,
)
_N_FOR_AND = re.compile(r"'n'|(?<=\w )(?:'n|n')(?= \w)", re.IGNORECASE)
_PAUSE = re.compile(r"[.,;:!?()\n—–]| - ")
_ABBREVIATIONS = {
    "&": "and", "+": "plus", "%": "percent", "@": "at",
    "dr": "doctor", "mr": "mister", "mrs": "missus", "st": "saint", "mt": "mount",
    "jr": "junior", "sr": "senior", "prof": "professor", "capt": "captain", "sgt": "sergeant",
    "lt": "lieutenant", "vs": "versus", "ave": "avenue", "rd": "road", "blvd": "boulevard",
    "ft": "feet", "lb": "pound", "lbs": "pounds", "km": "kilometers", "kg": "kilograms",
    "xmas": "christmas", "bros": "brothers", "ok": "okay", "etc": "et cetera",
}  # fmt: skip
_AMBIGUOUS_ABBREVIATIONS = {
    "st": "street", "dr": "drive", "ft": "fort", "n": "and", "v": "versus", "o": "of",
    "tv": "television", "tsp": "teaspoon", "tbsp": "tablespoon", "oz": "ounce", "cm": "centimeters",
    "mph": "miles per hour", "dept": "department", "gen": "general", "rev": "reverend",
}  # fmt: skip
_FRACTIONS = {"1/2": "half", "1/3": "third", "1/4": "quarter", "3/4": "three quarters"}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_SIGNS = re.compile(
    r"""(?P<money>[$£€])(?P<sum>[0-9](?:[0-9,.]{0,20}[0-9])?(?:\ (?:m|b|tr)illion)?)
      | (?<![0-9/])(?P<fraction>1/[234]|3/4)(?![0-9/])
      | (?P<number>\#(?=[0-9])) | (?<=[0-9])(?:(?P<degrees>°)|:00(?![0-9:])(?:\ o'clock)?)""",
    re.VERBOSE,
)
_NUMBER_SIGN = re.compile(r"\bno\. ?(?=[0-9])", re.IGNORECASE)
_RANGE = re.compile("(?<=[0-9])[-–](?=[0-9])")
_ROMAN = {
    numeral: value
    for value, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii xiii xiv".split(), 1)
}
_VARIANT_COUNT = 4  # of reading a number or an abbreviation aloud


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # lower case, without accents
    written: str  # with its capitals, to be quoted
    pause_after: bool  # punctuation follows


def split_words(text: str) -> list[str]:
    """Return the spoken words: "Dr. No's 2nd café" gives doctor, no's, second, cafe."""
    return [word.text for word in tokenize(text)]


def get_readings(text: str) -> list[tuple[str, ...]]:
    """Return each way to read `text`, most common first: 101 is also "one oh one"."""
    variants = (
        tuple(word.text for word in tokenize(text, variant)) for variant in range(_VARIANT_COUNT)
    )
    return list(dict.fromkeys(variants))


def check_length(text: str, max_length: int = MAX_TEXT_LENGTH) -> None:
    if len(text) > max_length:
        raise UserError(f"That is too long for the referee: keep it to {max_length:,} characters.")


def tokenize(text: str, variant: int = 0) -> list[Token]:
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.translate(_ASCII_EQUIVALENTS))
        text = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
        text = text.replace("\N{FRACTION SLASH}", "/")
    text = _SIGNS.sub(_expand_symbol, _N_FOR_AND.sub(" and ", text))
    if variant == 1:
        text = _RANGE.sub(" to ", _NUMBER_SIGN.sub("number ", text))
    matches = list(_WORD.finditer(text))
    tokens: list[Token] = []
    for index, match in enumerate(matches):
        written, lowered = match[0], match[0].casefold()
        previous = tokens[-1].text if tokens else ""
        if lowered == "and" and previous in ("hundred", "thousand") and not tokens[-1].pause_after:
            continue
        gap = text[match.end() : matches[index + 1].start() if index + 1 < len(matches) else None]
        pause = bool(_PAUSE.search(gap.removeprefix(".") if lowered in _ABBREVIATIONS else gap))
        spoken = (
            _expand_number(match, variant)
            if match["number"]
            else _expand_abbreviation(lowered, variant)
        )
        if (
            variant > 1
            and written == "I"
            and index == len(matches) - 1
            and index
            and matches[-2][0].istitle()
        ):
            spoken = "one" if variant == 2 else "first"  # Elizabeth I
        if spoken == lowered:
            tokens.append(Token(lowered, written, pause))
        else:
            *first, last = re.findall("[a-z]+", spoken)
            tokens += [Token(word, word, False) for word in first] + [Token(last, last, pause)]
    return tokens


def _expand_symbol(match: re.Match[str]) -> str:
    """Expand a symbol that is attached to a number: $10 gives "10 dollars"."""
    if match["money"]:
        return f" {match['sum']} {_CURRENCIES[match['money']]}{'s' * (match['sum'] != '1')} "
    if match["fraction"]:
        return f" {_FRACTIONS[match['fraction']]} "
    return " number " if match["number"] else " degrees " if match["degrees"] else " o'clock "


def _expand_abbreviation(word: str, variant: int) -> str:
    if variant == 1 and word in _AMBIGUOUS_ABBREVIATIONS:
        return _AMBIGUOUS_ABBREVIATIONS[word]
    if variant > 1 and word in _ROMAN and word != "i":
        return _spell_number(_ROMAN[word], "cardinal" if variant == 2 else "ordinal")
    return _ABBREVIATIONS.get(word, word)


def _expand_number(match: re.Match[str], variant: int) -> str:
    digits, suffix = match["number"].replace(",", ""), (match["ending"] or "").lower()
    if len(digits) > 15 or (len(digits) > 1 and digits[0] == "0"):
        spoken = _spell_digits(digits, "zero" if variant == 1 else "oh")
        spoken = spoken.replace("oh oh", "double oh") if variant == 0 else spoken
    elif suffix in ("st", "nd", "rd", "th"):
        spoken = _spell_number(int(digits), "ordinal")
    elif variant == 2 and len(digits) > 2:
        spoken = _spell_digits(digits, "oh")
    elif variant == 3 and len(digits) in (3, 4) and digits[-2] != "0":
        spoken = f"{_spell_number(int(digits[:-2]))} {_spell_number(int(digits[-2:]))}"
    else:
        is_year = variant == 0 and len(match["number"]) == 4 and "1100" <= digits < "2100"
        spoken = _spell_number(int(digits), "year" if is_year else "cardinal")
    if match["decimals"]:
        spoken += f" point {_spell_digits(match['decimals'], 'oh')}"
    return re.sub("ys$", "ies", spoken + "s") if suffix in ("s", "'s") else spoken


def _spell_digits(digits: str, zero_name: str) -> str:
    return " ".join(zero_name if digit == "0" else _spell_number(int(digit)) for digit in digits)


@lru_cache(maxsize=1024)
def _spell_number(number: int, form: str = "cardinal") -> str:
    """Return `number` in words. "And" is left out, as `tokenize` leaves it out of typed numbers."""
    from num2words import num2words  # slow to import, and most text has no digits

    return str(num2words(number, to=form)).replace(" and ", " ")
