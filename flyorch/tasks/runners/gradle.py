"""Gradle, through the folders of JUnit reports that it writes."""

from collections.abc import Iterator, Mapping

from flyorch.tasks.runners.maven import JVM_SOURCES
from flyorch.tasks.runners.runner import Draft, Runner, Survey


class Gradle(Runner):
    name = "Gradle"
    sources = JVM_SOURCES
    lacks: Mapping[str, str] = {r"\bgradle: (command )?not found": "Install Gradle, and put it on PATH."}

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if survey.named(r"^(build|settings)\.gradle(\.kts)?$"):
            program = "./gradlew" if "gradlew" in survey.paths else "gradle"
            # A task that is up to date would write no report.
            command = f"{program} --no-daemon --console=plain --continue cleanTest test"
            yield Draft(command, len(survey.named(r"(^|/)src/test/")), reports=["**/build/test-results"])
