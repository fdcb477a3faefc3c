"""Silencing or activating each of many candidates in turn, and ranking the change in the readouts."""

import hashlib
import json
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from flyneural.brain import Brain
from flyneural.cell_files import groups_in, outcomes_in
from flyneural.cell_names import Cells, Grouping, find_cells
from flyneural.engine import protocol
from flyneural.engine.runner import load_engine
from flyneural.errors import BrainError, check_range, warn
from flyneural.experiments.description import (
    MOST_TRIALS,
    TIMING,
    Experiment,
    Group,
    Silence,
    experiment_of,
    refuse_unused,
)
from flyneural.experiments.design import DEFAULT_HERTZ, Design, Neurons
from flyneural.experiments.results import Condition
from flyneural.experiments.screen_jobs import Plan, Tally, on_cluster, resumed, run_job
from flyneural.experiments.stimulation import Bench
from flyneural.experiments.tables import Listing
from flyneural.experiments.workers import open_threads, reporter
from flyneural.indices import Indices
from flyneural.intervals import CONFIDENCE, t_critical
from flyneural.progress import IsCancelled, OnProgress
from flyneural.runaway import RAN_AWAY

MOST_CANDIDATES = 5_000
DEFAULT_TOP = 200
ONE_RATE = "A screen takes one rate for each group. Do a screen for each dose."

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Effect:
    """This is what one candidate does to one readout. Rates are means over cells and trials."""

    name: str
    type: str
    side: str
    ids: Sequence[str]
    driven: bool
    hz: float
    readout: str
    readout_hz: float
    change_hz: float
    low: float
    high: float
    significant: bool
    ran_away: bool
    outcome: float | None


@dataclass(frozen=True)
class Score:
    """This compares the groups that change a readout with those whose outcome is above 0."""

    column: str
    rule: str
    hits: Sequence[str]
    misses: Sequence[str]
    false_alarms: Sequence[str]
    correct_rejections: Sequence[str]
    unscored: Sequence[str]
    """These have an outcome and were not tried, or were tried and have none."""
    auc: float | None
    """This is the chance that a group with an outcome above 0 has a larger change than one without."""


@dataclass(frozen=True)
class Screen(Listing):
    listed = "effects"
    design: Design = field(repr=False)
    by: str
    treatment: Group | Silence = field(repr=False)
    """This is what each candidate got, in place of its cells."""
    alone: bool
    control: Condition = field(repr=False)
    effects: Sequence[Effect] = field(repr=False)
    """The largest change comes first."""
    score: Score | None
    compute_seconds: float
    resumed_runs: int

    @property
    def experiment(self) -> Experiment:
        return self.design.experiment

    @property
    def activation_hertz(self) -> float | None:
        return getattr(self.treatment, "hertz", None)

    @property
    def control_hz(self) -> float:
        return float(self.control.readout_hz.mean())

    @property
    def ran_away(self) -> bool:
        return self.control.ran_away or any(effect.ran_away for effect in self.effects)

    @property
    def runaway_sentence(self) -> str:
        names = list(dict.fromkeys(one.name for one in self.effects if one.ran_away))
        listed = ", ".join(names[:5]) + ", ..." * (len(names) > 5)
        some = f" That was only with {len(names):,} of the candidates: {listed}."
        return RAN_AWAY + some * (not self.control.ran_away)

    @property
    def sentence(self) -> str:
        count = len(self.effects) // len(self.design.readouts)
        noun = self.by if self.by in ("cell", "type") else "group"
        verb = "silenced" if self.activation_hertz is None else f"activated at {self.activation_hertz:g} Hz"
        alone = ", with the stimulus off" * self.alone
        return f"{count:,} {noun}{'s' * (count > 1)}, each {verb}{self.design.timing(self.treatment)}{alone}"

    def record(self) -> dict[str, Any]:
        plain = ("by", "activation_hertz", "alone", "control_hz", "ran_away")
        return {
            **self.design.record(),
            **{name: getattr(self, name) for name in plain},
            "compute_seconds": self.compute_seconds,
            "resumed_runs": self.resumed_runs,
            "treatment": {name: getattr(self.treatment, name, None) for name in TIMING},
            "controls_hz": {name: hz.mean() for name, hz in self.control.readouts.items()},
            "confidence": CONFIDENCE,
            "correction": "bonferroni",
            "score": self.score and asdict(self.score),
        }


