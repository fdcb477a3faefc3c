"""The three things that an agent can be told to do."""

from enum import StrEnum


class Instruction(StrEnum):
    INVESTIGATE = "investigate"
    FIX = "fix"
    TEST = "test"

    @property
    def label(self) -> str:
        return self.value.capitalize()
