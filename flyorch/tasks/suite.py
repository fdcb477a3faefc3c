"""Runs a task's setup and tests: in the scoring copy, or for comparison in the project itself."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from flyneural.places import cache_home
from flyneural.progress import IsCancelled, never_cancelled
from flyorch.errors import Stopped
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.sandbox import Sandbox, can_overlay, with_overlays
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import NOT_STARTED, TAIL_BYTES, Command, Exit
from flyorch.process.turns import holding
from flyorch.tasks.files import Changes, File, folders_above, remove, write_file
from flyorch.tasks.git import Repository
from flyorch.tasks.manifests import declares_packages
from flyorch.tasks.origin import bring_along, check_links, list_loose_secrets, secrets_among
from flyorch.tasks.reports import Reports
from flyorch.tasks.rules import Editable, is_code, is_litter
from flyorch.tasks.runners.registry import MOST_REPORT_BYTES, RUNNERS, NoReport, cure_for_lack
from flyorch.tasks.runners.runner import HOOKS, Call, blocked, gist
from flyorch.tasks.scoring import is_real
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.suite_run import SuiteRun
from flyorch.tasks.surroundings import Surroundings
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import JUNIT, REPORT, TaskFile
from flyorch.tasks.watching import Stopwatch, watching
from flyorch.tasks.workspace import Copy
from flyorch.text import last_words, some_of

SETUP_SECONDS = 1800
LOADING = "(loading the tests)"

Confine = Callable[[Command, Sequence[Path]], Command]
"""This is given the folders, besides its own, that the command has to write."""


class _SetupFailed(CannotScore):
    def __init__(self, run: SuiteRun, task: TaskFile, changes: Changes) -> None:
        self.run, is_offline = run, task.sandbox and not task.network
        cause = f"The task's `setup` {run.ended}: {last_words(run.output)}"
        cure = "Correct the command" + (", or set `network = true` if it downloads." if is_offline else ".")
        if manifests := sorted(filter(declares_packages, changes)):
            cause = f"The patch changes {some_of(manifests)}, so its packages were installed again. {cause}"
            cure = "To allow the download, set `network = true`." if is_offline else "Check the network."
        super().__init__(f"{cause}\n{cure}")


class Suite:
    """Once `cancelled`, it raises Stopped. `hidden` names variables that the tests must not get."""

    def __init__(
        self,
        task: TaskFile,
        snapshot: Snapshot,
        scratch: Path,
        cancelled: IsCancelled = never_cancelled,
        hidden: Collection[str] = (),
    ) -> None:
        self.task, self.snapshot, self.origin = task, snapshot, Path(task.workspace)
        self._scratch, self._cancelled, self._hidden = scratch, cancelled, hidden
        self.stopwatch = Stopwatch()
        self._left_out: Collection[str] = ()
        self._brought: dict[Path, set[str]] = {}
        """This holds what has been linked into each copy."""
        self._set_up_again: tuple[Changes, Copy] | None = None
        """This copy has had `setup` run with these changes to the manifests."""

    @cached_property
    def cache(self) -> Path:
        """Return a folder that outlasts the run, for this project's proof and build caches."""
        name = hashlib.sha256(os.fsencode(self.origin)).hexdigest()[:16]
        return cache_home().resolve() / "projects" / name

    @cached_property
    def copy(self) -> Copy:
        """Return the copy in which the tests are scored."""
        return self.make_copy(self._scratch / "scoring")

    @property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.task, self._hidden)

    def make_copy(self, folder: Path, changes: Changes | None = None) -> Copy:
        """Make a copy that bears the project's name, and lies as deep in its repository as the project."""
        repository = self._repository
        remove(folder)
        folder.mkdir(parents=True)
        check_links(self.origin, self.task.link, folder)
        copy = Copy(folder / repository.top / repository.prefix, self.snapshot)
        repository.put_into(self._top_of(copy.root))
        self._link(copy)
        for manifest, products in (pair for runner in RUNNERS for pair in runner.builds_in.items()):
            if manifest in self.snapshot.paths and products not in self.snapshot.folders:
                copy.kept.add(products)
        if self.task.setup.strip():
            self._set_up(copy, changes or {})
        return copy

    def make_workspace(self, folder: Path, changes: Changes) -> Copy:
        """Make the agent's copy, which has no secrets, and in which Git shows only the agent's changes."""
        copy = self.make_copy(folder)
        self.withhold_secrets(copy)
        if changes or self.task.setup:  # which may have left bytecode
            copy.reset(changes)
        self._repository.start_clean(self._top_of(copy.root), copy.kept - {".git"})
        return copy

    def withhold_secrets(self, copy: Copy) -> None:
        """Take from a copy the files that hold secrets, but for those that the task gives to the agent."""
        for path in secrets_among(self.origin, self._linked):
            if set(self.task.agent_files).isdisjoint([path, *folders_above(path)]):
                write_file(copy.root, path, None)

    def change(self, **keys: object) -> None:
        """Try other values of the task's keys in the scoring copy."""
        self.task = self.task.model_copy(update=keys)
        self._link(self.copy)

    def leave_out(self, links: Collection[str]) -> None:
        """Give no copy these of the task's links, because the test command builds them."""
        self._left_out = links
        self._link(self.copy)

    def test_command(self, report: str) -> str:
        return self.task.test.replace(JUNIT, shlex.quote(report)).replace(REPORT, shlex.quote(report))

    def run(self, changes: Changes, why: str = "", watch: bool = False) -> SuiteRun:
        """Test the changes, and show progress if there is a `why`. To `watch` may slow them down."""
        try:
            copy = self._copy_with(changes)
        except _SetupFailed as failure:
            if not changes or self.surroundings.lacked_network(failure.run.output):
                raise
            return failure.run
        if not watch:
            return self._run_tests(copy.root, self._confining(copy), {}, why)
        with watching(copy) as (use, traces):
            tracing = dict.fromkeys(["PYTHONPYCACHEPREFIX", "FLYORCH_TRACES"], str(traces))
            tracing["PYTHONDONTWRITEBYTECODE"] = ""
            return replace(self._run_tests(copy.root, self._confining(copy, traces), tracing, why), use=use)

    def run_check(self, line: str, changes: Changes) -> tuple[Exit, str]:
        """Run a shell command on the changes, as the tests are run."""
        try:
            copy = self._copy_with(changes)
        except _SetupFailed as failure:
            return failure.run.ended, failure.run.output
        env = self.surroundings.tests_environment(copy.root)
        env |= {"GOCACHE": str(self._builds / "go")} if self.task.sandbox else {}  # as the tests have it
        command = self._confining(copy)(_shell(line, copy.root, env, self.task.timeout), [])
        ended, output = self._capture(command, TAIL_BYTES)
        output = output.replace(f"{copy.root}/", "").replace(str(copy.root), ".")
        return ended, self._secrets().strike_clipped(output)

    def run_untouched(self, why: str = "to see that they still give the same results") -> SuiteRun:
        run = self.run({}, why)
        self.require_working(run)
        return run

    def run_in_project(self) -> SuiteRun:
        """Run the tests with all of the user's variables and, even in the sandbox, the local services.

        Where an overlay is possible, nothing that they write in the project lasts.
        """
        top = self._top_of(self.origin)
        elsewhere = (objects.parent for objects in self._repository.borrowed[1:])  # as for a linked work tree
        folders = [top, *(folder for folder in elsewhere if not folder.is_relative_to(top))]
        overlaid = folders if not self.task.reports and can_overlay(folders) else []

        def confine(command: Command, writable: Sequence[Path]) -> Command:
            if not self.task.sandbox:
                return with_overlays(command, overlaid) if overlaid else command
            sandbox = self._sandbox(self._scratch / "home", [*writable, *folders, self._builds])
            return replace(generous.tests_sandbox(sandbox), overlaid=overlaid).around(command)

        generous = self.surroundings.with_all_withheld()
        withheld = {name: os.environ[name] for name in self.surroundings.withheld_variables()}
        return self._run_tests(self.origin, confine, withheld, "in the project")

    def run_through(self, confine: Confine) -> SuiteRun:
        """Run the untouched files as the agent has them, with the command as `confine` makes it."""
        self.copy.reset({})
        self.withhold_secrets(self.copy)
        try:
            return self._run_tests(self.copy.root, confine, {}, "as the agent would run them")
        finally:
            for path in secrets_among(self.origin, self._linked):
                write_file(self.copy.root, path, File((self.origin / path).read_bytes()))

    def agents_sandbox(self, copy: Copy) -> Sandbox:
        """Return a sandbox for the agent, which has neither the tests' secrets nor their build cache."""
        top = self._top_of(copy.root)
        return self.surroundings.agents_sandbox(self._sandbox(_home_beside(top), [top]))

    def require_working(self, run: SuiteRun) -> None:
        """Refuse a failure of the untouched files that no edit could mend."""
        if run.ended.ending == "deadline":
            raise CannotScore(f"The test command {run.problem}. Raise `timeout` in the task file.")
        counted = [test for test in run.tests if test.outcome != "skipped"]
        is_lacking = all(test.outcome == "failed" and self._cure(test.message) for test in counted)
        if any(map(is_real, counted)) and not is_lacking:
            return
        said = counted[0].message if counted else gist(run.output) or "(no output)"
        cure = self.cure_for(run) if counted or not run.ended.succeeded else ""
        is_by_exit_code = not (run.tests or run.problem)
        if cure or not (counted or is_by_exit_code):
            cure = cure or "Check `test`. `flyorch doctor` finds the ignored files that it needs."
            problem = "cannot load the tests" if counted else run.problem or "ran no tests"
            raise CannotScore(f"The test command {problem}: {said}\n{cure}")

    def cure_for(self, run: SuiteRun) -> str:
        return self._cure(run.all_said)

    def _cure(self, said: str) -> str:
        declarations = "\n".join(map(self.snapshot.text, filter(declares_packages, self.snapshot.paths)))
        return cure_for_lack(said, declarations)

    def _copy_with(self, changes: Changes) -> Copy:
        copy = self._copy_for(changes)
        copy.reset(changes)
        self._repository.put_into(self._top_of(copy.root))
        return copy

    def _copy_for(self, changes: Changes) -> Copy:
        """Return the scoring copy, or one that is set up anew if the changes may need other packages."""
        usual = self.copy
        manifests = {path: file for path, file in changes.items() if declares_packages(path)}
        if not (manifests and self.task.setup.strip()):
            return usual
        if self._set_up_again is None or self._set_up_again[0] != manifests:
            self._set_up_again = None
            self._set_up_again = manifests, self.make_copy(self._scratch / "set-up-again", changes)
        return self._set_up_again[1]

    @cached_property
    def _repository(self) -> Repository:
        self._scratch.mkdir(parents=True, exist_ok=True)
        remove(self._scratch / "objects")
        return Repository(self.snapshot.history, self.origin, self._scratch / "objects")

    def _top_of(self, root: Path) -> Path:
        return Path(os.path.normpath(root / ("../" * self._repository.prefix.count("/"))))

    @cached_property
    def _loose_secrets(self) -> list[str]:
        """List the untracked secrets, which no snapshot takes and which are linked without being named."""
        found = list_loose_secrets(self.origin) if self.origin.is_dir() else []
        return [path for path in found if path not in self.snapshot.paths]

    @property
    def _linked(self) -> list[str]:
        return [*(path for path in self.task.link if path not in self._left_out), *self._loose_secrets]

    def _link(self, copy: Copy) -> None:
        linked = set(self._linked)
        for path in self._brought.get(copy.root, set()) - linked:
            copy.kept.discard(path)
            remove(copy.root / path)
        self._brought[copy.root] = linked
        for path in sorted(linked - copy.kept):
            if linked.isdisjoint(folders_above(path)):
                remove(copy.root / path)
                bring_along(self.origin, path, copy.root, self._cancelled, self.task.moved_from)
                copy.kept.add(path)

    def _set_up(self, copy: Copy, changes: Changes) -> None:
        if changes:
            copy.reset(changes)
        env = self.surroundings.setup_environment(copy.root)
        command = self._confining(copy)(_shell(self.task.setup, copy.root, env, SETUP_SECONDS), [])
        ended, output = self._capture(command, TAIL_BYTES)
        if not ended.succeeded:
            output = self._secrets().strike_clipped(output).replace(str(copy.root), ".")
            raise _SetupFailed(
                SuiteRun(ended, output, [], f"could not start, as `setup` {ended}"), self.task, changes
            )
        made, editable = copy.differences(), Editable(self.task.editable)
        rewritten = [path for path in made.altered if editable.allows(path) and path not in changes]
        if edited := list(filter(is_code, rewritten)):
            raise CannotScore(
                f"`setup` rewrites {some_of(edited)}. "
                f'Take that out of `setup`, or add "!{edited[0]}" to `editable`.'
            )
        # An editable file, such as a lock file, is put back. Were it kept, an edit to it would be lost.
        passing = {*rewritten, *changes, *(folder for path in changes for folder in folders_above(path))}
        copy.kept.update(path for path in made.left_behind if not (is_litter(path) or path in passing))

    def _run_tests(self, root: Path, confine: Confine, extra: Mapping[str, str], why: str) -> SuiteRun:
        with Scratch() as name:
            report = Path(name, "reports", "junit.xml").resolve()
            call = self._new_call(root, report, extra)
            reports = Reports(self.task, call, report)
            command = confine(_shell(call.line, root, call.env, self.task.timeout), [call.notes.parent])
            ended, output = self._capture(
                command, TAIL_BYTES if call.names_report else MOST_REPORT_BYTES, why
            )
            run = SuiteRun(ended, call.relative(output), [])
            if ended.ending != "exited":
                return replace(run, problem=str(ended)).without(self._secrets())
            try:
                files = {file for runner in RUNNERS for file in runner.test_files_seen(call)}
                run = replace(run, tests=reports.read(ended, run.output), test_files=files)
            except NoReport as problem:
                run = replace(run, problem=f"{ended} and {problem}")
        return self._with_load_failure(replace(run, output=run.output[-TAIL_BYTES:])).without(self._secrets())

    def _new_call(self, root: Path, report: Path, extra: Mapping[str, str]) -> Call:
        report.parent.mkdir()
        notes = Path(shutil.copytree(HOOKS, report.parent.with_name("notes")))
        env = self.surroundings.tests_environment(root, str(report)) | dict(extra)
        env.setdefault("PYTHONHASHSEED", "0")  # or a set's order would vary the results
        cache = self._builds if self.task.sandbox else None
        call = Call(root, self.test_command(str(report)), env, notes, self.task.names_report, cache)
        for runner in RUNNERS:
            runner.prepare(call)
        if root == self.origin:
            call.add_option("PYTEST_ADDOPTS", f"-o cache_dir={shlex.quote(str(notes / 'pytest'))}")
        return call

    def _with_load_failure(self, run: SuiteRun) -> SuiteRun:
        """Count code that does not compile as a failing test, though many runners write no report for it."""
        if not run.problem or run.ended.exit_code in (0, *NOT_STARTED):
            return run
        named = set(re.findall(r"[\w.-]+\.\w+", run.output))
        if any(path.rpartition("/")[2] in named and is_code(path) for path in self.snapshot.paths):
            return replace(run, tests=[blocked(LOADING, run.output)], problem="")
        return run

    def _confining(self, copy: Copy, traces: Path | None = None) -> Confine:
        def confine(command: Command, writable: Sequence[Path]) -> Command:
            if not self.task.sandbox:
                return command
            top = self._top_of(copy.root)
            writable = [top, self._builds, *writable, *([traces] if traces else [])]
            return self.surroundings.tests_sandbox(self._sandbox(_home_beside(top), writable)).around(command)

        return confine

    def _sandbox(self, home: Path, writable: Sequence[Path]) -> Sandbox:
        return Sandbox(home, writable, readable=self._repository.borrowed, hidden=[self._top_of(self.origin)])

    @cached_property
    def _builds(self) -> Path:
        (self.cache / "builds").mkdir(parents=True, exist_ok=True)
        return self.cache / "builds"

    def _secrets(self) -> KnownSecrets:
        hidden = KnownSecrets(os.environ.get(name, "") for name in (*self._hidden, *self.task.secrets))
        return hidden | KnownSecrets.around(self.origin, self.task.env)

    def _capture(self, command: Command, most_bytes: int, why: str = "") -> tuple[Exit, str]:
        with self._own_turn():
            captured = self.stopwatch.capture(command, self._cancelled, most_bytes, why)
        if self._cancelled():
            raise Stopped
        return captured

    def _own_turn(self) -> AbstractContextManager[None]:
        """Commands that share the machine's ports, folders or services wait for those of other runs."""
        if self.task.sandbox and not (self.task.network or self.task.services):
            return nullcontext()
        return holding(self.cache / "tests.lock", self._cancelled)


def _home_beside(top: Path) -> Path:
    return top.with_name(f"{top.name}.home")


def _shell(line: str, root: Path, env: Mapping[str, str], seconds: float) -> Command:
    return Command(["/bin/sh", "-c", line], root, {**env, "PWD": str(root)}, seconds, freezes=False)
