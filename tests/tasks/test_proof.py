"""What it costs to get from a fresh clone to the first call, and what the proof lets through."""

import json
from types import SimpleNamespace

import pytest

from flyorch.process.supervisor import Command
from flyorch.tasks import proof, watching
from flyorch.tasks.detect import draft_tasks, try_drafts
from flyorch.tasks.substitutes import Packages, is_build_folder
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import TaskFile, read_task_file
from tests.support.projects import NODE, edits, git, tally, write_files, write_task

UNITTEST = "python -m unittest"
TEST = "import unittest\n{}\nclass Test(unittest.TestCase):\n    def test_it(self): assert {}\n"
REPORT = "echo \"<testsuite><testcase name='a'>$problem</testcase></testsuite>\" > {junit}"
FAILS = "problem='<failure/>'"


def task_in(root, files, test, **keys):
    return write_task(write_files(root, files), editable=[], test=test, **{"env": {}, **keys})


def proven(open_project, task):
    project = open_project(task)
    return project, proof.prove(project.suite)


def test_from_a_fresh_clone_to_the_first_call_the_tests_start_four_times(flyorch, root, tmp_path):
    files = {
        ".gitignore": "version.sh\ndist\n*.log\n.env\n",
        "Makefile": f"test:\n\techo >> {tmp_path}/starts; . ./lib/version.sh; . ./lib/code.sh\n",
        "lib/code.sh": "false",
        "nested.toml": "test = " + "[" * 5000,
        **dict.fromkeys(["README.md", "docs/a.html", "vendor/b.c", "c.yml", "tools/d.js"], "unused"),
    }
    git(write_files(root, files), "init"), git(root, "add", "."), git(root, "commit", "-m", "first")
    write_files(root, dict.fromkeys(["lib/version.sh", "dist/old.js", "debug.log", ".env"], "true"))
    agent = ("--backend", "command", "--agent-command", f"cp {tmp_path}/starts {tmp_path}/before")

    said = flyorch("init", root, "--no-sandbox").expect(0).stderr
    assert "Test run 1, in the project" in said
    assert "Test run 2, in a copy, to compare (the last took " in said
    task = root / "flyorch.toml"
    assert read_task_file(task).link == ["lib/version.sh"]
    task.write_text(f'goal = "Mend it."\n{task.read_text()}')
    doctor = flyorch("doctor", *agent, "--json", cwd=root).expect(0)
    assert "as the agent would run them (the last took " in doctor.stderr
    assert "same results" in doctor.json["checks"][-1]["message"]
    assert "do not see" not in doctor.stdout
    flyorch("run", *agent, "--conditions", "always-fix", "--max-calls", 1, cwd=root)
    assert (tmp_path / "before").read_text() == "\n" * 4


def test_a_long_run_says_how_long_it_has_taken(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0)
    said = []
    stopwatch = watching.Stopwatch(said.append, last_seconds=33)
    stopwatch.capture(Command(["/bin/sleep", "60"], tmp_path, {}, 60), lambda: len(said) > 1, 100, "to see")
    assert said[0] == "Test run 1, to see (the last took 33.0 s)"
    assert said[1].endswith(" s so far, the last took 33.0 s)")


def test_a_test_that_has_broken_since_the_comparison_stops_a_run(root, open_project, tmp_path):
    write_files(tmp_path, {"up": ""})
    report = "<testsuite><testcase name='a'><failure/></testcase><testcase name='db'>$problem</testcase>"
    test = f'. ./a.sh; test -e {tmp_path}/up || {FAILS}; echo "{report}</testsuite>" > {{junit}}'
    draft = read_task_file(task_in(root, {"a.sh": ""}, test, sandbox=False))
    task = try_drafts([draft], print).task
    (tmp_path / "up").unlink()
    with pytest.raises(CannotScore, match="passed on the same files before, and now fail: db"):
        open_project(task).proven_baseline()


def test_a_test_that_differs_between_the_project_and_the_copy_by_chance_is_flaky(
    root, open_project, tmp_path
):
    test = f". ./a.sh; echo >> {tmp_path}/n; [ $(wc -l < {tmp_path}/n) = 2 ] && {FAILS}; {REPORT}"
    trial = try_drafts([read_task_file(task_in(root, {"a.sh": ""}, test, sandbox=False))], print)
    assert (trial.warnings, open_project(trial.task).proven_baseline().flaky) == ([], ["a"])


