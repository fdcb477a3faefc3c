"""Build tools that run tests: Maven and Gradle, which write folders of JUnit reports, and make."""

import re
from collections.abc import Iterator, Mapping

from flyorch.tasks.runners.runner import Draft, Runner, Survey

JVM_SOURCES = (".java", ".kt", ".scala", ".groovy")
JVM_TESTS = r"(^|/)src/test/"


class Maven(Runner):
    sources = JVM_SOURCES
    lacks: Mapping[str, str] = {
        r"\bmvn: (command )?not found": "Install Maven, and put it on PATH.",
        r"could not be resolved|Could not resolve|Non-resolvable": (
            "Run the tests once in the project, to download what they need. `sandbox` has no network."
        ),
    }

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if "pom.xml" in survey.paths:
            program = "./mvnw" if "mvnw" in survey.paths else "mvn"
            command = f"{program} --batch-mode --fail-at-end test"
            yield Draft(command, len(survey.named(JVM_TESTS)), reports=["**/target/surefire-reports"])


class Gradle(Runner):
    sources = JVM_SOURCES
    lacks: Mapping[str, str] = {r"\bgradle: (command )?not found": "Install Gradle, and put it on PATH."}

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if survey.named(r"^(build|settings)\.gradle(\.kts)?$"):
            program = "./gradlew" if "gradlew" in survey.paths else "gradle"
            # A task that is up to date would write no report.
            command = f"{program} --no-daemon --console=plain --continue cleanTest test"
            yield Draft(command, len(survey.named(JVM_TESTS)), reports=["**/build/test-results"])


class Make(Runner):
    sources = (".c", ".h", ".cc", ".cpp", ".hpp", ".sh", ".rb", ".php", ".pl", ".pm", ".lua", ".py", ".js")

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if target := re.search(r"(?m)^(test|check)\s*:(?!=)", survey.text("Makefile")):
            yield Draft(f"make {target[1]}", test_files=-1)  # only its exit code is scored, so it comes last
