"""The order of work in a bin, and how threads keep in step.

Each thread owns a range of neurons. No spike acts for 18 steps, so a thread may run that far ahead of
the others: it only waits until they have logged the step whose spikes are arriving.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.inputs import Poisson, Wiring, deliver, kick, look, schedule
from flyneural.engine.intrinsics import (
    load_acquire,
    prefetch,
    prefetch_to_write,
    sleep_microseconds,
    store_release,
    yield_processor,
)
from flyneural.engine.jit import helper
from flyneural.engine.memory import Memory, learn
from flyneural.engine.modes import (
    DELAY_STEPS,
    FAST_INPUT,
    LINE,
    NEVER,
    SLEEP_SLOW,
    SLOW_INPUT,
    State,
    find_hits,
    fire,
    first_at_least,
    open_bin,
    recover,
    set_drive,
    voltage,
    wake_all_if_busy,
)
from flyneural.engine.team import HISTORY, Tally, Team, count_spikes, encode_counts, merge_counts
from flyneural.model import BIN_STEPS

# A thread's progress is TICKS * bin + 1 when it begins, + 2 + step after a step, + TICKS when it is done.
TICKS = BIN_STEPS + 2
# Cache lines pass slowly between cores, so progress is reported sparingly and the logs are asked for early.
REPORT_STEPS = 3
LOG_LINES = 8
DISMISSED = 1 << 62
SPINS, YIELDS = 2_000, 2_000


class Stimulus(NamedTuple):
    """This is what one window feeds in and records."""

    driven: NDArray[np.uint32]  # ascending: every place that has a drive, or had one in the last bin
    drives: NDArray[np.float64]  # their drive, light aside
    receptors: NDArray[np.int32]  # which receptor each of them is, or -1
    light: NDArray[np.float64]  # on each receptor
    seen: NDArray[np.float64]
    recorded: NDArray[np.uint32]
    voltages: NDArray[np.float32]  # for each step of the bin and recorded place


@helper
def wait_for(progress: NDArray[np.int64], thread: int, wanted: int) -> int:
    """Spin at first, as the wait is usually microseconds, and then give the processor away."""
    tries = 0
    while True:
        reached: int = load_acquire(progress, thread * LINE)
        if reached >= wanted:
            return reached
        tries += 1
        if tries > SPINS + YIELDS:
            sleep_microseconds(50)
        elif tries > SPINS:
            yield_processor()


@helper
def wait_for_all(team: Team, wanted: int) -> int:
    slowest = DISMISSED
    for thread in range(len(team.log)):
        slowest = min(slowest, wait_for(team.progress, thread, wanted))
    return slowest


@helper
def hand_on_history(team: Team) -> None:
    for thread in range(len(team.log)):
        log, starts = team.log[thread], team.starts[thread]
        first = starts[BIN_STEPS]
        for entry in range(starts[BIN_STEPS + HISTORY] - first):
            log[entry] = log[first + entry]
        for step in range(HISTORY + 1):
            starts[step] = starts[BIN_STEPS + step] - first


@helper
def apply_drives(state: State, awake: NDArray[np.int64], stimulus: Stimulus, low: int, high: int) -> None:
    first = first_at_least(stimulus.driven, 0, len(stimulus.driven), low)
    for index in range(first, first_at_least(stimulus.driven, first, len(stimulus.driven), high)):
        drive = stimulus.drives[index]
        if stimulus.receptors[index] >= 0:
            drive += look(stimulus.seen, stimulus.light, stimulus.receptors[index])
        set_drive(state, awake, stimulus.driven[index], np.float32(drive))


@helper
def step_through_bin(
    wiring: Wiring, state: State, team: Team, stimulus: Stimulus, poisson: Poisson, thread: int, number: int
) -> None:
    low, high, tick = team.bounds[thread], team.bounds[thread + 1], number * TICKS
    awake, hits, spans = team.awake[thread], team.hits[thread], team.spans[thread]
    log, starts = team.log[thread], team.starts[thread]
    open_bin(state, awake, low, high)
    apply_drives(state, awake, stimulus, low, high)
    sleepless = wake_all_if_busy(awake, low, high)
    for cell in range(len(poisson.places)):
        if low <= poisson.places[cell] < high:
            schedule(poisson, thread, cell, 0, number * BIN_STEPS)

    slowest = 0
    for step in range(BIN_STEPS):
        recover(state, awake, log[starts[step] : starts[step + 1]], step)
        found = find_hits(state, awake, hits, step)
        starts[HISTORY + step + 1] = fire(state, hits[:found], log, starts[HISTORY + step], step)
        if step % REPORT_STEPS == 0:
            store_release(team.progress, thread * LINE, tick + 2 + step)
        prefetch_to_write(starts, HISTORY + step + 12)
        for line in range(1, LOG_LINES):
            prefetch_to_write(log, starts[HISTORY + step + 1] + 16 * line)

        if step >= DELAY_STEPS and slowest < tick + 2 + step - DELAY_STEPS:
            slowest = wait_for_all(team, tick + 2 + step - DELAY_STEPS)
        slow, fast = wiring.scale * SLOW_INPUT[step + 1], wiring.scale * FAST_INPUT[step + 1]
        scales = slow, fast, NEVER if sleepless else SLEEP_SLOW[step + 1]
        arriving = HISTORY + step - DELAY_STEPS
        for owner in range(len(team.log)):
            first, last = team.starts[owner, arriving], team.starts[owner, arriving + 1]
            prefetch(team.starts[owner], arriving + 8)
            for line in range(1, LOG_LINES):
                prefetch(team.log[owner], last + 16 * line)
            deliver(wiring, state.modes, awake, spans, team.log[owner], first, last, low, high, scales)
        kick(poisson, state.modes, awake, thread, step, number * BIN_STEPS)

        for column in range(len(stimulus.recorded)):
            if low <= stimulus.recorded[column] < high:
                stimulus.voltages[step, column] = voltage(state, stimulus.recorded[column], step)


@helper
def advance(
    wiring: Wiring,
    state: State,
    team: Team,
    stimulus: Stimulus,
    poisson: Poisson,
    tally: Tally,
    memory: Memory,
    learning: bool,
    thread: int,
    number: int,
) -> int:
    """Thread 0 runs bin `number` and gives its payload's length. The others follow it until dismissed."""
    while True:
        if thread == 0:
            hand_on_history(team)
            store_release(team.progress, 0, number * TICKS + 1)
        elif wait_for(team.progress, 0, number * TICKS + 1) == DISMISSED:
            return 0
        step_through_bin(wiring, state, team, stimulus, poisson, thread, number)
        spikes = team.log[thread][team.starts[thread, HISTORY] : team.starts[thread, HISTORY + BIN_STEPS]]
        count_spikes(tally, thread, spikes)
        number += 1
        store_release(team.progress, thread * LINE, number * TICKS)
        if thread == 0:
            wait_for_all(team, number * TICKS)
            merge_counts(tally)
            if learning:
                learn(memory, tally.planes[0], wiring.plastic_changes)
            return encode_counts(tally.planes[0], tally.payload)
