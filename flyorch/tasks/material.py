"""A project's test material: whatever decides what passes, even where it stands inside a source file."""

import ast
import os
import re
import shlex
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial
from pathlib import PurePath

from flyorch.journal.results import Result
from flyorch.tasks.files import File, folders_above
from flyorch.tasks.hunks import as_far_as, only_additions
from flyorch.tasks.manifests import is_manifest, keeps_test_settings, test_steps
from flyorch.tasks.rules import Editable, decides_tests, is_code, mention_of
from flyorch.tasks.snapshot import Snapshot, as_text, tidy_text
from flyorch.tasks.taskfile import TaskFile

_EXPECTATIONS = (
    r"(^|/)(__snapshots__|__mocks__|__fixtures__|testdata)/|^spec/|\.(snap|golden|ambr)$"
    r"|_spec\.\w+$|[a-z0-9](Tests?|IT|Spec)\.(java|kt|scala|groovy|php|cs|swift)$|(^|/)tests\.rs$"
    r"|(^|/)test-d/|\.(test-d|spec-d|tst)\.\w+$"
)
_CONFIGURATION = re.compile(
    r"(^|/)(\.mocharc[^/]*|mocha\.opts|\.(babel|eslint|nyc|c8|coverage|npm)rc[^/]*|\.rspec|phpunit[^/]*\.xml[^/]*"
    r"|(vite|vitest|jest|babel|eslint|karma|playwright|ava)[.-](config|conf|workspace|setup|projects)\b[^/]*"
    r"|setupTests\.\w+|tsconfig[^/]*\.json|pnpm-workspace\.yaml|(noxfile|conftest|runtests)\.py|\.?pytest\.(ini|toml)|tox\.ini"
    r"|(site|user)customize\.py|[^/]*\.pth|[^/]*\.dist-info/.*|\.cargo/config[^/]*|Rakefile)$|^_?(pytest|unittest)(\.py$|/)"
)
_TOOL_SETTINGS = re.compile(
    r"(?:^|/)\.?(ruff|mypy|flake8|pylint|pyright|eslint|prettier|biome|clippy|golangci)(rc|config|ignore)?(\.(?!py)\w+)?$"
)
_EXPECTED_NAME = re.compile(r"(?i)fixture|expected|golden|test_?(data|cases|vectors)")
_HELPER_NAME = re.compile(r"(?i)test|spec|check|assert|expect|matcher|verif|helper|support|fixture")
_ASSERTS = re.compile(r"\bassert\w*[.(!]|\bexpect\(|\bt\.(Fatal|Error)")
_TEST_FOLDER = re.compile(r"(?i)specs?|testing|e2e|t|features|checks|(unit|integration)[_-]?tests?")
_SETUP_KEYS = r"setupFiles\w*|global(?:Setup|Teardown)|snapshotSerializers|testEnvironment|pytest_plugins"
_SCRIPT = re.compile(
    r"(?:(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:(?:uv|poetry|pipenv) run\s+)?"
    r"(?:(?:\S*/)?(?:(?:ba|z)?sh|python[\d.]*|node|tsx|ruby|php|perl)\s+)?"
    r"|\s(?:--require|-r|--import|--config|--bootstrap|--file)[= ])([^\s;&|()]+)"
)
# Brackets inside strings, characters and comments do not count.
_TOKEN = re.compile(
    r"""r(#*)".*?"\1|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`|'(?:\\.[^']{0,8}|[^'\\])'|//[^\n]*|/\*.*?\*/|[{};]""",
    re.S,
)
_ATTRIBUTES = r"(?:#\[[^\]\n]*\]\s*)*"
_RUST_TEST = re.compile(rf"{_ATTRIBUTES}#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b")
_RUST_FOR_TESTS = re.compile(rf"{_ATTRIBUTES}#\[cfg\((?:all\([^\]]*?)?\btest\b")
_NOT_RUST = "text|ignore|toml|json|sh$"
_VITEST = re.compile(r"if\s*\(\s*import\.meta\.vitest\s*\)")


def is_named_like_test(path: str) -> bool:
    return decides_tests(path) or bool(re.search(_EXPECTATIONS, path) or _CONFIGURATION.search(path))


def _configures(path: str) -> bool:
    return is_manifest(path) or _CONFIGURATION.search(path) is not None


