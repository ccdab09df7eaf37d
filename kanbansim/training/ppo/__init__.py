"""Training a network by self-play, with proximal policy optimisation."""
