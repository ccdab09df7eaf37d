"""A game as plain text in 80 columns, as one seat may see it."""
