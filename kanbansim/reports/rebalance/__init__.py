"""What `rebalance` found, and its errata page."""
