"""The commands that need a brain and no agent."""

import json as json_text
import statistics
import time
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import print_json, progress, progress_bars, results
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction, Want

if TYPE_CHECKING:
    from flyneural import Brain
    from flyorch.selectors.selector import Decision

TESTS = CALLS = 5  # as in the built-in task


class Uniform(StrEnum):
    DARK = "dark"
    LIGHT = "light"


def observe(
    data_dir: DataDir = None,
    selector: Annotated[
        str | None, option("The selector to ask. Default: reflex, or frozen for a picture.", "NAME")
    ] = None,
    uniform: Annotated[
        Uniform | None, typer.Option("--input", help="Show a black or a white frame.", case_sensitive=False)
    ] = None,
    passed: Annotated[int | None, option("Show a task with so many tests passing.", "N", 0)] = None,
    total: Annotated[int | None, option("With --passed: the number of tests. Default: 5.", "N", 0)] = None,
    last: Annotated[
        Instruction | None, typer.Option(help="With --passed: the last instruction.", case_sensitive=False)
    ] = None,
    previous: Annotated[
        int | None, option("With --passed: the count before the last turn, a Fix by default.", "N", 0)
    ] = None,
    calls_left: Annotated[
        int | None, option("With --passed: the calls left. Default: 5.", "N", 1, 10**6)
    ] = None,
    work: Annotated[bool, switch("--work", "With --passed: use the reflexes' mapping for work.")] = False,
    history: Annotated[
        str | None, option("In work: what each turn did, such as tested,stalled,broke.", "A,B")
    ] = None,
    wants: Annotated[Want | None, typer.Option(help="In work: the tests that are wanted.")] = None,
    image: Annotated[Path | None, option("Show a picture, scaled to 320x180.", "FILE")] = None,
    threads: Annotated[int, option("Threads for the brain. No spike depends on it.", "N", 1, 64)] = 1,
    repeat: Annotated[int, option("Compute it N times, and report the median time.", "N", 1)] = 1,
    json: Json = False,
) -> None:
    """Show the brain one task state or picture for 500 ms, and print its choice."""
    if sum(choice is not None for choice in (uniform, passed, image)) != 1:
        raise typer.BadParameter("give exactly one of --input, --passed and --image.")
    work = work or bool(history or wants)
    if passed is None and (work or any(value is not None for value in (total, last, previous, calls_left))):
        raise typer.BadParameter("the options that describe a task's state go with --passed.")
    total, calls_left = TESTS if total is None else total, calls_left or CALLS
    if (most := max(passed or 0, previous or 0)) > total:
        raise typer.BadParameter(f"{most} of {total} tests cannot pass. Set --total.")
    if previous is not None:
        last = last or Instruction.FIX
    elif last:
        previous = passed

    import flyneural
    from flyorch.journal.records import FIRST_SEED
    from flyorch.runner.provenance import brain_folder
    from flyorch.selectors.kind import SelectorOptions
    from flyorch.selectors.registry import checked_names, create_selector, kind_of
    from flyorch.selectors.seeing.frame import Sight, plain_sight, read_image
    from flyorch.selectors.selector import Observation, history_in, ignore_bin

    name, *others = checked_names(selector or ("frozen" if passed is None else "reflex"), "selector")
    if others:
        raise typer.BadParameter("give one name.", param_hint="--selector")
    if passed is None and not kind_of(name).sees:
        raise typer.BadParameter(f"{name} does not look at a picture. Give it a state, with --passed.")
    if passed is not None:
        seen = Observation(passed, total, last, calls_left, previous, calls_allowed=max(CALLS, calls_left))
        observation = replace(seen, wants=wants, history=history_in(history or seen.situation.last))
    else:
        observation = (
            Sight(0, 0, frame=read_image(image)) if image else plain_sight(255 * (uniform == "light"))
        )
    brain = (
        flyneural.load_brain(brain_folder(data_dir, progress.print)) if kind_of(name).needs_brain else None
    )
    options = SelectorOptions(brain, threads, learning=False, wiring_seed=FIRST_SEED, is_work=work)
    chooser = create_selector(name, options)
    seconds = []
    for _ in range(1 + repeat):  # the first loads or compiles the engine, which is not a decision's time
        chooser.begin_attempt(FIRST_SEED)
        start = time.perf_counter()
        decision = chooser.decide(observation, ignore_bin)
        seconds.append(time.perf_counter() - start)
    show(name, decision, brain, statistics.median(seconds[1:]), json)


