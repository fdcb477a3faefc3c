"""What `reflex` spends in work: python -m benchmarks.reflex_in_work --data-dir BRAIN

The agents are synthetic. Every decision is the brain's own, and the means are exact: each way that an attempt
can go is followed, with its probability. No runner, agent or test is started.
"""

import argparse
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from flyneural import load_brain
from flyorch.agents.temperaments import TEMPERAMENTS, Temperament
from flyorch.instructions import Instruction
from flyorch.selectors.kind import Parts, SelectorOptions
from flyorch.selectors.reflex import cues_of, in_work
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import Event, Observation, ignore_bin

Policy = Callable[[Observation], Instruction]
MOST_FIXES, AMPLE_CALLS, CAPS = 8, 20, (5, 10)
TESTS, FAILING = 100, 10
CHANGES: dict[Event, int] = {"gained": 1, "stalled": 0, "broke": -1}
OTHER_SEEDS = range(2, 7)


def policy_of(name: str, options: SelectorOptions) -> Policy:
    """States that stimulate the senses alike give the same spikes, so each stimulus is simulated once."""
    selector, known = create_selector(name, options), {}

    def choose(seen: Observation) -> Instruction:
        reflexes = options.parts.reflexes
        key = tuple(one.strength_at(cues_of(seen)) for one in reflexes.pathways) if reflexes else seen
        if key not in known:
            selector.feed_back(seen, seen.passed - (seen.previous or seen.passed), ignore_bin)
            known[key] = selector.decide(seen, ignore_bin).instruction
        return known[key]

    return choose


def start(calls: int, has_goal: bool) -> Observation:
    if has_goal:
        return Observation(TESTS, TESTS + 1, calls_left=calls, wants="proof")
    return Observation(TESTS - FAILING, TESTS, calls_left=calls)


def after(seen: Observation, instruction: Instruction, fix: Event = "stalled") -> Observation:
    """A Test or a Fix always gives a goal its test. The Test must have one to write."""
    assert instruction is not Instruction.TEST or seen.wants, "a Test with nothing to write"
    event = {Instruction.INVESTIGATE: "investigated", Instruction.TEST: "tested"}.get(instruction, fix)
    return replace(
        seen,
        passed=seen.passed + CHANGES.get(event, 0),
        previous=seen.passed,
        last_instruction=instruction,
        earlier=seen.situation.last,
        calls_left=seen.calls_left - 1,
        wants=seen.wants if instruction is Instruction.INVESTIGATE else None,
        history=(*seen.history, event),
    )


def calls_made(policy: Policy, wrong: tuple[Event, ...], has_goal: bool = False) -> str:
    """Spell the calls to an agent whose Fixes go wrong in these ways, and whose next Fix is right."""
    seen, calls = start(AMPLE_CALLS, has_goal), ""
    while seen.calls_left:
        instruction = policy(seen)
        fixes, calls = calls.count("F"), calls + instruction.label[0]
        if calls.count("F") > len(wrong):
            break
        seen = after(seen, instruction, wrong[fixes] if instruction is Instruction.FIX else "stalled")
    return calls


def is_within_bounds(calls: str) -> bool:
    return "F" * len(calls[:2]) == calls[:2] and 4 * (len(calls) - calls.count("F")) <= len(calls)


def every_way() -> Iterator[tuple[Event, ...]]:
    return (way for wrong in range(MOST_FIXES) for way in itertools.product(CHANGES, repeat=wrong))


def count_within_bounds(policy: Policy) -> str:
    within = [is_within_bounds(calls_made(policy, way)) for way in every_way()]
    return f"{sum(within):,} of {len(within):,}"


def prospect(temperament: Temperament, policy: Policy, first: Observation) -> tuple[float, float]:
    """Return the mean calls, where an unsolved attempt counts as all it was allowed, and the share solved."""

    @cache
    def from_state(seen: Observation) -> tuple[float, float]:
        if not seen.calls_left:
            return 0, 0
        instruction, calls, solved = policy(seen), 1.0, 0.0
        for chance, following in temperament.outcomes(seen.situation, instruction):
            if chance:
                later = from_state(after(seen, instruction, following.last)) if following else (0, 1)
                calls, solved = calls + chance * later[0], solved + chance * later[1]
        return calls, solved

    return from_state(first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    brain = load_brain(parser.parse_args().data_dir)
    reflexes = in_work(brain.reflexes)

    def reflex(**changes: object) -> Policy:
        return policy_of("reflex", SelectorOptions(brain, parts=Parts(reflexes.model_copy(update=changes))))

    hasty = [
        one.model_copy(update={"strength": {**one.strength, "too_soon": 0}}) for one in reflexes.pathways
    ]
    arms = {name: policy_of(name, SelectorOptions()) for name in ("always-fix", "rule")}
    arms |= {"reflex": reflex(), "reflex without too_soon": reflex(pathways=hasty)}

    print(f"{brain.info.label}, against synthetic agents\n\nThe Nth Fix is right, and the others...")
    print(f"{'N':<3}{'gain nothing':<14}{'break tests':<14}{'gain':<14}gain nothing, with a goal")
    for wrong in range(MOST_FIXES):
        ways = [(kind,) * wrong for kind in ("stalled", "broke", "gained")]
        row = [*(calls_made(arms["reflex"], way) for way in ways), calls_made(arms["reflex"], ways[0], True)]
        print(f"{wrong + 1:<3}" + "".join(f"{calls:<14}" for calls in row))
    print("\nMixes of such Fixes with at most one other call in four, and none in the first two:")
    for name, policy in arms.items():
        print(f"{name}: {count_within_bounds(policy)}")
    for seed in OTHER_SEEDS:
        print(f"reflex with the random input of seed {seed}: {count_within_bounds(reflex(seed=seed))}")

    for has_goal, cap in itertools.product((False, True), CAPS):
        print(f"\nMean calls (solved) of at most {cap}, {'with a goal' if has_goal else 'on failing tests'}")
        print(" " * 12 + "".join(f"{name:<14}" for name in arms))
        for name, temperament in TEMPERAMENTS.items():
            found = (
                prospect(temperament.in_work(), policy, start(cap, has_goal)) for policy in arms.values()
            )
            print(f"{name:<12}" + "".join(f"{f'{calls:.2f} ({solved:.0%})':<14}" for calls, solved in found))


if __name__ == "__main__":
    main()
