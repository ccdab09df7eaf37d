"""Estimates, intervals and verdicts from the totals of games. Nothing here plays a game."""
