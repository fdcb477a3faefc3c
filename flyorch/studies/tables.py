"""A study's results as tables and sentences, shared by the terminal, the page and the report."""

from collections.abc import Iterator

from flyneural.intervals import Interval
from flyorch.evidence.document import Table
from flyorch.selectors.registry import BUILT_IN, OPTIMAL
from flyorch.studies.comparisons import ArmComparison, ArmResult
from flyorch.studies.journal import ChangedSynapses
from flyorch.studies.learning import Learning, PolicyRow
from flyorch.studies.results import StudyResults, p_value
from flyorch.text import counted

NOTHING = "-"


def figure(value: float | None, interval: Interval | None = None, form: str = ".2f") -> str:
    if value is None:
        return NOTHING
    # `z` keeps a figure that rounds to nothing from showing a minus.
    form = "+z" + form[1:] if form.startswith("+") else "z" + form
    return f"{value:{form}}" + (f" ({interval[0]:{form}} to {interval[1]:{form}})" if interval else "")


def selector_blocks(results: StudyResults) -> Iterator[str | Table | None]:
    """Yield how each selector did, and what the learners learned."""
    if results.seeds_analysed:
        header = ["Selector", "Attempts", "Solved", "Calls to success", "Investigate, Fix, Test"]
        yield Table([*header, "Depends on input"], list(map(_arm_row, results.arms)))
    yield disturbance_sentence(results)
    if results.learning:
        yield from _learning_blocks(results.learning)


def _arm_row(arm: ArmResult) -> list[str]:
    turns = sum(arm.choices.values())
    return [
        arm.name,
        f"{arm.attempts:,}",
        figure(arm.success_rate, arm.success_interval, ".1%"),
        figure(arm.mean_calls, arm.calls_interval),
        ", ".join(f"{count / turns:.0%}" for count in arm.choices.values()) if turns else NOTHING,
        figure(arm.input_dependence, form=".0%"),
    ]


def comparisons_table(results: StudyResults) -> Table:
    header = ["Pair", "Calls saved", "d", "p", "Calls", "Success rate", "p", "Successes"]
    return Table(header, [_comparison_row(comparison) for comparison in results.comparisons])


def _comparison_row(comparison: ArmComparison) -> list[str]:
    calls, success = comparison.calls, comparison.success_rate
    return [
        f"{comparison.first} against {comparison.second}" + (" (primary)" if comparison.primary else ""),
        figure(comparison.calls_saved, comparison.calls_saved_interval, "+.1%"),
        figure(calls.effect_size, form="+.1f"),
        p_value(calls),
        calls.finding.replace("_", " "),
        figure(success.difference, success.interval, "+.1%"),
        p_value(success),
        success.finding.replace("_", " "),
    ]


def _learning_blocks(learning: Learning) -> Iterator[str | Table]:
    if learning.gaps:
        rows = [
            [one.arm, figure(one.share, one.interval, ".0%"), str(one.most_training_turns or NOTHING)]
            for one in learning.gaps
        ]
        yield "Each selector closed this share of the gap from always-fix to optimal."
        yield Table(["Selector", "Gap closed", "Most training turns"], rows)
    if learning.policy:
        best = ["Best"] if learning.policy[0].best else []
        yield "The learned policy is shown by its commonest choice, and the number of seeds that made it."
        yield Table(["After", *best, *learning.policy[0].choices], list(map(_policy_row, learning.policy)))
    for arm, compartments in learning.synapses.items():
        if arm == "mushroom" or "mushroom" not in learning.synapses:
            header = ["Outputs", "Taught by", "Connections", "Weakened", "Strengthened", "Mean change"]
            yield f"These synapses of the Kenyon cells changed in {arm}, as means over the seeds."
            yield Table(header, [_synapses_row(one) for one in compartments if one.connections])


def _policy_row(row: PolicyRow) -> list[str]:
    best = [" or ".join(one.label for one in row.best)] if row.best else []
    commonest = (max(made.items(), key=lambda pair: pair[1]) for made in row.choices.values())
    return [row.situation, *best, *(f"{one.label} ({seeds})" for one, seeds in commonest)]


def _synapses_row(one: ChangedSynapses) -> list[str]:
    counts = (f"{count:,.0f}" for count in (one.connections, one.weakened, one.strengthened))
    return [one.name, one.lesson, *counts, figure(one.mean_change, form="+.0%")]


def brain_sentence(results: StudyResults) -> str | None:
    """Beating chance does not show that a brain matters, so this stands beside every verdict."""
    kinds = {name: kind for name, kind in BUILT_IN.items() if not kind.is_control and name != OPTIMAL}
    ranked = sorted((arm for arm in results.arms if arm.name in kinds), key=lambda arm: arm.mean_calls or 0)
    best = {kinds[arm.name].needs_brain: arm for arm in reversed(ranked)}
    if results.finding is None or len(best) < 2:
        return None
    return (
        f"The best selector with a brain that sees the task, {best[True].name}, needed "
        f"{best[True].mean_calls:.2f} calls. The best with no brain, {best[False].name}, needed "
        f"{best[False].mean_calls:.2f}."
    )


def seeds_sentence(results: StudyResults) -> str | None:
    if not results.seeds_needed:
        return None
    counts = [f"{one.seeds:,} for {100 * one.calls_saved:g}%" for one in results.seeds_needed if one.seeds]
    if not counts:
        return "How many seeds an effect needs cannot be told, as the seeds so far do not differ."
    return (
        f"Seeds needed for an 80% chance of finding a saving in calls: {', '.join(counts)}. "
        f"That rests on the spread of {counted(len(results.seeds_analysed), 'seed')}, so it is rough."
    )


def disturbance_sentence(results: StudyResults) -> str | None:
    said = []
    if results.tasks_left_out or results.training_disturbed:
        said.append(
            f"Crashes, signals or failed calls left {counted(results.tasks_left_out, 'scored task')} out "
            f"for all, and disturbed {counted(results.training_disturbed, 'training attempt')}."
        )
    for ending, words in (("disqualified", "Disqualified"), ("failed", "Ended by a turn's limit")):
        if counts := [
            f"{arm.endings[ending]} of {arm.name}" for arm in results.arms if ending in arm.endings
        ]:
            said.append(f"{words}, and counted as unsolved: {', '.join(counts)}.")
    return " ".join(said) or None
