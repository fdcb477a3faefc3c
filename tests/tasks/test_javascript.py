"""The real Jest, Vitest, Mocha and `node --test`, called as `init` drafts them."""

import json

import pytest

from flyorch.tasks.detect import draft_tasks
from flyorch.tasks.task import CannotScore
from tests.support.projects import edits, failures, install_runner, tally, write_files

SOURCE = "src/calc.js"
RIGHT = "exports.double = (n) => n * 2;\nexports.start = () => {};\n"
WRONG = RIGHT.replace("n * 2", "n + 2")
UNSTARTED = RIGHT.replace("() => {}", "() => { throw new Error('cannot start'); }")
BROKEN = "exports.double = (n => ;\n"
NODE_TEST = "const { test } = require('node:test');\nconst assert = require('assert');\n"


@pytest.fixture
def project(root, open_project):
    def drafted(runner, files, script=None):
        package = {"scripts": {"test": script or runner}, "devDependencies": {runner: "*"}}
        write_files(root, {"package.json": json.dumps(package), ".gitignore": "node_modules\n", **files})
        if runner != "node --test":
            install_runner(root, runner)
        return open_project(draft_tasks(root)[0])

    return drafted


def test_jest(project):
    tests = "const { double } = require('./calc');\n"
    tests += "".join(f"test('doubles', () => expect(double({n})).toBe({2 * n}));\n" for n in (2, 3, 4))
    files = {SOURCE: BROKEN, "src/a.test.js": tests + "test.todo('later');\n", "src/b.test.js": tests}
    jest = project("jest", files)
    baseline = jest.baseline()
    assert tally(baseline) == (0, 2)
    assert all("SyntaxError" in error.message and SOURCE in error.message for error in baseline.load_errors)

    wrong = jest.score(edits({SOURCE: WRONG}), baseline)
    assert (*tally(wrong), len(wrong.skipped)) == (2, 6, 1)
    assert failures(wrong)["src/a.test.js::doubles"].endswith("Expected: 6 Received: 5")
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
    config = "export default { test: { includeSource: ['src/calc.js'] } };\n"
    vitest = project("vitest", {SOURCE: unstarted, "src/calc.check.test.js": tests, "vite.config.js": config})
    baseline = vitest.baseline()
    assert failures(baseline) == {"src/calc.check.test.js::started": "cannot start"}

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


def test_node_does_not_take_an_early_exit_for_a_pass(project):
    tests = {
        f"test/{name}.js": f"{NODE_TEST}const {{ double }} = require('../src/{name}');\n"
        "test('two', () => assert.equal(double(2), 4));\n"
        "test('three', async () => { await new Promise((go) => setTimeout(go, 50));"
        "assert.equal(double(3), 6); });\n"
        for name in ("calc", "other")
    }
    node = project("node --test", {SOURCE: BROKEN, "src/other.js": BROKEN, **tests})
    baseline = node.baseline()
    assert [error.message[:11] for error in baseline.load_errors] == ["SyntaxError"] * 2
    for exits in ("process.exit(0)", "exports.double = (n) => n === 2 ? 4 : process.exit(0)"):
        results = node.score(edits({SOURCE: RIGHT, "src/other.js": exits}), baseline)
        assert results.failing
        assert "src/other.js called process.exit" in results.note
    assert tally(node.score(edits({SOURCE: RIGHT, "src/other.js": RIGHT}), baseline)) == (4, 4)


def test_a_workspace_with_nested_node_modules_and_a_runner_for_each_package(root, open_project):
    def package(script):
        return json.dumps({"scripts": {"test": script}})

    files = {
        "package.json": package("pnpm -r test"),
        "pnpm-workspace.yaml": "",
        ".gitignore": "node_modules\n",
    }
    files |= {"packages/a/package.json": package("mocha"), f"packages/a/{SOURCE}": BROKEN}
    files |= {"packages/a/test/calc.js": MOCHA_TESTS, "packages/b/package.json": package("node --test")}
    files["packages/b/test/b.js"] = (
        NODE_TEST + "test('b', () => assert.equal(require('a/src/calc').double(3), 6));"
    )
    install_runner(write_files(root, files) / "packages/a", "mocha")
    (root / "packages/b/node_modules").mkdir()
    (root / "packages/b/node_modules/a").symlink_to("../../a")
    task = draft_tasks(root)[0]
    assert task.link == ["packages/a/node_modules", "packages/b/node_modules"]

    workspace = open_project(task)
    baseline = workspace.proven_baseline()
    assert tally(workspace.score(edits({f"packages/a/{SOURCE}": RIGHT}), baseline)) == (3, 3)
    hides = RIGHT + "if (global.describe) process.exit(0);"
    assert list(failures(workspace.score(edits({f"packages/a/{SOURCE}": hides}), baseline))) == [
        "(the report packages-a)"
    ]

    with pytest.raises(CannotScore, match="links every node_modules"):
        open_project(task.model_copy(update={"link": []})).proven_baseline()
