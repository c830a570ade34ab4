"""Audio devices, mixing and echo cancellation."""
