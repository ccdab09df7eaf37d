import os

# Numba checks no bounds unless asked. The tests and the commands that they start all run with the checks on.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