def test_a_disk_without_access_times_is_proven_by_breaking_the_files(root, open_project, monkeypatch):
    never_read = SimpleNamespace(st_atime_ns=0, st_ctime_ns=0, st_mtime_ns=0)
    monkeypatch.setattr(watching, "_statuses", lambda copy, paths: ((path, never_read) for path in paths))
    files = {".gitignore": "*.so", "a.sh": FAILS, "fast.c": "", "fast.so": ""}
    project, known = proven(open_project, task_in(root, files, f". ./a.sh; {REPORT}", link="fast.so"))
    assert (project.suite.stopwatch.count, known.unseen) == (3, ["fast.c"])


def test_to_read_the_sources_is_not_to_test_them_beside_a_committed_build(root, open_project):
    files = {"src/a.sh": FAILS, "dist/a.sh": FAILS}
    task = write_task(
        write_files(root, files), editable="src", test=f"cksum src/* >&-; . dist/a.sh; {REPORT}"
    )
    with pytest.raises(CannotScore, match="do not see"):
        proven(open_project, task)


def test_to_read_every_file_is_not_to_test_it(root, open_project):
    task = task_in(root, {"a.sh": "", "README.md": ""}, f"cksum * > /dev/null; {FAILS}; {REPORT}")
    with pytest.raises(CannotScore, match=r"do not see the copy's editable files a\.sh"):
        proven(open_project, task)


def test_an_earlier_build_lets_a_run_go_on_and_marks_its_sources(root, open_project):
    files = {".gitignore": "*.so", "a.sh": FAILS, "a/fast.c": "", "a/fast.so": "built", "a/table.json": ""}
    task = task_in(root, files, f". ./a.sh; cat a/fast.so; {REPORT}", link="a/fast.so")
    project, known = proven(open_project, task)
    assert (known.unseen, project.suite.stopwatch.count) == (["a/fast.c"], 2)
    assert "use the earlier build a/fast.so in place of a/fast.c" in known.cautions[0]


@pytest.mark.parametrize(("step", "unseen"), [("", ["fast.c"]), ("make -s fast &&", [])])
def test_what_setup_has_built_counts_only_if_the_command_builds_it_again(root, open_project, step, unseen):
    files = {"a.sh": FAILS, "fast.c": "int main() { return 0; }"}
    task = task_in(root, files, f"{step} ./fast && . ./a.sh && {REPORT}", setup="make fast")
    assert proven(open_project, task)[1].unseen == unseen


WORKSPACE = {
    ".gitignore": "dist\nnode_modules\n",
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/a/package.json": '{"name": "a", "main": "dist/index.js"}',
    "packages/a/src/index.js": "exports.two = require('./two.js');",
    "packages/a/src/two.js": "module.exports = 2;",
    "packages/a/dist/index.js": "exports.two = require('./two.js');",
    "packages/a/dist/two.js": "module.exports = 2;",
    "packages/b/package.json": '{"name": "b", "dependencies": {"a": "*"}}',
    "packages/b/index.js": "exports.four = require('a').two + 1;",
    "packages/b/b.test.js": "require('node:test')('b', () => { if (require('.').four != 4) throw 1; });",
}
A_SOURCES = ["packages/a/src/index.js", "packages/a/src/two.js"]
BUILD = "mkdir -p packages/a/dist && cp packages/a/src/* packages/a/dist"


def workspace(root, test):
    task = task_in(root, WORKSPACE, test, link=["node_modules", "packages/a/dist"])
    (root / "node_modules").mkdir()
    (root / "node_modules/a").symlink_to("../packages/a")
    return task


def test_a_linked_build_that_the_command_makes_is_left_out_of_the_copies(root, open_project):
    task = workspace(root, f"{BUILD} && {NODE}")
    assert proven(open_project, task)[1].unseen == []
    project = open_project(task)  # with the cached proof
    baseline, fix = project.proven_baseline(), {"packages/b/index.js": "exports.four = require('a').two * 2;"}
    assert tally(project.score(edits(fix), baseline)) == (1, 1)
    assert project.score(edits(fix | {"packages/a/src/two.js": None}), baseline).failing


def test_a_linked_build_that_the_command_does_not_make_marks_its_package(root, open_project):
    assert proven(open_project, workspace(root, NODE))[1].unseen == A_SOURCES


def test_a_build_is_known_by_its_files_under_any_name(root):
    write_files(root, {"compiled/a.js": "", "helpers/b.js": ""})
    assert [is_build_folder(root, name, ["src/a.ts"]) for name in ("compiled", "helpers")] == [True, False]


