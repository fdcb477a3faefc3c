"""Results that are known from flies or from Shiu et al.'s model, tried on a brain and on shuffled wiring."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.cell_files import ID_COLUMN, columns_in
from flyneural.cell_names import find_cells
from flyneural.errors import BrainError, warn
from flyneural.experiments.description import Group, experiment_of
from flyneural.experiments.design import Design
from flyneural.experiments.results import Condition
from flyneural.experiments.stimulation import Bench, wirings
from flyneural.experiments.tables import Listing
from flyneural.experiments.workers import open_threads, reporter
from flyneural.model import STEPS_PER_SECOND
from flyneural.progress import OnProgress
from flyneural.reflexes import LEAST_HZ
from flyneural.runaway import RAN_AWAY

# The cells of Shiu et al.'s notebook, in FlyWire v783. One more sugar cell has had another id since v630.
SHIU_SUGAR = ",".join(
    f"7205759406{ending}"
    for ending in (
        *(11875570, 12670570, 16885538, 17000768, 17937543, 21502051, 21754367, 24963786, 28853239, 29176663),
        *(30233916, 30797113, 32425919, 32889389, 33143833, 37568838, 38202345, 39198653, 39332736, 40649691),
    )
)
SHIU_MN9 = "720575940660219265"
SUGAR, BITTER, ANTENNA = "sub_class=sugar/water", "sub_class=bitter", "JO-C*:L,JO-E*:L"
SETTINGS = {
    "trials",
    "seed",
    "neuron_model",
    "weight_scale",
    "constants",
    "cuts",
    "signs",
    "min_synapses",
    "resample",
}
TOLERANCE = 0.25  # of a published rate


@dataclass(frozen=True)
class Known:
    name: str
    cells: str
    readout: str
    hertz: float = 100
    published_hz: float | None = None
    other_side: str | None = None
    suppressor: str | None = None


KNOWN = (
    Known("Looming (LPLC2, LC4) drives the giant fibre", "LPLC2,LC4", "DNp01"),
    Known("Left LC10a drives the left DNa02", "LC10a:L", "DNa02:L", other_side="DNa02:R"),
    Known("Right LC10a drives the right DNa02", "LC10a:R", "DNa02:R", other_side="DNa02:L"),
    Known("LC9 drives DNp09", "LC9", "DNp09"),
    Known("Shiu's sugar cells drive MN9", SHIU_SUGAR, SHIU_MN9, published_hz=67.0),
    Known("Shiu's sugar cells drive MN9", SHIU_SUGAR, SHIU_MN9, hertz=200, published_hz=93.3),
    Known("Bitter suppresses MN9's answer to those", SHIU_SUGAR, SHIU_MN9, suppressor=f"{BITTER}:L"),
    Known("All sugar and water cells drive MN9", SUGAR, "MN9"),
    Known("Bitter suppresses MN9's answer to these", SUGAR, "MN9", suppressor=BITTER),
    Known("Grooming: left JO-C and JO-E drive aBN1", ANTENNA, "SAD093:L"),
    Known("Grooming: they drive aDN1 and aDN2", ANTENNA, "DNg62:R,DNge078:R"),
)


@dataclass(frozen=True)
class Finding:
    name: str
    hertz: float
    verdict: str
    """This is holds, fails, undecided or missing."""
    note: str = ""
    hz: float | None = None
    sd: float | None = None
    shuffled_hz: Sequence[float] = ()
    published_hz: float | None = None
    compared_hz: float | None = None
    """This is the rate on the other side, or without the suppressor."""
    connected: bool | None = None
    ran_away: bool = False


@dataclass(frozen=True)
class Comparison:
    """This compares with a file of published spikes, over the undriven cells that this brain has."""

    file: str
    hertz: float
    unknown_ids: int
    published_cells: int
    published_across_midline: int | None
    """This is None if the brain has no sides."""
    cells: int
    shared_cells: int
    correlation: float | None
    ran_away: bool


@dataclass(frozen=True)
class Reproduction(Listing):
    listed = "findings"
    design: Design = field(repr=False)
    findings: Sequence[Finding]
    comparisons: Sequence[Comparison]

    def record(self) -> dict[str, Any]:
        ran_away = any(one.ran_away for rows in (self.findings, self.comparisons) for one in rows)
        own = {"shuffled": self.design.experiment.shuffled, "comparisons": [*map(asdict, self.comparisons)]}
        return {**self.design.record(), **own, "ran_away": ran_away}


def judge(known: Known, hz: float, shuffled_hz: Sequence[float], compared_hz: float) -> tuple[str, str]:
    """Return the verdict, and a note on it."""
    if known.suppressor:
        if compared_hz < LEAST_HZ:
            return "undecided", f"sugar alone gives {compared_hz:.1f} Hz, which is too little to suppress"
        return "holds" if hz < compared_hz / 2 else "fails", f"sugar alone gives {compared_hz:.1f} Hz"
    answers = hz >= LEAST_HZ and hz > 2 * max(compared_hz, *shuffled_hz, 0)
    if known.published_hz:
        near = abs(hz - known.published_hz) <= TOLERANCE * known.published_hz
        return "holds" if answers and near else "fails", f"published: {known.published_hz:.1f} Hz"
    return "holds" if answers else "fails", f"other side: {compared_hz:.1f} Hz" if known.other_side else ""


def finding_of(brain: Brain, known: Known, conditions: Sequence[Sequence[Condition]]) -> Finding:
    """`conditions` has a list for each wiring, which ends with the known result's own dose."""
    (*before, last), *shuffled = conditions
    source, target = find_cells(brain, known.cells), find_cells(brain, known.readout)
    hz, shuffled_hz = last.hz_of(target), [doses[-1].hz_of(target) for doses in shuffled]
    compared_hz = before[0].hz_of(target) if before else None
    if known.other_side:
        compared_hz = last.hz_of(find_cells(brain, known.other_side))
    verdict, note = judge(known, hz, shuffled_hz, compared_hz or 0)
    if ran_away := any(one.ran_away for one in (*before, last)):
        verdict, note = "undecided", "; ".join(filter(None, ["activity ran away", note]))
    if not (connected := brain.graph.hops(brain.places[source], brain.places[target]) is not None):
        across = not np.isin(brain.cells.side_codes[target], brain.cells.side_codes[source]).any()
        lack = f"no path in this brain{', which would have to cross the midline' * across}"
        note = f"{note}; {lack}" if note else lack
    sd = float(last.readout_hz.std())
    return Finding(
        known.name,
        known.hertz,
        verdict,
        note,
        hz,
        sd,
        shuffled_hz,
        known.published_hz,
        compared_hz,
        connected,
        ran_away,
    )


