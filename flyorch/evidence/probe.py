"""What `flyorch probe` finds out about a brain, as JSON and as text."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from flyneural import ENGINE_VERSION, Brain, BrainInfo
from flyneural.conditioning import PAIRINGS, Conditioning, conditioning
from flyneural.pathways import Lit, reach_of_light
from flyneural.probe import PUBLISHED, Check, DoseResponse, Probe, dose_responses, engine_checks, probe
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
Published = dict[str, tuple[int, int, int, int, str]]


@dataclass(frozen=True)
class Findings:
    brain: BrainInfo
    selectors: list[Hearing]
    pathways: list[DoseResponse]
    light: list[Lit]
    frames: Probe | None
    """None where the brain has no eye or no readout."""
    engine: list[Check]
    conditioning: list[Conditioning]

    @property
    def checks(self) -> list[Check]:
        return [*(self.frames.checks if self.frames else []), *self.engine]

    @property
    def published(self) -> Published:
        return PUBLISHED if self.brain.name == "malecns-v1.0" else {}

    def problem(self, selector: str | None) -> str | None:
        """A brain whose reflexes work has no need of its eye."""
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
        keys = ("left_hz", "right_hz", "gate_spikes", "total_spikes", "action")
        return {
            "version": REPORT_VERSION,
            "brain": asdict(self.brain),
            "engine_version": ENGINE_VERSION,
            "provenance": "simulation_predicted",
            "passed": passed,
            **(asdict(self.frames) if self.frames else dict.fromkeys(Probe.__annotations__)),
            **{
                part: list(map(asdict, getattr(self, part)))
                for part in ("checks", "selectors", "pathways", "light", "conditioning")
            },
            "published": [
                {"input": name, **dict(zip(keys, row, strict=True))} for name, row in self.published.items()
            ],
        }

    def lines(self) -> Iterator[str]:
        yield from (f"Brain: {self.brain.label}", "", "Does the task's state reach the choice?")
        for hearing in self.selectors:
            yield f"{'yes' if hearing.hears else 'no':<7}{hearing.selector:<26}{hearing.detail}"
        for curve in self.pathways:
            yield f"\nThe {curve.name} reflex, which we read as {curve.instruction.capitalize()}, in Hz"
            rows = {
                f"{curve.sense} gets": curve.doses_hz,
                f"{curve.output} gives": curve.responses_hz,
                "on shuffled wiring": curve.shuffled_hz,
            }
            for name, rates in rows.items():
                yield f"  {name:<20}" + "".join(f"{rate:>5.0f}" for rate in rates)
        if self.conditioning:
            yield f"\nConditioning: the taught outputs' spikes, before and after {PAIRINGS} pairings"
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


def probe_brain(brain: Brain, on_stage: OnStage) -> Findings:
    options = SelectorOptions(brain, wiring_seed=FIRST_SEED, cache=WindowCache(CACHE_BYTES))
    selectors: list[Hearing] = []
    for name in NEURAL_SELECTORS:
        on_stage("Trying each selector")(len(selectors), len(NEURAL_SELECTORS))
        selectors.append(hearing_of(name, options, thorough=True))
    on_stage("Trying each selector")(len(selectors), len(selectors))
    frames = {f"{passed}/5 passing": draw_frame(passed, 5, None, 5, 5) for passed in range(6)}
    frames |= {f"1/5 after {last.label}": draw_frame(1, 5, last, 4, 5) for last in Instruction}
    return Findings(
        brain.info,
        selectors,
        dose_responses(brain, shuffled_brain(brain, FIRST_SEED)) if brain.reflexes else [],
        [] if "eye" in brain.lacks else reach_of_light(brain),
        None if missing_parts("frozen", brain) else probe(brain, frames),
        engine_checks(brain),
        conditioning(brain) if brain.compartments else [],
    )


def _frame_lines(found: Probe, published: Published) -> list[str]:
    def row(name: str, left: float, right: float, gate: int, spikes: int, action: str) -> str:
        return f"{name:<22}{left:>8.4g}{right:>9.4g}{gate:>6}{spikes:>11,}  {action.capitalize():<12}"

    lines = ["", "500 ms from rest       Left Hz Right Hz  Gate     Spikes  Choice      Kenyon cells"]
    for seen in found.responses:
        figures = row(
            seen.input, seen.left_hz, seen.right_hz, seen.gate_spikes, seen.total_spikes, seen.action
        )
        lines.append(f"{figures}{seen.kenyon_cells_firing:>12,}")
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
