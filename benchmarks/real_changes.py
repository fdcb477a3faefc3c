"""Are real changes judged and applied rightly? `python -m benchmarks.real_changes --cache DIR [PAIR ...]`

Each pair of real_changes.toml is two releases of a package. The project starts as the old source with the new
tests. After `init` and `doctor`, a scripted agent brings the rest of the new release, and in a second run
half of it. The project's own test command says which verdicts are right. `--qualify` runs only that command.
It needs npm, apt-get, Go and bubblewrap. docs/results.md has its figures.
"""

import shlex
import statistics
import sys
import time
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from benchmarks.release_pairs import CannotPrepare, Pair, prepare
from benchmarks.replaying import (
    Refused,
    User,
    Verdict,
    count_reviews,
    for_each_pair,
    parser_for,
    print_report,
    table_row,
)

QUALIFIES = "qualifies"
TITLES = (
    "Pair,Runner,Hand edits,Whole change,Applied tree,Review,Half of it,Starts,To the first call,Own tests"
)


@dataclass
class Measured:
    pair: Pair
    refusal: str = ""
    whole: Verdict | None = None
    half: Verdict | None = None
    unlike: list[str] = field(default_factory=list)
    """These files are not as in the new release after `apply`."""
    review: list[str] = field(default_factory=list)
    starts: int = 0
    seconds: float = 0
    own_seconds: float = 0

    @property
    def succeeded(self) -> bool:
        return bool(self.whole and self.whole.succeeded)

    def cells(self) -> list[object]:
        if self.refusal:
            return [self.pair.name, self.pair.runner, "**needed**", *[""] * 7]
        applied = ["**differs**" if self.unlike else "equal", "**needed**" if self.review else "no"]
        verdicts = [self.whole, *(applied if self.succeeded else ["", ""]), self.half or "one hunk"]
        times = [f"{seconds:.1f} s" for seconds in (self.seconds, self.own_seconds)]
        return [self.pair.name, self.pair.runner, "none", *verdicts, self.starts, *times]

    def notes(self) -> list[str]:
        unlike = [f"differs in {', '.join(self.unlike)}"] if self.unlike else []
        return [note for note in (self.refusal, *unlike, *self.review) if note]

    def __str__(self) -> str:
        return "\n  ".join([table_row(self.cells()[1:]), *self.notes()])


def bring(user: User, patch: Path) -> tuple[bool, list[str]]:
    """Return whether an agent that makes this change succeeds, and the reasons to review it."""
    agent = f"git apply {shlex.quote(str(patch))}"
    (attempt,) = user.run(patch.stem, agent, "--conditions", "always-fix", "--max-calls", 1)["attempts"]
    return attempt["status"] == "success", attempt["review"]


def measure(pair: Pair, cache: Path) -> Measured:
    checkout = prepare(pair, cache)
    user, whole, half = User(checkout, "flyorch"), checkout.whole_change, checkout.half_change()
    checkout.run_own_tests()  # as its developer has, which fills the compilers' caches
    began = time.time()
    try:
        user.set_up()
        succeeded, review = bring(user, whole)
        half_succeeded = half is not None and bring(user, half)[0]
    except Refused as refusal:
        return Measured(pair, refusal=str(refusal))
    called = datetime.fromisoformat(user.records(whole.stem, "reserved")[0].time).timestamp()
    measured = Measured(pair, starts=user.starts_before(called), seconds=called - began)
    if succeeded:
        before = checkout.untracked()
        user.on_run(whole.stem, "apply", *["--reviewed"] * bool(review))
        measured.unlike, measured.review = checkout.unlike_new_release(checkout.untracked() - before), review
    else:
        checkout.reset(whole)
    own = checkout.run_own_tests()
    measured.whole, measured.own_seconds = Verdict(succeeded, own.passes), own.seconds
    if half:
        checkout.reset(half)
        measured.half = Verdict(half_succeeded, checkout.run_own_tests().passes)
    return measured


def qualify(pair: Pair, cache: Path) -> str:
    """Say what is amiss, unless the project's own command fails at the start and passes on the new tree."""
    try:
        checkout = prepare(pair, cache)
    except CannotPrepare as failure:
        return str(failure)
    if checkout.run_own_tests().passes:
        return "the start passes"
    checkout.reset(checkout.whole_change)
    new = checkout.run_own_tests()
    return QUALIFIES if new.passes else f"the new release fails:\n{new.output[-1000:]}"


def totals(rows: list[Measured]) -> list[str]:
    ran = [row for row in rows if not row.refusal]
    successes, halves = [row for row in ran if row.succeeded], [row.half for row in ran if row.half]
    lines = [
        f"Pairs: {len(rows)}, from {len({row.pair.package for row in rows})} projects",
        f"No hand edit: {len(ran)} of {len(rows)}",
        f"Wrong verdicts on the whole change: {sum(row.whole.is_wrong for row in ran)} of {len(ran)}",
        f"Wrong verdicts on half of it: {sum(half.is_wrong for half in halves)} of {len(halves)}, "
        f"of which {sum(half.own_tests_pass for half in halves)} pass the project's own tests",
        f"Equal to the new release: {sum(not row.unlike for row in successes)} of {len(successes)} successes",
        count_reviews([row.review for row in successes]),
    ]
    before_the_call = {
        "Starts of the suite before the first call": [row.starts for row in ran],
        "Seconds from `init` to the first call": [row.seconds for row in ran],
        "That time over the suite's own": [row.seconds / row.own_seconds for row in ran],
    }
    for title, values in before_the_call.items() if ran else ():
        lines.append(f"{title}: median {statistics.median(values):.3g}, at most {max(values):.3g}")
    return lines


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--qualify", action="store_true", help="check the pairs, and do not run flyorch")
    options = parser.parse_args()
    if options.qualify:
        sys.exit(set(for_each_pair(options, qualify)) != {QUALIFIES})
    print_report(TITLES.split(","), for_each_pair(options, measure), totals)
