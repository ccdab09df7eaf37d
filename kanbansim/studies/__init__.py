"""What each command does: a folder for each."""
