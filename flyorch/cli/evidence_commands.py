"""The commands that check and publish results: `verify`, `pack` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flyorch
from flyorch.cli import options
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import progress_bars, tell
from flyorch.errors import FlyorchError

if TYPE_CHECKING:
    from flyorch.evidence.findings import Verification

WithSource = Annotated[
    bool, switch("--with-source", "Also publish your task's code, diffs, test names and agent text.")
]
StudyDir = Annotated[Path | None, option("A study, instead of a run.", "DIR")]


def _chosen(run_dir: Path | None, study_dir: Path | None) -> tuple[Path, bool]:
    """Return the path, and whether it is a study's."""
    from flyorch.studies.directory import NoStudy, is_study

    if run_dir and study_dir:
        raise typer.BadParameter("give --run-dir or --study-dir, not both.")
    study_dir = run_dir if run_dir and is_study(run_dir) else study_dir
    if study_dir and not is_study(study_dir):
        raise NoStudy(study_dir)
    return study_dir or options.latest_work(run_dir), study_dir is not None


def verify(
    run_dir: Annotated[
        Path | None,
        option(
            "A run, a .flyrec archive, or a lab's bundle, report or hand-in. Default: the latest run.", "PATH"
        ),
    ] = None,
    study_dir: StudyDir = None,
    data_dir: DataDir = None,
    rescore: Annotated[
        bool, switch("--rescore", "Also score patches where that runs code, with your rights.")
    ] = False,
    json: Json = False,
) -> None:
    """Check a run, archive, queue, study or lab's file, and compute it again. It calls no agent."""
    path, _ = _chosen(run_dir, study_dir)
    with progress_bars() as bars:
        result = flyorch.verify(path, data_dir=data_dir, rescore=rescore, on_progress=bars("Replaying"))
    tell(json, "\n".join(_verification_lines(result)), **result.model_dump())
    raise typer.Exit(0 if result.verdict == "IDENTICAL" else 1)


def _verification_lines(result: "Verification") -> list[str]:
    place = [
        result.attempt,
        result.turn and f"turn {result.turn}",
        result.window and f"{result.window} window",
        result.bin is not None and f"bin {result.bin}",
    ]
    where = ", ".join(str(part) for part in place if part)
    lines = [
        result.verdict + (f" at {where}" if where else "") + (f": {result.problem}" if result.problem else "")
    ]
    if result.brain:
        lines += [f"  brain    {result.brain}", f"  agent    {result.backend}"]
    lines += [f"  checked  {what}" for what in result.checked]
    return lines + [f"  skipped  {what}" for what in result.skipped]


def pack(
    run_dir: options.RunOrArchive = None,
    output: Annotated[Path | None, option("Default: RUN.flyrec, beside it.", "FILE")] = None,
    with_source: WithSource = False,
    json: Json = False,
) -> None:
    """Write a run as one .flyrec archive that can be published, played and verified."""
    from flyorch.evidence import archive
    from flyorch.evidence.publication import kinds_among
    from flyorch.journal.store import Store

    run_dir = options.one_run(run_dir)
    beside = run_dir if run_dir.name not in ("", "..") else run_dir.resolve()
    output = output or beside.with_name(beside.name + archive.SUFFIX)
    if output.suffix != archive.SUFFIX or not output.parent.is_dir():
        raise FlyorchError(
            f"--output must end in {archive.SUFFIX} and be in a folder that exists, unlike {output}."
        )
    with archive.opened(run_dir) as run:
        archive.pack(run, output, with_source)
    with archive.opened(output) as published:
        manifest = Store(published).manifest
    withheld, redacted = (kinds_among(list(getattr(manifest, part))) for part in ("withheld", "redacted"))
    said = (
        f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB).\n"
        f"Withheld: {'; '.join(withheld) or 'nothing'}.\nMasked in: {'; '.join(redacted) or 'nothing'}."
    )
    tell(json, said, archive=str(output), withheld=withheld, redacted=redacted)


def report(
    run_dir: options.RunOrArchive = None,
    item: options.Item = None,
    study_dir: StudyDir = None,
    output_dir: Annotated[Path | None, option("Default: report/ in the run or study.", "DIR")] = None,
    with_source: WithSource = False,
    pull_request: Annotated[
        bool, options.switch("--pull-request", "Only print Markdown for a pull request.")
    ] = False,
    json: Json = False,
) -> None:
    """Write a report to publish: JSON, Markdown, CSV, figures, the archive and a site that plays it."""
    from flyorch.cli.summary_view import result_lines
    from flyorch.evidence.archive import opened
    from flyorch.evidence.pull_request import pull_request_of
    from flyorch.evidence.report import write_report
    from flyorch.journal.directory import is_queue
    from flyorch.journal.run import RunReader
    from flyorch.journal.summary import describe_result
    from flyorch.queues.evidence import pull_request_of_queue, write_queue_report
    from flyorch.queues.journal import QueueReader
    from flyorch.queues.summary import Standing
    from flyorch.server.site import player_files

    path, is_study = _chosen(run_dir, study_dir)
    standing = Standing(QueueReader(path)) if is_queue(path) and item is None else None
    path = path if is_study or standing else options.one_run(path, item)
    if pull_request:
        if standing and not standing.is_race:
            body = pull_request_of_queue(standing)
        else:
            with opened(options.one_run(path)) as run:
                reader = RunReader(run).catch_up()
                work = standing or reader.state
                body = pull_request_of(reader, work.spent_by_model, work.spent)
        tell(json, body, body=body)
        return
    output_dir = output_dir or (path.with_name(f"{path.stem}-report") if path.is_file() else path / "report")
    result = []
    if standing:
        files, result = write_queue_report(standing, output_dir, with_source), [standing.describe_outcome()]
    elif is_study:
        from flyorch.studies.report import write_study_report

        files = write_study_report(path, output_dir, with_source, player_files)
    else:
        with opened(path) as run:
            files = write_report(run, output_dir, with_source, player_files)
            if (journal := RunReader(run).catch_up()).state.is_work:
                result = [describe_result(journal.state), *filter(None, result_lines(journal))]
    said = f"Wrote the report to {output_dir}. Any file host can serve it, from index.html."
    tell(json, "\n".join([*result, said]), output_dir=str(output_dir), files=list(map(str, files)))
