"""The evidence of a rule set, the named figures that follow from it, and the verdicts on those."""
