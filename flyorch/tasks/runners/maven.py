"""Maven, through the folders of JUnit reports that Surefire writes."""

from collections.abc import Iterator, Mapping

from flyorch.tasks.runners.runner import Draft, Runner, Survey

JVM_SOURCES = (".java", ".kt", ".scala", ".groovy")


class Maven(Runner):
    name = "Maven"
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
            files = len(survey.named(r"(^|/)src/test/"))
            yield Draft(
                f"{program} --batch-mode --fail-at-end test", files, reports=["**/target/surefire-reports"]
            )
