"""Lets a selector play a made-up task, with no agent."""

from flyorch.agents.temperaments import TEMPERAMENTS
from flyorch.selectors.plugin import Instruction, SelectorOptions
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import Observation

INVESTIGATE, FIX, TEST = Instruction


def selector(name, brain=None, memory=None, **options):
    return create_selector(
        name, SelectorOptions(brain, best_policy=TEMPERAMENTS["stubborn"].best_move, **options), memory
    )


def seen(passed, last=None, calls_left=5, total=5):
    return Observation(passed, total, last, calls_left)


def ignore(spike_bin):
    pass


def play(chooser, mends, seed=0, passed=1):
    """`mends` says whether the instructions so far solve the task. Gives the decisions."""
    chooser.begin_attempt(seed)
    decisions, last = [], None
    while passed < 5 and len(decisions) < 5:
        decisions.append(chooser.decide(seen(passed, last, 5 - len(decisions)), ignore))
        last, solved = decisions[-1].instruction, mends(choices(decisions))
        passed = 5 if solved else passed
        chooser.feed_back(seen(passed, last, 5 - len(decisions)), int(solved), ignore)
    return decisions


def choices(decisions):
    return [decision.instruction for decision in decisions]


def never(instructions):
    return False


def after_investigating(instructions):
    return instructions[-2:] == [INVESTIGATE, FIX]