class Candidate(NamedTuple):
    name: str
    neurons: Neurons


def most_active(
    control: Condition, grouping: Grouping, eligible: Neurons, top: int, silent: bool
) -> list[Candidate]:
    """Return the most active candidates. Those that never spiked come last, and only with `silent`."""
    sizes, spiking = grouping.count(eligible), np.isin(control.neurons, eligible)
    totals = np.bincount(grouping.codes[control.neurons[spiking]], control.hz[spiking], len(sizes))
    means, codes = totals / sizes.clip(1), grouping.codes[eligible]
    wanted = np.flatnonzero(sizes if silent else means)
    return [
        Candidate(grouping.name(code), eligible[codes == code])
        for code in wanted[np.argsort(-means[wanted], kind="stable")[:top]].tolist()
    ]


def own_candidates(brain: Brain, groups: Mapping[Any, Cells] | File, side: str | None) -> list[Candidate]:
    named = groups_in(Path(groups)) if isinstance(groups, str | os.PathLike) else dict(groups.items())
    check_range("groups", len(named), 1, MOST_CANDIDATES)
    candidates = []
    for name, cells in named.items():
        try:
            candidates.append(Candidate(str(name), find_cells(brain, cells, side)))
        except BrainError as error:
            raise BrainError(f"In the group {str(name)[:60]!r}: {error}") from None
    return candidates


def known_outcomes(given: Mapping[Any, float], tried: Sequence[Candidate]) -> dict[str, float]:
    try:
        known = {str(name): float(value) for name, value in given.items() if value is not None}
    except (TypeError, ValueError):
        raise BrainError("An outcome is a number, which is above 0 if the group had an effect.") from None
    if not known.keys() & {one.name for one in tried}:
        raise BrainError("No outcome has the name of one of the `groups`. Give both, with the same names.")
    return {name: value for name, value in known.items() if np.isfinite(value)}


def effects_of(
    design: Design,
    before: Condition,
    candidates: Sequence[Candidate],
    tally: Tally,
    outcomes: Mapping[str, float],
) -> list[Effect]:
    cells, trials, effects = design.brain.cells, design.experiment.trials, []
    # A margin is half the width of a paired t interval, widened so that all of them hold together.
    variances = (trials * tally.squares - tally.changes**2).astype(float) / (trials * (trials - 1))
    margins = t_critical(trials, variances.size) * np.sqrt(variances / trials)
    for row, (name, neurons) in enumerate(candidates):
        members = [cells.describe(neuron) for neuron in neurons.tolist()]
        types, sides = ({member[key] for member in members} for key in ("type", "side"))
        for column, (readout, read) in enumerate(design.readouts.items()):
            total, margin = tally.changes[row, column], float(margins[row, column])
            per_hz = len(read) * design.seconds
            effects.append(
                Effect(
                    name=name,
                    type=min(types) if len(types) == 1 else "",
                    side=min(sides) if len(sides) == 1 else "",
                    ids=[member["id"] for member in members],
                    driven=bool(np.isin(neurons, design.driven).any()),
                    hz=before.hz_of(neurons),
                    readout=readout,
                    readout_hz=(tally.control[column] + total) / trials / per_hz,
                    change_hz=total / trials / per_hz,
                    low=(total / trials - margin) / per_hz,
                    high=(total / trials + margin) / per_hz,
                    significant=abs(total / trials) > margin,
                    ran_away=bool(tally.ran_away[row]),
                    outcome=outcomes.get(name),
                )
            )
    return sorted(effects, key=lambda effect: -abs(effect.change_hz))


