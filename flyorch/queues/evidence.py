"""Verifies a queue or a race, and writes its report."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from flyneural.progress import OnProgress, ignore_progress
from flyorch.errors import FlyorchError
from flyorch.evidence import schemas
from flyorch.evidence.document import Bullets, Heading, Table
from flyorch.evidence.facts import ModelFacts, Published
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.evidence.methods import describe_software, limits_of_setup
from flyorch.evidence.outline import Outline, to_csv, write_export
from flyorch.evidence.pull_request import as_markdown
from flyorch.evidence.report import models_table
from flyorch.evidence.run_masking import RunMasker
from flyorch.evidence.verify import NOT_RESCORED, verify_run
from flyorch.journal.budget import Limit
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.directory import QUEUE_JOURNAL
from flyorch.journal.records import files_named_by
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunStatus
from flyorch.journal.store import PRIVATE, DamagedFile
from flyorch.journal.summary import brain_label, describe_cost, describe_spending
from flyorch.privacy.masking import Mask
from flyorch.queues.journal import QUEUE_LOG, Item, Kind, QueueReader, RunMark
from flyorch.queues.landing import commits_by_key
from flyorch.queues.steering import stored_settings
from flyorch.queues.summary import Standing
from flyorch.text import counted, one_line

PRIVATE_KEYS = ("title", "reason")
PUBLIC_KEYS = ("number", "status", "commit", "calls", "tokens", "tokens_at_least", "cost", "cost_at_least")


def verify_queue(
    path: Path, data_dirs: Sequence[Path], run_code: bool, on_progress: OnProgress
) -> Verification:
    queue = QueueReader(path)
    try:
        files = {name for record in queue.chain.read() for name in files_named_by(record)}
        findings = Findings(brain_label(queue.state.opened.brain), queue.state.backend.label)
        findings.checked.append(f"the chain of {counted(queue.chain.count, 'record')}")
        if not (path / PRIVATE).exists():
            findings.gaps.append("the runs, which a report only names by their hashes")
            return findings.conclude(lambda: None)
        for name in files:
            queue.store.open(name).close()
        runs = [name for item in queue.state.items.values() for name in item.runs]
        for done, name in enumerate(runs, 1):
            found = _verified_run(queue, name, data_dirs, run_code)
            if found and found.verdict in ("DIVERGED", "CORRUPT"):
                return found.model_copy(update={"attempt": f"run {name}"})
            findings.gaps += found.skipped if found and found.verdict == "PARTIAL" else []
            on_progress(done, len(runs))
        findings.checked.append(f"{counted(len(runs), 'run')}: each one's files, decisions and spending")
        findings.checked += ["their scores"] if run_code else []
        findings.skipped += [] if run_code else [NOT_RESCORED]
        return findings.conclude(lambda: _check_outcomes(queue, findings))
    except (DamagedFile, DamagedJournal) as error:
        return corrupt(str(error))


def _verified_run(
    queue: QueueReader, name: str, data_dirs: Sequence[Path], run_code: bool
) -> Verification | None:
    run = RunReader(queue.path / name)
    mark = queue.state.items[int(name.partition(".")[0])].runs[name]
    run.chain.catch_up(mark.records if mark else None)
    if mark and not (run.exists and RunMark.of(run) == mark):
        raise DamagedFile(run.directory.journal, "is missing, or is not the journal that the queue names")
    return verify_run(run.directory.path, data_dirs, run_code, ignore_progress) if run.exists else None


def _check_outcomes(queue: QueueReader, findings: Findings) -> None:
    def require(holds: object, item: Item, problem: str) -> None:
        if not holds:
            raise Diverged(f"item {item.number}", None, problem)

    state, project = queue.state, stored_settings(queue).project
    approved = {one.item for one in state.steered.values() if one.accepted}
    for item in state.having("landed", "won"):
        run = queue.run_of(item)  # one that was found on the branch has none
        require(not run or run.state.succeeded or item.number in approved, item, "its run has not succeeded")
    if not (landed := [item for item in state.items.values() if item.commit]):
        return
    tips = f"refs/heads/{queue.setup.branch}", "HEAD"
    if not (
        commits := commits_by_key(project, queue.setup.base, *tips) if project and project.is_dir() else {}
    ):
        findings.gaps.append("the commits, as the branch is gone")
        return
    for item in landed:
        require(queue.entry(item).key in commits, item, "its commit is not on the branch")
    findings.checked.append("that each item that landed has its commit")


class QueueFacts(Published):
    """These are the facts of a queue or a race."""

    format: Literal[1] = 1
    kind: Kind
    status: RunStatus
    reason: str | None
    limits: list[Limit]
    calls_used: int
    tokens: int | None
    tokens_at_least: int
    cost: float | None
    cost_at_least: float
    models: list[ModelFacts]
    items: list[dict[str, Any]]


def schema_files() -> dict[str, bytes]:
    return schemas.files_for("queue", QueueFacts, "queue-journal", QUEUE_LOG)


def _masked_rows(standing: Standing) -> Iterator[dict[str, Any]]:
    """Mask each item's words as its own run's exports are, or as any run's if it has none."""
    queue, mask = standing.queue, _mask_of(standing.queue, standing.items)
    for item in standing.items:
        row, own = standing.row(item), _mask_of(queue, [item]) if item.begun else mask
        yield row | {key: row[key] and own(row[key]) for key in PRIVATE_KEYS}


