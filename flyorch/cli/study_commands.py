"""The commands that compare selectors: `exam`, `study` and `memory`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import options
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import counter, progress, progress_bars, stay, tell
from flyorch.errors import FlyorchError, Stopped
from flyorch.process.scratch import Scratch


def exam(
    seed: Annotated[str, option("Any text, from which the whole paper is derived.", "TEXT")] = "1",
    selector: Annotated[
        str | None, option("Any but optimal. Default: reflex, or the memory's.", "NAME")
    ] = None,
    memory: Annotated[Path | None, option("Sit with a learner's saved memory, frozen.", "FILE")] = None,
    data_dir: DataDir = None,
    tasks: Annotated[int, option("How many tasks the paper has.", "N", 1, 1000)] = 12,
    threads: options.Threads = None,
    backend: Annotated[str, option("Only local can be replayed.", "NAME")] = "local",
    exam_dir: Annotated[Path | None, option("Keep both sittings' runs in this new folder.", "DIR")] = None,
    json: Json = False,
) -> None:
    """Sit a seeded paper twice, in separate processes, and grade the selector's forecasts."""
    from flyorch.agents.registry import LOCAL
    from flyorch.cli.exam_view import show_exam
    from flyorch.runner.provenance import brain_folder
    from flyorch.selectors.memory import read_memory
    from flyorch.selectors.registry import DEFAULT, OPTIMAL, needs_brain, selector_names
    from flyorch.studies.exam import Paper, sit_exam

    selector = selector or (read_memory(memory).selector if memory else DEFAULT)
    names = [name for name in selector_names() if name != OPTIMAL]  # which needs the synthetic agent
    if selector not in names:
        raise typer.BadParameter(f"{selector!r} is not one of {', '.join(names)}.", param_hint="--selector")
    if not seed or not seed.isprintable():
        raise typer.BadParameter("give one line of printable text.", param_hint="--seed")
    if backend != LOCAL:
        raise FlyorchError(
            f"The exam refuses {backend}: it needs the local agent, which gives the same answers twice. "
            "Try another agent on one of the paper's tasks with `flyorch run --task`."
        )
    if exam_dir and exam_dir.exists() and any(exam_dir.iterdir()):
        raise FlyorchError(
            f"{exam_dir} is not empty, and an exam starts from scratch. Choose a new --exam-dir."
        )
    data_dir = brain_folder(data_dir, progress.print) if needs_brain([selector]) else None
    with Scratch() as scratch, progress_bars() as bars:
        asked = {"seed": seed, "tasks": tasks, "selector": selector, "memory": memory, "threads": threads}
        paper = Paper(folder=exam_dir or Path(scratch), data_dir=data_dir, **asked)
        result = sit_exam(paper, bars("Sitting the paper twice"))
    show_exam(result, memory, json)
    raise typer.Exit(0 if result.verdict == "IDENTICAL" else 1)