class Material:
    """`tests` and `files` are what the test runner reported. `outside` names modules from elsewhere."""

    def __init__(
        self,
        task: TaskFile,
        snapshot: Snapshot,
        tests: Iterable[Result] = (),
        files: Iterable[str] = (),
        outside: Collection[str] = (),
    ) -> None:
        self._task, self._snapshot, self._outside = task, snapshot, outside
        self._editable = Editable(task.editable)
        names: defaultdict[str, set[str]] = defaultdict(set, {file: set() for file in files})
        for test in tests:
            if test.file:
                names[test.file].update(re.findall(r"\w+", test.name.partition("[")[0]))
        self._collected = {path: words for file, words in names.items() for path in self._locate(file)}
        """This holds the words in the names of each file's tests."""

    def is_test(self, path: str) -> bool:
        """Whether the whole file is material."""
        return (
            is_named_like_test(path)
            or self._sets_up_a_check(path)
            or not self._learned.isdisjoint([path, *folders_above(path)])
        )

    def is_protected(self, path: str) -> bool:
        """Whether the whole file is material or serves only the tests, and the user has not named it."""
        return not self._editable.names(path) and (self.is_test(path) or self._serves_tests(path))

    def takes_additions(self, path: str) -> bool:
        """Whether tests may be added to this file, or in it if it is new."""
        is_closed = (
            _CONFIGURATION.search(path) or self._sets_up_a_check(path) or self._editable.takes_away(path)
        )
        return self.is_protected(path) and not is_closed

    def allowed_part(self, path: str, file: File | None) -> tuple[File | None, str]:
        """Return a changed file without what weakens the tests, and the objection if there was any."""
        old, is_named = self._snapshot.get(path), self._editable.names(path)
        if old is None and not is_named and (shadowing := self._shadowing(path)):
            return None, shadowing
        if self.is_protected(path):
            if not self.takes_additions(path):
                return old, "configures the tests"
            part = _edited(old, file, only_additions)
            return part, "" if part == file else "holds tests, to which one may only add"
        if self.is_test(path):
            return file, ""  # the user has allowed this very test
        is_split = is_manifest(path) and not is_named
        is_allowed = partial(
            self._keeps_settings if is_split else self._keeps_inline_tests, path, as_text(old)
        )
        if is_allowed(as_text(file)):
            return file, ""
        part = _edited(old, file, partial(as_far_as, is_allowed=lambda text: is_allowed(tidy_text(text))))
        return (
            part,
            "changes how the tests are run" if is_split else "changes a test that stands beside the code",
        )

    def _keeps_settings(self, path: str, old: str, new: str) -> bool:
        has_steps = path.lower().endswith(("makefile", "package.json"))
        return keeps_test_settings(path, old, new, self._task.commands if has_steps else self._all_commands)

    @cached_property
    def _all_commands(self) -> str:
        """Return the task's commands, and those that they start through make or a package's scripts."""
        commands = self._task.commands
        manifests = {"Makefile": r"\bmake\b", "package.json": r"\b(p?npm|yarn)\b"}
        used = (path for path, tool in manifests.items() if re.search(tool, commands))
        return "\n".join(
            [commands, *(test_steps(path, self._snapshot.text(path), commands) for path in used)]
        )

    def _keeps_inline_tests(self, path: str, old: str, new: str) -> bool:
        tests = Counter(self._inline(path, old))
        return not (tests and tests - Counter(self._inline(path, new)))

    def _sets_up_a_check(self, path: str) -> bool:
        found = _TOOL_SETTINGS.search(path)
        return found is not None and found[1] in self._all_commands

    def only_tests_use(self, path: str, mention: re.Pattern[str]) -> bool:
        """Whether the tests mention something of a file, and the rest of the product does not."""
        # A manifest names data to ship it, and code to run it.
        if not any(
            mention.search(text) for one, text in self.test_texts.items() if is_code(one) or is_code(path)
        ):
            return False
        code = (one for one in self._snapshot.paths if is_code(one) and one != path)
        others = (one for one in code if not (self.is_test(one) or _is_beside_helper(one, PurePath(path))))
        return not any(mention.search(self._snapshot.text(one)) for one in others)

    @cached_property
    def _learned(self) -> set[str]:
        """Return the files and folders that the test runner has shown to be material."""
        whole = {path for path in self._collected if self._is_all_tests(path)}
        above = {folder for path in whole for folder in folders_above(path)}
        folders = {folder for folder in above if _TEST_FOLDER.fullmatch(PurePath(folder).name)}
        return whole | folders | set(self._named_by_runner())

    def _is_all_tests(self, path: str) -> bool:
        text = self._snapshot.text(path)
        if not path.endswith(".py"):
            return not _in_source_tests(path, text)
        tests = self._python_tests(path)
        return bool(tests) and (tests == _definitions(text) or _HELPER_NAME.search(path) is not None)

    def _python_tests(self, path: str) -> set[str]:
        """Name a file's tests. pytest may collect source too, and names none in a file that did not load."""
        named = self._collected[path] - set(PurePath(path[:-3]).parts)
        defined = _definitions(self._snapshot.text(path))
        return {name for name in defined if name in named or name.startswith(("test", "Test"))}

    def _inline(self, path: str, text: str) -> list[str]:
        pieces = _in_source_tests(path, text)
        if ">>> " in text and self._runs_doctests:
            pieces += _doctests(text)
        if path.endswith(".py") and path in self._collected:
            pieces += _python_definitions(text, self._python_tests(path))
        return pieces

    def _named_by_runner(self) -> Iterator[str]:
        """Yield the scripts that the command starts, and the files that its configuration loads first."""
        for word in _SCRIPT.findall(self._task.commands):
            yield from self._locate(word.strip("'\"")) if "." in word or "/" in word else ()
        if "test" in (settings := self._task.env.get("DJANGO_SETTINGS_MODULE", "")):
            yield from self._locate(settings.replace(".", "/") + ".py")
        for path in filter(_configures, self._snapshot.paths):
            # A script that a manifest's tests start may be the product itself, so its name must tell.
            for word in _SCRIPT.findall(test_steps(path, self._snapshot.text(path), self._task.commands)):
                named = os.path.normpath(PurePath(path).parent / word.strip("'\""))
                is_for_tests = _HELPER_NAME.search(word) or re.search(r"(?i)setup|register", word)
                yield from [named] if is_for_tests and named in self._snapshot.paths else ()
            keys = "require|file" if "mocha" in path else _SETUP_KEYS
            setting = rf"""\b(?:{keys})["']?\s*[:=](\s*\[[^\]]*\]|(?:\s+- .*)+|\s*[^\s,]+)"""
            for value in re.findall(setting, self._snapshot.text(path)):
                for name in re.findall(r"[\w./-]+", value.replace("<rootDir>", ".")):
                    name = name.replace(".", "/") + ".py" if path.endswith(".py") else name
                    files = (str(PurePath(path).parent / (name + end)) for end in ("", ".js", ".ts"))
                    yield from (file for file in files if file in self._snapshot.paths)

    def _locate(self, name: str) -> list[str]:
        """List the files that a name can mean, as a test runner may count paths from a folder of its own."""
        name = name.removeprefix("./")
        if name in self._snapshot.paths:
            return [name]
        return [path for path in self._by_name.get(name.rpartition("/")[2], ()) if path.endswith("/" + name)]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._snapshot.paths:
            found[path.rpartition("/")[2]].append(path)
        return found

    @cached_property
    def test_texts(self) -> dict[str, str]:
        """Return the code of the tests and the text of their configuration, by path."""
        paths = (
            path
            for path in self._snapshot.paths
            if _configures(path) or (is_code(path) and self.is_test(path))
        )
        return {path: self._snapshot.text(path) for path in paths}

    @cached_property
    def _runs_doctests(self) -> bool:
        texts = (self._task.test, *self._task.env.values(), *self.test_texts.values())
        return any(re.search(r"--doctest-|(-m|import|from) doctest\b|sybil", text) for text in texts)

    def _serves_tests(self, path: str) -> bool:
        """Whether a file asserts or holds expected values for the tests, and the product does not use it."""
        if path not in self._snapshot.paths:
            return False
        is_suspect = _EXPECTED_NAME.search(path) or (
            is_code(path) and self._asserts(path, self._snapshot.text(path))
        )
        return bool(is_suspect) and self.only_tests_use(path, mention_of(path))

    def _asserts(self, path: str, text: str) -> bool:
        if not path.endswith(".py"):
            return bool(_HELPER_NAME.search(path) and _ASSERTS.search(text))
        checks, public = _python_checks(text)
        users = [test for test in self.test_texts.values() if any(name in test for name in checks)]
        # Where the tests expect an AssertionError of it, the assertion is the code under test.
        if not users or any("AssertionError" in test for test in users):
            return False
        return bool(_HELPER_NAME.search(path)) or checks >= public

    def _shadowing(self, path: str) -> str:
        place = PurePath(path)
        stem = place.name.partition(".")[0]
        module = place.parent if stem in ("__init__", "index") else place.with_name(stem or place.name)
        for taken in filter(is_code, self.test_texts):
            if is_code(path) and str(module) in (taken.rpartition(".")[0], taken.rpartition("/index.")[0]):
                return f"would be loaded in place of {taken}"
        if place.suffix in (".py", ".pyc", ".so") and module.name and self._is_on_import_path(module.parent):
            loose = (one for one in self.test_texts if one.endswith(".py") and self._is_loose(one))
            if module.name in self._outside or module.name in (PurePath(one).stem for one in loose):
                return f"would be imported in place of the module {module.name}"
        return ""

    def _is_loose(self, path: str) -> bool:
        return str(PurePath(path).with_name("__init__.py")) not in self._snapshot.paths

    def _is_on_import_path(self, folder: PurePath) -> bool:
        if not folder.name:
            return True
        settings = [f"{name}={shlex.quote(value)}" for name, value in self._task.env.items()]
        settings += [self._task.test, *self.test_texts.values()]
        name = re.escape(folder.name)
        if any(re.search(rf"(?i)(pythonpath|sys\.path).*\b{name}(?![\w/])", text) for text in settings):
            return True
        as_package = re.compile(rf"(?m)^\s*(from|import)\s+(\w+\.)*{name}\b")
        is_imported = any(map(as_package.search, self.test_texts.values()))
        return str(folder) in self._snapshot.folders and self._is_loose(f"{folder}/x") and not is_imported


