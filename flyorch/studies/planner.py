"""Turns a design into a plan: draws each seed's tasks, and divides the budget."""

import itertools
import math
from collections.abc import Iterable, Sequence

from flyneural import Brain
from flyorch.agents.registry import backend_kind
from flyorch.errors import FlyorchError
from flyorch.journal.budget import COST_DIGITS
from flyorch.journal.records import BackendInfo
from flyorch.runner.ledger import BudgetShare
from flyorch.runner.provenance import brain_info
from flyorch.runner.settings import CALLS_PER_ATTEMPT, new_settings
from flyorch.selectors.registry import kind_of, parts_for, require_best_policy
from flyorch.selectors.selector import draw, in_drawn_order
from flyorch.studies.design import DEFAULT_TASKS, TRAINING_PER_TASK, Design
from flyorch.studies.plan import Draw, DrawnTask, Plan, planned_comparisons
from flyorch.tasks.exam.paper import program_of, programs, task_names
from flyorch.text import counted, one_line

ALPHA = 0.05
MOST_ATTEMPTS = 100_000
MOST_TASKS = 1000
MOST_UNASKED_PAID_CALLS = 200
MOST_ATTEMPTS_UNDER_DEFAULT_CAP = 200


def make_plan(design: Design, brain: Brain | None, backend: BackendInfo, snapshots: dict[str, str]) -> Plan:
    training, scored = _task_counts(design)
    seeds = range(design.first_seed, design.first_seed + design.seeds)
    return Plan(
        arms=design.arms,
        learners=_learners(design),
        comparisons=planned_comparisons(design.arms, design.primary) if design.arms[1:] else [],
        alpha=ALPHA,
        effect=design.effect / 100,
        generated_tasks=not design.task,
        share=divide_budget(design),
        limits=[limit for limit in design.limits() if limit.measure != "calls"],
        snapshots=snapshots,
        brain=brain_info(brain, design.arms),
        parts=parts_for(design.arms, brain).hashes,
        backend=backend,
        draws=[_draw(design, seed, training, scored) for seed in seeds],
    )


def _programs(design: Design) -> dict[str, list[str]]:
    """Group the given tasks' names under that of the first one from the same program."""
    by_source: dict[str, list[str]] = {}
    for task in sorted(design.task, key=lambda task: task.name):
        by_source.setdefault(task.source, []).append(task.name)
    return {names[0]: names for names in by_source.values()}


def _learners(design: Design) -> list[str]:
    return [arm for arm in design.arms if kind_of(arm).learns]


def _task_counts(design: Design) -> tuple[int, int]:
    """Count a seed's tasks for training, and for scoring."""
    trains = bool(_learners(design)) and design.train_tasks != 0
    names = [task.name for task in design.task]
    if twice := [name for name in names if names.count(name) > 1]:
        raise FlyorchError(f"Two tasks are called {one_line(twice[0])}. Give each its own `name`.")
    if trains and len(_programs(design)) == 1:
        raise FlyorchError(
            "A learner is trained on some projects and scored on others, and there is only one. "
            "Give a --task from another, or --train-tasks 0 to score learners untrained."
        )
    scored = design.tasks or (len(names) - trains * (len(names) // 2) if names else DEFAULT_TASKS)
    return (design.train_tasks or min(MOST_TASKS, TRAINING_PER_TASK * scored)) if trains else 0, scored


def _attempts(design: Design) -> int:
    training, scored = _task_counts(design)
    return design.seeds * (len(design.arms) * scored + len(_learners(design)) * training)


def with_default_cap(design: Design) -> Design:
    """Return the design as if the user had given the default cap, or refuse one that cannot be run."""
    divide_budget(design)
    if (cap := design.default_cap(design.task_settings()[0].create_backend())) is None:
        return design
    if _attempts(design) > MOST_ATTEMPTS_UNDER_DEFAULT_CAP:
        raise FlyorchError(
            f"The default cap of {cap} would leave too little for each of {_attempts(design):,} attempts. "
            "Give --max-cost, --max-tokens or `--max-cost none`."
        )
    amount = cap.amount if cap.measure == "cost" else int(cap.amount)
    return design.model_copy(update={f"max_{cap.measure}": amount})


def divide_budget(design: Design) -> BudgetShare:
    """Return each attempt's share, or refuse a design that cannot be run."""
    require_best_policy(design.arms, design.best_policy)
    for task in design.task:
        new_settings(
            {"backend": design.backend, "model": design.model, **dict(task), "conditions": design.arms}
        )
    if design.primary and (len(design.primary) != 2 or not set(design.primary) <= set(design.arms)):
        raise FlyorchError(f"--primary must name two of the selectors {', '.join(design.arms)}, as A,B.")
    if (attempts := _attempts(design)) > MOST_ATTEMPTS:
        raise FlyorchError(
            f"That is {attempts:,} attempts, and the limit is {MOST_ATTEMPTS:,}. Use fewer seeds or tasks."
        )
    wanted = (design.calls_per_attempt or CALLS_PER_ATTEMPT) * attempts
    capped = (design.max_calls, design.max_tokens, design.max_cost) != (None, None, None)
    if backend_kind(design.backend).paid and not capped and wanted > MOST_UNASKED_PAID_CALLS:
        raise FlyorchError(
            f"This study could make {wanted:,} calls to {design.backend}, in {attempts:,} attempts. "
            f"Give it a budget: --max-cost, --max-tokens or --max-calls {wanted}."
        )
    units = 10**COST_DIGITS
    share = BudgetShare(
        calls=(wanted if design.max_calls is None else min(wanted, design.max_calls)) // attempts,
        tokens=design.max_tokens and design.max_tokens // attempts,
        cost=design.cost_cap and math.floor(round(design.cost_cap * units) / attempts) / units,
    )
    if empty := [measure for measure, amount in share if amount == 0]:
        raise FlyorchError(
            f"--max-{empty[0]} leaves nothing for each of the {counted(attempts, 'attempt')}. "
            "Raise it, or use fewer selectors, seeds or tasks."
        )
    return share


def _draw(design: Design, seed: int, training: int, scored: int) -> Draw:
    """Half of the programs are for training. The exam's are held back even where nothing is trained."""
    if design.task:
        given = _programs(design)
        names = in_drawn_order(list(given), "study", seed)
        half = len(names) // 2 if training else 0
        sides = [
            _in_rounds([(task, program) for program in side for task in given[program]], seed)
            for side in (names[:half], names[half:])
        ]
    else:
        names = in_drawn_order(sorted(program.name for program in programs()), "study", seed)
        half = len(names) // 2
        paper = task_names(f"study {seed}", 2 * max(training, scored) + len(names))
        asked = [(task, program_of(task).name) for task in paper]
        sides = [[pair for pair in asked if pair[1] in side] for side in (names[:half], names[half:])]
    return Draw(
        seed=seed,
        training=_first(sides[0], training, seed, "training"),
        scored=_first(sides[1], scored, seed, "scored"),
    )


def _in_rounds(tasks: Sequence[tuple[str, str]], seed: int) -> Iterable[tuple[str, str]]:
    for number in itertools.count():
        yield from in_drawn_order(tasks, "round", seed, number)


def _first(tasks: Iterable[tuple[str, str]], count: int, seed: int, phase: str) -> list[DrawnTask]:
    return [
        DrawnTask(name=name, program=program, seed=draw(1 << 31, "study", seed, phase, position))
        for position, (name, program) in enumerate(itertools.islice(tasks, count))
    ]
