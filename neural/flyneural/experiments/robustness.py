"""Repeating a result under other choices that the data leave open, to see where it holds."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from flyneural.errors import BrainError
from flyneural.experiments.description import Experiment, Group, dose_label
from flyneural.experiments.design import SIGN_VERBS, Design
from flyneural.experiments.results import Condition, Stimulation
from flyneural.experiments.screening import Screen
from flyneural.experiments.stimulation import Bench
from flyneural.experiments.tables import Listing, rounded
from flyneural.experiments.workers import open_threads, reporter
from flyneural.intervals import CONFIDENCE, t_critical
from flyneural.progress import IsCancelled, OnProgress
from flyneural.signs import delivered

WEIGHT_FACTORS = (0.7, 0.85, 1.15, 1.3)
THRESHOLDS = (3, 5, 7, 10)
RESAMPLINGS = 5
GLUTAMATE = "transmitter=glutamate"
CLAIMS = 5  # where a result has many types or effects to choose from
PROBE_TRIALS = 5  # a variant that runs away in these gets no more, as they are slow and change no verdict
AS_RUN = "as run"


class Variant(NamedTuple):
    kind: str
    name: str
    value: Any = None

    def of(self, arm: Experiment) -> Experiment:
        """Change an experiment, and keep what sets it apart from the one that it is compared with."""
        if self.kind == "weight":
            return replace(arm, weight_scale=arm.weight_scale * self.value)
        if self.kind == "threshold":
            return replace(arm, min_synapses=max(arm.min_synapses, self.value))
        if self.kind == "glutamate":  # it comes first, so that signs for some of those cells still hold
            return replace(arm, signs={GLUTAMATE: 0, **arm.signs} | {GLUTAMATE: self.value})
        return replace(arm, resample=self.value) if self.kind == "counts" else arm


class Claim(NamedTuple):
    name: str
    readout: str
    treated: Experiment
    control: Experiment


@dataclass(frozen=True)
class Check:
    """This is one claim under one variant. Its interval is that of the change from the control."""

    claim: str
    kind: str
    variant: str
    trials: int
    hz: float
    control_hz: float
    change_hz: float
    low: float
    high: float
    ran_away: bool
    verdict: str = AS_RUN

    @property
    def significant(self) -> bool:
        return not self.low <= 0 <= self.high

    def verdict_beside(self, original: "Check") -> str:
        if self.ran_away and not original.ran_away:
            return "ran away"
        if not original.significant:
            return "appears" if self.significant else "holds"
        if not self.significant:
            return "lost"
        ratio = self.change_hz / original.change_hz
        return (
            "reversed" if ratio < 0 else "weaker" if ratio < 1 / 2 else "stronger" if ratio > 2 else "holds"
        )


@dataclass(frozen=True)
class Robustness(Listing):
    listed = "rows"
    design: Design = field(repr=False)
    rows: Sequence[Check] = field(repr=False)
    """Each claim comes as it was run, and then under each variant."""
    compute_seconds: float

    @property
    def claims(self) -> dict[str, list[Check]]:
        return {row.claim: [one for one in self.rows if one.claim == row.claim] for row in self.rows}

    def summary(self) -> list[str]:
        """Return a sentence or two for each claim."""
        sentences = []
        for claim, (original, *others) in self.claims.items():
            found = f"{rounded(original.change_hz, '+')} Hz" if original.significant else "no clear change"
            found += ", in activity that ran away" * original.ran_away
            exceptions = {
                one.verdict: [other.variant for other in others if other.verdict == one.verdict]
                for one in others
            }
            held = len(exceptions.pop("holds", ()))
            sentences.append(
                f"{claim}: {found}. That holds in {held} of {len(others)} variants."
                + "".join(
                    f" {verdict.capitalize()}: {', '.join(names)}." for verdict, names in exceptions.items()
                )
            )
        return sentences

    def record(self) -> dict[str, Any]:
        return {
            **self.design.record(),
            "compute_seconds": self.compute_seconds,
            "confidence": CONFIDENCE,
            "variants": [variant._asdict() for variant in variants(self.design)],
            "summary": self.summary(),
        }


def variants(design: Design) -> list[Variant]:
    """Return the variants of a design, each with one change. Those that would change nothing are left out."""
    experiment, brain, first = design.experiment, design.brain, (design.experiment.resample or 0) + 1
    scale = experiment.weight_scale or 1
    least = max(experiment.min_synapses, int(abs(brain.graph.weights).min()))
    thresholds = [count for count in THRESHOLDS if count > least] or [2 * least]
    return [
        *(Variant("weight", f"weight scale {scale * factor:g}", factor) for factor in WEIGHT_FACTORS),
        *(Variant("threshold", f"{count} or more synapses", count) for count in thresholds),
        *(Variant("counts", f"counts resampled {seed}", seed) for seed in range(first, first + RESAMPLINGS)),
        *other_glutamate(design),
    ]


def other_glutamate(design: Design) -> list[Variant]:
    """Return the sign that changes the most edges, as a profile or the experiment may have set some."""
    brain = design.brain
    if "glutamate" not in brain.cells.transmitters:
        return []
    sources, _, weights = brain.graph.leaving(brain.locate(brain.select(where={"transmitter": "glutamate"})))

    def under(experiment: Experiment) -> Any:
        circuit = Design(brain, replace(experiment, resample=None)).circuit_on(brain)
        return delivered(circuit.polarities[sources], weights)

    both = [Variant("glutamate", f"glutamate {SIGN_VERBS[sign]}", sign) for sign in (1, -1)]
    as_run = under(design.experiment)
    changed = [np.count_nonzero(under(one.of(design.experiment)) != as_run) for one in both]
    return [both[np.argmax(changed)]] * any(changed)


def at_dose(experiment: Experiment, position: int) -> Experiment:
    groups = [
        replace(one, doses=None, hertz=one.doses[position]) if one.doses else one for one in experiment.groups
    ]
    return replace(experiment, groups=groups, shuffled=0, record={}, voltage=None)


def claims_of_stimulation(result: Stimulation, control: Experiment | None) -> list[Claim]:
    design, treated = result.design, at_dose(result.experiment, -1)
    if not treated.readout:
        followers = [row["type"] for row in result.types() if not row["driven"]][:CLAIMS]
        driven = {str(group.name): group.cells for group in treated.groups}
        treated = replace(treated, readout={name: name for name in followers} or driven)
    if control:
        words, control = "against the control", at_dose(Design(design.brain, control).experiment, -1)
    elif treated.silence or treated.cuts:
        removed = " and ".join(["silencing"] * bool(treated.silence) + ["cuts"] * bool(treated.cuts))
        words, control = f"with and without the {removed}", replace(treated, silence=(), cuts=())
    elif len(design.doses) > 1:
        words = f"at {dose_label(design.doses[-1])} against {dose_label(design.doses[0])} Hz"
        control = at_dose(result.experiment, 0)
    else:
        words, control = "against rest", replace(treated, groups=())
    control = replace(control, readout=treated.readout)
    return [Claim(f"{name}, {words}", name, treated, control) for name in treated.readout]


def claims_of_screen(result: Screen) -> list[Claim]:
    control, claims = replace(result.experiment, groups=()) if result.alone else result.experiment, []
    for effect in ([one for one in result.effects if one.significant] or result.effects)[:CLAIMS]:
        if isinstance(treatment := replace(result.treatment, cells=list(map(int, effect.ids))), Group):
            verb, treated = "activated", replace(control, groups=[*control.groups, treatment])
        else:
            verb, treated = "silenced", replace(control, silence=[*control.silence, treatment])
        name = f"{effect.type} {effect.name}".strip() if result.by == "cell" else effect.name
        claims.append(Claim(f"{effect.readout}, with {name} {verb}", effect.readout, treated, control))
    return claims


def robustness(
    result: Stimulation | Screen,
    control: Experiment | None = None,
    *,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
    cancelled: IsCancelled | None = None,
) -> Robustness:
    """Repeat a result over weight scales, synapse thresholds, resampled counts and the sign of glutamate.

    A screen's largest effects are tested. A stimulation is compared with `control`, by default itself
    without its silencing and cuts, or else its first dose, or else rest.
    """
    design, trials, start = result.design, result.experiment.trials, time.perf_counter()
    if trials < 2:
        raise BrainError("A test of robustness compares intervals, which need 2 or more trials.")
    if control and isinstance(result, Screen):
        raise BrainError("A screen is compared with its own control. Leave `control` out.")
    claims = (
        claims_of_screen(result) if isinstance(result, Screen) else claims_of_stimulation(result, control)
    )
    tried, report = [Variant(AS_RUN, AS_RUN), *variants(design)], reporter(on_progress)
    design.check_size(len(tried) * (1 + len({id(claim.treated) for claim in claims})))

    def checks(variant: Variant, count: int) -> Iterator[Check]:
        done: dict[int, Condition] = {}
        for claim in claims:
            for arm in (one for one in (claim.treated, claim.control) if id(one) not in done):
                varied = Design(design.brain, replace(variant.of(arm), trials=count))
                done[id(arm)] = Bench(varied, threads).condition(
                    varied.circuit_on(design.brain), varied.doses[0], None
                )
            pair = done[id(claim.treated)], done[id(claim.control)]
            treated, untreated = (one.readouts[claim.readout] for one in pair)
            change = float(np.mean(treated - untreated))
            margin = float(t_critical(count, len(tried)) * np.std(treated - untreated, ddof=1) / count**0.5)
            rates = float(treated.mean()), float(untreated.mean()), change, change - margin, change + margin
            yield Check(claim.name, *variant[:2], count, *rates, any(one.ran_away for one in pair))

    with open_threads(workers, cancelled) as threads:
        table = [originals := list(checks(tried[0], trials))]
        probing = trials > 2 * PROBE_TRIALS and not any(one.ran_away for one in originals)
        for variant in tried[1:]:
            report(len(table), len(tried))
            row = list(checks(variant, PROBE_TRIALS)) if probing else []
            if not row or not all(one.ran_away for one in row):
                row = list(checks(variant, trials))
            table.append(
                [
                    replace(one, verdict=one.verdict_beside(was))
                    for one, was in zip(row, originals, strict=True)
                ]
            )
        report(len(tried), len(tried))
    return Robustness(
        design, [one for column in zip(*table, strict=True) for one in column], time.perf_counter() - start
    )
