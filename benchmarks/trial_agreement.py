"""Compares `stimulate` with Brian2 on a prepared FlyWire brain, for the table in docs/results.md.

    python -m benchmarks.trial_agreement DATA_DIR [--trials 30]

Brian2 runs Shiu et al.'s program, in which a driven cell is never refractory. So the spikes from the same
input are compared under `driven_refractory=0`, and the rates under the default.

It needs a C++ compiler and about half an hour. It exits with 1 if any spike differs.
"""

import argparse
import itertools
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.brian_program import HERTZ, MILLISECONDS, build, isolated, replay
from flyneural import find_cells, load_brain, stimulate
from tests.neural.trials import spikes_of

LEAST_HZ = 1
# The cells of LC10a also fire each other, so there the default departs from Shiu et al.'s program.
WORKLOADS = [*itertools.product(("shiu", "flyorch"), ("LPLC2,LC4", "ORN_DM1")), ("shiu", "LC10a:R")]


def compare_rates(brain, cells, ours, counts):
    """Over the undriven cells that either simulator has at LEAST_HZ or more."""
    theirs, (hz, sd) = counts * 1000 / MILLISECONDS, np.zeros((2, brain.info.neurons))
    hz[ours.neurons], sd[ours.neurons] = ours.hz, ours.sd
    trials, active = len(counts), np.maximum(hz, theirs.mean(axis=0)) >= LEAST_HZ
    active[find_cells(brain, cells)] = False
    hz, sd, theirs = hz[active], sd[active] * np.sqrt(trials / (trials - 1)), theirs[:, active]
    welch = stats.ttest_ind_from_stats(
        hz, sd, trials, theirs.mean(axis=0), theirs.std(axis=0, ddof=1), trials, equal_var=False
    )
    return (
        f"{ours.total_spikes / trials:,.0f} and {counts.sum() / trials:,.0f}",
        f"{np.corrcoef(hz, theirs.mean(axis=0))[0, 1]:.5f}",
        f"{np.sum(welch.pvalue < 0.05 / len(hz))} of {len(hz):,}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir")
    parser.add_argument("--trials", type=int, default=30)
    options = parser.parse_args()
    brain, differing = load_brain(options.data_dir), 0
    print(f"{brain.info.label}\n")
    print(
        "| Driven | Model | Same input: spikes | That differ | Own input: spikes a trial, here and in Brian2 "
        "| Correlation of rates | Cells that differ |\n|---|---|---|---|---|---|---|"
    )
    for neuron_model, cells in WORKLOADS:
        run = partial(
            stimulate, brain, cells, hertz=HERTZ, milliseconds=MILLISECONDS, neuron_model=neuron_model
        )
        ours, literal = run(trials=options.trials), run(trials=1, constants={"driven_refractory": 0})
        with tempfile.TemporaryDirectory() as scratch:
            theirs = isolated(replay, options.data_dir, Path(scratch, "same"), cells, neuron_model)
            program = isolated(build, options.data_dir, Path(scratch, "own"), cells, neuron_model, "float64")
            counts = np.array([program.run()[1] for _ in range(options.trials)])
        odd = theirs ^ spikes_of(literal)
        differing += len(odd)
        rates = " | ".join(compare_rates(brain, cells, ours.last, counts))
        print(f"| {cells} | `{neuron_model}` | {len(theirs):,} | {len(odd):,} | {rates} |", flush=True)
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
