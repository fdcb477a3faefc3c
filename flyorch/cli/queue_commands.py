"""The commands for a night's work: `queue`, and `say` and `pause`, which steer a run too."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

import flyorch
from flyorch.cli import options
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import progress, showing, stay, tell
from flyorch.text import counted, one_line

if TYPE_CHECKING:
    from flyorch.queues.launch import Queue, Race


def queue(
    plan: Annotated[
        Path | None,
        typer.Argument(
            help="Markdown, a folder of it, or the JSON of `gh issue list`. - is stdin. Default: the last.",
            metavar="PLAN",
        ),
    ] = None,
    branch: Annotated[
        str | None, option("The branch for the commits. Default: flyorch-PLAN.", "NAME")
    ] = None,
    jobs: Annotated[int | None, option("The items to work on at once. Default: 1.")] = None,
    dry_run: Annotated[bool, switch("--dry-run", "Only show the items that were read.")] = False,
    task: Annotated[str | None, option("A task file. Default: your project's flyorch.toml.", "FILE")] = None,
    backend: options.BackendName = None,
    model: options.Model = None,
    then_model: options.ThenModel = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    agent_command: options.AgentCommand = None,
    data_dir: DataDir = None,
    run_dir: Annotated[Path | None, option("Default: runs/queue-BRANCH.", "DIR")] = None,
    conditions: Annotated[
        str | None, option("The selector. Default: the task file's, or reflex.", "NAME")
    ] = None,
    memory: options.MemoryFile = None,
    learning: options.Learning = None,
    max_calls: Annotated[int | None, option("The calls in all. Default: 5 for each item and model.")] = None,
    calls_per_attempt: Annotated[int | None, option("The most calls for one item.")] = None,
    max_tokens: Annotated[int | None, option("The tokens in all.")] = None,
    max_cost: options.MaxCost = None,
    price_input: options.PriceInput = None,
    price_output: options.PriceOutput = None,
    price_cached: options.PriceCached = None,
    deadline: options.Deadline = None,
    max_steps: options.MaxSteps = None,
    max_output_mb: options.MaxOutput = None,
    max_wait: Annotated[
        float | None,
        option("Wait this long in all at rate limits. Default: the task file's, or 6 hours.", "SECONDS"),
    ] = None,
    sandbox: options.UseSandbox = None,
    fresh: Annotated[
        bool, switch("--fresh", "Move the queue that is there to DIR.old-N, and start again.")
    ] = False,
    threads: options.Threads = None,
    notify: options.Notify = None,
    serve: Annotated[bool, switch("--serve", "Show its board in the browser.")] = False,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Work through a plan under one budget, with a tested commit for each goal. The same command resumes."""
    flags = {
        name: value for name, value in locals().items() if name not in ("dry_run", "serve", "port", "json")
    }
    if dry_run and plan is None:
        raise typer.BadParameter("--dry-run needs a plan.")
    if dry_run and plan:
        _show_plan(plan, json)
        return
    if not (plan or branch or run_dir):
        flags["run_dir"] = options.latest_queue()
    execute_group(flyorch.Queue(**flags), json, serve, port)


def _show_plan(path: Path, as_json: bool) -> None:
    from flyorch.queues.plan import read_plan

    entries = read_plan(path, lambda said: progress.print(f"Warning: {said}"))
    wanted, lines, context = [entry for entry in entries if entry.is_open], [], ""
    for number, entry in enumerate(wanted, 1):
        if entry.context not in ("", context):
            lines += [
                "",
                "The next items are also told:",
                *(f"  | {line}" for line in entry.context.splitlines()),
                "",
            ]
        lines.append(f"{number:>3}. " + entry.goal.replace("\n", "\n     "))
        context = entry.context
    ticked = len(entries) - len(wanted)
    items = [
        {"number": n, **one.model_dump(include={"title", "goal", "context"})}
        for n, one in enumerate(wanted, 1)
    ]
    said = "\n".join([*lines, "", f"{counted(len(wanted), 'open item')}, and {ticked:,} ticked."]).lstrip(
        "\n"
    )
    tell(as_json, said, items=items, ticked=ticked)


def execute_group(
    launch: "Queue | Race", as_json: bool, serve: bool = False, port: int | None = None
) -> NoReturn:
    from flyorch.cli.queue_view import QueueView, show_standing
    from flyorch.process.viewer import serve_beside
    from flyorch.queues.journal import ASKING, QueueReader
    from flyorch.queues.summary import Standing

    view = QueueView(launch.run_dir)
    with ExitStack() as stack:
        if address := serve and serve_beside(stack, launch.run_dir, port, "result"):
            progress.print(f"Board: {address}")
        with showing(view.live):
            result = launch.execute(view.show, handle_signals=True)
        standing = Standing(QueueReader(launch.run_dir))
        # A terminal that has closed takes no more output, but the exit code must still say why.
        with suppress(*([OSError] if launch.signal else [])):
            show_standing(standing, as_json, trouble_to_stderr=True)
        if address and not as_json and not launch.signal:
            stay(address)
    if result.status == "interrupted":
        raise typer.Exit(options.signalled(launch.signal))
    if result.succeeded:
        raise typer.Exit(0)
    if standing.state.having(*ASKING) and not standing.state.due:
        raise typer.Exit(options.NEEDS_DECISION)
    raise typer.Exit(1 if result.status == "paused" else options.NO_SUCCESS)


def say(
    note: Annotated[str, typer.Argument(help="What to tell the agent.", metavar="NOTE")],
    item: Annotated[int | None, option("One item of a queue. Default: all that are left.")] = None,
    run_dir: options.ExistingRun = None,
    json: Json = False,
) -> None:
    """Add a note to the next prompt of a run or a queue, whether it is at work or paused."""
    from flyorch.journal.directory import is_queue

    run_dir = options.latest_work(run_dir, prefers_live=True)
    if is_queue(run_dir):
        from flyorch.queues.steering import say as say_to_queue

        say_to_queue(run_dir, note, item)
    else:
        from flyorch.runner.steering import say as say_to_run

        say_to_run(options.one_run(run_dir, item), note)
    whose = f"item {item} of {run_dir}" if item else str(run_dir)
    tell(json, f"Every later prompt of {whose} will say: {one_line(note)}", run_dir=str(run_dir), item=item)


def pause(run_dir: options.ExistingRun = None, json: Json = False) -> None:
    """Stop a run or a queue after the calls that are under way, so that nothing paid for is lost."""
    from flyorch.runner.steering import pause as ask_for_pause

    run_dir = options.latest_work(run_dir, prefers_live=True)
    is_live = ask_for_pause(run_dir)
    said = "makes no further call. The same command resumes it" if is_live else "is not at work"
    tell(json, f"{run_dir} {said}.", run_dir=str(run_dir), pausing=is_live)
