"""What to play, the game loop, and the threads and clusters that run it."""
