"""The bot that searches with the heuristic and a value network."""
