"""Do real changes get from a goal to a branch? `python -m benchmarks.real_goals --cache DIR [PAIR ...]`

Each pair of real_changes.toml starts as the old release with its old tests, and `reflex` directs a scripted
agent. On Test it adds the new release's tests, and on Fix it brings the rest. Where the release changes an
existing test or its configuration, the agent disputes it, and the benchmark accepts. The goal names what the
new tests use and the old source lacks.
It needs npm, apt-get, Go and bubblewrap. docs/results.md has its figures.
"""

import json
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.release_pairs import (
    TEST,
    TEST_CONFIGURATION,
    Checkout,
    Pair,
    files_in,
    hunks_in,
    is_test,
    prepare,
    require,
    write_patch,
)
from benchmarks.replaying import (
    Refused,
    User,
    Verdict,
    complaint,
    count_reviews,
    for_each_pair,
    parser_for,
    print_report,
    table_row,
)

TITLES = "Pair,Runner,Turns,Calls,Goal tests,Disputes,Verdict,Review,Source on the branch,Tests on the branch"
RUN = BRANCH = "goal"
MOST_CALLS = 4
# Unless it is a challenge, a second Test means that the added tests showed nothing, so it changes old ones.
AGENT = """
bring() { git checkout -q . && git clean -qfd && git apply --allow-empty --whitespace=nowarn "$1"; }
if grep -q 'Try to break it' "$2"; then echo "I find no fault in the patch."; exit; fi
case $1 in
investigate) echo "The next release has what the goal asks for."; exit ;;
fix) bring "$5" || exit ;;
test) if grep -q '^Call [0-9]*, Test' "$2"; then bring "$4" || exit; else bring "$3"; exit; fi ;;
esac
cmp -s "$3" "$4" || echo "DISPUTE: the next release changes existing tests or their configuration."
"""


@dataclass
class Replayed:
    pair: Pair
    refusal: str = ""
    turns: list[str] = field(default_factory=list)
    calls: int = 0
    goal_tests: int = 0
    disputes: int = 0
    verdict: Verdict | None = None
    ending: str = ""
    """This says why there is no branch."""
    review: list[str] = field(default_factory=list)
    unlike: list[str] = field(default_factory=list)
    """These files of the branch are not as in the new release."""

    @property
    def has_branch(self) -> bool:
        return not (self.refusal or self.ending)

    @property
    def is_source_equal(self) -> bool:
        return all(map(is_test, self.unlike))

    @property
    def are_tests_equal(self) -> bool:
        return not any(map(is_test, self.unlike))

    def cells(self) -> list[object]:
        if self.refusal:
            return [self.pair.name, self.pair.runner, "**refused**", *[""] * 7]
        trees = [
            "equal" if same else "**not equal**" for same in (self.is_source_equal, self.are_tests_equal)
        ]
        branch = ["**needed**" if self.review else "no", *trees] if self.has_branch else [""] * 3
        counts = [self.calls, self.goal_tests, self.disputes]
        return [self.pair.name, self.pair.runner, ", ".join(self.turns), *counts, self.verdict, *branch]

    def notes(self) -> list[str]:
        unlike = [f"differs in {', '.join(self.unlike)}"] if self.unlike else []
        return [note for note in (self.refusal, self.ending, *unlike, *self.review) if note]

    def __str__(self) -> str:
        return "\n  ".join([table_row(self.cells()[1:]), *self.notes()])


def go_back_to_old_release(checkout: Checkout) -> None:
    """Give the project the old release as a first commit, so that its history lacks the new tests."""
    tree = require("git read-tree --empty && git --work-tree=../old add -Af && git write-tree", checkout.root)
    commit = require(f"git commit-tree -m 'The old release' {tree}", checkout.root).strip()
    require(f"git reset -q --hard && git update-ref -d refs/heads/{BRANCH}", checkout.root)
    checkout.reset(commit=commit)


def only_adds_tests(header: bytes, hunk: bytes) -> bool:
    path = header.splitlines()[0].rpartition(b" start/")[2].decode().rstrip('"')
    is_new = b"\nnew file mode" in header
    adds = is_new or (hunk and not re.search(rb"(?m)^-", hunk))
    return bool(adds and TEST.fullmatch(path) and not TEST_CONFIGURATION.fullmatch(path))