def test_init_links_no_build_that_the_command_makes(root):
    draft = read_task_file(workspace(root, f"{BUILD} && {NODE}"))
    said = []
    trial = try_drafts([draft.model_copy(update={"link": ["node_modules"]})], said.append)
    assert (trial.task.link, trial.warnings, said[-1][:10]) == (["node_modules"], [], "Test run 2")


def test_init_finds_many_needed_folders_by_what_the_tests_read(root):
    needed = [f"{name}/dist" for name in "abcde"]
    files = {".gitignore": "dist", "a.sh": FAILS} | {f"{name}/kept": "" for name in "abcdef"}
    files |= {f"{folder}/data": "1" for folder in (*needed, "f/dist")}
    test = f"cat {' '.join(f'{folder}/data' for folder in needed)} && . ./a.sh && {REPORT}"
    said = []
    assert try_drafts([read_task_file(task_in(root, files, test))], said.append).task.link == needed
    assert said[-1].startswith("Test run 7")


def crates(dependency):
    return {"a/Cargo.toml": 'name = "a"', "b/Cargo.toml": f'name = "b"\na = {dependency}'}


def modules(more):
    return {"a/go.mod": "module x.org/a", "b/go.mod": f"module x.org/b\nrequire x.org/a v1.0.0\n{more}"}


@pytest.mark.parametrize(
    ("files", "is_release"),
    [
        (crates('"1"'), True),
        (crates('{ version = "1", path = "../a" }'), False),
        (modules(""), True),
        (modules("replace x.org/a => ../a"), False),
        (modules("") | {"go.work": "use ./a"}, False),
        (
            {
                "a/package.json": '{"name": "a"}',
                "b/package.json": json.dumps({"dependencies": {"a": "1"}}),
                "b/node_modules/a/index.js": "",
            },
            True,
        ),
    ],
)
def test_a_package_that_another_takes_as_a_release_is_not_seen(root, open_project, files, is_release):
    sources = ["a/x.sh", "b/x.sh"]
    copy = open_project(task_in(root, files | dict.fromkeys(sources, ""), "true")).suite.copy
    found = Packages(copy, sources, watching.Use(read=set(sources))).substitutes([])
    assert [one.sources for one in found] == [["a/x.sh"]] * is_release


def test_a_package_whose_tests_never_run_is_not_seen_and_one_without_tests_is_no_matter(root, open_project):
    files = dict.fromkeys(["b/go.mod", "b/b.go", "b/b_test.go", "site/package.json", "site/a.js"], "")
    _, known = proven(open_project, task_in(root, files | {"a.sh": FAILS}, f". ./a.sh; {REPORT}"))
    assert (known.unseen, known.cautions) == (["b/b.go"], [])


def test_a_python_package_that_is_imported_from_an_installation_is_not_seen(root, open_project, tmp_path):
    installed = write_files(tmp_path / "site-packages", {"member/__init__.py": "two = 3"})
    files = {"packages/m/src/member/__init__.py": "two = 3", "app.py": "from member import two"}
    files["test_app.py"] = TEST.format("import app", "app.two == 2")
    _, known = proven(open_project, task_in(root, files, UNITTEST, env={"PYTHONPATH": str(installed)}))
    assert known.unseen == ["packages/m/src/member/__init__.py"]


@pytest.mark.parametrize(
    ("line", "is_fair"), [("import shop", True), ("import app.new", True), ("import no_such_library", False)]
)
def test_a_load_error_is_a_task_only_if_an_edit_can_cure_it(root, open_project, line, is_fair):
    task = task_in(root, {"app/old.py": "", "test_shop.py": TEST.format(line, True)}, UNITTEST)
    if is_fair:
        assert open_project(task).proven_baseline().load_errors
    else:
        with pytest.raises(CannotScore, match=r"changed no result.*does not load.*no_such_library"):
            open_project(task).proven_baseline()


def test_a_draft_under_which_nothing_loads_loses(root):
    files = {"app.py": "", "test_app.py": TEST.format("import app, os; os.environ['SETTINGS']", False)}
    keys = {"name": "a", "workspace": str(write_files(root, files)), "test": UNITTEST}
    drafts = [TaskFile(**keys), TaskFile(**keys, env={"SETTINGS": "1"})]
    assert try_drafts(drafts, print).task.env == {"SETTINGS": "1"}


def test_vendored_python_does_not_make_a_python_project(root):
    files = dict.fromkeys(["a.c", "third_party/x/gen.py", "third_party/x/gen_test.py"], "")
    assert draft_tasks(write_files(root, files | {"Makefile": "test: a"}))[0].test == "make test"
