"""Plays a selector against a temperament's chances, with no runner, agent or tests."""

import random
from dataclasses import replace
from functools import cache

from flyorch.instructions import Instruction, Situation
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import observation_in

CALLS = 5
TESTS = 13


def ignore(spike_bin):
    pass


def train(learner, temperament, seed, turns):
    chance = random.Random(seed)
    while turns > 0:
        learner.begin_attempt(chance.randrange(1 << 31))
        at, passed = Situation("start", "start", CALLS), chance.randrange(4, TESTS)
        while passed < TESTS and at.calls_left and turns > 0:
            instruction = learner.decide(observation_in(at, passed, TESTS), ignore).instruction
            odds, situations = zip(*temperament.outcomes(at, instruction), strict=True)
            following = chance.choices(situations, list(map(float, odds)))[0]
            at, reward = (following, -(following.last == "broke")) if following else (at.after("gained"), 1)
            passed, turns = passed + reward if following else TESTS, turns - 1
            learner.feed_back(observation_in(at, passed, TESTS), reward, ignore)


def policy_of(name, options, learner):
    """Of the learner, frozen, on a task where half the tests pass and on one where most do."""
    frozen = create_selector(name, replace(options, learning=False))
    frozen.restore(learner.save())

    @cache
    def policy(at) -> list[Instruction]:
        return [frozen.decide(observation_in(at, passed, TESTS), ignore).instruction for passed in (5, 9)]

    return policy
