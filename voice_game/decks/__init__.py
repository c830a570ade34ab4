"""Decks: parsing, selecting and dealing cards. No I/O."""
