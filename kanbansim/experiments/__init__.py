"""Two ways to force a thing in a game, `orders` and `branching`, and a file for each question that they answer."""
