"""`flyorch verify` for the lab's evidence: finding its files, and simulating all that it holds again."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from flyneural import ENGINE_VERSION, Brain, BrainError
from flyneural.model import TRIAL_CONSTANTS
from flyneural.progress import OnProgress
from flyneural.runaway import mute_runaway_warnings
from flyorch.errors import FlyorchError
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.journal.records import BrainInfo
from flyorch.lab.circuit import runs
from flyorch.lab.circuit.protocol import plan, plan_screen
from flyorch.lab.circuit.views import Trial
from flyorch.lab.evidence import NO_PROOF, Evidence, read_evidence
from flyorch.lab.results import ToolError
from flyorch.lab.stored import MOST_BYTES, Corrupt, unzipped
from flyorch.lab.upgrade import engines
from flyorch.lab.views import LabBrain
from flyorch.lab.workbench import bench_tools, charts, experiments, fits, presets, views
from flyorch.runner.provenance import find_brain, why_no_brain
from flyorch.text import counted, one_line, some_of

REPORT_NAME = re.compile(r"(report|hand-in)-.*\.(md|json)")


def verify_lab_file(path: Path, data_dirs: Sequence[Path], on_progress: OnProgress) -> Verification | None:
    """Verify the file, or return None for a zip file or folder with no report, which may be a run's."""
    try:
        files, name = _files_at(path)
        if name is None:
            return None
        if name not in files:
            why = f"its trials: {one_line(name)} is not with it. Give the whole zip file, or export it again"
            return Verification(verdict="PARTIAL", checked=[], skipped=[why])
        evidence = read_evidence(files, name)
    except Corrupt as error:
        return corrupt(one_line(str(error), 300))
    findings = Findings(one_line(evidence.brain.label), one_line(_agents_part(evidence), 1000))
    findings.checked.append(f"its hash, and {counted(len(evidence.files.keys() & files), 'file')} beside it")
    findings.skipped.append("who approved or wrote it, and what its sources say: a hash is not a signature")
    if absent := evidence.files.keys() - files:
        findings.skipped.append(f"{counted(len(absent), 'file')} of its text and charts, not given with it")
    if any(trial.released for trial in evidence.trials):
        findings.skipped.append("how an earlier release chose the cells of its arms, and its searches")
    if (work := evidence.work) and (task := work.assignment):
        names = one_line(", ".join(work.names))
        findings.checked.append(f"that it is a hand-in for assignment {task.fingerprint}, by {names}")
        findings.skipped.append(f"who did the work. {NO_PROOF}")
    return findings.conclude(lambda: _replay(evidence, findings, data_dirs, on_progress))


