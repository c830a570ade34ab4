"""Converts text and sound effects to audio samples."""