def score_of(effects: Sequence[Effect], outcomes: Mapping[str, float], column: str, from_rest: bool) -> Score:
    """From rest nothing spikes by chance, so any spike counts, as in Shiu et al.'s screen."""
    sizes = {one.name: abs(one.change_hz) for one in reversed(effects)}
    changed = {one.name for one in effects if (one.change_hz if from_rest else one.significant)}
    real, unreal = (
        [name for name in outcomes if name in sizes and (outcomes[name] > 0) == side]
        for side in (True, False)
    )
    signs = np.sign(np.subtract.outer([sizes[name] for name in real], [sizes[name] for name in unreal]))
    return Score(
        column,
        "a readout spikes at all" if from_rest else "a readout's interval excludes 0",
        hits=[name for name in real if name in changed],
        misses=[name for name in real if name not in changed],
        false_alarms=[name for name in unreal if name in changed],
        correct_rejections=[name for name in unreal if name not in changed],
        unscored=sorted(outcomes.keys() ^ sizes.keys()),
        auc=float(signs.mean() + 1) / 2 if signs.size else None,
    )


def treatment_of(
    experiment: Experiment, activate: float | None, settings: Mapping[str, Any]
) -> Group | Silence:
    """An activation has the first group's timing, except where keywords give another."""
    if activate is None and experiment.groups:
        silence = Silence((), settings.get("silence_onset"), settings.get("silence_duration"))
        refuse_unused(settings, experiment.groups, [silence])
        return silence
    if activate is not None and settings.get("hertz") is not None and not experiment.groups:
        raise BrainError("With no stimulus, `hertz` and `activate` both give the groups' rate. Give one.")
    given = {name: settings[name] for name in TIMING if settings.get(name) is not None}
    timing = {name: getattr(one, name) for one in experiment.groups[:1] for name in TIMING} | given
    untimed = {name: value for name, value in settings.items() if name not in TIMING}
    refuse_unused(untimed, experiment.groups, experiment.silence)
    rates = Group(
        (), next(one for one in (activate, settings.get("hertz"), DEFAULT_HERTZ) if one is not None)
    )
    if len(doses := rates.tried) > 1:
        raise BrainError(ONE_RATE)
    return Group((), doses[0], **timing)


