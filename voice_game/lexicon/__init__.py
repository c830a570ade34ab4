"""Pronunciations, word forms, word frequencies and text normalization."""
