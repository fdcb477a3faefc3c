"""The commands that run the loop: `run` and `demo`."""

import itertools
import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

import flyorch
from flyneural.places import BRAIN_FILE, demo_data_dir
from flyorch.cli import options
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import progress, progress_bars, stay, tell
from flyorch.cli.queue_commands import execute_group

DEMO = "reflex,reflex-shuffled,random"
Serve = Annotated[bool, typer.Option(help="Show the run in the observatory.")]


class Answer(StrEnum):
    ACCEPT = "accept"
    REFUSE = "refuse"


def run(
    task: options.TaskName = None,
    goal: Annotated[
        str | None, option("What is wrong, in words. Give an example. - reads stdin.", "TEXT")
    ] = None,
    goal_file: Annotated[Path | None, option("The goal, from a file. - is stdin.", "FILE")] = None,
    excuse_failing: Annotated[
        bool | None, switch("--excuse-failing", "The tests that fail now are unrelated to the goal.")
    ] = None,
    backend: options.BackendName = None,
    model: options.Model = None,
    then_model: options.ThenModel = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    agent_command: options.AgentCommand = None,
    data_dir: DataDir = None,
    run_dir: Annotated[Path | None, option("Default: runs/TASK-BACKEND.", "DIR")] = None,
    conditions: Annotated[
        str | None,
        option("Selectors. Default: the task file's, or reflex; on discount, also two controls.", "A,B"),
    ] = None,
    repeats: Annotated[
        int | None, option("Attempts for each selector. Default: 1, or 2 on discount.")
    ] = None,
    race: Annotated[int | None, option("Make this many attempts at once, until one succeeds.")] = None,
    memory: options.MemoryFile = None,
    learning: options.Learning = None,
    max_calls: Annotated[int | None, option("The calls in all. Default: 5 an attempt.")] = None,
    calls_per_attempt: options.CallsPerAttempt = None,
    max_tokens: Annotated[int | None, option("Stop when the run has used this many tokens.")] = None,
    max_cost: options.MaxCost = None,
    price_input: options.PriceInput = None,
    price_output: options.PriceOutput = None,
    price_cached: options.PriceCached = None,
    deadline: options.Deadline = None,
    max_steps: options.MaxSteps = None,
    max_output_mb: options.MaxOutput = None,
    max_wait: Annotated[
        float | None,
        option("Wait this long in all at rate limits. Default: the task file's, or 0.", "SECONDS"),
    ] = None,
    sandbox: options.UseSandbox = None,
    strict: Annotated[bool, switch("--strict", "Hold a task file to the rules of an experiment.")] = False,
    fresh: Annotated[
        bool, switch("--fresh", "Move the run that is there to DIR.old-N, and start again.")
    ] = False,
    stop_after_attempts: Annotated[int | None, option("Pause after this many more attempts.")] = None,
    threads: options.Threads = None,
    notify: options.Notify = None,
    serve: Serve = False,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Let the brain direct an agent on your project. The same command resumes."""
    flags = {
        name: value for name, value in locals().items() if name not in ("serve", "port", "json", "goal_file")
    }
    from flyorch.journal.directory import is_queue

    flags["goal"] = _goal(goal, goal_file)
    if flags.pop("race") is not None or (run_dir and is_queue(run_dir)):
        execute_group(flyorch.Race(race, **flags), json, serve, port)
    _execute(flyorch.Run(**flags), json, serve, port)


def _goal(text: str | None, file: Path | None) -> str | None:
    from flyneural.text import decode_text
    from flyorch.runner.settings import MOST_GOAL_CHARACTERS

    if text is not None and file:
        raise typer.BadParameter("give --goal or --goal-file, not both.")
    if file is None and text != "-":
        return text
    with file.open("rb") if file and file != Path("-") else nullcontext(sys.stdin.buffer) as source:
        return decode_text(source.read(4 * MOST_GOAL_CHARACTERS + 4)).replace("\r\n", "\n")


def decide(
    answer: Annotated[Answer, typer.Argument(help="accept or refuse.", metavar="ANSWER")],
    note: Annotated[str, option("What to tell the agent.", "TEXT")] = "",
    item: options.Item = None,
    run_dir: options.ExistingRun = None,
    notify: options.Notify = None,
    json: Json = False,
) -> None:
    """Answer an agent that disputes a test or is blocked, or an item that needs review, and go on."""
    from flyorch.journal.directory import is_queue
    from flyorch.queues.journal import QueueReader
    from flyorch.queues.steering import decide as decide_on_item

    if is_queue(run_dir := options.latest_work(run_dir)):
        decide_on_item(run_dir, answer is Answer.ACCEPT, note, item)
        if (queue := QueueReader(run_dir)).status() == "running":
            tell(json, f"{run_dir} is at work, and has your answer.", run_dir=str(run_dir), status="running")
            return
        kind = flyorch.Queue if queue.state.opened.kind == "queue" else flyorch.Race
        execute_group(kind(run_dir=run_dir, notify=notify), json)
    launch = flyorch.Run(run_dir=options.one_run(run_dir, item), notify=notify)
    launch.decide(answer is Answer.ACCEPT, note)
    _execute(launch, json, False, None)


def demo(
    run_dir: Annotated[Path | None, option("Default: a new runs/demo-N.", "DIR")] = None,
    data_dir: DataDir = None,
    conditions: Annotated[
        str | None, option("One attempt for each of these selectors, instead.", "A,B")
    ] = None,
    serve: Serve = True,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Watch the fly and two controls mend a toy task. It needs no account and no download."""
    from flyorch.journal.directory import JOURNAL, is_journal
    from flyorch.selectors.registry import checked_names

    names = checked_names(DEMO if conditions is None else conditions, "conditions")
    keeps_its_own = conditions is None and run_dir and is_journal(run_dir / JOURNAL)
    places = (options.runs_home() / f"demo-{number}" for number in itertools.count(1))
    launch = flyorch.Run(
        task=options.BUILT_IN_TASK,
        backend="local",
        data_dir=_demo_brain(data_dir, names),
        run_dir=run_dir or next(place for place in places if not place.exists()),
        conditions=None if keeps_its_own else names,
        repeats=1 if conditions else None,
    )
    _execute(launch, json, serve, port)


def _demo_brain(data_dir: Path | None, selectors: Sequence[str]) -> Path | None:
    """Unlike a run, the demo fills an empty --data-dir, and passes over a brain that cannot serve it."""
    from flyneural import load_brain
    from flyneural.prepare import prepare_standin
    from flyorch.runner.provenance import is_prepared
    from flyorch.selectors.registry import missing_parts

    if data_dir is None and is_prepared():
        brain = load_brain()
        if missing := sorted({part for name in selectors for part in missing_parts(name, brain)}):
            progress.print(
                f"Your brain has no {' or '.join(missing)}, so the demo uses the synthetic stand-in."
            )
            data_dir = demo_data_dir()
    if data_dir and (data_dir == demo_data_dir() or not (data_dir / BRAIN_FILE).exists()):
        with progress_bars() as bars:
            prepare_standin(data_dir, on_stage=bars)
    return data_dir


def _execute(launch: "flyorch.Run", as_json: bool, serve: bool, port: int | None) -> NoReturn:
    from flyorch.cli.live_view import live_view
    from flyorch.cli.summary_view import show_summary
    from flyorch.journal.run import RunReader
    from flyorch.process.viewer import serve_beside

    with ExitStack() as stack:
        # Not left to `execute`, as the page stays after the run.
        address = serve_beside(stack, launch.run_dir, port) if serve else None
        if address:
            progress.print(f"Observatory: {address}")
        try:
            with live_view(launch.run_dir) as view:
                result = launch.execute(view.show, handle_signals=True)
        except flyorch.Stopped as stopped:
            with suppress(OSError):
                progress.print(str(stopped))
            raise typer.Exit(options.signalled(launch.signal)) from None
        journal = RunReader(launch.run_dir).catch_up()
        # A terminal that has closed takes no more output, but the exit code must still say why.
        with suppress(*([OSError] if launch.signal else [])):
            if journal.state.ended and not view.saw_records:
                progress.print("This run had already ended. For a new one, add --fresh.")
            show_summary(journal, launch.run_dir, journal.status(), as_json, trouble_to_stderr=True)
        if address and not as_json and not launch.signal:
            stay(address)
    raise typer.Exit(_exit_code(result, launch.signal))


def _exit_code(result: "flyorch.Result", signal: int | None) -> int:
    from flyorch.journal.endings import ASKED, NEEDS_DECISION, PAUSE

    if result.status == "interrupted":
        return options.signalled(signal)
    if result.status == "recovery_error":
        return options.NEEDS_RECONCILE
    if result.status == "paused":
        return {ASKED: 0, PAUSE: 0, NEEDS_DECISION: options.NEEDS_DECISION}.get(result.reason or "", 1)
    return 0 if result.succeeded else options.NO_SUCCESS
