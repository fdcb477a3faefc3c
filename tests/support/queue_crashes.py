"""Takes a queue or a race through conflicts, a review and its cap, across crashes."""

import subprocess

from flyorch.queues.journal import QueueReader
from tests.support.crashes import RUN, Crashes
from tests.support.plans import CASES, RUNNER, SHARED, subjects, word_project
from tests.support.projects import git

ITEMS, CAP, JOBS_UNDER_A_COST_CAP = 6, 60, 3
# It goes by its files, so it finds its place again after a call that was cut short. Items 1 to 3 conflict,
# item 4 needs review, and item 5 never succeeds. In a race, only the last attempt can win.
AGENT = f"""n=${{RUN%%.*}}; word=w$n; ci=.github/workflows
add() {{ echo "$2 # $edit" >> $1 && echo $edit >> $edits; }}
if ! grep -q "'$word')" {CASES}; then add {CASES} "it('$word', '$word')"
elif [ $n = 5 ] || [ $kind$n = race1 ]; then add src/hog.sh hog=1
else
  [ $n -gt 3 ] || {{ line=$(cat {SHARED}); echo "$line item=$n" > {SHARED}; }}
  [ $n != 4 ] && [ $kind$n != race2 ] || {{ mkdir -p $ci; echo 'on: push' > $ci/ci.yml; }}
  add src/$word.sh $word=1
fi"""


class QueueCrashes(Crashes):
    def __init__(self, folder, flags, kind, place=None):
        self._kind = kind
        super().__init__(
            folder, (*flags, "--task", ".", "--max-calls", CAP if kind == "queue" else CAP // 3), place=place
        )
        plan = "".join(f"- [ ] w{number}\n" for number in range(1, ITEMS + 1))
        word_project(self.flyorch.folder, {"plan.md": plan})

    def _script(self, daemon):
        self.agent.script(
            always={"shell": f"kind={self._kind} edits={self._edits}\n{self._naming}\n{daemon}\n{AGENT}"}
        )

    def start(self, command=RUN, **env):
        if command != RUN:
            return super().start(command, **env)
        words = (
            ("queue", "plan.md", "--branch", "night")
            if self._kind == "queue"
            else ("run", "--goal", "Add a word.")
        )
        return self.flyorch.start(*words, "--run-dir", self.flyorch.run_dir, "--json", *self.flags, **env)

    def after(self, command, done):
        if done.code == 5 and self._kind == "queue":
            return ("decide", "accept")
        if command[0] == "decide" and "waits for a decision" in done.stderr:
            return RUN
        assert done.code in (0, 4), done.stderr
        return None

    def runs(self):
        journals = self.flyorch.run_dir.glob("*/journal.jsonl")
        return sorted(journal.parent for journal in journals if b"\n" in journal.read_bytes())

    def journal_lines(self):
        own = self.flyorch.run_dir.glob("queue.jsonl")
        return [
            *(line for journal in own for line in journal.read_bytes().splitlines()),
            *super().journal_lines(),
        ]

    def broken_promises(self):
        root, state = self.flyorch.folder, QueueReader(self.flyorch.run_dir).catch_up().state
        broken, calls = super().broken_promises(), len(self.records("reserved"))
        landed = [f"w{item.number}" for item in state.having("landed")]
        on_branch = subjects(root) if self._kind == "queue" else []
        commits = git(root, "rev-list", "main..night").decode().split() if on_branch else []
        is_done = len(landed) == ITEMS - 1 or state.having("won") or state.budget.reached("run", state.spent)
        # The fake agent reports its cost only at the end of a call, so each job can pass the cap by one.
        is_overspent = state.spent.cost >= state.budget.amount("run", "cost") + JOBS_UNDER_A_COST_CAP
        return broken | {
            "caps exceeded": broken["caps exceeded"]
            + (calls > state.budget.amount("run", "calls"))
            + is_overspent,
            "reservations lost": broken["reservations lost"] + (state.spent.calls != calls),
            "items landed twice": len(on_branch) - len(set(on_branch)),
            "items misreported": len(set(on_branch) ^ set(landed)) + len(state.having("working")),
            "ended early": int(not (is_done or state.having("failed")[1:] or self._kind == "race")),
            "commits that break a test": sum(map(self._breaks_a_test, commits)),
            "working trees changed": int(git(root, "status", "--porcelain") != b""),
            "not verified": int(self.flyorch.on_run("verify", *self._brain).json["verdict"] != "IDENTICAL"),
        }

    @property
    def _brain(self):
        return self.flags[self.flags.index("--data-dir") :][:2] if "--data-dir" in self.flags else ()

    def _breaks_a_test(self, commit):
        tests = (
            f"git archive {commit} | tar -xC $copy; cd $copy\n{RUNNER.replace('{junit}', 'junit')}cat junit"
        )
        line = f"copy=$(mktemp -d); {tests}; rm -r $copy"
        report = subprocess.run(
            line, shell=True, cwd=self.flyorch.folder, capture_output=True, check=True
        ).stdout
        return b"<failure" in report or b"<testcase" not in report
