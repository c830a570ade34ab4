"""Runs file writes in order on one thread, so that the event loop never waits for the disk."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from voice_game.core.errors import UserError
from voice_game.core.files import write_atomically
from voice_game.storage.store import VersionedFile

logger = logging.getLogger(__name__)


class BackgroundWriter:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "storage")
        self._pending: deque[Future[None]] = deque()

    def submit_job(self, job: Callable[[], None]) -> None:
        self._pending.append(self._executor.submit(job))

    def save_file[T](self, file: VersionedFile[T], value: T | None) -> None:
        """Encode `value` now and write it later. If it is None, delete the file."""
        logger.debug("%s %s", "deleting" if value is None else "saving", file.path.name)
        if value is None:
            self.submit_job(partial(_delete_file, file.path))
        else:
            self.submit_job(partial(write_atomically, file.path, file.encode(value)))

    def take_errors(self) -> list[str]:
        """Return a sentence for each write that has failed since the last call."""
        messages = []
        while self._pending and self._pending[0].done():
            try:
                self._pending.popleft().result()
            except UserError as error:
                messages.append(str(error))
            except OSError as error:
                messages.append(
                    f"I can't save, because the disk says: {error.strerror}. "
                    "We can play on, but I won't remember it."
                )
        return messages

    async def wait_until_idle(self) -> None:
        await asyncio.wrap_future(self._executor.submit(bool))

    def close(self) -> None:
        """Finish the pending writes."""
        self._executor.shutdown()


def _delete_file(path: Path) -> None:
    with suppress(OSError):  # it may never have been written
        path.unlink()