def _mask_of(queue: QueueReader, items: list[Item]) -> Mask:
    runs = filter(None, map(queue.run_of, items))
    return RunMasker(next(runs, RunReader(queue.path))).current()


def write_queue_report(standing: Standing, output_dir: Path, with_source: bool) -> list[Path]:
    """The items' titles and reasons are the user's and the agent's words, so they need `with_source`."""
    queue, state, kind = standing.queue, standing.state, standing.state.opened.kind
    keys = (*PUBLIC_KEYS, *(PRIVATE_KEYS if with_source else ()))
    rows = _masked_rows(standing) if with_source else map(standing.row, standing.items)
    items = [{key: row[key] for key in keys} for row in rows]
    made = {"started": state.began, "journal_sha256": queue.chain.head, "software": state.opened.software}
    stated = {key: value for key, value in standing.as_json().items() if key in QueueFacts.model_fields}
    facts = QueueFacts.model_validate(stated | made | {"provenance": {"items": "measured"}, "items": items})
    table = Table(
        ["Item", "Result", "Commit", "Calls", "Cost", *map(str.title, keys[len(PUBLIC_KEYS) :])],
        [
            [
                item.number,
                item.status.replace("_", " "),
                (row["commit"] or "")[:12],
                row["calls"],
                describe_cost(standing.spent_on(item)),
                *(row[key] or "" for key in keys[len(PUBLIC_KEYS) :]),
            ]
            for item, row in zip(standing.items, items, strict=True)
        ],
    )
    labels = [f"Brain: {brain_label(facts.brain)}", f"Agent: {facts.backend.label}"]
    labels += [f"Status: {facts.status.replace('_', ' ')}", f"Spent: {describe_spending(standing.spent)}"]
    outline = Outline(
        name=kind,
        title=f"flyorch {kind}",
        facts=facts,
        result=[standing.describe_outcome(), Bullets(labels), table],
        limits=[
            *limits_of_setup(facts.brain, stored_settings(queue).conditions),
            "Tests of a goal are the agent's own, and passing them does not show that a patch is right.",
        ],
        charts=[],
        methods=[
            f"{describe_software(facts.software)} gave each item a run of its own, under one budget. "
            f"The limits were {'; '.join(map(str, facts.limits))}."
        ],
        details=[Heading(2, "Cost by model"), models_table(standing.spent_by_model)],
        verify_flags="--run-dir .",
        notes=[],
        attached={
            "items.csv": ("The items, as CSV", to_csv([keys, *(row.values() for row in items)])),
            QUEUE_JOURNAL: ("The journal", queue.directory.journal.read_bytes()[: queue.chain.offset]),
        },
    )
    return write_export(output_dir, outline.files() | schema_files())


def pull_request_of_queue(standing: Standing) -> str:
    if not standing.state.having("landed"):
        raise FlyorchError("No item has landed, so there is nothing to describe. See `flyorch status`.")
    lines: dict[bool, list[str]] = {True: [], False: []}
    for row in _masked_rows(standing):
        mark = row["commit"][:12] if row["commit"] else f"{row['status'].replace('_', ' ')}:"
        lines[row["status"] == "landed"].append(f"{mark} {one_line(row['title'], 100)}")
    summary = f"{standing.describe_outcome()} Each commit passes the tests that the agent wrote for it."
    cost = [describe_spending(standing.spent), f"Agent: {standing.state.backend.label}"]
    sections = {"Landed": lines[True], "Not on the branch": lines[False], "Cost": cost}
    return as_markdown(summary, ((title, "\n".join(section)) for title, section in sections.items()))
