"""What `review` shows."""
