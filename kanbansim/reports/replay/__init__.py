"""A stored game as text, as JSON Lines and as a page."""
