"""The `memory` command."""

from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import run_options as options
from flyorch.cli.options import DataDir, Json
from flyorch.errors import FlyorchError


def memory(
    run_dir: options.ExistingRun = None,
    condition: Annotated[
        str | None, typer.Option(help="Which learner. Default: the run's only one.", metavar="NAME")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Default: CONDITION.flymem.", metavar="FILE")] = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Save what a run's learner has learned, for `run --memory` and `exam --memory`."""
    from flyneural.places import default_data_dir
    from flyorch.cli.output import tell
    from flyorch.evidence.verify import find_brain, why_no_brain
    from flyorch.journal.durable import write_durably
    from flyorch.journal.run import RunReader
    from flyorch.runner.opening import stored_settings
    from flyorch.runner.selecting import learned_memory
    from flyorch.selectors.conditions import kind_of
    from flyorch.selectors.memory import SUFFIX

    run_dir = options.latest_run(run_dir)
    if run_dir.is_file() or (run := RunReader(run_dir).catch_up()).store.manifest:
        raise FlyorchError(f"{run_dir} is no run directory, and an archive has no checkpoints. Give the run.")
    learners = [name for name in run.state.started.conditions if kind_of(name).learns]
    if not learners:
        raise FlyorchError("No condition of this run learns. Make one with `run --conditions readout`.")
    condition = condition or (learners[0] if len(learners) == 1 else None)
    if condition is None or condition not in learners:
        raise FlyorchError(f"This run's learners are {', '.join(learners)}. Choose one with --condition.")
    if condition not in run.state.confirmed:
        raise FlyorchError(
            f"{condition} has not finished a turn, so it has learned nothing. Go on with the run."
        )
    output = output or Path(condition + SUFFIX)
    if output.exists():
        raise FlyorchError(f"{output} exists. Remove it, or choose another --output.")

    brain, wanted = None, run.state.started.brain
    if wanted and kind_of(condition).needs_brain:
        brain = find_brain(wanted, [data_dir or stored_settings(run).data_dir or default_data_dir()])
        if brain is None:
            raise FlyorchError(f"The memory cannot be read: {why_no_brain(wanted)}.")
    learned = learned_memory(run, condition, brain)
    write_durably(output, learned.encode(), "memory")
    said = (
        f"Wrote {output}. Use it with `flyorch run --memory FILE`, and add --no-learning to keep it as it is."
    )
    tell(json, said, memory=str(output), selector=condition, sha256=learned.sha256)
