"""Converts microphone samples to speech events."""
