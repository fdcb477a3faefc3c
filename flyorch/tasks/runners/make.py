"""A Makefile's own `test` or `check`, which only its exit code scores."""

import re
from collections.abc import Iterator

from flyorch.tasks.runners.runner import Draft, Runner, Survey


class Make(Runner):
    name = "make"
    sources = (".c", ".h", ".cc", ".cpp", ".hpp", ".sh", ".rb", ".php", ".pl", ".pm", ".lua", ".py", ".js")

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if target := re.search(r"(?m)^(test|check)\s*:(?!=)", survey.text("Makefile")):
            yield Draft(f"make {target[1]}", test_files=-1)  # any runner that we can read is better
