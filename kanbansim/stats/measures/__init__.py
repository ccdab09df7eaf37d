"""Every measure, in a file for each topic. docs/statistics.md lists their names."""
