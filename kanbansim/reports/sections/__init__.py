"""The sections of a run's report. Every file here declares one `TOPIC`."""