def _content(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise FlyorchError(f"{path} has over {MOST_BYTES:,} bytes, so it is no lab's file. Check the path.")
    return path.read_bytes()


def _files_at(path: Path) -> tuple[dict[str, bytes], str | None]:
    """Return the files that belong together, and the name that their evidence would have."""
    if path.is_dir():
        ours = (file for pattern in ("report-*", "hand-in-*") for file in path.glob(pattern))
        files = {file.name: _content(file) for file in ours if file.is_file()}
    elif path.suffix.lower() == ".zip":
        files = unzipped(_content(path), str(path))
    else:
        is_text, own = path.suffix.lower() == ".md", re.escape(path.stem) + r"(\.md|\.json|-chart-\d+\.svg)"
        files = {one.name: _content(one) for one in path.parent.iterdir() if re.fullmatch(own, one.name)}
        files[path.name] = content = _content(path)
        if is_text and not re.match(rb"(\xef\xbb\xbf)?# (Workbench report|Hand-in)", content):
            raise FlyorchError(f"{path} is not a report of the lab's workbench. Check the path.")
        return files, f"{path.stem}.json" if is_text else path.name
    if len(stems := sorted({Path(name).stem for name in files if REPORT_NAME.fullmatch(name)})) > 1:
        raise FlyorchError(f"{path} holds {len(stems)} reports. Give one of them, such as {stems[0]}.md.")
    return files, f"{stems[0]}.json" if stems else None


def _agents_part(evidence: Evidence) -> str:
    if evidence.work:
        return " ".join(evidence.work.summary())
    steps: dict[str, list[str]] = {"drafted": [], "designed": [], "ran": []}
    for trial in evidence.trials:
        actors = trial.protocol.hypothesis and trial.protocol.hypothesis.by, trial.by, trial.run_by
        for names, actor in zip(steps.values(), actors, strict=True):
            names += [trial.id] * (actor == "agent")
    did = "; ".join(f"{verb} {some_of(names)}" for verb, names in steps.items() if names)
    return f"one in the lab, which {did}" if did else "none: the person took every step"


def _replay(evidence: Evidence, findings: Findings, data_dirs: Sequence[Path], report: OnProgress) -> None:
    trials, work = evidence.trials, evidence.work
    mute_runaway_warnings()
    wanted = BrainInfo.model_construct(**evidence.brain.model_dump(), engine_version=ENGINE_VERSION)
    versions = {one.trial_version for one in (work.trials if work else (trial.protocol for trial in trials))}
    if versions - TRIAL_CONSTANTS.keys():
        return findings.gaps.append("the runs: they used another version of the engine. Upgrade flyorch")
    if (brain := find_brain(wanted, data_dirs)) is None:
        return findings.gaps.append(f"the runs: {one_line(why_no_brain(wanted), 300)}")
    if LabBrain.of(brain.info) != evidence.brain:
        raise Diverged(None, None, f"the file mislabels its brain, which is the {brain.info.label}")
    try:
        problems = chain(_of_trials(brain, trials, report), _of_work(brain, work, report) if work else ())
        problem = next(problems, "")
    except (ToolError, BrainError, fits.CannotFit, LookupError) as error:
        problem = f"the lab could not have run this: {error}"
    if problem:
        raise Diverged(None, None, one_line(problem, 300))
    screens, count = sum(bool(one.protocol.screening) for one in trials), sum(len(one.runs) for one in trials)
    held = f"{counted(count, 'run')} of {counted(len(trials) - screens, 'trial')}"
    held += f", and {counted(screens, 'screen')}" * bool(screens)
    findings.checked.append(f"{counted(len(work.trials), 'trial') if work else held}, simulated again")
    return findings.checked.append("each chart and fit" if work else "each claim, approval and verdict")


def _of_trials(brain: Brain, trials: Sequence[Trial], report: OnProgress) -> Iterator[str]:
    for done, trial in enumerate(trials, 1):
        planned = protocol = trial.protocol
        if protocol.screening:
            planned = plan_screen(protocol.lab, brain, protocol.screening, protocol.design)
        elif protocol.hypothesis and not trial.released:
            planned = plan(protocol.lab, brain, protocol.hypothesis, protocol.design)
        if (planned.groups, planned.arms) != (protocol.groups, protocol.arms):
            yield f"{trial.id}'s cells do not follow from its design"
        arms = (run for arm in protocol.arms for run in runs.run_arm(brain, protocol, arm))
        replayed = engines.runs_again(brain, trial) if trial.released else arms
        for run, again in zip(trial.runs, replayed, strict=False):
            if differing := [name for name, value in run if value != getattr(again, name)]:
                yield f"{trial.id}, {run.arm} arm, run {run.pair}: another {', '.join(differing)}"
        unwatched = {"ran_away": False} if trial.released else {}  # no release looked for runaway activity
        if trial.hits and runs.run_screen(brain, protocol).but(**unwatched) != trial.hits:
            yield f"{trial.id} gives other effects"
        if trial.robustness is not None and runs.check_robustness(brain, protocol) != trial.robustness:
            yield f"{trial.id} gives another table of robustness"
        report(done, len(trials))


def _of_work(brain: Brain, work: views.BenchWork, report: OnProgress) -> Iterator[str]:
    own = (experiments.experiment_for(brain, setup) for setup in work.setups.values())
    known, trials = {one.name: one for one in (*presets.presets_of(brain), *own)}, {}
    for done, trial in enumerate(work.trials, 1):
        experiment, trials[trial.number] = engines.as_run(known[trial.experiment], trial), trial
        if experiment.lacking:
            yield f"its brain lacks cells for the {experiment.name} experiment"
        bench_tools.on_sliders(experiment, trial.settings, "settings")
        again = experiment.observe(brain, trial.settings, trial.seed)
        if any(getattr(trial, name) != getattr(again, name) for name in ("readings", "outcome", "ran_away")):
            yield f"trial {trial.number} gives other readings"
        report(done, len(work.trials))
    for one in work.charts:
        shown, axes = [trials[number] for number in one.trials], (one.x.name, one.y.name)
        if one.points != charts.Chart(one.number, one.actor, known[one.experiment], *axes, shown).points():
            yield f"chart {one.number} does not follow from its trials"
        if one.fit:
            xs, ys = np.transpose([(point.x, value) for point in one.points for value in point.readings])
            again_fit = fits.fit(one.fit.model, xs.tolist(), ys.tolist(), "x", "y")
            # Solvers differ in their last digits from one machine to the next, so the curves are compared.
            if not np.allclose(one.fit.predict(xs), again_fit.predict(xs), atol=1e-3 * np.abs(ys).max()):
                yield f"chart {one.number} has another fit than its points give"
