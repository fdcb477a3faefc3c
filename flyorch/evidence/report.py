"""Writes a run's report."""

import json
from pathlib import Path

from flyorch.evidence.markdown import pilot_markdown
from flyorch.evidence.pilot import frame_name, pilot
from flyorch.journal.run import RunReader


def write_report(run_dir: Path, output_dir: Path) -> list[Path]:
    """Everything is read first, so that a damaged run leaves no half of a report."""
    run = RunReader(run_dir)
    status = run.status()
    frames = {turn.observed.frame for attempt in run.state.attempts for turn in attempt.turns}
    files = {
        "pilot.json": json.dumps(pilot(run, status), indent=2).encode() + b"\n",
        "pilot.md": pilot_markdown(run.state, status, run.chain.head).encode(),
        **{frame_name(frame): run.store.read(frame) for frame in sorted(frames)},
    }
    for name, content in files.items():
        (output_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (output_dir / name).write_bytes(content)
    return [output_dir / name for name in files]