def write_agent(checkout: Checkout) -> str:
    tests, release = (
        checkout.diff("old", "start", "tests.patch"),
        checkout.diff("old", "new", "release.patch"),
    )
    additions = [hunk for hunk in hunks_in(tests) if only_adds_tests(*hunk)]
    added = write_patch(checkout.folder / "added-tests.patch", additions)
    (script := checkout.folder / "agent.sh").write_text(AGENT)
    patches = shlex.join(map(str, (added, tests, release)))
    return f"sh {shlex.quote(str(script))} {{instruction}} {{prompt_file}} {patches}"


def goal_of(checkout: Checkout) -> str:
    def words(name: str, is_wanted: Callable[[str], bool]) -> set[str]:
        tree = checkout.folder / name
        code = (path for path in files_in(tree) if path.endswith((".py", ".js", ".ts", ".go")))
        text = "\n".join((tree / path).read_text(errors="replace") for path in code if is_wanted(path))
        return set(re.findall(r"[A-Za-z_]\w{2,}", text))

    old, new = (words(name, lambda path: not is_test(path)) for name in ("old", "new"))
    names, pair = sorted((new - old) & words("new", is_test)), checkout.pair
    goal = f"Make {pair.package} {pair.old} behave as its release {pair.new} does."
    return f"{goal} That has these new names: {', '.join(names)}." if names else goal


def replay(pair: Pair, cache: Path, flags: list[object]) -> Replayed:
    checkout = prepare(pair, cache)
    go_back_to_old_release(checkout)
    user, disputes = User(checkout, "flyorch-goal"), 0
    try:
        excuse = [] if user.set_up() else ["--excuse-failing"]
        flags = ["--goal", goal_of(checkout), "--max-calls", MOST_CALLS, *excuse, *flags]
        summary = user.run(RUN, write_agent(checkout), *flags)
        while summary["reason"] == "needs_decision":
            done, disputes = user.on_run(RUN, "decide", "accept"), disputes + 1
            if not done.stdout:
                raise Refused(f"`decide`: {complaint(done)}")
            summary = json.loads(done.stdout)
    except Refused as refusal:
        return Replayed(pair, refusal=str(refusal))
    (attempt,) = summary["attempts"]
    turns = [record.instruction.label for record in user.records(RUN, "decided")]
    row = Replayed(pair, "", turns, attempt["calls"], len(attempt["goal_tests"]), disputes)
    if succeeded := attempt["status"] == "success":
        row.review = attempt["review"]
        done = user.on_run(RUN, "apply", "--branch", BRANCH, *["--reviewed"] * bool(row.review))
        row.ending = f"`apply`: {complaint(done)}" if done.returncode else ""
    else:
        row.ending = summary["message"]
    if row.has_branch:
        checkout.reset(commit=BRANCH)
        row.unlike = checkout.unlike_new_release(
            set(require("git ls-files -z", checkout.root).split("\0")[:-1])
        )
    else:
        checkout.reset(checkout.whole_change)
    row.verdict = Verdict(succeeded, checkout.run_own_tests().passes)
    return row


def totals(rows: list[Replayed]) -> list[str]:
    ran, branches = [row for row in rows if row.verdict], [row for row in rows if row.has_branch]
    wrong = [row.verdict for row in ran if row.verdict.is_wrong]
    return [
        f"Pairs: {len(rows)}, of which {len(branches)} ended on a branch",
        f"Wrong verdicts: {len(wrong)} of {len(ran)}, {sum(one.succeeded for one in wrong)} as successes",
        f"Calls for those branches: {sum(row.calls for row in branches)}",
        f"With a dispute: {sum(bool(row.disputes) for row in ran)} of {len(ran)}",
        f"Source equal to the new release: {sum(row.is_source_equal for row in branches)} of {len(branches)}",
        f"Tests equal to the new release: {sum(row.are_tests_equal for row in branches)} of {len(branches)}",
        count_reviews([row.review for row in branches]),
    ]


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--data-dir", type=Path, help="a prepared brain. Default: flyorch's own")
    options = parser.parse_args()
    brain = ["--data-dir", options.data_dir.resolve()] if options.data_dir else []
    print_report(TITLES.split(","), for_each_pair(options, partial(replay, flags=brain)), totals)
