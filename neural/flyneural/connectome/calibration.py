"""Tries a newly compiled brain: chooses its weight scale, measures its reflexes, and tests its eye."""

from bisect import bisect_left
from contextlib import suppress

from flyneural.brain import Brain, Notes
from flyneural.compartments import Compartments, compartment_of, main_compartments
from flyneural.connectome.cells import Cells, Missing
from flyneural.connectome.profile import Pathway, Population, Profile
from flyneural.errors import BrainError, warn
from flyneural.model import LESSONS
from flyneural.pathways import sweep
from flyneural.probe import FEW_RUNAWAYS, STIMULI, TOO_MANY_RUNAWAYS, count_runaways, reach_of_light
from flyneural.progress import OnProgress, OnStage
from flyneural.reflexes import Reflex, Reflexes
from flyneural.simulation import Simulation
from flyneural.stored import as_name

DOSES_HZ = [2.0, 4.0, 7.0, 10.0, 14.0, 20.0, 28.0, 40.0, 56.0, 80.0, 100.0, 120.0]
SEED = 1
WEIGHT_SCALES = [*(step / 20 for step in range(19, 1, -1)), 0.07, 0.05, 0.03, 0.02, 0.01]
FEWEST_NEURONS = 1000  # a smaller circuit may well be built to hold its activity


def weighted(brain: Brain, weight_scale: float | None, on_stage: OnStage) -> Brain:
    """Return the brain at this scale. By default that is 1, or if it runs away there the largest calm one."""
    if brain.info.neurons < FEWEST_NEURONS:
        return brain.scaled(weight_scale or 1)
    on_progress = on_stage("Testing for runaway activity")
    on_progress(0, 1)

    def is_calm(scale: float, most: int = FEW_RUNAWAYS) -> bool:
        return count_runaways(brain, scale, most + 1) <= most

    problem = f"Activity runs away under more than {TOO_MANY_RUNAWAYS} of {STIMULI} random stimuli"
    if not is_calm(weight_scale or 1, TOO_MANY_RUNAWAYS):
        if weight_scale:
            warn(
                f"{problem} at this brain's weight scale of {weight_scale:g}. To have a lower one chosen, "
                "prepare it with --replace and no --weight-scale. Earlier runs need the brain as it is."
            )
        else:
            weight_scale = WEIGHT_SCALES[bisect_left(WEIGHT_SCALES[:-1], True, key=is_calm)]
            warn(
                f"{problem} at Shiu et al.'s weight, so this brain's synapses are scaled by {weight_scale:g} "
                "wherever it is used. `prepare --weight-scale X` sets another scale."
            )
    on_progress(1, 1)
    return brain.scaled(weight_scale or 1)


def calibrated(brain: Brain, profile: Profile, on_stage: OnStage) -> Brain:
    """Return the brain with the profile's compartments and reflexes in its notes."""
    compartments = _compartments(brain, profile)
    reflexes = _reflexes(brain, profile, on_stage("Calibrating the reflexes"))
    return brain.with_notes(Notes(brain.notes.annotations, reflexes, compartments))


def _reflexes(brain: Brain, profile: Profile, on_progress: OnProgress) -> Reflexes | None:
    """Find each reflex's cells, and sweep its sense alone through the doses."""
    try:
        found = [_find(Cells.of(brain.cells), name, pathway) for name, pathway in profile.reflexes.items()]
    except Missing as missing:
        warn(f"The brain has no reflexes. {missing}")
        return None
    if not found:
        return None
    simulation, unmeasured, measured = Simulation(brain), Reflexes(seed=SEED, pathways=found), []
    top_rates = []
    for number, reflex in enumerate(found):
        on_progress(number, len(found))
        doses = sweep(simulation, unmeasured, reflex)
        measured.append(reflex.model_copy(update={"responses_hz": [one.outputs_hz[number] for one in doses]}))
        top_rates.append(doses[-1].outputs_hz)
        if away := [hertz for hertz, one in zip(DOSES_HZ, doses, strict=True) if one.ran_away]:
            warn(f"The {reflex.name} reflex is unsound: activity runs away with its sense at {away[0]:g} Hz.")
    on_progress(len(found), len(found))
    reflexes = Reflexes(seed=SEED, pathways=measured)
    for reflex, outputs_hz in zip(measured, top_rates, strict=True):
        if not reflex.works:
            warn(f"The {reflex.name} reflex is dead: {reflex.sense} does not drive {reflex.output}.")
        elif reflexes.strongest(outputs_hz).action != reflex.instruction:
            warn(f"The {reflex.name} reflex is unsound: {reflex.sense} drives another reflex more strongly.")
    return reflexes


def _compartments(brain: Brain, profile: Profile) -> Compartments | None:
    """A further compartment is left out where the tables lack its cells."""
    if not (memory := profile.memory):
        return None
    cells, each = Cells.of(brain.cells), main_compartments(brain.cells)
    for lesson, further in zip(LESSONS, (memory.more_reward, memory.more_punishment), strict=True):
        for one in further:
            with suppress(Missing):
                teachers, outputs = (
                    cells.population(population, f"memory.more_{lesson}").tolist()
                    for population in (one.teachers, one.outputs)
                )
                each.append(compartment_of(brain.cells, lesson, teachers, outputs))
    outputs = [cell for one in each for cell in one.outputs]
    if len(set(outputs)) < len(outputs):
        raise BrainError("In the profile, two compartments share an output cell. Give each its own.")
    return Compartments(each=each) if each else None


def _find(cells: Cells, name: str, pathway: Pathway) -> Reflex:
    sense, output = (
        cells.population(population, f"reflexes.{name}.{role}").tolist()
        for role, population in (("sense", pathway.sense), ("output", pathway.output))
    )
    return Reflex(
        name=name,
        **pathway.model_dump(exclude={"sense", "output"}),
        sense=_in_words(pathway.sense),
        output=_in_words(pathway.output),
        sense_cells=sense,
        output_cells=output,
        doses_hz=DOSES_HZ,
        responses_hz=[0.0] * len(DOSES_HZ),
    )


def _in_words(population: Population) -> str:
    """Name a population in words such as "LC10a L" or "LPLC2+LC4"."""
    parts = [" ".join("+".join(patterns) for patterns in conditions.values()) for conditions in population]
    return as_name(", ".join(parts)) or "unnamed"


def check_eye(brain: Brain, on_stage: OnStage) -> None:
    if {"eye", "readout"} & set(brain.lacks):
        return
    on_stage("Trying the eye")(0, 1)
    readout = reach_of_light(brain)[-1]
    on_stage("Trying the eye")(1, 1)
    if not readout.changed:
        warn(
            "Light does not reach the readout, so the selectors that look at the frame (such as adaptive) "
            "are blind on this brain. `flyorch probe` shows how far it gets, and which selectors work."
        )
