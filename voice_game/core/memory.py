"""Returns freed heap memory to the system. Import this module before starting threads."""

import ctypes
import platform

_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
if _GLIBC:
    _GLIBC.mallopt(_M_ARENA_MAX, 1)  # a per-thread arena retains up to 64 MB that cannot be trimmed


def trim_heap() -> None:
    """Release the pages that glibc retains after a large temporary allocation."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
