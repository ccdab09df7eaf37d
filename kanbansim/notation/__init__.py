"""A game in the words of the rulebook, and as data."""
