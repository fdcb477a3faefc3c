"""The words for a run's figures, shared by the terminal and the report."""

from flyorch.journal.budget import Spending, describe_amount
from flyorch.journal.records import Answered, ReflexAnswer, RunStarted

NO_BRAIN = "none (no condition of this run has one)"


def brain_label(started: RunStarted) -> str:
    return started.brain.label if started.brain else NO_BRAIN


def describe_tokens(spent: Spending) -> str:
    return _known(f"{spent.tokens:,}", spent.tokens, spent.sends_of_unknown_tokens)


def describe_cost(spent: Spending) -> str:
    return _known(describe_amount("cost", spent.cost), spent.cost, spent.sends_of_unknown_cost)


def describe_answer(answered: Answered) -> str:
    cause = (answered.cause or "").replace("_", " ")
    if answered.outcome == "stopped":
        return "stopped at its deadline" if cause == "seconds" else f"stopped at the limit on {cause}"
    return f"failed ({cause})" if answered.outcome == "failed" else answered.outcome


def describe_reflexes(answers: list[ReflexAnswer]) -> str:
    """Each reflex's stimulus, then its answer."""
    return "; ".join(f"{one.name} {one.stimulus_hz:g} -> {one.output_hz:.0f} Hz" for one in answers)


def _known(figure: str, amount: float, unknown_sends: int) -> str:
    if not unknown_sends:
        return figure
    return f"unknown (at least {figure})" if amount else "unknown"