def show(selector: str, decision: "Decision", brain: "Brain | None", seconds: float, as_json: bool) -> None:
    from flyneural.runaway import RAN_AWAY
    from flyorch.journal.summary import describe_values
    from flyorch.runner.provenance import engine_version

    readout, activity = decision.readout, decision.activity
    pathways = brain.reflexes.pathways if brain and brain.reflexes and decision.reflexes else []
    reflexes = list(zip(pathways, decision.reflexes or [], strict=True))
    if as_json:
        print_json(
            {
                "selector": selector,
                "action": decision.instruction.value,
                "reason": decision.reason,
                **(readout.model_dump() if readout else {}),
                "reflexes": [
                    {**answer.model_dump(mode="json"), "sense": reflex.sense, "output": reflex.output}
                    for reflex, answer in reflexes
                ],
                "candidates": [one.model_dump(mode="json") for one in decision.candidates or []],
                "total_spikes": activity.total_spikes if activity else None,
                "spike_sha256": activity.spike_sha256 if activity else None,
                "ran_away": decision.ran_away(),
                "compute_seconds": seconds,
                "brain": asdict(brain.info) if brain else None,
                "engine_version": engine_version([selector]),
            }
        )
        return
    results.print(f"{decision.instruction.label} ({decision.reason})", style="bold")
    if readout:
        rates = f"left {readout.left_hz:g} Hz, right {readout.right_hz:g} Hz"
        results.print(f"Readout  {rates}, gate {readout.gate_spikes} spikes")
    for reflex, answer in reflexes:
        results.print(
            f"{answer.name.capitalize():<8} {reflex.sense} at {answer.stimulus_hz:g} Hz -> "
            f"{reflex.output} at {answer.output_hz:.0f} Hz, {answer.share:.0%} of its ceiling "
            f"({answer.instruction.label})"
        )
    if decision.candidates:
        results.print(f"Values   {describe_values(decision.candidates)}")
    if activity:
        simulated = f"{activity.total_spikes:,} simulated in {activity.milliseconds} ms"
        results.print(f"Spikes   {simulated}, computed in {1000 * seconds:.0f} ms")
        if decision.ran_away():
            results.print(RAN_AWAY, style="yellow")
    if brain:
        results.print(f"Brain    {brain.info.label}, {brain.info.neurons:,} neurons")