def has_cells(brain: Brain, known: Known) -> bool:
    try:
        for cells in filter(None, (known.cells, known.readout, known.other_side, known.suppressor)):
            find_cells(brain, cells)
    except BrainError:
        return False
    return True


def published_rates(brain: Brain, path: Path) -> tuple[NDArray[np.float64], float, int]:
    """Return each cell's rate in trials of 1 s, the rate that drove sugar, and the count of unknown ids."""
    batches = list(columns_in(path, {**ID_COLUMN, "trial": ("trial",)}))
    ids, trials = (np.concatenate([one[name].whole_numbers() for one in batches]) for name in ("id", "trial"))
    ids, counts = np.unique(ids, return_counts=True)
    present = np.isin(ids, brain.cells.ids)
    rates = np.zeros(brain.info.neurons)
    rates[np.searchsorted(brain.cells.ids, ids[present])] = counts[present] / len(np.unique(trials))
    if not has_cells(brain, Known("", SHIU_SUGAR, SHIU_MN9)):
        raise BrainError(f"{brain.info.label} lacks Shiu et al.'s sugar cells. Compare on FlyWire v783.")
    sugar = rates[find_cells(brain, SHIU_SUGAR)]
    if not 5 <= sugar.min() <= sugar.max() <= min(900, 2 * sugar.min()):
        raise BrainError(f"In {path}, the sugar cells were not driven at one rate. Give a sugarR file.")
    # An event in the step of a spike is lost, so a cell fires a little under the rate that was asked.
    hertz = round(float(sugar.mean() / (1 - sugar.mean() / STEPS_PER_SECOND)), -1)
    return rates, hertz, int((~present).sum())


