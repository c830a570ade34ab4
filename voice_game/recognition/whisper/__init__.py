"""Whisper as the transcriber."""