def study(
    study_dir: Annotated[Path | None, option("Default: runs/study.", "DIR")] = None,
    arms: Annotated[
        str | None, option("Selectors, or `all`. Default: reflex and four controls.", "A,B")
    ] = None,
    primary: Annotated[
        str | None, option("The comparison that the verdict is on. Default: usually the first two.", "A,B")
    ] = None,
    seeds: Annotated[int | None, option("Independent repeats. Default: 10.", "N", 1, 1000)] = None,
    first_seed: Annotated[int | None, option("Default: 1.", "N", 0, 10**9)] = None,
    tasks: Annotated[
        int | None, option("Scored tasks a seed. Default: 12, or each file once.", "N", 1, 1000)
    ] = None,
    train_tasks: Annotated[
        int | None, option("Training tasks a seed. Default: 3 times as many.", "N", 0, 1000)
    ] = None,
    task: Annotated[
        list[str] | None, option("A task file, instead of generated tasks. Repeat it for each.", "NAME|FILE")
    ] = None,
    effect: Annotated[
        float | None,
        option("Say how many seeds this saving in calls needs. Default: 25.", "PERCENT", 0.1, 99),
    ] = None,
    backend: options.BackendName = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    agent_command: options.AgentCommand = None,
    data_dir: DataDir = None,
    max_calls: Annotated[int | None, option("Calls to divide equally. Default: 5 an attempt.")] = None,
    calls_per_attempt: options.CallsPerAttempt = None,
    max_tokens: Annotated[int | None, option("Tokens to divide equally.")] = None,
    max_cost: options.MaxCost = None,
    accept_unknown_usage: Annotated[
        bool, switch("--accept-unknown-usage", "Go on under a cap although calls report no usage.")
    ] = False,
    price_input: options.PriceInput = None,
    price_output: options.PriceOutput = None,
    price_cached: options.PriceCached = None,
    deadline: options.Deadline = None,
    max_steps: options.MaxSteps = None,
    max_output_mb: options.MaxOutput = None,
    sandbox: options.UseSandbox = None,
    workers: Annotated[int | None, option("Work in this many processes. Default: one.", "N", 1, 256)] = None,
    scheduler: Annotated[
        str | None, option("Use this Dask scheduler and a shared folder.", "ADDRESS")
    ] = None,
    cache_mb: Annotated[int, option("Each worker's cache of neural windows.", "N", 0, 100_000)] = 256,
    serve: Annotated[bool, typer.Option(help="Show the results page meanwhile.")] = False,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Compare selectors on the same tasks, and say whether they differ. The same command resumes."""
    flags = dict(locals())
    if workers and scheduler is not None:
        raise typer.BadParameter("give --workers or --scheduler, not both.")
    if scheduler is not None and not scheduler.strip():
        raise typer.BadParameter("give an address, such as tcp://HOST:8786.", param_hint="--scheduler")

    from flyorch.cli.study_view import announce, show_study
    from flyorch.process.viewer import serve_beside
    from flyorch.runner.stops import Interrupted, Interruption
    from flyorch.studies.design import design_given_by
    from flyorch.studies.lane import Options
    from flyorch.studies.open_study import open_study
    from flyorch.studies.workers import conduct, open_workers, require_dask

    study_dir = study_dir or options.runs_home() / "study"
    given, chosen = design_given_by(flags), Options(cache_mb * 1_000_000, accept_unknown_usage, sandbox)
    if scheduler:
        require_dask()
    interruption, trouble = Interruption(), None
    with ExitStack() as stack:
        try:
            with (
                interruption.listening(),
                open_study(study_dir, given, interruption, progress.print) as journal,
            ):
                announce(journal, sandbox)
                address = serve_beside(stack, study_dir, port, "study") if serve else None
                if address:
                    progress.print(f"Study: {address}")
                if not journal.is_complete:
                    with open_workers(workers, scheduler) as pool, progress_bars() as bars:
                        trouble = conduct(
                            journal, pool, chosen, interruption, counter(bars, "attempt"), progress.print
                        )
        except Interrupted:
            progress.print(str(Stopped()))
            raise typer.Exit(options.signalled(interruption.signal)) from None
        results = show_study(journal, study_dir, trouble, json)
        if address and not json and not interruption.is_set():
            stay(address)
    if results.status != "completed":
        raise typer.Exit(1 if trouble else options.signalled(interruption.signal))
    raise typer.Exit(0 if any(arm.solved for arm in results.arms) else options.NO_SUCCESS)


def memory(
    run_dir: options.ExistingRun = None,
    condition: Annotated[str | None, option("Which learner. Default: the run's only one.", "NAME")] = None,
    output: Annotated[Path | None, option("Default: SELECTOR.flymem.", "FILE")] = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Save what a run's learner has learned, for `run --memory` and `exam --memory`."""
    from flyorch.journal.durable import write_durably
    from flyorch.runner.selectors import saved_memory
    from flyorch.selectors.memory import SUFFIX

    learned = saved_memory(options.one_run(run_dir), condition, data_dir)
    output = output or Path(learned.selector + SUFFIX)
    if output.exists():
        raise FlyorchError(f"{output} exists. Remove it, or choose another --output.")
    write_durably(output, learned.encode(), "memory")
    said = (
        f"Wrote {output}. Use it with `flyorch run --memory FILE`, and add --no-learning to keep it as it is."
    )
    tell(json, said, memory=str(output), selector=learned.selector, sha256=learned.sha256)
