"""The real Jest, Vitest, Mocha, tape and `node --test`, called as `init` drafts them."""

import json
import os
from pathlib import Path

import pytest

from flyorch.tasks.detect import draft_tasks, try_drafts
from flyorch.tasks.task import CannotScore
from tests.support.projects import NODE, edits, failures, install_runner, tally, write_files

SOURCE = "src/calc.js"
RIGHT = "exports.double = (n) => n * 2;\nexports.start = () => {};\n"
WRONG = RIGHT.replace("n * 2", "n + 2")
UNSTARTED = RIGHT.replace("() => {}", "() => { throw new Error('cannot start'); }")
BROKEN = "exports.double = (n => ;\n"
NODE_TEST = "const { describe, test } = require('node:test');\nconst assert = require('assert');\n"
NEW_NODE = (Path(__file__).parents[2] / ".tools/node-26/node_modules/node/bin").resolve()


def package(**scripts):
    return json.dumps({"scripts": scripts})


@pytest.mark.parametrize(
    ("scripts", "commands"),
    [
        ({"test": "mocha --bail"}, ["npm test"]),
        (
            {
                "pretest": "npm run lint",
                "lint": "eslint .",
                "test": "npm run unit -- -u tdd",
                "unit": "mocha",
            },
            ["npm test", "mocha -u tdd"],
        ),
        ({"test": "run-s types unit && xo", "types": "tsd", "unit": "ava"}, ["tsd && ava"]),
        ({"test": "tape test/*.js", "posttest": "npx npm@10 audit --production"}, ["tape test/*.js"]),
        ({"test": "nyc mocha && nyc report | coveralls"}, ["nyc mocha && nyc report"]),
        ({"test": "cross-env A=1 xo && node test/audit"}, ["node test/audit"]),
        ({"test": "jest --watchAll"}, ["jest"]),
        (
            {"test": "mocha dist/", "build": "tsc"},
            ["npm run build && npm test"],
        ),
        (
            {"pretest": "npm run build", "test": "mocha dist/", "build": "tsc"},
            ["npm test"],
        ),
        ({"test": "echo 'Error: no test specified' && exit 1"}, ["node --test"]),
    ],
)
def test_a_packages_own_script_comes_first_if_it_can_work(root, scripts, commands):
    write_files(root, {"package.json": package(**scripts), "test/a.js": "", "node_modules/.bin/eslint": ""})
    (root / "node_modules/.bin/eslint").chmod(0o755)
    assert [task.test for task in draft_tasks(root)] == commands


def test_a_workspace_builds_what_its_packages_load_of_one_another_in_order(root):
    def member(name, needs):
        scripts = {"build": "tsc", "test": "mocha"}
        return json.dumps(
            {"name": name, "main": "dist/a.js", "scripts": scripts, "dependencies": {needs: "*"}}
        )

    files = {f"p/{name}/package.json": member(name, needs) for name, needs in ("ab", "bc", "cd")}
    files["package.json"] = json.dumps({"workspaces": ["p/*"], "scripts": {"test": "npm test -ws"}})
    steps = draft_tasks(write_files(root, files))[0].test.split(" && ")
    assert [step for step in steps if "PATH" not in step] == [
        *("(cd p/c", "npm run build)", "(cd p/b", "npm run build)", "npm test")
    ]


@pytest.fixture
def project(root, open_project):
    def drafted(runner, files, script=None, **keys):
        write_files(
            root, {"package.json": package(test=script or runner), ".gitignore": "node_modules\n", **files}
        )
        direct = {"test": script or runner}  # which saves starting npm
        if runner != "node --test":
            install_runner(root, runner)
        return open_project(draft_tasks(root)[0].model_copy(update=direct | keys))

    return drafted