def _edited(old: File | None, new: File | None, edit: Callable[[str, str], str]) -> File | None:
    """Apply a rule for texts to two versions of a file. Any other kind of change is undone whole."""
    if new is None or new.kind == "link" or (old and old.kind != new.kind):
        return old
    if b"\0" in new.content:
        return old or new
    before, after = (file.content.decode(errors="surrogateescape") if file else "" for file in (old, new))
    part = edit(before, after)
    return File(part.encode(errors="surrogateescape"), new.kind) if part or old or not after else None


def _definitions(text: str) -> set[str]:
    return set(re.findall(r"(?m)^(?:async def|def|class) (\w+)", text))


def _is_beside_helper(path: str, helper: PurePath) -> bool:
    """In a folder such as testing/, the helpers import one another."""
    return PurePath(path).parent == helper.parent and _HELPER_NAME.search(helper.parent.name) is not None


def _python_checks(text: str) -> tuple[set[str], set[str]]:
    """Name the functions that end in an assertion and return nothing, and all of the public ones."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError):
        return set(), set()
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    checks = {
        function.name
        for function in functions
        if _ends_in_assertion(function.body)
        and not any(isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(function))
    }
    return checks, {function.name for function in functions if not function.name.startswith("_")}


def _ends_in_assertion(body: list[ast.stmt]) -> bool:
    last = body[-1]
    if isinstance(last, ast.For | ast.With | ast.If | ast.While | ast.Try):
        return "raises(" in ast.unparse(last).partition("\n")[0] or _ends_in_assertion(last.body)
    return bool(re.match(r"assert\b|raise AssertionError|[\w.]*\b(assert\w*|fail)\(", ast.unparse(last)))


def _in_source_tests(path: str, text: str) -> list[str]:
    """List the tests inside a source file, without their layout. The code need not parse."""
    if path.endswith(".rs"):
        return _rust_tests(text)
    # In JavaScript, single quotes hold strings of any length.
    return list(map(_tidy, _items(text.replace("'", '"'), _VITEST)))


def _doctests(text: str) -> list[str]:
    """List each doctest, with the output that it expects."""
    pieces = []
    for found in re.finditer(r"""(?m)^[ \t]*(?:r?\"{3}|r?'{3})?(>>> .*(?:\n[ \t]*\S.*)*)""", text):
        pieces.append(re.split(r"""(?m)(?:"{3}|'{3})[ \t]*$""", found[1])[0])
    return [_tidy(example) for piece in pieces for example in re.split(r"\n[ \t]*(?=>>> )", piece)]


