"""The rules of each game, as state machines with no I/O and no clock."""
