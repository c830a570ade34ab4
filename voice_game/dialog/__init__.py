"""Turns inputs into moves, and effects into responses and views. No I/O."""
