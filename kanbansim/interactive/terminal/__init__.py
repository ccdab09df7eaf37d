"""A game in a terminal of 80 columns: what one seat may see, and what its player types."""