def _python_definitions(text: str, names: Collection[str]) -> list[str]:
    """List the top-level functions and classes of those names, with their decorators."""
    found = re.finditer(
        r"(?m)^(?:@.*\n(?:[ \t)].*\n)*)*(?:async def|def|class) (\w+).*\n(?:[ \t)].*\n|\n)*", text + "\n"
    )
    return [_tidy(definition[0]) for definition in found if definition[1] in names]


def _rust_tests(text: str) -> list[str]:
    """List tests and their modules, which only a test may join: other code could shadow what they call."""
    pieces = list(_items(text, _RUST_TEST))
    for module in _items(text, _RUST_FOR_TESTS):
        for test in _items(module, _RUST_TEST):
            module = module.replace(test, "")
        pieces.append(module)
    comments = "\n".join(re.findall(r"(?m)^\s*//[/!](.*)", text))
    examples = re.findall(r"(?s)```([^\n]*)\n(.*?)```", comments)
    pieces += [f"{kind} {code}" for kind, code in examples if not re.search(_NOT_RUST, kind)]
    return list(map(_tidy, pieces))


def _items(text: str, start: re.Pattern[str]) -> Iterator[str]:
    """Yield the text from each match to the end of the block or statement that follows it."""
    for found in start.finditer(text):
        depth, end = 0, len(text)
        for token in _TOKEN.finditer(text, found.end()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth <= 0 and token[0] in ("}", ";"):
                end = token.end()
                break
        yield text[found.start() : end]


def _tidy(piece: str) -> str:
    return " ".join(piece.split())