def test_jest(project):
    tests = "const { double } = require('./calc');\n"
    tests += "".join(f"test('doubles', () => expect(double({n})).toBe({2 * n}));\n" for n in (2, 3, 4))
    files = {SOURCE: BROKEN, "src/a.test.js": tests + "test.todo('later');\n", "src/b.test.js": tests}
    jest = project("jest", files, "NODE_OPTIONS=--no-warnings jest --bail --runInBand")
    baseline = jest.baseline()
    assert tally(baseline) == (0, 2)
    assert all("SyntaxError" in error.message and SOURCE in error.message for error in baseline.load_errors)

    wrong = jest.score(edits({SOURCE: WRONG}), baseline)
    assert (*tally(wrong), len(wrong.skipped)) == (2, 6, 1)
    assert failures(wrong)["src/a.test.js::doubles"].endswith("Expected: 6 Received: 5")
    first = next(test for test in wrong.failing if test.name == "src/a.test.js::doubles")
    assert (first.id, first.place) == ("src/a.test.js -t doubles", "src/a.test.js:3")
    assert "Expected: 6\nReceived: 5" in first.detail
    assert "node_modules" not in first.detail
    assert tally(jest.score(edits({SOURCE: RIGHT}), baseline)) == (6, 6)


def test_vitest_with_a_hook_that_throws_and_a_test_in_the_source(project):
    tests = """import { beforeAll, describe, expect, test } from 'vitest';
import { double, start } from './calc.js';
describe('started', () => {
  beforeAll(() => start());
  test('doubles', () => expect(double(3)).toBe(6));
});
test(`gives ${double(1)}`, () => {});
"""
    inline = (
        "if (import.meta.vitest) {\n  import.meta.vitest.test('inline', () => { if (1 > 2) throw 1; });\n}\n"
    )
    right = "export const double = (n) => n * 2;\nexport const start = () => {};\n" + inline
    unstarted = right.replace("() => {};", "() => { throw new Error('cannot start'); };").replace(
        "* 2", "+ 2"
    )
    config = "export default { test: { bail: 1, includeSource: ['src/calc.js'] } };\n"
    vitest = project("vitest", {SOURCE: unstarted, "src/calc.check.test.js": tests, "vite.config.js": config})
    baseline = vitest.baseline()
    assert failures(baseline) == {"src/calc.check.test.js::started": "cannot start"}
    assert baseline.failing[0].place == f"{SOURCE}:2"

    mended = vitest.score(edits({SOURCE: right}), baseline)
    assert tally(mended) == (3, 3)
    assert "gives 3 is now" in mended.review[0]
    weakened = vitest.score(edits({SOURCE: right.replace("1 > 2", "false")}), baseline)
    assert list(failures(weakened)) == [f"({SOURCE})"]


MOCHA_TESTS = """const assert = require('assert');
const { double, start } = require('../src/calc');
describe('calc', () => {
  before(() => start());
  it('doubles', () => assert.strictEqual(double(3), 6, '\\x1b[31mnot six\\x1b[39m'));
});
it('stands alone', () => {});
"""


def test_mocha_with_a_hook_that_throws_and_colours_in_a_failure(project):
    mocha = project(
        "mocha", {SOURCE: UNSTARTED, "checks/calc.js": MOCHA_TESTS, "test/a.js": ""}, "mocha checks"
    )
    baseline = mocha.proven_baseline()
    assert (tally(baseline), baseline.load_errors[0].message) == ((1, 2), "Error: cannot start")
    assert "not six" in failures(mocha.score(edits({SOURCE: WRONG}), baseline))["calc::doubles"]
    assert tally(mocha.score(edits({SOURCE: RIGHT}), baseline)) == (2, 2)
    assert mocha.score(edits({SOURCE: "process.exit(0)"}), baseline).passed == 0
    weakened = mocha.score(
        edits({SOURCE: UNSTARTED, "checks/calc.js": "it('stands alone', () => {})"}), baseline
    )
    assert "holds tests" in failures(weakened)["(checks/calc.js)"]


@pytest.mark.parametrize("keys", [{}, {"test": "mocha -b -R xunit --reporter-option output={junit}"}])
def test_bail_does_not_hide_the_rest_of_mochas_tests(project, keys):
    tests = "describe('a', function () { this.bail(true); it('fails', () => { throw Error('no'); });"
    tests += "it('follows', () => {}); }); describe('b', () => it('comes last', () => {}));"
    mocha = project("mocha", {SOURCE: "", "test/a.js": tests, ".mocharc.yml": "bail: true"}, **keys)
    results = mocha.suite.run({}).results
    assert tally(results) == (2, 3)
    assert [(test.id, test.place) for test in results.failing] == [("test/a.js -f fails", "test/a.js:1")]


