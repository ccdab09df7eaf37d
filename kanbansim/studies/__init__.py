"""Questions that are answered by playing."""
