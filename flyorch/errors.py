"""The errors that a user is meant to read."""

import errno
from collections.abc import Sequence


class FlyorchError(Exception):
    """This error gives its cause and its cure in a line or two, and is printed without a traceback."""


class InvalidSetting(FlyorchError, ValueError):
    """`name` is a keyword of `Run`, which the command line shows as a flag."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"Invalid value for {name}: {problem}")
        self.name, self.problem = name, problem


class ChangedSettings(FlyorchError):
    """A run cannot resume, as something that it pinned differs now."""

    def __init__(self, changed: Sequence[str], more: str = "") -> None:
        super().__init__(
            f"This run began with other settings: {'; '.join(changed)}. "
            f"Put them back to resume it, or add --fresh to set it aside and start again.{more}"
        )
        self.changed = list(changed)


class Stopped(FlyorchError):
    """The run was asked to stop while it was getting ready, so there is no result."""

    def __init__(self) -> None:
        super().__init__("Interrupted before anything was sent.")


class Caution(Exception):
    """A check of `doctor` raises this when something works, but perhaps not as the user hopes."""


class NewerFormat(FlyorchError):
    """The stored file is not damaged, only written by a later release."""

    def __init__(self, place: object, found: object, known: int) -> None:
        super().__init__(f"{place} has format {found!r}, and this flyorch reads {known}. Upgrade flyorch.")


def describe_os_error(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk is full{place}. Free some space and run the same command again."
    return f"{error.strerror or error}{place}. Check the path and its permissions, then try again."
