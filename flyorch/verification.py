"""`flyorch.verify`: one way in for runs, archives, queues, studies and the lab's files."""

from os import PathLike
from pathlib import Path

from flyneural import BrainError
from flyneural.progress import OnProgress, ignore_progress
from flyorch.errors import FlyorchError
from flyorch.evidence.findings import Verification
from flyorch.evidence.verify import verify_run
from flyorch.journal.directory import is_queue
from flyorch.runner import provenance
from flyorch.studies.directory import is_study


def verify(
    run_dir: str | PathLike[str],
    *,
    data_dir: str | PathLike[str] | None = None,
    rescore: bool = False,
    on_progress: OnProgress = ignore_progress,
) -> Verification:
    """Check what is stored there, and compute it again. No agent is called, and nothing is changed."""
    path = Path(run_dir)
    data_dirs = provenance.data_dirs(Path(data_dir) if data_dir else None)
    try:
        # Studies and the lab are slow to import, and most callers have a run.
        if is_study(path):
            from flyorch.studies.verify import verify_study

            return verify_study(path, data_dirs, rescore, on_progress)
        if is_queue(path):
            from flyorch.queues.evidence import verify_queue

            return verify_queue(path, data_dirs, rescore, on_progress)
        if _may_be_the_labs(path):
            from flyorch.lab.verify import verify_lab_file

            if found := verify_lab_file(path, data_dirs, on_progress):
                return found
        return verify_run(path, data_dirs, rescore, on_progress)
    except BrainError as error:
        raise FlyorchError(str(error)) from error


def _may_be_the_labs(path: Path) -> bool:
    if path.is_dir():
        return not (path / "journal.jsonl").exists()
    return path.suffix.lower() in (".json", ".md", ".zip")