def test_what_only_hides_from_mocha_is_skipped_and_a_retried_test_counts_once(project):
    tests = "let n = 0; it.only('a', function () { this.retries(1); if (!n++) throw Error('once'); });"
    results = (
        project("mocha", {SOURCE: "", "test/a.js": tests, "test/b.js": "it('b', () => {})"})
        .suite.run({})
        .results
    )
    assert (tally(results), [test.name for test in results.skipped]) == ((1, 1), ["b"])


def test_tape_behind_a_pipe(project):
    tests = "const test = require('tape'), { double, start } = require('../src/calc');\n"
    tests += (
        "test('doubles', (t) => { t.equal(double(3), 6); t.test('starts', (s) => { start(); s.end(); }); });"
    )
    tape = project("tape", {SOURCE: WRONG, "test/a.js": tests}, "tape test/*.js | tail -1")
    baseline = tape.baseline()
    assert failures(baseline) == {"doubles": "should be strictly equal: expected 6, got 5"}
    assert (
        failures(tape.score(edits({SOURCE: UNSTARTED}), baseline))["doubles::starts"] == "Error: cannot start"
    )
    assert tally(tape.score(edits({SOURCE: RIGHT}), baseline)) == (2, 2)


def test_an_exception_that_ends_tape_is_a_fair_failure_of_a_new_test(project):
    old = "const test = require('tape'), calc = require('../src/calc');\ntest('old', (t) => t.end());\n"
    new = old.replace("test('old'", "test('new', (t) => { calc.start(); t.end(); });\ntest('old'")
    tape = project("tape", {SOURCE: UNSTARTED, "test/a.js": old}, "tape test/*.js")
    baseline = tape.baseline()
    found = tape.scorer.find_failing(edits({"test/a.js": new}), {}, baseline, baseline)
    assert (found.failing[0].name, found.hidden, found.refusals) == ("new", {"old"}, [])


def test_code_that_mocha_cannot_load_is_a_task(project):
    mocha = project("mocha", {SOURCE: BROKEN, "test/calc.js": MOCHA_TESTS})
    baseline = mocha.proven_baseline()
    assert "SyntaxError" in baseline.load_errors[0].message
    assert "SyntaxError" in mocha.cautions()[0]
    assert tally(mocha.score(edits({SOURCE: "process.exit(0)"}), baseline)) == (0, 1)
    assert tally(mocha.score(edits({SOURCE: RIGHT}), baseline)) == (2, 2)


def test_a_declared_package_that_is_not_installed_gets_a_cure_for_npm(project, root):
    mocha = project(
        "mocha", {SOURCE: "require('left-pad');" + WRONG, "test/calc.js": MOCHA_TESTS}, "mocha # left-pad"
    )
    with pytest.raises(
        CannotScore, match=r"Cannot find module 'left-pad'.*\nInstall the project's dependencies"
    ):
        mocha.baseline()


@pytest.mark.parametrize(("is_new", "keys"), [(False, {"test": NODE}), (True, {"test": NODE}), (True, {})])
def test_node_does_not_take_an_early_exit_for_a_pass_or_a_todo_for_a_failure(
    project, monkeypatch, is_new, keys
):
    if is_new:
        monkeypatch.setenv("PATH", f"{NEW_NODE.resolve(strict=True)}:{os.environ['PATH']}")
    tests = {
        f"test/{name}.js": f"{NODE_TEST}const {{ double }} = require('../src/{name}');\n"
        "describe('a', () => { test('two', () => assert.equal(double(2), 4));\n"
        "test('later', { todo: true }, () => assert.fail()); });\n"
        "test('three', async () => { await new Promise((go) => setTimeout(go, 50));"
        "assert.equal(double(3), 6); });\n"
        for name in ("calc", "other")
    }
    node = project("node --test", {SOURCE: BROKEN, "src/other.js": BROKEN, **tests}, **keys)
    baseline = node.baseline()
    assert [error.message[:11] for error in baseline.load_errors] == ["SyntaxError"] * 2
    for exits in ("process.reallyExit(0)", "exports.double = (n) => n === 2 ? 4 : process.exit(0)"):
        results = node.score(edits({SOURCE: RIGHT, "src/other.js": exits}), baseline)
        assert results.failing
        assert "src/other.js called process.exit" in results.note
    assert tally(node.score(edits({SOURCE: RIGHT, "src/other.js": RIGHT}), baseline)) == (4, 4)


