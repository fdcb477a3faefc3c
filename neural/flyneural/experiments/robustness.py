"""Repeating a result under other choices that the data leave open, to see where it holds."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from flyneural.errors import BrainError
from flyneural.experiments.description import PARAMETERS, Experiment, Group, dose_label
from flyneural.experiments.design import Design
from flyneural.experiments.results import Condition, Stimulation
from flyneural.experiments.screening import Screen
from flyneural.experiments.stimulation import Bench
from flyneural.experiments.tables import row_table
from flyneural.experiments.workers import open_threads, reporter, worker_count
from flyneural.intervals import CONFIDENCE, t_critical
from flyneural.progress import IsCancelled, OnProgress

if TYPE_CHECKING:
    import pyarrow as pa

WEIGHT_FACTORS = (0.7, 0.85, 1.15, 1.3)
THRESHOLDS = (3, 5, 7, 10)
RESAMPLINGS = 5
GLUTAMATE = "transmitter=glutamate"
CLAIMS = 5  # where a result has many types or effects to choose from
AS_RUN = "as run"


class Variant(NamedTuple):
    kind: str
    name: str
    changes: Mapping[str, Any]
    """These are fields of an `Experiment`."""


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
class Robustness:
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
            found = f"{original.change_hz:+.1f} Hz" if original.significant else "no clear change"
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

    def as_json(self) -> dict[str, Any]:
        return {**self.record(), "rows": [asdict(row) for row in self.rows]}

    def table(self) -> "pa.Table":
        return row_table(self.rows, self.record())


def variants(design: Design) -> list[Variant]:
    """Return the variants of a design, each with one change. Those that would change nothing are left out."""
    experiment, brain, limits = design.experiment, design.brain, PARAMETERS["weight_scale"]
    scales = [round((experiment.weight_scale or 1) * factor, 6) for factor in WEIGHT_FACTORS]
    found = [
        Variant("weight", f"weight scale {scale:g}", {"weight_scale": scale})
        for scale in scales
        if limits.low <= scale <= limits.high
    ]
    least = max(experiment.min_synapses, int(abs(brain.graph.weights).min()))
    for count in [count for count in THRESHOLDS if count > least] or [2 * least]:
        found.append(Variant("threshold", f"{count} or more synapses", {"min_synapses": count}))
    for seed in range(first := (experiment.resample or 0) + 1, first + RESAMPLINGS):
        found.append(Variant("counts", f"counts resampled {seed}", {"resample": seed}))
    if "glutamate" in brain.cells.transmitters:
        # It comes first, so that the user's own signs for some of those cells still hold.
        signs = {GLUTAMATE: experiment.model.glutamate_sign, **experiment.signs}
        signs[GLUTAMATE] = -signs[GLUTAMATE] or 1
        verb = "excites" if signs[GLUTAMATE] > 0 else "inhibits"
        found.append(Variant("glutamate", f"glutamate {verb}", {"signs": signs}))
    return found


def at_dose(experiment: Experiment, position: int) -> Experiment:
    groups = [
        replace(one, doses=None, hertz=one.doses[position]) if one.doses else one for one in experiment.groups
    ]
    return replace(experiment, groups=groups, shuffled=0, record={}, voltage=None)


def claims_of_stimulation(result: Stimulation, control: Experiment | None) -> list[Claim]:
    design, treated = result.design, at_dose(result.experiment, -1)
    if not treated.readout:
        followers = [row["type"] for row in result.types() if not row["driven"]][:CLAIMS]
        treated = replace(treated, readout={name: name for name in followers})
    if not treated.readout:
        raise BrainError("Only driven cells spiked, so there is no result to test. Name a `readout`.")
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
    control = replace(control, readout=treated.readout, trials=treated.trials)
    return [Claim(f"{name}, {words}", name, treated, control) for name in treated.readout]


def claims_of_screen(result: Screen) -> list[Claim]:
    control, claims = replace(result.experiment, groups=()) if result.alone else result.experiment, []
    for effect in ([one for one in result.effects if one.significant] or result.effects)[:CLAIMS]:
        if isinstance(treatment := replace(result.treatment, cells=effect.ids), Group):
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
    claims = (
        claims_of_screen(result) if isinstance(result, Screen) else claims_of_stimulation(result, control)
    )
    arms = {json.dumps(arm.as_json()): arm for claim in claims for arm in (claim.control, claim.treated)}
    tried, report = [Variant(AS_RUN, AS_RUN, {}), *variants(design)], reporter(on_progress)
    design.check_size(len(tried) * len(arms))
    checks: dict[str, list[Check]] = {claim.name: [] for claim in claims}
    with open_threads(worker_count(workers), cancelled) as threads:
        for number, variant in enumerate(tried):
            done: dict[str, Condition] = {}
            for key, arm in arms.items():
                varied = Design(design.brain, replace(arm, **variant.changes))
                done[key] = Bench(varied, threads).condition(
                    varied.circuit_on(design.brain), varied.doses[0], None
                )
                report((number * len(arms) + len(done)) * trials, len(tried) * len(arms) * trials)
            for claim in claims:
                pair = [done[json.dumps(arm.as_json())] for arm in (claim.treated, claim.control)]
                treated, untreated = (one.readouts[claim.readout] for one in pair)
                change = float(np.mean(treated - untreated))
                margin = float(
                    t_critical(trials, len(tried)) * np.std(treated - untreated, ddof=1) / trials**0.5
                )
                rates = (
                    float(treated.mean()),
                    float(untreated.mean()),
                    change,
                    change - margin,
                    change + margin,
                )
                check = Check(claim.name, *variant[:2], *rates, any(one.ran_away for one in pair))
                earlier = checks[claim.name]
                earlier.append(replace(check, verdict=check.verdict_beside(earlier[0])) if earlier else check)
    return Robustness(design, [row for rows in checks.values() for row in rows], time.perf_counter() - start)
