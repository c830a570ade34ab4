"""Writes relatives.txt to standard output, from WordNet: python make_relatives.py WORDNET_FOLDER

A word is listed under a base when WordNet links one of its first two senses to it, or when it is
spelt as the base with an affix and one of those senses is defined by the base.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import lemminflect
from wordfreq import zipf_frequency

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
PREFIXES = (
    "un in im il ir dis non re mis pre anti en sub super semi mini micro tri bi de co".split()
)
SUFFIXES = """er or r ist ian an n ess y ey ie ly ful less ness ish like able ible ment ion ation al
ial ic ical ous ious en ern ery ry ary let ling ette ship hood dom ism ity ize ise ify age ance ence
ant ent ive ure ee eer ier ing ed th teen ty ward wards some ese i""".split()
# Adjectives with these endings mean what they say, however they are defined.
PLAIN_ENDINGS = ("ful", "less", "ish", "like")
# Families that neither test finds. Model-written.
OTHERS = """sunny:sun scary:scare spicy:spice shady:shade tricky:trick smelly:smell kitty:kitten
doggy:dog piggy:pig daddy:dad mommy:mom teenager:teen prisoner:prison hunger:hungry pottery:pot
archery:archer surgery:surgeon electrical:electric electrician:electric classical:classic
strength:strong length:long width:wide depth:deep height:high heat:hot death:die dead:die
song:sing flight:fly theft:thief french:france fifth:five third:three thirteen:three thirty:three
fifteen:five fifty:five forty:four twice:two walker:walk hacker:hack striker:strike bakery:bake
pianist:piano duckling:duck piglet:pig""".split()
MAIN_SENSES = 2
MIN_FREQUENCY = 2.0  # Zipf frequency


def list_stems(word: str) -> Iterator[str]:
    yield from (word.removeprefix(prefix) for prefix in PREFIXES)
    for stem in {word.removesuffix(suffix) for suffix in SUFFIXES} - {word, ""}:
        yield from (stem, stem + "e", stem + "y", stem + "a", stem + "o", re.sub("i$", "y", stem))
        yield re.sub(r"(.)\1$", r"\1", stem)


def read_rows(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("utf-8").splitlines() if not line.startswith(" "))


def find_relatives(directory: Path) -> dict[str, set[str]]:
    senses = {}
    for kind, name in FILES.items():
        for line in read_rows(directory / f"data.{name}"):
            head, gloss = line.lower().split("|", 1)
            offset, _, _, count, *rest = head.split()
            end = 2 * int(count, 16)
            members = [member.split("(")[0] for member in rest[:end:2]]
            links = [
                rest[index : index + 4] for index in range(end + 1, end + 1 + 4 * int(rest[end]), 4)
            ]
            senses[kind, offset] = members, links, gloss.split('"')[0]
    bases = defaultdict(set)
    for word, base in (pair.split(":") for pair in OTHERS):
        bases[word].add(base)
    for kind, name in FILES.items():
        for word, _, count, *rest in map(str.split, read_rows(directory / f"index.{name}")):
            if not word.isalpha() or zipf_frequency(word, "en") < MIN_FREQUENCY:
                continue
            if kind == "a" and word.endswith(PLAIN_ENDINGS):
                stem = re.sub("i$", "y", re.sub(f"({'|'.join(PLAIN_ENDINGS)})$", "", word))
                bases[word] |= {stem} if lemminflect.getAllLemmas(stem) else set()
            for offset in rest[-int(count) :][:MAIN_SENSES]:
                members, links, gloss = senses[kind, offset]
                near = set(re.findall("[a-z]+", gloss))
                for symbol, target, target_kind, ends in links:
                    others = senses[target_kind.replace("s", "a"), target][0]
                    source, other = int(ends[:2], 16), others[int(ends[2:], 16) - 1]
                    if source and members[source - 1] == word:
                        near.add(other)
                        alike = word.startswith(other[: min(3, len(other) - 1)])
                        shorter = (len(other), other) < (len(word), word)
                        if symbol in "+\\" and alike and shorter:
                            bases[word].add(other)
                for used in list(near):
                    near.update(*lemminflect.getAllLemmas(used).values())
                bases[word] |= near.intersection(list_stems(word)) - {word}
    return {
        word: {
            b
            for b in found
            if b.isalpha() and len(b) > 2 and zipf_frequency(b, "en") >= MIN_FREQUENCY
        }
        for word, found in bases.items()
    }


if __name__ == "__main__":
    print("# A word, then the words that it is derived from. Made from WordNet 3.0: see README.md.")
    for word, bases in sorted(find_relatives(Path(sys.argv[1])).items()):
        if bases:
            print(word, *sorted(bases))