def prepare(
    data_dir: DataDir = None,
    standin: Annotated[bool, switch("--standin", "Generate a synthetic brain, offline.")] = False,
    seed: Annotated[int | None, option("With --standin: its seed. Default: 0.")] = None,
    tables: Annotated[
        Path | None,
        typer.Option(
            "--from", help="A folder with FlyWire Codex's, Shiu et al.'s or MaleCNS's tables.", metavar="DIR"
        ),
    ] = None,
    unpinned: Annotated[
        bool, switch("--unpinned", "With --from: accept other tables than the pinned MaleCNS.")
    ] = False,
    mirror: Annotated[str | None, option("Download the same files from this address.", "URL")] = None,
    neurons: Annotated[
        list[Path] | None, option("Import this table of neurons. Repeat it to join more columns.", "FILE")
    ] = None,
    edges: Annotated[Path | None, option("Import this table of edges.", "FILE")] = None,
    profile: Annotated[
        str | None, option("The import's TOML profile, or `flywire`, `malecns` or `larva`.", "FILE")
    ] = None,
    min_synapses: Annotated[int, option("Leave out pairs with fewer synapses.", "N", 1, 32_767)] = 1,
    weight_scale: Annotated[
        float | None, option("Scale every synapse. Default: 1, or less if activity runs away.", "X")
    ] = None,
    replace: Annotated[bool, switch("--replace", "Overwrite the brain in the folder.")] = False,
    json: Json = False,
) -> None:
    """Download and compile MaleCNS, or generate or import another brain.

    For FlyWire, download neurons, classification, consolidated_cell_types and one table of connections
    from codex.flywire.ai/api/download into a folder, and give it as --from.
    """
    if sum([standin, tables is not None, mirror is not None, bool(neurons)]) > 1:
        raise typer.BadParameter("give only one of --standin, --from, --mirror and --neurons.")
    if (neurons or edges or profile) and not (tables or (neurons and edges)):
        raise typer.BadParameter("an import needs --from DIR, or both --neurons and --edges.")
    if unpinned and tables is None:
        raise typer.BadParameter("--unpinned goes with --from DIR.")
    if seed is not None and not standin:
        raise typer.BadParameter("--seed goes with --standin.")
    if standin and (min_synapses > 1 or weight_scale is not None):
        raise typer.BadParameter("--min-synapses and --weight-scale do not go with --standin.")

    import numpy as np

    from flyneural import prepare as preparing
    from flyneural.connectome import malecns
    from flyneural.labels import TRANSMITTERS
    from flyneural.places import default_data_dir

    if tables and malecns.is_in(tables) and (edges or profile):
        raise typer.BadParameter("MaleCNS's tables take neither --edges nor --profile with --from.")
    with progress_bars() as bars:
        shared: dict[str, Any] = {
            "min_synapses": min_synapses,
            "weight_scale": weight_scale,
            "replace": replace,
            "on_stage": bars,
        }
        if standin:
            brain = preparing.prepare_standin(data_dir, seed=seed or 0, replace=replace, on_stage=bars)
        elif neurons and edges:
            brain = preparing.import_connectome(neurons, edges, profile, data_dir, **shared)
        elif tables and not malecns.is_in(tables):
            brain = preparing.import_folder(tables, data_dir, profile=profile, edges=edges, **shared)
        else:
            brain = preparing.prepare_malecns(
                data_dir, tables=tables, unpinned=unpinned, mirror=mirror, **shared
            )
    info, folder = brain.info, data_dir or default_data_dir()
    pathways = brain.reflexes.pathways if brain.reflexes else []
    if json:
        reflexes = [reflex.model_dump(exclude={"sense_cells", "output_cells"}) for reflex in pathways]
        print_json({**asdict(info), "data_dir": str(folder), "lacks": brain.lacks, "reflexes": reflexes})
        return
    results.print(f"Ready in {folder}: {info.label}")
    results.print(
        f"{info.neurons:,} neurons ({info.positioned:,} with a position), {info.edges:,} edges, "
        f"{info.synapses:,} synapses"
    )
    stated = np.isin(brain.cells.transmitters, list(TRANSMITTERS))[brain.cells.transmitter_codes]
    if stated.any() and not brain.declared.any() and (assumed := np.count_nonzero(~stated)):
        results.print(f"{assumed:,} neurons have no known transmitter, which is taken as excitatory")
    if info.weight_scale != 1:
        results.print(
            f"A synapse has {info.weight_scale:g} times Shiu et al.'s weight, in runs and experiments"
        )
    for reflex in pathways:
        results.print(
            f"Reflex {reflex.name}: {reflex.sense} drives {reflex.output} at up to "
            f"{max(reflex.responses_hz):.0f} Hz, which means {reflex.instruction.capitalize()}"
        )
    if {"readout", "reflexes"} <= set(brain.lacks):
        results.print("It has no reflexes and no readout, so it serves experiments but cannot direct a run.")
    results.print(f"SHA-256 {info.sha256}")


def probe(
    data_dir: DataDir = None,
    selector: Annotated[
        str | None, option("Exit with 1 unless the input reaches this selector's choice.", "NAME")
    ] = None,
    output_dir: Annotated[Path | None, option("Also write probe.json and probe.txt here.", "DIR")] = None,
    json: Json = False,
) -> None:
    """Check the brain's pathways, and which selectors work on it, without an agent."""
    import flyneural
    from flyorch.evidence.probe import NEURAL_SELECTORS, Findings

    if selector not in (None, *NEURAL_SELECTORS):
        raise typer.BadParameter(f"give one of {', '.join(NEURAL_SELECTORS)}.", param_hint="--selector")
    brain = flyneural.load_brain(data_dir)
    if output_dir:
        output_dir.mkdir(parents=True, exist_ok=True)
    with progress_bars() as bars:
        found = Findings(brain, bars)
    problem = found.problem(selector)
    report, text = found.as_json(passed=problem is None), "\n".join(found.lines())
    if output_dir:
        (output_dir / "probe.json").write_text(json_text.dumps(report, indent=2) + "\n", encoding="utf-8")
        (output_dir / "probe.txt").write_text(text + "\n", encoding="utf-8")
    if json:
        print_json(report)
    else:
        results.print(text)
    if problem:
        raise FlyorchError(problem)
