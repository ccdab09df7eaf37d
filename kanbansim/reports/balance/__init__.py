"""The balance report. Each file that has a `TOPIC` gives a part of it."""
