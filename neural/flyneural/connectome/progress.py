"""How long work tells its caller what is going on."""

import warnings


class Progress:
    """Shows nothing and issues warnings as Python does. The command line overrides both."""

    def update(self, stage: str, done: int, total: int) -> None:
        pass

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)
