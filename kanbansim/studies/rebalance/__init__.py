"""Finding few and small edits that bring a rule set to an aim. `course.py` tells the whole story."""
