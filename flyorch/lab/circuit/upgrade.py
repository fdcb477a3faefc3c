"""What format 1 of the lab's journal and bundle meant. The files, and what their hashes cover, never change.

Its steps name no trial, and so mean the current one. The fields that it lacks are declared `added`.
"""

from collections.abc import Sequence
from typing import Literal

from flyneural import Brain
from flyneural.brain import Notes
from flyorch.lab.circuit import records
from flyorch.lab.circuit.cells import Wiring
from flyorch.lab.circuit.views import Discovery, Hypothesis, Trial


def trial_left_by(record: object, current: Trial) -> Trial:
    """Return the current trial without what this record took from it in format 1."""
    if isinstance(record, records.Beginning) and not record.keeps_approval and not current.runs:
        return current.model_copy(update={"approval": None})
    if isinstance(record, records.TrialRejected) and record.of is None:
        return current.model_copy(update={"runs": [], "run_by": None})
    return current


def is_hand_worded(hypothesis: Hypothesis) -> bool:
    """Whether it is of format 1, where its author worded the claim and nothing tied it to a question."""
    return hypothesis.note is None


def note_of(hypothesis: Hypothesis) -> str | None:
    return hypothesis.claim if is_hand_worded(hypothesis) else hypothesis.note


def possible_wirings(brain: Brain) -> list[Wiring]:
    """Format 1 knew no aliases, so its circuits may have had fewer cells in the same brain."""
    return [Wiring(brain), Wiring(brain.with_notes(Notes()))]


def lowest_format(
    discoveries: Sequence[Discovery], hypotheses: Sequence[Hypothesis], trials: Sequence[Trial]
) -> Literal[1, 2]:
    """Return the lowest format that can hold these, so that an old lab saves the same bundle again."""
    is_later = (
        any(found.reading for found in discoveries)
        or not all(map(is_hand_worded, hypotheses))
        or any(trial.withdrawn or trial.protocol.design.shuffled for trial in trials)
    )
    return 2 if is_later else 1
