"""Decode each shard and time its words: align.py DATA

For NAME.opus it writes NAME.npy, the samples, and NAME.words, the pickled utterances. A word there
is (start sample, end sample, text, units); units is None if the dictionary lacks the word.
"""

import json
import multiprocessing
import pickle
import re
import sys
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import soundfile
from constants import HOP_SIZE, encode_word
from pocketsphinx import Decoder

# Approximate pronunciations, used only to align around words that the dictionary lacks.
LETTER_SOUNDS = dict(
    pair.split(":")
    for pair in (
        "ch:CH sh:SH th:TH ph:F ng:NG ee:IY oo:UW er:ER ck:K a:AA b:B c:K d:D e:EH f:F g:G h:HH "
        "i:IH j:JH k:K l:L m:M n:N o:OW p:P q:K r:R s:S t:T u:AH v:V w:W x:S y:IY z:Z"
    ).split()
)
DIRECTORY = Path(sys.argv[1])
DICTIONARY = json.loads((DIRECTORY / "dictionary.json").read_text())


@cache
def get_aligner() -> Decoder:
    with NamedTemporaryFile("w") as file:
        file.writelines(f"{word} {phonemes}\n" for word, (phonemes, _) in DICTIONARY.items())
        file.flush()
        return Decoder(lm=None, dict=file.name, bestpath=False, topn=2, ds=2, loglevel="FATAL")


def align_words(clip: np.ndarray, words: list[str]) -> list[tuple]:
    """The result is empty if alignment fails."""
    aligner = get_aligner()
    for word in words:
        if aligner.lookup_word(word) is None:
            letters = re.findall("|".join(LETTER_SOUNDS), re.sub(r"([^eo])\1", r"\1", word))
            aligner.add_word(word, " ".join(LETTER_SOUNDS[group] for group in letters), False)
    try:
        aligner.set_align_text(" ".join(words))
        aligner.start_utt()
        aligner.process_raw(clip.tobytes(), full_utt=True)
        aligner.end_utt()
    except RuntimeError:
        return []
    segments = [segment for segment in aligner.seg() or () if segment.word[0] not in "<["]
    if len(segments) != len(words):
        return []
    aligned = []
    for segment, word in zip(segments, words, strict=True):
        units = encode_word(DICTIONARY[segment.word][1]) if segment.word in DICTIONARY else None
        start, end = segment.start_frame * HOP_SIZE, (segment.end_frame + 1) * HOP_SIZE
        aligned.append((start, end, word, units))
    return aligned


def split_words(text: str) -> list[str]:
    return re.findall(r"[a-z]+(?:'[a-z]+)?", text.lower().replace("’", "'"))


def process_shard(path: Path) -> None:
    rows = json.loads(path.with_suffix(".json").read_text())
    length, offset, utterances = sum(row["length"] for row in rows), 0, []
    samples = soundfile.read(path, frames=length, dtype="int16", fill_value=0)[0]
    np.save(path.with_suffix(".npy"), samples)
    for row in rows:
        clip, words = samples[offset : offset + row["length"]], split_words(row["text"])
        if words and (aligned := align_words(clip, words)):
            fields = {key: row[key] for key in ("corpus", "speaker", "length")}
            utterances.append(fields | {"offset": offset, "words": aligned})
        offset += row["length"]
    path.with_suffix(".words").write_bytes(pickle.dumps(utterances))
    print(f"{path.stem}: {len(utterances)} of {len(rows)} aligned", flush=True)


if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(process_shard, sorted(DIRECTORY.glob("*.opus")), 1)
