"""Rule sets side by side, for `compare` and `sweep`."""
