"""What each forked `flyorch` would otherwise do for itself before its first turn."""

import gc
import importlib

import numba
from PIL import Image

from flyorch.journal.chain import Frozen


def build_validators(model):
    for kind in model.__subclasses__():
        kind.model_rebuild()
        build_validators(kind)


for module in (
    "pytest",
    "rich._emoji_codes",
    "tests.support.forked",
    "flyneural.simulation",
    "flyorch.cli.app",
    "flyorch.cli.live_view",
    "flyorch.cli.summary_view",
    "flyorch.runner.run",
):
    importlib.import_module(module)
build_validators(Frozen)
Image.preinit()
numba.njit(lambda: 0)()  # Numba sets itself up on first use, which takes half a second
gc.freeze()  # so that a collection in a fork does not copy every page
