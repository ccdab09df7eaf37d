"""A run's folder: its manifest, reader and writer."""
