"""The exception whose message is shown to players."""


class UserError(Exception):
    """An error that a player can fix. The message is one sentence that says how."""
