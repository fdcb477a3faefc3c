"""The error that a user is meant to read."""


class FlyorchError(Exception):
    """Says the cause and the cure in a line or two, and is printed without a traceback."""


class Caution(Exception):
    """Raised by a check of `doctor`: something works, but perhaps not as the user hopes."""


class NewerFormat(FlyorchError):
    """A stored file that is not damaged, only written by a later release."""

    def __init__(self, place: object, found: object, known: int) -> None:
        super().__init__(f"{place} has format {found!r}, and this flyorch reads {known}. Upgrade flyorch.")
