"""Making and rating bots, for `train`, `tune` and `tournament`."""
