"""Explicit names for serialized fields, so that renaming an attribute never changes a format."""

from typing import Any

import msgspec


def stored(key: str, default: Any = msgspec.NODEFAULT) -> Any:
    """Declare a `Struct` field that is serialized as `key`. A callable `default` is a factory."""
    if callable(default):
        return msgspec.field(name=key, default_factory=default)
    return msgspec.field(name=key, default=default)
