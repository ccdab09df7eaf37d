"""Tuning the heuristic's weights with CMA-ES."""