def compare(
    brain: Brain, name: str, theirs: NDArray[np.float64], unknown: int, ours: Condition
) -> Comparison:
    driven, rates = find_cells(brain, SHIU_SUGAR), np.zeros((2, brain.info.neurons))
    rates[0], rates[1, ours.neurons] = theirs, ours.hz
    rates[:, driven] = 0
    spiked, sides = rates > 0, brain.cells.side_codes
    across = spiked[0] & np.isin(sides, [brain.cells.sides.index(side) for side in "LR"])
    across &= ~np.isin(sides, sides[driven])
    either = rates[:, spiked.any(axis=0)]
    varies = either.size and np.ptp(either, axis=1).all()
    return Comparison(
        file=name,
        hertz=ours.hertz[0] or 0,
        unknown_ids=unknown,
        published_cells=int(spiked[0].sum()),
        published_across_midline=int(across.sum()) if sides.any() else None,
        cells=int(spiked[1].sum()),
        shared_cells=int(spiked.all(axis=0).sum()),
        correlation=float(np.corrcoef(either)[0, 1]) if varies else None,
        ran_away=ours.ran_away,
    )


def reproduce(
    brain: Brain,
    *,
    published: Sequence[str | os.PathLike[str]] = (),
    shuffled: int = 5,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
    **settings: Any,
) -> Reproduction:
    """Try each known result whose cells the brain has, in trials of 1 s.

    The settings are `trials`, `seed`, and those of `stimulate` that change the model or the wiring.
    """
    if fixed := sorted(settings.keys() - SETTINGS):
        raise BrainError(f"Known results take no `{fixed[0]}`. They take {', '.join(sorted(SETTINGS))}.")
    design = Design(brain, experiment_of((), {**settings, "shuffled": shuffled}))
    files = [(Path(path).name, *published_rates(brain, Path(path))) for path in published]
    if not (present := [known for known in KNOWN if has_cells(brain, known)]):
        raise BrainError(
            f"{brain.info.label} has the cells of no known result. They are named as in FlyWire."
        )

    def run(wiring: Brain, *groups: Group, readout: Any = None) -> list[Condition]:
        own = Design(brain, replace(design.experiment, groups=groups, readout=readout))
        with open_threads(workers, None) as threads:
            return [Bench(own, threads).condition(circuits(wiring), dose, None) for dose in own.doses]

    circuits, report = lru_cache(maxsize=1)(design.circuit_on), reporter(on_progress)
    conditions: dict[Known, list[Sequence[Condition]]] = {known: [] for known in present}
    for number, (_, wiring) in enumerate(wirings(brain, design.experiment.seed, shuffled)):
        for done, known in enumerate(present, number * len(present) + 1):
            groups = [Group(known.cells, known.hertz)]
            groups += [Group(known.suppressor, [0, known.hertz])] if known.suppressor else []
            conditions[known].append(run(wiring, *groups, readout=known.readout))
            report(done, (1 + shuffled) * len(present))
    findings = [
        finding_of(brain, known, conditions[known])
        if known in conditions
        else Finding(known.name, known.hertz, "missing", "this brain lacks its cells")
        for known in KNOWN
    ]
    comparisons = [
        compare(brain, name, rates, unknown, run(brain, Group(SHIU_SUGAR, hertz))[0])
        for name, rates, hertz, unknown in files
    ]
    if (result := Reproduction(design, findings, comparisons)).record()["ran_away"]:
        warn(RAN_AWAY)
    return result
