"""Finding few and small edits that balance a rule set, and proving them."""
