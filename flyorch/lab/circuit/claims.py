"""The words of a claim and of the rule that decides it. They are made from the fields, and nothing else."""

from flyneural.cell_names import describe_cells
from flyorch.lab.circuit.views import Hypothesis, Protocol
from flyorch.lab.trial import SHARE, Design
from flyorch.text import counted

ENOUGH_PAIRS = 6  # with fewer, all could agree by chance more than one time in twenty
SCREEN_RULE = [
    "A candidate is a hit if the 95% interval of the change, widened by Bonferroni's rule for all the "
    "candidates together, is clear of 0.",
    "A screen gives no verdict. Each hit can become a trial with a sham, on fresh seeds.",
]


def _span(onset: int, duration: int | None) -> str:
    return f" from {onset} to {onset + duration} ms" if duration else f" from {onset} ms" * (onset > 0)


def _input(design: Design) -> str:
    pulses = f" in pulses of {design.pulse_ms:g} ms at {design.pulse_hz:g} Hz" * (design.pulse_hz > 0)
    return f"at {design.rate_hz:g} Hz{pulses}{_span(design.onset_ms, design.duration_ms)}"


def _model(design: Design) -> str:
    changes = [f"{name} = {value:g}" for name, value in sorted(design.constants.items())]
    changes += [f"min_synapses = {design.min_synapses}"] * (design.min_synapses > 1)
    return f", with {', '.join(changes)}" if changes else ""


def size_of(hypothesis: Hypothesis) -> str:
    unit = hypothesis.metric.unit
    return f"{hypothesis.minimum_effect:g}" + ("" if unit == SHARE else f" {unit}")


def claim_of(hypothesis: Hypothesis, design: Design) -> str:
    cells = f"{design.side} " * (design.side != "both") + describe_cells(hypothesis.target)
    if hypothesis.perturbation == "activate":
        cause = f"Activating {cells} {_input(design)}"
    else:
        cause = f"Silencing {cells}{_span(design.silence_onset_ms, design.silence_duration_ms)}"
    return (
        f"{cause} {hypothesis.direction}s the {hypothesis.metric.title.lower()} of "
        f"{describe_cells(hypothesis.readout)} by at least {size_of(hypothesis)}"
        + ", and by more than in shuffled wiring" * design.shuffled
        + (
            f", while driving {describe_cells(hypothesis.stimulus)} {_input(design)}"
            if hypothesis.stimulus
            else ""
        )
        + f"{_model(design)}."
    )


def title_of(protocol: Protocol) -> str:
    """Return a trial's claim, or the question that a screen answers. Evidence is checked against it."""
    if protocol.hypothesis:
        return claim_of(protocol.hypothesis, protocol.design)
    screening = protocol.screening
    assert screening
    return (
        f"Of the {counted(screening.top, f'most active {screening.by}')}, which change the rate of "
        f"{describe_cells(screening.readout)} when silenced, while driving "
        f"{describe_cells(screening.stimulus)} {_input(protocol.design)}{_model(protocol.design)}?"
    )


def decision_rule(hypothesis: Hypothesis, shuffled: bool) -> list[str]:
    return [
        f"Supported if the whole 95% interval against the sham says that the "
        f"{hypothesis.metric.title.lower()} {hypothesis.direction}s by {size_of(hypothesis)} or more, "
        "and that against the control is clear of 0.",
        f"Falsified if the interval against the sham rules out {size_of(hypothesis)}.",
        f"Inconclusive otherwise, and always with under {ENOUGH_PAIRS} pairs, over a quarter of an arm "
        "cut off, or no room in the sham for that change.",
        *["Support also needs the interval of the effect minus that in shuffled wiring clear of 0."]
        * shuffled,
    ]
