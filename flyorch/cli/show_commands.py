"""The commands that show a run."""

from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import options
from flyorch.cli.options import DataDir, known_backend, latest_work, option, switch
from flyorch.cli.output import progress, results
from flyorch.errors import FlyorchError

MOST_SOUND_CHARACTERS = 30_000  # an hour of typing
AGENT_FLAGS = (
    *("model", "base_url", "api_key_env", "agent_command", "sandbox"),
    *("max_calls", "max_tokens", "max_cost", "price_input", "price_output", "price_cached"),
)


def serve(
    run_dir: Annotated[
        Path | None, option("A run to follow, even before it exists, or an archive.", "PATH")
    ] = None,
    study_dir: Annotated[Path | None, option("A study to show at /study.", "DIR")] = None,
    data_dir: DataDir = None,
    lab: Annotated[
        bool, switch("--lab", "Add the lab, and let the observatory run single decisions.")
    ] = False,
    lab_dir: Annotated[
        Path | None, option("Where the lab keeps its work. Default: one folder for each brain.", "DIR")
    ] = None,
    opencode: Annotated[bool, switch("--opencode", "Send typed prompts to OpenCode.")] = False,
    codex: Annotated[bool, switch("--codex", "Send typed prompts to Codex.")] = False,
    backend: Annotated[
        str | None,
        typer.Option(help="Send typed prompts to this backend.", metavar="NAME", callback=known_backend),
    ] = None,
    workspace: Annotated[
        Path | None, option("The folder that the agent works in, and may edit.", "DIR")
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    agent_command: options.AgentCommand = None,
    max_calls: Annotated[
        int | None, option("The cap on all calls from this workspace. Default: as last time, or 20.", "N", 0)
    ] = None,
    max_tokens: Annotated[int | None, option("The cap on the tokens of all those calls.")] = None,
    max_cost: options.MaxCost = None,
    price_input: options.PriceInput = None,
    price_output: options.PriceOutput = None,
    price_cached: options.PriceCached = None,
    sandbox: Annotated[
        bool | None, switch("--sandbox/--no-sandbox", "Confine the agent to its workspace (default).")
    ] = None,
    network: Annotated[
        bool, switch("--network", "Let the confined agent's commands reach the network.")
    ] = False,
    port: Annotated[int, option("0 takes any free port.", "N", 0, 65535)] = 8765,
) -> None:
    """Serve the workstation, the observatory, playback and the lab on this machine."""
    given = dict(locals())
    flags = {name: given[name] for name in AGENT_FLAGS}
    agent = "opencode" if opencode else "codex" if codex else backend
    if opencode + codex + bool(backend) > 1:
        raise typer.BadParameter("choose one of --backend, --opencode and --codex.")
    if agent and workspace is None:
        flag = f"--backend {backend}" if backend else f"--{agent}"
        raise typer.BadParameter(f"{flag} needs --workspace DIR, the folder that it may edit.")
    if not agent and (workspace or network or any(value is not None for value in flags.values())):
        raise typer.BadParameter("the agent's options go with --backend, --opencode or --codex.")
    if run_dir and study_dir:
        raise typer.BadParameter("choose one of --run-dir and --study-dir.")
    if lab_dir and not lab:
        raise typer.BadParameter("--lab-dir goes with --lab.")
    if workspace and not workspace.is_dir():
        raise FlyorchError(f"The workspace {workspace} is not a folder. Create it, or check --workspace.")
    if run_dir and run_dir.exists() and not run_dir.is_dir() and run_dir.suffix != ".flyrec":
        raise FlyorchError(f"{run_dir} is not a folder. Give --run-dir the folder that holds journal.jsonl.")

    from flyorch.agents.registry import stand_in_named
    from flyorch.process.access import keep_tools_credential, token_for
    from flyorch.process.viewer import address_of, listen
    from flyorch.runner.settings import Terms, given_by
    from flyorch.server.app import create_app
    from flyorch.server.catalog import Catalog
    from flyorch.server.desk import Desk
    from flyorch.server.guards import Access
    from flyorch.server.lab_host import LabHost
    from flyorch.server.web_server import serve_until_stopped
    from flyorch.studies.directory import is_study

    if agent and stand_in_named(agent):
        raise typer.BadParameter(f"the {agent} agent reads no prompt. Choose another --backend.")
    if study_dir and not is_study(study_dir):
        raise FlyorchError(f"{study_dir} holds no study. Give the --study-dir of `flyorch study`.")
    with listen(port) as listener, ExitStack() as stack:
        desk = None
        if agent and workspace:
            terms = Terms(**given_by({"backend": agent, **flags}, Terms))
            desk = stack.enter_context(closing(Desk(terms, workspace, network)))
            for sentence in desk.announcement:
                progress.print(sentence)
        host = stack.enter_context(closing(LabHost(data_dir, lab_dir))) if lab else None
        address, port = address_of(listener), listener.getsockname()[1]
        token = token_for(port)
        access = Access(token)
        catalog = stack.enter_context(
            closing(Catalog(study_dir or run_dir, host.decisions if host else None))
        )
        app = create_app(access, catalog, host, desk, given)
        if host:
            try:
                stack.callback(keep_tools_credential(port, access.tools).unlink, missing_ok=True)
            except OSError as error:
                progress.print(
                    f"`flyorch mcp` cannot attach ({error}). Set XDG_STATE_HOME to a folder of yours."
                )
        results.print(f"Workstation  {address}/?token={token}")
        for page in ("result", "observatory", "recording"):
            results.print(f"{page.capitalize():<12} {address}/{page}?token={token}")
        results.print(f"Overlay      {address}/overlay")
        if study_dir:
            results.print(f"Study        {address}/study")
        if host:
            results.print(f"Lab          {address}/lab?token={token}")
            progress.print(f"The lab keeps its work in {host.lab.folder}." if host.lab else host.problem)
        progress.print("Press Ctrl-C to stop.")
        stopped_by = serve_until_stopped(app, listener, host.interrupt if host else None)
    raise typer.Exit(128 + stopped_by)


def mcp(
    port: Annotated[int, option("The running lab's port.", "N", 1, 65535)] = 8765,
    all_tools: Annotated[
        bool, switch("--all-tools", "List every tool, for a client that reads the list only once.")
    ] = False,
) -> None:
    """Give an agent the tools of the running lab, as an MCP server on stdin and stdout."""
    if not (find_spec("mcp") and find_spec("mcp_types")):
        raise FlyorchError("This needs the MCP SDK. Install flyorch with its extra: pip install '.[lab]'.")

    import anyio

    from flyorch.lab.bridge import serve_stdio

    anyio.run(serve_stdio, port, all_tools)


def watch(
    run_dir: Annotated[Path | None, option("The run to follow. Default: the newest in runs/.", "DIR")] = None,
    sound: Annotated[bool, switch("--sound", "Type each instruction aloud.")] = False,
) -> None:
    """Follow a run or a queue in the terminal until it stops."""
    from flyorch.cli.queue_view import watch_queue
    from flyorch.cli.watch_view import watch_run
    from flyorch.journal.directory import is_queue

    if is_queue(run_dir := latest_work(run_dir)):
        watch_queue(run_dir)
    else:
        watch_run(run_dir, sound)


def sound(
    prompt: Annotated[str | None, option("The text to type.", "TEXT")] = None,
    run_dir: Annotated[Path | None, option("Type the instructions that this run sent.", "DIR")] = None,
    output: Annotated[Path, option("The WAV file to write.", "FILE")] = Path("typing.wav"),
    seed: Annotated[int, option("Picks the recordings and their variation.")] = 0,
) -> None:
    """Render the typing of a prompt, or of a whole run, to a WAV file."""
    if (prompt is None) == (run_dir is None):
        raise typer.BadParameter("give one of --prompt TEXT and --run-dir DIR.")

    from flyorch.journal.run import RunReader
    from flyorch.server.terminal import sentences_sent
    from flyorch.text import counted
    from flyrig.keyboard import characters
    from flyrig.sound import write_wav

    prompts = sentences_sent(RunReader(options.one_run(run_dir)).catch_up()) if run_dir else [prompt or ""]
    taps = sum(len(characters(text)) for text in prompts)
    if not taps:
        raise FlyorchError(
            "There is nothing to type. Give a prompt with some text, or a run that has sent one."
        )
    if taps > MOST_SOUND_CHARACTERS:
        raise FlyorchError(
            f"That is {taps:,} characters, and the limit is {MOST_SOUND_CHARACTERS:,}. Give less."
        )
    if output.suffix.lower() != ".wav":
        raise FlyorchError(
            f"The sound is written as WAV. Give --output a name that ends in .wav, not {output}."
        )
    seconds = write_wav(output, prompts, seed)
    results.print(f"Wrote {output}: {counted(taps, 'tap')} in {seconds:.1f} s.")
