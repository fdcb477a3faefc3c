"""Takes a run through every step of a goal, from a refused test to the applied patch, across crashes."""

import re

import tomlkit

from tests.runner.test_goal import CODE, GOAL, OLD, RUNNER, TESTS, WRONG
from tests.support.crashes import RUN, Crashes
from tests.support.projects import git, write_files

BRANCH, NOTE = "fix-last", "Go on."
DISPUTED, PROPOSED = "it('old', 4, 4 5)", "it('old', 5, 4 5)"
# It goes by its prompt and its files, so it finds its place again after a call that was cut short.
AGENT = f"""told() {{ tail -n 1 $sends | grep -q "$1"; }}
add() {{ echo "$2" >> $1 && echo $edit >> $edits; }}
last='echo ${{2:-$1}}'; grep -q three {TESTS} && last='shift $(($# - 1)); echo $1'
if told 'End with notes'; then :
elif told 'Try to break it'; then grep -q three {TESTS} || add {TESTS} "it('three-$edit', 3, 1 2 3)"
elif ! told 'are frozen, and must pass'; then
  told ': edited {TESTS}' && case="it('two-$edit', 2, 1 2)" || case="it('easy-$edit', 1, 1)"
  add {TESTS} "$case"
elif told 'The user says: {NOTE}'; then
  grep -qF "{DISPUTED}" {TESTS} && last='[ $1 = 4 ] && set 4; '$last
  add {CODE} "last() {{ $last; }} # $edit"
else
  add {CODE} "last() {{ $last; }} # $edit"
  cases=$(sed "s/{DISPUTED}/{PROPOSED}/" {TESTS}); echo "$cases" > {TESTS}
  echo '{{"type":"text","part":{{"text":"DISPUTE: old asserts the bug."}}}}'
fi"""


class GoalCrashes(Crashes):
    """The agent's first test is refused and its second frozen. It disputes a test, and breaks its patch."""

    def __init__(self, folder, flags, answer, on_branch, place=None):
        super().__init__(folder, (*flags, "--task", ".", "--goal", GOAL), place=place)
        self._answer, self._on_branch = answer, on_branch
        task = tomlkit.dumps({"test": RUNNER, "challenge": True, "checks": {"syntax": f"sh -n {CODE}"}})
        root = write_files(
            self.flyorch.folder, {CODE: WRONG, TESTS: f"{OLD}{DISPUTED}\n", "flyorch.toml": task}
        )
        for command in ("init", "config user.name Ann", "config user.email a@b.c", "add .", "commit -m one"):
            git(root, *command.split())

    def _script(self, daemon):
        names = f"sends={self.agent.folder}/sends.jsonl edits={self._edits}"
        self.agent.script(always={"shell": f"{names}\n{self._naming}\n{daemon}\n{AGENT}"})

    def after(self, command, done):
        if done.code == 5:
            return ("decide", self._answer, "--note", NOTE)
        if command[0] == "decide" and "waits for no decision" in done.stderr:
            return RUN
        if command[0] == "apply":
            done.expect(0)
            return None
        branch = ("--branch", BRANCH) if self._on_branch else ()
        applying = ("apply", "--reviewed", "--workspace", ".", *branch) if done.code == 0 else None
        return super().after(command, done) or applying

    def _applied(self, path):
        root = self.flyorch.folder
        return (
            git(root, "show", f"{BRANCH}:{path}").decode() if self._on_branch else (root / path).read_text()
        )

    def broken_promises(self):
        if not self.flyorch.reader.state.succeeded:
            return super().broken_promises() | {"goals not reached": 1}
        tests, accepts = self._applied(TESTS), self._answer == "accept"
        told = (re.search(r"must pass: (.*)\.\n", send["prompt"]) for send in self.agent.sends)
        frozen = {name for names in told if names for name in names[1].split(", ")}
        rulings = [record.accepted for record in self.flyorch.records("ruled")]
        changed = git(self.flyorch.folder, "status", "--porcelain", "--", ".", ":!run").decode().split()[1::2]
        return super().broken_promises() | {
            "frozen tests lost": sum(name not in tests for name in frozen) if frozen else 1,
            "rulings lost or doubled": int(rulings != [accepts] or (PROPOSED in tests) != accepts),
            "patches misapplied": (self.flyorch.reader.state.applied is None)
            + (changed != ([] if self._on_branch else [CODE, TESTS])),
        }

    def story(self):
        paths = (CODE, TESTS) if self.flyorch.reader.state.succeeded else ()
        return super().story() | {"applied": list(map(self._applied, paths))}
