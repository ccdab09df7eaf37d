"""The strategy guide: a file for each of its chapters, and its pages."""
