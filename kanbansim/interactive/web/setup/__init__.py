"""Setting up a position by clicking: the questions, the position that their answers make, and a draft of it."""
