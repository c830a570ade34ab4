"""The event loop, which owns the dialog manager and executes its outputs."""
