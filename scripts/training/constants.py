"""Constants that the training scripts share."""

import zlib

SAMPLE_RATE = 16000
FFT_SIZE, HOP_SIZE, MEL_COUNT = 400, 160, 80
MEL_CONTEXT = 3  # earlier mel frames that the two input convolutions need
FRAME_SAMPLES = 4 * HOP_SIZE  # one output frame: 40 ms
SAMPLE_CONTEXT = FFT_SIZE - HOP_SIZE + MEL_CONTEXT * HOP_SIZE  # earlier samples that a frame needs
DELAY_FRAMES = 4  # a word's units are emitted at most this long after it ends

# The symbols of the lexicon's pronunciations.
PHONEMES = "aæʌɔWYɛɜeɪioOʊuəbCdðfghJklmnŋprsʃtθvwyzʒ"
# Unit 0 is the CTC blank. Each phoneme has four: word-initial, internal, final, and whole word.
UNIT_COUNT = 1 + 4 * len(PHONEMES)
STREAM_COUNT = 2  # simultaneous talkers
EMBEDDING_SIZE = 128
VALIDATION_FILE_COUNT = 12


def encode_word(phonemes: str) -> bytes:
    positions = [3] if len(phonemes) == 1 else [0, *[1] * (len(phonemes) - 2), 2]
    pairs = zip(phonemes, positions, strict=True)
    return bytes(1 + 4 * PHONEMES.index(phoneme) + position for phoneme, position in pairs)


def is_held_out(utterance: dict) -> bool:
    """Whether the speaker is kept from the acoustic model, for fitting and testing the rest."""
    return zlib.crc32(utterance["speaker"].encode()) % 10 == 0
