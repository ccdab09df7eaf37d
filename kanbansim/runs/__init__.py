"""What to play, batches of games, and the Parquet store."""
