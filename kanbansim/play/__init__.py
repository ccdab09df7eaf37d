"""One game at a time, in the words of the rulebook."""
