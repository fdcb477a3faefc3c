"""CMake with CTest. The build is part of the test command, and its folder is kept between runs."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.files import remove
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.runner import Call, Draft, Runner, Survey, detailed, places

BUILD = ".flyorch-build"
_SCRIPT = r"(^|/)CMakeLists\.txt$|\.cmake$"
_SOURCE = r"\.(c|cc|cpp|cxx)$"
_TEST_OPTION = re.compile(r"(?i)\boption\s*\(\s*((?:\w+_)?(?:build|unit)?test(?:s|ing)?)\s")
_NOT_WANTED = re.compile(
    r"(?i)(^|_)(disable|skip|no|without|install|system|fuzz\w*|perf\w*|bench\w*|cuda|long|slow|network)_"
)


class CMake(Runner):
    sources = (".c", ".h", ".cc", ".cpp", ".cxx", ".hpp")
    builds_in: Mapping[str, str] = {"CMakeLists.txt": BUILD}
    lacks: Mapping[str, str] = {
        r"\b(cmake|ctest): (command )?not found|CMake [\d.]+ or higher is required": (
            "Install CMake 3.21 or later, as new as the project asks for, and put it on PATH."
        ),
        r"No CMAKE_\w+_COMPILER could be found|CMAKE_MAKE_PROGRAM is not set": (
            "Install a compiler and make, and put them on PATH."
        ),
        r"CMake Error.*\s+((?i:could not find)|By not providing|.*required packages?\b)": (
            "Install that library with its headers, or name its place in CMAKE_PREFIX_PATH under `env`."
        ),
        r"Unable to find executable": "Add the target that builds the tests to `cmake --build` in `test`.",
        r"Failed to clone repository|Each download failed": (
            "The build downloads a dependency. Install that, or set `network = true`."
        ),
    }

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        scripts = (
            "\n".join(map(survey.text, survey.named(_SCRIPT))) if "CMakeLists.txt" in survey.paths else ""
        )
        if not re.search(r"(?i)\b(add_test|\w+_discover_tests|gtest_add_tests)\s*\(", scripts):
            return
        options = dict.fromkeys(["BUILD_TESTING", *_TEST_OPTION.findall(survey.text("CMakeLists.txt"))])
        switches = " ".join(f"-D{name}=ON" for name in options if not _NOT_WANTED.search(name))
        steps = (
            f"cmake -S . -B {BUILD} --log-level=WARNING {switches}",
            f"cmake --build {BUILD}",
            f"ctest --test-dir {BUILD} --output-on-failure --output-junit {{junit}}",
        )
        # Unless it is built for another language's package, the whole of the source speaks for CMake.
        is_extension = survey.named(r"^(pyproject\.toml|setup\.py|package\.json|Cargo\.toml)$")
        files = [path for path in survey.named(_SOURCE) if "test" in path.lower() or not is_extension]
        yield Draft(" && ".join(steps), len(files))

    def prepare(self, call: Call) -> None:
        cache = call.root / BUILD / "CMakeCache.txt"
        if BUILD not in call.line:
            return
        call.env.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
        # CMake would keep the options, and the programs, that an earlier version of its scripts made.
        built = cache.lstat().st_mtime_ns if cache.exists() else 0
        scripts = (path for name in ("CMakeLists.txt", "*.cmake") for path in call.root.rglob(name))
        if any(path.lstat().st_mtime_ns > built for path in scripts if BUILD not in path.parts):
            remove(cache.parent)

    def wrote(self, report: Element) -> bool:
        states = {case.get("status") for case in report.iterfind("testcase")}
        is_ctests = report.tag == "testsuite" and {"disabled", "hostname"} <= report.attrib.keys()
        return is_ctests and states <= {"run", "fail", "notrun", "disabled"}

    def read_junit(self, report: Element, call: Call) -> Iterator[Result]:
        for case in junit.cases(report, call):
            result = case.result()
            # CTest fails a test that it cannot start, and yet reports it as skipped.
            is_unstarted = case.get("status") == "notrun" and not result.message.startswith("SKIP_")
            result = case.result(outcome="failed") if is_unstarted else result
            printed = call.relative(case.element.findtext("system-out", ""))
            alone = "-R " + shlex.quote(f"^{re.escape(case.title)}$")
            # Some frameworks name the place of each test that passes, too.
            failing = "\n".join(re.findall(r"(?im)^.*(?:fail|error|assert).*", printed))
            yield detailed(result, printed, alone, "".join(places(failing, call)[:1]))