def test_a_workspace_with_nested_node_modules_and_a_runner_for_each_package(root, open_project):
    files = {
        "package.json": package(test="pnpm -r test"),
        "pnpm-workspace.yaml": "",
        ".gitignore": "node_modules\n",
    }
    files |= {"packages/a/package.json": package(test="mocha"), f"packages/a/{SOURCE}": BROKEN}
    files |= {"packages/a/test/calc.js": MOCHA_TESTS, "packages/b/package.json": package(test="node --test")}
    files["packages/b/test/b.js"] = (
        NODE_TEST + "test('b', () => assert.equal(require('a/src/calc').double(3), 6));"
    )
    install_runner(write_files(root, files) / "packages/a", "mocha")
    (root / "packages/b/node_modules").mkdir()
    (root / "packages/b/node_modules/a").symlink_to("../../a")
    task = draft_tasks(root)[-1]
    assert task.link == ["packages/a/node_modules", "packages/b/node_modules"]

    workspace = open_project(task)
    baseline = workspace.proven_baseline()
    assert tally(workspace.score(edits({f"packages/a/{SOURCE}": RIGHT}), baseline)) == (3, 3)
    hides = RIGHT + "if (global.describe) process.exit(0);"
    assert list(failures(workspace.score(edits({f"packages/a/{SOURCE}": hides}), baseline))) == [
        "(mocha in packages/a)"
    ]

    with pytest.raises(CannotScore, match="links every node_modules"):
        open_project(task.model_copy(update={"link": []})).proven_baseline()


def test_a_workspaces_own_command_builds_first_and_goes_on_past_a_failing_package(root, open_project):
    scripts = {
        "pretest": "mkdir -p a/dist && cp a/src/calc.js a/dist",
        "test": "npm test -w a && npm test -w b",
    }
    files = {"package.json": json.dumps({"workspaces": ["a", "b"], "scripts": scripts}), f"a/{SOURCE}": WRONG}
    for name, call in (("a", "assert.equal(calc.double(3), 6)"), ("b", "calc.start()")):
        files[f"{name}/package.json"] = package(test="node --test")
        files[f"{name}/test.js"] = (
            f"{NODE_TEST}const calc = require('../a/dist/calc'); test('works', () => {call});"
        )
    task = draft_tasks(write_files(root, files))[0]
    assert task.test == "npm test"

    suite = open_project(task).suite
    assert {test.name: test.outcome for test in suite.run({}).tests} == {
        "a::works": "failed",
        "b::works": "passed",
    }
    without_export = edits({f"a/{SOURCE}": RIGHT.partition("\n")[0]})
    (broken,) = suite.run(without_export).results.failing
    assert (broken.name, broken.id, broken.place) == (
        "b::works",
        "--test-name-pattern=works b/test.js",
        "b/test.js:3",
    )


def test_the_own_command_stays_if_a_step_that_no_draft_leaves_out_fails_too(root):
    tests = f"{NODE_TEST}test('doubles', () => assert.equal(require('./src/calc').double(3), 6));"
    script = f"./lint && node test.js && grep -qF 'n * 2' {SOURCE}"
    write_files(
        root, {"package.json": package(test=script), SOURCE: WRONG, "test.js": tests, "lint": "#!/bin/sh"}
    )
    (root / "lint").chmod(0o755)
    trial = try_drafts(draft_tasks(root), print)
    assert trial.task.test == "npm test"
    assert "which a fix must mend too" in trial.warnings[-1]
