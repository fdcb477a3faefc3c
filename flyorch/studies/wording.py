"""A study's figures in words, shared by the terminal, the page and the report."""

from collections.abc import Iterator

from flyneural.intervals import Interval
from flyorch.agents.registry import stand_in_named
from flyorch.evidence.methods import limits_of_setup
from flyorch.studies.comparisons import ArmComparison, ArmDifference
from flyorch.studies.plan import Plan
from flyorch.text import counted

NOTHING = "-"


def figure(value: float | None, interval: Interval | None = None, form: str = ".2f") -> str:
    if value is None:
        return NOTHING
    # `z` keeps a figure that rounds to nothing from showing a minus.
    form = "+z" + form[1:] if form.startswith("+") else "z" + form
    return f"{value:{form}}" + (f" ({interval[0]:{form}} to {interval[1]:{form}})" if interval else "")


def p_value(test: ArmDifference) -> str:
    return "<0.001" if test.corrected_p_value < 0.001 else f"{test.corrected_p_value:.3f}"


def sentence(comparison: ArmComparison) -> str:
    first, second, calls = comparison.first, comparison.second, comparison.calls
    saved, interval = comparison.calls_saved, comparison.calls_saved_interval
    way = "fewer"
    if saved < 0:
        saved, interval, way = -saved, interval and (-interval[1], -interval[0]), "more"
    reach = f"95% interval {interval[0]:z.1%} to {interval[1]:z.1%}; " if interval else ""
    if not interval and comparison.seeds > 1:
        reach = "the same in every seed; "
    basis = f"{reach}corrected p {p_value(calls)}; {counted(comparison.seeds, 'seed')}"
    if calls.effect_size is None and not calls.difference:
        said = f"No difference shown: {first} and {second} needed the same calls in every seed."
    elif calls.finding == "no_difference_shown":
        said = f"No difference shown: {first} used {saved:.1%} {way} calls than {second} ({basis})."
    else:
        said = f"{first} needed {saved:.1%} {way} calls than {second} ({basis})."
    if (solving := comparison.success_rate).finding != "no_difference_shown":
        leader = first if solving.finding == "better" else second
        said = said.replace("No difference shown", "No difference shown in calls")
        said += f" The success rate of {leader} was {100 * abs(solving.difference):.1f} points higher."
    return said


def caveat(plan: Plan) -> str | None:
    """Say what a reader must know before any figure."""
    stand_ins = {}
    if plan.brain and plan.brain.synthetic:
        stand_ins[f"the {plan.brain.label}"] = "flies"
    if agent := stand_in_named(plan.backend.name):
        stand_ins[agent] = "language models"
    if not stand_ins:
        return None
    return (
        f"This study used {' and '.join(stand_ins)}, so it tests the method and says nothing about "
        f"{' or '.join(stand_ins.values())}."
    )


def limits_of(plan: Plan) -> Iterator[str]:
    if plan.brain and plan.brain.name == "standin":
        yield (
            "The synthetic stand-in's wiring was designed, and so were the choices that it leads to. "
            "That a selector on it beats or trails another is a fact about that design, not a finding."
        )
    yield from limits_of_setup(plan.brain, plan.arms)
    if "mushroom-shuffled" in plan.arms:
        yield (
            "Shuffling the whole wiring takes the mushroom body apart. To beat that shows that its "
            "compartments are needed, and not that it matters which Kenyon cell meets which output."
        )
    yield "No difference shown is not proof of none. The interval says which differences remain possible."
    if plan.generated_tasks:
        yield "Seeds draw new bugs in the same twelve small programs, so the result is about such tasks."
    else:
        yield "Every seed draws from the same few tasks, so the result is about those tasks alone."
    if plan.share.calls == 1:
        yield "Each attempt had one call, so only the success rates can differ."
    if plan.learners and not plan.draws[0].training:
        yield "The learners were scored untrained."
    yield "The plan's hash detects a change of plan. It cannot show that no other study was run and dropped."
