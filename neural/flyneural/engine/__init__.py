"""The compiled simulation loop. `modes.py` explains the method."""
