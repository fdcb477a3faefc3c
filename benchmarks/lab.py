"""Times a 36-run Giant Fiber trial through `flyorch mcp`: `python -m benchmarks.lab [DATA_DIR]`."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from flyneural.prepare import prepare_standin
from tests.lab.clients import Person, agent_of
from tests.lab.inquiries import Workflow
from tests.server.stage import serving

TARGET_SECONDS = 10
ROUNDS = 5


def trial_seconds(lab: Workflow, seed: int) -> float:
    lab.approved(replicates=12, seed=seed)
    began = time.perf_counter()
    result = lab.run()
    seconds = time.perf_counter() - began
    assert result["runs"] == 36 and result["runs_that_responded"]["perturbed"] > 0, result
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        data_dir = Path(sys.argv[1]).absolute() if sys.argv[1:] else Path(name, "brain")
        if not sys.argv[1:]:
            prepare_standin(data_dir)
        with serving(Path(name), "--lab", "--data-dir", data_dir) as server, agent_of(server) as agent:
            person = Person(server)
            brain = person.view("lab")["brain"]
            first, *later = (trial_seconds(Workflow(agent, person), seed) for seed in range(1 + ROUNDS))
    print(f"{brain['label']}, {brain['neurons']:,} neurons\n\n| What | Measured | Target |\n|---|---|---|")
    print(f"| The first trial after `serve` starts | {first:.1f} s | under {TARGET_SECONDS} s |")
    print(
        f"| Later trials, median of {ROUNDS} | {statistics.median(later):.1f} s | under {TARGET_SECONDS} s |"
    )
    sys.exit(max(first, *later) >= TARGET_SECONDS)
