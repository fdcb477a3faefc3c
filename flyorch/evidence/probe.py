"""What `flyorch probe` finds out about a brain, as JSON and as text."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from flyneural import ENGINE_VERSION, Brain, probe
from flyneural.progress import OnStage
from flyorch.instructions import Instruction
from flyorch.journal.records import FIRST_SEED
from flyorch.selectors.kind import SelectorOptions, shuffled_brain
from flyorch.selectors.probe import Hearing, hearing_of
from flyorch.selectors.registry import BUILT_IN, missing_parts
from flyorch.selectors.seeing.frame import draw_frame
from flyorch.selectors.seeing.windows import WindowCache

REPORT_VERSION = 1
CACHE_BYTES = 100_000_000  # most selectors meet the same frames from rest
NEURAL_SELECTORS = [name for name, kind in BUILT_IN.items() if kind.needs_brain]
# These are the figures that flycoding published for MaleCNS v1.0.
PUBLISHED = {
    "black": (14, 22, 13, 135_364, "fix"),
    "white, learning on": (30, 32, 17, 416_674, "fix"),
    "grey 240": (30, 34, 29, 388_867, "fix"),
}
COLUMNS = ("left_hz", "right_hz", "gate_spikes", "total_spikes", "action")


class Findings:
    def __init__(self, brain: Brain, on_stage: OnStage) -> None:
        """Try every neural selector, and each part that the brain has."""
        options = SelectorOptions(brain, wiring_seed=FIRST_SEED, cache=WindowCache(CACHE_BYTES))
        self.brain, self.selectors = brain.info, list[Hearing]()
        on_progress = on_stage("Trying each selector")
        for name in NEURAL_SELECTORS:
            on_progress(len(self.selectors), len(NEURAL_SELECTORS))
            self.selectors.append(hearing_of(name, options, thorough=True))
        on_progress(len(self.selectors), len(NEURAL_SELECTORS))
        frames = {f"{passed}/5 passing": draw_frame(passed, 5, None, 5, 5) for passed in range(6)}
        frames |= {f"1/5 after {last.label}": draw_frame(1, 5, last, 4, 5) for last in Instruction}
        self.pathways = (
            probe.dose_responses(brain, shuffled_brain(brain, FIRST_SEED)) if brain.reflexes else []
        )
        self.light = [] if "eye" in brain.lacks else probe.reach_of_light(brain)
        self.frames = None if missing_parts("frozen", brain) else probe.vision(brain, frames)
        self.engine = list(probe.engine_checks(brain))
        self.checks = [*(self.frames.checks if self.frames else []), *self.engine]
        self.conditioning = list(probe.conditioning(brain)) if brain.compartments else []
        self.runaways = probe.count_runaways(brain)
        self.published = (
            PUBLISHED if (brain.info.name, brain.info.weight_scale) == ("malecns-v1.0", 1) else {}
        )

    def problem(self, selector: str | None) -> str | None:
        """Return why the brain fails the probe, or None. One whose reflexes work needs no eye."""
        verdicts = {hearing.selector: hearing for hearing in self.selectors}
        if selector and not verdicts[selector].hears:
            working = ", ".join(name for name, hearing in verdicts.items() if hearing.hears)
            cure = f"one of {working}" if working else "another brain, or a selector that needs none"
            detail = verdicts[selector].detail
            return f"The input does not reach the choice of {selector}: {detail}. Choose {cure}."
        if not self.frames and not (verdicts["reflex"].hears or verdicts["mushroom"].hears):
            return (
                "No selector can use this brain, so it serves experiments only. "
                "For runs, prepare it with cell types and a profile that has reflexes."
            )
        needed = self.engine if selector or verdicts["reflex"].hears else self.checks
        if failed := [check.name for check in needed if check.passed is False]:
            return (
                f"This brain fails the check: {'; '.join(failed)}. If it is an imported one, see that light "
                "reaches the cells that its profile names, or give it a profile with reflexes."
            )
        return None

    def as_json(self, passed: bool) -> dict[str, object]:
        return {
            "version": REPORT_VERSION,
            "brain": asdict(self.brain),
            "engine_version": ENGINE_VERSION,
            "provenance": "simulation_predicted",
            "passed": passed,
            "runaway": {"stimuli": probe.STIMULI, "ran_away": self.runaways},
            **(asdict(self.frames) if self.frames else dict.fromkeys(probe.Vision.__annotations__)),
            **{
                part: list(map(asdict, getattr(self, part)))
                for part in ("checks", "selectors", "pathways", "light", "conditioning")
            },
            "published": [
                {"input": name, **dict(zip(COLUMNS, row, strict=True))}
                for name, row in self.published.items()
            ],
        }

    def lines(self) -> Iterator[str]:
        yield from (f"Brain: {self.brain.label}", "", "Does the task's state reach the choice?")
        for hearing in self.selectors:
            yield f"{'yes' if hearing.hears else 'no':<7}{hearing.selector:<26}{hearing.detail}"
        yield (
            f"\nActivity ran away under {self.runaways} of {probe.STIMULI} random stimuli at weight scale "
            f"{self.brain.weight_scale:g}. Over {probe.TOO_MANY_RUNAWAYS} are too many."
        )
        for curve in self.pathways:
            yield f"\nThe {curve.name} reflex, which we read as {curve.instruction.capitalize()}, in Hz"
            rows = {
                f"{curve.sense} gets": curve.doses_hz,
                f"{curve.output} gives": curve.responses_hz,
                "on shuffled wiring": curve.shuffled_hz,
            }
            for name, rates in rows.items():
                yield f"  {name:<20}" + "".join(f"{rate:>5.0f}" for rate in rates)
            if any(curve.ran_away):
                yield f"  {'ran away':<20}" + "".join(
                    f"{'yes' if one else 'no':>5}" for one in curve.ran_away
                )
        if self.conditioning:
            yield f"\nConditioning: the taught outputs' spikes, before and after {probe.PAIRINGS} pairings"
            for one in self.conditioning:
                paired, unpaired = (
                    "{:.0f} -> {:.0f}".format(*spikes) for spikes in (one.paired, one.unpaired)
                )
                yield f"  {one.lesson + ', ' + one.order:<29}paired {paired:<12} unpaired {unpaired}"
        if self.light:
            yield "\nHow far light gets: cells whose spikes differ between black and white"
            yield from (f"  {lit.group:<22}{lit.changed:>8,} of {lit.cells:,}" for lit in self.light)
        yield ""
        verdicts = {True: "ok", False: "FAILED", None: "absent"}
        yield from (f"{verdicts[check.passed]:<7}{check.name}: {check.detail}" for check in self.checks)
        if self.problem(None) is None and any(check.passed is False for check in self.checks):
            yield "What failed matters only to the selectors that look at the frame. Use reflex."
        if self.frames:
            yield from _frame_lines(self.frames, self.published)


def _frame_lines(found: probe.Vision, published: Mapping[str, tuple[int, int, int, int, str]]) -> list[str]:
    def row(name: str, left: float, right: float, gate: int, spikes: int, action: str) -> str:
        return f"{name:<22}{left:>8.4g}{right:>9.4g}{gate:>6}{spikes:>11,}  {action.capitalize():<12}"

    lines = ["", "500 ms from rest       Left Hz Right Hz  Gate     Spikes  Choice      Kenyon cells"]
    for seen in found.responses:
        figures = row(seen.input, *(getattr(seen, column) for column in COLUMNS))
        lines.append(f"{figures}{seen.kenyon_cells_firing:>12,}{'  ran away' * seen.ran_away}")
        if seen.input in published:
            lines.append(row("  flycoding published", *published[seen.input]).rstrip())

    choices = sorted({seen.action.capitalize() for seen in found.responses})
    firing = [seen.kenyon_cells_firing for seen in found.responses]
    effect = "changes" if found.input_changes_choice else "does not change"
    memory = found.memory
    path = (
        "no path leads from them to the readout"
        if memory.hops_to_readout is None
        else f"the shortest path from their targets to the readout has length {memory.hops_to_readout}"
    )
    return [
        *lines,
        "",
        f"Left-right bias: {found.bias_hz:+.1f} Hz on uniform frames (right less left; 2 Hz decides).",
        f"The input {effect} the choice: {', '.join(choices)}.",
        f"Kenyon cells firing: {min(firing):,} to {max(firing):,} of {found.kenyon_cells:,}.",
        f"Memory: {memory.plastic_edges:,} plastic edges; {path}.",
        f"After reward and punishment, of {memory.inputs_tried} inputs, "
        f"{memory.inputs_with_other_spikes} gave other spikes, {memory.inputs_with_other_readout} another "
        f"readout and {memory.inputs_with_other_choice} another choice.",
    ]