def screen(
    brain: Brain,
    *cells: Cells | Group | Experiment,
    top: int | None = None,
    by: str = "cell",
    among: Cells | None = None,
    driven: bool = True,
    groups: Mapping[Any, Cells] | File | None = None,
    outcomes: Mapping[Any, float] | File | None = None,
    outcome_column: str | None = None,
    activate: float | None = None,
    alone: bool = False,
    workers: int | None = None,
    client: Any = None,
    resume_dir: File | None = None,
    on_progress: OnProgress | None = None,
    cancelled: IsCancelled | None = None,
    **settings: Any,
) -> Screen:
    """Silence each of the `top` most active cells or types, or with `activate`, drive it at that rate.

    `groups` are candidates of your own, as cells by name or as a file. With no stimulus, candidates are
    activated, at `hertz` by default. The other settings are those of `stimulate`, and `readout` is needed.
    """
    stimulus = Design(brain, experiment_of(cells, settings))
    experiment = stimulus.experiment
    treatment, count = treatment_of(experiment, activate, settings), DEFAULT_TOP if top is None else top
    check_range("trials", experiment.trials, 2, MOST_TRIALS)
    check_range("top", count, 1, MOST_CANDIDATES)
    if not experiment.readout or experiment.shuffled or experiment.record or experiment.voltage:
        raise BrainError("A screen needs a `readout`, and takes no `shuffled`, `record` or `voltage`.")
    if not experiment.groups and groups is None:
        raise BrainError("A screen needs `cells` to drive, or `groups` to activate in turn.")
    if alone and isinstance(treatment, Silence):
        raise BrainError("Without the stimulus there is nothing to silence. Give a rate to activate at.")
    if len(stimulus.doses) > 1:
        raise BrainError(ONE_RATE)
    if groups is not None and (top or among is not None or by != "cell" or not driven):
        raise BrainError("All `groups` are tried as they are. Leave out `top`, `by`, `among` and `driven`.")
    design = Design(brain, replace(experiment, groups=())) if alone else stimulus
    windows, grouping = design.windows(treatment), Grouping(brain, by)
    side = None if experiment.groups else settings.get("side")  # it narrows whichever cells are driven
    candidates = [] if groups is None else own_candidates(brain, groups, side)
    if outcome_column and outcomes is None:
        raise BrainError("`outcome_column` names a column of `outcomes`. Give that table too.")
    if isinstance(outcomes, str | os.PathLike):
        outcome_column, outcomes = outcomes_in(Path(outcomes), outcome_column)
    known = {} if outcomes is None else known_outcomes(outcomes, candidates)
    design.check_size(1 + (len(candidates) or count))
    eligible = grouping.named if among is None else np.intersect1d(grouping.named, find_cells(brain, among))
    for excluded in (design.readout, design.silenced, *[stimulus.driven] * (not driven)):
        eligible = np.setdiff1d(eligible, excluded)
    load_engine(circuit := design.circuit_on(brain))

    start = time.perf_counter()
    with ExitStack() as stack:
        threads = stack.enter_context(open_threads(workers, cancelled))
        before = Bench(stimulus, threads).condition(circuit, stimulus.doses[0], None)
        control = Bench(design, threads).condition(circuit, (), None) if alone else before
        silent = among is not None and isinstance(treatment, Group)
        if not (candidates := candidates or most_active(before, grouping, Indices(eligible), count, silent)):
            raise BrainError(
                f"No cell that could be screened spiked under {before.name}. "
                "Use a stronger stimulus, or screen among more cells."
            )
        base, treatments = design.protocol(design.doses[0]), list[protocol.Drive | protocol.Silence]()
        for places in (brain.places[one.neurons] for one in candidates):
            if isinstance(treatment, Group):
                treatments.append(drive := protocol.Drive(places, cast(float, treatment.hertz), windows))
                design.check_input(base._replace(drives=[*base.drives, drive]))
            else:
                treatments.append(protocol.Silence(places, windows))
        readouts = [brain.places[neurons] for neurons in design.readouts.values()]
        plan = Plan(
            circuit,
            base,
            design.steps,
            design.window,
            experiment.seed,
            experiment.trials,
            readouts,
            treatments,
        )

        tally, total, report = Tally(plan), len(candidates) * experiment.trials, reporter(on_progress)
        described = json.dumps(
            [design.record(), asdict(treatment), [one.neurons.tolist() for one in candidates]]
        )
        name = f"screen-{hashlib.sha256(described.encode()).hexdigest()[:24]}.jsonl"
        keep = stack.enter_context(resumed(None if resume_dir is None else Path(resume_dir) / name, tally))
        resumed_runs, jobs = tally.runs, (job for job in plan.jobs() if not tally.has(job))
        if client is None:
            results = threads.map(run_job, jobs, plan, threads.closed.is_set)
        else:
            results = stack.enter_context(closing(on_cluster(client, plan, jobs, cancelled)))
        report(tally.runs, total)
        for finished in results:
            keep(finished)
            report(tally.runs, total)
    effects = effects_of(stimulus, before, candidates, tally, known)
    score = (
        None if outcomes is None else score_of(effects, known, outcome_column or "outcome", not design.groups)
    )
    by, seconds = by if groups is None else "group", time.perf_counter() - start
    result = Screen(stimulus, by, treatment, alone, control, effects, score, seconds, resumed_runs)
    if result.ran_away:
        warn(result.runaway_sentence)
    return result
