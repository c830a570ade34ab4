"""Reads a recording in any common format, a block at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np

from voice_game.core.errors import UserError
from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.vad import BLOCK_SECONDS, BLOCK_SIZE


def read_blocks(path: Path) -> Iterator[Samples]:
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, frame_size=BLOCK_SIZE)
    # A playlist is a "format" too, and could name addresses to fetch.
    offline = {"protocol_whitelist": "none"}
    try:
        with path.open("rb") as file, av.open(file, "r", options=offline) as recording:
            for frame in recording.decode(audio=0):
                yield from (block.to_ndarray()[0] for block in resampler.resample(frame))
            yield from (block.to_ndarray()[0] for block in resampler.resample(None))
    except FileNotFoundError as error:
        raise UserError(f"There is no recording at {path}: check the name.") from error
    except (av.FFmpegError, OSError, IndexError, ValueError) as error:
        raise UserError(f"{path} cannot be read as sound: try a WAV, MP3 or M4A file.") from error


def read_start(path: Path, seconds: float) -> Samples:
    """Return the first `seconds` of a recording."""
    blocks = islice(read_blocks(path), round(seconds / BLOCK_SECONDS))
    return np.concatenate([np.zeros(0, np.float32), *blocks])
