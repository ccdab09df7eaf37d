"""The bot that taught itself by self-play: a small network scores each action in its position."""
