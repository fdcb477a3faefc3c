"""The forecasts of selectors that have no model of the task. They are conventions, not estimates."""

from flyorch.instructions import Instruction

# Edits under Investigate and Test are undone, so only a flaky test can raise the count.
WITHOUT_EDITS = 0.01
EVEN = 0.5
HALFWAY_HZ = 10.0


def forecast(instruction: Instruction, margin_hz: float = 0.0) -> float:
    """Fix starts at even odds, and nears 0.9 as the readout passes its threshold by more."""
    if instruction is not Instruction.FIX:
        return WITHOUT_EDITS
    return round(EVEN + 0.4 * margin_hz / (margin_hz + HALFWAY_HZ), 4)
