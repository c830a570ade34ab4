"""Synthetic players, who play whole matches by voice on a simulated clock."""
