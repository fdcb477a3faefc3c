"""The two engines. `modes.py` explains that of `Simulation`, and `trial.py` that of `stimulate`."""
