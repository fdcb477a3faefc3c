"""Tries a newly compiled brain: measures its reflexes, and sees whether its eye is of any use."""

from contextlib import suppress

from flyneural.brain import Brain, Notes
from flyneural.compartments import Compartments, compartment_of, main_compartments
from flyneural.connectome.cells import Cells, Missing
from flyneural.connectome.profile import Pathway, Population, Profile
from flyneural.errors import BrainError, warn
from flyneural.model import LESSONS
from flyneural.pathways import sweep
from flyneural.probe import reach_of_light
from flyneural.progress import OnProgress, OnStage
from flyneural.reflexes import Reflex, Reflexes
from flyneural.simulation import Simulation
from flyneural.stored import as_name

DOSES_HZ = [2.0, 4.0, 7.0, 10.0, 14.0, 20.0, 28.0, 40.0, 56.0, 80.0, 100.0, 120.0]
SEED = 1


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
        rates = sweep(simulation, unmeasured, reflex)
        measured.append(reflex.model_copy(update={"responses_hz": [row[number] for row in rates]}))
        top_rates.append(rates[-1])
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
