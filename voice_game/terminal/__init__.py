"""The terminal front ends and the GPIO button."""
