"""The Python call behind each command."""
