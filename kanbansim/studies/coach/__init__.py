"""Judging a player's moves, for `review`, `advise` and the hints of `play`."""
